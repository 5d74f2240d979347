"""Groups of sounds with one volume."""

from __future__ import annotations

from collections.abc import Callable

from tickwright.audio.level import Level
from tickwright.core.sealed import Sealed


class Bus(Sealed):
    """A volume over a group of voices, from `game.audio.bus(name)`. "master" is over all other buses."""

    name: str

    def __init__(self, name: str, changed: Callable[[], None]) -> None:
        self.name = name
        self._changed = changed
        self._level = Level(1.0)
        self._muted = False

    def __repr__(self) -> str:
        return f"Bus({self.name!r}, volume={self.volume:g})"

    @property
    def volume(self) -> float:
        """From 0 to 16; 1 at first. Setting it ends a fade."""
        return self._level.value

    @volume.setter
    def volume(self, value: float) -> None:
        self.fade_to(value, 0)

    @property
    def is_muted(self) -> bool:
        """A muted bus keeps its volume, and its voices play on unheard."""
        return self._muted

    @is_muted.setter
    def is_muted(self, value: bool) -> None:
        self._muted = bool(value)
        self._changed()

    def fade_to(self, volume: float, duration: float) -> None:
        """Move the volume over `duration` seconds of unscaled time."""
        self._level.fade_to(volume, duration)
        self._changed()

    @property
    def _gain(self) -> float:
        return 0.0 if self._muted else self._level.value
