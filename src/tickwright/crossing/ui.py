"""The game's side of its window."""

from __future__ import annotations

import itertools
from collections.abc import Callable
from typing import Any, Protocol, TypeVar, TypeVarTuple

from tickwright.core.faults import Faults, name_of, site_for
from tickwright.core.sealed import Sealed
from tickwright.crossing.commands import command

T = TypeVar("T")
Args = TypeVarTuple("Args")


class UiThread(Protocol):
    """What a host puts behind `game.ui` when there is a window. No method blocks."""

    def check(self, function: Callable[..., object]) -> None:
        """Raise `TypeError` if the UI thread cannot be asked to call `function`."""

    def call(self, function: Callable[..., object], args: tuple[object, ...], key: int | None = None) -> None:
        """Call `function` on the UI thread. A call that still waits under the same key is replaced."""

    def forget(self, key: int) -> None:
        """Drop the call that waits under `key`, if there is one."""

    def show(self, snapshot: object) -> None:
        """Make `snapshot` the newest of its type, for overlays."""


class UiLink:
    """The inside of `game.ui`. A host attaches its window here."""

    def __init__(self, faults: Faults) -> None:
        self.thread: UiThread | None = None
        self.keys = itertools.count(1)
        """Numbers for `UiThread.call`."""
        self._faults = faults
        self._snapshots: dict[type, Any] = {}

    def attach(self, thread: UiThread) -> None:
        self.thread = thread
        for snapshot in tuple(self._snapshots.values()):
            thread.show(snapshot)

    def call(self, function: Callable[..., object], args: tuple[object, ...], key: int | None = None) -> None:
        if self.thread is None:
            self._faults.call(function, *args, site=site_for(function))
        else:
            self.thread.call(function, args, key)

    def show(self, snapshot: object) -> None:
        self._snapshots[type(snapshot)] = snapshot
        if self.thread is not None:
            self.thread.show(snapshot)

    def snapshot(self, kind: type[T]) -> T | None:
        """Return the newest snapshot of exactly this type from any ViewState, or None."""
        return self._snapshots.get(kind)


class Ui(Sealed):
    """The way from the game to the UI thread. It is `game.ui`, and works with no window too."""

    def __init__(self, link: UiLink, title: str) -> None:
        self._link = link
        self._title = title
        self._fullscreen = False

    def post(self, function: Callable[[*Args], object], *args: *Args) -> None:
        """Run `function(*args)` on the UI thread, or at once where there is no UI. Safe from any thread.

        When the window has its own process, `function` must be a module-level function and `args` must
        be data; anything else raises `TypeError`. What the function raises is logged.
        """
        if not callable(function):
            raise TypeError(f"game.ui.post takes a function and its arguments, not a {name_of(function)}")
        self._link.call(function, args)

    @property
    def title(self) -> str:
        """The window's title. It starts as the `title` setting; a change shows after the frame."""
        return self._title

    @title.setter
    def title(self, title: str) -> None:
        if not isinstance(title, str):
            raise TypeError(f"the title must be text, not {title!r}")
        self._title = title

    @property
    def fullscreen(self) -> bool:
        """Whether the window fills the screen. A change acts after the frame."""
        return self._fullscreen

    @fullscreen.setter
    def fullscreen(self, fullscreen: bool) -> None:
        self._fullscreen = bool(fullscreen)


@command
def set_fullscreen(game: Any, fullscreen: bool) -> None:
    """Tell the game what the player did to the window. As a command, it is recorded."""
    game.ui.fullscreen = fullscreen
