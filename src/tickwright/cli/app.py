"""The list of commands, and what they all share: logging, plain errors and exit statuses."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Callable, Sequence
from typing import Annotated, NoReturn

import typer

from tickwright.core.errors import TickwrightError
from tickwright.core.faults import logger
from tickwright.core.terminal import say
from tickwright.host.logs import log_to_terminal

COMMANDS = (
    "demo",
    "new",
    "replay",
    "run",
    "edit",
    "view",
    "check",
    "translate",
    "export",
    "schemas",
)
"""Each is the function of that name in the module of that name. Only the one that is called is imported."""


def main(arguments: Sequence[str] | None = None) -> NoReturn:
    """Run the command line."""
    arguments = list(sys.argv[1:] if arguments is None else arguments)
    app = new_app()
    app.callback(invoke_without_command=True)(_tickwright)
    for name in [arguments[0]] if arguments and arguments[0] in COMMANDS else COMMANDS:
        app.command(name)(getattr(importlib.import_module(f"tickwright.cli.{name}"), name))
    run_command(lambda: app(list(arguments), prog_name="tickwright"))


def new_app() -> typer.Typer:
    """Return an application with no commands, whose messages are plain text."""
    return typer.Typer(
        add_completion=False,
        pretty_exceptions_enable=False,
        rich_markup_mode=None,
        context_settings={"help_option_names": ["-h", "--help"], "max_content_width": 110},
    )


def run_command(command: Callable[[], object]) -> NoReturn:
    """Run a command and exit. A `TickwrightError` becomes one message and status 2."""
    log_to_terminal()
    try:
        command()
    except TickwrightError as error:
        logger.error("%s", error)
        sys.exit(2)
    except KeyboardInterrupt:
        sys.exit(130)
    sys.exit(0)


def _tickwright(
    context: typer.Context,
    version: Annotated[bool, typer.Option("--version", help="Show the version and exit.")] = False,
) -> None:
    """A 2D game engine built around a game loop that can be trusted. Try 'tickwright demo'."""
    if version:
        from importlib import metadata

        say(f"tickwright {metadata.version('tickwright')}")
        raise typer.Exit
    if context.invoked_subcommand is None:
        say(context.get_help())
