"""Which widget of a scene has the keyboard and the gamepads."""

from __future__ import annotations

from itertools import chain
from typing import TYPE_CHECKING

from tickwright.gui import navigation
from tickwright.gui.control import Control
from tickwright.gui.layout import overlap
from tickwright.gui.scroll import Scroll
from tickwright.gui.widget import Command, Widget

if TYPE_CHECKING:
    from tickwright.gui.tree import Tree


class Focus:
    """Keeps the focus on something that can be used.

    A *menu* is a widget that asks for the focus: a modal one, or one on the screen with `autofocus`. A menu
    takes the focus when it appears, and hands it back when it goes.
    """

    def __init__(self, tree: Tree) -> None:
        self.widget: Widget | None = None
        self.menus: dict[Widget, Widget | None] = {}
        """Those that show, from back to front, each with the control that last had the focus in it."""
        self.modals: dict[Widget, None] = {}
        """All modal widgets of the tree, shown or not."""
        self.is_stale = False
        """Widgets have come, gone, or been hidden or disabled since `settled`."""
        self._tree = tree
        self._is_released = False
        self._heir: Widget | None = None
        """Where to look for the focus, after the widget that had it was removed."""

    @property
    def modal(self) -> Widget | None:
        """The modal widget that is in front."""
        front = next(reversed(self.menus), None)
        return front if front is not None and front.modal else None

    def settled(self) -> Widget | None:
        """Return the focused widget, after catching up with changes."""
        self._tree.lay_out()
        if self.is_stale:
            self.is_stale = False
            has_new_front = self._follow_menus()
            widget, self._heir = self.widget or self._heir, None
            front = next(reversed(self.menus), None)
            if widget is not None and has_new_front and front not in list(widget._lineage()):
                widget = self._first_in(front) or widget
            if widget is not None and not self._can_have(widget):
                widget = self._first_in(widget) or self._neighbour(widget)
            if widget is None and not self._is_released:
                widget = next(filter(None, map(self._first_in, reversed(self._reachable_menus()))), None)
            self._give(widget)
        return self.widget

    def request(self, widget: Widget | None, *, scrolls: bool = True) -> None:
        """Focus a widget or the first control in it, if that is possible. None gives the keys to the game."""
        self.settled()
        if widget is None:
            if self.modal is None:
                self._is_released = self.widget is None or self.is_in_menu(self.widget)
                self.is_stale = True
                self._give(None)
                self.settled()
        elif (control := next(navigation.in_order([widget]), None)) and self._can_have(control):
            self._give(control, scrolls=scrolls)

    def forget(self, leaving: Widget, *, stays: bool = False) -> None:
        """Prepare for a widget to be removed or, if it `stays`, to be emptied and perhaps filled again."""
        self.is_stale = True
        widget = self.widget or self._heir
        if widget is not None and leaving in widget._lineage():
            self._give(None)
            self._heir = leaving if stays else self._neighbour(leaving)

    def is_in_menu(self, widget: Widget) -> bool:
        return self._window_of(widget) in self.menus

    def is_in_use(self, widget: Widget) -> bool:
        """Tell whether a widget lies in a menu, or on the same part of the screen as the focus."""
        window = self._window_of(widget)
        return window in self.menus or (self.widget is not None and window is self._window_of(self.widget))

    def move(self, command: Command, *, wraps: bool) -> None:
        """Move the focus as a key does."""
        if (widget := self.widget) is None:
            return
        if command in ("next", "previous"):
            target = self._in_order(widget, command == "previous")
        elif command in ("page_up", "page_down"):
            target = self._by_page(widget, -1 if command == "page_up" else 1)
        else:
            target = self._toward(widget, command, wraps)
        if target is not None and target is not widget:
            self._give(target)
            self._tree.play(target, "focus_sound")

    def _follow_menus(self) -> bool:
        """Bring `menus` up to date, and tell whether one that has just appeared is in front."""
        asking = (
            child for child in self._tree.screen._children if not child.modal and _asks_for_focus(child)
        )
        shown = dict.fromkeys(each for each in chain(asking, self.modals) if each._is_shown())
        before = self.menus
        order = dict.fromkeys(chain(filter(shown.__contains__, before), shown))
        self.menus = {menu: before.get(menu) for menu in sorted(order, key=lambda menu: menu.modal)}
        if list(self.menus) != list(before):
            self._is_released &= self.menus.keys() <= before.keys()
            self._tree.repaint(self._tree.screen)
        return bool(self.menus) and next(reversed(self.menus)) not in before

    def _reachable_menus(self) -> list[Widget]:
        return [self.modal] if self.modal else list(self.menus)

    def _window_of(self, widget: Widget) -> Widget:
        return next(each for each in widget._lineage() if each.modal or each.parent is None)

    def _windows(self, widget: Widget) -> list[Widget]:
        """Return the widgets among which the focus moves from one. It never strays from a menu to the HUD."""
        if self.modal or self._window_of(widget) in self.menus:
            return [menu for menu in self._reachable_menus() if menu.enabled]
        return [child for child in self._tree.screen._children if child.visible and child.enabled]

    def _can_have(self, widget: Widget) -> bool:
        is_within = self.modal is None or self.modal in widget._lineage()
        return is_within and widget._tree is self._tree and widget._is_usable() and widget._takes_focus()

    def _first_in(self, menu: Widget | None) -> Widget | None:
        if menu is None or menu is self._tree.screen:
            return None
        remembered = self.menus.get(menu)
        if remembered is not None and self._can_have(remembered):
            return remembered
        return next(filter(self._can_have, navigation.in_order([menu])), None)

    def _neighbour(self, widget: Widget) -> Widget | None:
        window = self._window_of(widget)
        if not window._is_usable():
            return None
        others = chain(navigation.following(widget, window), navigation.following(widget, window, True))
        return next(filter(self._can_have, others), None)

    def _give(self, widget: Widget | None, *, scrolls: bool = True) -> None:
        old, tree = self.widget, self._tree
        if widget is old:
            return
        self.widget = widget
        for each in filter(None, (old, widget)):
            tree.repaint(each)
            each._focus_changed(each is widget)
        if widget is not None:
            self._is_released = False
            for outer in widget._lineage():
                if outer in self.menus:
                    self.menus[outer] = widget
                if scrolls and isinstance(outer, Scroll) and outer is not widget:
                    outer.scroll_to(widget)

    def _in_order(self, widget: Widget, backward: bool) -> Widget | None:
        windows, window = self._windows(widget), self.modal or self._window_of(widget)
        at = windows.index(window)
        others = [*windows[at:], *windows[:at]] if backward else [*windows[at + 1 :], *windows[: at + 1]]
        found = chain(navigation.following(widget, window, backward), navigation.in_order(others, backward))
        return next(found, None)

    def _scrolls_around(self, widget: Widget) -> list[Scroll]:
        scrolls = []
        for outer in widget._lineage():
            if isinstance(outer, Scroll) and outer._reach():
                scrolls.append(outer)
            if outer is self.modal:
                break
        return scrolls

    def _toward(self, widget: Widget, direction: Command, wraps: bool) -> Widget | None:
        axis, sign = navigation.DIRECTIONS[direction]
        origin, scrolls = widget.rect, self._scrolls_around(widget)
        for scroll in (each for each in scrolls if each is not widget):
            if axis == 1 and not origin.overlaps(scroll.rect):  # it was scrolled away from the focus
                rect = scroll.rect
                origin = origin._replace(y=rect.y if sign > 0 else rect.bottom, height=0)
            if target := navigation.nearest_within(scroll, origin, direction):
                return target
            if axis == 1 and scroll._turn(2 * sign):  # there is text to read before the next control
                return None
            origin = overlap(origin, scroll.rect)
        windows = self._windows(widget)
        others = [pair for pair in navigation.controls_of(windows) if pair[0] is not widget]
        target = navigation.nearest(origin, direction, others)
        if target is None and wraps and axis == 1:
            end = next(navigation.in_order(windows, backward=sign < 0))
            return end if sign * (end.rect.center.y - widget.rect.center.y) < -origin.height / 2 else None
        return target

    def _by_page(self, widget: Widget, sign: int) -> Widget | None:
        if not (scrolls := self._scrolls_around(widget)):
            return None
        scroll, middle = scrolls[0], widget.rect.center
        rect = scroll.rect
        before = scroll._shown_position()
        scroll._scroll_by(sign * rect.height)
        goal = middle + (0, sign * rect.height - (scroll._shown_position() - before))
        found = navigation.controls_in(scroll, rect, rect)
        return min(found, key=lambda pair: (pair[1].center - goal).length, default=(None,))[0]


def _asks_for_focus(widget: Widget) -> bool:
    if widget.autofocus is not None:
        return widget.autofocus
    is_central = widget.anchor in (None, "center", "fill")
    return is_central and any(isinstance(each, Control | Scroll) for each in widget._walk())
