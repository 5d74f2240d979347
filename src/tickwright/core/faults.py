"""Errors of game code: each is logged once, with the game's own file and line, and the frame goes on."""

import logging
import os
import sys
import sysconfig
import traceback
from collections.abc import Callable, Iterable
from functools import lru_cache, partial
from pathlib import Path
from types import CodeType, CoroutineType, FrameType

from tickwright.core.errors import Cancelled
from tickwright.core.terminal import as_text


def _keep_as_text(record: logging.LogRecord) -> bool:
    """Messages quote paths and errors from anywhere. Whichever handler shows them, no terminal obeys them."""
    message = record.getMessage()
    if (text := as_text(message)) != message:
        record.msg, record.args = text, None
    if record.exc_info:
        record.exc_text = as_text(logging.Formatter().formatException(record.exc_info))
    return True


logger = logging.getLogger("tickwright")
logger.addFilter(_keep_as_text)

GAME_ERRORS = (Exception, Cancelled)
"""What game code may raise without ending the frame. Ctrl+C and `sys.exit` pass through."""

_ENGINE = Path(__file__).parent.parent
_BUNDLE: str | None = getattr(sys, "_MEIPASS", None)
"""Where a stand-alone build keeps Python, the engine and the libraries."""


def _spellings(*paths: str | Path) -> set[str]:
    """Return paths as they are given and as they really are. Homebrew, uv and Nix reach Python by links."""
    return {os.path.normcase(form(path)) for path in paths for form in (os.path.abspath, os.path.realpath)}


def _prefixes(*folders: str | Path) -> tuple[str, ...]:
    return tuple(folder + os.sep for folder in _spellings(*folders))


_BUNDLED_GAMES = _prefixes(_ENGINE / "demo" / "game")
_LIBRARIES = _prefixes(
    _ENGINE,
    os.path.dirname(traceback.__file__),
    *(sysconfig.get_path(kind) for kind in ("stdlib", "purelib", "platlib")),
    *(folder for folder in sys.path if os.path.basename(folder) in ("site-packages", "dist-packages")),
)


@lru_cache(maxsize=4096)
def is_game_code(filename: str) -> bool:
    """Tell whether a source file is the game's own, not the engine's or a library's."""
    if _BUNDLE is not None:  # bundled code has a relative path in tracebacks
        return os.path.isabs(filename) and not filename.startswith(_BUNDLE + os.sep)
    if filename.startswith("<"):
        return False
    return all(
        path.startswith(_BUNDLED_GAMES) or not path.startswith(_LIBRARIES) for path in _spellings(filename)
    )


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


def site_for(function: object) -> str:
    """Return the call site if a function that is being handed over has no line in the game's own code.

    When `entity.destroy` or a builtin fails later, as a callback, no traceback leads back to the game.
    """
    return "" if _own_code(function) else call_site()


def _unwrapped(function: object) -> object:
    while isinstance(function, partial):
        function = function.func
    return function


def _own_code(function: object) -> CodeType | None:
    code = getattr(_unwrapped(function), "__code__", None)
    return code if isinstance(code, CodeType) and is_game_code(code.co_filename) else None


def definition_of(function: object) -> str:
    """Return "file:line" of a function that the game defines, or ""."""
    code = _own_code(function)
    return f"{code.co_filename}:{code.co_firstlineno}" if code else ""


def name_of(function: object) -> str:
    """Return what to call a function in a message."""
    function = _unwrapped(function)
    return str(getattr(function, "__qualname__", None) or type(function).__name__)


def is_handed_on(frame: FrameType) -> bool:
    """Tell whether a frame is one in which a task or a future raises the error that ended it."""
    return frame.f_globals.get("__name__") in ("tickwright.routines.task", "concurrent.futures._base")


class Faults:
    """The one place to which a game's errors go. Hosts listen here; `count` decides the exit status."""

    def __init__(self) -> None:
        self.count = 0
        self.listeners: list[Callable[[BaseException], None]] = []

    def report(self, error: BaseException, where: str, site: str = "") -> None:
        """Log an error, unless this raising of it was logged and a task has only handed it on.

        `where` is like "Player.update on 'hero'". `site` is named if it passed through no game code.
        """
        frames = list(traceback.walk_tb(error.__traceback__))
        logged = vars(error).get("_tickwright_logged")
        vars(error)["_tickwright_logged"] = len(frames)
        if logged is None or logged > len(frames):
            origin = origin_of(error)
        else:  # each raising adds its frames to the front of the traceback that the error already has
            fresh = frames[: len(frames) - logged]
            if not fresh or is_handed_on(fresh[-1][0]):
                return
            origin = _first_in_game(reversed(fresh))
        self.count += 1
        origin = origin or (origin_of(error.__cause__) if error.__cause__ else "") or site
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

    def call(
        self, function: Callable[..., object], *args: object, owner: object = None, site: str = ""
    ) -> None:
        """Call game code and report what it raises. `owner`, as text, says whose code it is."""
        try:
            result = function(*args)
            if type(result) is CoroutineType:
                result.close()
                raise TypeError(f"{name_of(result)} is async, so it runs only if given to start_routine")
        except GAME_ERRORS as error:
            where = name_of(function) + (f" of {owner}" if owner else _on_entity(function))
            self.report(error, where, site or definition_of(function))


def _on_entity(function: object) -> str:
    """Name the entity of a script's method that was handed to the game, which does not know the script."""
    entity = getattr(getattr(_unwrapped(function), "__self__", None), "__dict__", {}).get("entity")
    return "" if entity is None else f" on {entity}"
