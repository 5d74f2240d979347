"""The mouse over the widgets of all scenes."""

from __future__ import annotations

from collections.abc import Sequence

from tickwright.core.errors import suggest
from tickwright.core.vec2 import Vec2
from tickwright.gui.control import Control
from tickwright.gui.layout import overlap
from tickwright.gui.navigation import solid_at
from tickwright.gui.placing import rect_of
from tickwright.gui.scroll import Scroll
from tickwright.gui.text_field import TextField
from tickwright.gui.tree import Tree
from tickwright.gui.widget import Widget

_DOUBLE_CLICK_SECONDS = 0.4
_ROWS_A_NOTCH = 2
_AROUND = ((0.1, 0.1), (0.9, 0.1), (0.1, 0.9), (0.9, 0.9))


def widget_at(trees: Sequence[Tree], point: Vec2) -> Widget | None:
    """Return the widget that stops the pointer at a point. A modal one stops it everywhere."""
    for tree in trees:
        tree.focus.settled()
        modal = tree.focus.modal
        top = modal or tree.screen
        if found := solid_at(top, rect_of(top), point) or modal:
            return found
    return None


def point_to_click(trees: Sequence[Tree], name: str) -> Vec2:
    """Return where in the window a click reaches a control of some name, or raise `LookupError`."""
    widgets = [widget for tree in trees for widget in tree.screen._walk() if widget.name]
    names = [widget.name for widget in widgets]
    reason = f"no running scene has a widget of that name.{suggest(name, names)}"
    for widget in reversed([each for each in widgets if each.name == name]):
        if not isinstance(widget, Control):
            reason = f"{widget} is not a control."
        elif not widget._is_usable():
            reason = f"it is {'disabled' if widget._is_shown() else 'hidden'}."
        else:
            widget._home.focus.settled()
            area = widget._aim(widget.rect)
            for outer in widget._lineage():
                area = overlap(area, outer._clip(outer.rect) or (area if outer._parent else outer.rect))
            points = [
                area.center,
                *(Vec2(area.x + area.width * x, area.y + area.height * y) for x, y in _AROUND),
            ]
            if not (area.width and area.height):
                reason = "it is out of view. Scroll to it first."
            elif point := next((each for each in points if widget_at(trees, each) is widget), None):
                return widget._home.viewport.to_window(point)
            else:
                reason = f"it is behind {widget_at(trees, area.center)}."
    raise LookupError(f"{name!r} cannot be clicked: {reason}")


class Pointer:
    """Keeps each tree's `hovered` and `held` up to date. `trees` are from front to back."""

    def __init__(self) -> None:
        self.clicks = 0
        """1 for a single click, 2 for a double one, and so on."""
        self._hovered: Widget | None = None
        self._held: Widget | None = None
        self._last_click = (-_DOUBLE_CLICK_SECONDS, Vec2())

    def hover(self, trees: Sequence[Tree], point: Vec2 | None) -> None:
        widget = None if point is None else widget_at(trees, point)
        if widget is not self._hovered:
            old, self._hovered = self._hovered, widget
            for each in filter(None, (old, widget)):
                each._home.hovered = widget if widget and widget._tree is each._tree else None
                each._home.repaint(each)

    def move(self, point: Vec2) -> None:
        if self._held is not None and self._held._is_usable():
            self._held._pointer_moved(point)

    def press(self, trees: Sequence[Tree], point: Vec2, now: float) -> bool:
        """Press the left button, and tell whether a widget took it."""
        widget = widget_at(trees, point)
        for tree in trees:
            focused = tree.focus.settled()
            if (
                isinstance(focused, TextField)
                and widget is not focused
                and not tree.focus.is_in_menu(focused)
            ):
                tree.focus.request(None)
        if widget is None or not widget._is_usable():
            return widget is not None
        then, there = self._last_click
        is_again = now - then < _DOUBLE_CLICK_SECONDS and (point - there).length < widget._style.em / 2
        self.clicks, self._last_click = self.clicks + 1 if is_again else 1, (now, point)
        tree = widget._home
        self._held = tree.held = widget
        tree.repaint(widget)
        # A button of the HUD does not keep the keys: Space must go on meaning "jump".
        gets_focus = widget._takes_focus() and (isinstance(widget, TextField) or tree.focus.is_in_use(widget))
        widget._pointer_down(point, self.clicks)
        if gets_focus and widget._tree is tree:
            tree.focus.request(widget, scrolls=False)
        return True

    def release(self, trees: Sequence[Tree], point: Vec2) -> None:
        widget = self._held
        self.let_go()
        if widget is not None and widget._is_usable() and widget_at(trees, point) is widget:
            widget._pointer_up(point)

    def let_go(self) -> None:
        """End a press without a click."""
        if (widget := self._held) is not None:
            self._held = widget._home.held = None
            widget._home.repaint(widget)

    def turn_wheel(self, trees: Sequence[Tree], point: Vec2, notches: float) -> bool:
        """Scroll the innermost list that can still move, and tell whether a widget took the turn."""
        widget = widget_at(trees, point)
        for outer in widget._lineage() if widget else ():
            has_moved = (
                isinstance(outer, Scroll) and outer._is_usable() and outer._turn(-notches * _ROWS_A_NOTCH)
            )
            if has_moved or outer.modal:
                break
        return widget is not None

    def forget(self, widget: Widget) -> None:
        if widget is self._held:
            self.let_go()
        if widget is self._hovered:
            self._hovered = widget._home.hovered = None
