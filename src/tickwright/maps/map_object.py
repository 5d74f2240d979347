"""An object that was placed on a map in Tiled or LDtk."""

from __future__ import annotations

from types import MappingProxyType
from typing import TYPE_CHECKING, Any

from tickwright.core.rect import Rect
from tickwright.core.sealed import Sealed
from tickwright.core.vec2 import Vec2
from tickwright.graphics.sprite import Sprite
from tickwright.graphics.text import Text
from tickwright.maps.prepared.objects import PreparedObject
from tickwright.maps.prepared.solids import bounds_of
from tickwright.maps.tile import Tile
from tickwright.maps.tiled.model import LayerPoint, ObjectData, Properties, Shape
from tickwright.state.kept import InMemory, Kept, Plain, Saved
from tickwright.world.component import ObjectComponent

if TYPE_CHECKING:
    from tickwright.maps.layer import MapLayer
    from tickwright.maps.tile_map import TileMap


class MapObject(ObjectComponent, Sealed):
    """An object as the map has it, in world coordinates. It does not follow its entity.

    An object that becomes an entity is a component of it: `self.entity.get(tw.MapObject)`.
    """

    declared_state = (
        Kept("layer", "_layer"),
        Kept("sprite", "_sprite", Sprite | None),
        Kept("text", "_text", Text | None),
        Kept("summary", "_summary", tuple[int, str, str, str, Vec2, Vec2]),
        Kept("prepared", "_in_memory"),
    )

    def __init__(self, layer: MapLayer, prepared: PreparedObject) -> None:
        self._layer = layer
        self._prepared = prepared
        self._sprite: Sprite | None = None
        self._text: Text | None = None

    def __repr__(self) -> str:
        return f"object {self.id}" + (f" ({self.name!r})" if self.name else "")

    @property
    def id(self) -> int:
        """Its ID in Tiled, which object properties refer to."""
        return self._prepared.data.id

    @property
    def iid(self) -> str:
        """Its unique ID in LDtk, which is the same in every level's references to it. In Tiled, ""."""
        return self._prepared.data.iid

    @property
    def tags(self) -> tuple[str, ...]:
        """The tags of its kind of entity in LDtk."""
        return self._prepared.data.tags

    @property
    def name(self) -> str:
        """Its name, which its entity has too."""
        return self._prepared.data.name

    @property
    def class_name(self) -> str:
        """Its class, or else that of its template or its tile."""
        return self._prepared.class_name

    @property
    def properties(self) -> Properties:
        """Its custom properties, over those of its template and its tile, or its fields in LDtk."""
        properties = self._prepared.properties
        return placed(properties, self._layer._origin) if self.iid else properties

    @property
    def shape(self) -> Shape:
        """One of rectangle, ellipse, capsule, point, polygon, polyline, text and tile."""
        return self._prepared.data.shape

    @property
    def position(self) -> Vec2:
        """Its middle, the origin of a polygon or a polyline, or the foot of a tile in a `y_sort` layer."""
        return self._layer._origin + self._prepared.position

    @property
    def size(self) -> Vec2:
        """Its width and height before it is turned. For a polygon or a polyline, those of its bounds."""
        return self._prepared.size

    @property
    def rotation(self) -> float:
        """Degrees, clockwise."""
        return self._prepared.data.rotation

    @property
    def points(self) -> tuple[Vec2, ...]:
        """The points of a polygon or a polyline, or the outline of any other shape."""
        return tuple(self._layer._origin + point for point in self._prepared.points)

    @property
    def bounds(self) -> Rect:
        """The upright box around its points."""
        return bounds_of(self.points)

    @property
    def tile(self) -> Tile | None:
        """The tile that it shows, if it is a tile object."""
        return self._layer._palette.tile(self._prepared.data.cell)

    @property
    def text(self) -> str:
        """Its words, if it is a text object."""
        text = self._prepared.data.text
        return text.text if text else ""

    @property
    def layer(self) -> MapLayer:
        """The object layer that it is in."""
        return self._layer

    @property
    def map(self) -> TileMap:
        """The map that it is on."""
        return self._layer.map

    @property
    def _summary(self) -> Plain:
        prepared = self._prepared
        return Plain((self.id, self.iid, self.name, prepared.class_name, prepared.position, prepared.size))

    @property
    def _in_memory(self) -> InMemory:
        return InMemory(self._prepared)

    def _renew(self, saved: Saved) -> None:
        """Its map then gives it what the file says, unless the file no longer has it."""
        if isinstance(known := saved["_in_memory"], InMemory):
            self._prepared = known.value
            return
        number, iid, name, class_name, position, size = saved["_summary"]
        data = ObjectData(
            number, name, class_name, "rectangle", position, size, 0, True, 1, 0, (), None, {}, {}, iid
        )
        self._prepared = PreparedObject(data, class_name, {}, position, size, (position,), ())


def placed(properties: Properties, origin: Vec2) -> Properties:
    """Return properties with the points among them in world coordinates."""

    def moved(value: Any) -> Any:
        if type(value) is tuple:
            return tuple(map(moved, value))
        return origin + value if type(value) is LayerPoint else value

    return MappingProxyType({name: moved(value) for name, value in properties.items()})


def identity_of(prepared: PreparedObject) -> object:
    """Return what tells an object from the others of its layer, in a later version of the file too."""
    return prepared.data.iid or prepared.data.id or (prepared.data.name, prepared.position)
