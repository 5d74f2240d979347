"""Saying what is wrong when an asset's file cannot be read."""

import difflib
import os
import re
import stat
from pathlib import Path

from tickwright.core.errors import AssetError
from tickwright.files.revisions import unsaved

MAX_FILE_BYTES = 256 * 2**20
_MAX_NAMES_COMPARED = 2000
_FRAME = re.compile(
    r"(.*?\.(?:json|ase|aseprite)(?:#layer=[^#]*)?)#(?!layer=)(.*)", re.IGNORECASE | re.DOTALL
)


def split_frame(path: str) -> tuple[str, str | None]:
    """Split "hero.json#idle" into a sheet and its frame or slice, which is None if the path names none."""
    found = _FRAME.fullmatch(path)
    return (found[1], found[2]) if found else (path, None)


def display_name(folder: Path, path: Path) -> str:
    """Return what to call a file in a message: its path from the game folder, if it lies there."""
    root = Path(os.path.abspath(folder))
    return path.relative_to(root).as_posix() if path.is_relative_to(root) else str(path)


def check_file(folder: Path, path: Path, limit: int = MAX_FILE_BYTES) -> None:
    """Raise `AssetError` unless `path` is an ordinary file of at most `limit` bytes."""
    if path in unsaved:
        return
    name = display_name(folder, path)
    try:
        status = path.stat()
    except (FileNotFoundError, NotADirectoryError):
        raise AssetError(f"{name}: there is no such file.{_hint(folder, path)}") from None
    except OSError as error:
        raise AssetError(f"{name}: cannot be read: {error.strerror}") from None
    if not stat.S_ISREG(status.st_mode):
        what = "a folder" if stat.S_ISDIR(status.st_mode) else "a device or a pipe"
        raise AssetError(f"{name}: is {what}, not a file")
    if status.st_size > limit:
        raise AssetError(
            f"{name}: is too large: {status.st_size / 2**20:,.1f} MiB, and the limit is {limit / 2**20:g} MiB"
        )


def _names_in(folder: Path) -> list[str]:
    try:
        return sorted(os.listdir(folder))[:_MAX_NAMES_COMPARED]
    except OSError:
        return []


def _hint(folder: Path, path: Path) -> str:
    """Follow `path` as far as it exists, forgiving letter case, and suggest what may have been meant."""
    found = Path(path.anchor)
    for part in path.parts[1:]:
        if os.path.exists(found / part):
            found /= part
            continue
        names = _names_in(found)
        same = [name for name in names if name.casefold() == part.casefold()]
        if not same:
            return _nearest(folder, path, found, names)
        found /= same[0]
    return f" Its letter case is {display_name(folder, found)!r}." if found != path else ""


def _nearest(folder: Path, path: Path, found: Path, names: list[str]) -> str:
    """Suggest the same file in another folder of `found`, or else a file there with a similar name."""
    meant = [found / name / path.name for name in names if os.path.isfile(found / name / path.name)]
    if len(found.parts) == len(path.parts) - 1:
        meant += [found / name for name in names if Path(name).stem == path.stem]
        meant += [found / name for name in difflib.get_close_matches(path.name, names, n=1, cutoff=0.7)]
    if meant:
        return f" Did you mean {display_name(folder, meant[0])!r}?"
    return f" Paths start from {os.path.abspath(folder)}"
