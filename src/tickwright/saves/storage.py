"""Saved games: JSON data by name, kept in the user's folder."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from tickwright.core.errors import StateError
from tickwright.core.sealed import Sealed
from tickwright.routines.task import Task
from tickwright.saves.files import MAX_FILE_NAME_BYTES, file_name
from tickwright.saves.format import dump_save, load_save
from tickwright.saves.later import later_text

if TYPE_CHECKING:
    from tickwright.saves.store import SaveStore

MAX_NAME_LENGTH = 60

_NAME = re.compile(r"\w[\w .-]*")


@dataclass(frozen=True, slots=True)
class SaveFailed:
    """An event: what one frame saved or deleted has not reached the disk."""

    names: tuple[str, ...]
    message: str
    """Names the folder and the cause."""


def _checked(name: str) -> str:
    if isinstance(name, str):
        name = unicodedata.normalize("NFC", name)
        if len(name) <= MAX_NAME_LENGTH and _NAME.fullmatch(name):
            if name.isascii() or len(file_name(name).encode()) <= MAX_FILE_NAME_BYTES:
                return name
            raise ValueError(f"{name!r} cannot name a save: it is too long for a file's name.")
    raise ValueError(
        f"{name!r} cannot name a save. Use 1 to {MAX_NAME_LENGTH} letters, digits, spaces, '_', '-' and '.', "
        "beginning with a letter or a digit."
    )


class Storage(Sealed):
    """`game.storage`: JSON data that outlives the game.

    In the player it is kept in the user's folder. In tests, headless runs and replays it lives in memory.
    Tuples come back as lists. A dictionary's keys come back as they were: text, numbers or tuples of them.
    """

    def __init__(self, store: SaveStore) -> None:
        self._store = store

    def load(self, name: str, default: Any = None) -> Any:
        """Return a copy of what was last saved under `name`, or `default`.

        Only the first call for a name reads the disk. A damaged file is moved aside, never overwritten;
        that is logged, and gives `default`. A file that cannot be read stays, and raises `SaveError`.
        """
        text = self._store.read(_checked(name))
        return default if text is None else load_save(text)

    def save(self, name: str, data: Any) -> Task[None]:
        """Keep `data` as it is now. What one frame saves is written in the background, all of it or none.

        Awaiting the task waits for the disk, and raises `SaveError` if that fails. What JSON cannot hold
        raises `TypeError` or `ValueError` at once, and the earlier save stays. A `GameState` is turned
        into text in the background too, and loads as its `to_data()`.
        """
        name = _checked(name)
        try:
            text = later_text(data) or dump_save(data)
        except StateError:
            raise
        except TypeError as error:
            hint = "Use dictionaries, lists, text, numbers, True, False and None."
            raise TypeError(f"Cannot save {name!r}: {error}. {hint}") from None
        except ValueError as error:
            raise ValueError(f"Cannot save {name!r}: {error}.") from None
        return self._store.change(name, text)

    def delete(self, name: str) -> Task[None]:
        """Remove a save, together with the frame's other changes. It is no error if there is none."""
        return self._store.change(_checked(name), None)
