"""Gathering findings: one for each place and code, less those that a comment silences."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import NamedTuple

from tickwright.analyzer.finding import Finding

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
        self._found: dict[tuple[Path, int, int, str, str], tuple[Place, str]] = {}
        self._silenced: dict[tuple[Path, int], set[str]] = {}

    def name(self, file: Path) -> str:
        """Return a file's path from the game folder."""
        return file.relative_to(self.folder).as_posix() if file.is_relative_to(self.folder) else str(file)

    def add(self, place: Place, code: str, message: str, subject: str = "") -> None:
        """Note a finding, unless that place has one with the same code and subject."""
        message = " ".join(message.replace(f"{self.folder}{os.sep}", "").splitlines())
        self._found.setdefault((place.file, place.line, place.column, code, subject), (place, message))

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

    def findings(self) -> list[Finding]:
        """Return what was found, by file, line and column."""
        return sorted(
            Finding(self._given / self.name(file), line, column, code, message)
            for (file, line, column, code, _), (place, message) in self._found.items()
            if not any(
                self._silenced.get((file, number), set()) & {code, "all"}
                for number in (line, place.last_line)
            )
        )
