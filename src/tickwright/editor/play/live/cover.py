"""A widget that stands in for one of the editor's panels while it shows the running game."""

from __future__ import annotations

from collections.abc import Callable

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QDragEnterEvent, QDragMoveEvent, QKeyEvent, QKeySequence
from PySide6.QtWidgets import QWidget

from tickwright.editor.look import theme
from tickwright.editor.look.widgets import column

_UNDO, _REDO = QKeySequence.listFromString("Ctrl+Z"), QKeySequence.listFromString("Ctrl+Shift+Z; Ctrl+Y")
_SCENE_KEYS = QKeySequence.listFromString("Del; Backspace; F2; Ctrl+X; Ctrl+V; Ctrl+D; Ctrl+A; Ctrl+Shift+A")


class Cover(QWidget):
    """No click, drop or shortcut gets past it to the scene. `undo` is given True to redo."""

    def __init__(self, panel: QWidget, content: QWidget, undo: Callable[[bool], object]) -> None:
        super().__init__(panel, acceptDrops=True)
        self.setObjectName("cover")
        self._panel, self._undo = panel, undo
        self._disabled: list[QWidget] = []
        self.setAttribute(Qt.WidgetAttribute.WA_StyledBackground)
        self.setAttribute(Qt.WidgetAttribute.WA_NoMousePropagation)
        self.setStyleSheet(f"QWidget#cover {{ background: {theme.PANEL} }}")
        self.setFocusPolicy(Qt.FocusPolicy.ClickFocus)
        column(content, on=self)
        panel.installEventFilter(self)
        self.hide()

    def set_shown(self, is_shown: bool, *spared: QWidget) -> None:
        """Cover the panel's contents and disable them, but for those that are `spared`."""
        if is_shown != self.isHidden():
            return
        if is_shown:
            below = [*self._panel.children(), getattr(self._panel, "strip_tools", None)]
            widgets = [each for each in below if isinstance(each, QWidget) and each not in (self, *spared)]
            self._disabled = [each for each in widgets if each.isEnabled()]
            self._place()
        for widget in self._disabled:
            widget.setEnabled(not is_shown)
        self.setVisible(is_shown)
        self.raise_()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() in (QEvent.Type.Resize, QEvent.Type.ContentsRectChange):
            self._place()
        return False

    def event(self, event: QEvent) -> bool:
        if is_shortcut_for_the_scene(event):
            event.accept()
            return True
        return super().event(event)

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Enter leaves a field, so that it follows the game again."""
        keys = QKeySequence(event.keyCombination())
        if keys in (*_UNDO, *_REDO) or event.key() in (Qt.Key.Key_Return, Qt.Key.Key_Enter):
            self.setFocus()
        if keys in (*_UNDO, *_REDO):
            self._undo(keys in _REDO)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.accept()

    def dragMoveEvent(self, event: QDragMoveEvent) -> None:
        event.ignore()

    def _place(self) -> None:
        self.setGeometry(self._panel.contentsRect())


def is_shortcut_for_the_scene(event: QEvent) -> bool:
    """Tell whether a key is about to edit the scene. If the event is accepted, it comes as a plain key."""
    if event.type() != QEvent.Type.ShortcutOverride or not isinstance(event, QKeyEvent):
        return False
    return QKeySequence(event.keyCombination()) in (*_UNDO, *_REDO, *_SCENE_KEYS)
