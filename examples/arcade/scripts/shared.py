"""What the game and its overlays say to each other: snapshots one way, commands and events the other."""

from dataclasses import dataclass
from typing import Literal

import tickwright as tw

WIDTH, HEIGHT = 1280, 720


@dataclass(frozen=True)
class Score:
    points: int
    best: int
    lives: int
    wave: int
    streak: int


@dataclass(frozen=True)
class Screen:
    name: Literal["playing", "paused", "over"]


@dataclass(frozen=True)
class Letters:
    """What this keyboard has in the place of WASD."""

    text: str


@dataclass(frozen=True)
class Options:
    vsync: bool
    frame_limit: int
    time_scale: float
    fullscreen: bool


@dataclass(frozen=True)
class RestartAsked:
    pass


@tw.command
def resume(game: tw.Game) -> None:
    game.is_paused = False


@tw.command
def leave(game: tw.Game) -> None:
    game.quit()


@tw.command
def set_vsync(game: tw.Game, vsync: bool) -> None:
    game.pacing.vsync = vsync


@tw.command
def set_frame_limit(game: tw.Game, limit: int) -> None:
    game.pacing.max_frames_per_second = limit


@tw.command
def set_time_scale(game: tw.Game, scale: float) -> None:
    game.time_scale = scale


@tw.command
def set_fullscreen(game: tw.Game, fullscreen: bool) -> None:
    game.ui.fullscreen = fullscreen
