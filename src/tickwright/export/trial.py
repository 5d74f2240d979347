"""The process in which an export tries a game: its first frame, its window and its overlays, unseen."""

import os
import sys
from typing import NoReturn

from tickwright.core.errors import TickwrightError
from tickwright.core.faults import logger
from tickwright.host.session import Session
from tickwright.window.player import BAD_INPUT, PlayOptions, play_folder


def main() -> NoReturn:
    """Play the folder that is the argument. The author's saves and recordings are left alone."""
    os.environ["QT_QPA_PLATFORM"] = "offscreen"
    options = PlayOptions(
        frames=1, renderer="cpu", mute=True, seed=0, flight_recorder=False, keep_saves=False
    )
    try:
        sys.exit(play_folder(sys.argv[1], options, _wait_for_window))
    except TickwrightError as error:
        logger.error("%s", error)
        sys.exit(BAD_INPUT)


def _wait_for_window(session: Session) -> None:
    """A game starts without a window that is slow to open, and would end before its overlays were made."""

    def wait(_profile: object) -> None:
        link = session.link
        while link and not (link.ready.wait(0.02) or session.loop.stopping or session.game.is_quitting):
            session.loop.run_calls()

    session.loop.after_frame.append(wait)


if __name__ == "__main__":
    main()
