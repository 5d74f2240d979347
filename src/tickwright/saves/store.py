"""The inside of `game.storage`: each frame's changes, and their way to the disk."""

import os
import sys
from collections import Counter
from concurrent.futures import Future
from functools import cached_property, partial
from pathlib import Path

from tickwright.core.errors import SaveError
from tickwright.core.faults import Faults, logger
from tickwright.crossing.inbox import Inbox
from tickwright.events.bus import Events
from tickwright.folder.game_folder import GameFolder
from tickwright.folder.identity import Identity
from tickwright.routines.jobs import Jobs
from tickwright.routines.task import Task, fail_task, finish_task, when_done
from tickwright.saves.files import SaveFiles
from tickwright.saves.later import Content, Later, as_texts
from tickwright.saves.storage import SaveFailed
from tickwright.saves.writer import SaveKeeper, SaveWriter
from tickwright.settings import Settings

_UNREADABLE = "!"
"""Begins the text that stands for a save which cannot be read, so that a recording keeps the error."""


def save_folder(identity: Identity) -> Path:
    """Return where a game keeps its saves. Nothing is created."""
    return identity.folder / "saves"


def _text_of(content: Content) -> str | None:
    return content.text() if isinstance(content, Later) else content


class SaveStore:
    """Keeps the text of each save by name: in memory, and on the disk too once a host calls `keep`."""

    def __init__(
        self,
        settings: Settings,
        folder: GameFolder | None,
        inbox: Inbox,
        jobs: Jobs,
        events: Events,
        faults: Faults,
    ) -> None:
        self._settings, self._folder = settings, folder
        self._inbox, self._jobs, self._events, self._faults = inbox, jobs, events, faults
        self._known: dict[str, Content] = {}
        self._changes: dict[str, Content] = {}
        """What the running frame has saved, or deleted with None."""
        self._tasks: list[Task[None]] = []
        self._failed_reads: Counter[str] = Counter()
        self._is_failing = False
        self._writer: SaveKeeper | None = None

    @cached_property
    def identity(self) -> Identity:
        """Which game this is. `tw.run` sets it, as only it knows the game's script."""
        if self._folder is None:
            return Identity(self._settings)
        return Identity(self._settings, self._folder.path, has_title=self._folder.has_title)

    def keep(self) -> None:
        """Keep the saves in the user's folder. A host calls it before the start scene is built."""
        self.identity.remember_place()
        self.use_folder(save_folder(self.identity), self.identity.earlier_saves())

    def keep_for_program(self) -> None:
        """Do the same for a game that a program has built. With no name or folder, the program names it.

        A game that has used its storage already has not seen the player's saves, and must not replace them.
        """
        if self._known:
            logger.warning(
                "This game's saves are not kept, since it used game.storage before it was given to a window. "
                "Give the game's folder instead, or use storage from on_start on."
            )
            return
        if self._folder is None:
            has_title = self._settings.title != Settings.title
            self.identity = Identity(self._settings, Path(sys.argv[0]).resolve(), has_title=has_title)
        self.keep()

    def use_folder(self, path: str | os.PathLike[str], earlier: Path | None = None) -> None:
        """Keep saves in this folder from now on."""
        self.use(SaveWriter(SaveFiles(Path(path).absolute(), earlier), self._jobs.workers))

    def use(self, keeper: SaveKeeper) -> None:
        """Keep saves there from now on.

        What was saved in memory until now is carried over, but never in place of a save that is there.
        """
        self._writer = keeper
        in_memory, self._known = self._known, {}
        for name, text in in_memory.items():
            if text is not None and self._read_file(name) is None:
                self.change(name, text)

    def read(self, name: str) -> str | None:
        """Return the text of a save, or None. Only the first call for a name reads the disk."""
        if name in self._changes:
            return _text_of(self._changes[name])
        if name not in self._known:
            failures = self._failed_reads[name]
            key = f"{name}/{failures}" if failures else name  # a recording has one answer for each key
            text = self._inbox.tap.read_save(key, partial(self._read_file, name))
            if text is not None and text.startswith(_UNREADABLE):
                self._failed_reads[name] += 1
                raise SaveError(text.removeprefix(_UNREADABLE))
            self._known[name] = text
        return _text_of(self._known[name])

    def change(self, name: str, text: Content) -> Task[None]:
        """Save a text, or delete with None, together with the frame's other changes."""
        task: Task[None] = Task()
        if not self._inbox.access.is_game_thread:  # a worker belongs to no frame, and can afford to wait
            if problem := self._write({name: text}).result():
                raise SaveError(problem)
            finish_task(task, None)
            return task
        self._changes[name] = text
        self._tasks.append(task)
        if not self._inbox.is_game_code_running or self._inbox.is_closed:
            self.commit()
        return task

    def commit(self) -> None:
        """Send the changes of a frame to the disk. Their outcome comes back through the inbox."""
        if self._changes:
            changes, tasks, self._changes, self._tasks = self._changes, self._tasks, {}, []
            job = self._jobs.watch("game.storage", self._write(changes))
            when_done(job, partial(self._settle, tuple(changes), tasks))

    def roll_back(self) -> None:
        """Forget the changes of a frame that was interrupted, as they may be only half of what it meant."""
        if self._changes:
            logger.warning("The frame was interrupted, so it has not saved %s.", ", ".join(self._changes))
        tasks, self._changes, self._tasks = self._tasks, {}, []
        for task in tasks:
            task.cancel()

    def close(self) -> None:
        """Wait until everything is on the disk, and count it as an error if that cannot be."""
        self.commit()
        if self._writer is not None and (problem := self._writer.flush()):
            self._report(f"{problem}. That was the last attempt.")

    def _read_file(self, name: str) -> str | None:
        try:
            return None if self._writer is None else self._writer.read(name)
        except SaveError as error:
            return f"{_UNREADABLE}{error}"

    def _write(self, changes: dict[str, Content]) -> Future[str]:
        self._known.update(changes)
        for content in changes.values():
            if isinstance(content, Later):
                content.companions = tuple(changes)
        if isinstance(self._writer, SaveWriter):
            return self._writer.write(changes)
        texts, problem = as_texts(changes if self._writer else {})
        if self._writer is not None and not problem:
            return self._writer.write(texts)
        done: Future[str] = Future()
        done.set_result(problem)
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
                fail_task(task, SaveError(problem))
            self._events.publish(SaveFailed(names, problem))
        else:
            self._is_failing = False
            for task in tasks:
                finish_task(task, None)

    def _report(self, message: str) -> None:
        """Log an error, and let it count in the exit status even if the game deals with it."""
        logger.error("%s", message)
        self._faults.count += 1
