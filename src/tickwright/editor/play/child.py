"""The game's process in play mode. The editor starts it, and it never outlives the editor."""

from __future__ import annotations

import contextlib
import faulthandler
import logging
import os
from pathlib import Path
from typing import NoReturn

import msgspec

from tickwright.core.child import exit_now
from tickwright.core.errors import TickwrightError
from tickwright.core.faults import logger, origin_of
from tickwright.editor.play import messages
from tickwright.editor.play.director import Director
from tickwright.editor.play.output import describe_record
from tickwright.folder.workdir import working_in
from tickwright.game.runtime import runtime_of
from tickwright.link.peer import join_parent


class _ConsoleHandler(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        level, text = describe_record(record)
        line = f"{messages.RECORD}{level}{messages.FIELD}{text}".replace("\n", messages.LINE_BREAK)
        with contextlib.suppress(OSError):
            os.write(1, f"{line}\n".encode(errors="backslashreplace"))


def main() -> NoReturn:
    """Play what the editor has ordered."""
    # Threads that the game has started must not keep the process.
    channel, order_file = join_parent()
    faulthandler.enable(all_threads=False)
    logger.addHandler(_ConsoleHandler())
    logger.setLevel(logging.INFO)
    logger.propagate = False
    order = msgspec.msgpack.decode(Path(order_file).read_bytes(), type=messages.Order)
    with working_in(Path(order.folder)):
        try:
            director = Director(order, channel)
        except TickwrightError as error:
            logger.error("%s", error)
            exit_now(messages.NOT_LOADED)
        session = director.session
        session.on_stuck = lambda: exit_now(messages.FAILED)
        session.start()
        session.join()
        exit_now(_report(director, session.error))


def _report(director: Director, error: BaseException | None) -> int:
    if error is None or isinstance(error, KeyboardInterrupt):
        return messages.QUIT
    if isinstance(error, SystemExit):
        logger.info("The game called sys.exit(%s).", "" if error.code is None else repr(error.code))
        return messages.QUIT
    if isinstance(error, TickwrightError) and not origin_of(error):
        logger.error("%s", error)
    else:
        runtime_of(director.game).faults.report(
            error, "The game" if director.has_loaded else "Loading the game"
        )
    return messages.FAILED if director.has_loaded else messages.NOT_LOADED


if __name__ == "__main__":
    main()
