"""Measures every visible widget of a window, and lists the text that does not fit."""

from PySide6.QtCore import QPoint, QRect, Qt
from PySide6.QtWidgets import (
    QAbstractButton,
    QAbstractItemView,
    QComboBox,
    QHeaderView,
    QLabel,
    QLineEdit,
    QScrollArea,
    QStyle,
    QStyleOptionViewItem,
    QTabBar,
    QWidget,
)


def cut_short(window):
    found = []
    for widget in window.findChildren(QWidget):
        if widget.isVisible() and not widget.isWindow():
            found += [
                f"{type(widget).__name__} {widget.accessibleName()}: {each}" for each in _faults(widget)
            ]
    return found


def _faults(widget):
    parent, area = widget.parentWidget(), widget.contentsRect()
    if widget.geometry().right() >= parent.width() and not isinstance(parent, QTabBar):
        scroller = parent.parentWidget()
        if not isinstance(scroller, QScrollArea) or not scroller.horizontalScrollBar().isVisible():
            yield f"sticks out of its {type(parent).__name__}"
    if isinstance(widget, QLabel) and widget.text():
        room, text = widget.width() - 2 * widget.margin(), widget.text()
        needed = widget.fontMetrics().boundingRect(QRect(0, 0, room, 0), Qt.TextFlag.TextWordWrap, text)
        if widget.wordWrap() and needed.width() <= room:
            yield from [f"{text} in {room}x{area.height()}"] * (needed.height() > area.height())
        else:
            lines = widget.lines(widget.width()) if hasattr(widget, "lines") else text.split("\n")
            yield from _misfits(widget, text, lines, room, area.height())
    elif isinstance(widget, QAbstractButton):
        is_overflow = widget.objectName() in ("qt_toolbar_ext_button", "qt_menubar_ext_button")
        if is_overflow or (widget.text() and widget.sizeHint().width() > widget.width()):
            yield widget.text() or "hides what does not fit"
    elif isinstance(widget, QComboBox):
        text = widget.currentText()
        yield from _misfits(
            widget, text, getattr(widget, "lines", [text]), widget.width() - 30, widget.height()
        )
    elif isinstance(widget, QLineEdit) and not widget.hasFocus():
        text = widget.text() or widget.placeholderText()
        lines = widget.lines if len(getattr(widget, "lines", ())) > 1 else [text]
        yield from _misfits(
            widget, text, lines, widget.width() - 14 - 22 * len(widget.actions()[:1]), widget.height()
        )
    elif isinstance(widget, QTabBar):
        scrolls = widget.usesScrollButtons()
        for at in [widget.currentIndex()] if scrolls else range(widget.count()):
            rect = widget.tabRect(at)
            if (
                rect.width() < widget.tabSizeHint(at).width()
                or rect.left() < 0
                or rect.right() > widget.width()
            ):
                yield widget.tabText(at)
    elif isinstance(widget, QAbstractItemView) and not isinstance(widget, QHeaderView):
        yield from _cut_rows(widget)


def _cut_rows(view):
    spots = (QPoint(x, y) for x in range(4, view.width(), 60) for y in range(2, view.viewport().height(), 12))
    for index in {index for spot in spots if (index := view.indexAt(spot)).isValid()}:
        option = QStyleOptionViewItem()
        view.initViewItemOption(option)
        option.rect = view.visualRect(index).intersected(QRect(0, -999, view.viewport().width(), 99999))
        view.itemDelegate().initStyleOption(option, index)
        room = view.style().subElementRect(QStyle.SubElement.SE_ItemViewItemText, option, view)
        lines = option.text.split("\N{LINE SEPARATOR}")
        yield from _misfits(view, str(index.data() or ""), lines, room.width() - 6, option.rect.height())


def _misfits(widget, text, lines, width, height):
    metrics = widget.fontMetrics()
    is_whole = "".join("".join(lines).split()) == "".join(text.split())
    is_too_big = max(map(metrics.horizontalAdvance, lines)) > width or len(lines) * metrics.height() > height
    return [f"{text} as {lines} in {width}x{height}"] * (is_too_big or not is_whole)
