"""A scene's systems, in order."""

from __future__ import annotations

from collections.abc import Sequence
from dataclasses import dataclass, replace
from time import perf_counter

from tickwright.core.faults import GAME_ERRORS, definition_of, logger, name_of
from tickwright.fields.declared import admit_engine_attributes
from tickwright.routines.owner import Owner
from tickwright.scripts.kept import SystemLife
from tickwright.scripts.record import FAILURES_TO_DISABLE
from tickwright.scripts.runner import has_run
from tickwright.scripts.script import Script
from tickwright.scripts.system import Order, Other, Phase, System
from tickwright.state.holds import Count
from tickwright.state.kept import Kept, Saved, Stage, kept_as, restores
from tickwright.world.entity import world_of
from tickwright.world.world import World


@dataclass(slots=True, eq=False)
class SystemRecord:
    system: System
    phase: Phase
    before: tuple[Other, ...]
    after: tuple[Other, ...]
    is_started: bool = False
    is_removed: bool = False
    failures: int = 0
    given: tuple[Order, Order] = ((), ())
    """The `before` and `after` that `add_system` was called with."""
    is_broken: bool = False
    """It is disabled because it kept failing."""
    failed_to_start: bool = False

    @property
    def name(self) -> str:
        return type(self.system).__name__

    def is_among(self, others: tuple[Other, ...]) -> bool:
        return any(self.system is o or (isinstance(o, type) and isinstance(self.system, o)) for o in others)


@kept_as("systems")
class SystemRunner:
    """Keeps each phase's systems in two lists: those before its scripts, and those after."""

    declared_state = (Kept("count", "_count", Count), Kept("lives", "_lives", tuple[SystemLife, ...]))

    def __init__(self, world: World) -> None:
        self._world = world
        self._count = 0
        self.entries: list[SystemRecord] = []
        self.order: dict[Phase, tuple[list[SystemRecord], list[SystemRecord]]] = {
            phase: ([], []) for phase in Phase
        }
        world.times.on_new_clocks.append(self._hand_out_time)

    def add(self, system: System, before: Order, after: Order) -> None:
        if not isinstance(system, System):
            raise TypeError(f"add_system takes an instance of a subclass of tw.System, not {system!r}")
        name = type(system).__name__
        if system._system_owner is not None and not system._system_owner.is_closed:
            raise ValueError(f"this {name} is already in a scene; make a new one for each")
        if not isinstance(system.phase, Phase):
            raise TypeError(f"{name}.phase must be a tw.Phase, such as tw.Phase.UPDATE, not {system.phase!r}")
        entry = SystemRecord(
            system, system.phase, _others(system.before, before), _others(system.after, after)
        )
        entry.given = (before, after)
        self._arrange(entry.phase, [*self.entries, entry])
        admit_engine_attributes(type(system))
        system._join_scene(self._world.scene)
        system._system_number, self._count = self._count, self._count + 1
        system._system_owner = system._new_owner(name)

    def remove(self, system: System) -> None:
        entry = next((entry for entry in self.entries if entry.system is system), None)
        if entry is None:
            raise LookupError(f"this {type(system).__name__} is not in the scene {self._world.scene.name!r}")
        entry.is_removed = True
        self._arrange(entry.phase, [other for other in self.entries if other is not entry])
        if entry.is_started:
            self._world.faults.call(system.on_destroy)
        system._task_owner().close()

    def relearn(self) -> None:
        """Act on new code in the systems' classes, and give those that failed another chance."""
        for entry in self.entries:
            if entry.is_broken:
                entry.system.enabled = True
            if entry.failed_to_start:
                entry.is_started = False
            entry.is_broken, entry.failed_to_start, entry.failures = False, False, 0
        entries, order = self.entries, dict(self.order)
        try:
            renewed = [
                replace(
                    entry,
                    phase=Phase(entry.system.phase),
                    before=_others(entry.system.before, entry.given[0]),
                    after=_others(entry.system.after, entry.given[1]),
                )
                for entry in entries
            ]
            for phase in Phase:
                self._arrange(phase, renewed)
        except (TypeError, ValueError) as error:
            logger.error("The systems keep their old phases and order: %s", error)
            self.entries, self.order = entries, order

    def close(self) -> None:
        while self.entries:
            self.remove(self.entries[0].system)

    def run(self, entries: list[SystemRecord]) -> None:
        for entry in entries:
            system, began = entry.system, perf_counter()
            if not entry.is_started and not entry.is_removed and system.enabled:
                entry.is_started = True
                try:
                    system.on_start()
                except GAME_ERRORS as error:
                    entry.failed_to_start = True
                    self._world.faults.report(error, name_of(system.on_start))
            if entry.is_removed or not system.enabled:
                continue
            try:
                system.update()
                entry.failures = 0
            except GAME_ERRORS as error:
                self._failed(entry, error)
            self._world.profiler.record(f"Systems/{entry.name}", began)

    def _hand_out_time(self) -> None:
        for entry in self.entries:
            entry.system.time = self._world.times.of(None)

    def _failed(self, entry: SystemRecord, error: BaseException) -> None:
        self._world.faults.report(error, f"{entry.name}.update", definition_of(entry.system.update))
        entry.failures += 1
        if entry.failures >= FAILURES_TO_DISABLE:
            logger.warning(
                "%s.update failed %d times running, so it is disabled.", entry.name, entry.failures
            )
            entry.system.enabled, entry.failures, entry.is_broken = False, 0, True

    def _arrange(self, phase: Phase, entries: list[SystemRecord]) -> None:
        """Adopt a new list of systems, unless its order is a cycle."""
        ordered = _sorted([entry for entry in entries if entry.phase is phase])
        split = ordered.index(None)
        self.order[phase] = ([e for e in ordered[:split] if e], [e for e in ordered[split:] if e])
        self.entries = entries

    def owners(self) -> list[Owner]:
        return [entry.system._task_owner() for entry in self.entries]

    def set_aside(self) -> None:
        """Prepare for a restore. No game code runs."""
        for owner in self.owners():
            owner.close()
        self.entries, self.order = [], {phase: ([], []) for phase in Phase}

    def announce_restore(self) -> None:
        for entry in self.entries:
            if entry.is_started and not entry.is_removed:
                self._world.faults.call(entry.system.on_restore)

    @property
    def _lives(self) -> tuple[SystemLife, ...]:
        return tuple(
            SystemLife(e.system, e.phase, *e.given, e.is_started, e.failures, e.is_broken, e.failed_to_start)
            for e in self.entries
        )

    @restores(Stage.RESUME)
    def _put_back(self, saved: Saved) -> None:
        entries = []
        for life in saved["_lives"]:
            system, given = life.system, (life.before, life.after)
            phase = life.phase if saved.restoring.has_same_code else Phase(system.phase)
            entry = SystemRecord(
                system, phase, _others(system.before, given[0]), _others(system.after, given[1])
            )
            entry.given, entry.is_started, entry.failures = given, life.is_started, life.failures
            entry.is_broken, entry.failed_to_start = life.is_broken, life.failed_to_start
            admit_engine_attributes(type(system))
            if system.scene is not self._world.scene or system._task_owner().is_closed:
                raise ValueError(f"the system {entry.name} is of another scene")
            entries.append(entry)
        for phase in Phase if entries else ():
            self._arrange(phase, entries)


def has_set_up(holder: object, method: str) -> bool:
    """Tell whether an object has been through one of the methods that set it up, such as `on_start`."""
    if method.startswith("__") or method == "on_open":
        return True
    if isinstance(holder, Script):
        return has_run(holder, method)
    if isinstance(holder, System) and hasattr(holder, "scene"):
        entries = world_of(holder.scene).resource(SystemRunner).entries
        return any(entry.system is holder and entry.is_started for entry in entries)
    return False


def _others(*orders: Order) -> tuple[Other, ...]:
    others = tuple(o for order in orders for o in (order if isinstance(order, Sequence) else [order]))
    for other in others:
        if not (other is Script or issubclass(other if isinstance(other, type) else type(other), System)):
            raise TypeError(f"before and after take systems, their classes or tw.Script, not {orders!r}")
    return others


def _sorted(entries: list[SystemRecord]) -> list[SystemRecord | None]:
    """Put each system after all that it must follow, and otherwise as early as it was added.

    None stands for the scripts, which count as added first.
    """
    ordered: list[SystemRecord | None] = []

    def must_precede(first: SystemRecord | None, second: SystemRecord | None) -> bool:
        if first is None or second is None:
            return Script in (first.before if first else second.after if second else ())
        return first is not second and (second.is_among(first.before) or first.is_among(second.after))

    def place(entry: SystemRecord | None, path: list[SystemRecord | None]) -> None:
        if entry in path:
            cycle = [entry, *reversed(path[path.index(entry) :])]
            names = " before ".join(link.name if link else "the scripts" for link in cycle)
            raise ValueError(f"these systems cannot be ordered, as they form a cycle: {names}")
        if entry not in ordered:
            for other in (None, *entries):
                if must_precede(other, entry):
                    place(other, [*path, entry])
            ordered.append(entry)

    for entry in (None, *entries):
        place(entry, [])
    return ordered
