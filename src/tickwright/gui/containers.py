"""Widgets that lay out others: rows, columns, panels and grids."""

from __future__ import annotations

from bisect import bisect_left, bisect_right
from collections.abc import Callable, Sequence
from itertools import accumulate, count
from typing import TYPE_CHECKING, ClassVar, Literal

from tickwright.core.color import Color, ColorLike
from tickwright.core.math import total
from tickwright.core.rect import Rect
from tickwright.fields.checks import to_color
from tickwright.gui.fields import Alignment, Length, field, one_of, to_count, to_size
from tickwright.gui.flow import Flow
from tickwright.gui.layout import SHARES, Size, inset, overlap, share
from tickwright.gui.placing import pin, rect_from, size_of
from tickwright.gui.widget import Widget

if TYPE_CHECKING:
    from tickwright.gui.painter import Painter

Justify = Literal["start", "center", "end", "spread"]
_PlaceOf = Callable[[Widget, int], Rect]


class Container(Widget, init=False, abstract=True):
    """Places its children one after another. Those with an `anchor` are pinned over the others."""

    _axis: ClassVar[int] = 1
    """The axis along which they follow each other: 0 is across and 1 is down."""

    gap: Length | None = field(None, to_size)
    """Between children. Unset, it is the theme's."""
    padding: Length = field(0.0, to_size)
    """Between its edges and its children."""

    _flow: Sequence[Widget] = ()
    _pinned: Sequence[Widget] = ()
    _starts: Sequence[float] = ()
    """Where each of the flow begins along the axis, so that those in view are found without a search."""

    def _spacing(self) -> tuple[float, float]:
        style = self._style
        return style.gap if self.gap is None else style.units(self.gap), style.units(self.padding)

    def _flowing(self) -> Flow:
        box = self._box
        if box.flow is None:
            box.flow = Flow(self._children)
        elif box.flow.changed:
            box.flow = box.flow.catch_up(self)
        return box.flow

    def _measure(self, limit: float) -> Size:
        gap, padding = self._spacing()
        flow = self._flowing()
        inner = self._measure_flow(flow, max(limit - 2 * padding, 0), gap) if flow.widgets else Size(0, 0, 0)
        return Size(*(length + 2 * padding for length in inner))

    def _arrange(self, width: float, height: float) -> None:
        gap, padding = self._spacing()
        area = inset(Rect(0, 0, width, height), padding, padding)
        flow = self._flowing()
        self._flow, self._pinned, self._starts = tuple(flow.widgets), flow.pinned, ()
        self._unplaced, self._width = dict(zip(self._flow, count())), width
        """Those of the flow that nothing has looked at since, with their indices."""
        if flow.widgets:
            self._starts, self._place_of = self._arrange_flow(flow, area, gap)
        for child in self._pinned:
            pin(child, area)

    def _place(self, child: Widget) -> None:
        if (index := self._unplaced.pop(child, None)) is not None:
            x, y, width, height = self._place_of(child, index)
            child._box.place(self._width - x - width if self._is_mirrored() else x, y, width, height)

    def _is_mirrored(self) -> bool:
        return self._style.theme.right_to_left

    def _near(self, area: Rect) -> Sequence[Widget]:
        starts, low = self._starts, area[self._axis]
        if self._axis == 0 and self._is_mirrored():
            low = self._box.width - area.right
        # One more on each side, for what is offset or has something pinned over its edge.
        first = bisect_left(starts, starts[max(bisect_right(starts, low) - 2, 0)]) if starts else 0
        end = bisect_right(starts, low + area[2 + self._axis]) + 1
        return [*self._flow[first:end], *self._pinned]

    def _measure_flow(self, flow: Flow, limit: float, gap: float) -> Size:
        raise NotImplementedError

    def _arrange_flow(self, flow: Flow, area: Rect, gap: float) -> tuple[Sequence[float], _PlaceOf]:
        """Divide an area. Return where each child begins, and what gives the place of one by its index."""
        raise NotImplementedError


def _narrowest(widget: Widget, wanted: float) -> float:
    return wanted if widget.width is not None or widget._is_rigid else min(wanted, 2 * widget._style.em)


def _offsets(lengths: Sequence[float], start: float, gap: float) -> list[float]:
    return list(accumulate((length + gap for length in lengths[:-1]), initial=start))


class Line(Container, init=False, abstract=True):
    """A row or a column."""

    align: Alignment = field("stretch", one_of(Alignment))
    """Where children lie across its direction."""
    justify: Justify = field("start", one_of(Justify))
    """Where they lie along it, if none grows into the spare room."""

    def _measure_flow(self, flow: Flow, limit: float, gap: float) -> Size:
        gaps = gap * (len(flow.widgets) - 1)
        if self._axis == 1:
            wishes = flow.wishes(limit)
            return Size(max(wishes.widths), total(wishes.heights) + gaps, total(wishes.least_heights) + gaps)
        shares = self._widths(flow.widgets, limit, limit - gaps, grows=False)
        _, heights, least = zip(*map(size_of, flow.widgets, shares), strict=True)
        return Size(total(shares) + gaps, max(heights), max(least))

    def _widths(self, flow: list[Widget], limit: float, room: float, *, grows: bool) -> list[float]:
        wanted = [size_of(child, limit).width for child in flow]
        if not grows and total(wanted) <= room:
            return wanted
        return share(room, wanted, list(map(_narrowest, flow, wanted)), [child.grow for child in flow])

    def _arrange_flow(self, flow: Flow, area: Rect, gap: float) -> tuple[Sequence[float], _PlaceOf]:
        axis, before, stretches = self._axis, SHARES[self.align], self.align == "stretch"
        room = area[2 + axis] - gap * (len(flow.widgets) - 1)
        if axis == 1:
            wishes = flow.wishes(area.width)
            lengths = share(room, wishes.heights, wishes.least_heights, wishes.grows)
        else:
            lengths = self._widths(flow.widgets, area.width, room, grows=True)

        spare, start = max(room - total(lengths), 0), area[axis]
        if self.justify == "spread":
            gap += spare / max(len(lengths) - 1, 1)
        else:
            start += spare * SHARES[self.justify] // 1
        starts = _offsets(lengths, start, gap)

        def place_of(child: Widget, index: int) -> Rect:
            at, length = starts[index], lengths[index]
            if axis == 1:
                width = area.width if stretches and child.width is None else size_of(child, area.width).width
                return Rect(area.x + (area.width - width) * before // 1, at, width, length)
            size = size_of(child, length)
            height = min(size.height, max(area.height, size.least_height))
            height = area.height if stretches and child.height is None else height
            return Rect(at, area.y + (area.height - height) * before // 1, length, height)

        return starts, place_of


class Column(Line, init=False, icon="M5 4h14v4H5zM5 10h14v4H5zM5 16h14v4H5z"):
    """Widgets from top to bottom, all as wide as the widest."""


class Row(Line, init=False, icon="M4 5h4v14H4zM10 5h4v14h-4zM16 5h4v14h-4z"):
    """Widgets side by side."""

    _axis = 0
    align = "center"


class Panel(Line, init=False, icon="M4 4h16v16H4zM8 9h8M8 13h8"):
    """A column on a background, which clicks do not go through."""

    _is_solid = True
    padding = "1em"
    color: ColorLike | None = field(None, to_color, "paint")
    """Unset, it is the theme's. It tints the theme's `panel_image`."""

    def _paint(self, painter: Painter, rect: Rect) -> None:
        style = self._style
        color = None if self.color is None else Color.parse(self.color)
        if not painter.nine_slice(style, "panel_image", rect, color):
            painter.box(rect, color or style.panel, style.radius * 1.5)
            if color is None:
                painter.box(rect, style.edge, style.radius * 1.5, stroke=style.line / 2)


class Grid(Container, init=False, icon="M4 4h16v16H4zM4 12h16M12 4v16"):
    """Widgets in rows of `columns` cells. A column is as wide as its widest cell."""

    columns: int = field(2, to_count)

    def _measure_flow(self, flow: Flow, limit: float, gap: float) -> Size:
        widths = self._widths(flow.widgets, limit, gap, grows=False)
        heights, least = self._heights(flow.widgets, widths)
        down = gap * (len(heights) - 1)
        return Size(total(widths) + gap * (len(widths) - 1), total(heights) + down, total(least) + down)

    def _widths(self, flow: list[Widget], limit: float, gap: float, *, grows: bool) -> list[float]:
        columns = [flow[index :: self.columns] for index in range(min(self.columns, len(flow)))]
        wanted = [max(size_of(cell, limit).width for cell in cells) for cells in columns]
        room = limit - gap * (len(columns) - 1)
        if not grows and total(wanted) <= room:
            return wanted
        least = [max(_narrowest(cell, size_of(cell, limit).width) for cell in cells) for cells in columns]
        grow = [max(cell.grow for cell in cells) for cells in columns]
        return share(room, wanted, least, grow if any(grow) else [1] * len(columns))

    def _heights(self, flow: list[Widget], widths: list[float]) -> tuple[list[float], list[float]]:
        count = len(widths)
        rows = [list(map(size_of, flow[at : at + count], widths)) for at in range(0, len(flow), count)]
        heights = [max(size.height for size in row) for row in rows]
        return heights, [max(size.least_height for size in row) for row in rows]

    def _arrange_flow(self, flow: Flow, area: Rect, gap: float) -> tuple[Sequence[float], _PlaceOf]:
        widths = self._widths(flow.widgets, area.width, gap, grows=True)
        wanted, least = self._heights(flow.widgets, widths)
        heights = share(area.height - gap * (len(wanted) - 1), wanted, least, [0] * len(wanted))
        lefts, tops = _offsets(widths, area.x, gap), _offsets(heights, area.y, gap)

        def place_of(cell: Widget, index: int) -> Rect:
            row, column = divmod(index, len(widths))
            size = size_of(cell, widths[column])
            width = widths[column] if cell.width is None else size.width
            height = min(size.height, heights[row])
            x, y = (widths[column] - width) // 2, (heights[row] - height) // 2
            return Rect(lefts[column] + x, tops[row] + y, width, height)

        return [tops[index // len(widths)] for index in range(len(flow.widgets))], place_of


class Screen(Widget):
    """The root of a tree. Its children are pinned inside a margin, and the modal ones are in front."""

    def _arrange(self, width: float, height: float) -> None:
        whole, within = Rect(0, 0, width, height), self._style.screen
        area = inset(whole, (width - within.x) / 2, (height - within.y) / 2)
        for child in self._children:
            if child.visible:
                pin(child, whole if child.anchor == "fill" else area)

    def _near(self, area: Rect) -> Sequence[Widget]:
        menus = [menu for menu in self._home.focus.menus if menu._parent is self]
        modals = [menu for menu in menus if menu.modal]
        ordered = [*(child for child in self._children if child not in modals), *modals]
        if not modals:
            return ordered
        cut = [
            menu for menu in menus[:-1] if _cuts_across(rect_from(modals[-1], 0, 0), rect_from(menu, 0, 0))
        ]
        return [child for child in ordered if child not in cut]


def _cuts_across(dialog: Rect, menu: Rect) -> bool:
    """Tell whether a dialog spoils a menu behind it. A small one in the midst of a large menu does not."""
    shared = overlap(menu, dialog).size
    is_inside = (dialog.size - shared).length <= 0.01
    return all(shared) and not (is_inside and shared.x * shared.y <= menu.width * menu.height / 4)
