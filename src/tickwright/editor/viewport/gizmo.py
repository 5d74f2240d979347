"""The handles that move, turn and scale the selection, and what dragging them does."""

from __future__ import annotations

import math
from collections.abc import Collection
from typing import Any

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPen, QPolygonF

from tickwright.core.vec2 import Vec2
from tickwright.editor.look import theme
from tickwright.editor.model import edits
from tickwright.editor.model.edits import tidy
from tickwright.editor.model.outline import Outline
from tickwright.editor.viewport.shapes import point
from tickwright.ui.painting import faded

RADIUS = 64
ANGLE_STEP, SCALE_STEP = 15, 0.25
_COLORS = {"x": theme.BAD, "y": theme.GOOD, "both": theme.WARNING}


def snapped(value: float, step: float) -> float:
    return round(value / step) * step


def _axes(turn: float) -> dict[str, Vec2]:
    return {"x": Vec2(1, 0).rotated(turn), "y": Vec2(0, 1).rotated(turn)}


def _square(tool: str, at: Vec2, turn: float) -> Vec2:
    return at + (Vec2(RADIUS, RADIUS) * 0.7).rotated(turn) if tool == "scale" else at


def grips(tool: str, at: Vec2, turn: float) -> list[Vec2]:
    """Return the places at which people aim: the gizmo's middle, its square and its tips."""
    return [at, _square(tool, at, turn), *(at + axis * (RADIUS + 2) for axis in _axes(turn).values())]


def handle_at(tool: str, away: Vec2, turn: float) -> str | None:
    """Return "x", "y" or "both" for a pointer that is so many pixels away from the gizmo's middle."""
    if tool == "rotate":
        return "both" if abs(math.hypot(*away) - RADIUS) < 8 else None
    x, y = away.rotated(-turn)
    if tool == "scale" and math.hypot(x - RADIUS * 0.7, y - RADIUS * 0.7) < 11:
        return "both"
    if tool == "move" and max(abs(x), abs(y)) < 8:
        return "both"
    return next((n for n, a, b in (("x", x, y), ("y", y, x)) if 14 < a < RADIUS + 12 and abs(b) < 7), None)


def paint(painter: QPainter, tool: str, at: Vec2, turn: float, hot: str | None) -> None:
    def use(handle: str) -> None:
        color = QColor("white" if handle == hot else _COLORS[handle])
        painter.setPen(QPen(color, 2))
        painter.setBrush(color)

    if tool == "rotate":
        use("both")
        painter.drawLine(point(at), point(tip := at + _axes(turn)["x"] * RADIUS))
        painter.drawEllipse(point(tip), 4, 4)
        painter.setBrush(Qt.BrushStyle.NoBrush)
        painter.drawEllipse(point(at), RADIUS, RADIUS)
        return
    for name, axis in _axes(turn).items():
        use(name)
        tip, side = at + axis * RADIUS, axis.rotated(90) * 4
        painter.drawLine(point(at + axis * 8), point(tip))
        head = [tip + axis * 11] if tool == "move" else [tip + axis * 8 - side, tip + axis * 8 + side]
        painter.drawPolygon(QPolygonF([point(each) for each in (tip + side, tip - side, *head)]))
    use("both")
    painter.setBrush(faded(theme.WARNING, 70))
    x, y = _square(tool, at, turn)
    painter.drawRoundedRect(QRectF(x - 5, y - 5, 10, 10), 2, 2)


class Drag:
    """One gesture. Each step is worked out from the scene as it began, so no error builds up."""

    def __init__(
        self,
        outline: Outline,
        selection: tuple[str, ...],
        tool: str,
        handle: str,
        start: Vec2,
        widgets: Collection[str] = (),
    ):
        """The position of one of the `widgets` counts on the screen, however its parent is turned."""
        self._widgets = frozenset(widgets)
        self._outline, self.tool, self._handle, self._start = outline, tool, handle, start
        self._ids = outline.topmost(selection)
        self._anchor = outline.pose(selection[-1])
        self.reading = ""
        """How far it has gone, for people."""

    def changes(self, now: Vec2, grid: float, zoom: float = 1) -> dict[str, dict[str, Any]]:
        """Return each entity's new transform. A `grid` above 0 snaps."""
        middle, turn, stretch, shift = self._anchor.position, 0.0, Vec2(1, 1), Vec2()
        before, after = self._start - middle, now - middle
        if self.tool == "move":
            step = grid or (1 if zoom <= 4 else 0.25)
            x, y = middle + now - self._start
            shift = Vec2(
                0 if self._handle == "y" else snapped(x, step) - middle.x,
                0 if self._handle == "x" else snapped(y, step) - middle.y,
            )
            self.reading = "{:g}, {:g}".format(*map(tidy, middle + shift))
        elif self.tool == "rotate":
            swept = math.degrees(math.atan2(after.y, after.x) - math.atan2(before.y, before.x))
            goal = self._anchor.rotation + (swept + 180) % 360 - 180
            turn = snapped(goal, ANGLE_STEP if grid else 1) - self._anchor.rotation
            self.reading = f"{tidy(self._anchor.rotation + turn):g}°"
        else:
            axis = _axes(self._anchor.rotation).get(self._handle, before)
            along = before.x * axis.x + before.y * axis.y
            step = SCALE_STEP if grid else 0.01
            factor = snapped((after.x * axis.x + after.y * axis.y) / (along or 1), step) or step
            stretch = Vec2(1 if self._handle == "y" else factor, 1 if self._handle == "x" else factor)
            self.reading = f"{tidy(factor):.0%}"
        return {id: self._changed(id, shift, turn, stretch) for id in self._ids}

    def _changed(self, id: str, shift: Vec2, turn: float, stretch: Vec2) -> dict[str, Any]:
        outline, anchor = self._outline, self._anchor
        entity, parent = edits.as_written(outline, id), outline.parents[id]
        if self.tool == "move" and id in self._widgets:
            return {"position": tuple(map(tidy, outline.shifted(id, shift)))}
        away = (outline.pose(id).position - anchor.position).rotated(-anchor.rotation)
        away = Vec2(away.x * stretch.x, away.y * stretch.y).rotated(anchor.rotation + turn)
        position = tuple(map(tidy, outline.to_local(parent, anchor.position + away + shift)))
        values: dict[str, Any] = {}
        if self.tool == "move" or len(self._ids) > 1:
            values["position"] = position
        if self.tool == "rotate":
            pose, whole = outline.pose(id), outline.entities[id]
            turned = outline.relative(parent, whole, pose._replace(rotation=pose.rotation + turn))
            values["rotation"] = tidy(entity.rotation + turned.rotation - whole.rotation)
        if self.tool == "scale":
            values["scale"] = (tidy(entity.scale[0] * stretch.x), tidy(entity.scale[1] * stretch.y))
        return values
