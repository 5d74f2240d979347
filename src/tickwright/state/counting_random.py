"""The random generator of a script, a system, a scene or the game."""

from __future__ import annotations

import zlib
from random import Random
from typing import Any

from tickwright.state.declaration import Revised
from tickwright.state.distributions import PortableRandom
from tickwright.state.holds import Count
from tickwright.state.kept import Kept, Saved, Stage, kept_as, restores
from tickwright.time.clock import Clock

_random = Random.random


@kept_as("random")
class CountingRandom(PortableRandom, Revised):
    """Gives the numbers of `random.Random`, and counts its draws, as reading its 2,500 bytes is slow.

    `state_hash` takes the draws that were made before frame code, such as `update`, made its first. If a
    fixed step draws after that, its numbers depend on the frame rate, and the generator is left out.
    """

    declared_state = (
        Kept("draws", "revision", Count, clock="frames", default=0),
        Kept("draws of rules", "_revision_in_steps", Count, clock="steps", default=0),
    )

    def __init__(self, seed: str = "", clock: Clock | None = None) -> None:
        Random.seed(self, seed)
        self.revision = self._revision_in_steps = 0
        self._clock = clock or Clock(1, None)  # a copy is made without arguments

    def __repr__(self) -> str:
        return f"<Random at {self.revision:,}>"

    def random(self) -> float:
        if self._clock.is_frame_code:
            self.revision += 2
        else:
            self._count(2)
        return _random(self)

    def getrandbits(self, k: int, /) -> int:
        bits = super().getrandbits(k)
        self._count((k + 31) // 32)
        return bits

    def gauss(self, mu: float = 0.0, sigma: float = 1.0) -> float:
        self._count(1)  # every second call uses a number that the call before it kept
        return super().gauss(mu, sigma)

    def seed(self, *args: Any, **options: Any) -> None:
        super().seed(*args, **options)
        self._count_jump()

    def setstate(self, state: tuple[Any, ...]) -> None:
        super().setstate(state)
        self._count_jump()

    def _count_jump(self) -> None:
        words = self.getstate()[1]
        self._count(zlib.crc32(repr((words[1], words[-2], words[-1])).encode()) + 1)

    def _count(self, words: int) -> None:
        before = self.revision
        self.revision = before + words
        if not self._clock.is_frame_code:
            self._revision_in_steps = self.revision if self._revision_in_steps == before else 0

    @restores(Stage.LOADED)
    def _link(self, saved: Saved) -> None:
        self._clock = saved.restoring.resource(Clock)
