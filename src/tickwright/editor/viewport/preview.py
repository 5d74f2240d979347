"""A game that never starts, holding what the document shows, so that the engine itself draws the scene."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence
from dataclasses import replace

from tickwright import graphics
from tickwright.assets.image import Image
from tickwright.core.color import Color
from tickwright.core.errors import TickwrightError
from tickwright.core.rect import Rect
from tickwright.core.sealed import put
from tickwright.core.vec2 import Vec2
from tickwright.editor.model.outline import Outline, is_rigid
from tickwright.editor.model.project import Project
from tickwright.editor.tiles.shown import ShownMap
from tickwright.editor.viewport.widget_preview import WidgetPreview
from tickwright.fields.kinds import COLOR
from tickwright.fields.objects import read_fields
from tickwright.fields.where import QUIETLY
from tickwright.files.spelling import fold
from tickwright.folder.plugins import offered_by
from tickwright.frame.viewport import Viewport
from tickwright.game.game import Game
from tickwright.game.runtime import runtime_of
from tickwright.graphics import Sprite, Text
from tickwright.input.events import Resized
from tickwright.maps import TileMap
from tickwright.renderers import create_renderer
from tickwright.renderers.renderer import Pixels
from tickwright.scene_files.model import EntityData
from tickwright.world.entity import Entity, row_of, world_of

_DRAWN = offered_by(graphics)
_SCREEN_LAYER = 1_000_000


class Preview:
    """Only the engine's visible components are made. No script, brick, body or sound is."""

    def __init__(self, project: Project) -> None:
        self._project = project
        self._renderer = create_renderer("cpu")
        self._shows_materials = False
        self._open()

    def _open(self) -> None:
        self.game = Game(replace(self._project.session.settings, view=None))
        put(self.game, "folder", self._project.folder)
        self._runtime = runtime_of(self.game)
        self._runtime.assets.cache.folder = self._project.folder
        self.game.is_paused = True
        self.game.scene.camera.pixel_snap = False
        self.widgets = WidgetPreview(self._project)
        self._made: dict[str, tuple[EntityData, str | None, Entity]] = {}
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
        outline = self._project.session.outline
        if outline is self._outline:
            return
        self._outline = outline
        self._apply_settings(outline)
        old, kept = list(self._made), 0
        for before, id in zip(old, outline.entities, strict=False):
            if before != id or self._made[id][1] != outline.parents[id]:
                break
            kept += 1
        for id in reversed(old[kept:]):
            self._made.pop(id)[2].destroy()
            self.boxes.pop(id, None)
            self.failures.pop(id, None)
        for id, data in outline.entities.items():
            parent = outline.parents[id]
            if id in self._made:
                was, _, entity = self._made[id]
            else:
                was, entity = None, self.game.scene.spawn(parent=self._made[parent][2] if parent else None)
            if data is not was:
                entity.position, entity.rotation, entity.scale = data.position, data.rotation, data.scale
                if was is None or was.components != data.components:
                    self._make_components(entity, data)
                self._made[id] = (data, parent, entity)
        self._show_widgets(outline)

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

    def implied(self, id: str | None, owner: str, field: str) -> Sequence[float] | None:
        """Return the numbers that an unset field of an entity or of the camera stands for, if any."""
        match fold(owner), field:
            case "camera:", "position":
                return self.screen() / 2
            case "camera:", "size":
                return 256, 256
            case ("camera:", "bounds") | ("motion", "within"):
                self.sync()
                return self.map.bounds if self.map else Rect(0, 0, *self.screen())
            case ("sprite", "size" | "region") | ("shadowcaster", "size") if id is not None:
                self.sync()
                entity = self._made[id][2]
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
        self.widgets.show(outline)
        self.failures |= self.widgets.failures
        for id, rect in self.widgets.rects.items():
            self.boxes[id] = (rect, 2 * _SCREEN_LAYER)

    def _apply_settings(self, outline: Outline) -> None:
        settings, self._ambient = outline.document.settings, Color.parse("white")
        with contextlib.suppress(TickwrightError):
            self._ambient = COLOR.read(settings.lookup("ambient_light"), "")
        self._shown_map.sync()
        self.map = self._shown_map.map
        self.failures.pop(None, None)
        if self._shown_map.failure:
            self.failures[None] = self._shown_map.failure

    def _make_components(self, entity: Entity, data: EntityData) -> None:
        for component in reversed(entity.components):
            entity.remove(component)
        world_of(entity).poses.rigid.view[row_of(entity)] = is_rigid(data)  # as its body would
        self.boxes.pop(data.id, None)
        self.failures.pop(data.id, None)
        found = [(self._project.catalogue.find(part.type), part) for part in data.components]
        drawn = [(info, part) for info, part in found if info and info.name in _DRAWN]
        for info, part in sorted(drawn, key=lambda pair: pair[0].name != "Sprite"):
            try:
                values = read_fields(info.fields, part.fields, QUIETLY)
            except TickwrightError:
                continue  # the check of the document reports it
            if values.get("screen"):  # shown in the world, over the camera's first position
                values |= {"screen": False, "lit": False, "layer": values.get("layer", 0) + _SCREEN_LAYER}
            if values.get("material") and not self._shows_materials:
                self._renderer.close()
                self._renderer, self._shows_materials = create_renderer("auto"), True
            try:
                entity.add(info.create(values))
            except (TickwrightError, ValueError, TypeError, LookupError, OverflowError) as error:
                self.failures[data.id] = f"{info.name}: {error}"
        for shown in entity.components:
            if isinstance(shown, Sprite | Text) and shown.visible:
                width, height = shown.size if isinstance(shown, Sprite) else shown.measure()
                box = Rect(-shown.pivot[0] * width, -shown.pivot[1] * height, width, height)
                if width and height:
                    self.boxes.setdefault(data.id, (box, shown.layer))
