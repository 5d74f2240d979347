"""Qt widgets over the game."""

from __future__ import annotations

import inspect
from collections.abc import Callable, Coroutine
from contextvars import ContextVar
from typing import Any, Concatenate, ParamSpec, TypeVar

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QWidget

from tickwright.core.errors import TickwrightError
from tickwright.game.game import Game
from tickwright.link.port import Port
from tickwright.ui.menus import move_focus
from tickwright.ui.routine import OverlayRoutine, Pending

T = TypeVar("T")
P = ParamSpec("P")

building: ContextVar[tuple[Port, QWidget] | None] = ContextVar("building", default=None)
"""The game and the parent of the overlay that is being made."""


class Overlay(QWidget):
    """A transparent widget over the game. List a subclass in `game.json`, as `"overlays": ["hud:Hud"]`.

    The window makes it with no arguments, keeps it as large as the game's picture, and shows it unless it
    hid itself. It runs on the UI thread, usually in another process than the game, so it never holds the
    game: it reads snapshots and sends commands.

    Input that none of its widgets takes reaches the game. The keyboard is the game's until a widget is
    given it with `setFocus()`, and goes back when that widget is hidden. What an overlay raises is logged
    with its file and line, and the game goes on.
    """

    def __init__(self, parent: QWidget | None = None) -> None:
        port, layer = building.get() or (_port_above(parent), None)
        super().__init__(parent or layer)
        # Mangled names, because subclasses are free to use `_port` and the like.
        self.__port = port
        self.__waiting: list[Callable[[], None]] | None = None if layer is None else []
        self.__cancels: list[Callable[[], None]] = []
        self.__routines: dict[OverlayRoutine[Any], None] = {}
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)

    def watch(self, kind: type[T], handler: Callable[[T], object]) -> None:
        """Call `handler` with the newest snapshot of exactly this type from any ViewState, as it changes.

        It starts with the current one, if there is one: at once, or when `__init__` has returned.
        """
        if not isinstance(kind, type) or not callable(handler):
            raise TypeError(f"watch takes a snapshot's class and a function, not {kind!r} and {handler!r}")
        if self.__waiting is None:
            self.__cancels.append(self.__game().watch(kind, handler))
        else:
            self.__waiting.append(lambda: self.watch(kind, handler))

    def value(self, kind: type[T]) -> T | None:
        """Return the newest snapshot of exactly this type, or None if the game has published none."""
        return self.__game().value(kind)

    def post(self, command: Callable[Concatenate[Game, P], object], *data: P.args, **_: P.kwargs) -> None:
        """Have the game call `command(game, *data)` in its next frame. `command` is a `@tw.command`."""
        _refuse_keywords(_)
        self.__game().post(command, *data)

    def enqueue(self, event: object) -> None:
        """Have the game deliver an event to its subscribers in its next frame."""
        self.__game().enqueue(event)

    def invoke_async(
        self, command: Callable[Concatenate[Game, P], T], *data: P.args, **_: P.kwargs
    ) -> Pending[T]:
        """Like `post`. Awaited in a routine, it gives what the command returned, or raises what it raised."""
        _refuse_keywords(_)
        return Pending(self.__game().invoke(command, *data))

    def start_routine(self, coroutine: Coroutine[Any, Any, T]) -> OverlayRoutine[T]:
        """Run a coroutine on the UI thread, at once up to its first `await`. It ends with the overlay."""
        if not inspect.iscoroutine(coroutine):
            raise TypeError(
                f"start_routine takes a coroutine, as in start_routine(self.load()), not {coroutine!r}"
            )
        routine = OverlayRoutine(coroutine, self.__game().faults)
        self.__routines[routine] = None
        routine._future.add_done_callback(lambda _: self.__routines.pop(routine))
        routine._step()
        return routine

    def focusNextPrevChild(self, next: bool) -> bool:
        """Keep Tab and the arrow keys within this overlay."""
        move_focus(self, forward=next)
        return True

    def __game(self) -> Port:
        if self.__port is None:
            raise TickwrightError(
                f'{type(self).__name__} is not over a game: list it under "overlays" in config/game.json'
            )
        return self.__port

    def _begin_overlay(self) -> None:
        waiting, self.__waiting = self.__waiting or [], None
        for watch in waiting:
            watch()

    def _end_overlay(self) -> None:
        while self.__cancels:
            self.__cancels.pop()()
        for routine in tuple(self.__routines):
            routine.cancel()


def _port_above(widget: QWidget | None) -> Port | None:
    while widget is not None and not isinstance(widget, Overlay):
        widget = widget.parentWidget()
    return None if widget is None else vars(widget)["_Overlay__port"]


def _refuse_keywords(keywords: dict[str, object]) -> None:
    if keywords:
        raise TypeError(f"a command takes its data by position, not as {next(iter(keywords))}=")
