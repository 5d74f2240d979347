"""What an export is doing, and all that it has said."""

from __future__ import annotations

from PySide6.QtCore import QElapsedTimer, QTimer
from PySide6.QtGui import QColor, QTextCharFormat, QTextCursor
from PySide6.QtWidgets import QPlainTextEdit, QProgressBar, QTabWidget, QWidget

from tickwright.editor.look import theme
from tickwright.editor.look.widgets import column, label, row
from tickwright.editor.project.export_run import ExportRun

_COLORS = {"step": theme.MUTED, "warning": theme.WARNING, "error": theme.BAD, "done": theme.GOOD}
_THOUSAND = 1000


class ExportProgress(QWidget):
    """The bar fills while a file downloads. Other steps have no measure, so then it only moves."""

    def __init__(self) -> None:
        super().__init__()
        self.status, self._time = label("", "heading", wrap=True), label("", "muted")
        self.bar = QProgressBar(textVisible=False)
        self.bar.setFixedHeight(6)
        self.log, self.files = (QPlainTextEdit(readOnly=True, tabChangesFocus=True) for _ in range(2))
        self.log.setPlaceholderText("The steps, warnings and errors of the export show here.")
        self.files.setPlaceholderText("The files that are shipped, and those that are left out, show here.")
        self.pages = QTabWidget()
        self.pages.addTab(self.log, "Progress")
        self.pages.addTab(self.files, "Files")
        heading = row(self._time)
        heading.insertWidget(0, self.status, 1)
        column(heading, self.bar, self.pages, on=self, spacing=6)
        self._step, self._warnings, self._listed = "", 0, list[str]()
        self._clock, self._ticker = QElapsedTimer(), QTimer(self, interval=500)
        self._ticker.timeout.connect(self._show_time)
        self._fill(0, theme.ACCENT)

    def follow(self, run: ExportRun) -> None:
        self.log.clear()
        self.files.clear()
        self.pages.setCurrentWidget(self.log)
        self._warnings, self._listed = 0, []
        self._clock.start()
        self._ticker.start()
        self._begin("Choosing the game's files")
        run.stepped.connect(self._begin)
        run.said.connect(self._say)
        run.downloaded.connect(self._show_download)

    def finish(self, run: ExportRun) -> str:
        """Show how a run has ended, and return that in a few words."""
        self._ticker.stop()
        self._show_files()
        if run.outcome:
            self._say("\n".join(run.outcome), "done")
            self._fill(_THOUSAND, theme.GOOD)
            warnings = f", with {self._warnings} warning{'s' * (self._warnings > 1)}" * bool(self._warnings)
            self.status.setText(f"{'Exported' if run.program else 'Ready to export'}{warnings}")
        elif run.failure:
            self._say(run.failure, "error")
            self._fill(_THOUSAND, theme.BAD)
            self.status.setText("Not exported")
        else:
            self._fill(0, theme.ACCENT)
            self.status.setText("Cancelled")
        return self.status.text()

    def _begin(self, step: str) -> None:
        self._step = step
        self._show_files()
        self._say(f"{self._elapsed()}   {step}", "step")
        self._show_step()

    def _show_step(self) -> None:
        self.status.setText(f"{self._step}...")
        self._fill(None, theme.ACCENT)
        self._show_time()

    def _show_download(self, name: str, arrived: int, size: int | None) -> None:
        if arrived == size:
            self._say(f"{self._elapsed()}   Downloaded {name} ({size / 1e6:.1f} MB)", "step")
            return self._show_step()
        self.status.setText(
            f"Downloading {name}: {arrived / 1e6:.1f}{f' of {size / 1e6:.1f}' if size else ''} MB"
        )
        return self._fill(_THOUSAND * arrived // size if size else None, theme.ACCENT)

    def _say(self, text: str, level: str) -> None:
        if level == "files":
            return self._listed.append(text)
        self._warnings += level == "warning"
        style, cursor = QTextCharFormat(), QTextCursor(self.log.document())
        style.setForeground(QColor(_COLORS.get(level, theme.TEXT)))
        cursor.movePosition(QTextCursor.MoveOperation.End)
        cursor.insertText("\n" * (not cursor.atStart()) + text, style)
        return self.log.verticalScrollBar().setValue(self.log.verticalScrollBar().maximum())

    def _show_files(self) -> None:
        if self._listed and self.files.document().isEmpty():
            self.files.setPlainText("\n".join(self._listed))

    def _fill(self, part: int | None, color: str) -> None:
        self.bar.setRange(0, 0 if part is None else _THOUSAND)
        self.bar.setValue(part or 0)
        style = (
            f"QProgressBar {{ background: {theme.FIELD}; border: none; border-radius: 3px }}"
            f"QProgressBar::chunk {{ background: {color}; border-radius: 3px }}"
        )
        if style != self.bar.styleSheet():
            self.bar.setStyleSheet(style)

    def _elapsed(self) -> str:
        return "{}:{:02}".format(*divmod(self._clock.elapsed() // _THOUSAND, 60))

    def _show_time(self) -> None:
        self._time.setText(self._elapsed())
