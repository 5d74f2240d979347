"""Which game this is, and so which folder of the user's data is its own.

A game is known by its `id`; without one by its title; and without either by the place where it lies.
"""

from __future__ import annotations

import contextlib
import hashlib
import itertools
import json
import os
import re
import unicodedata
from collections.abc import Iterator
from pathlib import Path

import msgspec

from tickwright.files.atomic import write_atomically
from tickwright.files.file_names import name_from
from tickwright.settings import Settings

PLACE_FILE = "place.json"


class _Place(msgspec.Struct):
    """What the folder of a game without a name says of that game."""

    version: int
    id: str
    path: str
    sources: list[str]
    """Digests of the game's scripts and scenes, by which it is known again when it has moved."""


class Identity:
    """A game's folders among the user's data. Only `remember_place` writes anything.

    `place` is the game's folder, or its one script. Without `has_title`, the title is only that place's name.
    """

    def __init__(self, settings: Settings, place: Path | None = None, *, has_title: bool = True) -> None:
        self._settings = settings
        self._place = place
        self.is_named = bool(settings.id or (has_title and settings.title))
        """Whether it has an id or a title of its own."""
        self.id = (settings.id or settings.title) if self.is_named or place is None else self._place_id()
        """As the `id` setting of another game, it gives that game the same folder."""
        self.folder = _folder_of(self.id)

    def earlier_saves(self) -> Path | None:
        """Return the folder in which the game kept its saves before it had its present name, if any."""
        return next(filter(os.path.isdir, (folder / "saves" for folder in self._earlier_folders())), None)

    def remember_place(self) -> None:
        """Note where a game without a name lies and what it is like, so that its saves can follow it."""
        if self._place is None or self.is_named:
            return
        with contextlib.suppress(OSError):  # until the game moves, its place finds the folder without this
            place = _Place(1, self.id, str(self._place), _sources_of(self._place))
            if place != _read_place(self.folder):
                write_atomically(self.folder / PLACE_FILE, json.dumps(msgspec.structs.asdict(place)))

    def _earlier_folders(self) -> Iterator[Path]:
        if self._settings.id:
            yield _folder_of(self._settings.title)
        if self._place is not None and self.is_named:
            yield _folder_of(self._place_id())
        for title in filter(None, (self._settings.title, self._settings.id)):
            yield _shared_folder_of(title)

    def _place_id(self) -> str:
        assert self._place is not None
        path = str(self._place)
        known = list(filter(None, map(_read_place, sorted(_games_folder().glob("*~*")))))
        for place in known:
            if place.path == path:
                return place.id
        if gone := [place for place in known if not os.path.lexists(place.path)]:
            sources = set(_sources_of(self._place))
            for place in gone:
                if 2 * len(sources.intersection(place.sources)) > len(place.sources):
                    return place.id
        # A game that lay here before, and has moved away, keeps its id.
        name, taken = name_from(self._place.name.removesuffix(".py")), {place.id for place in known}
        ids = (f"{name}-{_digest(os.fsencode(f'{path} {number}'))}" for number in itertools.count())
        return next(id for id in ids if id not in taken)


def _games_folder() -> Path:
    import platformdirs

    return platformdirs.user_data_path("tickwright", appauthor=False).absolute() / "games"


def _folder_of(id: str) -> Path:
    """The digest keeps apart ids that differ only in letter case, in symbols or after the name is cut."""
    exact = unicodedata.normalize("NFC", id).encode(errors="surrogatepass")
    return _games_folder() / f"{name_from(id)}~{_digest(exact)}"


def _shared_folder_of(title: str) -> Path:
    """Return the folder that version 1.0 used. Several titles give the same one, so it is only read."""
    name = re.sub(r"[^\w-]+", "-", unicodedata.normalize("NFC", title)).strip("-")[:60]
    return _games_folder() / (name or "game")


def _digest(data: bytes) -> str:
    return hashlib.sha256(data).hexdigest()[:10]


def _sources_of(place: Path) -> list[str]:
    files = [place] if place.is_file() else [*place.glob("scripts/**/*.py"), *place.glob("scenes/**/*.json")]
    digests = set()
    for file in filter(Path.is_file, files):
        with contextlib.suppress(OSError):
            digests.add(_digest(file.read_bytes()))
    return sorted(digests - {_digest(b"")})


def _read_place(folder: Path) -> _Place | None:
    try:
        return msgspec.convert(json.loads((folder / PLACE_FILE).read_bytes()), _Place)
    except (OSError, ValueError, msgspec.ValidationError):
        return None
