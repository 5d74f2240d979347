"""`tickwright new`."""

import contextlib
import importlib.util
import json
import os
import secrets
import shlex
import subprocess
from pathlib import Path
from typing import Annotated

import typer

from tickwright.core.errors import TickwrightError, suggest
from tickwright.core.terminal import say
from tickwright.files.file_names import name_from

TEMPLATES = Path(__file__).parent / "templates"
NAMES = ("minimal", "platformer", "bricks")

_SHARED = "shared"
_TITLE, _ID = b"GAME_TITLE", b"GAME_ID"
_RENAMED = {"gitignore": ".gitignore"}
"""Under its real name it would act on the engine's own repository and wheel."""
_OPTIONAL = (".gitignore", "README.md")
"""A fresh repository often has these. They are then left as they are."""


def new(
    folder: Annotated[Path, typer.Argument(metavar="DIR", help="The folder to make. It names the game.")],
    template: Annotated[
        str, typer.Option("--template", "-t", metavar="|".join(NAMES), help="The game to start from.")
    ] = NAMES[0],
) -> None:
    """Make a small working game with a test. No file is ever overwritten."""
    if (name := template.lower()) not in NAMES:
        raise TickwrightError(
            f"There is no template {template!r}, only {', '.join(NAMES)}.{suggest(name, NAMES)}"
        )
    try:
        title = "".join(filter(str.isprintable, folder.resolve().name)).strip() or "Game"
        write_new_files(folder, template_files(name, title))
    except OSError as error:
        raise TickwrightError(f"{error.filename or folder}: {error.strerror}. Nothing was written.") from None

    change = "tickwright edit ." if name == "bricks" else "tickwright run . --watch"
    steps = {
        "tickwright run .": "play it",
        change: "change it in the editor" if name == "bricks" else "play it while you edit its scripts",
        "pytest": "test it" + ("" if importlib.util.find_spec("pytest") else " (after: pip install pytest)"),
        "tickwright check .": "look for mistakes",
        "tickwright export . --output dist": "build it for a friend",
    }
    say(f"Made {title} from the {name} template. Next:\n")
    if folder.resolve() != Path.cwd():
        place = str(folder)
        say(f"  cd {subprocess.list2cmdline([place]) if os.name == 'nt' else shlex.quote(place)}")
    for command, purpose in steps.items():
        say(f"  {command:<36}# {purpose}")


def template_files(name: str, title: str) -> dict[str, bytes]:
    """Return the files of a new game, by their paths in its folder."""
    from tickwright.game.schemas import schema_files

    game_id = f"{name_from(title).lower()}-{secrets.token_hex(4)}"
    files = {}
    for root in (TEMPLATES / _SHARED, TEMPLATES / name):
        for file in sorted(filter(Path.is_file, root.rglob("*"))):
            path = file.relative_to(root)
            if not any(part.startswith((".", "__pycache__")) for part in path.parts):
                written = json.dumps(title, ensure_ascii=False)[1:-1] if file.suffix == ".json" else title
                data = file.read_bytes()
                if file.suffix in (".json", ".md"):
                    data = data.replace(_ID, game_id.encode()).replace(_TITLE, written.encode())
                files[_RENAMED.get(file.name, path.as_posix())] = data
    return files | schema_files()


def write_new_files(folder: Path, files: dict[str, bytes]) -> None:
    """Write all of the files or none. Raises `TickwrightError` if one is there already."""
    files = {
        name: data
        for name, data in files.items()
        if name not in _OPTIONAL or not os.path.lexists(folder / name)
    }
    paths = [folder / name for name in files]
    folders = sorted({parent for path in paths for parent in path.parents if not parent.is_dir()})
    if taken := [path for path in (*folders, *paths) if os.path.lexists(path)]:
        taken.sort(key=lambda path: path.parent.name.startswith("."))
        more = f" (and {len(taken) - 1} more)" if len(taken) > 1 else ""
        raise TickwrightError(
            f"{taken[0]} is there already{more}, so nothing was written. Give a new folder."
        )
    with contextlib.ExitStack() as undo:
        for parent in folders:
            if not parent.is_dir():  # it is by now, if the path goes through ".."
                parent.mkdir()
                undo.callback(parent.rmdir)
        for path, data in zip(paths, files.values(), strict=True):
            with path.open("xb") as file:
                undo.callback(path.unlink)
                file.write(data)
        undo.pop_all()
