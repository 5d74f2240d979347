"""Output of the game and of the editor, in which a file and line is a link."""

from __future__ import annotations

import html
import os
import re
from collections import deque
from pathlib import Path

from PySide6.QtCore import QTimer, QUrl, Signal
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QTextBrowser, QWidget

from tickwright.editor.look import theme
from tickwright.editor.look.widgets import column, row, search_box, tool

MAX_LINES = 5000
MAX_LINE_LENGTH = 2000
_LINES_AT_ONCE = 200
_COLORS = {"info": theme.TEXT, "note": theme.MUTED, "warning": theme.WARNING, "error": theme.BAD}
_PLACE = re.compile(r"\.(?:py|json|wgsl|tmx|tmj|tsx|ldtkl?)(?:\"?, line |:|: line )(\d{1,9})")
_EDGE = re.compile(r"^|(?<=[\s\"'(\[])")


def places_in(text: str, folder: Path) -> list[tuple[int, int, Path, int]]:
    """Return the start, end, file and line of each place in a text. Only files that exist count."""
    found, done = [], 0
    for match in list(_PLACE.finditer(text))[:8]:
        end = match.start() + len(re.split(r"[\",:]", match[0])[0])
        # A path may hold spaces, so each word before the ending is tried as its start.
        for start in [edge.start() for edge in _EDGE.finditer(text, done, end)][-12:]:
            name = text[start:end]
            file = next((f for f in (folder / name, folder / "scripts" / name) if os.path.isfile(f)), None)
            if file:
                found.append((start, match.end(), file, int(match[1])))
                done = match.end()
                break
    return found


class Console(QWidget):
    """Keeps the last `MAX_LINES` lines. They are drawn in batches, so a flood cannot hold up the editor."""

    link_clicked = Signal(Path, int)
    written = Signal(str)
    """Gives the level of new lines, or "" when all are cleared."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self._folder = folder
        self.lines: deque[tuple[str, str]] = deque(maxlen=MAX_LINES)
        self._waiting: deque[tuple[str, str]] = deque(maxlen=MAX_LINES)
        self.view = QTextBrowser(openLinks=False)
        self.view.setPlaceholderText("What the game prints appears here.")
        self.view.setFont(theme.fixed_font())
        self.view.document().setMaximumBlockCount(MAX_LINES)
        self.view.anchorClicked.connect(self._follow)
        self._filter = search_box("Filter output")
        self._filter.setFixedWidth(240)
        self._filter.textChanged.connect(self._refill)
        self._timer = QTimer(self, singleShot=True, interval=40)
        self._timer.timeout.connect(self.flush)
        column(row(self._filter, None, tool("delete", "Clear", self.clear)), self.view, on=self, margin=6)

    def write(self, text: str, level: str = "info") -> None:
        """Add lines. `level` is info, note, warning or error. Call it on the UI thread."""
        lines = [(line[:MAX_LINE_LENGTH], level) for line in text.splitlines()]
        self.lines.extend(lines)
        self._waiting.extend(lines)
        if not self._timer.isActive():
            self._timer.start()
        self.written.emit(level)

    def clear(self) -> None:
        self.lines.clear()
        self._refill()
        self.written.emit("")

    def flush(self) -> None:
        """Draw a batch of what has been written."""
        bar, wanted = self.view.verticalScrollBar(), self._filter.text().casefold()
        is_following = bar.value() >= bar.maximum() - 4
        cursor = QTextCursor(self.view.document())
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.beginEditBlock()
        for _ in range(min(len(self._waiting), _LINES_AT_ONCE)):
            text, level = self._waiting.popleft()
            if wanted in text.casefold():
                if cursor.position():
                    cursor.insertBlock()
                cursor.insertHtml(self._marked_up(text, level))
        cursor.endEditBlock()
        if is_following:
            bar.setValue(bar.maximum())
        if self._waiting:
            self._timer.start()

    def _marked_up(self, text: str, level: str) -> str:
        parts, done = [], 0
        for start, end, file, line in places_in(text, self._folder):
            link = f'<a href="{file.absolute().as_uri()}#{line}">{html.escape(text[start:end])}</a>'
            parts += [html.escape(text[done:start]), link]
            done = end
        body = "".join(parts) + html.escape(text[done:])
        return f'<span style="white-space: pre-wrap; color: {_COLORS.get(level, theme.TEXT)}">{body}</span>'

    def _refill(self) -> None:
        self.view.clear()
        self._waiting = self.lines.copy()
        self.flush()

    def _follow(self, url: QUrl) -> None:
        self.link_clicked.emit(Path(url.toLocalFile()), int(url.fragment()))
