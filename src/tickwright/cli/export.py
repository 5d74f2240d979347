"""`tickwright export`."""

from pathlib import Path
from typing import Annotated

import typer

from tickwright.cli import flags
from tickwright.core.faults import logger
from tickwright.core.terminal import say


def export(
    folder: flags.Folder,
    output: Annotated[
        Path | None,
        typer.Option("--output", "-o", metavar="OUT", help="A new or empty folder, or an earlier export."),
    ] = None,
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
    """Build a stand-alone game, which runs on this kind of system without Python."""
    from tickwright.export.build import GameFailedError, export_game

    try:
        program = export_game(
            folder,
            output,
            include=include or (),
            exclude=exclude or (),
            keep=keep or (),
            dry_run=dry_run,
            say=say,
        )
    except GameFailedError as error:
        logger.error("%s", error)
        raise typer.Exit(1) from None
    if program is None:
        say("The game is ready to export.")
        return
    size = sum(file.lstat().st_size for file in program.parent.rglob("*"))
    say(f"Exported to {program.parent} ({size / 1e6:.0f} MB). Share the whole folder; the game is")
    say(f"  {program}")
