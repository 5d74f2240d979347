"""The window's process. The player starts it, and it never outlives the game."""

from __future__ import annotations

import sys
import threading
import time
from pathlib import Path
from typing import NoReturn

from tickwright.core.child import exit_now
from tickwright.core.errors import TickwrightError
from tickwright.core.faults import logger
from tickwright.folder.modules import GameModules
from tickwright.folder.workdir import working_in
from tickwright.host.logs import log_to_terminal
from tickwright.host.tuning import give_way_to_game, short_switch_interval
from tickwright.link.peer import join_parent
from tickwright.link.socket_channel import SocketChannel
from tickwright.window.launch import Launch, show_window

ORPHAN_SECONDS = 1.0


def main() -> NoReturn:
    """Run the window. The exit status is 2 if it could not be opened, and 1 if it failed later."""
    # The game waits for this process, and taking Qt and a graphics driver apart is slow and can crash.
    log_to_terminal()
    give_way_to_game()
    channel, launch = join_parent()
    assert isinstance(launch, Launch)
    threading.Thread(target=_end_with_game, args=(channel,), name="tickwright-orphan", daemon=True).start()
    status = 0
    try:
        if launch.folder is not None:
            GameModules.open(launch.folder)
        if launch.import_path is not None:
            sys.path.append(str(launch.import_path))
        from tickwright.window.app import on_fatal_error

        folder = launch.folder or launch.import_path or Path()
        with on_fatal_error(_give_up), short_switch_interval(), working_in(folder):
            show_window(channel, launch)
    except TickwrightError as error:
        logger.error("%s", error)
        status = 2
    except Exception:
        logger.exception("The window failed")
        status = 1
    channel.close()
    exit_now(status)


def _give_up(cause: str) -> NoReturn:
    """End before Qt calls C's `exit`, which can crash or hang while other threads draw."""
    logger.error("%s", cause)
    exit_now(1)


def _end_with_game(channel: SocketChannel) -> None:
    """End the process after the game, even if an overlay keeps the UI thread from noticing."""
    channel.disconnected.wait()
    time.sleep(ORPHAN_SECONDS)
    exit_now(0)


if __name__ == "__main__":
    main()
