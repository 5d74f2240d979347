"""Whole games saved by name, each with a time and a picture."""

from __future__ import annotations

import contextlib
import itertools
import zlib
from concurrent.futures import Future
from dataclasses import dataclass
from datetime import UTC, datetime
from functools import partial
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import NDArray

from tickwright.assets.image import Image
from tickwright.core.errors import GameClosedError, SaveError, StateError
from tickwright.core.sealed import Sealed
from tickwright.core.slot_names import SLOT_LIST, slot_name, slot_saves
from tickwright.frame.thumbnail import THUMBNAIL_SHAPE
from tickwright.game.states.arrays import Unpacker, packed
from tickwright.game.states.state import GameState
from tickwright.routines.task import Task, fail_task, finish_task, when_done
from tickwright.saves.format import dump_save
from tickwright.saves.later import Later
from tickwright.saves.storage import SaveFailed

if TYPE_CHECKING:
    from tickwright.game.runtime import Runtime

_PATIENCE = 1.0
"""The seconds that a save waits for the window's picture."""


@dataclass(frozen=True)
class Slot:
    """What a menu shows of a saved game."""

    name: str
    label: str
    saved_at: datetime
    """By the clock of the machine that saved it, with that machine's time zone."""
    total_time: float
    """The game's `time.total_time`."""
    thumbnail: Image
    """160 by 90 pixels of what the window showed."""


class Slots(Sealed):
    """`game.slots`: whole games in `game.storage`, by name."""

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._clock_readings = itertools.count()

    def save(self, name: str = "quick", label: str = "") -> Task[None]:
        """Capture the game when this frame ends, and write it in the background.

        Awaiting the task waits for the disk. If the game cannot be saved, the slot keeps what it had.
        """
        runtime, name = self._runtime, self._verified(name)
        if not isinstance(label, str):
            raise TypeError(f"a slot's label must be text, not {label!r:.60}")
        if runtime.is_closing:
            raise GameClosedError("a slot cannot be saved while the game closes. Save it before game.quit()")
        if not runtime.inbox.is_game_code_running:
            return self._write(name, label)
        task: Task[None] = Task()
        runtime.saving.append((name, partial(self._write_for, task, name, label)))
        return task

    def load(self, name: str = "quick", *, music: bool = True) -> bool:
        """Restore a slot as `game.restore` does, or return False if it is empty.

        One that is damaged, or from a newer version, raises `StateError`.
        """
        name = self._verified(name)
        data = self._runtime.game.storage.load(slot_saves(name)[0])
        if data is None and name not in self._entries():
            return False
        try:
            if data is None:
                raise StateError("Its file is missing or damaged.")
            self._runtime.game.restore(GameState.from_data(data), music=music)
        except StateError as error:
            raise StateError(f"Cannot load the slot {name!r}. {error}") from error
        return True

    def delete(self, name: str = "quick") -> Task[None]:
        """Empty a slot. It is no error if it is empty already."""
        name, storage = self._verified(name), self._runtime.game.storage
        with self._runtime.running_game_code():
            for save in slot_saves(name):
                storage.delete(save)
            return storage.save(
                SLOT_LIST, {key: each for key, each in self._entries().items() if key != name}
            )

    def get(self, name: str = "quick") -> Slot | None:
        """Return what a menu shows of a slot, or None if it is empty. Its state is not read."""
        name = self._verified(name)
        entry = self._entries().get(name)
        if entry is None:
            return None
        label, saved_at, total_time = "", datetime.fromtimestamp(0, UTC), 0.0
        with contextlib.suppress(KeyError, TypeError, ValueError, OverflowError):  # it may still load
            label, total_time = str(entry["label"]), float(entry["total time"])
            saved_at = datetime.fromisoformat(entry["saved at"])
        saved_at = saved_at.replace(tzinfo=saved_at.tzinfo or UTC)
        return Slot(name, label, saved_at, total_time, Image.from_array(self._picture(name), smooth=True))

    def all(self) -> list[Slot]:
        """Return the slots that hold a game, the one that was saved last first."""
        return list(filter(None, map(self.get, reversed(self._entries()))))

    def _verified(self, name: str) -> str:
        """A save that waits for the end of the frame is made now, so that calls act in their order."""
        self._runtime.access.verify("game.slots")
        name = slot_name(name)
        if any(name == waiting for waiting, _write in self._runtime.saving):
            self._runtime.finish_saves()
        return name

    def _entries(self) -> dict[str, Any]:
        listed, entries = self._runtime.game.storage.load(SLOT_LIST), {}
        for name, entry in listed.items() if isinstance(listed, dict) else ():
            with contextlib.suppress(ValueError):
                entries[slot_name(name)] = entry
        return entries

    def _picture(self, name: str) -> NDArray[Any]:
        with contextlib.suppress(SaveError, LookupError, TypeError, ValueError, zlib.error):
            data = self._runtime.game.storage.load(slot_saves(name)[1])
            if tuple(data["shape"]) == THUMBNAIL_SHAPE and data["dtype"] == "|u1":
                return Unpacker().unpacked(data)
        return self._blank()

    def _blank(self) -> NDArray[np.uint8]:
        return np.full(THUMBNAIL_SHAPE, self._runtime.presenter.clear_color[:3], np.uint8)

    def _write(self, name: str, label: str) -> Task[None]:
        runtime, (state_save, picture_save) = self._runtime, slot_saves(name)
        state, storage = runtime.game.capture(), runtime.game.storage
        with runtime.running_game_code():
            entries = {key: each for key, each in self._entries().items() if key != name}
            storage.save(state_save, state)
            picture = runtime.take_thumbnail() if runtime.take_thumbnail else None
            runtime.saves.change(picture_save, Later(partial(_picture_text, picture, self._blank())))
            entry = {"label": label, "saved at": self._now(), "total time": runtime.clock.time.total_time}
            return storage.save(SLOT_LIST, entries | {name: entry})

    def _write_for(self, task: Task[None], name: str, label: str) -> None:
        try:
            written = self._write(name, label)
        except (StateError, SaveError) as error:
            self._runtime.faults.report(error, f"Saving the slot {name!r}")
            fail_task(task, SaveError(str(error)))
            self._runtime.events.enqueue(SaveFailed(slot_saves(name), str(error)))
        else:
            when_done(written, partial(_pass_on, task))

    def _now(self) -> str:
        """The time comes from outside the game, so a recording keeps it as it does a save."""
        key = f"/time {next(self._clock_readings)}"
        return self._runtime.inbox.tap.read_save(key, _time_here) or _time_here()


def _time_here() -> str:
    return datetime.now(UTC).astimezone().isoformat(timespec="seconds")


def _picture_text(picture: Future[Any] | None, blank: NDArray[np.uint8]) -> str:
    pixels = None
    with contextlib.suppress(TimeoutError):
        pixels = picture.result(_PATIENCE) if picture else None
    return dump_save(packed(blank if pixels is None else pixels))


def _pass_on(task: Task[None], written: Task[None]) -> None:
    if written.cancelled():
        task.cancel()
        return
    try:
        finish_task(task, written.result())
    except SaveError as error:
        fail_task(task, error)
