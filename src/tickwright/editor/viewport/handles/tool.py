"""The selected entity's handles under the pointer."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from PySide6.QtCore import QPointF, Qt
from PySide6.QtGui import QPainter

from tickwright.core.vec2 import Vec2
from tickwright.editor.model import parts
from tickwright.editor.model.outline import Outline
from tickwright.editor.viewport import marks
from tickwright.editor.viewport.canvas import Canvas
from tickwright.editor.viewport.handles import painting
from tickwright.editor.viewport.handles.knob import Aim, Change
from tickwright.editor.viewport.handles.layout import REACH, Figure, Placed, figures_of, place_knobs
from tickwright.fields.frozen import freeze
from tickwright.scene_files.model import SceneDocument


class Handles:
    """Each step of a drag is worked out from the scene as it began, and writes only what differs."""

    def __init__(self, canvas: Canvas, target: Callable[[], tuple[str, Sequence[Vec2]] | None]) -> None:
        """`target` gives the entity that has handles now, and the places in the widget to keep clear."""
        self._canvas, self._session, self._target = canvas, canvas.session, target
        self._laid_out_for: object = None
        self._figures: list[Figure] = []
        self._knobs: list[Placed] = []
        self.hot: Placed | None = None
        """The knob that is under the pointer, or is held."""
        self.reading, self.is_refused = "", False
        self._start: tuple[Outline, Vec2] | None = None
        self._written: SceneDocument | None = None

    def knobs(self) -> list[Placed]:
        canvas, target = self._canvas, self._target()
        now = (target, self._session.outline, canvas.view(), canvas.catalogue.own, canvas.shows_colliders)
        if now != self._laid_out_for:
            canvas.preview.sync()
            self._laid_out_for = now
            self._figures = [*figures_of(canvas, target[0])] if target else []
            self._knobs = place_knobs(canvas, self._figures, target[1]) if target else []
            if self._start is None:
                self.hot = None
        return self._knobs

    @property
    def cursor(self) -> Qt.CursorShape | None:
        if self.hot is None:
            return None
        return Qt.CursorShape.ForbiddenCursor if self.is_refused else painting.cursor_for(self.hot.knob)

    def hover(self, at: QPointF | None) -> bool:
        """Note the knob under the pointer, and return whether there is one."""
        near = (
            [(each.spot.distance_to(at.toTuple()), each) for each in self.knobs()] if at is not None else []
        )
        distance, nearest = min(near, key=lambda pair: pair[0], default=(0, None))
        self.hot = nearest if distance <= REACH else None
        self.reading, self.is_refused = self.hot.knob.tip if self.hot else "", False
        return self.hot is not None

    def grab(self, at: Vec2) -> None:
        """Begin to drag the hot knob from a point of the world."""
        self._start, self._written = (self._session.outline, at), self._session.document
        if self.hot and self.hot.knob.look == "add":
            self.drag(at, 0, False)

    def drag(self, at: Vec2, grid: float, is_even: bool) -> None:
        if self._session.document is not self._written:  # an undo or a reload has come between
            self.release()
        if self.hot and self._start:
            knob, aim = self.hot.knob, Aim(self.hot.knob.at + at - self._start[1], grid, is_even)
            self._apply(self.hot.figure, self._start[0], lambda: knob.drag(aim))

    def release(self) -> None:
        self._start = self._written = self.hot = None

    def remove(self, at: QPointF) -> bool:
        """Remove the point under the pointer, and return whether there is one."""
        if not (self.hover(at) and self.hot and self.hot.knob.remove):
            return False
        self._apply(self.hot.figure, self._session.outline, self.hot.knob.remove)
        self._session.seal()
        return True

    def _apply(self, figure: Figure, outline: Outline, work_out: Callable[[], Change]) -> None:
        """What is refused leaves the last shape that was not."""
        try:
            fields, self.reading = work_out()
        except ValueError as error:
            self.reading, self.is_refused = str(error), True
            return
        old, self.is_refused = figure.subject.values, False
        new = {name: value for name, value in fields.items() if freeze(value) != freeze(old[name])}
        document = (
            parts.set_fields(outline, [figure.subject.id], figure.slot, new) if new else outline.document
        )
        self._session.edit(f"Reshape {figure.title}", lambda _: document, merge=self)
        self._written = self._session.document

    def paint(self, painter: QPainter) -> None:
        knobs, hot = self.knobs(), self.hot
        for figure in self._figures:
            is_hot = hot is not None and hot.figure.slot == figure.slot
            painting.paint_figure(painter, self._canvas.view(), figure, is_hot)
        for each in knobs:
            painting.paint_knob(painter, each, self._canvas.to_widget(each.knob.at), each is hot)

    def paint_reading(self, painter: QPainter, at: QPointF) -> None:
        if self.hot is not None:
            text = f"{self.hot.figure.title}: {self.reading}"
            marks.paint_caption(painter, self._canvas, at, text, is_bad=self.is_refused)
