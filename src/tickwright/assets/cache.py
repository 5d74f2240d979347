"""The decoded assets of one game. Any thread may ask; an asset stays while something holds its entry."""

from __future__ import annotations

import contextlib
import threading
import weakref
from functools import partial
from pathlib import Path
from typing import Any
from weakref import WeakValueDictionary

from tickwright.assets.files import check_file
from tickwright.assets.loader import Loader, Source, loader_for, loader_of


class Entry:
    """One decoded asset, and what it was made from."""

    def __init__(self, loader: Loader[Any], source: Source, value: Any) -> None:
        self.loader = loader
        self.path = source.key
        self.needs = source.needs
        self.files = source.files
        self.value = value


class Cache:
    """Decodes each file once. No thread waits for another: of two that race, the first to finish wins."""

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self._entries: WeakValueDictionary[tuple[Path, type | None], Entry] = WeakValueDictionary()
        self._by_value: WeakValueDictionary[int, Entry] = WeakValueDictionary()
        self._origins: dict[int, tuple[object, Path]] = {}
        self._lock = threading.Lock()

    def get(self, path: Path, kind: type | None) -> Entry:
        """Return a file's entry, decoding it if need be. Without a kind, the file decides."""
        entry = self._entries.get((path, kind))
        if entry is not None:
            return entry
        source = Source(self, path)
        loader = loader_for(source) if kind is None else loader_of(kind)
        entry = self._entries.get((path, loader.kind)) or self.read(loader, source)
        with self._lock:
            entry = self._entries.setdefault((path, loader.kind), entry)
            self._entries[path, kind] = self._by_value[id(entry.value)] = entry
            with contextlib.suppress(TypeError):  # an asset that cannot be referred to weakly is never held
                forget = partial(self._origins.pop, id(entry.value))
                self._origins[id(entry.value)] = weakref.ref(entry.value, forget), path
        return entry

    def entry_of(self, value: object) -> Entry | None:
        """Return the entry that holds an asset, if one does."""
        entry = self._by_value.get(id(value))
        return entry if entry is not None and entry.value is value else None

    def origin_of(self, value: object) -> Path | None:
        """Return the file of an asset, even if game code has held it for longer than any scene."""
        return self._origins.get(id(value), (None, None))[1]

    def has_read(self, path: Path) -> bool:
        """Tell whether a file is in memory."""
        return any(path in entry.files for entry in self.entries())

    def read(self, loader: Loader[Any], source: Source) -> Entry:
        """Decode a file without keeping it."""
        check_file(self.folder, source.path, loader.max_bytes)
        return Entry(loader, source, loader.read(source))

    def refresh(self, entry: Entry) -> None:
        """Read an entry's file again. If that fails, the entry stays as it was."""
        fresh = self.read(entry.loader, Source(self, entry.path))
        entry.needs, entry.files = fresh.needs, fresh.files
        if entry.loader.refresh is None:
            entry.value = fresh.value
        else:
            entry.loader.refresh(entry.value, fresh.value)

    def entries(self) -> list[Entry]:
        """Return what is in memory, each asset after those that it needs."""
        with self._lock:
            return list(dict.fromkeys(self._entries.values()))
