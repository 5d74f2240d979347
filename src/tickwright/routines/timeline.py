"""A scene's own view of time, and the queue of what is due when."""

from __future__ import annotations

import heapq
from dataclasses import dataclass, field
from typing import Any, ClassVar, Generic, Protocol, TypeVar

from tickwright.state.holds import Count
from tickwright.state.kept import Kept, Saved, Stage, kept_as, restores
from tickwright.time.units import MICROSECOND
from tickwright.world.entity import Entity
from tickwright.world.local_time import LocalTimes

SCALED, UNSCALED, STEPS = range(3)


@kept_as("timeline")
@dataclass(slots=True, eq=False)
class Timeline:
    """The time of one scene, or of the game itself. It is frozen while the scene is suspended or waits."""

    declared_state: ClassVar = (Kept("missed", "_missed", tuple[int, int, int]), Kept("steps", holds=Count))

    is_frozen: bool = False
    missed: list[int] = field(default_factory=lambda: [0, 0, 0])
    """The time that passed while it was frozen, by clock. It counts its own steps, so it misses none."""
    steps: int = 0
    step_bias: int = 0
    """1 while scripts start outside a fixed step. Whether they start in the next step or just before it
    depends on the frame rate, so what they begin then counts from that step either way."""
    step_queue: DueQueue[Any] = field(default_factory=lambda: DueQueue(STEPS))
    local: LocalTimes | None = None
    """A scene's time scales."""

    def behind(self, clock: int, entity: Entity | None) -> int:
        """Return how far its time, or that of one of its entities, is behind the game's."""
        if self.local and self.local.clocks and clock == SCALED:
            return self.missed[clock] + self.local.lag_of(entity)
        return self.missed[clock]

    def run_step(self) -> None:
        """Run the routines and timers that wait for the fixed step which has just begun."""
        while self.step_queue.heap and not self.is_frozen and (sleeper := self.step_queue.pop(self.steps)):
            sleeper._run_due()

    @property
    def _missed(self) -> tuple[int, ...]:
        return tuple(self.missed)

    @restores(Stage.GAME)
    def _put_back(self, saved: Saved) -> None:
        if not hasattr(self, "step_queue"):
            raise ValueError("a timeline belongs to no scene")
        self.missed, self.step_bias, self.step_queue = list(saved["_missed"]), 0, DueQueue(STEPS)


class Sleeper(Protocol):
    _timeline: Timeline
    _paced_by: Entity | None
    _order: int

    def done(self) -> bool: ...


_S = TypeVar("_S", bound=Sleeper)


class DueQueue(Generic[_S]):
    """A heap by due time. What sleeps in it costs nothing, and suspending or slowing it does not visit it.

    An entry is filed under the earliest game time at which it could be due. If its own time has fallen behind
    by then, it is filed again.
    """

    __slots__ = ("_clock", "_fastest", "_now", "_prune_at", "_slack", "heap", "overdue")

    def __init__(self, clock: int) -> None:
        self.heap: list[tuple[int, int, int, _S]] = []
        self.overdue = 0
        """How long ago the one that was last popped fell due."""
        self._clock = clock
        self._slack = 0 if clock == STEPS else MICROSECOND
        self._prune_at = 64
        self._now, self._fastest = 0, 1

    def push(self, due: int, sleeper: _S) -> None:
        """Add something that is due at a time of its timeline."""
        if len(self.heap) >= self._prune_at:  # what was cancelled may not have been due for hours
            self.heap[:] = [entry for entry in self.heap if not entry[3].done()]
            heapq.heapify(self.heap)
            self._prune_at = 64 + 2 * len(self.heap)
        heapq.heappush(self.heap, (self._earliest(due, sleeper), sleeper._order, due, sleeper))

    def begin_frame(self, now: int, fastest: int) -> None:
        """Learn the game's time, and at most how many times as fast any sleeper's time has run."""
        self._now = now
        if fastest > self._fastest:
            self._fastest = 2 * fastest  # with room, so that a rising scale seldom files all again
            self.heap[:] = sorted((self._earliest(entry[2], entry[3]), *entry[1:]) for entry in self.heap)

    def pop(self, now: int) -> _S | None:
        """Remove the first that is due at the game's time `now`."""
        heap, limit = self.heap, now + self._slack
        while heap and heap[0][0] <= limit:
            filed, order, due, sleeper = heapq.heappop(heap)
            if sleeper.done():
                continue
            if (earliest := self._earliest(due, sleeper)) == filed:
                self.overdue = now - filed
                return sleeper
            heapq.heappush(heap, (earliest, order, due, sleeper))
        return None

    def _earliest(self, due: int, sleeper: _S) -> int:
        due += sleeper._timeline.behind(self._clock, sleeper._paced_by)
        if self._fastest > 1 and due > (soon := self._now + self._slack + 1):
            return soon + (due - soon) // self._fastest
        return due
