"""What the performance overlay and the editor's profiler share: painting names and figures."""

from PySide6.QtCore import QRectF, Qt
from PySide6.QtGui import QColor, QFont, QPainter
from PySide6.QtWidgets import QWidget

LEFT = Qt.AlignmentFlag.AlignLeft | Qt.AlignmentFlag.AlignVCenter
RIGHT = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter


def in_ms(seconds: float) -> str:
    return f"{seconds * 1000:.2f} ms"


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
