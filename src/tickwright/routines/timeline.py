"""A scene's own view of time, and the queue of what is due when."""

from __future__ import annotations

import heapq
from dataclasses import dataclass, field
from typing import Any, Generic, Protocol, TypeVar

from tickwright.time.units import MICROSECOND

SCALED, UNSCALED, STEPS = range(3)


@dataclass(slots=True, eq=False)
class Timeline:
    """The time of one scene, or of the game itself. It is frozen while the scene is suspended or waits."""

    is_frozen: bool = False
    missed: list[int] = field(default_factory=lambda: [0, 0, 0])
    """The time that passed while it was frozen, by clock. It counts its own steps, so it misses none."""
    steps: int = 0
    step_bias: int = 0
    """1 while scripts start outside a fixed step. Whether they start in the next step or just before it
    depends on the frame rate, so what they begin then counts from that step either way."""
    step_queue: DueQueue[Any] = field(default_factory=lambda: DueQueue(STEPS))

    def run_step(self) -> None:
        """Run the routines and timers that wait for the fixed step which has just begun."""
        while self.step_queue.heap and not self.is_frozen and (sleeper := self.step_queue.pop(self.steps)):
            sleeper._run_due()


class Sleeper(Protocol):
    _timeline: Timeline
    _order: int

    def done(self) -> bool: ...


_S = TypeVar("_S", bound=Sleeper)


class DueQueue(Generic[_S]):
    """A heap by due time. What sleeps in it costs nothing, and suspending a scene does not visit it."""

    __slots__ = ("_clock", "_prune_at", "_slack", "heap", "overdue")

    def __init__(self, clock: int) -> None:
        self.heap: list[tuple[int, int, int, _S]] = []
        self.overdue = 0
        """How long ago the one that was last popped fell due."""
        self._clock = clock
        self._slack = 0 if clock == STEPS else MICROSECOND
        self._prune_at = 64

    def push(self, due: int, sleeper: _S) -> None:
        """Add something that is due at a time of its timeline."""
        if len(self.heap) >= self._prune_at:  # what was cancelled may not have been due for hours
            self.heap[:] = [entry for entry in self.heap if not entry[3].done()]
            heapq.heapify(self.heap)
            self._prune_at = 64 + 2 * len(self.heap)
        missed = sleeper._timeline.missed[self._clock]
        heapq.heappush(self.heap, (due + missed, sleeper._order, missed, sleeper))

    def pop(self, now: int) -> _S | None:
        """Remove the first that is due at the game's time `now`."""
        heap, limit = self.heap, now + self._slack
        while heap and heap[0][0] <= limit:
            due, _order, missed, sleeper = heapq.heappop(heap)
            if sleeper.done():
                continue
            if sleeper._timeline.missed[self._clock] == missed:
                self.overdue = now - due
                return sleeper
            self.push(due - missed, sleeper)
        return None
