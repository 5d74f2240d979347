"""Dialogue that a routine can await: `await say(...)` and `if await ask(...) == 0`."""

from dataclasses import replace

from shared import Clicked, Speech

import tickwright as tw

LETTERS_A_SECOND = 55


class Dialogue(tw.Script):
    clicked: int | None = None

    def on_create(self) -> None:
        self.box = tw.ViewState(self.game.ui, Speech())
        self.subscribe(Clicked, self.note_click)

    def note_click(self, event: Clicked) -> None:
        self.clicked = event.choice

    async def say(self, speaker: str, *lines: str) -> None:
        for line in lines:
            await self.ask(speaker, line)

    async def ask(self, speaker: str, text: str, *choices: str) -> int:
        """Show a line, and return the index of the player's choice."""
        try:
            self.box.publish(Speech(speaker, text, 0, choices))
            await tw.first_of(self.type_out(), tw.wait_until(lambda: self.input.was_pressed("Talk")))
            self.box.publish(replace(self.box.value, letters=len(text)))
            return await self.choose()
        finally:
            self.box.publish(Speech())

    async def type_out(self) -> None:
        speech = self.box.value
        for letters in range(0, len(speech.text), 3):
            self.box.publish(replace(speech, letters=letters))
            self.game.audio.play("sounds/voice.wav", pitch=self.random.uniform(0.85, 1.2))
            await tw.wait(3 / LETTERS_A_SECOND)

    async def choose(self) -> int:
        self.clicked = None
        while True:
            await tw.next_frame()
            speech = self.box.value
            if self.clicked is not None:
                return self.clicked
            if self.input.was_pressed("Talk"):
                return speech.selected
            step = self.input.was_pressed("Next") - self.input.was_pressed("Previous")
            if step and speech.choices:
                self.box.publish(replace(speech, selected=(speech.selected + step) % len(speech.choices)))
                self.game.audio.play("sounds/voice.wav", pitch=1.6)
