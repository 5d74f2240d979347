"""The counters, the clock, the signs' hints, and the title that the first move dismisses."""

from html import escape

from look import STYLE, label, picture
from PySide6.QtCore import Qt
from PySide6.QtWidgets import QGridLayout, QHBoxLayout, QVBoxLayout, QWidget
from shared import Letters, Screen, Status, clock

from tickwright.ui import Overlay

Align = Qt.AlignmentFlag
KEYS = " &nbsp;·&nbsp; ".join(
    ("<b>Arrows</b> or <b>{}</b> run", "<b>Space</b> jumps", "<b>Esc</b> pauses, then <b>Q</b> quits")
)


class Hud(Overlay):
    def __init__(self) -> None:
        super().__init__()
        self.setStyleSheet(STYLE)
        self.sparks, self.lanterns, self.time = (label(style="count") for _ in range(3))
        self.place, self.hint, self.keys = label(style="hint"), label(style="note"), label(style="note")

        self.bar = QWidget()
        row = QHBoxLayout(self.bar)
        row.setContentsMargins(0, 0, 6, 0)
        for icon, count in (("icons/spark.png", self.sparks), ("icons/lantern.png", self.lanterns)):
            row.addWidget(picture(icon, 2))
            row.addWidget(count)
            row.addSpacing(14)
        row.addStretch()
        row.addWidget(self.place)
        row.addSpacing(8)
        row.addWidget(self.time)

        self.banner = QWidget()
        column = QVBoxLayout(self.banner)
        column.setContentsMargins(0, 52, 0, 0)
        column.addWidget(picture("title.png", 4))
        column.addWidget(label("Carry the flame to the beacon on the hill"))

        grid = QGridLayout(self)
        grid.setContentsMargins(14, 10, 14, 14)
        grid.addWidget(self.bar, 0, 0, Align.AlignTop)
        grid.addWidget(self.banner, 0, 0, Align.AlignTop | Align.AlignHCenter)
        for note in (self.hint, self.keys):
            grid.addWidget(note, 1, 0, Align.AlignBottom | Align.AlignHCenter)
        for widget in (self.bar, self.banner, self.hint, self.keys):
            widget.hide()
        self.watch(Status, self.show_status)
        self.watch(Screen, self.show_screen)
        self.watch(Letters, lambda letters: self.keys.setText(KEYS.format(escape(letters.text))))

    def show_status(self, status: Status) -> None:
        self.sparks.setText(f"{status.sparks}/{status.all_sparks}")
        self.lanterns.setText(f"{status.lanterns}/{status.all_lanterns}")
        self.place.setText(status.title)
        self.time.setText(clock(status.seconds))
        self.hint.setText(status.hint)
        self.hint.setVisible(bool(status.hint))

    def show_screen(self, screen: Screen) -> None:
        self.banner.setVisible(screen.name == "title")
        self.keys.setVisible(screen.name == "title")
        self.bar.setVisible(screen.name != "title")
