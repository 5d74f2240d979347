"""The entities that a map's objects become."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from tickwright.assets.store import SceneAssets
from tickwright.core.errors import AssetError
from tickwright.core.work import CALLBACK, CLASS, COMPONENT, ENTITY, GLANCE, Work
from tickwright.frame import looks
from tickwright.graphics.lights import MAX_CASTER_POINTS, ShadowCaster
from tickwright.graphics.sprite import Sprite, copy_of
from tickwright.graphics.text import Text
from tickwright.graphics.typesetter import Typesetter
from tickwright.maps.map_object import MapObject
from tickwright.maps.prepared.objects import PreparedObject
from tickwright.maps.prepared.solids import Solid, bounds_of
from tickwright.maps.scene.classes import ClassFinder, Factory
from tickwright.maps.scene.collision import ObjectShapes, make_piece
from tickwright.maps.scene.painters import SceneryPainter, text_anchor, text_arguments, tinted
from tickwright.maps.scene.script_fields import Maker, Mismatch, material_of
from tickwright.maps.scene.tile_animation import TileAnimation, animations_of
from tickwright.maps.tiled.model import FLIP_X, FLIP_Y, WHITE
from tickwright.maps.tiled.properties import merge
from tickwright.physics.colliders import BoxCollider, CircleCollider, Collider, PolygonCollider
from tickwright.physics.terrain import Terrain
from tickwright.world.component import Component, entity_of

if TYPE_CHECKING:
    from tickwright.maps.layer import MapLayer
    from tickwright.maps.tile_map import TileMap


class Spawner:
    """Spawns the objects of one map, and keeps their pictures in step with their layers and animations."""

    def __init__(self, owner: TileMap, classes: Mapping[str, Factory | None], spawn: bool) -> None:
        self._owner = owner
        self._classes = classes
        self._spawn = spawn
        self._animations: list[TileAnimation] = []
        self._due = math.inf

    def spawn(self, layers: Sequence[MapLayer], before: Sequence[MapObject]) -> Work[None]:
        """Make the layers' objects and their entities. If this raises, the scene is as it was.

        An object that is just as it was `before` a reload keeps its entity, alive or not.
        """
        classes = ClassFinder(self._owner._world.folder, self._classes)
        for layer in layers:
            made = []
            for prepared in layer._prepared.objects:
                yield GLANCE
                made.append(MapObject(layer, prepared))
            layer._objects = tuple(made)
        everything = [each for layer in layers for each in layer._objects]
        old = {each.id: each for each in before if entity_of(each) is not None and each.id}
        kept = {each: old.pop(each.id) for each in everything if each.id in old and _same(old[each.id], each)}
        by_id = {each.id: kept.get(each, each) for each in everything if each.id}
        scripted: list[tuple[MapObject, Factory]] = []
        wanted: list[MapObject] = []
        referred = {number for layer in layers for number in layer._prepared.referred}
        for each in everything if self._spawn else ():
            yield classes.effort_to_find(each.class_name)
            factory = self._factory_of(each, classes) if each.class_name and each not in kept else None
            if factory is not None:
                scripted.append((each, factory))
            if each not in kept and (factory is not None or _needs_entity(each, each.id in referred)):
                wanted.append(each)
        maker = Maker(self._owner.path, by_id.get, self._owner._world.resource(SceneAssets).image)
        yield from self._spawn_all(wanted, scripted, maker)
        survivors = set(kept.values())
        self.destroy([each for each in before if each not in survivors])
        for fresh, survivor in kept.items():
            self._hand_over(fresh, survivor)
        for layer in layers:
            layer._objects = tuple([kept.get(each, each) for each in layer._objects])
            _add_scenery(layer)
        tiles = (kept.get(each, each) for each in everything if each._prepared.data.cell)
        self._animations = animations_of(self._owner._world, tiles)
        self._due = 0.0

    def destroy(self, objects: Sequence[MapObject]) -> None:
        """Destroy the entities of some objects."""
        for each in objects:
            if (entity := entity_of(each)) is not None:
                entity.destroy()

    def animate(self, milliseconds: float) -> None:
        """Move animated tile objects on, except those whose picture the game has replaced."""
        if milliseconds < self._due:
            return
        self._due = min((each.show(milliseconds) for each in self._animations), default=math.inf)

    def animated(self) -> list[Sprite]:
        """Return the sprites that follow their tile's animation."""
        return [sprite for each in self._animations for sprite in each.sprites if _live(sprite)]

    def resume(self, animated: Sequence[Sprite]) -> None:
        """Go on after a restore, which has given the layers their objects."""
        sprites = {id(sprite) for sprite in animated}
        objects = (
            each for each in self._owner.objects if id(each._sprite) in sprites and each._prepared.data.cell
        )
        self._animations, self._due = animations_of(self._owner._world, objects), 0.0
        for layer in self._owner.layers:
            if layer._painter is None and layer._shapes is None:
                _add_scenery(layer)

    def restyle(self, layer: MapLayer) -> None:
        """Show a layer's sprites and texts as it now is."""
        for each in layer._objects:
            for part in (_live(each._sprite), _live(each._text)):
                for name, value in _style_of(each).items() if part else ():
                    setattr(part, name, value)

    def _factory_of(self, each: MapObject, classes: ClassFinder) -> Factory | None:
        try:
            return classes.find(each.class_name)
        except Mismatch as problem:
            raise self._error(each, str(problem)) from None

    def _spawn_all(
        self, wanted: Sequence[MapObject], scripted: Sequence[tuple[MapObject, Factory]], maker: Maker
    ) -> Work[None]:
        """Make every entity before any script, so that a script's fields can refer to any of them."""
        world, made = self._owner._world, []
        patterns: dict[Hashable, Sprite] = {}
        met: set[object] = set()
        assets = world.resource(SceneAssets)
        try:
            for each in wanted:
                yield CALLBACK if each._prepared.solids else COMPONENT
                assets.spawning = each._prepared.data.text and f"{self._owner.path}: {each}"
                entity = world.spawn((each, *_components_of(each, patterns)), each.name, each.position, None)
                assets.spawning = None
                if each.rotation:
                    entity.rotation = each.rotation
                if each._text is not None:
                    entity.position = text_anchor(each._prepared, each._layer._style)
            for each, factory in scripted:
                yield COMPONENT if each.class_name in met else CLASS
                met.add(each.class_name)
                result = maker.make(factory, each.properties) if isinstance(factory, type) else factory(each)
                parts = [] if result is None else [result] if isinstance(result, Component) else list(result)
                made.append((each, parts))
            for each, parts in made:
                for part in parts:
                    yield ENTITY if type(part) in met else CLASS
                    met.add(type(part))
                    each.entity.add(part)
        except BaseException as problem:
            assets.spawning = None
            self.destroy(wanted)
            if isinstance(problem, Mismatch):
                raise self._error(each, str(problem)) from None
            problem.add_note(f"while spawning {each} of {self._owner.path}")
            raise

    def _hand_over(self, fresh: MapObject, survivor: MapObject) -> None:
        """Let an object that outlives a reload show its tile's new picture and its layer's new look."""
        cell, sprite = survivor._prepared.data.cell, _live(survivor._sprite)
        old_palette, old_style = survivor._layer._palette, _style_of(survivor)
        survivor._layer, survivor._prepared = fresh._layer, fresh._prepared
        if sprite and any(
            sprite.image is old_palette.kind(frame).image for frame in old_palette.frames(cell)
        ):
            sprite.image = fresh._layer._palette.kind(fresh._prepared.data.cell).image
        for part in (sprite, _live(survivor._text)):
            for name, value in _style_of(survivor).items() if part else ():
                if value != old_style[name]:
                    setattr(part, name, value)

    def _error(self, each: MapObject, cause: str) -> AssetError:
        return AssetError(f"{self._owner.path}: layer {each.layer.name!r}, {each}: {cause}")


def _same(old: MapObject, new: MapObject) -> bool:
    was, now = old._prepared, new._prepared
    return (
        old.tile == new.tile and was.data == now.data and was[1:] == now[1:] and old.position == new.position
    )


def _needs_entity(each: MapObject, referred_to: bool) -> bool:
    if each.shape in ("tile", "text"):
        return referred_to or not each._layer._prepared.options.get("scenery")
    return referred_to or bool(each.name or each.class_name)


def _live(part: Any) -> Any:
    """Return a component if its entity is alive, or else None."""
    entity = None if part is None else entity_of(part)
    return part if entity is not None and entity.is_alive else None


def _style_of(each: MapObject) -> dict[str, Any]:
    layer, data = each._layer, each._prepared.data
    color = layer._style.color
    if data.text or data.opacity < 1:
        color = tinted(data.text.color if data.text else WHITE, color, data.opacity)
    return {"color": color, "layer": layer._draw_layer, "visible": layer._visible and data.visible}


def _sprite_of(each: MapObject, patterns: dict[Hashable, Sprite]) -> Sprite:
    """Sprites that look alike share one style, which makes them several times quicker to spawn."""
    layer, prepared = each._layer, each._prepared
    data = prepared.data
    key = layer, data.cell, prepared.size, data.opacity, data.visible
    if key not in patterns:
        patterns[key] = Sprite(
            layer._palette.kind(data.cell).image,
            size=prepared.size,
            pivot=prepared.pivot,
            flip_x=bool(data.cell & FLIP_X),
            flip_y=bool(data.cell & FLIP_Y),
            **_effects_of(layer),
            **_style_of(each),
        )
    sprite = copy_of(patterns[key])
    if material := material_of(merge(layer.properties, prepared.properties)):
        sprite.material = material
    return sprite


def _effects_of(layer: MapLayer) -> dict[str, Any]:
    flags = layer._style.flags
    blend = "add" if flags & looks.ADDITIVE else "alpha"
    return {"y_sort": bool(flags & looks.Y_SORT), "lit": not flags & looks.UNLIT, "blend": blend}


def _components_of(each: MapObject, patterns: dict[Hashable, Sprite]) -> Iterator[Component]:
    prepared = each._prepared
    if prepared.data.cell:
        each._sprite = _sprite_of(each, patterns)
        yield each._sprite
    elif prepared.data.text:
        arguments = text_arguments(prepared, each._layer._prepared.options)
        each._text = Text(**arguments | _effects_of(each._layer) | _style_of(each))
        yield each._text
    lines = []
    for solid in prepared.solids:
        if solid.surface.shadows:
            yield from _casters_of(solid)
        if solid.surface.collides:
            collider = _collider_of(solid)
            if collider is None:
                lines.append(make_piece(solid))
            else:
                yield collider
    if lines:
        terrain = Terrain()
        terrain.set("lines", lines)
        yield terrain


def _casters_of(solid: Solid) -> list[ShadowCaster]:
    if solid.form == "polyline" or len(solid.points) > MAX_CASTER_POINTS:
        return [ShadowCaster(points=[edge[:2], edge[2:]]) for edge in solid.edges()]
    return [ShadowCaster(points=solid.points)]


def _collider_of(solid: Solid) -> Collider | None:
    box, options = bounds_of(solid.points), solid.surface.keywords()
    try:
        if solid.form == "rect":
            return BoxCollider(box.width, box.height, offset=box.center, **options)
        if solid.form == "ellipse" and abs(box.width - box.height) < 1e-3:
            return CircleCollider(box.width / 2, offset=box.center, **options)
        return None if solid.form == "polyline" else PolygonCollider(solid.points, **options)
    except ValueError:  # it has no area, or crosses itself
        return None


def _add_scenery(layer: MapLayer) -> None:
    """Draw and collide the objects of a layer that have no entities."""
    if layer.kind != "objects":
        return
    rest: list[PreparedObject] = [each._prepared for each in layer._objects if entity_of(each) is None]
    tiles = [prepared for prepared in rest if prepared.data.cell and prepared.data.visible]
    texts = [prepared for prepared in rest if prepared.data.text and prepared.data.visible]
    if tiles or texts:
        setter = layer.map._world.resource(Typesetter)
        layer._painter = SceneryPainter(
            layer._prepared.scenery_of(tiles), texts, layer._prepared.options, setter, str(layer.map.path)
        )
    if solid := [prepared for prepared in rest if prepared.solids]:
        layer._shapes = ObjectShapes(layer.map._world, layer.name, layer._origin, solid)
