"""Playing a game's sound on the sound card."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, Protocol

from tickwright.devices.remote_speaker import RemoteSpeaker
from tickwright.game.runtime import runtime_of

if TYPE_CHECKING:
    from tickwright.game.game import Game


class Output(Protocol):
    """A game's sound on a device. Opening, muting and closing it change nothing that the game can see."""

    @property
    def is_open(self) -> bool:
        """False while there is known to be no device, and after `close`."""

    @property
    def underruns(self) -> int:
        """How many times the device had nothing to play."""

    @property
    def seconds_heard(self) -> float:
        """How much the device has played that was not silence."""

    def mute(self, muted: bool = True) -> None:
        """Fall silent, as while a replay seeks, or go on from where frame time has taken each sound."""

    def close(self) -> None:
        """Ease out and release the device. Closing twice does nothing."""


def open_output(game: Game, *, backends: Sequence[str] | None = None) -> Output:
    """Begin to play a game's sound on the default device, and return without waiting for it.

    It may be called at any time and from any thread: sounds in progress are picked up where they are.
    `backends` names miniaudio backends to try; "null" plays to nowhere in real time.
    """
    importlib.import_module("miniaudio")  # It decodes files too, and would delay the first sound's frame.
    if getattr(sys, "frozen", False) and "tickwright.cli.standalone" not in sys.modules:
        # An application that `tickwright export` did not freeze has no interpreter to start, only itself.
        from tickwright.devices.speaker import Speaker

        return Speaker(runtime_of(game).playback.cues, backends)
    return RemoteSpeaker(runtime_of(game).playback.cues, backends)
