"""Gathering findings: one for each place and code, less those that a comment silences."""

from __future__ import annotations

import os
import re
from collections.abc import Iterable
from pathlib import Path
from typing import NamedTuple

from tickwright.analyzer.finding import Finding
from tickwright.core.errors import suggest

MAX_HINTS = 50
"""How many findings get a "Did you mean" hint. Each compares a name with all others, which is slow."""

_NOQA = re.compile(r"(?:#|//|<!--)\s*noqa\b(?:\s*:\s*([A-Z]+\d+(?:[\s,]+[A-Z]+\d+)*))?", re.IGNORECASE)


class Place(NamedTuple):
    """Where something is written. A comment on `line` or on `last_line` can silence it."""

    file: Path
    line: int = 1
    column: int = 1
    last_line: int = 0


class Report:
    """The findings of one folder. `folder` is absolute, and `given` is what the caller called it."""

    def __init__(self, folder: Path, given: Path) -> None:
        self.folder = folder
        self._given = given
        self._found: dict[tuple[Path, int, int, str, str], tuple[Place, str, bool]] = {}
        self._silenced: dict[tuple[Path, int], set[str]] = {}
        self._hints = 0
        self.named: list[tuple[str, Path, Place]] = []
        """Each path that the engine is given: as it is written, the file that it means, and its place."""
        self.maybe_named: list[tuple[str, Place]] = []
        """Other text that may be a path, as a pattern for `glob`."""
        self.map_classes: dict[str, list[Place]] = {}
        """The classes that maps give their objects and tiles."""

    def name(self, file: Path) -> str:
        """Return a file's path from the game folder."""
        return file.relative_to(self.folder).as_posix() if file.is_relative_to(self.folder) else str(file)

    def add(self, place: Place, code: str, message: str, subject: str = "", *, breaks: bool = False) -> None:
        """Note a finding, unless that place has one with the same code and subject.

        `breaks` is for one that keeps a part of the game from loading.
        """
        message = " ".join(message.replace(f"{self.folder}{os.sep}", "").splitlines())
        self._found.setdefault(
            (place.file, place.line, place.column, code, subject), (place, message, breaks)
        )

    def may_hint(self) -> bool:
        """Tell whether to look for what may have been meant."""
        self._hints += 1
        return self._hints <= MAX_HINTS

    def suggest(self, name: str, known: Iterable[str]) -> str:
        """Like `errors.suggest`, for as long as hints are given."""
        return suggest(name, known) if self.may_hint() else ""

    def comment(self, file: Path, line: int, text: str) -> None:
        """Take note of a comment, which may say `noqa`."""
        for match in _NOQA.finditer(text):
            codes = re.split(r"[\s,]+", match[1].upper()) if match[1] else ["all"]
            self._silenced.setdefault((file, line), set()).update(codes)

    def comments(self, file: Path, text: str) -> None:
        """Take note of the comments in a JSON or XML file."""
        if "noqa" in text.lower():
            for number, line in enumerate(text.split("\n"), 1):
                self.comment(file, number, line)

    def is_silenced(self, place: Place, code: str) -> bool:
        lines = (place.line, place.last_line)
        return any(self._silenced.get((place.file, line), set()) & {code, "all"} for line in lines)

    def findings(self, *, breaking: bool = False) -> list[Finding]:
        """Return what was found, or only what keeps something from loading, by file, line and column."""
        return sorted(
            Finding(self._given / self.name(file), line, column, code, message)
            for (file, line, column, code, _), (place, message, breaks) in self._found.items()
            if (breaks or not breaking) and not self.is_silenced(place, code)
        )
