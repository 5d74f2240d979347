"""Saves that are turned into text off the game thread."""

from __future__ import annotations

import threading
from collections.abc import Callable, Mapping
from functools import singledispatch
from typing import TypeAlias

from tickwright.core.errors import SaveError


class Later:
    """The text of a save, which the first thread that needs it makes."""

    def __init__(self, make: Callable[[], str]) -> None:
        self.companions: tuple[str, ...] = ()
        """The names of all that its frame has saved, which is written together with it or not at all."""
        self._make: Callable[[], str] | None = make
        self._text = self._problem = ""
        self._lock = threading.Lock()

    def text(self) -> str:
        """Raises `SaveError` if it cannot be made."""
        with self._lock:
            if self._make is not None:
                try:
                    self._text = self._make()
                except Exception as error:
                    self._problem = str(error).rstrip(".") or type(error).__name__
                self._make = None
        if self._problem:
            raise SaveError(self._problem)
        return self._text


Content: TypeAlias = str | Later | None
"""None stands for a deletion."""


@singledispatch
def later_text(_data: object) -> Later | None:
    """Return the text of a value that never changes, and so need not be written at once. Else None."""
    return None


def as_texts(changes: Mapping[str, Content]) -> tuple[dict[str, str | None], str]:
    """Return the changes that can be written, and what is wrong with the others, or ""."""
    texts, lost, problem = {}, set[str](), ""
    for name, content in changes.items():
        try:
            texts[name] = content.text() if isinstance(content, Later) else content
        except SaveError as error:
            assert isinstance(content, Later)
            lost.update(content.companions)
            problem = f"The save of {name!r} could not be written: {error}"
    return {name: text for name, text in texts.items() if name not in lost}, problem
