"""What the player can set. All but the time scale is kept for the next play."""

import contextlib
from dataclasses import dataclass
from typing import Any

import tickwright as tw

FRAME_LIMITS = (0, 30, 60, 120, 144, 240)
LONGEST_NAME = 16


@dataclass
class Profile:
    name: str = ""


def places(game: tw.Game) -> dict[str, tuple[object, str]]:
    """Return the object and the attribute that hold each option."""
    return {
        "name": (game.get_service(Profile), "name"),
        "music": (game.audio.bus("music"), "volume"),
        "effects": (game.audio.bus("effects"), "volume"),
        "rumble": (game.input, "rumble_scale"),
        "time_scale": (game, "time_scale"),
        "frame_limit": (game.pacing, "max_frames_per_second"),
        "vsync": (game.pacing, "vsync"),
        "fullscreen": (game.ui, "fullscreen"),
    }


def get(game: tw.Game, name: str) -> Any:
    return getattr(*places(game)[name])


def change(game: tw.Game, name: str, value: object) -> None:
    setattr(*places(game)[name], value)
    game.storage.save("options", {each: get(game, each) for each in places(game) if each != "time_scale"})


def save_bindings(game: tw.Game) -> None:
    game.storage.save("bindings", game.input.export_bindings())


def restore(game: tw.Game) -> None:
    """Apply what was saved. A player may have edited it, so what makes no sense is passed over."""
    game.add_service(Profile())
    saved = game.storage.load("options")
    for name, value in saved.items() if isinstance(saved, dict) else ():
        if makes_sense(name, value):
            setattr(*places(game)[name], value)
    with contextlib.suppress(tw.ConfigError):
        game.input.import_bindings(game.storage.load("bindings", {"actions": {}}))


def makes_sense(name: str, value: object) -> bool:
    match name, value:
        case "name", str():
            return len(value) <= LONGEST_NAME
        case "music" | "effects" | "rumble", int() | float():
            return 0 <= value <= 1
        case "frame_limit", _:
            return value in FRAME_LIMITS
    return name in ("vsync", "fullscreen") and isinstance(value, bool)
