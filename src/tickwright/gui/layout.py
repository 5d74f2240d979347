"""The arithmetic of layout, and what a widget remembers of it."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING, Any, NamedTuple

from tickwright.core.math import total
from tickwright.core.rect import Rect

if TYPE_CHECKING:
    from tickwright.gui.flow import Flow
    from tickwright.gui.style import Style

ANCHORS = {
    "top_left": (0.0, 0.0),
    "top": (0.5, 0.0),
    "top_right": (1.0, 0.0),
    "left": (0.0, 0.5),
    "center": (0.5, 0.5),
    "right": (1.0, 0.5),
    "bottom_left": (0.0, 1.0),
    "bottom": (0.5, 1.0),
    "bottom_right": (1.0, 1.0),
    "fill": (0.5, 0.5),
}
SHARES = {"start": 0.0, "center": 0.5, "end": 1.0, "stretch": 0.5}
"""How much of the spare room goes before a widget."""
MOST_SIZES = 8
"""How many of its sizes a widget remembers. One whose width is tweened is asked about ever more."""


class Size(NamedTuple):
    """The room that a widget asks for. One that scrolls can do with `least_height`."""

    width: float
    height: float
    least_height: float


class Box:
    """A widget's place within its parent, and what was last worked out for it."""

    __slots__ = ("arranged_for", "drawn", "drawn_for", "flow", "height", "sizes", "style", "width", "x", "y")

    def __init__(self) -> None:
        self.x = self.y = self.width = self.height = 0.0
        self.style: Style | None = None
        self.sizes: dict[float, Size] = {}
        """Its size under each limit on its width that it was asked about."""
        self.flow: Flow | None = None
        self.arranged_for: tuple[float, float] | None = None
        """The size for which its children have their places."""
        self.drawn_for: object = None
        self.drawn: list[Any] = []

    def remember(self, limit: float, size: Size) -> None:
        if len(self.sizes) >= MOST_SIZES:
            self.sizes.popitem()
        self.sizes[limit] = size

    def place(self, x: float, y: float, width: float, height: float) -> None:
        self.x, self.y, self.width, self.height = x, y, width, height


def share(room: float, wanted: Sequence[float], least: Sequence[float], grow: Sequence[float]) -> list[float]:
    """Divide a length. What is spare goes by `grow`; what is lacking comes off the longest first."""
    spare = room - total(wanted)
    if spare >= 0:
        weight = total(grow)
        return [w + spare * g / weight for w, g in zip(wanted, grow, strict=True)] if weight else list(wanted)
    # Lower a ceiling until enough is cut. A part gives way between its wanted length and its least.
    steps = [step for w, m in zip(wanted, least, strict=True) if m < w for step in ((w, 1), (m, -1))]
    lacking, giving, ceiling = -spare, 0, max(wanted, default=0.0)
    for level, change in sorted(steps, reverse=True):
        if giving and (ceiling - level) * giving >= lacking:
            ceiling -= lacking / giving
            break
        lacking, giving, ceiling = lacking - (ceiling - level) * giving, giving + change, level
    return [min(w, max(m, ceiling)) for w, m in zip(wanted, least, strict=True)]


def overlap(a: Rect, b: Rect) -> Rect:
    """Return the part that two rectangles share, which may have no size."""
    x, y = max(a.x, b.x), max(a.y, b.y)
    return Rect(x, y, max(min(a.right, b.right) - x, 0), max(min(a.bottom, b.bottom) - y, 0))


def inset(rect: Rect, across: float, down: float = 0) -> Rect:
    across, down = min(across, rect.width / 2), min(down, rect.height / 2)
    return Rect(rect.x + across, rect.y + down, rect.width - 2 * across, rect.height - 2 * down)


def strip(rect: Rect, height: float) -> Rect:
    """Return the stretch of some height across the middle of a rectangle."""
    return Rect(rect.x, rect.y + (rect.height - height) / 2, rect.width, height)
