"""What keys, buttons and the stick mean to widgets."""

from __future__ import annotations

from tickwright.gui.text_field import TextField
from tickwright.gui.tree import Tree
from tickwright.gui.widget import Command, Widget
from tickwright.input.held import is_pushed
from tickwright.input.input import Input
from tickwright.input.keys import Button, GamepadButton, Key

COMMANDS: dict[Button, Command] = {
    Key.UP: "up",
    Key.DOWN: "down",
    Key.LEFT: "left",
    Key.RIGHT: "right",
    Key.TAB: "next",
    Key.PAGE_UP: "page_up",
    Key.PAGE_DOWN: "page_down",
    Key.ENTER: "press",
    Key.NUMPAD_ENTER: "press",
    Key.SPACE: "press",
    Key.ESCAPE: "back",
    GamepadButton.DPAD_UP: "up",
    GamepadButton.DPAD_DOWN: "down",
    GamepadButton.DPAD_LEFT: "left",
    GamepadButton.DPAD_RIGHT: "right",
    GamepadButton.A: "press",
    GamepadButton.B: "back",
}
REPEATED = frozenset(("up", "down", "left", "right", "next", "previous", "page_up", "page_down"))
_BY_ROLE: dict[str, tuple[Command, ...]] = {
    "move": ("up", "down", "left", "right"),
    "press": ("press",),
    "back": ("back",),
}
_SIDES: tuple[tuple[Command, Command], ...] = (("left", "right"), ("up", "down"))


def command_by_action(tree: Tree, input: Input, names: tuple[Button, ...]) -> Command | None:
    """Return what a key or a button, given by all its names, means through the actions that a tree uses."""
    for role, action in tree.actions.items():
        for binding in input.bindings(action):
            for control, command in zip(binding.controls, _BY_ROLE[role], strict=False):
                if control in names and not binding.modifiers:
                    return command
    return None


class Stick:
    """A stick as a D-pad. It keeps its direction until it has left that, so a diagonal does not flicker."""

    def __init__(self) -> None:
        self.direction: Command | None = None
        self._values = [0.0, 0.0]

    def move(self, axis: int, value: float) -> bool:
        """Take a new value of an axis, and tell whether the direction has changed."""
        values, before = self._values, self.direction
        values[axis] = value
        amounts = {_SIDES[each][values[each] > 0]: abs(values[each]) for each in (0, 1)}
        if before is None or not is_pushed(amounts.get(before, 0), True):
            furthest = max(amounts, key=amounts.__getitem__)
            self.direction = furthest if is_pushed(amounts[furthest], False) else None
        return self.direction != before


def obey(tree: Tree, command: Command, *, is_repeat: bool) -> bool:
    """Carry out a command, and tell whether the tree's widgets took it."""
    focused = tree.focus.settled()
    if command == "back":
        return _go_back(tree, focused)
    if focused is None:
        return tree.focus.modal is not None
    if not focused._obey(command) and command != "press":
        tree.focus.move(command, wraps=not is_repeat)
    return True


def _go_back(tree: Tree, focused: Widget | None) -> bool:
    """Call the nearest `on_back`. Failing that, close the modal widget, or leave the text field."""
    modal = tree.focus.modal
    start = focused or modal
    for widget in start._lineage() if start else ():
        if tree.hears_back(widget):
            tree.signal(widget, "back")
            return True
        if widget is modal:
            tree.play(widget, "back_sound")
            tree.close(widget, None)
            return True
    if isinstance(focused, TextField) and not tree.focus.is_in_menu(focused):
        tree.focus.request(None)
        return True
    for widget in reversed(tree.screen._children):
        if widget._is_usable() and tree.hears_back(widget):
            tree.signal(widget, "back")
            return True
    return False
