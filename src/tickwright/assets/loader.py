"""How a kind of asset is read: loaders, and the source that each is handed."""

from __future__ import annotations

import os
from collections.abc import Callable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any, Generic, TypeVar

from tickwright.assets.files import MAX_FILE_BYTES, check_file, display_name
from tickwright.core.errors import AssetError
from tickwright.files.jsonfile import parse_json
from tickwright.files.paths import is_inside, locate, split_level
from tickwright.files.revisions import revised
from tickwright.files.textfile import decode_text

if TYPE_CHECKING:
    from tickwright.assets.cache import Cache, Entry

T = TypeVar("T")


@dataclass(frozen=True)
class Loader(Generic[T]):
    """Reads one kind of asset. `read` may run on any thread, so it must not touch the game."""

    kind: type[T]
    label: str
    """What a message calls it, such as "an image"."""
    extensions: tuple[str, ...]
    """In lower case, with the dot."""
    read: Callable[[Source], T]
    claims: Callable[[Source], bool] | None = None
    """For an extension that several kinds share, such as ".json": whether a file is of this kind."""
    refresh: Callable[[T, T], None] | None = None
    """Given the asset in use and a newly read one, makes the first show the second."""
    max_bytes: int = MAX_FILE_BYTES


_LOADERS: dict[type, Loader[Any]] = {}


def register(loader: Loader[Any]) -> None:
    """Teach every game a kind of asset. Call it where the kind is defined, on import."""
    _LOADERS[loader.kind] = loader


def loader_of(kind: type[T]) -> Loader[T]:
    """Return the loader that makes `kind`."""
    if kind not in _LOADERS:
        known = ", ".join(sorted(kind.__name__ for kind in _LOADERS))
        raise TypeError(f"{kind!r} is not a kind of asset; the kinds are {known}")
    return _LOADERS[kind]


def loader_for(source: Source) -> Loader[Any]:
    """Return the loader that a file's extension, and if need be its content, asks for."""
    check_file(source.folder, source.path)
    extension = source.path.suffix.lower()
    loaders = sorted(_LOADERS.values(), key=lambda loader: loader.label)
    fitting = [loader for loader in loaders if extension in loader.extensions]
    if len(fitting) == 1:
        return fitting[0]
    for loader in fitting:
        if loader.claims is None or loader.claims(source):
            return loader
    if fitting:
        raise source.error(f"is not {' or '.join(loader.label for loader in fitting)}")
    known = " ".join(sorted({extension for loader in loaders for extension in loader.extensions}))
    raise source.error(f"is not a kind of file that can be loaded; these are: {known}")


class Source:
    """One file that is being read, and the other files and assets that it names."""

    def __init__(self, cache: Cache, path: Path) -> None:
        self.folder = cache.folder
        self.key = path
        """What the asset is asked for by: its file, and perhaps a level or a layer in that."""
        self.path, self.level = split_level(path)
        self.name = display_name(self.folder, self.path) + (f"#{self.level}" if self.level else "")
        """What to call the file in a message."""
        self.needs: list[Entry] = []
        self.files = [self.path]
        """Every file whose change makes the asset stale."""
        self.cache = cache
        self._json: list[Any] = []

    def error(self, cause: str) -> AssetError:
        """Return the error to raise about this file."""
        return AssetError(f"{self.name}: {cause}")

    def read_bytes(self) -> bytes:
        """Return the whole file."""
        try:
            return revised(self.path, self.path.read_bytes())
        except OSError as error:
            raise self.error(f"cannot be read: {error.strerror}") from None

    def read_json(self) -> Any:
        """Return the file as JSON, read as leniently as the settings are."""
        if not self._json:
            text = decode_text(self.read_bytes(), self.name, error=AssetError)
            quotes = is_inside(self.folder, self.path)
            self._json.append(parse_json(text, self.name, error=AssetError, quotes=quotes))
        return self._json[0]

    def beside(self, path: str | os.PathLike[str], max_bytes: int = MAX_FILE_BYTES) -> Source:
        """Return a file that is part of this asset, by its path from this file's folder."""
        part = Source(self.cache, locate(self.path.parent, path))
        try:
            check_file(self.folder, part.path, max_bytes)
        except AssetError as error:
            raise self.error(f"needs {error}") from None
        self.files.append(part.path)
        part.needs, part.files = self.needs, self.files
        return part

    def load(self, path: str | os.PathLike[str], kind: type[T]) -> T:
        """Return another asset, by its path from this file's folder. It is kept as long as this one."""
        try:
            entry = self.cache.get(locate(self.path.parent, path), kind)
        except AssetError as error:
            raise self.error(f"needs {error}") from None
        self.needs.append(entry)
        value: T = entry.value
        return value
