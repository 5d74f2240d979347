"""`tickwright export`."""

from pathlib import Path
from typing import Annotated

import typer

from tickwright.cli import flags
from tickwright.core.faults import logger


def export(
    folder: flags.Folder,
    output: Annotated[
        Path,
        typer.Option("--output", "-o", metavar="OUT", help="A new or empty folder, or an earlier export."),
    ],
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
) -> None:
    """Build a stand-alone game, which runs on this kind of system without Python."""
    from tickwright.export.build import GameFailedError, export_game

    try:
        program = export_game(
            folder,
            output,
            include=include or (),
            exclude=exclude or (),
            say=lambda step: typer.echo(f"{step}..."),
        )
    except GameFailedError as error:
        logger.error("%s", error)
        raise typer.Exit(1) from None
    size = sum(file.lstat().st_size for file in program.parent.rglob("*"))
    typer.echo(f"Exported to {program.parent} ({size / 1e6:.0f} MB). Share the whole folder; the game is")
    typer.echo(f"  {program}")
