"""Asking for a key, a mouse button or a gamepad's control by having it pressed."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, Qt
from PySide6.QtGui import QKeyEvent, QMouseEvent
from PySide6.QtWidgets import QCheckBox, QDialog, QWidget

from tickwright.editor.look import theme
from tickwright.editor.look.widgets import button, column, label, row
from tickwright.input.events import GamepadAxisMoved, GamepadButtonChanged, InputEvent, KeyChanged
from tickwright.input.keys import EITHER_SIDE, Button, GamepadAxis, GamepadButton, Key, Place
from tickwright.ui.controls import QT_BUTTONS
from tickwright.ui.gamepads import GamepadPoller
from tickwright.ui.keyboard import Keyboard, Stroke

_PUSHED, _AT_REST = 0.6, 0.3
_MOUSE = {theirs: ours for ours, theirs in QT_BUTTONS.items()}

OnPresses = Callable[[Sequence[Button], tuple[Key, ...]], object]
"""Takes a control for each prompt, and the modifiers that were held."""
OnPush = Callable[[GamepadAxis, float], object]


class Capture(QDialog):
    """Waits for one press for each prompt, or for a stick. Every key counts, Escape and Tab too."""

    def __init__(
        self,
        parent: QWidget,
        prompts: Sequence[str],
        on_presses: OnPresses,
        on_push: OnPush | None,
        *,
        chord: bool,
    ) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_DeleteOnClose)
        self.setWindowTitle("Press to bind")
        self._prompts, self._on_presses, self._on_push, self._is_chord = prompts, on_presses, on_push, chord
        self._pressed: list[Button] = []
        self._held: list[Key] = []
        self._pushed: set[tuple[int, GamepadAxis]] = set()
        self._keyboard = Keyboard(send=self.hear)
        self._pads = GamepadPoller(self, self.hear)
        self.prompt = label(prompts[0], "heading", wrap=True)
        self.prompt.setAccessibleName("Press here")
        self.prompt.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.prompt.setMinimumSize(420, 130)
        self.prompt.setStyleSheet(
            f"background: {theme.FIELD}; border: 1px dashed {theme.ACCENT};"
            "border-radius: 8px; font-size: 16px"
        )
        pad = "a gamepad's button or stick" if on_push else "a gamepad's button"
        hint = label(f"A key, a click in this box, or {pad}.", "muted")
        hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.by_place = QCheckBox("Bind letters by place")
        self.by_place.setChecked(True)
        self.by_place.setToolTip(
            "WASD then keeps its shape on every keyboard. With Ctrl or Alt, a letter stays one."
        )
        cancel = button("Cancel", self.reject)
        for each in (self.by_place, cancel):
            each.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        column(self.prompt, hint, row(self.by_place, None, cancel), on=self, margin=14, spacing=10)
        self.setFocusPolicy(Qt.FocusPolicy.StrongFocus)
        self.finished.connect(self._pads.stop)
        self._pads.start()

    def event(self, event: QEvent) -> bool:
        kind = event.type()
        if kind == QEvent.Type.ShortcutOverride:
            event.accept()
        elif isinstance(event, QKeyEvent):
            if not event.isAutoRepeat():
                (self._keyboard.press if kind == QEvent.Type.KeyPress else self._keyboard.release)(
                    Stroke.of(event)
                )
        else:
            return super().event(event)
        return True

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if self.prompt.geometry().contains(event.position().toPoint()) and event.button() in _MOUSE:
            self._take(_MOUSE[event.button()])

    def hear(self, event: InputEvent) -> None:
        if isinstance(event, KeyChanged):
            self._hear_key(event)
        elif isinstance(event, GamepadButtonChanged) and event.down:
            self._take(event.button)
        elif isinstance(event, GamepadAxisMoved):
            axis, push = (event.pad, event.axis), abs(event.value)
            if push < _AT_REST:
                self._pushed.discard(axis)
            elif push > _PUSHED and axis not in self._pushed:
                self._pushed.add(axis)
                self._push(event.axis, event.value)

    def _hear_key(self, event: KeyChanged) -> None:
        """A modifier may begin a chord, so it counts by itself only when it is let go."""
        either = EITHER_SIDE.get(event.key)
        if either and self._is_chord:
            if event.down:
                self._held.append(either)
            elif either in self._held:
                self._held.remove(either)
                self._take(either)
        elif event.down:
            place = next((name for name in event.names if isinstance(name, Place)), None)
            is_shortcut = bool(set(self._held) - {Key.SHIFT})
            self._take(
                place if place and self.by_place.isChecked() and not is_shortcut else either or event.key
            )

    def _push(self, axis: GamepadAxis, value: float) -> None:
        """A trigger is a button, unless it is to be the whole of an axis."""
        is_trigger = axis.name in GamepadButton.__members__
        if is_trigger and (len(self._prompts) != 2 or self._pressed):
            self._take(GamepadButton[axis.name])
        elif self._on_push and not self._pressed and self.isVisible():
            self.accept()
            self._on_push(axis, value)

    def _take(self, control: Button) -> None:
        if control in self._pressed or not self.isVisible():
            return
        self._pressed.append(control)
        if len(self._pressed) < len(self._prompts):
            self.prompt.setText(self._prompts[len(self._pressed)])
        else:
            self.accept()
            self._on_presses(self._pressed, tuple(dict.fromkeys(self._held)))
