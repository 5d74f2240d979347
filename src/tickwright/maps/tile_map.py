"""A map in a scene."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from typing import TYPE_CHECKING, Any, Unpack

from numpy.typing import ArrayLike

from tickwright.assets.cache import Entry
from tickwright.assets.store import SceneAssets
from tickwright.core.color import Color, ColorLike
from tickwright.core.errors import DestroyedError, suggest
from tickwright.core.rect import Rect
from tickwright.core.sealed import Sealed
from tickwright.core.vec2 import Vec2
from tickwright.core.work import Work
from tickwright.fields.checks import to_flag, to_whole
from tickwright.frame.looks import UNLIT
from tickwright.frame.packet import Box, Item
from tickwright.maps.autotile.autotiler import AutotileOptions, Autotiler, choose_set
from tickwright.maps.autotile.terrain_sets import terrain_sets_of
from tickwright.maps.layer import MapLayer
from tickwright.maps.made import Recipe, check_room, empty_layer
from tickwright.maps.map_object import MapObject, placed
from tickwright.maps.navigation import MapGrid
from tickwright.maps.prepared.map import PreparedLayer, PreparedMap
from tickwright.maps.saved import MapRecord, put_back, record
from tickwright.maps.scene.classes import Factory
from tickwright.maps.scene.layer_setup import LAYER_GAP, draw_layers, with_solid
from tickwright.maps.scene.painters import LayerStyle
from tickwright.maps.scene.scene_maps import SceneMaps
from tickwright.maps.scene.spawner import Spawner
from tickwright.maps.tile import Tile
from tickwright.maps.tiled.model import CellRect, MapLevel, Properties
from tickwright.navigation import NavGrid
from tickwright.state.kept import Kept, Saved, Stage, kept_as, restores
from tickwright.world.entity import world_of
from tickwright.world.world import World

if TYPE_CHECKING:
    from tickwright.game.scene import Scene

BACKGROUND_LAYER = -2_000_000
_DUE = 1e-3  # milliseconds: a frame of an animation that is this near its end has ended


@kept_as("TileMap")
class TileMap(Sealed):
    """What `scene.load_map` and `create_map` return. It is drawn and solid until `unload` or the scene's end.

    Its layers are drawn ten sprite layers apart, and unless one has a `draw_layer` property, all of them
    behind sprite layer 0.
    """

    scene: Scene
    """The scene that it was loaded into."""
    path: str
    """Its file, from the game folder. For a made map, that of its tileset."""
    position: Vec2
    """Where in the world the map's origin is."""
    orientation: str
    """One of orthogonal, isometric, staggered and hexagonal."""
    cells: tuple[int, int, int, int]
    """The cells that it covers: (x, y, columns, rows). For an infinite map, where its file has tiles."""
    tile_size: Vec2
    """The width and the height of a cell."""
    bounds: Rect
    """The box around its cells, in the world."""
    class_name: str
    """Its class in Tiled."""
    properties: Properties
    """Its custom properties, or the fields of an LDtk level."""
    level: MapLevel | None
    """Which level of an LDtk project it is, and where that lies in its world."""
    levels: tuple[MapLevel, ...]
    """All the levels of its LDtk project."""
    neighbors: tuple[MapLevel, ...]
    """The levels that touch it, each with its `direction`."""

    declared_state = (
        Kept("scene"),
        Kept("record", "_record", MapRecord),
        Kept("navigation", "_navigation", MapGrid | None),
    )

    _set_aside_at: int | None = None
    """How many assets had been reloaded when a restore set it aside. With no more, its layers serve again."""

    def __init__(
        self,
        world: World,
        entry: Entry | None,
        position: Vec2,
        classes: Mapping[str, Factory | None],
        solid: Sequence[str],
        spawn: bool,
        recipe: Recipe | None = None,
    ) -> None:
        self.scene, self.position = world.scene, position
        self._world, self._solid = world, solid
        self._entry = entry  # keeps the file among the assets, where a reload finds it
        self._recipe = recipe
        self._layers: tuple[MapLayer, ...] = ()
        self._added: list[tuple[str, bool, int]] = []
        """The name, solidity and draw layer of each layer from `add_layer`."""
        self._navigation: MapGrid | None = None
        self._watchers: list[Callable[[Any, CellRect | None], None]] = []
        self._describe(self._prepare())
        self._background = self._prepared.data.background
        self._milliseconds = _DUE
        self._is_closed = False
        self._spawner = Spawner(self, classes, spawn)

    def __repr__(self) -> str:
        return f"map {self.path!r}" if self._recipe is None else f"map made from {self.path!r}"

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

    def add_layer(
        self, name: str, cells: ArrayLike | None = None, *, solid: bool = False, draw_layer: int | None = None
    ) -> MapLayer:
        """Add a layer of tiles over the others, empty or from an array of ids. With `solid`, all collide.

        Unless it is given one, it shares the `draw_layer` of the highest layer.
        """
        self._verify("Adding a layer")
        if any(layer.path == name for layer in self._layers):
            raise ValueError(f"{self} has a layer {name!r} already")
        check_room(len(self._layers) + 1, *((0, 0) if self._prepared.data.infinite else self.cells[2:]))
        if draw_layer is None:
            draw_layer = max((layer.draw_layer for layer in self._layers), default=-LAYER_GAP)
        added = name, to_flag(solid, "solid"), to_whole(draw_layer, "draw_layer", -(2**31), 2**31 - 1)
        layer = self._new_layer(self._prepared, *added)
        if cells is not None:
            layer.cells = cells
        self._layers += (layer,)
        self._added.append(added)
        return layer

    def autotiler(self, name: str | None = None, **options: Unpack[AutotileOptions]) -> Autotiler:
        """Return a terrain set of its Tiled tilesets. `name` is needed only if there are several."""
        sets = [
            each._replace(tiles=tuple(tile._replace(id=first - 1 + tile.id) for tile in each.tiles))
            for first, tileset in self._prepared.palette.tilesets
            for each in terrain_sets_of(tileset)
        ]
        return Autotiler(choose_set(sets, name, self.path), **options)

    def find(self, name: str | int) -> MapObject | None:
        """Return the first object that has this name, or the one with this ID or LDtk IID, or None."""
        objects = (each for layer in self._layers for each in layer.objects)
        return next((each for each in objects if name in (each.name, each.id, each.iid or None)), None)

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
        return self._prepared.palette.search(which, tileset, self.path)

    def navigation(self) -> NavGrid:
        """Return its one grid for paths and agents, in which solid tiles block cells. It follows edits."""
        if self._navigation is None:
            self._verify("Making a grid")
            self._navigation = MapGrid(self)
        return self._navigation

    def reload(self) -> None:
        """Read its files again and show what they now say, in every scene that has it.

        Objects that are unchanged keep their entities; the others are spawned anew or destroyed. Tiles that
        the game has changed stay, unless the file changed the same cell. If the files have become
        unreadable this raises `AssetError`, and nothing changes.
        """
        self._verify("Reloading a map")
        if self._entry is not None:
            self._world.resource(SceneAssets).store.reload(self._entry.files[0])

    def unload(self) -> None:
        """Take it out of the scene, with its collision and the entities of its objects."""
        if not self._is_closed:
            self._verify("Unloading a map")
            self._close()

    @property
    def _scene_maps(self) -> SceneMaps:
        return self._world.subsystem(SceneMaps)

    def _describe(self, prepared: PreparedMap) -> None:
        """Set the read-only attributes to what a file says."""
        self._prepared, data, (x, y, width, height) = prepared, prepared.data, prepared.bounds
        vars(self).update(
            path=prepared.name, class_name=data.class_name, level=data.level, levels=data.levels
        )
        vars(self).update(neighbors=data.neighbors, properties=placed(data.properties, self.position))
        vars(self).update(orientation=data.orientation, cells=prepared.cells, tile_size=Vec2(*data.tile_size))
        vars(self).update(bounds=Rect(x + self.position.x, y + self.position.y, width, height))

    def _verify(self, what: str) -> None:
        self._world.verify_open(what)
        if self._is_closed:
            raise DestroyedError(f"{what} is not possible in {self}, which was unloaded")

    def _open(self) -> Work[None]:
        """Put it in its scene."""
        yield from self._adopt(self._prepared)
        while not self._recipe and self._prepare() is not self._prepared:  # the file was reloaded meanwhile
            yield from self._adopt(self._prepare())
        self._scene_maps.maps.append(self)

    def _adopt(self, prepared: PreparedMap) -> Work[None]:
        """Show a map that was just read, in place of what was shown. If this raises, nothing has changed."""
        sources = with_solid(prepared, self._solid)
        fresh = [MapLayer(self, prepared, *pair) for pair in zip(sources, draw_layers(sources), strict=True)]
        fresh += [self._new_layer(prepared, *added) for added in self._added]
        earlier, before, self._layers = self._prepared, self._layers, tuple(fresh)
        self._describe(prepared)
        try:
            yield from self._spawner.spawn(fresh, [each for layer in before for each in layer.objects])
        except BaseException:
            self._layers = before
            self._describe(earlier)
            raise
        if prepared.data.background != earlier.data.background:
            self._background = prepared.data.background
        for layer in fresh:
            if layer._shapes is not None:
                self._scene_maps.stream(layer._shapes)
        unmatched = list(fresh)
        for old in before:
            old._close()
            new = next((each for each in unmatched if (each.path, each.kind) == (old.path, old.kind)), None)
            if new is not None:
                unmatched.remove(new)
                fresh[fresh.index(new)] = old._become(new)
        self._layers = tuple(fresh)
        self._tell_watchers()

    def _prepare(self) -> PreparedMap:
        """Return the map as its files now have it."""
        asset: Any = None if self._entry is None else self._entry.value
        prepared: PreparedMap = asset if self._recipe is None else self._recipe.prepare(asset, self._layers)
        return prepared

    def _new_layer(self, prepared: PreparedMap, name: str, solid: bool, draw_layer: int) -> MapLayer:
        empty = PreparedLayer(prepared.data, empty_layer(name, solid), prepared.palette)
        return MapLayer(self, prepared, empty, draw_layer)

    def _set_aside(self) -> None:
        self._is_closed, self._set_aside_at = True, self._world.resource(SceneAssets).store.reloads
        self._watchers.clear()

    @property
    def _record(self) -> MapRecord:
        return record(self)

    @restores(Stage.MAPS)
    def _put_back(self, saved: Saved) -> None:
        put_back(self, world_of(self.scene), saved["_record"], saved.restoring.all(MapObject))

    def _tell_watchers(self) -> None:
        for watcher in self._watchers:
            watcher(None, None)

    def _advance(self, milliseconds: float) -> None:
        self._milliseconds += milliseconds
        self._spawner.animate(self._milliseconds)

    def _draw(self, items: list[Item], view: Rect, *, camera: int = 0, parallax: bool = True) -> None:
        if self._background is not None:
            x, y, width, height = view
            behind = (x - width, y - height, 3 * width, 3 * height)
            items.append(Box(*behind, self._background, layer=BACKGROUND_LAYER, flags=UNLIT))
        for layer in self._layers:
            if layer._painter is not None and layer._visible:
                style = layer._style
                if parallax and layer.parallax != (1, 1):
                    style = self._shifted(style, layer.parallax, view)
                items += layer._painter.for_camera(camera).items(view, style, self._milliseconds)

    def _shifted(self, style: LayerStyle, parallax: Vec2, view: Rect) -> LayerStyle:
        """Apply parallax. A layer is unshifted while the middle of the view is at the parallax origin."""
        origin, position = self._prepared.data.parallax_origin, self.position
        x = (view[0] + view[2] / 2 - origin[0] - position[0]) * (1 - parallax[0])
        y = (view[1] + view[3] / 2 - origin[1] - position[1]) * (1 - parallax[1])
        return LayerStyle(style[0] + x, style[1] + y, *style[2:])

    def _close(self) -> None:
        self._is_closed = True
        self._scene_maps.maps.remove(self)
        self._spawner.destroy(self.objects)
        for layer in self._layers:
            layer._close()
        self._layers = ()
        self._tell_watchers()
        self._watchers.clear()
        del self._spawner, self._entry  # no cycle is left to keep the meshes until the next collection
