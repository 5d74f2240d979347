"""The goal and the dialogue box. They only show snapshots; the game decides everything."""

from html import escape

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QFrame, QHBoxLayout, QLabel, QPushButton, QVBoxLayout
from shared import Clicked, Goal, Speech

from tickwright.ui import Overlay

Align = Qt.AlignmentFlag
MOST_CHOICES = 3
STYLE = """
#box, #goal { background: #fbefd0; border: 4px solid #6b4433; border-radius: 12px; }
#goal { font-size: 18px; padding: 6px 12px; border-width: 3px; }
QLabel { color: #3d2a2a; font-size: 22px; }
#speaker { color: #b4492f; font-size: 19px; font-weight: 700; }
#keys { color: #8c6f55; font-size: 14px; }
QPushButton { background: #f0dcb0; color: #3d2a2a; border: none; font-size: 19px; }
QPushButton { padding: 7px 16px; text-align: left; }
QPushButton:hover { background: #e6c88c; }
QPushButton:checked { background: #b4492f; color: #fff6e0; }
"""


class Pages(Overlay):
    def __init__(self) -> None:
        super().__init__()
        self.setStyleSheet(STYLE)
        self.goal, self.speaker, self.text = label("goal"), label("speaker"), label("text")
        self.text.setWordWrap(True)
        self.text.setAlignment(Align.AlignTop)
        keys = label("keys")
        keys.setText("Space talks  ·  arrows walk and choose")

        words, choices = QVBoxLayout(), QVBoxLayout()
        words.addWidget(self.speaker)
        words.addWidget(self.text, 1)
        words.addWidget(keys)
        choices.setAlignment(Align.AlignVCenter)
        self.buttons = [QPushButton() for _ in range(MOST_CHOICES)]
        for index, button in enumerate(self.buttons):
            button.setCheckable(True)
            button.clicked.connect(lambda _, choice=index: self.enqueue(Clicked(choice)))
            choices.addWidget(button)

        self.box = QFrame()
        self.box.setObjectName("box")
        self.box.setMaximumWidth(920)
        self.box.setFixedHeight(160)
        row = QHBoxLayout(self.box)
        row.setContentsMargins(24, 14, 20, 12)
        row.addLayout(words, 1)
        row.addLayout(choices)
        self.box.hide()

        bottom = QHBoxLayout()
        bottom.addWidget(self.box)
        column = QVBoxLayout(self)
        column.setContentsMargins(20, 18, 20, 20)
        column.addWidget(self.goal, 0, Align.AlignLeft)
        column.addStretch()
        column.addLayout(bottom)
        self.watch(Goal, self.show_goal)
        self.watch(Speech, self.show_speech)

    def show_goal(self, goal: Goal) -> None:
        self.goal.setText(goal.text)
        self.goal.setVisible(bool(goal.text))

    def show_speech(self, speech: Speech) -> None:
        self.box.setVisible(bool(speech.text))
        self.speaker.setText(speech.speaker)
        # The rest of the line is there but clear, so that words do not jump between lines as they appear.
        typed, rest = escape(speech.text[: speech.letters]), escape(speech.text[speech.letters :])
        self.text.setText(f'{typed}<span style="color: transparent">{rest}</span>')
        for index, button in enumerate(self.buttons):
            button.setVisible(index < len(speech.choices) and not rest)
            button.setText(speech.choices[index] if index < len(speech.choices) else "")
            button.setChecked(index == speech.selected)


def label(name: str) -> QLabel:
    made = QLabel()
    made.setObjectName(name)
    return made
