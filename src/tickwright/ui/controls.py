"""The keyboard, mouse and gamepads of a game's view, as the game's input events."""

from __future__ import annotations

import sys
from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, QPoint, QPointF, Qt, QTimer
from PySide6.QtGui import QKeyEvent, QMouseEvent, QWheelEvent
from PySide6.QtWidgets import QAbstractButton, QAbstractSlider, QApplication, QWidget
from shiboken6 import isValid

from tickwright.input.events import (
    FocusChanged,
    GamepadButtonChanged,
    InputEvent,
    LayoutChanged,
    MouseButtonChanged,
    PointerMoved,
    WheelTurned,
)
from tickwright.input.keys import GamepadButton, MouseButton, Place
from tickwright.ui.key_repeat import KeyRepeat
from tickwright.ui.keyboard import Keyboard, Stroke
from tickwright.ui.layer import OverlayLayer
from tickwright.ui.menus import MenuKeys, send_key
from tickwright.ui.system_layout import system_layout
from tickwright.ui.typed_text import TypedText

_BUTTONS = {
    Qt.MouseButton.LeftButton: MouseButton.LEFT,
    Qt.MouseButton.RightButton: MouseButton.RIGHT,
    Qt.MouseButton.MiddleButton: MouseButton.MIDDLE,
    Qt.MouseButton.BackButton: MouseButton.BACK,
    Qt.MouseButton.ForwardButton: MouseButton.FORWARD,
}
QT_BUTTONS = {button: theirs for theirs, button in _BUTTONS.items()}
_MENU_BUTTONS = {
    GamepadButton.DPAD_UP: Qt.Key.Key_Up,
    GamepadButton.DPAD_DOWN: Qt.Key.Key_Down,
    GamepadButton.DPAD_LEFT: Qt.Key.Key_Left,
    GamepadButton.DPAD_RIGHT: Qt.Key.Key_Right,
    GamepadButton.A: Qt.Key.Key_Return,
}
_NOTCH = 120


def _turn_of(event: QWheelEvent) -> QPoint:
    """Return how the wheel turned. With Alt held, Qt calls a turn sideways everywhere but on macOS."""
    turn, platform = event.angleDelta(), QApplication.platformName()
    if platform == "cocoa" or not event.modifiers() & Qt.KeyboardModifier.AltModifier:
        return turn
    # On X11 it always swaps the axes. On Wayland only some of its versions do.
    return turn.transposed() if platform == "xcb" or not turn.y() else turn


class Controls(QObject):
    """Sends the game the input that no widget took, and a release for every press that it was sent.

    The view hands over the events that reach it. As a filter on the native window, this also sees the
    releases and pointer moves that widgets keep to themselves.
    """

    def __init__(self, view: QWidget, layer: OverlayLayer, send: Callable[[InputEvent], None]) -> None:
        super().__init__(view)
        self.focused = True
        self.key_repeat = KeyRepeat(self)
        self.text = TypedText(view, send)
        self._view = view
        self._layer = layer
        self._send = send
        self._keyboard = Keyboard(sys.platform, send)
        self._layout: dict[Place, str] = {}
        self._symbols: dict[int, int] = {}
        self._buttons: list[MouseButton] = []
        self._pointer: PointerMoved | None = None
        self._menu_keys = MenuKeys(self)
        self._borrower: QWidget | None = None
        self._from_gamepad = False
        application = QApplication.instance()
        assert isinstance(application, QApplication)
        application.focusChanged.connect(self._on_focus_moved)

    def key_pressed(self, event: QKeyEvent) -> None:
        if self._from_gamepad or self.text.pastes(event):
            return
        if not event.isAutoRepeat():
            stroke = Stroke.of(event)
            self._keyboard.press(stroke)
            self._notice_layout(stroke)
        self.text.key_pressed(event)

    def key_released(self, event: QKeyEvent) -> None:
        if self._keyboard.is_toggle(stroke := Stroke.of(event)):
            self._keyboard.press(stroke)
        elif not event.isAutoRepeat():
            self._keyboard.release(stroke)

    def send_layout(self) -> None:
        """Tell the game what is printed on the keys, if that has changed."""
        if (layout := system_layout()) != self._layout:
            self._layout = layout
            self._send(LayoutChanged(layout))

    def pointer_moved(self, point: QPointF) -> None:
        moved = PointerMoved(point.x(), point.y())
        if moved != self._pointer:
            self._pointer = moved
            self._send(moved)

    def button_pressed(self, event: QMouseEvent) -> None:
        button = _BUTTONS.get(event.button())
        if button is None or button in self._buttons or self._layer.is_solid_at(event.position().toPoint()):
            return
        self._view.setFocus(Qt.FocusReason.MouseFocusReason)
        self.pointer_moved(event.position())
        self._buttons.append(button)
        self._send(MouseButtonChanged(button, True))

    def button_released(self, event: QMouseEvent) -> None:
        button = _BUTTONS.get(event.button())
        if button is not None and button in self._buttons:
            self._buttons.remove(button)
            self._send(MouseButtonChanged(button, False))
        if self._borrower is not None:
            QTimer.singleShot(0, self, self._take_keyboard_back)

    def wheel_turned(self, event: QWheelEvent) -> None:
        turn = _turn_of(event)
        if not turn.isNull() and not self._layer.is_solid_at(event.position().toPoint()):
            self.pointer_moved(event.position())
            self._send(WheelTurned(-turn.x() / _NOTCH, turn.y() / _NOTCH))

    def gamepad_event(self, event: InputEvent) -> None:
        """Pass on what a gamepad did. While a menu has the keyboard, the D-pad and A work the menu."""
        if isinstance(event, GamepadButtonChanged) and event.down:
            if not self.focused:
                return
            if event.button in _MENU_BUTTONS and self._menu_has_keyboard():
                self._from_gamepad = True
                try:
                    send_key(_MENU_BUTTONS[event.button], True)
                    send_key(_MENU_BUTTONS[event.button], False)
                finally:
                    self._from_gamepad = False
                return
        self._send(event)

    def set_focused(self, focused: bool) -> None:
        """Say whether the view's window is in front."""
        if focused != self.focused:
            self.focused = focused
            self._release_all()
            self._send(FocusChanged(focused))
            if focused:
                self.send_layout()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        kind = event.type()
        if isinstance(event, QKeyEvent) and kind == QEvent.Type.KeyRelease:
            if not event.isAutoRepeat():
                self._keyboard.release(Stroke.of(event))
        elif isinstance(event, QMouseEvent | QWheelEvent) and self._view.isVisible():
            point = self._view.mapFrom(self._view.window(), event.position())
            is_dragging = kind == QEvent.Type.MouseMove and event.buttons() != Qt.MouseButton.NoButton
            if kind == QEvent.Type.MouseButtonRelease and isinstance(event, QMouseEvent):
                self.button_released(event)
            elif not is_dragging:
                self._layer.aim(point.toPoint())
            if kind == QEvent.Type.MouseMove and (
                self._buttons or (not is_dragging and self._view.rect().contains(point.toPoint()))
            ):
                self.pointer_moved(point)
        return False

    def _notice_layout(self, stroke: Stroke) -> None:
        """Qt does not announce a change of layout on every system, but a key then has another symbol."""
        if stroke.code is not None and not stroke.shifted and self._symbols.get(stroke.code) != stroke.symbol:
            self._symbols[stroke.code] = stroke.symbol
            self.send_layout()

    def _release_all(self) -> None:
        self._keyboard.release_all()
        self.text.forget()
        while self._buttons:
            self._send(MouseButtonChanged(self._buttons.pop(0), False))

    def _in_overlay(self, widget: QWidget | None) -> bool:
        while widget is not None and widget is not self._layer:
            widget = widget.parentWidget()
        return widget is not None

    def _menu_has_keyboard(self) -> bool:
        return self._in_overlay(QApplication.focusWidget()) and self._borrower is None

    def _on_focus_moved(self, old: QWidget | None, new: QWidget | None) -> None:
        if not isValid(self._layer):
            return
        self._borrower = None
        if new is self._view:
            return
        if new is not None and self._layer.isAncestorOf(new):
            new.installEventFilter(self._menu_keys)
            # A HUD's button has the keyboard only while it is clicked: Space must go on meaning "jump".
            clicked = new.underMouse() and QApplication.mouseButtons() != Qt.MouseButton.NoButton
            if old is self._view and clicked and isinstance(new, QAbstractButton | QAbstractSlider):
                self._borrower = new
                return
        self._release_all()
        if QApplication.activePopupWidget() is not None:
            self.key_repeat.forget()
        if new is None:
            QTimer.singleShot(0, self, self._claim_lost_keyboard)

    def _take_keyboard_back(self) -> None:
        if self._borrower is not None:
            self._view.setFocus(Qt.FocusReason.OtherFocusReason)

    def _claim_lost_keyboard(self) -> None:
        """Take the keyboard when the widget that had it was hidden or deleted."""
        if self._view.isVisible() and self._view.window().focusWidget() is None:
            self._view.setFocus(Qt.FocusReason.OtherFocusReason)
