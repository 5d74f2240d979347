"""The component that gives an entity visual logic."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from types import MappingProxyType
from typing import Any, NamedTuple, Self

from tickwright.core.sealed import Sealed
from tickwright.logic.expression import checked_value
from tickwright.logic.kept import Progress, progress_of, resume
from tickwright.logic.rule import Rule
from tickwright.logic.runner import BrickRunner
from tickwright.logic.sensors import Collision
from tickwright.logic.wiring import Wiring
from tickwright.state.declaration import State
from tickwright.state.kept import Kept, Saved, Stage, restores
from tickwright.world.component import ObjectComponent
from tickwright.world.entity import Entity, world_of

MAX_RULES = 1000


class RuleActivity(NamedTuple):
    """What one rule did in the ticks that were asked about."""

    is_live: bool
    sensors: tuple[bool, ...]
    """Whether each sensor was on."""
    controller: bool
    actuators: tuple[bool, ...]
    """Whether each actuator acted."""


class Bricks(ObjectComponent, Sealed, icon="bricks"):
    """Rules that run in the logic part of each fixed step, before scripts, with their properties and state.

    In a tick all of a scene's sensors look first and all actuators act after, so no rule sees what another
    did in the same tick. A brick that raises is logged once, and the others go on.
    """

    declared_state = (
        Kept("state", holds=str, clock="steps"),
        Kept("properties", "_properties", dict[str, object], clock="steps", has_entries=True),
        State("rules", "_live_rules", has_entries=True),
        Kept("kept", "_kept", dict[str, object], default={}),
        Kept("all rules", "_rules", tuple[Rule, ...]),
        Kept("progress", "_progress", tuple[str | None, tuple[Progress, ...]]),
    )

    _is_one_per_entity = True
    _interpolates = True
    _settable = ("state",)

    def __init__(
        self,
        rules: Sequence[Rule] = (),
        properties: Mapping[str, bool | int | float | str] | None = None,
        state: str = "start",
        kept: Mapping[str, bool | int | float | str] | None = None,
    ) -> None:
        self._runner: BrickRunner | None = None
        self._wirings: list[Wiring] = []
        self._live: list[Wiring] = []
        self._live_in: str | None = None
        self.rules = rules
        self.properties = properties or {}
        self.kept = kept or {}
        self.state = state
        """Chooses which rules are live, from the next tick on."""

    @property
    def rules(self) -> Sequence[Rule]:
        """Setting them starts every rule afresh, and keeps the properties and the state."""
        return self._rules

    @rules.setter
    def rules(self, rules: Sequence[Rule]) -> None:
        if not isinstance(rules, Sequence) or not all(isinstance(rule, Rule) for rule in rules):
            raise TypeError(f"Bricks takes a list of Rule objects, not {rules!r}")
        if len(rules) > MAX_RULES:
            raise ValueError(f"an entity has at most {MAX_RULES} rules")
        self._rules = tuple(rules)
        self._wire()

    @property
    def properties(self) -> dict[str, Any]:
        """Named numbers, text and truths that bricks and scripts read and write."""
        return self._properties

    @properties.setter
    def properties(self, values: Mapping[str, Any] | None) -> None:
        self._properties = {name: checked_value(value) for name, value in (values or {}).items()}

    @property
    def kept(self) -> Mapping[str, Any]:
        """The properties that it declares for the game, which outlive the entity and its scene.

        Those that the game lacks start with these values. On an entity they are as in `game.properties`.
        """
        now = self._runner.scene.game.properties if self._runner else {}
        return MappingProxyType({name: now.get(name, first) for name, first in self._kept.items()})

    @kept.setter
    def kept(self, values: Mapping[str, Any] | None) -> None:
        checked = {name: checked_value(value) for name, value in (values or {}).items()}
        if self._runner is None:
            self._kept = checked
            return
        self._kept = {name: self._kept.get(name, value) for name, value in checked.items()}
        self._runner.scene.game.keep_properties(self._kept)
        self._runner.scene.game.properties.update(checked)

    def activity(self, ticks: int = 1) -> tuple[RuleActivity, ...]:
        """Tell for each rule which of its bricks were on or acted in the last `ticks` ticks."""
        since = self._runner.tick - ticks if self._runner else 0
        return tuple(
            RuleActivity(
                wiring in self._live,
                tuple(probe.last_on > since for probe in wiring.probes),
                wiring.last_on > since,
                tuple(
                    (wiring.last_on if actuator.continuous else wiring.last_fired) > since
                    for actuator in wiring.rule.actuators
                ),
            )
            for wiring in self._wirings
        )

    def _wire(self) -> None:
        runner = self._runner
        self._wirings = (
            [Wiring(runner, self, rule, at) for at, rule in enumerate(self._rules)] if runner else []
        )
        self._live, self._live_in = [], None
        if runner and any(isinstance(sensor, Collision) for rule in self._rules for sensor in rule.sensors):
            runner.listen(self.entity)

    def _enter_state(self) -> None:
        before = set(self._live)
        self._live_in = self.state
        self._live = [
            wiring
            for wiring in self._wirings
            if wiring.rule._unknown is None and (not wiring.rule.states or self.state in wiring.rule.states)
        ]
        for wiring in self._live:
            if wiring not in before:
                wiring.reset()

    def _on_attached(self, entity: Entity) -> None:
        self._runner = world_of(entity).subsystem(BrickRunner)
        self._runner.members[entity.id] = self
        if self._kept:
            self._runner.scene.game.keep_properties(self._kept)
        self._wire()

    def _on_detached(self, entity: Entity) -> None:
        assert self._runner is not None
        del self._runner.members[entity.id]
        self._runner = None
        self._wire()

    def _twin_for_batch(self) -> Self:
        return type(self)(self._rules, self._properties, self.state, self._kept)

    @property
    def _live_rules(self) -> dict[int, object]:
        return {
            wiring.number: (wiring.age, wiring.is_on, [(p.holds, p.wait, p.memory) for p in wiring.probes])
            for wiring in self._live
        }

    @property
    def _progress(self) -> tuple[str | None, tuple[Progress, ...]]:
        return self._live_in, tuple(progress_of(wiring, wiring in self._live) for wiring in self._wirings)

    def _renew(self, saved: Saved) -> None:
        Bricks.__init__(self, saved["_rules"])

    @restores(Stage.RESUME)
    def _resume(self, saved: Saved) -> None:
        if self._attached_to is not None and self._attached_to.is_alive:
            self._runner = world_of(self._attached_to).subsystem(BrickRunner)
            self._wire()
            self._go_on(*saved["_progress"])

    def _go_on(self, live_in: str | None, progress: tuple[Progress, ...]) -> None:
        self._live_in = live_in
        self._live = [each for each, own in zip(self._wirings, progress, strict=True) if resume(each, own)]


def retune(bricks: Bricks, at: int, rule: Rule) -> None:
    """Replace a rule with one that has the same bricks with other values. All rules go on where they are."""
    live_in, progress = bricks._progress
    bricks.rules = (*bricks.rules[:at], rule, *bricks.rules[at + 1 :])
    bricks._go_on(live_in, progress)


class FirstValues:
    """Stands in for a `Bricks` whose `kept` is to be declared anew. What the game has counted stays."""

    def __init__(self, bricks: Bricks) -> None:
        self._bricks = bricks

    @property
    def kept(self) -> Mapping[str, Any]:
        return self._bricks._kept

    @kept.setter
    def kept(self, values: Mapping[str, Any] | None) -> None:
        self._bricks.entity.scene.game.keep_properties(values or {})
        self._bricks._kept = dict(values or {})
