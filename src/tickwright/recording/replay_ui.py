"""`game.ui` during a replay."""

from __future__ import annotations

import contextlib
from collections.abc import Callable

from tickwright.core.faults import Faults
from tickwright.crossing.data import encode
from tickwright.crossing.names import Names, NotDataError
from tickwright.crossing.ui import UiThread
from tickwright.recording.model import UiKind


class ReplayUi:
    """Acts towards the game as its UI did in the recording, whether or not there is a `window` now."""

    def __init__(self, faults: Faults, recorded: UiKind, window: UiThread | None) -> None:
        self._faults = faults
        self._recorded = recorded
        self._window = window
        self._names = Names(trusted=True)

    def check(self, function: Callable[..., object]) -> None:
        if self._recorded == "process":
            self._names.name(function)

    def call(self, function: Callable[..., object], args: tuple[object, ...], key: int | None = None) -> None:
        if self._recorded == "none":
            self._faults.call(function, *args)
            return
        if self._recorded == "process":
            self.check(function)
            encode(args, self._names)
        if self._window is not None:
            with contextlib.suppress(NotDataError):
                self._window.call(function, args, key)

    def forget(self, key: int) -> None:
        if self._window is not None:
            self._window.forget(key)

    def show(self, snapshot: object) -> None:
        if self._window is not None:
            self._window.show(snapshot)
