"""A list with a search above it: type, move with the arrows, and press Enter. Every long menu is one."""

from __future__ import annotations

from collections.abc import Callable, Iterable, Iterator
from itertools import groupby
from typing import Any, NamedTuple

from PySide6.QtCore import QEvent, QObject, QSize, Qt, Signal
from PySide6.QtGui import QColor, QIcon, QKeyEvent, QPainter
from PySide6.QtWidgets import (
    QApplication,
    QLineEdit,
    QListWidget,
    QListWidgetItem,
    QMenu,
    QStyleOptionViewItem,
    QVBoxLayout,
    QWidget,
    QWidgetAction,
)

from tickwright.editor.look import theme
from tickwright.editor.look.icons import icon
from tickwright.editor.look.wrapping import Wrapping

SHORT = 10
"""A list of no more entries than this needs no search."""
MOST_SHOWN = 1000
_ROW, _WIDEST, _MOST_ROWS = 25, 460, 18
_STEPS: dict[int, int] = {
    Qt.Key.Key_Up: -1,
    Qt.Key.Key_Down: 1,
    Qt.Key.Key_PageUp: -10,
    Qt.Key.Key_PageDown: 10,
}
_ASIDE = Qt.ItemDataRole.UserRole


class Entry(NamedTuple):
    text: str
    call: Callable[[], object] | None
    """Without one, the entry is shown and cannot be chosen."""
    icon: QIcon | None = None
    tip: str = ""
    group: str = ""
    aside: str = ""
    """Shown at the right, such as a shortcut."""


def matching(entries: Iterable[Entry], typed: str) -> list[Entry]:
    """Return the entries that have every word typed, the closest names first and then descriptions."""
    words = typed.casefold().split()
    whole = "".join(words)

    def rank(entry: Entry) -> int:
        name = entry.text.casefold()
        around = f"{name} {entry.group} {entry.aside}".casefold()
        tests = (
            name.replace(" ", "") == whole,
            name.replace(" ", "").startswith(whole),
            all(word in name for word in words),
            all(word in around for word in words),
            all(word in around or word in entry.tip.casefold() for word in words),
        )
        return tests.index(True) if any(tests) else -1

    ranked = sorted(((rank(entry), entry) for entry in entries), key=lambda pair: pair[0])
    return [entry for at, entry in ranked if at >= 0]


class _Rows(Wrapping):
    def room(self, index: Any) -> int:
        return super().room(index) - self._view.fontMetrics().horizontalAdvance(index.data(_ASIDE) or "")

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Any) -> None:
        super().paint(painter, option, index)
        painter.setPen(QColor(theme.MUTED))
        right = Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter
        painter.drawText(option.rect.adjusted(0, 0, -6, 0), right, index.data(_ASIDE) or "")


class Chooser(QWidget):
    chosen = Signal()
    """Comes before the entry is called."""

    def __init__(self, entries: Iterable[Entry], current: int = 0) -> None:
        super().__init__()
        self.setObjectName("chooser")
        self.entries = list(entries)
        self.shown: list[Entry] = []
        self.search = QLineEdit(placeholderText="Type to search")
        self.search.setAccessibleName("Search")
        self.search.addAction(icon("search", theme.FAINT), QLineEdit.ActionPosition.LeadingPosition)
        self.view = QListWidget()
        self.view.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        self.view.setIconSize(QSize(16, 16))
        _Rows(self.view, taken=40, least=_ROW)
        box = QVBoxLayout(self)
        box.setContentsMargins(0, 0, 0, 0)
        box.addWidget(self.search)
        box.addWidget(self.view)
        self.setFocusProxy(self.search)
        self.search.installEventFilter(self)
        self.search.textChanged.connect(self._fill)
        self.view.itemClicked.connect(lambda item: self._choose(self.view.row(item)))
        self._fill("")
        if 0 < current < min(len(self.entries), MOST_SHOWN):
            self.view.setCurrentRow(self.shown.index(self.entries[current]))
        longest = sorted((entry.text + entry.aside for entry in self.entries), key=len)[-20:]
        width = max(map(self.fontMetrics().horizontalAdvance, longest), default=0) + 64
        self._size = QSize(
            min(max(width, 220), _WIDEST), min(max(len(self.shown), 3), _MOST_ROWS) * _ROW + 36
        )

    def sizeHint(self) -> QSize:
        return self._size

    def showEvent(self, event: object) -> None:
        self.search.setFocus()
        self.view.scrollTo(self.view.currentIndex())

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() != QEvent.Type.KeyPress or not isinstance(event, QKeyEvent):
            return False
        if event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self._choose(self.view.currentRow())
        elif event.key() not in _STEPS:
            return False
        elif rows := self._open_rows():
            at = rows.index(self.view.currentRow()) if self.view.currentRow() in rows else 0
            self.view.setCurrentRow(rows[min(max(at + _STEPS[event.key()], 0), len(rows) - 1)])
        return True

    def _open_rows(self) -> list[int]:
        return [at for at, entry in enumerate(self.shown) if entry.call]

    def _fill(self, typed: str) -> None:
        found = matching(self.entries, typed) if typed.strip() else self.entries
        self.shown = []
        for group, entries in groupby(found[:MOST_SHOWN], lambda entry: "" if typed.strip() else entry.group):
            self.shown += [*([Entry(group, None)] if group else []), *entries]
        if len(found) > MOST_SHOWN:
            self.shown.append(Entry(f"Type to search {len(found) - MOST_SHOWN:,} more", None))
        self.shown = self.shown or [Entry("Nothing matches", None)]
        self.view.clear()
        for entry in self.shown:
            item = QListWidgetItem(entry.icon or QIcon(), entry.text, self.view)
            item.setToolTip(entry.tip if len(entry.tip) < 1000 else "")
            item.setData(_ASIDE, entry.aside)
            if not entry.call:
                item.setFlags(Qt.ItemFlag.NoItemFlags)
                item.setForeground(QColor(theme.MUTED))
        self.view.setCurrentRow(next(iter(self._open_rows()), -1))

    def _choose(self, at: int) -> None:
        if at >= 0 and (call := self.shown[at].call):
            self.chosen.emit()
            call()


def add_chooser(menu: QMenu, entries: Iterable[Entry], current: int = 0) -> Chooser:
    """Fill a menu with a list that can be searched."""
    holder, chooser = QWidgetAction(menu), Chooser(entries, current)
    holder.setDefaultWidget(chooser)
    menu.addAction(holder)
    chooser.chosen.connect(_close_menus)
    return chooser


def add_search(menu: QMenu) -> None:
    """Turn a filled menu into one list that can be searched, if it is long. Submenus become headings."""
    entries = list(entries_of(menu))
    if len(entries) <= SHORT or any(each.isCheckable() for each in menu.actions()):
        return
    for each in menu.actions():
        if each.parent() is menu or QMenu.menuInAction(each):
            each.setVisible(False)
        else:
            menu.removeAction(each)
    add_chooser(menu, sorted(entries, key=lambda entry: bool(entry.group)))


def entries_of(menu: QMenu, group: str = "") -> Iterator[Entry]:
    for each in menu.actions():
        text = plain_text(each.text())
        if inner := QMenu.menuInAction(each):
            yield from entries_of(inner, text)
        elif text:
            tip = each.toolTip() if each.toolTip() != each.iconText() else ""
            yield Entry(text, each.trigger if each.isEnabled() else None, each.icon(), tip, group)


def plain_text(caption: str) -> str:
    """Return what a menu shows for a caption."""
    return "&".join(part.replace("&", "") for part in caption.split("&&"))


def _close_menus() -> None:
    while isinstance(menu := QApplication.activePopupWidget(), QMenu) and menu.close():
        pass
