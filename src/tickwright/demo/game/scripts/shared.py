"""What the game and its overlays say to each other: snapshots one way, commands and events the other."""

from dataclasses import dataclass
from typing import Literal

import tickwright as tw


@dataclass(frozen=True)
class Status:
    """The level being played."""

    title: str
    sparks: int
    all_sparks: int
    lanterns: int
    all_lanterns: int
    seconds: int
    hint: str


@dataclass(frozen=True)
class Screen:
    name: Literal["title", "playing", "paused", "finished"]


@dataclass(frozen=True)
class Letters:
    """What this keyboard has in the place of WASD."""

    text: str


@dataclass(frozen=True)
class Result:
    """A finished journey. `best` is the shortest time so far, this one included."""

    seconds: float
    best: float
    is_record: bool
    sparks: int
    all_sparks: int
    falls: int


@dataclass(frozen=True)
class RestartAsked:
    pass


@tw.command
def resume(game: tw.Game) -> None:
    game.is_paused = False


@tw.command
def leave(game: tw.Game) -> None:
    game.quit()


def clock(seconds: float, decimals: int = 0) -> str:
    """Write a time as 1:05, or as 1:05.25."""
    minutes, rest = divmod(round(seconds, decimals), 60)
    return f"{minutes:.0f}:{rest:0{3 + decimals if decimals else 2}.{decimals}f}"
