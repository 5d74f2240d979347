"""Where a value is in a file, which readers hand down as they go deeper."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from tickwright.core.errors import ConfigError
from tickwright.files.mistakes import Mistake, Step


class Where(NamedTuple):
    """`subject` says it in words for messages, and `path` as data for tools."""

    file: str = ""
    subject: str = ""
    path: tuple[Step, ...] = ()
    warn_to: Callable[[Mistake], object] = Mistake.log
    find_class: Callable[[str, type], type | None] | None = None
    """Takes "module:Class" and a base. Raises `ConfigError` if there is none, or gives None if in doubt."""

    def __str__(self) -> str:
        return self.mistake("").message

    def at(self, step: Step, label: str = "") -> Where:
        """Go to a key or an index. `label` is what to call it, if not by itself."""
        if isinstance(step, int):
            return self.then(f"[{step}]", step)
        return self.then(f"{': ' if self.subject else ''}{label or step}", step)

    def then(self, words: str, *steps: Step) -> Where:
        """Add words to the subject, as they are, and steps to the path."""
        file, subject, path, warn_to, find_class = self
        return tuple.__new__(
            Where, (file, subject + words, path + steps, warn_to, find_class)
        )  # twice as fast

    def mistake(self, detail: str, *steps: Step) -> Mistake:
        """`detail` goes on from the subject, and `steps` lead further to the very place."""
        return Mistake(self.file, self.subject, detail, self.path + steps)

    def error(self, detail: str, *steps: Step) -> Exception:
        """Return a `ConfigError` to raise."""
        return self.mistake(detail, *steps).error()

    def warn(self, detail: str, *steps: Step) -> None:
        self.warn_to(self.mistake(detail, *steps))

    @contextmanager
    def blaming(self, *steps: Step) -> Iterator[None]:
        """Put a `ConfigError` that knows no place at this one."""
        try:
            yield
        except ConfigError as error:
            raise self.error(f": {error}", *steps) from None


QUIETLY = Where(warn_to=lambda _mistake: None)
"""For reading a value again, whose warnings are given elsewhere."""
