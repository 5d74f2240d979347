"""Playing a game's sound on the sound card."""

from __future__ import annotations

import importlib
import sys
from collections.abc import Sequence
from typing import TYPE_CHECKING, TypeAlias

from tickwright.audio.cue import Cues
from tickwright.devices.remote_speaker import RemoteSpeaker

if TYPE_CHECKING:
    from tickwright.devices.speaker import Speaker

Output: TypeAlias = "Speaker | RemoteSpeaker"
"""A game's sound on a device. Opening, muting and closing it change nothing that the game can see."""


def open_output(cues: Cues, *, backends: Sequence[str] | None = None) -> Output:
    """Begin to play a game's cues on the default device, and return without waiting for it.

    It may be called at any time and from any thread: sounds in progress are picked up where they are.
    `backends` names miniaudio backends to try; "null" plays to nowhere in real time.
    """
    importlib.import_module("miniaudio")  # It decodes files too, and would delay the first sound's frame.
    if getattr(sys, "frozen", False) and "tickwright.cli.standalone" not in sys.modules:
        # An application that `tickwright export` did not freeze has no interpreter to start, only itself.
        from tickwright.devices.speaker import Speaker

        return Speaker(cues, backends)
    return RemoteSpeaker(cues, backends)
