"""Undo and redo. Documents are immutable, so a step is the document before it and the one after."""

from __future__ import annotations

from collections.abc import Hashable
from dataclasses import dataclass
from typing import NamedTuple, Protocol

from tickwright.editor.model.replacement import Replacement
from tickwright.editor.model.scene_store import SceneStore
from tickwright.editor.model.side_files import Contents
from tickwright.scene_files.model import SceneDocument

MAX_STEPS = 10_000


class State(NamedTuple):
    document: SceneDocument
    selection: tuple[str, ...]
    files: Contents


@dataclass
class Write:
    """A file that a step has written."""

    replacement: Replacement
    home: tuple[SceneStore | None, SceneDocument] | None = None
    """If the open scene was saved over it: the scene's file and saved document on the step's other side."""


class Shared(Protocol):
    """A step that is in the history of every tab that it has changed."""

    def swap(self) -> None:
        """Undo or redo it in all of them, or say why that cannot be done."""

    def has_written(self, path: str, content: bytes | None) -> bool:
        """Tell whether it has left a file with this content."""


class Step(NamedTuple):
    label: str
    before: State
    after: State
    write: Write | None = None
    shared: Shared | None = None

    def has_written(self, path: str, content: bytes | None) -> bool:
        if self.write is not None:
            return (self.write.replacement.path, self.write.replacement.present) == (path, content)
        return self.shared is not None and self.shared.has_written(path, content)

    def changed_files(self) -> list[str]:
        before, after = self.before.files, self.after.files
        return [path for path in {**before, **after} if before.get(path) is not after.get(path)]


class History:
    """Steps in a row with the same `merge` key become one, until `seal` is called."""

    def __init__(self) -> None:
        self.done: list[Step] = []
        self.undone: list[Step] = []
        self._open: Hashable = None

    def record(self, step: Step, merge: Hashable = None) -> None:
        if self.is_merging(merge):
            step = step._replace(before=self.done.pop().before)
        self.done.append(step)
        self.undone.clear()
        self._open = merge
        if len(self.done) > MAX_STEPS:  # the two oldest become one, so the start can still be reached
            self.done[:2] = [Step("Earlier edits", self.done[0].before, self.done[1].after)]

    def is_merging(self, merge: Hashable) -> bool:
        return merge is not None and merge == self._open

    @property
    def is_open(self) -> bool:
        return self._open is not None

    def seal(self) -> None:
        self._open = None

    def undo(self) -> Step:
        self.seal()
        self.undone.append(self.done.pop())
        return self.undone[-1]

    def redo(self) -> Step:
        self.seal()
        self.done.append(self.undone.pop())
        return self.done[-1]

    def drop(self) -> State:
        """Take back the last step, leaving nothing to redo."""
        self.seal()
        return self.done.pop().before
