"""Input that leaves no state behind: turns of the wheel, typed text and the order of presses."""

from collections import deque
from dataclasses import dataclass, field

from tickwright.core.vec2 import Vec2
from tickwright.input.keys import Button
from tickwright.input.presses import Presses
from tickwright.input.reads import Reads

_REMEMBERED_FRAMES = 4096


@dataclass(slots=True)
class Burst:
    """What happened in one frame."""

    frame: int
    step: int
    wheel: Vec2 = field(default_factory=Vec2)
    text: str = ""
    buttons: list[tuple[Button, ...]] = field(default_factory=list)
    """Each press, by all its names."""


class Bursts:
    """Shows each burst in one frame and in one fixed step, and notes for recordings what was read."""

    def __init__(self, presses: Presses, reads: Reads) -> None:
        self._now, self._reads = presses, reads
        self._latest = Burst(-1, 0)
        self._for_steps: deque[Burst] = deque(maxlen=_REMEMBERED_FRAMES)

    def of_this_frame(self) -> Burst:
        """Return the burst to which events are added."""
        now = self._now
        if self._latest.frame != now.frame:
            self._latest = Burst(now.frame, now.step + 1)
            if not now.stopped:
                self._for_steps.append(self._latest)
        return self._latest

    def read_wheel(self) -> Vec2:
        return sum((burst.wheel for burst in self._showing()), Vec2())

    def read_text(self) -> str:
        typed = [burst for burst in self._showing() if burst.text]
        self._reads.wants_text = True
        self._reads.text_frames.update(burst.frame for burst in typed)
        return "".join(burst.text for burst in typed)

    def read_presses(self) -> list[tuple[Button, ...]]:
        bursts = [burst for burst in self._showing() if burst.buttons]
        self._reads.pressed_frames.update(burst.frame for burst in bursts)
        return [names for burst in bursts for names in burst.buttons]

    def _showing(self) -> list[Burst]:
        if not self._now.in_step:
            return [self._latest] if self._latest.frame == self._now.frame else []
        recent, seen = [], self._reads.last_seen_step()
        for burst in reversed(self._for_steps):
            if burst.step <= seen:
                break
            recent.append(burst)
        return recent[::-1]
