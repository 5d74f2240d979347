"""The axis-aligned rectangle."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from tickwright.core.vec2 import Vec2, VecLike


class Rect(NamedTuple):
    """An immutable rectangle, from its top left corner. It is a tuple of four numbers."""

    x: float
    y: float
    width: float
    height: float

    @property
    def left(self) -> float:
        """The x of the left edge."""
        return self.x

    @property
    def top(self) -> float:
        """The y of the top edge."""
        return self.y

    @property
    def right(self) -> float:
        """The x of the right edge."""
        return self.x + self.width

    @property
    def bottom(self) -> float:
        """The y of the bottom edge."""
        return self.y + self.height

    @property
    def center(self) -> Vec2:
        """The middle."""
        return Vec2(self.x + self.width / 2, self.y + self.height / 2)

    @property
    def size(self) -> Vec2:
        """The width and the height."""
        return Vec2(self.width, self.height)

    def contains(self, point: VecLike) -> bool:
        """Tell whether a point is inside. The right and bottom edges are outside."""
        return self.x <= point[0] < self.right and self.y <= point[1] < self.bottom

    def overlaps(self, other: RectLike) -> bool:
        """Tell whether two rectangles share any area."""
        x, y, width, height = other
        return self.x < x + width and x < self.right and self.y < y + height and y < self.bottom

    def grown(self, margin: float) -> Rect:
        """Return it with each edge moved out by `margin`. A negative one moves them in, up to the middle."""
        width, height = max(self.width + 2 * margin, 0), max(self.height + 2 * margin, 0)
        return Rect(self.x + (self.width - width) / 2, self.y + (self.height - height) / 2, width, height)

    def clamp(self, point: VecLike) -> Vec2:
        """Return the nearest point that is inside it or on its edge."""
        return Vec2(min(max(point[0], self.x), self.right), min(max(point[1], self.y), self.bottom))


RectLike: TypeAlias = Rect | tuple[float, float, float, float]
