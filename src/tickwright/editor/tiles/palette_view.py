"""The tiles of a tileset, from which a stamp is chosen."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QPoint, QRect, QRectF, Qt
from PySide6.QtGui import (
    QColor,
    QKeyEvent,
    QMouseEvent,
    QPainter,
    QPainterPath,
    QPaintEvent,
    QPen,
    QRegion,
    QWheelEvent,
)
from PySide6.QtWidgets import QAbstractScrollArea

from tickwright.editor.look import theme
from tickwright.editor.tiles import inks, pictures
from tickwright.editor.tiles.inks import Stamp
from tickwright.editor.tiles.names import named
from tickwright.editor.tiles.workbench import Workbench
from tickwright.maps.arrays import Cell
from tickwright.maps.tiled.model import CellRect
from tickwright.ui.painting import faded

_SMALLEST, _LARGEST = 16, 56
_LEAST_HEIGHT, _SCROLL_BAR = 90, 12
_ARROWS: dict[int, Cell] = {
    Qt.Key.Key_Left: (-1, 0),
    Qt.Key.Key_Right: (1, 0),
    Qt.Key.Key_Up: (0, -1),
    Qt.Key.Key_Down: (0, 1),
}


class PaletteView(QAbstractScrollArea):
    """Keeps the sheet's own rows and columns, so that a block of it makes a stamp."""

    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self._zoom = 1.0
        self._anchor = self._tip = 0, 0
        named(self, "Tile palette")
        self.setFrameShape(self.Shape.NoFrame)
        self.setMinimumHeight(_LEAST_HEIGHT)
        bench.changed.connect(self._lay_out)

    @property
    def side(self) -> int:
        """The pixels that each tile gets."""
        columns = self._bench.tileset.gids.shape[1] if self._bench.tileset else 1
        return max(
            8, round(min(max((self.width() - _SCROLL_BAR) // columns, _SMALLEST), _LARGEST) * self._zoom)
        )

    def place_of(self, x: int, y: int) -> QRect:
        """Return where a column and a row of the sheet lie in the viewport."""
        side = self.side
        return QRect(x * side, y * side, side, side).translated(-self._scroll)

    def chosen_block(self) -> CellRect | None:
        """Return the part of the sheet that holds the chosen tiles."""
        if (tileset := self._bench.tileset) is None or not (ids := self._bench.chosen_ids()):
            return None
        y, x = np.isin(tileset.gids, np.add(ids, tileset.first)).nonzero()
        return inks.between((int(x.min()), int(y.min())), (int(x.max()), int(y.max()))) if len(x) else None

    def paintEvent(self, event: QPaintEvent) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), QColor(theme.PANEL))
            if (tileset := self._bench.tileset) is None:
                painter.setPen(QColor(theme.MUTED))
                text = "The map has no tiles yet.\nPress + to take them from an image."
                painter.drawText(self.viewport().rect(), Qt.AlignmentFlag.AlignCenter, text)
                return
            left, top = self._cell_at(QPoint())
            right, bottom = self._cell_at(self.viewport().rect().bottomRight())
            chosen, outlined = set(self._bench.chosen_ids()), QRegion()
            for y, x in np.argwhere(tileset.gids[top : bottom + 1, left : right + 1]).tolist():
                box, gid = self.place_of(left + x, top + y), int(tileset.gids[top + y, left + x])
                inner, id = box.adjusted(0, 0, -1, -1), gid - tileset.first
                painter.fillRect(inner, QColor(theme.RAISED))
                pictures.draw_fitted(painter, tileset.palette, gid, QRectF(inner))
                if (is_one_way := tileset.has(id, "oneway")) or tileset.has(id, "solid"):
                    size = max(5, box.width() // 5)
                    badge = QRect(
                        box.left() + 2, box.top() + 2, *((2 * size, 3) if is_one_way else (size, size))
                    )
                    painter.fillRect(badge.adjusted(-1, -1, 1, 1), QColor(theme.GROUND))
                    painter.fillRect(badge, QColor(theme.WARNING if is_one_way else theme.GOOD))
                if id in chosen:
                    outlined = outlined.united(box)
            painter.setPen(QPen(QColor(theme.ACCENT), 2))
            painter.setBrush(faded(theme.ACCENT, 40))
            outline = QPainterPath()
            outline.addRegion(outlined)
            painter.drawPath(outline.simplified())

    def mousePressEvent(self, event: QMouseEvent) -> None:
        if not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._anchor = self._cell_at(event.position().toPoint())
        self.mouseMoveEvent(event)

    def mouseMoveEvent(self, event: QMouseEvent) -> None:
        if event.buttons() & Qt.MouseButton.LeftButton:
            self._choose(self._cell_at(event.position().toPoint()))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        if event.key() not in _ARROWS:
            return event.ignore()
        (x, y), (across, down) = self._tip, _ARROWS[event.key()]
        tip = self._cell_at(self.place_of(x + across, y + down).center())
        if not event.modifiers() & Qt.KeyboardModifier.ShiftModifier:
            self._anchor = tip
        return self._choose(tip)

    def wheelEvent(self, event: QWheelEvent) -> None:
        if not event.modifiers() & Qt.KeyboardModifier.ControlModifier:
            return super().wheelEvent(event)
        self._zoom = min(max(self._zoom * 1.2 ** (event.angleDelta().y() / 120), 0.25), 6)
        return self._lay_out()

    def resizeEvent(self, event: object) -> None:
        self._lay_out()

    @property
    def _scroll(self) -> QPoint:
        return QPoint(self.horizontalScrollBar().value(), self.verticalScrollBar().value())

    def _cell_at(self, at: QPoint) -> Cell:
        rows, columns = self._bench.tileset.gids.shape if self._bench.tileset else (1, 1)
        at, side = at + self._scroll, self.side
        return min(max(at.x() // side, 0), columns - 1), min(max(at.y() // side, 0), rows - 1)

    def _choose(self, tip: Cell) -> None:
        if tileset := self._bench.tileset:
            self._tip, (x, y, columns, rows) = tip, inks.between(self._anchor, tip)
            self._bench.choose(ink=Stamp(tileset.gids[y : y + rows, x : x + columns]))
            for bar, start in zip((self.horizontalScrollBar(), self.verticalScrollBar()), tip, strict=True):
                bar.setValue(
                    min(max(bar.value(), (start + 1) * self.side - bar.pageStep()), start * self.side)
                )

    def _lay_out(self) -> None:
        rows, columns = self._bench.tileset.gids.shape if self._bench.tileset else (0, 0)
        self.setMaximumHeight(max(_LEAST_HEIGHT, rows * self.side + _SCROLL_BAR))
        for bar, count, room in (
            (self.horizontalScrollBar(), columns, self.viewport().width()),
            (self.verticalScrollBar(), rows, self.viewport().height()),
        ):
            bar.setRange(0, max(0, count * self.side - room))
            bar.setPageStep(room)
            bar.setSingleStep(self.side)
        self.viewport().update()
