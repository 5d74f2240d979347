"""A message that lies over the viewport for a few seconds."""

from __future__ import annotations

from PySide6.QtCore import QEvent, QObject, Qt, QTimer
from PySide6.QtWidgets import QLabel, QWidget

from tickwright.editor.look import theme

_COLORS = {"warning": theme.WARNING, "error": theme.BAD}
_MARGIN = 12
_LONGEST = 400


class Notice(QLabel):
    """It takes no room and no clicks. The console keeps what it has said."""

    def __init__(self, over: QWidget) -> None:
        super().__init__(over, textFormat=Qt.TextFormat.PlainText, wordWrap=True)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self._over = over
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self.hide)
        over.installEventFilter(self)
        self.hide()

    def say(self, message: str, level: str) -> None:
        line = message.partition("\n")[0]
        self.setText(line if len(line) <= _LONGEST else f"{line[:_LONGEST]}... (the rest is in the Console)")
        self.setStyleSheet(
            f"background: {theme.RAISED}; padding: 7px 10px; border-radius: 5px;"
            f"border: 1px solid {_COLORS.get(level, theme.OUTLINE)};"
        )
        self._place()
        self.show()
        self.raise_()
        self._timer.start(8000 if level in _COLORS else 3000)

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self._place()
        return False

    def _place(self) -> None:
        width = min(self.fontMetrics().horizontalAdvance(self.text()) + 40, self._over.width() - 2 * _MARGIN)
        height = self.heightForWidth(width)
        self.setGeometry(_MARGIN, self._over.height() - height - _MARGIN, width, height)
