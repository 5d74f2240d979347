"""`tickwright demo`."""

from __future__ import annotations

from pathlib import Path
from typing import TYPE_CHECKING

import typer

from tickwright.cli import flags
from tickwright.cli.run import summarize
from tickwright.core.faults import logger
from tickwright.core.terminal import say
from tickwright.game.runtime import runtime_of

if TYPE_CHECKING:
    from tickwright.host.session import Session
    from tickwright.pacing.pacer import DueFrame

FOLDER = Path(__file__).parent.parent / "demo" / "game"
PICTURE = "tickwright-demo.png"


def demo(
    headless: flags.Headless = False,
    frames: flags.Frames = None,
    renderer: flags.Renderer = None,
    single_process: flags.SingleProcess = False,
    mute: flags.Mute = False,
    seed: flags.Seed = None,
    screenshot: flags.Screenshot = None,
    report: flags.Report = None,
    trace: flags.Trace = None,
    record: flags.Record = None,
    no_flight_recorder: flags.NoFlightRecorder = False,
) -> None:
    """Play the bundled game. With no display it plays itself and saves a picture."""
    from tickwright.window.display import display_problem
    from tickwright.window.player import PlayOptions, play_folder

    if not headless and (problem := display_problem()):
        logger.info("The demo plays itself without a window, as %s.", problem)
        headless = True
    if headless and screenshot is None:
        screenshot = Path(PICTURE)
    options = PlayOptions(
        headless=headless,
        frames=frames,
        renderer=renderer,
        single_process=single_process,
        mute=mute,
        seed=seed,
        screenshot=screenshot,
        report=report,
        trace=trace,
        record=record,
        flight_recorder=not no_flight_recorder,
    )
    status = play_folder(FOLDER, options, *([_autoplay, summarize] if headless else []))
    if headless and screenshot is not None and screenshot.exists():
        say(f"Saved a picture of the last frame: {screenshot.absolute()}")
    raise typer.Exit(status)


def _autoplay(session: Session) -> None:
    """If the game has `scripts/autoplay.py`, let its generator `autoplay(driver)` act before each frame."""
    from tickwright.testing import Driver

    game, loop = session.game, session.loop
    folder = runtime_of(game).folder
    if folder is None or not folder.modules.provides("autoplay"):
        return

    def begin() -> None:
        driver = Driver(game)
        moves = folder.resolve("autoplay:autoplay")(driver)

        def play_frame(due: DueFrame) -> None:
            driver.settle()
            runtime_of(game).faults.call(next, moves, None)
            loop.tick(*due)

        loop.on_due = play_frame

    session.on_load.append(begin)
