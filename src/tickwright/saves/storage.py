"""Saved games: JSON data by name, kept in the user's folder."""

from __future__ import annotations

import os
import re
import sys
import unicodedata
from collections import Counter
from concurrent.futures import Future
from dataclasses import dataclass
from functools import cached_property, partial
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tickwright.core.errors import SaveError
from tickwright.core.faults import logger
from tickwright.core.sealed import Sealed
from tickwright.folder.identity import Identity
from tickwright.routines.task import Task
from tickwright.saves.files import MAX_FILE_NAME_BYTES, SaveFiles, file_name
from tickwright.saves.format import dump_save, load_save
from tickwright.saves.writer import SaveWriter
from tickwright.settings import Settings

if TYPE_CHECKING:
    from tickwright.game.game import Game

MAX_NAME_LENGTH = 60

_NAME = re.compile(r"\w[\w .-]*")
_UNREADABLE = "!"
"""Begins the text that stands for a save which cannot be read, so that a recording keeps the error."""


@dataclass(frozen=True, slots=True)
class SaveFailed:
    """An event: what one frame saved or deleted has not reached the disk."""

    names: tuple[str, ...]
    message: str
    """Names the folder and the cause."""


def user_folder(game: Game | str) -> Path:
    """Return the folder, among the user's own data, of a game or of an id or a title. Nothing is created."""
    return (Identity(Settings(id=game)) if isinstance(game, str) else game.storage._identity).folder


def save_folder(game: Game | str) -> Path:
    """Return where a game keeps its saves."""
    return user_folder(game) / "saves"


def keep_saves(game: Game) -> None:
    """Keep a game's saves in the user's folder. A host calls it before the start scene is built."""
    identity = game.storage._identity
    identity.remember_place()
    game.storage._use_folder(save_folder(game), identity.earlier_saves())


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


def keep_saves_of_built(game: Game) -> None:
    """Do the same for a game that a program has built. With no name or folder, it is known by that program.

    One that has used its storage already has not seen the player's saves, and must not write over them.
    """
    if game.storage._known:
        logger.warning(
            "This game's saves are not kept, since it used game.storage before it was given to a window. "
            "Give the game's folder instead, or use storage from on_start on."
        )
        return
    if game._runtime.folder is None:
        has_title = game.settings.title != Settings.title
        game.storage._identity = Identity(game.settings, Path(sys.argv[0]).resolve(), has_title=has_title)
    keep_saves(game)


class Storage(Sealed):
    """`game.storage`: JSON data that outlives the game.

    In the player it is kept in the user's folder. In tests, headless runs and replays it lives in memory.
    Tuples come back as lists. A dictionary's keys come back as they were: text, numbers or tuples of them.
    """

    def __init__(self, game: Game) -> None:
        self._game = game
        self._known: dict[str, str | None] = {}
        self._changes: dict[str, str | None] = {}
        """What the running frame has saved, or deleted with None."""
        self._tasks: list[Task[None]] = []
        self._failed_reads: Counter[str] = Counter()
        self._is_failing = False
        self._writer: SaveWriter | None = None

    def load(self, name: str, default: Any = None) -> Any:
        """Return a copy of what was last saved under `name`, or `default`.

        Only the first call for a name reads the disk. A damaged file is moved aside, never overwritten;
        that is logged, and gives `default`. A file that cannot be read stays, and raises `SaveError`.
        """
        name = _checked(name)
        if name not in self._changes and name not in self._known:
            self._known[name] = self._read_through_inbox(name)
        text = self._changes[name] if name in self._changes else self._known[name]
        return default if text is None else load_save(text)

    def save(self, name: str, data: Any) -> Task[None]:
        """Keep `data` as it is now. What one frame saves is written in the background, all of it or none.

        Awaiting the task waits for the disk, and raises `SaveError` if that fails. What JSON cannot hold
        raises `TypeError` or `ValueError` at once, and the earlier save stays.
        """
        name = _checked(name)
        try:
            text = dump_save(data)
        except TypeError as error:
            hint = "Use dictionaries, lists, text, numbers, True, False and None."
            raise TypeError(f"Cannot save {name!r}: {error}. {hint}") from None
        except ValueError as error:
            raise ValueError(f"Cannot save {name!r}: {error}.") from None
        return self._change(name, text)

    def delete(self, name: str) -> Task[None]:
        """Remove a save, together with the frame's other changes. It is no error if there is none."""
        return self._change(_checked(name), None)

    def _read_through_inbox(self, name: str) -> str | None:
        failures = self._failed_reads[name]
        key = f"{name}/{failures}" if failures else name  # a recording has one answer for each key
        text = self._game._runtime.inbox.tap.read_save(key, partial(self._read, name))
        if text is not None and text.startswith(_UNREADABLE):
            self._failed_reads[name] += 1
            raise SaveError(text.removeprefix(_UNREADABLE))
        return text

    def _read(self, name: str) -> str | None:
        try:
            return None if self._writer is None else self._writer.files.read(name)
        except SaveError as error:
            return f"{_UNREADABLE}{error}"

    def _change(self, name: str, text: str | None) -> Task[None]:
        task: Task[None] = Task()
        if not self._game.is_game_thread:  # a worker belongs to no frame, and can afford to wait
            if problem := self._write({name: text}).result():
                raise SaveError(problem)
            task._finish(None)
            return task
        self._changes[name] = text
        self._tasks.append(task)
        if not self._game._runtime.inbox.is_game_code_running or self._game._is_closed:
            self._commit()
        return task

    def _commit(self) -> None:
        """Send the changes of a frame to the disk. Their outcome comes back through the inbox."""
        if self._changes:
            changes, tasks, self._changes, self._tasks = self._changes, self._tasks, {}, []
            job = self._game._runtime.jobs.watch("game.storage", self._write(changes))
            job._on_done(partial(self._settle, tuple(changes), tasks))

    def _roll_back(self) -> None:
        """Forget the changes of a frame that was interrupted, as they may be only half of what it meant."""
        if self._changes:
            logger.warning("The frame was interrupted, so it has not saved %s.", ", ".join(self._changes))
        tasks, self._changes, self._tasks = self._tasks, {}, []
        for task in tasks:
            task.cancel()

    def _write(self, changes: dict[str, str | None]) -> Future[str]:
        self._known.update(changes)
        if self._writer is not None:
            return self._writer.write(changes)
        done: Future[str] = Future()
        done.set_result("")
        return done

    def _settle(self, names: tuple[str, ...], tasks: list[Task[None]], job: Task[str]) -> None:
        if job.cancelled():
            for task in tasks:
                task.cancel()
        elif problem := job.result():
            if not self._is_failing:  # once for a run of failures, as a game may save in every frame
                self._report(f"{problem}. It will be tried again.")
            self._is_failing = True
            for task in tasks:
                task._fail(SaveError(problem))
            self._game.events.publish(SaveFailed(names, problem))
        else:
            self._is_failing = False
            for task in tasks:
                task._finish(None)

    def _report(self, message: str) -> None:
        """Log an error, and let it count in the exit status even if the game deals with it."""
        logger.error("%s", message)
        self._game._runtime.faults.count += 1

    @cached_property
    def _identity(self) -> Identity:
        """Which game this is. `tw.run` sets it, as only it knows the game's script."""
        settings, folder = self._game.settings, self._game._runtime.folder
        if folder is None:
            return Identity(settings)
        return Identity(settings, folder.path, has_title=folder.has_title)

    def _use_folder(self, path: str | os.PathLike[str], earlier: Path | None = None) -> None:
        """Keep saves in this folder from now on.

        What was saved in memory until now is carried over, but never in place of a save that is there.
        """
        self._writer = SaveWriter(SaveFiles(Path(path).absolute(), earlier))
        in_memory, self._known = self._known, {}
        for name, text in in_memory.items():
            if text is not None and self._read(name) is None:
                self._change(name, text)

    def _close(self) -> None:
        """Wait until everything is on the disk, and count it as an error if that cannot be."""
        self._commit()
        if self._writer is not None and (problem := self._writer.flush()):
            self._report(f"{problem}. That was the last attempt.")
