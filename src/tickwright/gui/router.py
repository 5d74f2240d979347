"""Offers each of a frame's input events to the widgets, before the game's `Input` hears of it.

A press that a widget takes is kept from the game with its release, so neither frames nor fixed steps see it.
A recording keeps only the keys that were read, so nothing here may depend on one that it does not mark.
"""

from __future__ import annotations

import math
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import TypeAlias

from tickwright.core.rect import Rect
from tickwright.gui.commands import COMMANDS, REPEATED, Stick, command_by_action, obey
from tickwright.gui.pointer import Pointer, widget_at
from tickwright.gui.rebind import Rebind
from tickwright.gui.text_field import TextField
from tickwright.gui.tree import Tree
from tickwright.gui.widget import Command, Widget
from tickwright.input import events
from tickwright.input.held import TRIGGERS, is_pushed
from tickwright.input.input import Input, reads_of
from tickwright.input.keys import Button, GamepadAxis, Key, MouseButton
from tickwright.input.layout import US_PLACES
from tickwright.time.game_time import GameTime

REPEAT_DELAY = 0.4
REPEAT_INTERVAL = 0.08

_Source: TypeAlias = tuple[int | None, tuple[Button, ...]]
"""A key or a button by all its names, after the number of its gamepad. A stick has no names."""
_FUNCTION_KEYS = frozenset(Key[f"F{number}"] for number in range(1, 25))


@dataclass
class _Repeat:
    source: _Source
    again: Callable[[], object]
    due: float


class Router:
    """One for each game. `trees` gives the widgets of the scenes that are running, from front to back."""

    def __init__(self, input: Input, time: GameTime, trees: Callable[[], list[Tree]]) -> None:
        self.input = input
        self.trees = trees
        self.is_busy = False
        """Whether `route` has work in a frame without events."""
        self.running: list[Tree] = []
        """The trees as of the last frame in which it had work."""
        self.has_signalled = False
        """Whether a callback has run since the widgets' functions were last asked."""
        self.listener: Rebind | None = None
        self.clipboard = ""
        """What was last copied in the game. What a window pastes comes as an event."""
        self.copied: str | None = None
        """Text for the system's clipboard, until the host takes it."""
        self.caret: Rect | None = None
        """While a text field has the keyboard: where its caret is in the window."""
        self._time = time
        self._reads = reads_of(input)
        self._pointer = Pointer()
        self._is_pointing = False
        self._down: dict[_Source, bool] = {}
        """What is held, and whether a widget took it."""
        self._muting: set[_Source] = set()
        """Keys that pressed a widget, and whose text therefore goes nowhere."""
        self._pushing: dict[_Source, Tree] = {}
        self._sticks: dict[int, Stick] = {}
        self._repeat: _Repeat | None = None

    @property
    def clicks(self) -> int:
        return self._pointer.clicks

    @property
    def now(self) -> float:
        return self._time.unscaled_total_time

    def route(self, arrived: Iterable[events.InputEvent]) -> Iterator[events.InputEvent]:
        """Yield what is left for the game. Apply each before asking for the next, as callbacks read input."""
        self.has_signalled = False
        for tree in self.trees() if self.is_busy else ():
            tree.focus.settled()
            tree.advance(self._time.unscaled_delta_time)
        for event in arrived:
            if not self._takes(event):
                yield event
            elif isinstance(event, events.GamepadAxisMoved):
                yield events.GamepadAxisMoved(event.pad, event.axis, 0.0)
            if isinstance(event, events.PointerMoved):
                self._is_pointing = True
                self._pointer.move(self.input.pointer_screen)
            if not isinstance(event, events.KeyChanged | events.TextTyped):
                self.is_busy = True
        if self.is_busy:
            self._end_frame()

    def copy(self, text: str) -> None:
        self.clipboard = self.copied = text

    def forget(self, widget: Widget) -> None:
        """Let go of a widget that is being removed."""
        self._pointer.forget(widget)
        if self.listener is not None and widget is self.listener:
            self.listener._stop_listening()

    def let_go(self) -> None:
        """Forget the widgets and the times from before a restore. What is held down stays taken."""
        self._pointer, self._pushing, self._repeat, self.listener = Pointer(), {}, None, None
        self.running, self.caret, self.is_busy = [], None, True

    def _end_frame(self) -> None:
        now, repeat = self.now, self._repeat
        if repeat is not None and now >= repeat.due - 1e-9:
            repeat.due = max(repeat.due + REPEAT_INTERVAL, now)
            if self.listener is not None or not repeat.again():
                self._repeat = None
        self.running = trees = self.trees()
        if self.listener is not None and self.listener._tree not in trees:
            self.listener._stop_listening()
        self._pointer.hover(trees, self.input.pointer_screen if self._is_pointing and trees else None)
        self.caret = None
        if field := self._text_field():
            field._keep_scrolled()
            caret, viewport = field._caret_rect(field.rect), field._home.viewport
            self.caret = Rect(*viewport.to_window(caret[:2]), *caret.size * viewport.scale / viewport.ratio)
        self.is_busy = bool(self._repeat or self.caret) or any(tree.animated for tree in trees)

    def _takes(self, event: events.InputEvent) -> bool:
        match event:
            case events.KeyChanged(_, down):
                return self._change((None, event.names), down, event)
            case events.MouseButtonChanged(button, down):
                return self._change((None, (button,)), down, event)
            case events.GamepadButtonChanged(pad, button, down) if self.input.has_focus:
                return self._change((pad, (button,)), down, event)
            case events.GamepadAxisMoved(pad, axis, value) if self.input.has_focus and math.isfinite(value):
                return self._axis_moved(pad, axis, value)
            case events.WheelTurned(_, notches) if math.isfinite(notches):
                return self._pointer.turn_wheel(self.trees(), self.input.pointer_screen, notches)
            case events.TextTyped():
                return self._type(event)
            case events.GamepadDisconnected(pad):
                self._sticks.pop(pad, None)
                self._let_go(lambda source: source[0] == pad)
            case events.FocusChanged(False):
                self._sticks.clear()
                self._let_go(lambda source: True)
                self._pointer.let_go()
                if self.listener is not None:
                    self.listener._stop_listening()
        return False

    def _change(self, source: _Source, down: bool, event: events.InputEvent | None = None) -> bool:
        if down:
            if source not in self._down:
                self._down[source] = False
                self._down[source] = self._press(source, event)
            return self._down[source]
        was_taken = self._down.get(source, False)
        self._let_go(source.__eq__)
        if was_taken and source[1] == (MouseButton.LEFT,):
            self._pointer.release(self.trees(), self.input.pointer_screen)
        return was_taken

    def _let_go(self, matches: Callable[[_Source], bool]) -> None:
        if self._repeat is not None and matches(self._repeat.source):
            self._repeat = None
        for source in list(filter(matches, self._down)):
            del self._down[source]
            self._muting.discard(source)
            if (tree := self._pushing.pop(source, None)) and (widget := tree.pushed):
                tree.pushed = None
                tree.repaint(widget)

    def _press(self, source: _Source, event: events.InputEvent | None) -> bool:
        self._catch_up()
        control = source[1][0]
        if self.listener is not None:
            self._mark(event)
            self._muting.add(source)
            self.listener._hear(control)
            return True
        if isinstance(control, MouseButton):
            trees, point = self.trees(), self.input.pointer_screen
            if control is MouseButton.LEFT:
                return self._pointer.press(trees, point, self.now)
            return widget_at(trees, point) is not None
        if isinstance(control, Key) and self._text_field():
            if self._edit(control):
                self._mark(event)
                self._start_repeat(source, lambda: self._edit(control))
                return True
            if control not in COMMANDS or control is Key.SPACE:
                return control not in _FUNCTION_KEYS
        by_actions = (command_by_action(tree, self.input, source[1]) for tree in self.trees())
        command = COMMANDS.get(control) or next(filter(None, by_actions), None)
        if command is None or not self._command(source, command):
            return False
        self._mark(event)
        if control is Key.SPACE or control in US_PLACES:
            self._muting.add(source)
        return True

    def _catch_up(self) -> None:
        """Let a second press in one frame see what the first did, such as the values of a menu it opened."""
        if self.has_signalled:
            self.has_signalled = False
            for tree in self.trees():
                tree.follow_functions()

    def _command(self, source: _Source, command: Command) -> bool:
        """Give a command to the frontmost scene that has a use for it."""
        for tree in self.trees():
            focused = tree.focus.settled()
            if command == "next" and focused is not None and self._holds(Key.SHIFT):
                command = "previous"
            if obey(tree, command, is_repeat=False):
                self._is_pointing = False
                if command in REPEATED:
                    self._start_repeat(source, partial(self._obey_again, tree, command))
                elif command == "press" and focused is not None and focused._tree is tree:
                    self._pushing[source], tree.pushed = tree, focused
                    tree.repaint(focused)
                return True
            if focused is not None:
                break
        return False

    def _obey_again(self, tree: Tree, command: Command) -> bool:
        return tree in self.trees() and obey(tree, command, is_repeat=True)

    def _axis_moved(self, pad: int, axis: GamepadAxis, value: float) -> bool:
        if axis in TRIGGERS:
            source: _Source = pad, (TRIGGERS[axis],)
            return self._change(source, is_pushed(value, source in self._down))
        if axis not in (GamepadAxis.LEFT_X, GamepadAxis.LEFT_Y):
            return False
        stick = self._sticks.setdefault(pad, Stick())
        if stick.move(axis is GamepadAxis.LEFT_Y, value):
            self._let_go(lambda source: source == (pad, ()))
            if stick.direction is not None and self.listener is None:
                self._catch_up()
                self._command((pad, ()), stick.direction)
        return any(tree.focus.settled() or tree.focus.modal for tree in self.trees())

    def _type(self, event: events.TextTyped) -> bool:
        if self._muting or self.listener is not None:
            return True
        if (field := self._text_field()) is None:
            return type(event) is not events.TextTyped
        self._mark(event)
        if isinstance(event, events.TextComposing):
            field._compose(event.text)
        elif event.text:
            field._insert(event.text)
        return True

    def _text_field(self) -> TextField | None:
        for tree in self.trees():
            if (focused := tree.focus.settled()) or tree.focus.modal:
                return focused if isinstance(focused, TextField) else None
        return None

    def _edit(self, key: Key) -> bool:
        field = self._text_field()
        return field is not None and field._edit(key, self._holds)

    def _holds(self, modifier: Key) -> bool:
        self._reads.controls.add(modifier)
        return any(modifier in names for _, names in self._down)

    def _mark(self, event: events.InputEvent | None) -> None:
        """Have a recording keep a key or a text."""
        self.is_busy = True
        if isinstance(event, events.KeyChanged | events.TextTyped):
            self._reads.taken.add((self._reads.presses.frame, event))

    def _start_repeat(self, source: _Source, again: Callable[[], object]) -> None:
        self._repeat = _Repeat(source, again, self.now + REPEAT_DELAY)
