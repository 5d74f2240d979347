"""Reading a JSON file for a check, with the line and column of each value."""

from __future__ import annotations

import bisect
from itertools import accumulate
from pathlib import Path
from typing import Any

from tickwright.analyzer.report import Place, Report
from tickwright.core.errors import ConfigError
from tickwright.files.json_tree import Node, parse_tree
from tickwright.files.jsonfile import MAX_DEPTH, parse_json
from tickwright.files.mistakes import mistake_in
from tickwright.files.paths import is_inside
from tickwright.files.textfile import read_text


class Lines:
    """Finds the line and column of an offset into a file's text."""

    def __init__(self, file: Path, text: str) -> None:
        self._file = file
        self._starts = [0, *accumulate([len(line) + 1 for line in text.split("\n")])]

    def place(self, offset: int) -> Place:
        line = bisect.bisect_right(self._starts, offset)
        return Place(self._file, line, offset - self._starts[line - 1] + 1)


class JsonFile:
    """A file's values, as far as it is well formed. `data` is what the engine reads from it."""

    def __init__(self, file: Path, text: str, data: Any = None) -> None:
        self.file, self.data = file, data
        self.root = parse_tree(text)
        self._lines = Lines(file, text)

    def place(self, node: Node, *, of_key: bool = False) -> Place:
        return self._lines.place(node.key_start if of_key else node.start)


def report_unreadable(file: Path, error: Exception, code: str, report: Report) -> None:
    """Report a file that could not be read, at its line if the error has one."""
    mistake = mistake_in(error, str(file))
    if mistake.file == str(file):
        report.add(Place(file, mistake.line or 1, mistake.column or 1), code, mistake.cause, breaks=True)
    else:
        report.add(Place(file), code, mistake.message, breaks=True)


def open_json(
    file: Path, code: str, report: Report, max_bytes: int, max_depth: int = MAX_DEPTH
) -> JsonFile | None:
    """Read a file as the engine does. If it cannot be read, report why and return None."""
    try:
        text = read_text(file, max_bytes=max_bytes)
        report.comments(file, text)
        data = parse_json(
            text, str(file), empty={}, max_depth=max_depth, quotes=is_inside(report.folder, file)
        )
    except ConfigError as error:
        report_unreadable(file, error, code, report)
        return None
    return JsonFile(file, text, data)
