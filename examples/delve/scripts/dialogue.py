"""A dialogue box that types its line out, for a routine to await."""

from functools import partial

from theme import GOLD

import tickwright as tw
from tickwright import gui


async def say(scene: tw.Scene, speaker: str, portrait: str, text: str, *answers: str) -> int | None:
    """Show a line of markup. Return the index of the answer, or None if the player backs out."""
    line = gui.Label(text, markup=True, reveal_speed=45, align="start", name="line")

    def press(index: int) -> None:
        if line.is_revealing:
            line.reveal()
        else:
            scene.gui.close(index)

    buttons = [
        gui.Button(answer, partial(press, index), name=f"answer {index}")
        for index, answer in enumerate(answers or [scene.game.translate("Go on")])
    ]
    words = gui.Column(gui.Label(speaker, weight=700, color=GOLD, align="start"), line, gap=1, grow=1)
    box = gui.Panel(
        gui.Row(gui.Picture(portrait, scale=2), words, gap="1em", align="start"),
        gui.Row(*buttons, justify="end", opacity=lambda: 0.25 if line.is_revealing else 1),
        anchor="bottom",
        width="40em",
        theme=gui.Theme(shade_color="#00000000"),
    )
    answer: int | None = await scene.gui.open(box)
    return answer
