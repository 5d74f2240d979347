"""Handles for boxes, circles and polygons, which turn and scale with their entity."""

from __future__ import annotations

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from typing import Any

from PySide6.QtCore import QRectF
from PySide6.QtGui import QPainterPath, QPolygonF

from tickwright.core.vec2 import Vec2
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
    plain,
    rounded,
    spelled,
)
from tickwright.editor.viewport.shapes import point


def middle_of(values: Values, offset: str) -> Vec2:
    return Vec2(*values[offset]) if offset else Vec2()


class Offset(Shape):
    """A point that moves a figure within its entity."""

    def __init__(self, field: str) -> None:
        self.fields = (field,)

    def knobs(self, subject: Subject) -> Iterator[Knob]:
        def drag(aim: Aim) -> Change:
            offset = tuple(map(rounded, *subject.landing(aim)))
            return Change({self.fields[0]: offset}, f"offset {spelled(offset)}")

        at = middle_of(subject.values, self.fields[0])
        yield subject.knob("offset", at, Vec2(), f"offset {spelled(at)}", drag)._replace(away=Vec2(-1, -1))


class Box(Shape):
    """A rectangle whose size is one field or two. With an `offset`, the far side stays where it is."""

    def __init__(self, *size: str, offset: str = "", is_round: bool = False, may_be_flat: bool = False):
        self.fields, self._offset = size, offset
        self._is_round, self._may_be_flat = is_round, may_be_flat

    def outline(self, values: Values) -> QPainterPath:
        path = QPainterPath()
        if size := self._size(values):
            corner = min(size) / 2 if self._is_round else 0
            path.addRoundedRect(QRectF(*(middle_of(values, self._offset) - size / 2), *size), corner, corner)
        return path

    def knobs(self, subject: Subject) -> Iterator[Knob]:
        if (size := self._size(subject.values)) and (any(size) or not self._may_be_flat):
            middle, tip = middle_of(subject.values, self._offset), self._reading(size)
            is_roomy = min(subject.pixels(size * side) for side in SIDES[:2]) >= ROOMY
            for side in SIDES + CORNERS * is_roomy:
                drag = partial(self._drag, subject, size, side)
                yield subject.knob("size", middle + size * side / 2, side, tip, drag)

    def _size(self, values: Values) -> Vec2 | None:
        size = [values[name] for name in self.fields] if len(self.fields) == 2 else values[self.fields[0]]
        return Vec2(abs(size[0]), abs(size[1])) if size else None

    def _reading(self, size: Sequence[float]) -> str:
        return f"{self.fields[0] if len(self.fields) == 1 else 'size'} {spelled(size, ' x ')}"

    def _drag(self, subject: Subject, old: Vec2, side: Vec2, aim: Aim) -> Change:
        (at, steps), is_even = subject.landing(aim), aim.is_even or self._offset not in subject.settable
        size, middle = [*map(plain, old)], [*map(plain, middle_of(subject.values, self._offset))]
        for axis in (axis for axis in (0, 1) if side[axis]):
            reach = side[axis] * (at[axis] - middle[axis])
            length = rounded(2 * reach if is_even else reach + old[axis] / 2, steps[axis])
            size[axis] = max(length, 0 if self._may_be_flat else plain(subject.step))
            if not is_even:
                middle[axis] = rounded(middle[axis] + side[axis] * (size[axis] - old[axis]) / 2)
        fields: dict[str, Any] = dict(
            zip(self.fields, size if len(self.fields) == 2 else [size], strict=True)
        )
        return Change(fields if is_even else fields | {self._offset: middle}, self._reading(size))


class Circle(Shape):
    def __init__(self, radius: str, *, offset: str = "") -> None:
        self.fields, self._offset = (radius,), offset

    def outline(self, values: Values) -> QPainterPath:
        path, radius = QPainterPath(), values[self.fields[0]]
        path.addEllipse(point(middle_of(values, self._offset)), radius, radius)
        return path

    def knobs(self, subject: Subject) -> Iterator[Knob]:
        (name,), middle = self.fields, middle_of(subject.values, self._offset)

        def drag(side: Vec2, aim: Aim) -> Change:
            at, steps = subject.landing(aim)
            radius = max(rounded((at - middle).dot(side), abs(steps.dot(side))), plain(subject.step))
            return Change({name: radius}, f"{name} {radius:g}")

        radius = subject.values[name]
        for side in SIDES:
            yield subject.knob(
                "size", middle + side * radius, side, f"{name} {radius:g}", partial(drag, side)
            )


class Polygon(Shape):
    """Points to drag, add and remove. `check` raises `ValueError` for those that the engine would refuse."""

    def __init__(self, points: str, check: Callable[[Any], object], *, fewest: int, offset: str = "") -> None:
        self.fields, self._check, self._fewest, self._offset = (points,), check, fewest, offset

    def outline(self, values: Values) -> QPainterPath:
        path = QPainterPath()
        path.addPolygon(QPolygonF([point(each) for each in values[self.fields[0]] or ()]))
        path.closeSubpath()
        return path.translated(point(middle_of(values, self._offset)))

    def knobs(self, subject: Subject) -> Iterator[Knob]:
        points = [Vec2(*each) for each in subject.values[self.fields[0]] or ()]
        offset, middle = middle_of(subject.values, self._offset), sum(points, Vec2()) / (len(points) or 1)
        for index, at in enumerate(points):
            drag = partial(self._drag, subject, points, slice(index, index + 1))
            tip = f"point {spelled(at)}. Right-click to remove it"
            knob = subject.knob("point", offset + at, at - middle, tip, drag)
            yield knob._replace(remove=partial(self._remove, points, index))
        ends = points[1:] + points[:1] * (len(points) > 2)
        for index, (start, end) in enumerate(zip(points, ends, strict=False), 1):
            if subject.pixels(end - start) >= ROOMY:
                drag = partial(self._drag, subject, points, slice(index, index))
                at = start.lerp(end, 0.5)
                yield subject.knob("add", offset + at, at - middle, "click or drag to add a point", drag)

    def _drag(self, subject: Subject, points: list[Vec2], place: slice, aim: Aim) -> Change:
        at, steps = subject.landing(aim)
        at = Vec2(*map(rounded, at - middle_of(subject.values, self._offset), steps))
        changed = [*points[: place.start], at, *points[place.stop :]]
        return self._checked(points, changed, f"point {spelled(at)}")

    def _remove(self, points: list[Vec2], index: int) -> Change:
        if len(points) <= self._fewest:
            raise ValueError(f"It needs at least {self._fewest} points.")
        return self._checked(points, points[:index] + points[index + 1 :], "")

    def _checked(self, old: list[Vec2], new: list[Vec2], reading: str) -> Change:
        """An outline that is wrong already may take several steps to mend."""
        if (cause := self._fault(new)) and not self._fault(old):
            raise ValueError(cause)
        return Change({self.fields[0]: [[*map(plain, each)] for each in new]}, cause or reading)

    def _fault(self, points: list[Vec2]) -> str:
        try:
            self._check(points)
        except ValueError as error:
            return str(error).partition(", but")[0].removesuffix(".") + "."
        return ""
