"""Puts a finished build in its place, and touches nothing there that an export did not write."""

import contextlib
import json
import os
import shutil
from collections.abc import Iterator
from pathlib import Path

from tickwright.core.errors import TickwrightError
from tickwright.export.layout import MANIFEST
from tickwright.files.atomic import write_atomically
from tickwright.folder.modules import ROOTS

_INCOMING = ".tickwright-incoming"
_LITTER = {".DS_Store", "Thumbs.db", "desktop.ini", ".gitkeep", ".gitignore"}


def check_output(folder: Path, output: Path) -> None:
    """Raise `TickwrightError` unless `output` is new, empty or an earlier export. Both are resolved."""
    if folder.is_relative_to(output):
        raise TickwrightError(f"{output} holds the game itself. Export to a folder of its own, such as dist.")
    for root in ROOTS:
        if output.is_relative_to(folder / root):
            raise TickwrightError(f"{output} would become part of the game's code. Export outside {root}/.")
    nearest = next(path for path in (output, *output.parents) if path.exists())
    if not nearest.is_dir():
        raise TickwrightError(f"{nearest} is a file. --output names the folder that the export will be.")
    if not os.access(nearest, os.W_OK | os.X_OK):
        raise TickwrightError(f"{nearest} cannot be written to.")
    is_foreign = nearest == output and _earlier_files(output) is None
    if is_foreign and (others := sorted(set(os.listdir(output)) - _LITTER)):
        raise TickwrightError(
            f"{output} is not empty (it has {others[0]}) and is no earlier export, so it is left alone. "
            f"Give a new folder, such as {output / folder.name}."
        )


def install(build: Path, output: Path) -> None:
    """Move a build's files into `output`, in place of those of the export that was there.

    Files that someone added are kept. The earlier export stays whole until the new one is on the same disk.
    """
    new = list(files_below(build))
    earlier = _earlier_files(output) or set()
    present = set(files_below(output)) if output.exists() else set()
    others = {name for name in present - earlier if not name.startswith((MANIFEST, _INCOMING))}
    folders = {parent.as_posix() for name in new for parent in Path(name).parents}
    taken = {name.casefold() for name in new}
    for name in sorted(others):
        if name in folders or any(
            p.as_posix().casefold() in taken for p in (Path(name), *Path(name).parents)
        ):
            raise TickwrightError(
                f"{output / name} is in the way, and no export wrote it. Move it elsewhere."
            )

    incoming = output / _INCOMING
    _write_manifest(output, earlier & present)
    try:
        shutil.rmtree(incoming, ignore_errors=True)
        shutil.move(build, incoming)
        _write_manifest(output, earlier & present | set(new))
        for name in earlier & present:
            (output / name).unlink()
        for emptied in sorted(
            {p for name in earlier & present for p in Path(name).parents[:-1]}, reverse=True
        ):
            with contextlib.suppress(OSError):
                (output / emptied).rmdir()
        for name in new:
            (output / name).parent.mkdir(parents=True, exist_ok=True)
            os.replace(incoming / name, output / name)
        _write_manifest(output, set(new))
    finally:
        shutil.rmtree(incoming, ignore_errors=True)


def files_below(folder: Path) -> Iterator[str]:
    """Yield the path from `folder` of each file and link below it. Links are not followed."""
    for entry in sorted(folder.iterdir()):
        if entry.is_dir() and not entry.is_symlink():
            yield from (f"{entry.name}/{name}" for name in files_below(entry))
        else:
            yield entry.name


def _earlier_files(output: Path) -> set[str] | None:
    try:
        return set(json.loads((output / MANIFEST).read_bytes())["files"])
    except (OSError, ValueError, TypeError, KeyError):
        return None


def _write_manifest(output: Path, names: set[str]) -> None:
    write_atomically(output / MANIFEST, json.dumps({"files": sorted(names)}, indent=0))
