"""`tickwright demo`."""

from __future__ import annotations

from dataclasses import replace
from pathlib import Path

import typer

from tickwright.cli import flags
from tickwright.cli.run import summarize
from tickwright.core.faults import logger
from tickwright.core.terminal import say
from tickwright.host.session import Session
from tickwright.pacing.pacer import DueFrame
from tickwright.window import display
from tickwright.window.player import PlayOptions, play_folder

FOLDER = Path(__file__).parent.parent / "demo" / "game"
PICTURE = "tickwright-demo.png"


@flags.with_player_flags
def demo(options: PlayOptions) -> None:
    """Play the bundled game. With no display it plays itself and saves a picture."""
    if not options.headless:
        if not (problem := display.display_problem()):
            raise typer.Exit(play_folder(FOLDER, options))
        logger.info("The demo plays itself without a window, as %s.", problem)
    picture = options.screenshot or Path(PICTURE)
    status = play_folder(FOLDER, replace(options, headless=True, screenshot=picture), _autoplay, summarize)
    if picture.exists():
        say(f"Saved a picture of the last frame: {picture.absolute()}")
    raise typer.Exit(status)


def _autoplay(session: Session) -> None:
    """If the game has `scripts/autoplay.py`, let its generator `autoplay(driver)` act before each frame."""
    from tickwright.testing import Driver

    game, loop = session.game, session.loop
    folder = session.runtime.folder
    if folder is None or not folder.modules.provides("autoplay"):
        return

    def begin() -> None:
        driver = Driver(game)
        moves = folder.resolve("autoplay:autoplay")(driver)

        def play_frame(due: DueFrame) -> None:
            driver.settle()
            session.runtime.faults.call(next, moves, None)
            loop.tick(*due)

        loop.on_due = play_frame

    session.on_load.append(begin)
