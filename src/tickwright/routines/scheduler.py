"""Decides which routines, timers and tweens run in a frame, and in what order."""

from __future__ import annotations

import bisect
import itertools
import math
from collections import deque
from collections.abc import Callable
from operator import attrgetter
from typing import Any, NamedTuple

from tickwright.core.faults import Faults
from tickwright.crossing.access import Access
from tickwright.routines.jobs import Jobs
from tickwright.routines.routine import Routine, resume
from tickwright.routines.task import Task
from tickwright.routines.timeline import SCALED, UNSCALED, DueQueue, Timeline
from tickwright.routines.timer import Timer
from tickwright.routines.tween import Tween
from tickwright.time.clock import Clock
from tickwright.time.units import MICROSECOND
from tickwright.world.entity import Entity


class Lateness(NamedTuple):
    """How long before the frame's time a wait or a tween really ended, and by which clock."""

    clock: int
    time: int


class Scheduler:
    """One for each game, so that one order holds across all of its scenes."""

    def __init__(
        self,
        clock: Clock,
        access: Access,
        faults: Faults,
        jobs: Jobs,
        post: Callable[[Callable[..., object], tuple[Any, ...]], None],
    ) -> None:
        self.access = access
        self.faults = faults
        self.jobs = jobs
        self.post = post
        self.clock = clock
        self.orders = itertools.count()
        self._frozen: list[Timeline] = []
        self.start_afresh()

    def start_afresh(self) -> None:
        """Forget all that is due, and go on from the clock's time."""
        self.current: Routine[Any] | None = None
        self.next_frame: list[Routine[Any]] = []
        """Always sorted by order, so that the common frame sorts nothing."""
        self.polling: list[Routine[Any]] = []
        self.sleepers: list[DueQueue[Routine[Any]]] = [DueQueue(SCALED), DueQueue(UNSCALED)]
        self.timers: DueQueue[Timer] = DueQueue(SCALED)
        self.new_tweens: list[Tween] = []
        self.tween_of: dict[tuple[int, str], Tween] = {}
        """The newest tween of each attribute, by the id of its target and the attribute's name."""
        self.idle_tweens: list[DueQueue[Tween]] = [DueQueue(SCALED), DueQueue(UNSCALED)]
        """The tweens whose attributes newer ones have taken over. They only wait for their end."""
        self.lateness: dict[Task[Any], Lateness] = {}
        """How late each task is that this step ends or resumes. A wait or tween that follows is shortened."""
        self._times = self._times_before = self._times_before_that = (self.clock.scaled, self.clock.unscaled)
        self._fastest, self._has_run_fast = 1, False
        self._due: list[Routine[Any]] = []
        self._also_due: list[Routine[Any]] = []
        self._woken: deque[Routine[Any]] = deque()
        self._tweens: list[Tween] = []

    def now(self, timeline: Timeline, clock: int, entity: Entity | None = None) -> int:
        """Return the frame's time for a timeline, or for one of its entities."""
        return self._times[clock] - timeline.behind(clock, entity)

    def start_time(
        self, timeline: Timeline, clock: int, entity: Entity | None, starter: Task[Any] | None
    ) -> int:
        """Return the time from which a wait or a tween counts: when what `starter` awaited really ended."""
        late = self.lateness.get(starter) if self.lateness and starter is not None else None
        return self.now(timeline, clock, entity) - (late.time if late and late.clock == clock else 0)

    def note_late(self, task: Task[Any], clock: int, time: int) -> None:
        """Note that a task was due `time` ago. At most two frames count, so that lateness cannot pile up."""
        if time > MICROSECOND:
            two_frames = self._times[clock] - self._times_before_that[clock]
            self.lateness[task] = Lateness(clock, min(time, two_frames * self._fastest))

    def hand_lateness(self, giver: Task[Any] | None, taker: Task[Any]) -> None:
        """Make a task as late as the one that starts or wakes it."""
        if giver in self.lateness:
            self.lateness[taker] = self.lateness[giver]
        elif self.lateness:
            self.lateness.pop(taker, None)

    def set_frozen(self, timeline: Timeline, frozen: bool) -> None:
        if frozen != timeline.is_frozen:
            timeline.is_frozen = frozen
            (self._frozen.append if frozen else self._frozen.remove)(timeline)

    def come_after(self, order: int) -> None:
        """Have whatever is started from now on come after a task that was loaded."""
        if order >= next(self.orders):
            self.orders = itertools.count(order + 1)

    def wake(self, routine: Routine[Any]) -> None:
        """Resume a routine at the next chance: in Continuations or Scheduling, never later in a frame."""
        self._woken.append(routine)

    def begin_frame(self, fastest: float) -> None:
        """Pick what is due before any game code runs, so that no wait ends in the frame in which it began.

        No local time has run more than `fastest` times as fast as the game's in this frame.
        """
        before, self._times = self._times, (self.clock.scaled, self.clock.unscaled)
        self._times_before_that, self._times_before = self._times_before, before
        for timeline in self._frozen:
            for clock in (SCALED, UNSCALED):
                timeline.missed[clock] += self._times[clock] - before[clock]
        if fastest > 1 or self._has_run_fast:
            self._expect_speed(fastest)
        self._due, self.next_frame = self._due + self.next_frame if self._due else self.next_frame, []
        self._also_due += self.polling
        self._also_due += self._woken
        self.polling.clear()
        self._woken.clear()
        self._tweens += self.new_tweens
        self.new_tweens.clear()
        for clock in (SCALED, UNSCALED):
            sleepers, idle, now = self.sleepers[clock], self.idle_tweens[clock], self._times[clock]
            while sleepers.heap and (routine := sleepers.pop(now)):
                self._also_due.append(routine)
                self.note_late(routine, clock, sleepers.overdue)
            while idle.heap and (tween := idle.pop(now)):
                bisect.insort(self._tweens, tween, key=attrgetter("_order"))

    def _expect_speed(self, fastest: float) -> None:
        self._fastest, self._has_run_fast = math.ceil(fastest), True
        for queue in (self.sleepers[SCALED], self.timers, self.idle_tweens[SCALED]):
            queue.begin_frame(self._times[SCALED], self._fastest)

    def run_woken(self) -> None:
        """Resume the routines whose awaited task has just ended."""
        while self._woken:
            resume(self, (self._woken.popleft(),), self._frozen)

    def run_frame(self) -> None:
        """The Scheduling step: waits, then timers, then tweens."""
        due, self._due = self._due, []
        if self._also_due or self._woken:
            due = sorted([*due, *self._also_due, *self._woken], key=attrgetter("_order"))
            self._also_due.clear()
            self._woken.clear()
        if due:
            resume(self, due, self._frozen)
            self.run_woken()
        if self.timers.heap:
            self._run_timers()
            self.run_woken()
        if self._tweens:
            self._tweens = [tween for tween in self._tweens if tween._advance()]
            self.run_woken()
        if self.lateness:
            self.lateness.clear()
            for tween in tuple(self.new_tweens):
                tween._catch_up()

    def _run_timers(self) -> None:
        held_back = []
        while timer := self.timers.pop(self._times[SCALED]):
            if timer._timeline.is_frozen:
                held_back.append(timer)
            else:
                timer._run_due()
        for timer in held_back:
            timer._enqueue()
