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
from tickwright.editor.play.host import PlayHost
from tickwright.folder.workdir import working_in
from tickwright.host.logs import LogHandler
from tickwright.host.session import Session
from tickwright.link.peer import join_parent


def _write_to_console(text: str, level: str) -> None:
    line = f"{messages.RECORD}{level}{messages.FIELD}{text}".replace("\n", messages.LINE_BREAK)
    with contextlib.suppress(OSError):
        os.write(1, f"{line}\n".encode(errors="backslashreplace"))


def main() -> NoReturn:
    """Play what the editor has asked for. It ends by `exit_now`, so that no thread of the game lingers."""
    channel, request_file = join_parent()
    faulthandler.enable(all_threads=False)
    logger.addHandler(LogHandler(_write_to_console))
    logger.setLevel(logging.INFO)
    logger.propagate = False
    request = msgspec.msgpack.decode(Path(request_file).read_bytes(), type=messages.PlayRequest)
    with working_in(Path(request.folder)):
        try:
            session = PlayHost(request, channel).session
        except TickwrightError as error:
            logger.error("%s", error)
            exit_now(messages.NOT_LOADED)
        session.on_stuck = lambda: exit_now(messages.FAILED)
        session.start()
        session.join()
        exit_now(_report(session))


def _report(session: Session) -> int:
    error = session.error
    if error is None or isinstance(error, KeyboardInterrupt):
        return messages.QUIT
    if isinstance(error, SystemExit):
        logger.info("The game called sys.exit(%s).", "" if error.code is None else repr(error.code))
        return messages.QUIT
    if isinstance(error, TickwrightError) and not origin_of(error):
        logger.error("%s", error)
    else:
        session.runtime.faults.report(error, "The game" if session.has_loaded else "Loading the game")
    return messages.FAILED if session.has_loaded else messages.NOT_LOADED


if __name__ == "__main__":
    main()
