"""`tickwright edit`: open a game folder in the editor."""

from pathlib import Path
from typing import Annotated

import typer

from tickwright.core.errors import TickwrightError


def edit(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The game folder. It may be empty.")] = Path(),
) -> None:
    """Edit a game's scenes, prefabs and logic bricks, and play it."""
    from tickwright.folder.game_folder import find_folder
    from tickwright.window.display import display_problem

    found = find_folder(folder)
    if problem := display_problem():
        raise TickwrightError(f"Cannot open the editor: {problem}.")
    from tickwright.editor.app import run_editor

    raise typer.Exit(run_editor(found))
