"""Finding widgets by where they are: under the pointer, in a direction, or next in order.

Only what lies near is looked at, so a long list costs no more than a short one.
"""

from __future__ import annotations

from collections.abc import Iterable, Iterator, Sequence
from itertools import chain

from tickwright.core.math import total
from tickwright.core.rect import Rect
from tickwright.core.vec2 import Vec2
from tickwright.gui.layout import overlap
from tickwright.gui.placing import children_in, rect_of
from tickwright.gui.widget import Widget

DIRECTIONS = {"left": (0, -1), "right": (0, 1), "up": (1, -1), "down": (1, 1)}
"""The axis of each, and which way along it."""
EVERYWHERE = Rect(-1e12, -1e12, 2e12, 2e12)


def solid_at(widget: Widget, rect: Rect, point: Vec2) -> Widget | None:
    """Return the frontmost solid widget at a point, from a widget with its place and those in it."""
    clip = widget._clip(rect)
    if widget._children and (clip is None or clip.contains(point)):
        for child, place in reversed(children_in(widget, rect, Rect(*point, 0, 0))):
            if found := solid_at(child, place, point):
                return found
    return widget if widget._is_solid and rect.contains(point) else None


def controls_in(widget: Widget, rect: Rect, area: Rect) -> Iterator[tuple[Widget, Rect]]:
    """Yield what can take the focus within an area of a widget, with the part of each that is not clipped."""
    for child, place in children_in(widget, rect, area):
        if child.enabled:
            yield from _controls_from(child, place, area)


def _controls_from(widget: Widget, rect: Rect, area: Rect) -> Iterator[tuple[Widget, Rect]]:
    if widget._takes_focus() and rect.overlaps(area):
        yield widget, rect
    if widget._children:
        clip = widget._clip(rect)
        for found, place in controls_in(widget, rect, area if clip is None else overlap(area, clip)):
            yield found, place if clip is None else overlap(place, clip)


def controls_of(windows: Iterable[Widget]) -> list[tuple[Widget, Rect]]:
    """Return what can take the focus and is in view, in some widgets."""
    return [each for window in windows for each in _controls_from(window, rect_of(window), EVERYWHERE)]


def nearest(origin: Rect, direction: str, found: Iterable[tuple[Widget, Rect]]) -> Widget | None:
    """Return the widget that comes next in a direction. One straight ahead wins over one to the side."""
    axis, sign = DIRECTIONS[direction]
    across, best = 1 - axis, None
    for widget, rect in found:
        ahead = sign * (rect.center[axis] - origin.center[axis])
        lengths = rect[2 + axis], origin[2 + axis]
        along = ahead - total(lengths) / 2
        off_center = abs(rect.center[across] - origin.center[across])
        aside = max(off_center - (rect[2 + across] + origin[2 + across]) / 2, 0)
        if ahead > 0 and along > -min(lengths) / 2:
            score = max(along, 0) + 2 * aside, off_center
            if best is None or score < best[0]:
                best = score, widget
    return best and best[1]


def nearest_within(scroll: Widget, origin: Rect, direction: str) -> Widget | None:
    """Like `nearest`, among the controls in a scroll that are in view or at most a page beyond it."""
    rect = rect_of(scroll)
    area = Rect(rect.x, rect.y - rect.height, rect.width, 3 * rect.height)
    return nearest(origin, direction, controls_in(scroll, rect, area))


def usable_in(widgets: Sequence[Widget], backward: bool = False) -> Iterator[Widget]:
    """Yield what is visible and enabled among some widgets and in them, in the order of Tab."""
    for widget in reversed(widgets) if backward else widgets:
        if widget.visible and widget.enabled:
            inner = usable_in(widget._children, backward)
            yield from chain(inner, [widget]) if backward else chain([widget], inner)


def in_order(widgets: Sequence[Widget], backward: bool = False) -> Iterator[Widget]:
    """Yield those of them that can take the focus."""
    return (widget for widget in usable_in(widgets, backward) if widget._takes_focus())


def following(widget: Widget, window: Widget, backward: bool = False) -> Iterator[Widget]:
    """Yield what can take the focus after a widget, or before it, as far as the end of its window."""
    while widget is not window and (parent := widget._parent) is not None:
        index = parent._children.index(widget)
        yield from in_order(parent._children[:index] if backward else parent._children[index + 1 :], backward)
        widget = parent
