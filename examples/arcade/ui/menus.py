"""The pause menu, the settings, and the end of a game."""

from collections.abc import Callable

import shared
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QFrame,
    QGridLayout,
    QLabel,
    QPushButton,
    QSlider,
    QVBoxLayout,
    QWidget,
)
from shared import Options, RestartAsked, Score, Screen

from tickwright.ui import Overlay

FRAME_LIMITS = (0, 30, 60, 120, 144, 240)


class Page(QFrame):
    """A panel with a title. It gives the keyboard to its first control when it opens."""

    def __init__(self, title: str) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setFixedWidth(400)
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(32, 26, 32, 32)
        self.column.setSpacing(12)
        self.first: QWidget | None = None
        self.add_label(title).setObjectName("title")

    def add_label(self, text: str) -> QLabel:
        label = QLabel(text)
        label.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.column.addWidget(label)
        return label

    def add_button(self, text: str, action: Callable[[], object]) -> None:
        button = QPushButton(text)
        button.clicked.connect(lambda: action())
        self.column.addWidget(button)
        self.first = self.first or button


class Menus(Overlay):
    def __init__(self) -> None:
        super().__init__()
        self.pause = Page("Paused")
        self.pause.add_button("Resume", lambda: self.post(shared.resume))
        self.pause.add_button("Settings", lambda: self.open(self.settings))
        self.pause.add_button("Restart", lambda: self.enqueue(RestartAsked()))
        self.pause.add_button("Quit", lambda: self.post(shared.leave))

        self.settings = self.make_settings()

        self.over = Page("Game over")
        self.result = self.over.add_label("")
        self.over.add_button("Play again", lambda: self.enqueue(RestartAsked()))
        self.over.add_button("Quit", lambda: self.post(shared.leave))

        shade = QFrame()
        shade.setObjectName("shade")
        middle = QGridLayout(shade)
        self.pages = (self.pause, self.settings, self.over)
        for page in self.pages:
            middle.addWidget(page, 0, 0, Qt.AlignmentFlag.AlignCenter)
        whole = QGridLayout(self)
        whole.setContentsMargins(0, 0, 0, 0)
        whole.addWidget(shade)

        self.hide()
        self.watch(Screen, self.show_screen)
        self.watch(Options, self.show_options)
        self.watch(Score, lambda score: self.result.setText(f"{score.points:,} points, wave {score.wave}"))

    def make_settings(self) -> Page:
        self.vsync = QCheckBox()
        self.vsync.setObjectName("vsync")  # for driver.click_on
        self.vsync.clicked.connect(lambda on: self.post(shared.set_vsync, on))
        self.limit = QComboBox()
        self.limit.addItems([f"{limit} fps" if limit else "None" for limit in FRAME_LIMITS])
        self.limit.activated.connect(lambda index: self.post(shared.set_frame_limit, FRAME_LIMITS[index]))
        self.speed = QSlider(Qt.Orientation.Horizontal)
        self.speed.setRange(1, 8)
        self.speed.setPageStep(1)
        self.speed.valueChanged.connect(lambda quarters: self.post(shared.set_time_scale, quarters / 4))
        self.speed_label = QLabel()
        self.speed_label.setFixedWidth(150)
        self.fullscreen = QCheckBox()
        self.fullscreen.clicked.connect(lambda on: self.post(shared.set_fullscreen, on))

        page = Page("Settings")
        page.first = self.vsync
        form = QFormLayout()
        page.column.addLayout(form)
        form.addRow("VSync", self.vsync)
        form.addRow("Frame limit", self.limit)
        form.addRow(self.speed_label, self.speed)
        form.addRow("Fullscreen", self.fullscreen)
        page.add_button("Back", lambda: self.open(self.pause))
        return page

    def open(self, page: Page) -> None:
        for other in self.pages:
            other.setVisible(other is page)
        self.show()
        if page.first is not None:
            page.first.setFocus()

    def show_screen(self, screen: Screen) -> None:
        if screen.name == "playing":
            self.hide()
        else:
            self.open(self.pause if screen.name == "paused" else self.over)

    def show_options(self, options: Options) -> None:
        self.vsync.setChecked(options.vsync)
        self.fullscreen.setChecked(options.fullscreen)
        if options.frame_limit in FRAME_LIMITS:
            self.limit.setCurrentIndex(FRAME_LIMITS.index(options.frame_limit))
        self.speed_label.setText(f"Time scale {options.time_scale:.0%}")
        if not self.speed.hasFocus():
            with QSignalBlocker(self.speed):
                self.speed.setValue(round(options.time_scale * 4))

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Escape leaves the settings. Elsewhere it is not taken, so it reaches the game, which resumes."""
        if event.key() == Qt.Key.Key_Escape and self.settings.isVisible():
            self.open(self.pause)
        else:
            event.ignore()
