"""`tickwright export`."""

from pathlib import Path
from typing import Annotated

import typer

from tickwright.cli import flags
from tickwright.core.faults import logger
from tickwright.core.terminal import say
from tickwright.export.targets import THIS_SYSTEM, Target


def export(
    folder: flags.Folder,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="OUT", help="A new or empty folder, or an earlier export."),
    ] = None,
    target: Annotated[
        Target, typer.Option("--target", "-t", case_sensitive=False, help="The system that it will run on.")
    ] = THIS_SYSTEM,
    zipped: Annotated[bool, typer.Option("--zip", help="Also pack it into OUT.zip.")] = False,
    include: Annotated[
        list[str] | None,
        typer.Option(
            "--include", metavar="MODULE", help="Also bundle a module that no import statement names."
        ),
    ] = None,
    exclude: Annotated[
        list[str] | None,
        typer.Option("--exclude", metavar="PATTERN", help="Leave out files of the game, such as '*.psd'."),
    ] = None,
    keep: Annotated[
        list[str] | None,
        typer.Option("--keep", metavar="PATTERN", help="Ship a file or a folder that would be left out."),
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="List the files and try the game, but build nothing.")
    ] = False,
) -> None:
    """Build a stand-alone game, which runs without Python: here, on Windows or in a browser."""
    from tickwright.export.build import export_game, outcome_of
    from tickwright.export.processes import GameFailedError

    try:
        program = export_game(
            folder,
            output,
            target=target,
            zipped=zipped,
            include=include or (),
            exclude=exclude or (),
            keep=keep or (),
            dry_run=dry_run,
            say=say,
        )
    except GameFailedError as error:
        logger.error("%s", error)
        raise typer.Exit(1) from None
    for line in outcome_of(program, zipped=zipped):
        say(line)
