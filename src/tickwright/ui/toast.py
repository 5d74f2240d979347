"""A short message over the game."""

from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QLabel, QWidget

from tickwright.ui import theme

_MILLISECONDS = 4000
_MARGIN = 20


class Toast(QLabel):
    """Shows text at the bottom of its parent for a few seconds, unless it `stays`. It takes no input."""

    def __init__(self, parent: QWidget, *, stays: bool = False) -> None:
        super().__init__(parent)
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        self.setTextFormat(Qt.TextFormat.PlainText)
        self.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.setStyleSheet(
            f"color: {theme.TEXT}; background: {theme.PANEL}; border: 1px solid {theme.OUTLINE};"
            "border-radius: 8px; padding: 8px 14px; font-size: 13px;"
        )
        self.hide()
        self._parent = parent
        self._timer = QTimer(self, singleShot=True, interval=_MILLISECONDS)
        if not stays:
            self._timer.timeout.connect(self.hide)

    def say(self, message: str) -> None:
        self.ensurePolished()
        room = self._parent.width() - 2 * _MARGIN
        fit, middle = self.fontMetrics().elidedText, Qt.TextElideMode.ElideMiddle
        self.setText("\n".join(fit(line, middle, room - 36) for line in message.split("\n")))
        self.adjustSize()
        self.move((self._parent.width() - self.width()) // 2, self._parent.height() - self.height() - _MARGIN)
        self.show()
        self.raise_()
        self._timer.start()
