"""The running game's entities as a tree. It holds only the rows in view, which the game sends."""

from __future__ import annotations

from typing import Any

from PySide6.QtCore import QEvent, QRect, Qt, Signal
from PySide6.QtGui import QColor, QKeyEvent, QMouseEvent, QPainter
from PySide6.QtWidgets import QAbstractScrollArea, QFrame, QWidget

from tickwright.editor.look import theme
from tickwright.editor.look.icons import pixmap, symbol_of
from tickwright.editor.look.widgets import column, search_box
from tickwright.editor.play.live.wire import Fold, Key, Page, Row, Span

ROW_HEIGHT, INDENT = 23, 14
_KEY = Qt.Key


class LiveTree(QAbstractScrollArea):
    """`span` says which rows it wants."""

    span_changed = Signal()
    chosen = Signal()

    def __init__(self) -> None:
        super().__init__()
        self.setFrameShape(QFrame.Shape.NoFrame)
        self.setAccessibleName("Live entities")
        self.span, self.page = Span(), Page()
        self.selected: Key | None = None
        self.lineage: tuple[str, list[int]] = ("", [])
        """The title of the selected entity's scene, and the ids of its ancestors."""
        self._bar, self._across = self.verticalScrollBar(), self.horizontalScrollBar()
        self._bar.valueChanged.connect(self._on_scrolled)
        self._across.setSingleStep(INDENT)
        self._is_following, self._widest = False, 0
        self._wanted: int | None = None
        """The row to select once it has arrived."""

    @property
    def seen(self) -> list[Row]:
        """The rows in view, from the top."""
        start = max(min(self._bar.value() - self.page.first, len(self.page.rows) - self.span.height), 0)
        return list(self.page.rows[start : start + self.span.height + 1])

    def show_page(self, page: Page) -> None:
        self.page, self._is_following = page, True
        self._bar.setRange(0, max(page.total - self.span.height, 0))
        if page.serial == self.span.serial and not self._bar.isSliderDown():
            self._bar.setValue(page.top)
        self._is_following = False
        self._fit_names()
        if self._wanted is not None and page.serial == self.span.serial:
            self._go_to(self._wanted)
        self.viewport().update()

    def hold_place(self) -> None:
        """Have another process, as after a rewind, show the same rows."""
        top = self._bar.value()
        self._ask(top=top, anchor=(self.seen[0].key, 0) if top and self.seen else None)

    def set_filter(self, text: str) -> None:
        self._ask(filter=text.strip().casefold(), top=0, anchor=None)
        if not self.span.filter:
            self.reveal(always=True)

    def reveal(self, *, always: bool = False) -> None:
        """Open what is above the selected entity and scroll to it, unless it is in view."""
        key, (scene, ancestors) = self.selected, self.lineage
        if key and (always or all(row.key != key for row in self.seen[: self.span.height])):
            toggled = {*self.span.toggled, *((scene, id) for id in ancestors)} - {(scene, 0)}
            anchor = key, self.span.height // 2
            self._ask(toggled=tuple(sorted(toggled)), top=self._bar.value(), anchor=anchor)

    def is_open(self, row: Row) -> bool:
        return bool(self.span.filter) or (row.fold in self.span.toggled) == bool(row.depth)

    def rect_of(self, row: Row) -> QRect:
        return QRect(0, self.seen.index(row) * ROW_HEIGHT, self.viewport().width(), ROW_HEIGHT)

    def _ask(self, **changes: Any) -> None:
        self.span = self.span._replace(serial=self.span.serial + ("top" in changes), **changes)
        self.span_changed.emit()
        self.viewport().update()

    def _on_scrolled(self, top: int) -> None:
        if not self._is_following:
            self._ask(top=top, anchor=None)

    def _fit_names(self) -> None:
        """No name is cut short: a long one makes the tree scroll sideways."""
        measure = self.fontMetrics().horizontalAdvance
        widths = (_start_of(row) + measure(_one_line(row)) + 6 for row in self.page.rows)
        self._widest = max([self._widest, *widths])  # it never shrinks, or the bar would come and go
        self._across.setRange(0, max(self._widest - self.viewport().width(), 0))
        self._across.setPageStep(self.viewport().width())

    def _toggle(self, row: Row) -> None:
        if row.children and not self.span.filter:
            toggled: set[Fold] = set(self.span.toggled) ^ {row.fold}
            self._ask(toggled=tuple(sorted(toggled)))

    def _choose(self, key: Key) -> None:
        self.selected = key
        self.viewport().update()
        self.chosen.emit()

    def _go_to(self, at: int) -> None:
        at, page = max(min(at, self.page.total - 1), 0), self.page
        self._bar.setValue(max(min(self._bar.value(), at), at - self.span.height + 1))
        self._wanted = None if 0 <= at - page.first < len(page.rows) or not page.total else at
        if self._wanted is None and page.rows:
            self._choose(page.rows[at - page.first].key)

    def resizeEvent(self, event: object) -> None:
        self._fit_names()
        self._bar.setPageStep(height := max(self.viewport().height() // ROW_HEIGHT, 1))
        if height != self.span.height:
            self._ask(height=height)

    def mousePressEvent(self, event: QMouseEvent) -> None:
        at = event.position().toPoint()
        for row in self.seen[at.y() // ROW_HEIGHT :][:1]:
            is_on_arrow = (
                row.children and 0 <= at.x() + self._across.value() - row.depth * INDENT < INDENT + 2
            )
            if is_on_arrow or event.type() == QEvent.Type.MouseButtonDblClick:
                self._toggle(row)
            else:
                self._choose(row.key)

    def mouseDoubleClickEvent(self, event: QMouseEvent) -> None:
        self.mousePressEvent(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        rows, height, key = self.page.rows, self.span.height, event.key()
        here = next((at for at, row in enumerate(rows) if row.key == self.selected), None)
        at = self._bar.value() - 1 if here is None else self.page.first + here
        moves: dict[int, int] = {_KEY.Key_Up: at - 1, _KEY.Key_Down: at + 1, _KEY.Key_Home: 0}
        moves |= {_KEY.Key_PageUp: at - height, _KEY.Key_PageDown: at + height, _KEY.Key_End: self.page.total}
        if key in moves:
            self._go_to(moves[key])
        elif here is not None and key in (_KEY.Key_Left, _KEY.Key_Right):
            row = rows[here]
            if row.children and self.is_open(row) == (key == _KEY.Key_Left):
                self._toggle(row)
            elif key == _KEY.Key_Left:
                above = [n for n in range(here) if rows[n].depth < row.depth]
                self._go_to(self.page.first + above[-1] if above else at)
        else:
            event.ignore()

    def paintEvent(self, event: object) -> None:
        with QPainter(self.viewport()) as painter:
            painter.fillRect(self.viewport().rect(), QColor(theme.PANEL))
            for at, row in enumerate(self.seen):
                self._paint(painter, row, QRect(0, at * ROW_HEIGHT, self.viewport().width(), ROW_HEIGHT))

    def _paint(self, painter: QPainter, row: Row, rect: QRect) -> None:
        if row.key == self.selected:
            painter.fillRect(rect, QColor(theme.SELECTED))
        left, middle = row.depth * INDENT - self._across.value(), Qt.AlignmentFlag.AlignVCenter
        if row.children:
            arrow = pixmap("down" if self.is_open(row) else "right", theme.MUTED, 12)
            painter.drawPixmap(left + 1, rect.top() + 6, arrow)
        is_plain = row.icon in ("scene", "group", "entity")
        symbol = (row.icon, theme.MUTED) if is_plain else symbol_of(row.icon)
        painter.drawPixmap(left + INDENT + 2, rect.top() + 4, pixmap(*symbol))
        rect, name = rect.adjusted(_start_of(row) - self._across.value(), 0, -6, 0), _one_line(row)
        if painter.fontMetrics().horizontalAdvance(f"{name}  {row.note}") <= rect.width():
            painter.setPen(QColor(theme.MUTED if row.key == self.selected else theme.FAINT))
            painter.drawText(rect, middle | Qt.AlignmentFlag.AlignRight, row.note)
        painter.setPen(QColor(theme.TEXT if row.is_named else theme.MUTED))
        painter.drawText(rect.adjusted(0, 0, 6, 0), middle, name)


def _start_of(row: Row) -> int:
    """Return where a row's name begins."""
    return (row.depth + 1) * INDENT + 24


def _one_line(row: Row) -> str:
    return " ".join(row.name.split())


class LiveTreePanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.view = LiveTree()
        self.filter = search_box("Filter live entities")
        self.filter.setToolTip("By name, by component, or by number, as in #12")
        self.filter.textChanged.connect(self.view.set_filter)
        column(self.filter, self.view, on=self, margin=6, spacing=6)
