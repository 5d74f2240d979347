"""`tickwright new`."""

import contextlib
import importlib.util
import json
import os
import re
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

_SOURCES = {
    "minimal": [TEMPLATES / "minimal"],
    "platformer": [TEMPLATES / "meadow", TEMPLATES / "platformer"],
    "bricks": [TEMPLATES / "meadow", TEMPLATES / "bricks"],
    "demo": [Path(__file__).parent.parent / "demo" / "game", TEMPLATES / "demo"],
}
"""The folders that each template is put together from, besides `shared`."""
NAMES = tuple(_SOURCES)

_TITLE = b"GAME_TITLE"
_IDENTITY = re.compile(rb'"(id|title)": ".*"')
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

    steps = {
        "tickwright edit .": "open it in the editor, where F5 plays",
        "tickwright run . --watch": "play it, and see changes as you save them",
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
    from tickwright.folder.game_folder import SETTINGS_FILE
    from tickwright.game.schemas import schema_files

    in_json = json.dumps(title, ensure_ascii=False)[1:-1].encode()
    titles = {".json": in_json, ".md": title.encode()}
    files = {}
    for root in (TEMPLATES / "shared", *_SOURCES[name]):
        for file in sorted(filter(Path.is_file, root.rglob("*"))):
            path = file.relative_to(root)
            if not any(part.startswith((".", "__pycache__")) for part in path.parts):
                data = file.read_bytes()
                if file.suffix in titles:
                    data = data.replace(_TITLE, titles[file.suffix])
                files[_RENAMED.get(file.name, path.as_posix())] = data
    own = {b"id": f"{name_from(title).lower()}-{secrets.token_hex(4)}".encode(), b"title": in_json}
    files[SETTINGS_FILE] = _IDENTITY.sub(
        lambda key: b'"%s": "%s"' % (key[1], own[key[1]]), files[SETTINGS_FILE]
    )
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
