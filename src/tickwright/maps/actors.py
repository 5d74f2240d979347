"""The entities that a map's objects become."""

from __future__ import annotations

import math
from collections.abc import Hashable, Iterator, Mapping, Sequence
from typing import TYPE_CHECKING, Any

from tickwright.core.color import Color
from tickwright.core.errors import AssetError
from tickwright.core.vec2 import Vec2
from tickwright.core.work import CALLBACK, CLASS, COMPONENT, ENTITY, GLANCE, Work
from tickwright.frame import looks
from tickwright.graphics.lights import MAX_CASTER_POINTS, ShadowCaster
from tickwright.graphics.sprite import Sprite, copy_of
from tickwright.graphics.text import Text
from tickwright.maps.classes import Classes, Factory
from tickwright.maps.collision import ObjectShapes, make_piece
from tickwright.maps.map_object import MapObject
from tickwright.maps.painters import SceneryPainter, text_item, tinted
from tickwright.maps.placed import Placed
from tickwright.maps.script_fields import Maker, Mismatch
from tickwright.maps.solids import Solid, bounds_of
from tickwright.maps.tiled.model import FLIP_X, FLIP_Y
from tickwright.maps.troupe import Troupe, troupes_of
from tickwright.physics.colliders import BoxCollider, CircleCollider, Collider, PolygonCollider
from tickwright.physics.terrain import Terrain
from tickwright.world.component import Component

if TYPE_CHECKING:
    from tickwright.maps.layer import MapLayer
    from tickwright.maps.tile_map import TileMap

_WHITE = Color(255, 255, 255)


class Actors:
    """Spawns the objects of one map, and keeps their pictures in step with their layers and animations."""

    def __init__(self, owner: TileMap, classes: Mapping[str, Factory | None], spawn: bool) -> None:
        self._owner = owner
        self._classes = classes
        self._spawn = spawn
        self._troupes: list[Troupe] = []
        self._due = math.inf

    def cast(self, layers: Sequence[MapLayer], before: Sequence[MapObject]) -> Work[None]:
        """Give layers their objects and those their entities, or raise and leave the scene as it was.

        An object that is just as it was `before` a reload keeps its entity, alive or not.
        """
        classes = Classes(self._owner.scene.game, self._classes)
        for layer in layers:
            made = []
            for placed in layer._prepared.objects:
                yield GLANCE
                made.append(MapObject(layer, placed))
            layer._objects = tuple(made)
        everything = [each for layer in layers for each in layer._objects]
        old = {each.id: each for each in before if each._attached_to is not None and each.id}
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
        yield from self._spawn_all(wanted, scripted, Maker(self._owner.path, by_id.get))
        survivors = set(kept.values())
        self.dismiss([each for each in before if each not in survivors])
        for fresh, survivor in kept.items():
            self._hand_over(fresh, survivor)
        for layer in layers:
            layer._objects = tuple([kept.get(each, each) for each in layer._objects])
            _stage_the_rest(layer)
        tiles = (kept.get(each, each) for each in everything if each._placed.data.cell)
        self._troupes = troupes_of(self._owner.scene._world, tiles)
        self._due = 0.0

    def dismiss(self, objects: Sequence[MapObject]) -> None:
        """Destroy the entities of some objects."""
        for each in objects:
            if each._attached_to is not None:
                each._attached_to.destroy()

    def animate(self, milliseconds: float) -> None:
        """Move animated tile objects on, except those whose picture the game has replaced."""
        if milliseconds < self._due:
            return
        self._due = math.inf
        for troupe in self._troupes:
            self._due = min(self._due, troupe.show(milliseconds))

    def restyle(self, layer: MapLayer) -> None:
        """Show a layer's sprites and texts as it now is."""
        for each in layer._objects:
            for part in (_live(each, each._sprite), _live(each, each._text)):
                for name, value in _style_of(each).items() if part else ():
                    setattr(part, name, value)

    def _factory_of(self, each: MapObject, classes: Classes) -> Factory | None:
        try:
            return classes.find(each.class_name)
        except Mismatch as problem:
            raise self._error(each, str(problem)) from None

    def _spawn_all(
        self, wanted: Sequence[MapObject], scripted: Sequence[tuple[MapObject, Factory]], maker: Maker
    ) -> Work[None]:
        """Make every entity before any script, so that a script's fields can refer to any of them."""
        scene, made = self._owner.scene, []
        patterns: dict[Hashable, Sprite] = {}
        met: set[object] = set()
        try:
            for each in wanted:
                yield CALLBACK if each._placed.solids else COMPONENT
                entity = scene.spawn(
                    each, *_components_of(each, patterns), name=each.name, position=each.position
                )
                if each.rotation:
                    entity.rotation = each.rotation
                if each._text is not None:
                    entity.position = _text_anchor(each)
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
            self.dismiss(wanted)
            if isinstance(problem, Mismatch):
                raise self._error(each, str(problem)) from None
            problem.add_note(f"while spawning {each} of {self._owner.path}")
            raise

    def _hand_over(self, fresh: MapObject, survivor: MapObject) -> None:
        """Let an object that outlives a reload show its tile's new picture and its layer's new look."""
        cell, sprite = survivor._placed.data.cell, _live(survivor, survivor._sprite)
        old_palette, old_style = survivor._layer._palette, _style_of(survivor)
        survivor._layer, survivor._placed = fresh._layer, fresh._placed
        if sprite and any(
            sprite.image is old_palette.kind(frame).image for frame in old_palette.frames(cell)
        ):
            sprite.image = fresh._layer._palette.kind(fresh._placed.data.cell).image
        for part in (sprite, _live(survivor, survivor._text)):
            for name, value in _style_of(survivor).items() if part else ():
                if value != old_style[name]:
                    setattr(part, name, value)

    def _error(self, each: MapObject, cause: str) -> AssetError:
        return AssetError(f"{self._owner.path}: layer {each.layer.name!r}, {each}: {cause}")


def _same(old: MapObject, new: MapObject) -> bool:
    was, now = old._placed, new._placed
    return (
        old.tile == new.tile and was.data == now.data and was[1:] == now[1:] and old.position == new.position
    )


def _needs_entity(each: MapObject, referred_to: bool) -> bool:
    if each.shape in ("tile", "text"):
        return referred_to or not each._layer._prepared.options.get("scenery")
    return referred_to or bool(each.name or each.class_name)


def _live(each: MapObject, part: Any) -> Any:
    return part if part is not None and part._attached_to is not None and part._attached_to.is_alive else None


def _style_of(each: MapObject) -> dict[str, Any]:
    layer, data = each._layer, each._placed.data
    color = layer._style.color
    if data.text or data.opacity < 1:
        color = tinted(data.text.color if data.text else _WHITE, color, data.opacity)
    return {"color": color, "layer": layer._draw_layer, "visible": layer._visible and data.visible}


def _text_anchor(each: MapObject) -> Vec2:
    item = text_item(each._placed, each._layer._style)
    return Vec2(item.x, item.y)


def _sprite_of(each: MapObject, patterns: dict[Hashable, Sprite]) -> Sprite:
    """Sprites that look alike share one style, which makes them several times quicker to spawn."""
    layer, placed = each._layer, each._placed
    data = placed.data
    key = layer, data.cell, placed.size, data.opacity, data.visible
    if key not in patterns:
        patterns[key] = Sprite(
            layer._palette.kind(data.cell).image,
            size=placed.size,
            pivot=placed.pivot,
            flip_x=bool(data.cell & FLIP_X),
            flip_y=bool(data.cell & FLIP_Y),
            **_effects_of(layer),
            **_style_of(each),
        )
    return copy_of(patterns[key])


def _effects_of(layer: MapLayer) -> dict[str, Any]:
    flags = layer._style.flags
    blend = "add" if flags & looks.ADDITIVE else "alpha"
    return {"y_sort": bool(flags & looks.Y_SORT), "lit": not flags & looks.UNLIT, "blend": blend}


def _components_of(each: MapObject, patterns: dict[Hashable, Sprite]) -> Iterator[Component]:
    placed = each._placed
    if placed.data.cell:
        each._sprite = _sprite_of(each, patterns)
        yield each._sprite
    elif placed.data.text:
        item, look = text_item(placed, each._layer._style), _effects_of(each._layer) | _style_of(each)
        each._text = Text(
            item.text, size=item.size, align=item.align, wrap=item.wrap, pivot=item.pivot, **look
        )
        yield each._text
    lines = []
    for solid in placed.solids:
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


def _stage_the_rest(layer: MapLayer) -> None:
    """Draw and collide the objects of a layer that have no entities."""
    if layer.kind != "objects":
        return
    rest: list[Placed] = [each._placed for each in layer._objects if each._attached_to is None]
    tiles = [placed for placed in rest if placed.data.cell and placed.data.visible]
    texts = [placed for placed in rest if placed.data.text and placed.data.visible]
    if tiles or texts:
        layer._painter = SceneryPainter(layer._prepared.scenery_of(tiles), texts)
    if solid := [placed for placed in rest if placed.solids]:
        layer._shapes = ObjectShapes(layer.map.scene, layer.name, layer._origin, solid)
