"""Small widgets and layouts that the panels share."""

from __future__ import annotations

import html
from collections.abc import Callable
from typing import TypeVar

from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QKeySequence
from PySide6.QtWidgets import (
    QBoxLayout,
    QHBoxLayout,
    QLabel,
    QLayout,
    QLineEdit,
    QMenu,
    QPushButton,
    QToolButton,
    QVBoxLayout,
    QWidget,
)

from tickwright.editor.look import theme
from tickwright.editor.look.chooser import add_search
from tickwright.editor.look.icons import icon, pixmap
from tickwright.editor.look.wrapping import WrappedLabel

_Box = TypeVar("_Box", bound=QBoxLayout)
Part = QWidget | QLayout | None
"""None is a stretch."""


def row(*parts: Part, on: QWidget | None = None, margin: int = 0, spacing: int = 4) -> QHBoxLayout:
    """Lay parts out from left to right."""
    return _filled(QHBoxLayout(on) if on else QHBoxLayout(), parts, margin, spacing)


def column(*parts: Part, on: QWidget | None = None, margin: int = 0, spacing: int = 4) -> QVBoxLayout:
    """Lay parts out from top to bottom."""
    return _filled(QVBoxLayout(on) if on else QVBoxLayout(), parts, margin, spacing)


def _filled(layout: _Box, parts: tuple[Part, ...], margin: int, spacing: int) -> _Box:
    layout.setContentsMargins(margin, margin, margin, margin)
    layout.setSpacing(spacing)
    for part in parts:
        if part is None:
            layout.addStretch(1)
        elif isinstance(part, QLayout):
            layout.addLayout(part)
        else:
            layout.addWidget(part)
    return layout


def label(text: str = "", style: str = "", *, wrap: bool = False) -> QLabel:
    """Return a label of plain text. `style` is muted, heading, live, overridden, warning or error."""
    made = WrappedLabel() if wrap else QLabel()
    made.setTextFormat(Qt.TextFormat.PlainText)
    made.setText(text)
    made.setObjectName(style)
    return made


def plain_tip(text: str) -> str:
    """Return a tooltip that shows a text as it is. Qt reads one that looks like HTML as HTML."""
    is_plain = "<" not in text and "&" not in text
    return text if is_plain else f"<p style='white-space: pre-wrap'>{html.escape(text)}</p>"


def plain_caption(text: str) -> str:
    """Return a text for a menu or a button, where & would mark a key and a tab would begin a shortcut."""
    return text.replace("&", "&&").replace("\t", " ")


def picture(name: str, color: str = theme.MUTED, size: int = 16) -> QLabel:
    """Return an icon as a widget."""
    made = QLabel()
    made.setPixmap(pixmap(name, color, size))
    made.setFixedSize(size, size)
    return made


def tool(name: str, tip: str, call: Callable[[], object] | None = None, text: str = "") -> QToolButton:
    """Return a flat button with an icon."""
    made = QToolButton()
    made.setIcon(icon(name, theme.MUTED))
    made.setToolTip(plain_tip(tip))
    made.setAccessibleName(tip)
    made.setFocusPolicy(Qt.FocusPolicy.TabFocus)
    if text:
        made.setText(plain_caption(text))
        made.setToolButtonStyle(Qt.ToolButtonStyle.ToolButtonTextBesideIcon)
    if call:
        made.clicked.connect(lambda: call())
    return made


def revert_button(tip: str, call: Callable[[], object]) -> QToolButton:
    """Return the button that marks an override and gives it up."""
    made = tool("undo", tip, call)
    made.setIcon(icon("undo", theme.PREFAB))
    made.setFixedSize(22, 22)
    return made


def button(text: str, call: Callable[[], object] | None = None, symbol: str = "") -> QPushButton:
    """Return a push button."""
    made = QPushButton(icon(symbol), text) if symbol else QPushButton(text)
    made.setAccessibleName(text)
    if call:
        made.clicked.connect(lambda: call())
    return made


def filled_by(menu: QMenu, fill: Callable[[QMenu], object]) -> QMenu:
    """Have a menu filled each time it opens, and return it. A long one gets a search."""
    menu.setToolTipsVisible(True)

    def refill() -> None:
        menu.clear()
        fill(menu)
        add_search(menu)

    menu.aboutToShow.connect(refill)
    return menu


def with_menu(owner: QToolButton | QPushButton, fill: Callable[[QMenu], object]) -> QWidget:
    """Give a button a menu that is `filled_by` a function, and return the button."""
    owner.setMenu(filled_by(QMenu(owner), fill))
    if isinstance(owner, QToolButton):
        owner.setPopupMode(QToolButton.ToolButtonPopupMode.InstantPopup)
    return owner


def action(
    owner: QWidget,
    text: str,
    call: Callable[[], object],
    keys: str = "",
    symbol: str = "",
    color: str = theme.TEXT,
) -> QAction:
    """Add an action to a widget or a menu. `keys` are shortcuts, with "; " between them."""
    made = QAction(plain_caption(text), owner)
    if symbol:
        made.setIcon(icon(symbol, color))
    if keys:
        made.setShortcuts(QKeySequence.listFromString(keys))
        made.setToolTip(f"{made.iconText()} ({keys.partition(';')[0]})")
    made.triggered.connect(lambda: call())
    owner.addAction(made)
    return made


def search_box(hint: str) -> QLineEdit:
    """Return a box for filtering a list."""
    made = QLineEdit(placeholderText=hint, clearButtonEnabled=True)
    made.setAccessibleName(hint)
    made.addAction(icon("search", theme.FAINT), QLineEdit.ActionPosition.LeadingPosition)
    return made


def mark(widget: QWidget, name: str, value: bool) -> None:
    """Set a property that the style sheet looks at."""
    if bool(widget.property(name)) != value:
        widget.setProperty(name, value)
        widget.style().unpolish(widget)
        widget.style().polish(widget)


def discard(widget: QWidget) -> None:
    """Remove a widget, even from inside one of its own signals."""
    widget.hide()
    widget.deleteLater()
