"""The program of an exported game: `tickwright run` and `tickwright replay`, with the folder filled in."""

import importlib
import multiprocessing
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import NoReturn

from tickwright.core.child import CHILD_FLAG
from tickwright.export.layout import GAME

_FOR_AUTHORS = ("folder", "watch")


def main() -> NoReturn:
    """Be the game, or one of the processes that the game starts."""
    multiprocessing.freeze_support()
    if len(sys.argv) > 2 and sys.argv[1] == CHILD_FLAG and sys.argv[2].startswith("tickwright."):
        module = importlib.import_module(sys.argv[2])
        del sys.argv[1:3]
        sys.exit(module.main())
    program = Path(sys.executable).resolve()
    play(program.parent / GAME, sys.argv[1:], program.name)


def play(folder: Path, arguments: Sequence[str], name: str) -> NoReturn:
    """Run the command line of the game in `folder`, whose program is called `name`."""
    from tickwright.cli.app import new_app, run_app
    from tickwright.cli.replay import replay
    from tickwright.cli.run import run

    app = new_app()
    if arguments and arguments[0] == "replay":
        app.command(help=replay.__doc__)(_with_folder(replay, folder))
        run_app(app, arguments[1:], f"{name} replay")
    app.command(help=f"Play the game. '{name} replay FILE' shows a recording of it.")(
        _with_folder(run, folder)
    )
    run_app(app, arguments, name)


def _with_folder(command: Callable[..., None], folder: Path) -> Callable[..., None]:
    from tickwright.cli.flags import parameters_of, with_parameters

    kept = parameters_of(command, without=_FOR_AUTHORS)
    return with_parameters(lambda **options: command(folder=folder, **options), kept)
