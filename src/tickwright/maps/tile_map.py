"""A Tiled map in a scene."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

from tickwright.core.color import Color, ColorLike
from tickwright.core.errors import AssetError, DestroyedError, suggest
from tickwright.core.rect import Rect
from tickwright.core.sealed import Sealed
from tickwright.core.vec2 import Vec2
from tickwright.core.work import Work
from tickwright.frame.looks import UNLIT
from tickwright.frame.packet import Box, Item
from tickwright.maps.actors import Actors
from tickwright.maps.classes import Factory
from tickwright.maps.layer import MapLayer
from tickwright.maps.map_object import MapObject
from tickwright.maps.painters import Style
from tickwright.maps.prepared import PreparedLayer, PreparedMap
from tickwright.maps.stage import Stage
from tickwright.maps.tile import Tile
from tickwright.maps.tiled.model import Properties

if TYPE_CHECKING:
    from tickwright.assets.cache import Entry
    from tickwright.game.scene import Scene

LAYER_GAP = 10
BACKGROUND_LAYER = -2_000_000
_DUE = 1e-3  # milliseconds: a frame of an animation that is this near its end has ended


class TileMap(Sealed):
    """What `scene.load_map` returns. It is drawn, animated and solid until `unload` or the scene's end.

    Its layers are drawn ten sprite layers apart, and unless one has a `draw_layer` property, all of them
    behind sprite layer 0.
    """

    def __init__(
        self,
        scene: Scene,
        entry: Entry,
        position: Vec2,
        classes: Mapping[str, Factory | None],
        solid: Sequence[str],
        spawn: bool,
    ) -> None:
        prepared: PreparedMap = entry.value
        self._entry = entry  # keeps the file among the assets, where a reload finds it
        self._scene = scene
        self._position = position
        self._solid = solid
        self._prepared = prepared
        self._layers: tuple[MapLayer, ...] = ()
        self._background = prepared.data.background
        self._milliseconds = _DUE
        self._has_parallax = True
        self._is_closed = False
        self._actors = Actors(self, classes, spawn)

    def __repr__(self) -> str:
        return f"map {self.path!r}"

    @property
    def scene(self) -> Scene:
        """The scene that it was loaded into."""
        return self._scene

    @property
    def path(self) -> str:
        """Its file, from the game folder."""
        return self._prepared.name

    @property
    def position(self) -> Vec2:
        """Where in the world the map's origin is."""
        return self._position

    @property
    def orientation(self) -> str:
        """One of orthogonal, isometric, staggered and hexagonal."""
        return self._prepared.data.orientation

    @property
    def cells(self) -> tuple[int, int, int, int]:
        """The cells that it covers: (x, y, columns, rows). For an infinite map, where its file has tiles."""
        return self._prepared.cells

    @property
    def tile_size(self) -> Vec2:
        """The width and the height of a cell."""
        return Vec2(*self._prepared.data.tile_size)

    @property
    def bounds(self) -> Rect:
        """The box around its cells, in the world."""
        x, y, width, height = self._prepared.bounds
        return Rect(x + self._position.x, y + self._position.y, width, height)

    @property
    def class_name(self) -> str:
        """Its class in Tiled."""
        return self._prepared.data.class_name

    @property
    def properties(self) -> Properties:
        """Its custom properties."""
        return self._prepared.data.properties

    @property
    def background(self) -> Color | None:
        """The colour that fills the view behind everything in the scene, or None."""
        return self._background

    @background.setter
    def background(self, color: ColorLike | None) -> None:
        self._background = None if color is None else Color.parse(color)

    @property
    def layers(self) -> tuple[MapLayer, ...]:
        """Its layers, the lowest first, with groups flattened."""
        return self._layers

    @property
    def objects(self) -> tuple[MapObject, ...]:
        """The objects of all its layers, in drawing order."""
        return tuple(each for layer in self._layers for each in layer.objects)

    def layer(self, name: str) -> MapLayer:
        """Return the lowest layer that has this name, or this path ("group/name"). Raises `LookupError`."""
        for attribute in ("path", "name"):
            for layer in self._layers:
                if getattr(layer, attribute) == name:
                    return layer
        raise LookupError(
            f"{self.path} has no layer {name!r}.{suggest(name, [each.name for each in self._layers])}"
        )

    def find(self, name: str | int) -> MapObject | None:
        """Return the first object that has this name, or the one with this ID, or None."""
        attribute = "name" if isinstance(name, str) else "id"
        found = (each for layer in self._layers for each in layer.objects if getattr(each, attribute) == name)
        return next(found, None)

    def get(self, name: str | int) -> MapObject:
        """Like `find`, for an object that must be there. Raises `LookupError`."""
        found = self.find(name)
        if found is None:
            hint = suggest(str(name), [each.name for each in self.objects if each.name])
            raise LookupError(f"{self.path} has no object {name!r}.{hint}")
        return found

    def tile(self, which: int | str, tileset: str | None = None) -> Tile:
        """Return a tile by its ID or its class, from the first tileset that has it or from the one named.

        Raises `LookupError` if there is none.
        """
        palette = self._prepared.palette
        tilesets = [entry for entry in palette.tilesets if tileset in (None, entry[1].name)]
        if tileset is not None and not tilesets:
            hint = suggest(tileset, [data.name for _, data in palette.tilesets])
            raise LookupError(f"{self.path} has no tileset {tileset!r}.{hint}")
        for first, data in tilesets:
            ids = (
                [which]
                if not isinstance(which, str)
                else [i for i, t in data.tiles.items() if t.class_name == which]
            )
            for tile_id in ids:
                if (tile := palette.find(first, tile_id)) is not None:
                    return tile
        classes = [tile.class_name for _, data in tilesets for tile in data.tiles.values()]
        raise LookupError(f"{self.path} has no tile {which!r}.{suggest(str(which), classes)}")

    def reload(self) -> None:
        """Read its files again and show what they now say, in every scene that has it.

        Objects that are unchanged keep their entities; the others are spawned anew or destroyed. Tiles that
        the game has changed stay, unless the file changed the same cell. If the files have become
        unreadable this raises `AssetError`, and nothing changes.
        """
        self._verify("Reloading a map")
        self._scene.game.assets.reload(self._prepared.data.path)

    def unload(self) -> None:
        """Take it out of the scene, with its collision and the entities of its objects."""
        if not self._is_closed:
            self._verify("Unloading a map")
            self._close()

    @property
    def _stage(self) -> Stage:
        return self._scene._world.subsystem(Stage)

    def _verify(self, what: str) -> None:
        self._scene._world.verify_open(what)
        if self._is_closed:
            raise DestroyedError(f"{what} is not possible in {self}, which was unloaded")

    def _open(self) -> Work[None]:
        """Put it in its scene."""
        yield from self._adopt(self._prepared)
        while self._entry.value is not self._prepared:  # the file was reloaded meanwhile
            yield from self._adopt(self._entry.value)
        self._stage.maps.append(self)

    def _adopt(self, prepared: PreparedMap) -> Work[None]:
        """Show a map that was just read, in place of what was shown. If this raises, nothing has changed."""
        sources = self._with_solid(prepared)
        fresh = [MapLayer(self, prepared, *pair) for pair in zip(sources, _draw_layers(sources), strict=True)]
        before, self._layers = self._layers, tuple(fresh)
        earlier, self._prepared = self._prepared, prepared
        try:
            yield from self._actors.cast(fresh, [each for layer in before for each in layer.objects])
        except BaseException:
            self._layers, self._prepared = before, earlier
            raise
        if prepared.data.background != earlier.data.background:
            self._background = prepared.data.background
        for layer in fresh:
            if layer._shapes is not None:
                self._stage.feed(layer._shapes)
        unmatched = list(fresh)
        for old in before:
            old._close()
            new = next((each for each in unmatched if (each.path, each.kind) == (old.path, old.kind)), None)
            if new is not None:
                unmatched.remove(new)
                fresh[fresh.index(new)] = old._become(new)
        self._layers = tuple(fresh)

    def _with_solid(self, prepared: PreparedMap) -> list[PreparedLayer]:
        known = [name for layer in prepared.layers for name in (layer.data.name, layer.data.path)]
        for name in self._solid:
            if name not in known:
                raise AssetError(
                    f"{prepared.name}: there is no layer {name!r} to make solid.{suggest(name, known)}"
                )
        return [
            layer.made_solid() if layer.data.name in self._solid or layer.data.path in self._solid else layer
            for layer in prepared.layers
        ]

    def _advance(self, milliseconds: float) -> None:
        self._milliseconds += milliseconds
        self._actors.animate(self._milliseconds)

    def _draw(self, items: list[Item], view: Rect) -> None:
        if self._background is not None:
            x, y, width, height = view
            behind = Box(
                x - width, y - height, 3 * width, 3 * height, self._background, layer=BACKGROUND_LAYER
            )
            behind.flags = UNLIT
            items.append(behind)
        for layer in self._layers:
            if layer._painter is not None and layer._visible:
                style = layer._style
                if layer._prepared.data.parallax != (1, 1) and self._has_parallax:
                    style = self._shifted(style, layer.parallax, view)
                items += layer._painter.items(view, style, self._milliseconds)

    def _shifted(self, style: Style, parallax: Vec2, view: Rect) -> Style:
        """A layer lies where Tiled shows it while the middle of the view is at the parallax origin."""
        origin, position = self._prepared.data.parallax_origin, self._position
        x = (view[0] + view[2] / 2 - origin[0] - position[0]) * (1 - parallax[0])
        y = (view[1] + view[3] / 2 - origin[1] - position[1]) * (1 - parallax[1])
        return Style(style[0] + x, style[1] + y, *style[2:])

    def _close(self) -> None:
        self._is_closed = True
        self._stage.maps.remove(self)
        self._actors.dismiss(self.objects)
        for layer in self._layers:
            layer._close()
        self._layers = ()
        del self._actors, self._entry  # no cycle is left to keep the meshes until the next collection


def _draw_layers(layers: Sequence[PreparedLayer]) -> list[int]:
    """Number the layers, counting up from each one that names its number, and down from the lowest such."""
    named = [layer.options.get("drawlayer") for layer in layers]
    first = next((index for index, number in enumerate(named) if number is not None), len(layers))
    number = int(named[first] or 0) if first < len(layers) else 0
    numbers = [number - LAYER_GAP * (first - index) for index in range(first)]
    for own in named[first:]:
        number = number + LAYER_GAP if own is None else int(own)
        numbers.append(number)
    return numbers
