"""Keeping symbolic links aimed at their files, whichever end moves."""

from __future__ import annotations

import os
from collections.abc import Iterator, Mapping
from pathlib import Path

from tickwright.editor.model.library import walk
from tickwright.editor.model.mending.paths import moved


def broken_by(folder: Path, moves: Mapping[str, str]) -> dict[str, str]:
    """Return the links that would lead elsewhere after some moves, with what each is to say then."""

    def after(file: Path) -> Path:
        is_own = file.is_relative_to(folder)
        return folder / moved(moves, file.relative_to(folder).as_posix()) if is_own else file

    def led_to(link: Path, written: str) -> Path:
        return Path(os.path.normpath(link.parent.resolve() / written))

    found = {}
    for path in (above + name for above, folders, files in walk(folder) for name in (*folders, *files)):
        if os.path.islink(link := folder / path):
            written, place = os.readlink(link), after(link)
            if (target := after(led_to(link, written))) != led_to(place, written):
                is_whole = os.path.isabs(written)
                found[path] = str(target) if is_whole else os.path.relpath(target, place.parent.resolve())
    return found


def exchanges(folder: Path, moves: Mapping[str, str], spare: Path) -> Iterator[tuple[Path, Path]]:
    """Make new links in a spare place, and yield the moves that then put them in. Raises `OSError`."""
    for number, (path, written) in enumerate(broken_by(folder, moves).items()):
        spare.mkdir(parents=True, exist_ok=True)
        (new := spare / f"new-{number}").symlink_to(written, (folder / path).is_dir())
        yield (place := folder / moved(moves, path)), spare / f"old-{number}"
        yield new, place
