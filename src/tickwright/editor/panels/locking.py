"""Locking and hiding entities: the eye and the padlock in the tree's rows, and the entries of the menus."""

from __future__ import annotations

from functools import partial
from typing import Any

from PySide6.QtCore import QEvent, QObject, QPoint, QRect, Qt
from PySide6.QtGui import QColor, QHelpEvent, QMouseEvent, QPainter, QPalette
from PySide6.QtWidgets import QMenu, QStyle, QStyleOptionViewItem, QToolTip

from tickwright.editor.look import theme
from tickwright.editor.look.icons import pixmap
from tickwright.editor.look.widgets import action
from tickwright.editor.look.wrapping import Wrapping
from tickwright.editor.model.locks import FLAGS, Flag, Locks
from tickwright.editor.panels.tree import TreeView
from tickwright.editor.tiles.pictures import ICONS
from tickwright.editor.viewport.canvas import Canvas
from tickwright.editor.viewport.marks import LOCKED

_WIDTH = 19
_SYMBOLS = {
    "locked": ("M6 11h12v9H6zM8.5 11V8a3.5 3.5 0 0 1 6.8-1.2", LOCKED),
    "hidden": ("sensor", ICONS["hidden"]),
}
_VERBS = {"locked": ("Lock", "Unlock"), "hidden": ("Hide", "Show")}
_KEYS = {"locked": "Ctrl+Shift+L", "hidden": "Ctrl+Shift+H"}
_Type = QEvent.Type


class LockMarks(Wrapping):
    """A row shows the marks that are on, and the others while the pointer is over it or it is selected."""

    def __init__(self, tree: TreeView, locks: Locks) -> None:
        super().__init__(tree, taken=30 + 2 * _WIDTH)
        self._tree, self._locks, self._has_button = tree, locks, False
        self._area = tree.viewport()
        self._area.setAttribute(Qt.WidgetAttribute.WA_Hover)
        self._area.installEventFilter(self)
        locks.changed.connect(self._area.update)

    def place_of(self, flag: Flag, index: Any) -> QRect:
        row, left = self._tree.visualRect(index), self._area.width() - 2 * _WIDTH - 2
        return QRect(left + FLAGS.index(flag) * _WIDTH, row.top(), _WIDTH, row.height())

    def initStyleOption(self, option: QStyleOptionViewItem, index: Any) -> None:
        super().initStyleOption(option, index)
        if (id := self._id_of(index)) and self._locks.has("hidden", id):
            option.palette.setColor(QPalette.ColorRole.Text, QColor(theme.FAINT))

    def paint(self, painter: QPainter, option: QStyleOptionViewItem, index: Any) -> None:
        super().paint(painter, option, index)
        is_offered = option.state & (QStyle.StateFlag.State_MouseOver | QStyle.StateFlag.State_Selected)
        for flag in FLAGS if (id := self._id_of(index)) else ():
            if (is_on := self._locks.has(flag, id)) or is_offered:
                color = theme.TEXT if id in self._locks.own(flag) else theme.FAINT if is_on else theme.MUTED
                corner = self.place_of(flag, index).center() - QPoint(6, 6)
                painter.drawPixmap(corner, pixmap(_SYMBOLS[flag][is_on], color, 14))

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        """A click on a mark neither selects, drags nor renames the row."""
        if watched is not self._area:
            return super().eventFilter(watched, event)
        if isinstance(event, QHelpEvent) and (mark := self._mark_at(event.pos())):
            flag, id = mark
            is_own = id in self._locks.own(flag)
            is_inherited = not is_own and self._locks.has(flag, id)
            tip = f"It is {flag} with its parent" if is_inherited else f"{_VERBS[flag][is_own]} in the editor"
            QToolTip.showText(event.globalPos(), tip, self._tree)
            return True
        if not isinstance(event, QMouseEvent):
            return False
        if event.type() in (_Type.MouseButtonPress, _Type.MouseButtonDblClick):
            is_left = event.button() == Qt.MouseButton.LeftButton
            mark = self._mark_at(event.position().toPoint()) if is_left else None
            self._has_button = mark is not None
            if mark:
                self._locks.toggle(mark[0], mark[1:])
        was_held = self._has_button
        self._has_button &= event.type() != _Type.MouseButtonRelease
        return was_held

    def _id_of(self, index: Any) -> str:
        id = self._tree.rows.id_of(index) or ""
        return id if self._locks.knows(id) else ""

    def _mark_at(self, at: QPoint) -> tuple[Flag, str] | None:
        id = self._id_of(index := self._tree.indexAt(at))
        return next(((flag, id) for flag in FLAGS if id and self.place_of(flag, index).contains(at)), None)


class Locking(QObject):
    """Adds the entries to a menu. Their keys work in the tree and the viewport."""

    def __init__(self, tree: TreeView, canvas: Canvas, menu: QMenu) -> None:
        super().__init__(tree)
        self._session, self._locks = canvas.session, canvas.locks
        self.marks = LockMarks(tree, canvas.locks)
        menu.addSeparator()
        self._toggles = {
            flag: action(menu, "", partial(self._toggle, flag), _KEYS[flag], _SYMBOLS[flag][1])
            for flag in FLAGS
        }
        self._clears = {
            flag: action(menu, f"{_VERBS[flag][1]} all", partial(self._locks.clear, flag)) for flag in FLAGS
        }
        self.actions = [*self._toggles.values(), *self._clears.values()]
        for each in self._toggles.values():
            each.setShortcutContext(Qt.ShortcutContext.WidgetShortcut)
            tree.addAction(each)
            canvas.addAction(each)
        for signal in (self._session.changed, self._session.selection_changed, self._locks.changed):
            signal.connect(self._refresh)
        self._refresh()

    def _toggle(self, flag: Flag) -> None:
        self._locks.toggle(flag, self._session.selection)

    def _refresh(self) -> None:
        chosen = set(self._session.selection)
        for flag in FLAGS:
            self._toggles[flag].setText(_VERBS[flag][bool(chosen) and chosen <= self._locks.own(flag)])
            self._toggles[flag].setEnabled(bool(chosen))
            self._clears[flag].setEnabled(any(map(self._locks.knows, self._locks.own(flag))))
