from PySide6.QtGui import QColor, QPainter
from PySide6.QtWidgets import QLabel, QLineEdit, QPushButton
from talk import MenuOpen, Steps, note, say

from tickwright.ui import Overlay


class Hud(Overlay):
    def __init__(self):
        super().__init__()
        button = QPushButton("Ask", self)
        button.setGeometry(0, 0, 100, 40)
        button.clicked.connect(lambda: self.start_routine(self.ask()))
        broken = QPushButton("Fail", self)
        broken.setGeometry(100, 0, 100, 40)
        broken.clicked.connect(lambda: 1 / 0)
        glass = QLabel(self)
        glass.setGeometry(300, 0, 40, 40)
        glass.setStyleSheet("background: rgba(0, 255, 0, 128)")
        self.watch(Steps, lambda steps: say("hud", steps.count))

    async def ask(self):
        say("answer", await self.invoke_async(note, "hello"))


class Smudge(Overlay):
    def paintEvent(self, event):
        painter = QPainter(self)
        painter.fillRect(0, 280, 20, 20, QColor("#ffff00"))
        raise ValueError("wet paint")


class Menu(Overlay):
    """Lies over the whole HUD, and shows a text box when the game says so."""

    def __init__(self):
        super().__init__()
        self.box = QLineEdit(self)
        self.box.setGeometry(0, 250, 200, 40)
        self.box.returnPressed.connect(lambda: self.post(note, self.box.text()))
        self.box.textEdited.connect(lambda text: say("edited", text))
        self.watch(MenuOpen, self.follow)

    def follow(self, menu):
        self.box.clear()
        self.box.setVisible(menu.is_open)
        if menu.is_open:
            self.box.setFocus()
        say("menu", menu.is_open)
