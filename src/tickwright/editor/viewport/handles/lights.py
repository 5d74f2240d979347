"""Handles for lights, and for what casts their shadows."""

from __future__ import annotations

import math
from collections.abc import Iterator

from PySide6.QtCore import QPointF, QRectF
from PySide6.QtGui import QPainterPath

from tickwright.core.placement import Placement
from tickwright.core.vec2 import Vec2
from tickwright.editor.viewport.gizmo import ANGLE_STEP
from tickwright.editor.viewport.handles.figures import Box, Polygon
from tickwright.editor.viewport.handles.knob import (
    CORNERS,
    Aim,
    Change,
    Knob,
    Shape,
    Subject,
    Values,
    plain,
    rounded,
)


class Beam(Shape):
    """A circle or a slice of one. It turns and mirrors with its entity, and does not scale."""

    def __init__(self, radius: str, cone: str, direction: str) -> None:
        self.fields, self._names = (radius,), (radius, cone, direction)

    def prepare(self, subject: Subject) -> Subject:
        position, rotation, scale, _ = subject.pose
        signs = Vec2(*(math.copysign(1, each) for each in scale))
        return subject._replace(pose=Placement(position, rotation, signs))

    def outline(self, values: Values) -> QPainterPath:
        (radius, cone, direction), path = self._read(values), QPainterPath()
        if cone == 360:
            path.addEllipse(QPointF(), radius, radius)
        else:
            path.arcTo(QRectF(-radius, -radius, 2 * radius, 2 * radius), -direction - cone / 2, cone)
            path.closeSubpath()
        return path

    def knobs(self, subject: Subject) -> Iterator[Knob]:
        radius, cone, direction = self._read(subject.values)
        of_radius, of_cone, of_direction = self._names

        def turn_to(aim: Aim) -> float:
            return (subject.pose.to_local(aim.at).angle - direction + 180) % 360 - 180

        def stretch(aim: Aim) -> Change:
            length = rounded(aim.at.distance_to(subject.pose.position), aim.grid or subject.step)
            length = max(length, plain(aim.grid or subject.step))
            return Change({of_radius: length}, f"radius {length:g}")

        def widen(aim: Aim) -> Change:
            step = ANGLE_STEP if aim.grid else 1
            angle = max(rounded(2 * abs(turn_to(aim)), step), step)
            angle = 360 if angle > 354 else angle
            return Change({of_cone: angle}, f"cone {angle:g}°")

        def turn(aim: Aim) -> Change:
            angle = rounded(direction + turn_to(aim), ANGLE_STEP if aim.grid else 1)
            return Change({of_direction: angle}, f"direction {angle:g}°")

        for way in (0.0, 90.0, -90.0) if cone > 200 else (0.0,):
            ray = Vec2.from_angle(direction + way)
            yield subject.knob("size", ray * radius, ray, f"radius {radius:g}", stretch)
        for way in (cone / 2, -cone / 2)[: 1 + (cone < 360)] if of_cone in subject.settable else ():
            ray = Vec2.from_angle(direction + way)
            yield subject.knob("angle", ray * radius, ray, f"cone {cone:g}°", widen)
        if cone < 360 and of_direction in subject.settable:
            ray = Vec2.from_angle(direction)
            yield subject.knob("angle", ray * (radius * 0.6), ray, f"direction {direction:g}°", turn)

    def _read(self, values: Values) -> tuple[float, float, float]:
        radius, cone, direction = (values[name] for name in self._names)
        return max(radius, 0), min(max(cone, 0), 360), direction


class ShadowBox(Box):
    """A shadow caster's `size`, which counts only while it has no points."""

    def prepare(self, subject: Subject) -> Subject:
        return subject._replace(values={"size": None}) if subject.values["points"] else subject


class ShadowPolygon(Polygon):
    """A shadow caster's points. With neither points nor a size, they begin as its sprite's corners."""

    def prepare(self, subject: Subject) -> Subject:
        if subject.values["points"] or subject.values["size"] or subject.id not in subject.preview.boxes:
            return subject
        box, _ = subject.preview.boxes[subject.id]
        corners = [tuple(map(rounded, box.center + box.size * corner / 2)) for corner in CORNERS]
        return subject._replace(values={"points": corners})
