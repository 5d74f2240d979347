"""A game that never starts, holding what the document shows, so that the engine itself draws the scene."""

from __future__ import annotations

from collections.abc import Collection, Sequence
from dataclasses import replace
from typing import NamedTuple

from tickwright import graphics
from tickwright.assets.image import Image
from tickwright.core.errors import TickwrightError
from tickwright.core.rect import Rect
from tickwright.core.sealed import put
from tickwright.core.vec2 import Vec2
from tickwright.editor.model.locks import Locks
from tickwright.editor.model.outline import Outline, is_rigid
from tickwright.editor.model.project import Project
from tickwright.editor.tiles.shown import ShownMap
from tickwright.editor.viewport.camera_images import stand_ins
from tickwright.editor.viewport.motion import Motion
from tickwright.editor.viewport.shapes import ambient_of
from tickwright.editor.viewport.widget_preview import WidgetPreview
from tickwright.fields.objects import read_fields
from tickwright.fields.where import QUIETLY
from tickwright.files.spelling import fold
from tickwright.folder.plugins import offered_by
from tickwright.frame.viewport import Viewport
from tickwright.game.game import Game
from tickwright.game.runtime import runtime_of
from tickwright.graphics import Light, ParticleEmitter, ShadowCaster, Sprite, Text
from tickwright.input.events import Resized
from tickwright.maps import TileMap
from tickwright.maps.load import finite_bounds
from tickwright.physics.characters.appearance import flip_sprite
from tickwright.renderers import create_renderer
from tickwright.renderers.renderer import Pixels
from tickwright.scene_files.model import ComponentData, EntityData
from tickwright.world.entity import Entity, row_of, world_of

_DRAWN = offered_by(graphics)
_SCREEN_LAYER = 1_000_000


class _Made(NamedTuple):
    data: EntityData
    parent: str | None
    entity: Entity
    parts: tuple[ComponentData, ...]
    """Its components, with the game's subclasses as their bases."""
    is_hidden: bool
    is_mirrored: bool
    camera_image: Image | None


class Preview:
    """Only the engine's visible components are made. No script, brick, body or sound is."""

    def __init__(self, project: Project, locks: Locks) -> None:
        self._project, self._locks = project, locks
        self.revision = 0
        """Goes up whenever the picture would be another."""
        self._renderer = create_renderer("cpu")
        self._shows_materials = False
        self._open()

    def _open(self) -> None:
        self.game = Game(replace(self._project.session.settings, view=None, loop_mode="frames"))
        put(self.game, "folder", self._project.folder)
        self._runtime = runtime_of(self.game)
        self._runtime.assets.cache.folder = self._project.folder
        self.game.is_paused = True
        self.game.scene.camera.pixel_snap = False
        self.widgets = WidgetPreview(self._project)
        self._made: dict[str, _Made] = {}
        self.motion = Motion()
        self._terms: object = None
        self._outline: Outline | None = None
        self._shown_map = ShownMap(self._project.session, self.game.scene)
        self.map: TileMap | None = None
        self.boxes: dict[str, tuple[Rect, int]] = {}
        """The rectangle that each visible entity covers, and its layer. It is in the entity's own space,
        but a widget's is on the screen."""
        self.failures: dict[str | None, str] = {}

    def reset(self) -> None:
        """Forget all that was loaded, after files or settings have changed."""
        self.game.close()
        self.widgets.close()
        self._open()

    def close(self) -> None:
        self.game.close()
        self.widgets.close()
        self._renderer.close()

    def sync(self) -> None:
        """Catch up with the document. Entities are kept up to the first whose place in the tree is new."""
        outline, catalogue = self._project.session.outline, self._project.catalogue
        terms = (self._locks.own("hidden"), catalogue.own, outline.mirrored)
        has_other_terms = terms != self._terms
        if outline is self._outline and not has_other_terms:
            return
        self._outline, self._terms = outline, terms
        self.revision += 1
        self._apply_settings(outline)
        camera_images = stand_ins(outline.document)
        old, kept = list(self._made), 0
        for before, id in zip(old, outline.entities, strict=False):
            if before != id or self._made[id].parent != outline.parents[id]:
                break
            kept += 1
        for id in reversed(old[kept:]):
            self._forget(id)
        for id, data in outline.entities.items():
            parent, was = outline.parents[id], self._made.get(id)
            if was and was.data is data and not has_other_terms:
                continue
            entity = (
                was.entity
                if was
                else self.game.scene.spawn(parent=self._made[parent].entity if parent else None)
            )
            (entity.position, entity.rotation), entity.scale = outline.local(parent, data), data.scale
            parts = tuple(catalogue.engine_part(part, whole=True) for part in data.components)
            looks = parts, self._locks.has("hidden", id), id in outline.mirrored, camera_images.get(id)
            made = self._made[id] = _Made(data, parent, entity, *looks)
            if was is None or (was.parts, was.is_hidden, was.is_mirrored, was.camera_image) != looks:
                self._make_components(made)
        self._show_widgets(outline)

    def play(self, ids: Collection[str]) -> None:
        """Choose those of `motion.ids` whose particles and animations run."""
        self.revision += self.motion.play(ids)

    def advance(self, seconds: float) -> bool:
        """Let time pass for them, and return whether the picture is another."""
        self.game.is_paused = False
        self.game.tick(seconds, render=False)
        self.game.is_paused = True
        self.revision += (has_moved := self.motion.follow(seconds))
        return has_moved

    def render(self, width: int, height: int, ratio: float, center: Vec2, zoom: float, lit: bool) -> Pixels:
        self.sync()
        game = self.game
        self._runtime.presenter.resize(Resized(width, height, ratio))
        game.scene.camera.position, game.scene.camera.zoom = center, zoom
        game.scene.ambient_light = self._ambient if lit else "white"
        game.tick(0)
        corner = (Vec2(width, height) / 2 - center * zoom) * ratio
        world = self._renderer.render(self._runtime.presenter.packet)
        return self.widgets.draw_over(world, self._renderer, corner, zoom * ratio)

    def screen(self) -> Vec2:
        """Return the size of what the game shows, in units."""
        settings = self._project.session.settings
        return Viewport.of(settings.view, settings.window_width, settings.window_height).size

    def map_edges(self) -> Rect | None:
        """Return the bounds of the scene's map, unless it has none or an infinite one."""
        self.sync()
        return next(iter(finite_bounds(world_of(self.game.scene))), None)

    def implied(self, id: str | None, owner: str, field: str) -> Sequence[float] | None:
        """Return the numbers that an unset field of an entity, the camera or the map stands for, if any."""
        match fold(owner), field:
            case "camera:", "position":
                return self.screen() / 2
            case "camera:", "size":
                return 256, 256
            case ("camera:", "bounds") | ("motion", "within"):
                self.sync()
                return self.map.bounds if self.map else Rect(0, 0, *self.screen())
            case "map:", "tile_size":
                self.sync()
                return self.map.tile_size if self.map else None
            case ("sprite", "size" | "region") | ("shadowcaster", "size") if id is not None:
                self.sync()
                entity = self._made[id].entity
                sprite = entity.get(Sprite) if entity.has(Sprite) else Sprite()
                if field == "size":
                    return sprite.size
                image = self.game.assets.load(sprite.image) if isinstance(sprite.image, str) else None
                return Rect(0, 0, *(image.size if isinstance(image, Image) else sprite.size))
        return None

    def _show_widgets(self, outline: Outline) -> None:
        for id in self.widgets.rects:
            self.boxes.pop(id, None)
        for failed in self.widgets.failures:
            self.failures.pop(failed, None)
        self.widgets.show(outline, lambda id: self._locks.has("hidden", id))
        self.failures |= self.widgets.failures
        for id, rect in self.widgets.rects.items():
            self.boxes[id] = (rect, 2 * _SCREEN_LAYER)

    def _apply_settings(self, outline: Outline) -> None:
        self._ambient = ambient_of(outline.document)
        self._shown_map.sync()
        self.map = self._shown_map.map
        self.failures.pop(None, None)
        if self._shown_map.failure:
            self.failures[None] = self._shown_map.failure

    def _forget(self, id: str) -> None:
        entity = self._made.pop(id).entity
        for each in entity.components:
            if isinstance(each, ParticleEmitter):
                each.clear()
        entity.destroy()
        self.motion.put(id, ())
        self.boxes.pop(id, None)
        self.failures.pop(id, None)

    def _make_components(self, made: _Made) -> None:
        """An emitter is changed in place, so that its particles fly on with their new looks."""
        data, entity = made.data, made.entity
        emitters = [each for each in entity.components if isinstance(each, ParticleEmitter)]
        for component in reversed(entity.components):
            if not isinstance(component, ParticleEmitter):
                entity.remove(component)
        world_of(entity).poses.rigid.view[row_of(entity)] = is_rigid(data)  # as its body would
        self.boxes.pop(data.id, None)
        self.failures.pop(data.id, None)
        found = [(self._project.catalogue.find(part.type), part) for part in made.parts]
        drawn = [(info, part) for info, part in found if info and info.name in _DRAWN]
        for info, part in sorted(drawn, key=lambda pair: pair[0].name != "Sprite"):
            try:
                values = read_fields(info.fields, part.fields, QUIETLY)
            except TickwrightError:
                continue  # the check of the document reports it
            if values.get("screen"):  # shown in the world, over the camera's first position
                values |= {"screen": False, "lit": False, "layer": values.get("layer", 0) + _SCREEN_LAYER}
            if made.camera_image and issubclass(info.cls, Sprite):
                values["image"] = made.camera_image
            if values.get("material") and not self._shows_materials:
                self._renderer.close()
                self._renderer, self._shows_materials = create_renderer("auto"), True
            try:
                new = info.create(values)
                if isinstance(new, ParticleEmitter) and emitters:
                    for field in info.fields:
                        setattr(emitters[0], field.name, getattr(new, field.name))
                    del emitters[0]
                else:
                    entity.add(new)
            except (TickwrightError, ValueError, TypeError, LookupError, OverflowError) as error:
                if part in data.components:  # a subclass may take what its base does not
                    self.failures[data.id] = f"{info.name}: {error}"
        for emitter in emitters:
            emitter.clear()
            entity.remove(emitter)
        if made.is_mirrored:
            flip_sprite(entity)
        self.motion.put(data.id, entity.components)
        for shown in entity.components:
            if isinstance(shown, Sprite | Text) and shown.visible:
                width, height = shown.size if isinstance(shown, Sprite) else shown.measure()
                box = Rect(-shown.pivot[0] * width, -shown.pivot[1] * height, width, height)
                if width and height:
                    self.boxes.setdefault(data.id, (box, shown.layer))
            if made.is_hidden and isinstance(shown, Sprite | Text | Light):
                shown.visible = False
            elif made.is_hidden and isinstance(shown, ShadowCaster):
                shown.enabled = False
