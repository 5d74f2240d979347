"""Saved games: JSON data by name, kept in the user's folder."""

from __future__ import annotations

import json
import os
import re
import unicodedata
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

import numpy as np

from tickwright.core.settings import Settings
from tickwright.game.identity import Identity
from tickwright.game.save_files import MAX_SAVE_BYTES, SaveFiles

if TYPE_CHECKING:
    from tickwright.game.game import Game

MAX_NAME_LENGTH = 60

_NAME = re.compile(r"\w[\w .-]*")


def user_folder(game: Game | str) -> Path:
    """Return the absolute path of a game's own folder among the user's data. Nothing is created."""
    return (Identity(Settings(title=game)) if isinstance(game, str) else game.storage._identity).folder


def save_folder(game: Game | str) -> Path:
    """Return where a game keeps its saves."""
    return user_folder(game) / "saves"


def keep_saves(game: Game) -> None:
    """Keep a game's saves in the user's folder. A host calls it before the start scene is built."""
    identity = game.storage._identity
    identity.remember_place()
    game.storage._use_folder(identity.folder / "saves")


def _checked(name: str) -> str:
    if isinstance(name, str):
        name = unicodedata.normalize("NFC", name)
        if len(name) <= MAX_NAME_LENGTH and _NAME.fullmatch(name):
            return name
    raise ValueError(
        f"{name!r} cannot name a save. Use 1 to {MAX_NAME_LENGTH} letters, digits, spaces, '_', '-' and '.', "
        "beginning with a letter or a digit."
    )


def _plain(value: object) -> object:
    if isinstance(value, np.ndarray | np.generic):
        return value.tolist()
    raise TypeError(f"a {type(value).__name__} is not JSON data")


class Storage:
    """`game.storage`: JSON data that outlives the game.

    In the player it is kept in the user's folder. In tests, headless runs and replays it lives in memory.
    Data comes back as JSON holds it: tuples as lists, and the keys of a dictionary as text.
    """

    def __init__(self, game: Game) -> None:
        self._game = game
        self._known: dict[str, str | None] = {}
        self._files: SaveFiles | None = None

    def load(self, name: str, default: Any = None) -> Any:
        """Return a copy of what was last saved under `name`, or `default`.

        Only the first call for a name reads the disk. A damaged file is moved aside, never overwritten;
        that is logged, and gives `default`.
        """
        name = _checked(name)
        if name not in self._known:
            self._known[name] = self._game._inbox.tap.read_save(name, lambda: self._read(name))
        text = self._known[name]
        return default if text is None else json.loads(text)

    def save(self, name: str, data: Any) -> None:
        """Keep `data` as it is now. The file is written in the background, whole or not at all.

        What JSON cannot hold raises `TypeError` or `ValueError` at once, and the earlier save stays.
        """
        name = _checked(name)
        try:
            text = json.dumps(data, allow_nan=False, default=_plain)
        except TypeError as error:
            hint = "Use dictionaries, lists, text, numbers, True, False and None."
            raise TypeError(f"Cannot save {name!r}: {error}. {hint}") from None
        except ValueError as error:
            raise ValueError(f"Cannot save {name!r}: {error}.") from None
        except RecursionError:
            raise ValueError(f"Cannot save {name!r}: the data is nested too deeply.") from None
        if len(text) > MAX_SAVE_BYTES:
            raise ValueError(
                f"Cannot save {name!r}: it is larger than the limit of {MAX_SAVE_BYTES >> 20} MB."
            )
        self._put(name, text)

    def delete(self, name: str) -> None:
        """Remove a save. It is no error if there is none."""
        self._put(_checked(name), None)

    def _put(self, name: str, text: str | None) -> None:
        self._known[name] = text
        if self._files is not None:
            self._files.write(name, text)

    def _read(self, name: str) -> str | None:
        return None if self._files is None else self._files.read(name)

    @cached_property
    def _identity(self) -> Identity:
        """Which game this is. `tw.run` sets it, as only it knows the game's script."""
        settings, folder = self._game.settings, self._game._folder
        return (
            Identity(settings)
            if folder is None
            else Identity(settings, folder.path, has_title=folder.has_title)
        )

    def _use_folder(self, path: str | os.PathLike[str]) -> None:
        """Keep saves in this folder from now on. A host calls it before the start scene is built.

        What was saved in memory until now is carried over, but never in place of a save that is there.
        """
        self._files = SaveFiles(Path(path).absolute())
        earlier, self._known = self._known, {}
        for name, text in earlier.items():
            if text is not None and self._files.read(name) is None:
                self._put(name, text)

    def _close(self) -> None:
        """Wait until everything is on the disk."""
        if self._files is not None:
            self._files.flush()
