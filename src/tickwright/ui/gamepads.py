"""Polls gamepads on the UI thread."""

from __future__ import annotations

from collections.abc import Callable, Mapping

from PySide6.QtCore import QObject, Qt, QTimer
from shiboken6 import isValid

from tickwright.devices.gamepads import Gamepads
from tickwright.input.events import GamepadConnected, GamepadDisconnected, InputEvent
from tickwright.input.rumble import Motors

_FIRST_MILLISECONDS = 20
_PLAYING_MILLISECONDS = 4
_LOOKING_MILLISECONDS = 250


class GamepadPoller(QObject):
    """Polls often while a gamepad is plugged in, and seldom while there is none."""

    def __init__(self, parent: QObject, deliver: Callable[[InputEvent], None]) -> None:
        super().__init__(parent)
        self._deliver = deliver
        self._gamepads: Gamepads | None = None
        self._connected: set[int] = set()
        self._timer = QTimer(self, timerType=Qt.TimerType.PreciseTimer)
        self._timer.timeout.connect(self.poll)

    def start(self) -> None:
        """Begin shortly: loading SDL takes a while, and the first picture should not wait for it."""
        self._timer.start(_FIRST_MILLISECONDS)

    def stop(self) -> None:
        if isValid(self):  # a widget that is deleted still has to let go of the pads
            self._timer.stop()
        if self._gamepads is not None:
            self._gamepads.close()
            self._gamepads = None

    def rumble(self, motors: Mapping[int, Motors]) -> None:
        if self._gamepads is not None:
            self._gamepads.rumble(motors)

    def poll(self) -> None:
        self._gamepads = self._gamepads or Gamepads()
        for event in self._gamepads.poll():
            if isinstance(event, GamepadConnected):
                self._connected.add(event.pad)
            elif isinstance(event, GamepadDisconnected):
                self._connected.discard(event.pad)
            self._deliver(event)
        interval = _PLAYING_MILLISECONDS if self._connected else _LOOKING_MILLISECONDS
        if interval != self._timer.interval():
            self._timer.setInterval(interval)
