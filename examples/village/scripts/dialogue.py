"""Dialogue that a routine can await: `await say(...)` and `if await ask(...) == 0`."""

from functools import partial

import tickwright as tw
from tickwright import gui

LETTERS_A_SECOND = 55


class Dialogue(tw.Script):
    async def say(self, speaker: str, *lines: str) -> None:
        for line in lines:
            await self.ask(speaker, line)

    async def ask(self, speaker: str, text: str, *choices: str) -> int:
        """Show a line, and return the index of the player's choice."""
        line = gui.Label(text, name="line", size="1.15em", reveal_speed=LETTERS_A_SECOND)
        words = gui.Column(
            gui.Label(speaker, name="speaker", weight=700, color="#b4492f"),
            line,
            gui.Label(self.keys, size="0.7em", color="#8c6f55", anchor="bottom_left"),
            gap=1,
            grow=1,
        )
        row = gui.Row(words, align="stretch", gap="1em", grow=1)
        box = self.scene.gui.add(gui.Panel(row, anchor="bottom", width=240, height=48, padding=6))
        try:
            await tw.first_of(self.mumble(line), tw.wait_until(lambda: self.input.was_pressed("Talk")))
            line.reveal()
            if not choices:
                await tw.wait_until(lambda: self.input.was_pressed("Talk"))
                return 0
            picked: list[int] = []
            buttons = [
                gui.Button(each, partial(picked.append, n), name=each) for n, each in enumerate(choices)
            ]
            row.add(gui.Column(*buttons, gap=1, justify="center")).focus()
            await tw.wait_until(lambda: bool(picked))
            return picked[0]
        finally:
            box.remove()

    def keys(self) -> str:
        return f"{self.input.prompt('Talk')} talks  ·  {self.input.prompt('Walk')} to walk and choose"

    async def mumble(self, line: gui.Label) -> None:
        while line.is_revealing:
            self.game.audio.play("sounds/voice.wav", pitch=self.random.uniform(0.85, 1.2))
            await tw.wait(3 / LETTERS_A_SECOND)
