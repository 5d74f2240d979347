"""The engine's log as it reads in a terminal or the editor's console."""

from __future__ import annotations

import logging
import os
import sys
import traceback
from collections.abc import Callable

from tickwright.core.errors import AssetError, ConfigError
from tickwright.core.faults import is_game_code, logger
from tickwright.core.terminal import as_text, tolerate_any_text

FULL_TRACEBACKS = "TICKWRIGHT_DEBUG"
"""The environment variable that keeps the engine's own frames in tracebacks."""

_COLOURS = {"note": 36, "warning": 33, "error": 31}


class LogHandler(logging.Handler):
    """Gives `write` each record's text, with the game's own part of its traceback, and its level.

    The level is "error", "warning" or "note".
    """

    def __init__(self, write: Callable[[str, str], object]) -> None:
        super().__init__()
        self._write = write

    def emit(self, record: logging.LogRecord) -> None:
        number, error = record.levelno, record.exc_info[1] if record.exc_info else None
        level = "error" if number >= logging.ERROR else "warning" if number >= logging.WARNING else "note"
        try:
            frames = "" if error is None else as_text(_describe_frames(error))
            self._write(f"{record.getMessage()}\n{frames}".rstrip(), level)
        except Exception:
            self.handleError(record)


def write_to_terminal(text: str, level: str) -> None:
    """Write a line such as "error: ..." to standard error."""
    if sys.stderr:
        is_coloured = sys.stderr.isatty() and not os.environ.get("NO_COLOR")
        label = f"\x1b[1;{_COLOURS[level]}m{level}:\x1b[0m" if is_coloured else f"{level}:"
        print(f"{label} {text}\n", end="", file=sys.stderr, flush=True)


def log_to_terminal() -> None:
    """Show the engine's log on standard error, unless the program has set up logging of its own."""
    tolerate_any_text()
    if not logger.hasHandlers():
        logger.addHandler(LogHandler(write_to_terminal))
        logger.setLevel(logging.INFO)
        logger.propagate = False


def _describe_frames(error: BaseException) -> str:
    """Return the game's own part of an error's traceback. An error with no such part is shown whole."""
    if os.environ.get(FULL_TRACEBACKS):
        return "".join(traceback.format_exception(error))
    if isinstance(error, AssetError | ConfigError):
        return ""
    if isinstance(error, SyntaxError):
        return "".join(traceback.format_exception_only(error)[:-1])
    own = _own_frames(error)
    if not own:
        return "".join(traceback.format_exception(error))
    cause = error.__cause__ or (None if error.__suppress_context__ else error.__context__)
    if cause is not None and (earlier := _own_frames(cause)):
        own += f"  after {type(cause).__name__}: {cause}\n{earlier}"
    return own


def _own_frames(error: BaseException) -> str:
    frames = [frame for frame in traceback.extract_tb(error.__traceback__) if is_game_code(frame.filename)]
    return "".join(traceback.StackSummary.from_list(frames).format())
