"""The program of an exported game: `tickwright run` and `tickwright replay`, with the folder filled in."""

import argparse
import functools
import importlib
import multiprocessing
import sys
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NoReturn, get_args

from tickwright.core.child import CHILD_FLAG, exported_program
from tickwright.core.terminal import tolerate_any_text
from tickwright.export.layout import GAME

_FOR_AUTHORS = ("folder", "watch", "web")


def main() -> NoReturn:
    """Be the game, or one of the processes that the game starts."""
    multiprocessing.freeze_support()
    if len(sys.argv) > 2 and sys.argv[1] == CHILD_FLAG and sys.argv[2].startswith("tickwright."):
        module = importlib.import_module(sys.argv[2])
        del sys.argv[1:3]
        sys.exit(module.main())
    program = Path(exported_program() or sys.executable).resolve()
    play(program.parent / GAME, sys.argv[1:], program.name)


def play(folder: Path, arguments: Sequence[str], name: str) -> NoReturn:
    """Run the command line of the game in `folder`, whose program is called `name`."""
    import typer

    from tickwright.cli.app import run_command
    from tickwright.cli.replay import replay
    from tickwright.cli.run import run

    command, about = run, f"Play the game. '{name} replay FILE' shows a recording of it."
    if arguments and arguments[0] == "replay":
        command, about, name, arguments = replay, str(replay.__doc__), f"{name} replay", arguments[1:]
    tolerate_any_text()
    parser = _parser_for(command, name, about)
    options = vars(parser.parse_args(arguments))

    def call() -> None:
        try:
            command(folder=folder, **options)
        except typer.Exit as ending:
            sys.exit(ending.exit_code)

    run_command(call)


def _parser_for(command: Callable[..., None], name: str, about: str) -> argparse.ArgumentParser:
    """Read a command's declaration. Typer itself parses with pydantic, which would add 3 MB to every game."""
    from tickwright.cli.flags import parameters_of

    parser = argparse.ArgumentParser(name, description=about.replace("%", "%%"), allow_abbrev=False)
    for parameter in parameters_of(command, without=_FOR_AUTHORS):
        kind, declared = get_args(parameter.annotation)
        details: dict[str, Any] = {"help": declared.help.replace("%", "%%"), "action": "store_true"}
        if kind is not bool:
            read = functools.partial(_read, (*get_args(kind), kind)[0], declared)
            details |= {"action": "store", "type": read, "metavar": declared.metavar}
        if parameter.default is parameter.empty:
            parser.add_argument(parameter.name, **details)
        else:
            flag = declared.default if isinstance(declared.default, str) else f"--{parameter.name}"
            parser.add_argument(flag, dest=parameter.name, default=parameter.default, **details)
    return parser


def _read(kind: type, declared: Any, text: str) -> object:
    import typer

    try:
        value = kind(text)
        if declared.min is not None and value < declared.min:
            raise argparse.ArgumentTypeError(f"{text} is less than {declared.min}")
        return declared.callback(value) if declared.callback else value
    except ValueError:
        raise argparse.ArgumentTypeError(f"{text!r} is not a valid number") from None
    except typer.BadParameter as error:
        raise argparse.ArgumentTypeError(error.message) from None


if __name__ == "__main__":
    main()
