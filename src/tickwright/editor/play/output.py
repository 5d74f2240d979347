"""What the game prints and logs. It goes through a file: unlike a pipe, one never makes its writer wait."""

from __future__ import annotations

import contextlib
import os
from pathlib import Path

from tickwright.editor.play.messages import FIELD, LINE_BREAK, RECORD

MAX_BYTES_AT_ONCE = 64 * 1024
MAX_FILE_BYTES = 16 << 20

Line = tuple[str, str]
"""A console's level, and a text."""


class OutputReader:
    """Follows a file that another process appends to. Of a flood it gives the newest part."""

    def __init__(self, path: Path) -> None:
        self._path = path
        self._at = 0

    def read(self, *, is_last: bool = False) -> list[Line]:
        """Return the whole lines that are new, and if the writer has ended, the rest too."""
        lines: list[Line] = []
        with contextlib.suppress(OSError), self._path.open("rb") as file:
            size = os.fstat(file.fileno()).st_size
            start = max(self._at, size - MAX_BYTES_AT_ONCE)
            file.seek(start)
            data = file.read(max(size - start, 0))
            if start > self._at:
                lines.append(("note", f"The game prints too fast: {start - self._at:,} bytes are left out."))
            if not is_last and len(data) < MAX_BYTES_AT_ONCE:
                data = data[: data.rfind(b"\n") + 1]
            self._at = start + len(data)
            lines += _parse(data.decode(errors="replace"))
            if self._at > MAX_FILE_BYTES and os.name == "posix":  # where appending follows a cut
                os.truncate(self._path, 0)
                self._at = 0
        return lines


def _parse(text: str) -> list[Line]:
    lines: list[Line] = []
    for line in text.replace("\r\n", "\n").removesuffix("\n").split("\n") if text else ():
        printed, is_record, record = line.partition(RECORD)
        level, _, message = record.partition(FIELD)
        if printed or not is_record:
            lines.append(("info", printed))
        if is_record:
            level = level if level in ("note", "warning", "error") else "info"
            lines.append((level, message.replace(LINE_BREAK, "\n")))
    return lines
