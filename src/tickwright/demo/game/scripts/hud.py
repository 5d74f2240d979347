"""The counters, the clock, the signs' hints, and the title that the first move dismisses.

Texts are given as functions, which are asked in each frame, so nothing has to keep them up to date.
"""

from collections.abc import Callable
from typing import TYPE_CHECKING

from look import MIST, clock

import tickwright as tw
from tickwright import gui

if TYPE_CHECKING:
    from referee import Referee

KEYS = "[b]{Run}[/b] runs   ·   [b]{Jump}[/b] jumps   ·   [b]{Pause}[/b] pauses"


def hud(referee: "Referee") -> gui.Widget:
    game = referee.game

    def is_title() -> bool:
        return not (referee.steps or game.is_paused)

    counters = gui.Row(
        gui.Picture("art/icons/spark.png"),
        count(lambda: f"{referee.sparks}/{referee.all_sparks}", name="sparks", width="3.9em"),
        gui.Picture("art/icons/lantern.png"),
        count(lambda: f"{referee.lanterns}/{referee.all_lanterns}", name="lanterns", grow=1),
        gui.Label(referee.title, name="place", color=MIST, offset=(-3, 0)),
        count(lambda: clock(int(referee.seconds)), name="time"),
        visible=lambda: not is_title(),
    )
    title = gui.Column(
        gui.Picture("art/title.png", scale=2),
        gui.Label("Carry the flame to the beacon on the hill"),
        name="title",
        anchor="top",
        offset=(0, 25),
        visible=is_title,
    )
    note = gui.Panel(
        gui.Label(lambda: with_prompts(game, KEYS if is_title() else referee.hint), name="hint", markup=True),
        anchor="bottom",
        padding="0.6em",
        color="#0a0d2ac8",
        visible=lambda: is_title() or referee.hint,
    )
    return gui.Column(counters, title, note, anchor="fill", autofocus=False, padding=6)


def count(text: Callable[[], str], **options: object) -> gui.Label:
    return gui.Label(text, size="1.4em", weight=700, **options)


def with_prompts(game: tw.Game, text: str) -> str:
    """Replace "{Jump}" and the like with what to press, on the keyboard or the gamepad that is in use."""
    named = (action for action in game.input.actions if f"{{{action}}}" in text)
    return text.format_map({action: tw.escape_markup(game.input.prompt(action)) for action in named})
