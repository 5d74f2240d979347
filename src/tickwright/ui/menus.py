"""Menus by keyboard: Up and Down choose, Left and Right change, Enter presses."""

from PySide6.QtCore import QEvent, QObject, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QAbstractButton, QApplication, QComboBox, QLineEdit, QSlider, QWidget

_VERTICAL = {Qt.Key.Key_Up.value: -1, Qt.Key.Key_Down.value: 1}
_HORIZONTAL = {Qt.Key.Key_Left.value: -1, Qt.Key.Key_Right.value: 1}
_ENTER = (Qt.Key.Key_Return, Qt.Key.Key_Enter)


def move_focus(menu: QWidget, *, forward: bool) -> None:
    """Give the keyboard to the next widget of a menu, around the ends."""
    step = QWidget.nextInFocusChain if forward else QWidget.previousInFocusChain
    start = menu.window().focusWidget() or menu
    if not start.isVisible():
        # Qt asks this when the widget is hidden: its menu has closed, and the keyboard is the game's again.
        start.clearFocus()
        return
    widget = step(start)
    while widget is not None and widget is not start:
        if (
            menu.isAncestorOf(widget)
            and widget.focusPolicy() & Qt.FocusPolicy.TabFocus
            and widget.isVisible()
            and widget.isEnabled()
            and widget.focusProxy() is None
        ):
            widget.setFocus(Qt.FocusReason.TabFocusReason if forward else Qt.FocusReason.BacktabFocusReason)
            return
        widget = step(widget)


class MenuKeys(QObject):
    """Filters the keys of whichever overlay widget has the keyboard."""

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if not isinstance(event, QKeyEvent) or event.type() != QEvent.Type.KeyPress:
            return False
        if event.modifiers() & Qt.KeyboardModifier.AltModifier or not isinstance(watched, QWidget):
            return False
        key = event.key()
        if key in _VERTICAL and _is_one_row(watched):
            watched.focusNextPrevChild(_VERTICAL[key] > 0)
        elif key in _ENTER and isinstance(watched, QAbstractButton):
            if not event.isAutoRepeat():
                watched.click()
        elif key in _ENTER and isinstance(watched, QLineEdit):
            watched.keyPressEvent(event)  # it acts on Enter, yet would pass it on to the game
        elif not isinstance(watched, QComboBox) or watched.isEditable():
            return False
        elif key in _ENTER:
            watched.showPopup()
        elif key in _HORIZONTAL and watched.count():
            index = (watched.currentIndex() + _HORIZONTAL[key]) % watched.count()
            watched.setCurrentIndex(index)
            watched.activated.emit(index)
        else:
            return False
        event.accept()
        return True


def _is_one_row(widget: QWidget) -> bool:
    if isinstance(widget, QSlider):
        return widget.orientation() == Qt.Orientation.Horizontal
    return isinstance(widget, QAbstractButton | QComboBox | QLineEdit)


def send_key(key: Qt.Key, down: bool) -> None:
    """Press or release a key in the widget that has the keyboard, as a gamepad does in a menu."""
    popup = QApplication.activePopupWidget()
    if widget := (popup.focusWidget() or popup) if popup else QApplication.focusWidget():
        kind = QEvent.Type.KeyPress if down else QEvent.Type.KeyRelease
        QApplication.sendEvent(widget, QKeyEvent(kind, key, Qt.KeyboardModifier.NoModifier))
