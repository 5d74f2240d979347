"""The editor's Game tab: the game's view, and the timeline above it."""

from __future__ import annotations

from PySide6.QtCore import Qt
from PySide6.QtGui import QFont
from PySide6.QtWidgets import QGridLayout, QSizePolicy, QWidget

from tickwright.editor.look import theme
from tickwright.editor.look.widgets import column, label, picture, row
from tickwright.ui.seek_bar import SeekBar
from tickwright.ui.view import GameView

_OVERLAY_FONT_PIXELS = 15


class GamePanel(QWidget):
    def __init__(self) -> None:
        super().__init__()
        self.view: GameView | None = None
        self.timeline = SeekBar("Timeline")
        self.timeline.setToolTip("Drag back to rewind, and play on from there")
        self.state = label()
        self.state.setFixedWidth(92)
        self.position = label(style="muted")
        self.position.setFont(theme.fixed_font())
        self.position.setAlignment(Qt.AlignmentFlag.AlignRight | Qt.AlignmentFlag.AlignVCenter)
        self.position.setFixedWidth(self.position.fontMetrics().horizontalAdvance("0" * 25))
        self._hint = QWidget()
        self._words = label(style="muted", wrap=True)
        self._words.setAlignment(Qt.AlignmentFlag.AlignCenter)
        column(None, row(None, picture("play", theme.FAINT, 40), None), self._words, None, on=self._hint)
        holder = QWidget()
        holder.setSizePolicy(QSizePolicy.Policy.Ignored, QSizePolicy.Policy.Ignored)
        self._grid = QGridLayout(holder)
        self._grid.setContentsMargins(0, 0, 0, 0)
        self._grid.addWidget(self._hint, 0, 0)
        self.strip_tools = QWidget()
        strip = row(self.state, self.timeline, self.position, on=self.strip_tools, spacing=10)
        strip.setStretch(1, 1)
        strip.setContentsMargins(10, 0, 6, 0)
        column(holder, on=self)

    def show_view(self, view: GameView) -> None:
        """Show a game, in place of the last one."""
        self.show_hint("")
        self._hint.hide()
        self.view = view
        font = QFont(view.font())
        font.setPixelSize(_OVERLAY_FONT_PIXELS)
        view.setFont(font)
        self._grid.addWidget(view, 0, 0)
        view.show()

    def show_hint(self, text: str) -> None:
        """Show some words in place of a game."""
        if self.view is not None:
            self.view.stop()
            self.view.hide()
            self.view.deleteLater()
            self.view = None
        self._words.setText(text)
        self._hint.show()

    def show_state(self, text: str, color: str) -> None:
        if self.state.text() != f"●  {text}":
            self.state.setText(f"●  {text}")
            self.state.setStyleSheet(f"color: {color}; font-weight: 600;")
