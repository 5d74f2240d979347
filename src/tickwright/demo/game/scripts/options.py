"""The player's settings. All but the time scale are kept for the next play."""

from dataclasses import asdict, dataclass

import tickwright as tw

FRAME_LIMITS = (0, 30, 60, 120, 144, 240)


@dataclass(frozen=True)
class Options:
    vsync: bool
    frame_limit: int
    time_scale: float
    fullscreen: bool
    music: float
    effects: float


def current(game: tw.Game) -> Options:
    return Options(
        vsync=game.pacing.vsync,
        frame_limit=round(game.pacing.max_frames_per_second),
        time_scale=game.time_scale,
        fullscreen=game.ui.fullscreen,
        music=game.audio.bus("music").volume,
        effects=game.audio.bus("effects").volume,
    )


@tw.command
def change(game: tw.Game, name: str, value: float) -> None:
    _apply(game, name, value)
    kept = asdict(current(game))
    del kept["time_scale"]
    game.storage.save("options", kept)


def restore(game: tw.Game) -> None:
    """Apply the saved settings. A player may have edited them, so what makes no sense is passed over."""
    saved = game.storage.load("options")
    for name, value in saved.items() if isinstance(saved, dict) else ():
        is_fraction = isinstance(value, int | float) and 0 <= value <= 1
        if name != "time_scale" and (value in FRAME_LIMITS if name == "frame_limit" else is_fraction):
            _apply(game, name, value)


def _apply(game: tw.Game, name: str, value: float) -> None:
    match name:
        case "vsync":
            game.pacing.vsync = bool(value)
        case "frame_limit":
            game.pacing.max_frames_per_second = value
        case "time_scale":
            game.time_scale = value
        case "fullscreen":
            game.ui.fullscreen = bool(value)
        case "music" | "effects":
            game.audio.bus(name).volume = value
