"""What the widgets that paint themselves share."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPaintDevice, QPainter
from PySide6.QtWidgets import QLabel, QSizePolicy, QWidget

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def in_ms(seconds: float) -> str:
    return f"{seconds * 1000:.2f} ms"


def faded(color: str, alpha: int) -> QColor:
    """Return a colour with an opacity from 0 to 255."""
    made = QColor(color)
    made.setAlpha(alpha)
    return made


def smooth_painter(device: QPaintDevice) -> QPainter:
    """Return a painter for a `with` block, with antialiasing and no pen."""
    painter = QPainter(device)
    painter.setRenderHint(QPainter.RenderHint.Antialiasing)
    painter.setPen(Qt.PenStyle.NoPen)
    return painter


class ElidedLabel(QLabel):
    """Plain text that takes what room is left, and ends in dots where that is too little."""

    def __init__(self, color: str) -> None:
        super().__init__(textFormat=Qt.TextFormat.PlainText)
        self.color = color
        self.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Preferred)

    def paintEvent(self, event: object) -> None:
        with QPainter(self) as painter:
            painter.setPen(QColor(self.color))
            text = self.fontMetrics().elidedText(self.text(), Qt.TextElideMode.ElideRight, self.width())
            painter.drawText(self.rect(), Qt.AlignmentFlag.AlignVCenter, text)


class Readout(QWidget):
    """A widget that paints its own text, and shortens what does not fit."""

    _text_size = 12
    _elision = Qt.TextElideMode.ElideRight

    def _font(self, size: int, *, bold: bool) -> QFont:
        font = QFont(self.font())
        font.setPixelSize(size)
        font.setBold(bold)
        return font

    def _text(
        self,
        painter: QPainter,
        area: QRectF,
        text: str,
        color: str,
        align: Qt.AlignmentFlag = LEFT,
        *,
        size: int | None = None,
        bold: bool = False,
    ) -> None:
        painter.setFont(self._font(size or self._text_size, bold=bold))
        painter.setPen(QColor(color))
        text = painter.fontMetrics().elidedText(text, self._elision, int(area.width()))
        painter.drawText(area, int(align), text)
