"""The files of the game folder and what each is, kept current from a thread."""

from __future__ import annotations

import contextlib
import itertools
import os
import re
import threading
import time
from collections.abc import Iterator, Mapping
from pathlib import Path
from typing import NamedTuple

from PySide6.QtCore import QObject, Signal

from tickwright.assets.aseprite_file import EXTENSIONS as ASEPRITE
from tickwright.assets.aseprite_sheet import is_animated
from tickwright.audio.sound import EXTENSIONS as SOUNDS
from tickwright.export.layout import MANIFEST
from tickwright.files.paths import is_inside
from tickwright.maps.ldtk.project import is_backup

MAX_FILES = 20_000
POLL_SECONDS = 1.0
_PEEK_BYTES = 2**16
_SKIPPED = ("__pycache__", "node_modules", "venv")
_SKIPPED_AT_THE_TOP = ("build", "dist")
_BY_SUFFIX = {
    **dict.fromkeys((".png", ".jpg", ".jpeg", ".webp", ".bmp", ".gif", ".tga", *ASEPRITE), "image"),
    **dict.fromkeys(SOUNDS, "sound"),
    **dict.fromkeys((".tmx", ".tmj", ".ldtk", ".ldtkl"), "map"),
    **dict.fromkeys((".ttf", ".otf"), "font"),
    ".wgsl": "shader",
    ".py": "script",
    **dict.fromkeys((".tsx", ".tsj", ".tx", ".tj", ".json"), "other"),
}
_MARK = re.compile(rb"""["']?\b(entities|frames|textures|tilesets|layers)["']?\s*:""", re.IGNORECASE)
_BY_MARK = {
    b"entities": "scene",
    b"frames": "sheet",
    b"textures": "sheet",
    b"tilesets": "map",
    b"layers": "map",
}


class Asset(NamedTuple):
    kind: str
    """image, sheet, sound, map, font, script, scene, prefab or other; misnamed if its name is not UTF-8."""
    stamp: tuple[int, int]


def has_known_suffix(path: str) -> bool:
    return os.path.splitext(path)[1].lower() in _BY_SUFFIX


def is_skipped(above: str, name: str) -> bool:
    """Tell whether a folder is hidden, or holds what tools make. `above` is "" or ends in "/"."""
    return name[0] == "." or name in _SKIPPED or (not above and name in _SKIPPED_AT_THE_TOP)


def leads_back(entry: Path) -> bool:
    """Tell whether it is a link to a folder on the way to itself."""
    return os.path.islink(entry) and any(is_inside(entry, each) for each in entry.parents)


def walk(folder: Path) -> Iterator[tuple[str, list[str], list[str]]]:
    """Yield each of a game's folders, as "" or a path that ends in "/", with its folders and files."""
    looked = 0
    for root, folders, files in os.walk(folder, followlinks=True):
        above = "".join(f"{part}/" for part in Path(root).relative_to(folder).parts)
        if above and ("pyvenv.cfg" in files or MANIFEST in files):
            folders.clear()
            continue
        folders[:] = sorted(n for n in folders if not is_skipped(above, n) and not leads_back(Path(root, n)))
        yield above, folders, files
        if (looked := looked + len(files) + 1) > MAX_FILES:
            break


def scan(folder: Path, known: Mapping[str, Asset]) -> dict[str, Asset]:
    """Return the files by their paths from the folder, but for hidden ones, environments and exports."""
    found: dict[str, Asset] = {}
    for above, _, files in walk(folder):
        for name in sorted(files):
            file, path = os.path.join(folder, above + name), above + name
            kind = _BY_SUFFIX.get(os.path.splitext(name)[1].lower())
            if kind and (shown := os.fsencode(path).decode(errors="backslashreplace")) != path:
                path, kind = shown, "misnamed"
            try:
                if kind and name[0] != "." and os.path.isfile(file):
                    status = os.stat(file)
                    stamp, old = (status.st_mtime_ns, status.st_size), known.get(path)
                    found[path] = old if old and old.stamp == stamp else Asset(_kind(file, path, kind), stamp)
            except OSError:
                continue
    return found


def listing(folder: Path, path: str) -> list[str]:
    """Return the paths of all that is in one folder of a game. Folders come first, and end in "/"."""
    found = []
    with contextlib.suppress(OSError), os.scandir(folder / path) as entries:
        for entry in itertools.islice(entries, MAX_FILES):
            name, is_folder = entry.name, entry.is_dir()
            is_text = os.fsencode(name).decode(errors="replace") == name
            if is_text and name[0] != "." and not (is_folder and is_skipped(path, name)):
                found.append(path + name + "/" * is_folder)
    return sorted(found, key=lambda each: (not each.endswith("/"), each.casefold()))


def _kind(file: str, path: str, usual: str) -> str:
    folders = path.lower().split("/")[:-1]
    if usual == "image" and path.lower().endswith(ASEPRITE) and is_animated(Path(file)):
        return "sheet"
    if usual == "map" and is_backup(Path(file)):
        return "other"
    if usual != "other" or not path.lower().endswith(".json") or folders[:1] == ["config"]:
        return usual
    with open(file, "rb") as source:
        mark = _MARK.search(source.read(_PEEK_BYTES).replace(b"\0", b""))  # so UTF-16 matches too
    kind = _BY_MARK[mark[1].lower()] if mark else "scene" if {"scenes", "prefabs"} & set(folders) else usual
    return "prefab" if kind == "scene" and "prefabs" in folders else kind


class Library(QObject):
    """Looks at the folder about once a second, and less often when that is slow."""

    changed = Signal(list)
    """The paths that are new, different or gone."""
    _noticed = Signal()

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.folder = folder
        self.files = self._latest = scan(folder, {})
        self._closed = threading.Event()
        self._noticed.connect(self.refresh)
        self._thread = threading.Thread(target=self._watch, name="editor files", daemon=True)
        self._thread.start()

    def paths(self, *kinds: str) -> list[str]:
        return [path for path, asset in self.files.items() if asset.kind in kinds]

    def kind_of(self, path: str) -> str:
        return self.files[path].kind if path in self.files else "other"

    def refresh(self) -> None:
        """Look now."""
        old, self.files = self.files, scan(self.folder, self._latest)
        if paths := [path for path in {**old, **self.files} if old.get(path) != self.files.get(path)]:
            self.changed.emit(paths)

    def close(self) -> None:
        self._closed.set()
        self._thread.join()

    def _watch(self) -> None:
        spent = 0.0
        while not self._closed.wait(POLL_SECONDS + 20 * spent):
            start = time.thread_time()
            self._latest = scan(self.folder, self._latest)
            spent = time.thread_time() - start
            if self._latest != self.files:
                self._noticed.emit()
