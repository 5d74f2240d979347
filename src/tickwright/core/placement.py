"""Where something is in the world, and how a child's place follows from its parent's."""

from __future__ import annotations

import math
from typing import NamedTuple

from tickwright.core.vec2 import Vec2, VecLike


class Placement(NamedTuple):
    """An affine map into the world: scale, then shear, then rotation, then position.

    Before the rotation, the x axis becomes (scale.x, 0) and the y axis (shear, scale.y). An entity has no
    shear of its own. It gets one by being turned inside a parent that is stretched unevenly.
    """

    position: Vec2 = Vec2()
    rotation: float = 0.0
    scale: Vec2 = Vec2(1, 1)
    shear: float = 0.0

    @property
    def handedness(self) -> int:
        """-1 if it mirrors, otherwise 1."""
        return -1 if self.scale.x * self.scale.y < 0 else 1

    def to_world(self, point: VecLike) -> Vec2:
        """Return where one of its own points is in the world."""
        stretched = self._stretched(point)
        return self.position + (stretched.rotated(self.rotation) if self.rotation else stretched)

    def to_local(self, point: VecLike) -> Vec2:
        """Return a point of the world as one of its own. An axis of scale 0 counts as one of scale 1."""
        return self._unstretched((Vec2(point[0], point[1]) - self.position).rotated(-self.rotation))

    def child(self, position: VecLike, rotation: float, scale: VecLike, is_rigid: bool = False) -> Placement:
        """Return a child's placement. A rigid child is stretched along its own axes, however it turns."""
        turn, (across, down), shear = self.handedness * rotation, self.scale, 0.0 if is_rigid else self.shear
        if rotation and not is_rigid and self._is_uneven:
            cos, sin = Vec2.from_angle(rotation)
            first, second = self._stretched((cos, sin)), self._stretched((-sin, cos))
            across = math.copysign(first.length, across)
            turn = _nearest((first * math.copysign(1, across)).angle, turn)
            shear, down = second.rotated(-turn)
        stretch = Vec2(across * scale[0], down * scale[1])
        return Placement(self.to_world(position), self.rotation + turn, stretch, shear * scale[1])

    def relative(self, placement: Placement, is_rigid: bool = False) -> Placement:
        """Undo `child`: return the position, rotation and scale that give a child this placement."""
        turn = placement.rotation - self.rotation
        rotation = self.handedness * turn
        if turn and not is_rigid and self._is_uneven:
            axis = self._unstretched(Vec2.from_angle(turn, math.copysign(1, self.scale.x)))
            rotation = _nearest(axis.angle, rotation)
        across, down = self.child((0, 0), rotation, (1, 1), is_rigid).scale
        scale = Vec2(placement.scale.x / (across or 1), placement.scale.y / (down or 1))
        return Placement(self.to_local(placement.position), rotation, scale)

    @property
    def _is_uneven(self) -> bool:
        return bool(self.shear) or abs(self.scale.x) != abs(self.scale.y)

    def _stretched(self, point: VecLike) -> Vec2:
        return Vec2(point[0] * self.scale.x + point[1] * self.shear, point[1] * self.scale.y)

    def _unstretched(self, point: Vec2) -> Vec2:
        y = point.y / (self.scale.y or 1)
        return Vec2((point.x - y * self.shear) / (self.scale.x or 1), y)


def _nearest(degrees: float, near: float) -> float:
    """Add whole turns to an angle, so that one which has wound round does not jump back."""
    return near + (degrees - near + 180.0) % 360.0 - 180.0
