"""Sends changes to the running game, and remembers those of the live side so that they can be undone."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, NamedTuple

from PySide6.QtWidgets import QApplication, QLineEdit

from tickwright.editor.play.live.wire import Change, Key
from tickwright.scene_files.model import reference_in
from tickwright.scene_files.rule_changes import is_same


class Address(NamedTuple):
    """A field of a live entity."""

    entity: Key
    part: str
    nth: int
    field: str


class Run(NamedTuple):
    """One drag, or one text that was typed."""

    address: Address
    before: Any
    after: Any
    keys: tuple[int | str, ...]
    serial: int = 0
    """That of its last change, or 0 while none has been sent."""
    frame: int = 0


def is_typing() -> bool:
    """Tell whether a text is half typed. The game should not get 1 and 10 on the way to 100."""
    focus = QApplication.focusWidget()
    return isinstance(focus, QLineEdit) and focus.isModified()


def changed_keys(old: Any, new: Any) -> tuple[str, ...]:
    """Return the keys in which two mappings differ. The game has its own values for the others."""
    if not isinstance(old, dict) or not isinstance(new, dict) or reference_in(new) is not None:
        return ()
    if "shader" in old or "shader" in new:  # a material is one value
        return ()
    return tuple(
        key for key in old | new if key not in old or key not in new or not is_same(old[key], new[key])
    )


class Sender:
    def __init__(self, send: Callable[[list[Change]], object]) -> None:
        self._send = send
        self.serial = self.frame = 0
        self.run: Run | None = None
        self.done: list[Run] = []
        self._undone: list[Run] = []
        self._is_sent = True

    def send(self, changes: list[Change]) -> None:
        self.serial += 1
        self._send([change._replace(serial=self.serial) for change in changes])

    def offer(self, address: Address, before: Any, after: Any, keys: tuple[int | str, ...]) -> None:
        """Take one step of a drag, or one key of a text."""
        if self.run is not None and self.run.address != address:
            self.seal()
        run = self.run or Run(address, before, after, (), frame=self.frame)
        self.run, self._is_sent = run._replace(after=after, keys=tuple({*run.keys, *keys})), False
        if not is_typing():
            self._flush()

    def seal(self) -> None:
        """End the run."""
        self._flush()
        if self.run is not None:
            self.done.append(self.run)
            self.run, self._undone = None, []

    def give_up(self) -> None:
        if (run := self.run) is not None:
            self.run, self._is_sent = None, True
            self._set(run, run.before)

    def undo(self, is_redo: bool = False) -> None:
        self.seal()
        source, target = (self._undone, self.done) if is_redo else (self.done, self._undone)
        if source:
            run = source.pop()
            self._set(run, run.after if is_redo else run.before)
            target.append(run._replace(serial=self.serial, frame=self.frame))

    def forget_refused(self, serial: int) -> None:
        self.done = [run for run in self.done if run.serial != serial]

    def forget_from(self, frame: int) -> None:
        """Drop the runs that a rewind to a frame takes back."""
        self.run, self._is_sent, self._undone = None, True, []
        self.done = [run._replace(serial=-1) for run in self.done if run.frame < frame]

    def unanswered(self, done: int) -> list[Run]:
        """Return the runs that the game's values do not show yet."""
        recent = [run for run in (*self.done[-5:], *self._undone[-5:]) if run.serial > done]
        return [*recent, self.run] if self.run else recent

    def _flush(self) -> None:
        if self.run is not None and not self._is_sent:
            self._set(self.run, self.run.after)
            self.run, self._is_sent = self.run._replace(serial=self.serial), True

    def _set(self, run: Run, value: Any) -> None:
        is_part = run.keys and isinstance(value, dict)
        value = {key: item for key, item in value.items() if key in run.keys} if is_part else value
        self.send([Change(*run.address, value, tuple(sorted(run.keys, key=str)))])
