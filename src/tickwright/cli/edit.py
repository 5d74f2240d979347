"""`tickwright edit`: open a game folder in the editor."""

from pathlib import Path
from typing import Annotated

import typer

from tickwright.core.errors import TickwrightError
from tickwright.folder.game_folder import find_folder
from tickwright.window import display


def edit(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The game folder. It may be empty.")] = Path(),
) -> None:
    """Edit a game's scenes, prefabs and logic bricks, and play it."""
    found = find_folder(folder)
    if problem := display.display_problem():
        raise TickwrightError(f"Cannot open the editor: {problem}.")
    from tickwright.editor.app import run_editor

    raise typer.Exit(run_editor(found))
