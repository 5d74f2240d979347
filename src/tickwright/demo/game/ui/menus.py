"""The pause menu, the settings, and the journey's end."""

import options
import shared
from look import STYLE
from pages import Page, SettingsPage
from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent
from PySide6.QtWidgets import QFrame, QGridLayout
from shared import RestartAsked, Result, Screen, clock

from tickwright.ui import Overlay


class Menus(Overlay):
    def __init__(self) -> None:
        super().__init__()
        self.setStyleSheet(STYLE)
        self.pause = Page("Paused")
        self.pause.add_button("Resume", lambda: self.post(shared.resume))
        self.pause.add_button("Settings", lambda: self.open(self.settings))
        self.pause.add_button("Restart", lambda: self.enqueue(RestartAsked()))
        self.pause.add_button("Quit", lambda: self.post(shared.leave))
        self.pause.add_label("Esc resumes  ·  R restarts  ·  Q quits", "hint")

        self.settings = SettingsPage(lambda name, value: self.post(options.change, name, value))
        self.settings.add_button("Back", lambda: self.open(self.pause))

        self.finish = Page("The beacon is lit", 400)
        self.time = self.finish.add_label(style="count")
        self.tally = self.finish.add_label()
        self.finish.add_button("Play again", lambda: self.enqueue(RestartAsked()))
        self.finish.add_button("Quit", lambda: self.post(shared.leave))
        self.finish.add_label("R plays again  ·  Q quits", "hint")

        shade = QFrame()
        shade.setObjectName("shade")
        middle = QGridLayout(shade)
        self.pages = (self.pause, self.settings, self.finish)
        for page in self.pages:
            middle.addWidget(page, 0, 0, Qt.AlignmentFlag.AlignCenter)
        whole = QGridLayout(self)
        whole.setContentsMargins(0, 0, 0, 0)
        whole.addWidget(shade)

        self.hide()
        self.watch(Screen, self.show_screen)
        self.watch(Result, self.show_result)
        self.watch(options.Options, self.settings.show_options)

    def open(self, page: Page) -> None:
        for other in self.pages:
            other.setVisible(other is page)
        self.show()
        if page.first is not None:
            page.first.setFocus()

    def show_screen(self, screen: Screen) -> None:
        match screen.name:
            case "paused":
                self.open(self.pause)
            case "finished":
                self.open(self.finish)
            case _:
                self.hide()

    def show_result(self, result: Result) -> None:
        best = "a new best" if result.is_record else f"best {clock(result.best, 2)}"
        self.time.setText(f"{clock(result.seconds, 2)}  ·  {best}")
        falls = {0: "no falls", 1: "one fall"}.get(result.falls, f"{result.falls} falls")
        self.tally.setText(f"{result.sparks} of {result.all_sparks} sparks, {falls}")

    def keyPressEvent(self, event: QKeyEvent) -> None:
        """Escape leaves the settings. Elsewhere it is not taken, so it reaches the game, which resumes."""
        if event.key() == Qt.Key.Key_Escape and self.settings.isVisible():
            self.open(self.pause)
        else:
            event.ignore()
