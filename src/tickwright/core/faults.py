"""Errors of game code: each is logged once, with the game's own file and line, and the frame goes on."""

import logging
import os
import sys
import sysconfig
import traceback
from collections.abc import Callable, Iterable
from pathlib import Path
from types import FrameType

from tickwright.core.errors import Cancelled

logger = logging.getLogger("tickwright")

GAME_ERRORS = (Exception, Cancelled)
"""What game code may raise without ending the frame. Ctrl+C and `sys.exit` pass through."""

_ENGINE = Path(__file__).parent.parent
_BUNDLED_GAMES = (str(_ENGINE / "demo" / "game"),)
_BUNDLE: str | None = getattr(sys, "_MEIPASS", None)
"""Where a stand-alone build keeps Python, the engine and the libraries."""
_LIBRARIES = (
    str(_ENGINE) + os.sep,
    "<",
    *(sysconfig.get_path(kind) + os.sep for kind in ("stdlib", "purelib", "platlib")),
)


def is_game_code(filename: str) -> bool:
    """Tell whether a source file is the game's own, not the engine's or a library's."""
    if _BUNDLE is not None:  # bundled code has a relative path in tracebacks
        return os.path.isabs(filename) and not filename.startswith(_BUNDLE + os.sep)
    return filename.startswith(_BUNDLED_GAMES) or not filename.startswith(_LIBRARIES)


def _first_in_game(frames: Iterable[tuple[FrameType, int]]) -> str:
    for frame, line in frames:
        if is_game_code(frame.f_code.co_filename):
            return f"{frame.f_code.co_filename}:{line}"
    return ""


def origin_of(error: BaseException) -> str:
    """Return "file:line" of the innermost game code that an error passed through, or ""."""
    if isinstance(error, SyntaxError) and error.filename:
        return f"{error.filename}:{error.lineno}"
    return _first_in_game(reversed(list(traceback.walk_tb(error.__traceback__))))


def call_site(frame: FrameType | None = None) -> str:
    """Return "file:line" of the innermost game code on a stack (this thread's by default), or ""."""
    return _first_in_game(traceback.walk_stack(frame or sys._getframe()))


def name_of(function: object) -> str:
    """Return what to call a function in a message."""
    return str(getattr(function, "__qualname__", None) or type(function).__name__)


class Faults:
    """The one place to which a game's errors go. Hosts listen here; `count` decides the exit status."""

    def __init__(self) -> None:
        self.count = 0
        self.listeners: list[Callable[[BaseException], None]] = []

    def report(self, error: BaseException, where: str) -> None:
        """Log an error, unless it has been logged before. `where` is like "Player.update on 'hero'"."""
        if getattr(error, "_tickwright_logged", False):
            return
        vars(error)["_tickwright_logged"] = True
        self.count += 1
        origin = origin_of(error)
        logger.error(
            "%s failed%s: %s: %s",
            where,
            f" at {origin}" if origin else "",
            type(error).__name__,
            error,
            exc_info=error,
        )
        for listener in tuple(self.listeners):
            listener(error)

    def call(self, function: Callable[..., object], *args: object, owner: object = None) -> None:
        """Call game code and report what it raises. `owner`, as text, says whose code it is."""
        try:
            function(*args)
        except GAME_ERRORS as error:
            self.report(error, name_of(function) + (f" of {owner}" if owner else ""))
