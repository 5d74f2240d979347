"""Copying files from elsewhere, under names that are free in a game's folder."""

from __future__ import annotations

import contextlib
import os
import posixpath
import shutil
from collections.abc import Sequence
from functools import partial
from pathlib import Path

from tickwright.core.errors import ConfigError
from tickwright.editor.model.library import leads_back, scan
from tickwright.editor.model.mending.paths import PathMender
from tickwright.editor.model.mending.texts import recoded
from tickwright.editor.model.new_paths import caseless, portable, why_unusable
from tickwright.files.paths import is_inside


def copied(sources: Sequence[Path], folder: Path, into: str, spare: Path) -> list[str]:
    """Copy into a spare place, and return the paths that the copies are to have. Raises `ConfigError`."""
    names: dict[Path, str] = {}
    if cause := into and why_unusable(folder, into.rstrip("/")):
        raise ConfigError(cause)
    for source in dict.fromkeys(sources):
        if is_inside(source, folder) or is_inside(source, spare):
            raise ConfigError(f"{source} holds the game or the editor's own files, so it cannot be imported.")
        first, taken, number = Path(name := portable(source.name)), {*map(caseless, names.values())}, 1
        while (
            caseless(name) in taken
            or os.path.lexists(folder / into / name)
            or why_unusable(folder, posixpath.join(into, name))
        ):
            name = f"{first.stem}_{(number := number + 1)}{first.suffix}"
        try:
            spare.mkdir(parents=True, exist_ok=True)
            _copy(source, spare / name)
        except OSError as error:
            cause = error.strerror or "a file cannot be copied"
            raise ConfigError(f"{source} cannot be imported: {cause}.") from None
        names[source] = name
    _follow(spare, {source.name: name for source, name in names.items() if name != source.name})
    return [posixpath.join(into, name) for name in names.values()]


def _copy(source: Path, target: Path) -> None:
    """The copy is the game's own: it can be written, and has what a link led to in place of the link."""
    if not source.is_dir():
        shutil.copyfile(source, target)
        return
    target.mkdir()
    for each in source.iterdir():
        if each.exists() and not leads_back(each):
            _copy(each, target / each.name)


def _follow(spare: Path, renamed: dict[str, str]) -> None:
    """A sheet or a map goes on naming the image that came with it, and not the one that had its name."""
    mender = PathMender(spare, renamed, [])
    for path, (kind, _) in scan(spare, {}).items() if renamed else ():
        if kind in ("map", "sheet", "other"):
            with contextlib.suppress(ConfigError, OSError, RecursionError):
                file = spare / path
                file.write_bytes(recoded(file.read_bytes(), path, partial(mender.text, path, kind)))
