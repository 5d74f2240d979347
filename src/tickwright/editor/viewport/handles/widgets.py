"""Handles for widgets. Layout decides what a size does, so each change is tried on the widget first."""

from __future__ import annotations

from collections.abc import Iterator
from functools import partial
from typing import Any

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainterPath

from tickwright.core.placement import Placement
from tickwright.core.rect import Rect
from tickwright.core.vec2 import Vec2
from tickwright.editor.viewport.gizmo import snapped
from tickwright.editor.viewport.handles.knob import (
    CORNERS,
    ROOMY,
    SIDES,
    Aim,
    Change,
    Knob,
    Shape,
    Subject,
    Values,
    rounded,
    spelled,
)

_SIZE = ("width", "height")
_TRIAL = 16


class WidgetBox(Shape):
    """A pinned widget keeps its far side by its offset. One in a container has knobs where it can grow."""

    fields = (*_SIZE, "offset")

    def prepare(self, subject: Subject) -> Subject:
        rect = subject.preview.widgets.rects.get(subject.id)
        return subject._replace(pose=Placement(), values={**subject.values, "rect": rect})

    def outline(self, values: Values) -> QPainterPath:
        """Return its place without the offset, if it has one."""
        path, (x, y) = QPainterPath(), values["offset"]
        if values["rect"] and (x or y):
            path.addRect(QRectF(*values["rect"]).translated(-x, -y))
        return path

    def knobs(self, subject: Subject) -> Iterator[Knob]:
        if (rect := subject.values["rect"]) is None:
            return
        rates = {side: _rate(subject, side) for side in SIDES}
        for side in SIDES + CORNERS * (min(rect.size) * subject.zoom >= ROOMY):
            own = [rates.get(side * axis, 0) for axis in SIDES[:2]]
            if all(rate or not way for rate, way in zip(own, side, strict=True)):
                tip, drag = f"size {spelled(rect.size, ' x ')}", partial(_resize, subject, side, own)
                yield Knob("size", _edge(rect, side), side, tip, drag)
        tip = f"offset {spelled(subject.values['offset'])}"
        yield Knob("offset", rect.center, Vec2(-1, -1), tip, partial(_shift, subject))


def _edge(rect: Rect, side: Vec2) -> Vec2:
    return rect.center + rect.size * side / 2


def _tried(subject: Subject, fields: Values) -> Rect:
    first = {name: subject.values[name] for name in WidgetBox.fields}
    return subject.preview.widgets.rect_with(subject.id, {**first, **fields})


def _rate(subject: Subject, side: Vec2) -> float:
    """Return how far a side moves for each unit of size, which is 0 if the layout holds it."""
    axis = int(abs(side.y))
    length = subject.values["rect"].size[axis]
    small, large = (_tried(subject, {_SIZE[axis]: length + more}) for more in (0, _TRIAL))
    if subject.preview.widgets.is_pinned(subject.id):
        return float(small.size != large.size)
    return max((_edge(large, side) - _edge(small, side)).dot(side) / _TRIAL, 0)


def _length(subject: Subject, axis: int, units: float) -> Any:
    """Return a size in the unit in which it was written."""
    old, now = subject.values[_SIZE[axis]], subject.values["rect"].size[axis]
    units = max(rounded(units, 1), 1)
    if not (isinstance(old, str) and old.endswith(("em", "%")) and now):
        return units
    number = old.removesuffix("em").removesuffix("%")
    return f"{round(float(number) * units / now, 2):g}{old[len(number) :]}"


def _resize(subject: Subject, side: Vec2, rates: list[float], aim: Aim) -> Change:
    rect: Rect = subject.values["rect"]
    goal = Vec2(*(snapped(each, aim.grid) for each in aim.at)) if aim.grid else aim.at
    is_pinned = subject.preview.widgets.is_pinned(subject.id)
    fields: dict[str, Any] = {}
    for axis in (axis for axis in (0, 1) if side[axis]):
        if abs(further := side[axis] * (goal - _edge(rect, side))[axis]) < 0.5:
            continue
        units, tries = rect.size[axis] + further * (2 if is_pinned and aim.is_even else 1) / rates[axis], []
        for _ in range(1 if is_pinned else 4):  # its neighbours and its container move it as it grows
            length = _length(subject, axis, units)
            missing = side[axis] * (goal - _edge(_tried(subject, {_SIZE[axis]: length}), side))[axis]
            tries.append((abs(missing), length))
            units += missing / rates[axis]
        fields[_SIZE[axis]] = min(tries, key=lambda each: each[0])[1]
    new = _tried(subject, fields)
    if is_pinned:
        held = Vec2() if aim.is_even else -side
        slip = (_edge(rect, held) - _edge(new, held)) * Vec2(abs(side.x), abs(side.y))
        fields["offset"] = tuple(map(rounded, slip + subject.values["offset"]))
    return Change(fields, f"size {spelled(new.size, ' x ')}")


def _shift(subject: Subject, aim: Aim) -> Change:
    moved = aim.at - subject.values["rect"].center + subject.values["offset"]
    offset = tuple(rounded(each, aim.grid or 1) for each in moved)
    return Change({"offset": offset}, f"offset {spelled(offset)}")
