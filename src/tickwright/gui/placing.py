"""Working out how large widgets are, and where.

Sizes are asked for from the top down, and places are given only when they are needed. Both are kept in each
widget's `Box` until its tree says that they are out of date.
"""

from __future__ import annotations

import math
from typing import TYPE_CHECKING

from tickwright.core.rect import Rect
from tickwright.gui.layout import ANCHORS, Size

if TYPE_CHECKING:
    from tickwright.gui.widget import Widget


def size_of(widget: Widget, limit: float) -> Size:
    """Return the room that a widget asks for, if it may be `limit` wide."""
    sizes = widget._box.sizes
    natural = sizes.get(math.inf) or _work_out_size(widget, math.inf)
    if natural.width <= limit or widget.width is not None:
        return natural
    return sizes.get(limit) or _work_out_size(widget, limit)


def _work_out_size(widget: Widget, limit: float) -> Size:
    width = None if widget.width is None else widget._style.units(widget.width)
    size = widget._measure(limit if width is None else width)
    if width is not None:
        size = size._replace(width=width)
    if widget.height is not None:
        height = widget._style.units(widget.height, axis=1)
        size = Size(size.width, height, min(height, size.least_height) if widget._shrinks(size) else height)
    widget._box.remember(limit, size)
    return size


def pin(widget: Widget, area: Rect) -> None:
    """Place a widget at its anchor in an area of its parent."""
    if widget.anchor == "fill":
        widget._box.place(*area)
        return
    width, height, least = size_of(widget, area.width)
    height = min(height, max(area.height, least))
    across, down = ANCHORS[widget.anchor or "center"]
    x, y = (area.width - width) * across // 1, (area.height - height) * down // 1
    widget._box.place(area.x + x, area.y + y, width, height)


def arrange_if_needed(widget: Widget) -> None:
    box = widget._box
    if box.arranged_for != (box.width, box.height):
        box.arranged_for = (box.width, box.height)
        widget._arrange(box.width, box.height)


def rect_from(widget: Widget, x: float, y: float) -> Rect:
    """Return where a widget is on the screen, given the origin of its parent, which has been arranged."""
    if widget._parent is not None:
        widget._parent._place(widget)
    box, offset, moved = widget._box, widget.offset, widget._moved
    return Rect(x + box.x + offset[0] + moved[0], y + box.y + offset[1] + moved[1], box.width, box.height)


def rect_of(widget: Widget) -> Rect:
    """Return where a widget is on the screen."""
    if (parent := widget._parent) is None:
        return rect_from(widget, 0, 0)
    outer = rect_of(parent)
    arrange_if_needed(parent)
    return rect_from(widget, *parent._origin(outer))


def children_in(widget: Widget, rect: Rect, area: Rect) -> list[tuple[Widget, Rect]]:
    """Return the children that may show in an area of the screen with their places, given its own."""
    arrange_if_needed(widget)
    x, y = widget._origin(rect)
    near = widget._near(Rect(area.x - x, area.y - y, area.width, area.height))
    return [(child, rect_from(child, x, y)) for child in near if child.visible]
