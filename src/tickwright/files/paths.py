"""Finding the file that a written path means. Every path in a game's code and data goes through `locate`."""

import os
import re
import unicodedata
from pathlib import Path

from tickwright.core.errors import AssetError

BACKSLASH_CURE = "In a path write / or \\\\ in place of \\"

_CONTROL = re.compile(r"[\x00-\x1f]")
_LEVEL = re.compile(r"(.*\.ldtk|.*\.ase(?:prite)?(?=#layer=))#(.*)", re.IGNORECASE | re.DOTALL)
_ESCAPES = {"\a": "a", "\b": "b", "\t": "t", "\n": "n", "\v": "v", "\f": "f", "\r": "r"}


def locate(folder: Path, path: str | os.PathLike[str], *, error: type[Exception] = AssetError) -> Path:
    """Return the absolute path that `path` means from `folder`, whether or not a file is there.

    Either slash will do. An accented letter may be one character or two, as macOS stores it, and the
    result is spelled as the disk has it. Raises `error` for text that is not a path.
    """
    if not isinstance(path, str | os.PathLike):
        raise TypeError(f"a file's path is text such as 'art/hero.png', not {path!r}")
    text = os.fspath(path).replace("\\", "/")
    if not text.strip():
        raise error(f"{text!r} is not the name of a file")
    file = Path(os.path.abspath(folder / text))
    if not str(file).isascii() and not os.path.lexists(file):
        file = _as_on_disk(file)
    if (hint := lone_backslash(text)) and not os.path.lexists(file):
        raise error(f"{text!r} is not the name of a file.{hint}")
    return file


def split_level(path: Path) -> tuple[Path, str]:
    """Split "world.ldtk#Cave" or "hero.aseprite#layer=Hat" at the "#". Any other path names a whole file."""
    found = _LEVEL.fullmatch(path.as_posix())
    return (locate(path.parent, found[1]), found[2]) if found else (path, "")


def is_inside(folder: Path, file: Path) -> bool:
    """Tell whether a file lies in a folder, wherever links lead."""
    return Path(os.path.realpath(file)).is_relative_to(os.path.realpath(folder))


def lone_backslash(text: str) -> str:
    """Return sentences for a message if a backslash in a path was read as an escape, or else ""."""
    found = _CONTROL.search(text)
    if found is None:
        return ""
    escape = _ESCAPES.get(found[0]) or f"{ord(found[0]):o}"
    return f" It has a lone backslash, so \\{escape} was read as an escape. {BACKSLASH_CURE}"


def _as_on_disk(file: Path) -> Path:
    """Respell a path as far as it exists. A folder may exist in both spellings, so each is followed."""
    found = [Path(file.anchor)]
    for part in file.parts[1:]:
        found = [parent / name for parent in found for name in _spellings(parent, part)] or [found[0] / part]
    return found[0]


def _spellings(folder: Path, name: str) -> list[str]:
    """Return the names in a folder that are the same text as `name`, with `name` itself first."""
    names = [name] if os.path.lexists(folder / name) else []
    if name.isascii():
        return names
    composed = unicodedata.normalize("NFC", name)
    try:
        others = [each for each in os.listdir(folder) if each != name]
    except (OSError, ValueError):
        return names
    return names + sorted(each for each in others if unicodedata.normalize("NFC", each) == composed)
