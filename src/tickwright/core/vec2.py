"""The two-dimensional vector."""

from __future__ import annotations

import math
from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple, TypeAlias, overload

from tickwright.core.math import atan2, direction, hypot

if TYPE_CHECKING:
    from numpy.typing import NDArray

new_tuple = tuple.__new__
"""`new_tuple(Vec2, (x, y))` skips the Python frame of a NamedTuple's own `__new__`."""
_NUMBERS = (float, int)


def _dimensions(value: object) -> int:
    return 1 if isinstance(value, tuple | list) else getattr(value, "ndim", 0)


class Vec2(NamedTuple):
    """An immutable point or direction. It is a tuple, so it unpacks and equals `(x, y)`.

    Arithmetic takes any pair of numbers, and `*` and `/` also one number. With an (n, 2) array it gives an
    array. Angles are in degrees, clockwise from +x, as y points down.
    """

    x: float = 0.0
    y: float = 0.0

    # An (n, 2) array on the right gets NotImplemented, so that NumPy applies this vector to each of its rows.

    @overload  # type: ignore[override]
    def __add__(self, other: VecLike) -> Vec2: ...
    @overload
    def __add__(self, other: NDArray[Any]) -> Any: ...
    def __add__(self, other: Any) -> Any:
        if type(other) is not Vec2 and getattr(other, "ndim", 1) > 1:
            return NotImplemented
        return new_tuple(Vec2, (self.x + other[0], self.y + other[1]))

    def __radd__(self, other: VecLike) -> Vec2:
        return self + other

    @overload
    def __sub__(self, other: VecLike) -> Vec2: ...
    @overload
    def __sub__(self, other: NDArray[Any]) -> Any: ...
    def __sub__(self, other: Any) -> Any:
        if type(other) is not Vec2 and getattr(other, "ndim", 1) > 1:
            return NotImplemented
        return new_tuple(Vec2, (self.x - other[0], self.y - other[1]))

    def __rsub__(self, other: VecLike) -> Vec2:
        return Vec2(other[0] - self.x, other[1] - self.y)

    @overload  # type: ignore[override]
    def __mul__(self, factor: float | VecLike) -> Vec2: ...
    @overload
    def __mul__(self, factor: NDArray[Any]) -> Any: ...
    def __mul__(self, factor: Any) -> Any:
        if type(factor) in _NUMBERS or not _dimensions(factor):
            return new_tuple(Vec2, (self.x * factor, self.y * factor))
        if _dimensions(factor) > 1:
            return NotImplemented
        x, y = factor
        return Vec2(self.x * x, self.y * y)

    def __rmul__(self, factor: float | VecLike) -> Vec2:  # type: ignore[override]
        return self * factor

    @overload
    def __truediv__(self, divisor: float | VecLike) -> Vec2: ...
    @overload
    def __truediv__(self, divisor: NDArray[Any]) -> Any: ...
    def __truediv__(self, divisor: Any) -> Any:
        if type(divisor) in _NUMBERS or not _dimensions(divisor):
            return new_tuple(Vec2, (self.x / divisor, self.y / divisor))
        if _dimensions(divisor) > 1:
            return NotImplemented
        x, y = divisor
        return Vec2(self.x / x, self.y / y)

    def __neg__(self) -> Vec2:
        return Vec2(-self.x, -self.y)

    @classmethod
    def from_angle(cls, degrees: float, length: float = 1.0) -> Vec2:
        """Return the vector of this length that points along `degrees`."""
        cos, sin = direction(degrees)
        return new_tuple(cls, (cos * length, sin * length))

    @property
    def length(self) -> float:
        """The distance from the origin."""
        return hypot(self.x, self.y)

    @property
    def angle(self) -> float:
        """The direction, from -180 to 180 degrees."""
        return math.degrees(atan2(self.y, self.x))

    def normalized(self) -> Vec2:
        """Return the same direction at length 1. The zero vector stays zero."""
        length = self.length
        return self / length if length else Vec2()

    def rotated(self, degrees: float) -> Vec2:
        """Return this vector turned clockwise."""
        cos, sin = direction(degrees)
        return new_tuple(Vec2, (self.x * cos - self.y * sin, self.x * sin + self.y * cos))

    def dot(self, other: VecLike) -> float:
        """Return the dot product."""
        return self.x * other[0] + self.y * other[1]

    def distance_to(self, other: VecLike) -> float:
        """Return the distance to another point."""
        return hypot(other[0] - self.x, other[1] - self.y)

    def lerp(self, other: VecLike, fraction: float) -> Vec2:
        """Return the point that lies `fraction` of the way to `other`."""
        return Vec2(self.x + (other[0] - self.x) * fraction, self.y + (other[1] - self.y) * fraction)

    def moved_toward(self, other: VecLike, distance: float) -> Vec2:
        """Return the point `distance` nearer to `other`, never past it."""
        whole = self.distance_to(other)
        return Vec2(other[0], other[1]) if whole <= max(distance, 0) else self.lerp(other, distance / whole)


VecLike: TypeAlias = Vec2 | tuple[float, float] | Sequence[float]
