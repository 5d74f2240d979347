"""A mistake in a file as data. Errors and warnings carry one, so that no tool has to parse their text."""

from __future__ import annotations

from typing import NamedTuple, TypeAlias

from tickwright.core.errors import ConfigError
from tickwright.core.faults import logger


class Item(NamedTuple):
    """A step into a list of objects: to the `nth` of those whose `key` has this `value`."""

    key: str
    value: str
    nth: int = 0


Step: TypeAlias = str | int | Item


class Mistake(NamedTuple):
    file: str
    subject: str
    """What in the file is wrong, such as "entity 'hero': Sprite: size". It is "" for the whole file."""
    detail: str
    """The rest of the sentence, such as " is 5, but must be two numbers." or ": a cause"."""
    path: tuple[Step, ...] = ()
    """The keys and indices that lead to the value."""
    line: int = 0
    """With `column`, the place of a mistake in the file's syntax, which no path leads to."""
    column: int = 0

    @property
    def message(self) -> str:
        """The whole sentence, beginning with the file."""
        place = f", line {self.line}" * bool(self.line) + f", column {self.column}" * bool(self.column)
        return ": ".join(filter(None, (self.file + place, self.subject))) + self.detail

    @property
    def cause(self) -> str:
        """The sentence without the file."""
        if not self.subject and self.detail.startswith(": "):
            return self.detail[2:]
        return (self.subject or "The file") + self.detail

    def error(self, kind: type[Exception] = ConfigError) -> Exception:
        """Return an error to raise, from which `mistake_in` gets this back."""
        error = kind(self.message)
        vars(error)["_mistake"] = self
        return error

    def log(self) -> None:
        """Log it as a warning, whose record has it as `mistake`."""
        logger.warning("%s", self.message, extra={"mistake": self})


def mistake_in(error: Exception, file: str = "") -> Mistake:
    """Return the mistake that an error carries. An error without one is about `file` as a whole."""
    carried: Mistake | None = vars(error).get("_mistake")
    return carried or Mistake(file, "", ": " + str(error).removeprefix(f"{file}: "))
