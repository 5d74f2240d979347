"""A scene's widgets as the game lays them out on its screen, for the editor's picture of the scene."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from typing import Any

import numpy as np
from msgspec.structs import replace
from PIL import Image

from tickwright import gui
from tickwright.core.errors import TickwrightError
from tickwright.core.rect import Rect
from tickwright.core.vec2 import Vec2
from tickwright.editor.model.outline import Outline
from tickwright.editor.model.project import Project
from tickwright.editor.viewport.camera_images import stand_ins
from tickwright.fields.objects import read_fields
from tickwright.fields.where import QUIETLY
from tickwright.frame.packet import ClipGroup, Packet, ScenePacket
from tickwright.game.game import Game
from tickwright.game.runtime import runtime_of
from tickwright.gui.containers import Container
from tickwright.gui.subsystem import tree_of
from tickwright.renderers.renderer import Pixels, Renderer
from tickwright.world.entity import Entity

_CLEAR = (0, 0, 0, 0)


class WidgetPreview:
    """Has a game of its own, whose window is the real one's size whatever the editor's view shows."""

    def __init__(self, project: Project) -> None:
        self._catalogue = project.catalogue
        self._game = Game(project.session.settings)
        runtime_of(self._game).assets.cache.folder = project.folder
        self._groups: list[ClipGroup] = []
        self._entities: dict[str, Entity] = {}
        self._widgets: dict[str, gui.Widget] = {}
        self.rects: dict[str, Rect] = {}
        """Where each entity's widget is on the screen, if it shows."""
        self.failures: dict[str | None, str] = {}

    def close(self) -> None:
        self._game.close()

    def show(self, outline: Outline, is_hidden: Callable[[str], bool]) -> None:
        """Make the widgets of a document, in the place of the last one's. Hidden ones keep their room."""
        for entity in self._entities.values():
            entity.destroy()
        self._entities, self.failures, self._widgets = {}, {}, {}
        camera_images = stand_ins(outline.document)
        for id, data in outline.entities.items():
            for written in data.components:
                part = self._catalogue.engine_part(written, whole=True)
                info = self._catalogue.find(part.type)
                if info is None or not issubclass(info.cls, gui.Widget | gui.Theme):
                    continue
                try:
                    values = read_fields(info.fields, part.fields, QUIETLY)
                except TickwrightError:
                    continue  # the check of the document reports it
                if id in camera_images and issubclass(info.cls, gui.Picture):
                    values["image"] = camera_images[id]
                try:
                    made = self._entity(outline, id).add(info.create(values))
                except (TickwrightError, ValueError, TypeError, LookupError) as error:
                    if part is written:
                        self.failures[id] = f"{info.name}: {error}"
                    continue
                if isinstance(made, gui.Widget):
                    self._widgets[id] = made
                    made.opacity = 0 if is_hidden(id) else made.opacity
                if isinstance(made, gui.Label):
                    made.reveal()
        self._groups = tree_of(self._game.scene.gui).paint()
        self.rects = {id: rect for id, widget in self._widgets.items() if (rect := widget.rect).width}

    def is_pinned(self, id: str) -> bool:
        """Tell whether a widget is placed by an anchor, and not among the others in a container."""
        widget = self._widgets[id]
        return widget.anchor is not None or not isinstance(widget.parent, Container)

    def rect_with(self, id: str, fields: Mapping[str, Any]) -> Rect:
        """Return where a widget would be with other values."""
        widget = self._widgets[id]
        old = {name: getattr(widget, name) for name in fields}
        try:
            for name, value in fields.items():
                setattr(widget, name, value)
            return widget.rect
        finally:
            for name, value in old.items():
                setattr(widget, name, value)

    def draw_over(self, pixels: Pixels, renderer: Renderer, corner: Vec2, scale: float) -> Pixels:
        """Return a picture with the widgets on it. The screen's `corner` and `scale` are in its pixels."""
        if not self._groups:
            return pixels
        presenter, (height, width) = runtime_of(self._game).presenter, pixels.shape[:2]
        viewport = replace(presenter.viewport, pixel_width=width, pixel_height=height, border_color=_CLEAR)
        viewport = replace(viewport, left=round(corner.x), top=round(corner.y), scale=scale)
        nearest = self._game.settings.texture_filter == "nearest"
        over = renderer.render(Packet(viewport, [ScenePacket(groups=self._groups)], 0, _CLEAR, nearest))
        return np.asarray(Image.alpha_composite(Image.fromarray(pixels), Image.fromarray(over)))

    def _entity(self, outline: Outline, id: str) -> Entity:
        if id not in self._entities:
            data, parent = outline.entities[id], outline.parents[id]
            above = None if parent is None else self._entity(outline, parent)
            position, _ = outline.local(parent, data)
            self._entities[id] = self._game.scene.spawn(name=data.name, position=position, parent=above)
        return self._entities[id]
