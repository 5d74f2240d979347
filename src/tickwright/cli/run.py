"""`tickwright run`."""

from __future__ import annotations

from dataclasses import replace
from typing import Annotated

import typer

from tickwright.cli import flags
from tickwright.core.terminal import say
from tickwright.host.session import Session
from tickwright.window.player import Hook, PlayOptions, play_folder

Watch = Annotated[
    bool, typer.Option("--watch", help="Reload scripts, art, sounds and maps as they are saved.")
]
Web = Annotated[bool, typer.Option("--web", help="Export it for the web, and serve that to your browser.")]


@flags.with_player_flags
def run(folder: flags.Folder, options: PlayOptions, watch: Watch = False, web: Web = False) -> None:
    """Play a game folder."""
    if web:
        if watch or replace(options, seed=None, renderer=None) != PlayOptions():
            raise typer.BadParameter("it goes only with --seed and --renderer.", param_hint="--web")
        from tickwright.cli.web import run_in_browser  # an exported game cannot export

        return run_in_browser(folder, options.seed, options.renderer)
    hooks: list[Hook] = [summarize] if options.headless else []
    if watch:
        from tickwright.reload.reloader import reload_on_save  # an exported game has no hot reload

        hooks.append(reload_on_save)
        options = replace(options, decorate="tickwright.window.game_window:follow_reloads")
    raise typer.Exit(play_folder(folder, options, *hooks))


def summarize(session: Session) -> None:
    """Have a headless run say what it did, as there was nothing to see."""

    def summary() -> None:
        game, errors = session.game, session.runtime.faults.count
        if session.loop.frames:
            say(
                f"{game.settings.title}: ran {_count(session.loop.frames, 'frame')} and "
                f"{_count(game.time.step_count, 'fixed step')} "
                f"({game.time.total_time:.2f} s of game time) with {_count(errors, 'error')}."
            )

    session.on_finish.append(summary)


def _count(number: int, noun: str) -> str:
    return f"{number or 'no'} {noun}{'' if number == 1 else 's'}"
