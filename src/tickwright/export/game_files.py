"""Which of a game folder's files go to the player."""

import json
import shutil
from collections.abc import Iterator, Sequence
from fnmatch import fnmatchcase
from pathlib import Path, PurePosixPath

from tickwright.core.errors import TickwrightError
from tickwright.core.faults import logger
from tickwright.core.settings import Settings
from tickwright.export.layout import MANIFEST
from tickwright.game.folder import SETTINGS_FILE, read_settings

MAX_FILES = 200_000

_NOWHERE = (".*", "__pycache__", "*.pyc", "*~", "Thumbs.db", "desktop.ini", "conftest.py")
_NOT_AT_THE_TOP = ("tests", "test", "test_*.py", "*_test.py", "pytest.ini", "mypy.ini", "pyproject.toml")
_MARKS_OF_OTHER_FOLDERS = (MANIFEST, "pyvenv.cfg", "conda-meta")


def list_game_files(folder: Path, output: Path, exclude: Sequence[str] = ()) -> list[PurePosixPath]:
    """Return the files to ship, relative to the folder. Links are followed, as the player has no targets.

    `exclude` holds patterns for a path from the folder, or for a name at any depth.
    """
    patterns = [pattern.replace("\\", "/").removeprefix("./").rstrip("/") for pattern in exclude]
    unused = dict.fromkeys(patterns)

    def is_left_out(path: PurePosixPath) -> bool:
        matched = [p for p in patterns if fnmatchcase(str(path), p) or fnmatchcase(path.name, p)]
        for pattern in matched:
            unused.pop(pattern, None)
        built_in = _NOWHERE + (_NOT_AT_THE_TOP if len(path.parts) == 1 else ())
        return bool(matched) or any(fnmatchcase(path.name, pattern) for pattern in built_in)

    def walk(relative: PurePosixPath, above: tuple[Path, ...]) -> Iterator[PurePosixPath]:
        for entry in sorted((folder / relative).iterdir()):
            path = relative / entry.name
            if is_left_out(path):
                continue
            if entry.is_file():
                yield path
            elif not entry.is_dir():
                logger.warning("%s is left out: it is a broken link, or no ordinary file.", entry)
            elif (real := entry.resolve()) == output or any(held.is_relative_to(real) for held in above):
                continue
            elif not any((entry / mark).exists() for mark in _MARKS_OF_OTHER_FOLDERS):
                yield from walk(path, (*above, real))

    files = []
    for path in walk(PurePosixPath(), (folder,)):
        files.append(path)
        if len(files) > MAX_FILES:
            raise TickwrightError(f"{folder} has over {MAX_FILES:,} files. Leave some out with --exclude.")
    for pattern in unused:
        logger.warning("--exclude %s matches nothing in %s.", pattern, folder)
    return files


def copy_game(folder: Path, files: Sequence[PurePosixPath], settings: Settings, target: Path) -> None:
    """Copy a game's files into a new folder, where it keeps its title and so its saves."""
    target.mkdir(parents=True)
    for path in files:
        (target / path).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(folder / path, target / path)
    if read_settings(target).title != settings.title:
        (target / SETTINGS_FILE).parent.mkdir(exist_ok=True)
        text = json.dumps(settings.to_data(), indent=2)
        (target / SETTINGS_FILE).write_text(text + "\n", "utf-8")
