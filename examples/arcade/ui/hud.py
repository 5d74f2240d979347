"""The score, the wave and the lives."""

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QLabel
from shared import Letters, Score

from tickwright.ui import Overlay

Align = Qt.AlignmentFlag
KEYS = "Arrows or {} fly   ·   Space fires   ·   R rewinds   ·   Esc pauses   ·   F3 shows performance"


class Hud(Overlay):
    def __init__(self) -> None:
        super().__init__()
        self.grid = QGridLayout(self)
        self.grid.setContentsMargins(28, 18, 28, 14)
        self.grid.setVerticalSpacing(0)
        self.grid.setRowStretch(2, 1)
        self.points = self.add_label(0, 0, Align.AlignLeft, "font-size: 34px; font-weight: 700")
        self.best = self.add_label(1, 0, Align.AlignLeft, "color: #98a2b8")
        self.wave = self.add_label(0, 1, Align.AlignHCenter, "font-size: 20px; font-weight: 700")
        self.streak = self.add_label(1, 1, Align.AlignHCenter, "color: #ffe066")
        self.lives = self.add_label(0, 2, Align.AlignRight, "font-size: 26px; color: #5ad1ff")
        keys = QLabel()
        keys.setObjectName("hint")
        self.grid.addWidget(keys, 3, 0, 1, 3, Align.AlignHCenter)
        self.watch(Score, self.show_score)
        self.watch(Letters, lambda letters: keys.setText(KEYS.format(letters.text)))

    def add_label(self, row: int, column: int, align: Align, style: str) -> QLabel:
        label = QLabel()
        label.setStyleSheet(style)
        self.grid.addWidget(label, row, column, align)
        self.grid.setColumnStretch(column, 1)
        return label

    def show_score(self, score: Score) -> None:
        self.points.setText(f"{score.points:,}")
        self.best.setText(f"Best {score.best:,}")
        self.wave.setText(f"WAVE {score.wave}")
        self.streak.setText(f"Streak {score.streak}" if score.streak > 1 else "")
        self.lives.setText(" ".join("▲" * score.lives))
