"""Two loops of sixteen bars: a waltz for the wood and a march for the hill."""

from collections.abc import Callable

import numpy as np

from tools.demo_assets.synth import RATE, Samples, bass, bell, flute, harp, in_a_hall, noise, pad

_STEPS = {"c": 0, "d": 2, "e": 4, "f": 5, "g": 7, "a": 9, "b": 11}
_CHORDS = {"Am": (45, 3), "F": (41, 4), "C": (48, 4), "G": (43, 4), "Dm": (50, 3), "Em": (40, 3)}


class Loop:
    """A stereo loop. What sounds past its end comes in at its start."""

    def __init__(self, beats: int, tempo: int) -> None:
        self.beat = 60 / tempo
        self._samples = np.zeros((round(beats * self.beat * RATE), 2))

    def add(self, beat: float, sound: Samples, loudness: float, pan: float = 0) -> None:
        places = (round(beat * self.beat * RATE) + np.arange(len(sound))) % len(self._samples)
        self._samples[places] += np.outer(sound * loudness, (1 - pan, 1 + pan))

    def melody(self, score: str, voice: Callable[[int, float], Samples], loudness: float) -> None:
        """Play notes such as "e5:2": a name, an octave, and beats if not one. "r" rests."""
        beat = 0.0
        for word in score.replace("|", " ").split():
            name, _, length = word.partition(":")
            beats = float(length or 1)
            if name != "r":
                self.add(
                    beat, voice(_STEPS[name[0]] + 12 * int(name[1]) + 12, beats * self.beat), loudness, 0.1
                )
            beat += beats

    def accompany(self, chords: str, beats: int, pattern: tuple[int, ...]) -> None:
        for bar, name in enumerate(chords.split()):
            root, third = _CHORDS[name]
            tones = (root + 12, root + 19, root + 24, root + 24 + third)
            self.add(bar * beats, bass(root, self.beat * beats), 0.3)
            for note, pan in zip((root + 12, root + 12 + third, root + 19), (-0.5, 0, 0.5), strict=True):
                self.add(bar * beats - 0.5, pad(note, self.beat * (beats + 1.5)), 0.06, pan)
            for eighth, tone in enumerate(pattern):
                self.add(
                    bar * beats + eighth / 2, harp(tones[tone]), 0.15 - 0.04 * (eighth % 2), tone / 5 - 0.4
                )

    def mixed(self) -> Samples:
        return np.column_stack([in_a_hall(self._samples[:, side], side) for side in range(2)])


def wood() -> Samples:
    loop = Loop(48, 96)
    loop.accompany("Am F C G Am F Dm Em F G C Am Dm F Em Am", 3, (0, 1, 2, 3, 2, 1))
    loop.melody(
        """e5:1.5 a5:.5 b5 | c6:2 a5 | g5:1.5 e5:.5 c5 | d5:3 | e5:1.5 a5:.5 b5 | c6 e6 c6
        d6:1.5 c6:.5 a5 | b5:3 | a5:1.5 c6:.5 f6 | d6:2 b5 | e6:1.5 d6:.5 c6 | a5:2 e5
        f5 a5 d6 | c6:1.5 b5:.5 a5 | g5 e5 b5 | a5:3""",
        lambda note, _: bell(note),
        0.24,
    )
    return loop.mixed()


def hill() -> Samples:
    loop = Loop(64, 120)
    loop.accompany("F G Am Am F G C C Dm Em F G Am F G G", 4, (0, 1, 2, 1, 3, 1, 2, 1))
    loop.melody(
        """a4 c5 f5:1.5 e5:.5 | d5:2 b4 g4 | a4:.5 b4:.5 c5 e5:2 | r:2 e5 g5 | a5:1.5 g5:.5 f5 c5
        d5 g5 f5 d5 | e5:3 g5 | c5:2 r:2 | d5 f5 a5:2 | g5 e5 b4:2 | c5 f5 a5 c6 | b5:2 g5 d5
        e5 a5 c6:1.5 b5:.5 | a5:2 f5 a5 | g5:3 d5 | b4:2 r:2""",
        flute,
        0.15,
    )
    for eighth in range(128):
        loop.add(eighth / 2, noise(0.08, 6000, 45, eighth % 4), 0.1 if eighth % 4 == 2 else 0.04, 0.4)
    for bar in range(16):
        loop.add(bar * 4 + 2.5, bass(33, 0.14), 0.2)
    return loop.mixed()
