"""The panels of the menus."""

from collections.abc import Callable

from look import label
from options import FRAME_LIMITS, Options
from PySide6.QtCore import QSignalBlocker, Qt
from PySide6.QtWidgets import (
    QCheckBox,
    QComboBox,
    QFormLayout,
    QFrame,
    QLabel,
    QPushButton,
    QSlider,
    QVBoxLayout,
    QWidget,
)


class Page(QFrame):
    """A panel with a title. `first` gets the keyboard when it opens."""

    def __init__(self, title: str, width: int = 340) -> None:
        super().__init__()
        self.setObjectName("panel")
        self.setMinimumWidth(width)
        self.column = QVBoxLayout(self)
        self.column.setContentsMargins(30, 22, 30, 24)
        self.column.setSpacing(10)
        self.first: QWidget | None = None
        self.add_label(title, "title")

    def add_label(self, text: str = "", style: str = "") -> QLabel:
        widget = label(text, style)
        self.column.addWidget(widget)
        return widget

    def add_button(self, text: str, action: Callable[[], object]) -> None:
        button = QPushButton(text)
        button.clicked.connect(lambda: action())
        self.column.addWidget(button)
        self.first = self.first or button


class SettingsPage(Page):
    """Calls `change(name, value)` for what the player does, and shows what the game then reports."""

    def __init__(self, change: Callable[[str, float], None]) -> None:
        super().__init__("Settings", 420)
        self.change = change
        self.form = QFormLayout()
        self.column.addLayout(self.form)
        self.boxes: dict[str, QCheckBox] = {}
        self.sliders: dict[str, tuple[str, QLabel, QSlider]] = {}
        self.first = self.add_slider("music", "Music", 0, 10)
        self.add_slider("effects", "Effects", 0, 10)
        self.add_slider("time_scale", "Time scale", 2, 20)
        self.limit = QComboBox()
        self.limit.addItems([f"{limit} fps" if limit else "None" for limit in FRAME_LIMITS])
        self.limit.activated.connect(lambda index: change("frame_limit", FRAME_LIMITS[index]))
        self.form.addRow("Frame limit", self.limit)
        self.add_box("vsync", "VSync")
        self.add_box("fullscreen", "Fullscreen")

    def add_box(self, name: str, text: str) -> None:
        box = self.boxes[name] = QCheckBox()
        box.clicked.connect(lambda on: self.change(name, on))
        self.form.addRow(text, box)

    def add_slider(self, name: str, text: str, lowest: int, highest: int) -> QSlider:
        """Add a slider that counts in tenths."""
        slider, caption = QSlider(Qt.Orientation.Horizontal), QLabel()
        slider.setRange(lowest, highest)
        slider.setPageStep(1)
        slider.valueChanged.connect(lambda tenths: self.change(name, tenths / 10))
        caption.setFixedWidth(150)
        self.form.addRow(caption, slider)
        self.sliders[name] = text, caption, slider
        return slider

    def show_options(self, options: Options) -> None:
        if options.frame_limit in FRAME_LIMITS:
            self.limit.setCurrentIndex(FRAME_LIMITS.index(options.frame_limit))
        for name, box in self.boxes.items():
            box.setChecked(getattr(options, name))
        for name, (text, caption, slider) in self.sliders.items():
            caption.setText(f"{text} {getattr(options, name):.0%}")
            if not (slider.hasFocus() or slider.isSliderDown()):
                with QSignalBlocker(slider):
                    slider.setValue(round(getattr(options, name) * 10))
