"""The engine's log as it reads in a terminal."""

from __future__ import annotations

import logging
import os
import sys
import traceback
from typing import TextIO

from tickwright.core.errors import AssetError, ConfigError
from tickwright.core.faults import is_game_code, logger
from tickwright.core.terminal import as_text, tolerate_any_text

FULL_TRACEBACKS = "TICKWRIGHT_DEBUG"
"""The environment variable that keeps the engine's own frames in tracebacks."""

_COLOURS = {logging.WARNING: 33, logging.ERROR: 31, logging.CRITICAL: 31}


class TerminalHandler(logging.Handler):
    """Writes "error: ..." lines to standard error, with only the game's own frames in tracebacks."""

    def emit(self, record: logging.LogRecord) -> None:
        stream: TextIO | None = sys.stderr
        if stream is None:
            return
        try:
            stream.write(self._render(record, stream.isatty() and not os.environ.get("NO_COLOR")))
            stream.flush()
        except Exception:
            self.handleError(record)

    def _render(self, record: logging.LogRecord, coloured: bool) -> str:
        label = f"{record.levelname.lower()}:" if record.levelno >= logging.WARNING else "note:"
        if coloured:
            label = f"\x1b[1;{_COLOURS.get(record.levelno, 36)}m{label}\x1b[0m"
        error = record.exc_info[1] if record.exc_info else None
        return f"{label} {record.getMessage()}\n{'' if error is None else as_text(describe_frames(error))}"


def log_to_terminal() -> None:
    """Show the engine's log on standard error, unless the program has set up logging of its own."""
    tolerate_any_text()
    if not logger.hasHandlers():
        logger.addHandler(TerminalHandler())
        logger.setLevel(logging.INFO)
        logger.propagate = False


def describe_frames(error: BaseException) -> str:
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
