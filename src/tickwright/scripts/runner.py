"""Takes a scene's scripts through their lives."""

from __future__ import annotations

from collections.abc import Callable
from operator import attrgetter, length_hint
from time import perf_counter

from tickwright.core.faults import GAME_ERRORS, definition_of, logger
from tickwright.core.sealed import put
from tickwright.core.work import CALLBACK, GLANCE, Effort, Work
from tickwright.graphics import Frame
from tickwright.input.input import Input, presses_of
from tickwright.routines.owner import Owner
from tickwright.routines.timeline import Timeline
from tickwright.scripts.kept import Lives, lives_of, records_in, records_of
from tickwright.scripts.record import CREATED, ENDED, ENDING, FAILURES_TO_DISABLE, NEW, STARTED, ScriptRecord
from tickwright.scripts.schedule import Schedule
from tickwright.scripts.script import PHASE_METHODS, Script
from tickwright.state.holds import Count
from tickwright.state.kept import Kept, Saved, Stage, kept_as, restores
from tickwright.world.component import entity_of
from tickwright.world.entity import Entity, parts_of, row_of
from tickwright.world.world import World


@kept_as("scripts")
class ScriptRunner:
    """Within each method, scripts run in the order in which they were added to the scene."""

    declared_state = (
        Kept("count", "_count", Count),
        Kept("last step", "_last_step", Count),
        Kept("passes", "_passes", tuple[Count, Count, Count, Count]),
        Kept("lives", "_lives", Lives),
    )

    def __init__(self, world: World) -> None:
        self._world = world
        self._timeline = world.resource(Timeline)
        self._presses = presses_of(world.resource(Input))
        self._count = 0
        self._new: list[ScriptRecord] = []
        self._unstarted: list[ScriptRecord] = []
        self._schedules = {method: Schedule(method) for method in PHASE_METHODS}
        self._last_step = 0
        """The scene's last step whose `fixed_update` calls have begun."""
        self._aside: list[ScriptRecord] = []
        """The records from before a restore, which it uses again if they are as they were captured."""
        world.times.on_new_clocks.append(self.hand_out_time)

    def add(self, script: Script) -> ScriptRecord:
        record = ScriptRecord(script, self, self._count)
        self._count += 1
        self._new.append(record)
        if script._hears_contacts:
            self._listen(script)
        return record

    def end(self, record: ScriptRecord) -> None:
        if record.stage >= ENDING:
            return
        was_created, record.stage = record.stage != NEW, ENDING
        for method in tuple(record.places or ()):
            self._schedules[method].remove(record)
        self._set_active(record, False)
        if was_created:
            self._call(record, "on_destroy")
        record.close()

    def changed(self, record: ScriptRecord) -> None:
        """Act on a script's `enabled` and `skipped_ticks`."""
        self._world.access.verify("Changing a script's enabled or skipped_ticks")
        if record.stage in (CREATED, STARTED):
            self._set_active(record, record.script.enabled)
        if record.stage == STARTED:
            self._set_period(record)

    def reschedule(self, entity: Entity) -> None:
        """Act on an entity's `skipped_ticks`."""
        for part in parts_of(entity):
            if isinstance(part, Script) and part._script_record is not None:
                self.changed(part._script_record)

    def hand_out_time(self, *entities: Entity) -> None:
        """Give the scripts of some entities, or of all, the time that they now go by."""
        for entity in entities or self._world.handles.values():
            for part in parts_of(entity):
                if isinstance(part, Script):
                    part.time = self._world.times.of(entity)

    def relearn(self) -> None:
        """Act on new code in the scripts' classes, and give those that failed another chance."""
        for record in records_in(self._world):
            if record.stage != ENDED:
                self._relearn(record)

    def _listen(self, script: Script) -> None:
        """Have physics report the contacts of a script's entity."""
        self._world.column("listens", bool, (), False).view[row_of(script.entity)] = True

    def _relearn(self, record: ScriptRecord) -> None:
        script = record.script
        if script._hears_contacts:
            self._listen(script)
        unfinished, record.unfinished, record.failures = record.unfinished, (), None
        if record.stage == STARTED:
            for method, schedule in self._schedules.items():
                is_placed, is_wanted = method in (record.places or ()), method in script._phase_methods
                if is_placed:
                    (schedule.refresh if is_wanted else schedule.remove)(record)
                elif is_wanted:
                    if method == "fixed_update":
                        record.period = record.first_span = script.skipped_ticks + 1
                        record.first_step = self._last_step + 1
                    schedule.add(record)
        for method in unfinished:
            if record.stage < ENDING:
                self._set_up(record, method)
        if record.is_broken and record.stage < ENDING:
            script.enabled = True
        self.changed(record)

    def notify(self, entity: Entity, method: str, argument: object) -> None:
        """Call a contact method on an entity's enabled scripts."""
        for part in parts_of(entity):
            if isinstance(part, Script) and part._script_record is not None and part._script_record.is_active:
                self._call(part._script_record, method, argument)

    def unstarted_entities(self) -> set[Entity | None]:
        """Return the entities that have a script which is about to start."""
        return {entity_of(record.script) for record in (*self._new, *self._unstarted)}

    def prepare(self, *, start: bool, in_step: bool = False) -> None:
        """Begin an update phase: create the new scripts, and start them unless it is LateUpdate."""
        if not self._new and not (start and self._unstarted):
            return
        timeline, began = self._timeline, perf_counter()
        clock, was_frame_code = self._world.clock, self._world.clock.is_frame_code
        timeline.step_bias, clock.is_frame_code = 0 if in_step else 1, False
        try:
            new, self._new = self._new, []
            for record in new:
                self._create(record)
            if start:
                unstarted, self._unstarted = sorted(self._unstarted, key=attrgetter("number")), []
                for record in unstarted:
                    self._start(record)
        finally:
            timeline.step_bias, clock.is_frame_code = 0, was_frame_code
        profiler = self._world.profiler
        profiler.current.script_time += profiler.record("Scripts/(starting)", began) - began

    def effort_to_prepare(self) -> float:
        """Return what `prepare_gradually` would cost."""
        return sum(_effort_of(record, "on_create") + _effort_of(record, "on_start") for record in self._new)

    def prepare_gradually(self) -> Work[None]:
        """Do what `prepare` does outside a step, in a scene that does not run meanwhile."""
        new, self._new = self._new, []
        yield from self._each(new, self._create, "on_create")
        unstarted, self._unstarted = sorted(self._unstarted, key=attrgetter("number")), []
        yield from self._each(unstarted, self._start, "on_start")

    def _each(
        self, records: list[ScriptRecord], action: Callable[[ScriptRecord], None], method: str
    ) -> Work[None]:
        timeline, clock = self._timeline, self._world.clock
        for record in records:
            yield _effort_of(record, method)
            was_frame_code, timeline.step_bias, clock.is_frame_code = clock.is_frame_code, 1, False
            try:
                action(record)
            finally:
                timeline.step_bias, clock.is_frame_code = 0, was_frame_code

    def run(self, method: str, frame: Frame | None = None) -> None:
        """Call one update method on every script that is due."""
        schedule, step = self._schedules[method], self._timeline.steps
        if method == "fixed_update":
            self._last_step = step
        if not schedule.groups:
            return
        clock, presses = self._world.clock, self._presses
        totals: dict[str, float] = {}
        period, step_length = 1, clock.step_length
        began = since = perf_counter()
        for group in schedule.due(step):
            if group.period != period:
                period = group.period
                put(clock.time, "delta_time", period * step_length)
            presses.span = group.first[1] if group.first[0] == step else period
            calls = iter(group.calls)
            while True:
                try:
                    if frame is None:
                        for call in calls:
                            call()
                    else:
                        for call in calls:
                            call(frame)
                    break
                except GAME_ERRORS as error:
                    record = group.records[len(group.calls) - length_hint(calls) - 1]
                    self._failed(record, method, error, schedule.passes, period)
            now = perf_counter()
            totals[group.marker] = totals.get(group.marker, 0.0) + now - since
            since = now
        presses.span = 1
        if period != 1:
            put(clock.time, "delta_time", step_length)
        profile = self._world.profiler.current
        profile.script_time += since - began
        for marker, seconds in totals.items():  # classes may alternate; each is shown as one stretch
            profile.spans.append((marker, began, began + seconds))
            began += seconds

    def _create(self, record: ScriptRecord) -> None:
        if record.stage != NEW:
            return
        record.stage = CREATED
        self._set_up(record, "on_create")
        if record.stage == CREATED:
            self._set_active(record, record.script.enabled)

    def _start(self, record: ScriptRecord) -> None:
        if record.stage != CREATED or not record.is_active:
            return
        record.stage, record.first_step = STARTED, self._last_step + 1  # in case `on_start` captures
        self._set_up(record, "on_start")
        if record.stage == STARTED:
            self._schedule(record)

    def _schedule(self, record: ScriptRecord) -> None:
        script = record.script
        record.period = script.skipped_ticks + 1 if script._interpolates else 1
        record.first_step = self._last_step + 1
        for method in script._phase_methods:
            self._schedules[method].add(record)

    def _set_up(self, record: ScriptRecord, method: str) -> None:
        """Call a method in which scripts put their entity in its place, which is not motion to be drawn."""
        script = record.script
        if method in script._overridden:
            entity = script.entity
            before = entity.position, entity.rotation
            self._call(record, method)
            if entity.is_alive and before != (entity.position, entity.rotation):
                self._world.poses.snap(row_of(entity))

    def _set_active(self, record: ScriptRecord, active: bool) -> None:
        if active == record.is_active:
            return
        record.is_active, record.failures, record.is_broken = active, None, False
        for method in record.places or ():
            self._schedules[method].refresh(record)
        if active and record.stage == CREATED:
            self._unstarted.append(record)
        self._call(record, "on_enable" if active else "on_disable")

    def _set_period(self, record: ScriptRecord) -> None:
        period = record.script.skipped_ticks + 1
        if period == record.period or "fixed_update" not in (record.places or ()):
            return
        if record.first_step <= self._last_step:
            last_run = self._last_step - (self._last_step - record.first_step) % record.period
            record.first_step = max(last_run + period, self._last_step + 1)
            record.first_span = record.first_step - last_run
        record.period = period
        self._schedules["fixed_update"].is_stale = True

    def _call(self, record: ScriptRecord, method: str, *arguments: object) -> None:
        script = record.script
        if method not in script._overridden:
            return
        try:
            getattr(script, method)(*arguments)
        except GAME_ERRORS as error:
            self._failed(record, method, error, 0, 0)
        else:
            if record.failures:
                record.failures.pop(method, None)

    def _failed(self, record: ScriptRecord, method: str, error: BaseException, now: int, period: int) -> None:
        script = record.script
        where = f"{type(script).__name__}.{method} on {script.entity}"
        self._world.faults.report(error, where, definition_of(getattr(script, method)))
        if method in ("on_create", "on_start"):
            record.unfinished += (method,)
        record.failures = record.failures or {}
        count, last = record.failures.get(method, (0, now))
        count = count + 1 if now - last <= period else 1
        record.failures[method] = (count, now)
        if count >= FAILURES_TO_DISABLE and record.is_active:
            logger.warning("%s failed %d times running, so the script is disabled.", where, count)
            script.enabled = False
            record.is_broken = True

    def owners(self) -> list[Owner]:
        return list(filter(None, map(attrgetter("owner"), records_in(self._world))))

    def set_aside(self) -> None:
        """Prepare for a restore. No game code runs."""
        self._aside = records_in(self._world)
        for record in self._aside:
            record.script._script_record = None
            if record.owner is not None:
                record.owner.close()

    def announce_restore(self) -> None:
        """Call `on_restore` on the scripts that will not be given `on_start`."""
        for record in records_in(self._world):
            overridden = record.script._overridden
            if "on_restore" in overridden and record.stage in (
                (STARTED,) if "on_start" in overridden else (CREATED, STARTED)
            ):
                self._call(record, "on_restore")

    @property
    def _lives(self) -> Lives:
        return lives_of(records_in(self._world))

    @property
    def _passes(self) -> tuple[int, ...]:
        return tuple(schedule.passes for schedule in self._schedules.values())

    @restores(Stage.RESUME)
    def _put_back(self, saved: Saved) -> None:
        earlier, self._aside = self._aside, []
        records = records_of(saved["_lives"], self, earlier, is_loaded=saved.restoring.is_loaded)
        is_changed = records is not earlier or not saved.restoring.has_same_code
        if is_changed:
            self._schedules = {method: Schedule(method) for method in PHASE_METHODS}
        self._new, self._unstarted = [], []
        for record in records:
            script = record.script
            script._script_record, owner = record, getattr(script, "_script_owner", None)
            record.owner = None if owner is None or owner.is_closed else owner
            if record.stage != STARTED:
                self._resume_unstarted(record)
            if is_changed:
                self._place_again(record)
        for schedule, passes in zip(self._schedules.values(), saved["_passes"], strict=True):
            schedule.passes = passes

    def _resume_unstarted(self, record: ScriptRecord) -> None:
        if record.stage == NEW:
            self._new.append(record)
        elif record.stage == CREATED and record.is_active:
            self._unstarted.append(record)
        elif record.stage == ENDING:  # it was captured in its own `on_destroy`
            record.close()

    def _place_again(self, record: ScriptRecord) -> None:
        script, record.places = record.script, None
        if script._hears_contacts:
            self._listen(script)
        for method in script._phase_methods if record.stage == STARTED else ():
            self._schedules[method].add(record)


def _effort_of(record: ScriptRecord, method: str) -> Effort:
    return CALLBACK if record.stage < ENDING and method in record.script._overridden else GLANCE


def has_run(script: Script, method: str) -> bool:
    """Tell whether a live script has been through `on_create` or `on_start` without an error."""
    record, stages = script._script_record, (STARTED,) if method == "on_start" else (CREATED, STARTED)
    return record is not None and record.stage in stages and method not in record.unfinished
