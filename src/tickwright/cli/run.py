"""`tickwright run`."""

from __future__ import annotations

from typing import TYPE_CHECKING, Annotated

import typer

from tickwright.cli import flags
from tickwright.core.terminal import say
from tickwright.game.runtime import runtime_of

if TYPE_CHECKING:
    from tickwright.host.session import Session

Watch = Annotated[
    bool, typer.Option("--watch", help="Reload scripts, art, sounds and maps as they are saved.")
]


def run(
    folder: flags.Folder,
    headless: flags.Headless = False,
    frames: flags.Frames = None,
    renderer: flags.Renderer = None,
    single_process: flags.SingleProcess = False,
    mute: flags.Mute = False,
    watch: Watch = False,
    seed: flags.Seed = None,
    screenshot: flags.Screenshot = None,
    report: flags.Report = None,
    trace: flags.Trace = None,
    record: flags.Record = None,
    no_flight_recorder: flags.NoFlightRecorder = False,
) -> None:
    """Play a game folder."""
    from tickwright.window.player import Hook, PlayOptions, play_folder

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
        decorate="tickwright.ui.reloading:decorate" if watch else None,
    )
    hooks: list[Hook] = [summarize] if headless else []
    if watch:
        from tickwright.reload.reloader import reload_on_save

        hooks.append(reload_on_save)
    raise typer.Exit(play_folder(folder, options, *hooks))


def summarize(session: Session) -> None:
    """Have a headless run say what it did, as there was nothing to see."""

    def summary() -> None:
        game, errors = session.game, runtime_of(session.game).faults.count
        if session.loop.frames:
            say(
                f"{game.settings.title}: ran {_count(session.loop.frames, 'frame')} and "
                f"{_count(game.time.step_count, 'fixed step')} "
                f"({game.time.total_time:.2f} s of game time) with {_count(errors, 'error')}."
            )

    session.on_finish.append(summary)


def _count(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'' if number == 1 else 's'}"
