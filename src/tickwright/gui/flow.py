"""The children that a container lays out, with their sizes, so that one change measures one child."""

from __future__ import annotations

from collections.abc import Sequence
from itertools import chain
from typing import TYPE_CHECKING, NamedTuple

from tickwright.gui.layout import MOST_SIZES
from tickwright.gui.placing import size_of

if TYPE_CHECKING:
    from tickwright.gui.widget import Widget

_FEW = 16  # After more changes than this, it is quicker to begin again.


class Wishes(NamedTuple):
    """What each of some widgets asks for."""

    widths: list[float]
    heights: list[float]
    least_heights: list[float]
    grows: list[float]

    def insert(self, index: int, widget: Widget, limit: float) -> None:
        for column, value in zip(self, (*size_of(widget, limit), widget.grow), strict=True):
            column.insert(index, value)


class Flow:
    """`widgets` are the visible children that follow each other, and `pinned` are those with an anchor."""

    def __init__(self, children: Sequence[Widget]) -> None:
        self.widgets = [child for child in children if child.visible and child.anchor is None]
        self.pinned = [child for child in children if child.visible and child.anchor is not None]
        self.changed: dict[Widget, None] = {}
        """The children that have come, gone or changed since `catch_up`."""
        self._wishes: dict[float, Wishes] = {}

    def wishes(self, limit: float) -> Wishes:
        """Return what the widgets ask for, if each may be `limit` wide. There is at least one."""
        if limit not in self._wishes:
            if len(self._wishes) >= MOST_SIZES:
                self._wishes.popitem()
            rows = ((*size_of(widget, limit), widget.grow) for widget in self.widgets)
            self._wishes[limit] = Wishes(*map(list, zip(*rows, strict=True)))
        return self._wishes[limit]

    def catch_up(self, parent: Widget) -> Flow:
        """Return itself with the changes taken in, or a new one."""
        changed, self.changed, children = self.changed, {}, parent._children
        if len(changed) > _FEW or any(child.anchor or child in self.pinned for child in changed):
            return Flow(children)
        for child in filter(self.widgets.__contains__, changed):
            index = self.widgets.index(child)
            del self.widgets[index]
            for column in chain(*self._wishes.values()):
                del column[index]
        for at in sorted(children.index(child) for child in changed if child._parent is parent):
            if (child := children[at]).visible:
                earlier = (each for each in reversed(children[:at]) if each.visible and each.anchor is None)
                index = self.widgets.index(before) + 1 if (before := next(earlier, None)) else 0
                self.widgets.insert(index, child)
                for limit, wishes in self._wishes.items():
                    wishes.insert(index, child, limit)
        return self
