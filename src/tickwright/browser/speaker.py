"""Sound. The page decodes and mixes it, so the game needs only the lengths, which the export has measured."""

import itertools
import weakref
from collections.abc import Mapping
from dataclasses import replace

from tickwright.assets.loader import Source, loader_of, register
from tickwright.audio.cue import Cue, Cues
from tickwright.audio.sound import MAX_DECODED_FRAMES, Sound
from tickwright.browser.bridge import Bridge


class Speaker:
    """Reads sounds in place of the engine's decoder, and tells `page/sound.js` what should be heard.

    `lengths` has the sample rate and the number of frames of each sound, by its path.
    """

    def __init__(self, bridge: Bridge, lengths: Mapping[str, tuple[int, int]]) -> None:
        self._bridge, self._lengths = bridge, lengths
        self._numbers = itertools.count(1)
        self._sounds: weakref.WeakKeyDictionary[Sound, int] = weakref.WeakKeyDictionary()
        self._freed: list[int] = []
        self._cues: dict[Cue, int] = {}
        self._last: list[tuple[object, ...]] = []
        register(replace(loader_of(Sound), read=self._read))

    def follow(self, cues: Cues) -> None:
        """Send the cues if more than their positions has changed."""
        known = self._cues
        self._cues = {cue: known.get(cue) or next(self._numbers) for cue in cues}
        states: list[tuple[object, ...]] = [
            (number, self._sounds[cue.sound], cue.loop, cue.start, cue.gains, cue.pitch, cue.paused)
            for cue, number in self._cues.items()
        ]
        if states != self._last:
            self._last = states
            self._bridge.send(
                "cues", [(*state, cue.position) for state, cue in zip(states, cues, strict=True)]
            )
        while self._freed:
            self._bridge.send("forget_sound", self._freed.pop())

    def _read(self, source: Source) -> Sound:
        if source.name not in self._lengths:
            raise source.error("was not a sound when the game was exported, so a browser cannot play it")
        rate, frames = self._lengths[source.name]
        sound = Sound(source.name, rate, frames, b"", frames > MAX_DECODED_FRAMES)
        number = self._sounds[sound] = next(self._numbers)
        weakref.finalize(sound, self._freed.append, number)
        facts = {"number": number, "path": source.name, "isLong": sound.is_streamed}
        self._bridge.send("sound", facts, source.read_bytes())
        return sound
