"""One rule running on one entity."""

from __future__ import annotations

from collections.abc import Sequence
from random import Random
from typing import TYPE_CHECKING, Any

from tickwright.core.errors import suggest
from tickwright.gui import Widget
from tickwright.gui.signals import value_field
from tickwright.physics import RigidBody, Walker
from tickwright.world.entity import Entity, world_of

if TYPE_CHECKING:
    from tickwright.game.scene import Scene
    from tickwright.logic.brick import Actuator, Brick, Sensor
    from tickwright.logic.bricks import Bricks
    from tickwright.logic.rule import Rule
    from tickwright.logic.runner import BrickRunner

OTHER = "@other"
NEVER = -(2**62)
BUILT_IN = ("x", "y", "rotation", "name", "state")
OF_COMPONENTS = {
    "value": ("Widget",),
    "facing": ("Walker",),
    **dict.fromkeys(("velocity_x", "velocity_y"), ("Walker", "RigidBody")),
}
"""The names that an expression can read on an entity that has one of some components."""


class Probe:
    """What one sensor has seen on one entity."""

    __slots__ = ("events", "holds", "is_left_over", "is_on", "last_on", "memory", "other", "sensor", "wait")

    memory: Any
    """The sensor's own, as plain data. It is None whenever the rule becomes live."""
    other: Entity | None
    """The entity that the sensor has found, which becomes the rule's "@other"."""
    events: Sequence[Entity | None]
    """Set it to what has happened in this tick, as entities or None. Each sends a pulse."""

    def __init__(self, sensor: Sensor) -> None:
        self.sensor = sensor
        self.last_on = NEVER
        self.reset()

    def reset(self) -> None:
        self.holds = False
        """The condition, after `invert` and before `tap`."""
        self.is_on = False
        self.wait = 0
        self.memory = self.other = None
        self.events = ()
        self.is_left_over = False
        """A button is down from before. That turns a rule that has just become live on, without firing it."""


class Wiring:
    """A rule's state on an entity, and what its bricks may ask while they run."""

    __slots__ = (
        "age",
        "bricks",
        "continuous",
        "entity",
        "firings",
        "is_on",
        "last_fired",
        "last_on",
        "number",
        "other",
        "probes",
        "rule",
        "runner",
    )  # fmt: skip

    entity: Entity
    """The entity that has the rule."""
    other: Entity | None
    """The entity that the rule's sensors have found."""

    def __init__(self, runner: BrickRunner, bricks: Bricks, rule: Rule, number: int) -> None:
        self.runner = runner
        self.bricks = bricks
        self.entity = bricks.entity
        self.rule = rule
        self.number = number
        self.probes = tuple(Probe(sensor) for sensor in rule.sensors)
        self.continuous = tuple(actuator for actuator in rule.actuators if actuator.continuous)
        self.last_on = self.last_fired = NEVER
        self.reset()

    def reset(self) -> None:
        self.age = 0
        """How many ticks it had been live before this one."""
        self.is_on = False
        self.firings: Sequence[Entity | None] = ()
        self.other = None
        for probe in self.probes:
            probe.reset()

    @property
    def scene(self) -> Scene:
        """The entity's scene."""
        return self.runner.scene

    @property
    def random(self) -> Random:
        """The seeded generator that the scene's bricks share."""
        return self.runner.random

    def skipped_ticks(self, sensor: Sensor) -> int:
        return self.entity.skipped_ticks if sensor.skipped_ticks is None else sensor.skipped_ticks

    def sense(self, tick: int) -> bool:
        """Run the sensors and the controller. Return whether the actuators have anything to do."""
        pulses: Sequence[Entity | None] = ()
        stirred, held_over = not self.age, False
        levels = []
        self.other = None
        brick: Brick = self.rule.controller
        try:
            for probe in self.probes:
                brick = sensor = probe.sensor
                probe.events, probe.is_left_over = (), False
                holds = sensor.sense(self, probe) != sensor.invert
                sent: Sequence[Entity | None] = ()
                if holds:
                    if probe.events and not sensor.invert:
                        sent = probe.events
                    elif not self.age and probe.is_left_over and not (sensor.pulse or sensor.invert):
                        held_over = True
                    elif not probe.holds or (sensor.pulse and probe.wait <= 0):
                        sent = (None,)
                    if sensor.pulse:
                        probe.wait = self.skipped_ticks(sensor) if sent else probe.wait - 1
                is_on = bool(sent) if sensor.tap else holds
                if sent or is_on != probe.is_on:
                    stirred = True
                    if len(sent) > len(pulses) or (sent and len(sent) == len(pulses) and sent[0]):
                        pulses = sent
                if is_on:
                    probe.last_on = tick
                    self.other = self.other or (sent[0] if sent else None) or probe.other
                probe.holds, probe.is_on = holds, is_on
                levels.append(is_on)
            brick = self.rule.controller
            is_on = brick.decide(self, levels, stirred)
        except Exception as error:
            self._failed(brick, error)
            is_on = False
        self.age += 1
        self.firings = () if not is_on or held_over else pulses if pulses or self.is_on else (None,)
        self.is_on = is_on
        if is_on:
            self.last_on = tick
        return is_on and bool(self.firings or self.continuous)

    def act(self, tick: int) -> None:
        """Run the actuators in order: all for each firing, and the continuous ones once in any case."""
        if not self.firings:
            self._run(self.continuous, again=False)
            return
        self.last_fired = tick
        sensed = self.other
        if len(self.firings) == 1:
            self.other = self.firings[0] or sensed
            self._run(self.rule.actuators, False)
            return
        for at, other in enumerate(self.firings):
            self.other = other or sensed
            self._run(self.rule.actuators, again=at > 0)

    def _run(self, actuators: Sequence[Actuator], again: bool) -> None:
        for actuator in actuators:
            if self.bricks._runner is not None and not (again and actuator.continuous):
                try:
                    actuator.act(self)
                except Exception as error:
                    self._failed(actuator, error)

    def targets(self, target: str) -> list[Entity]:
        """Return the live entities meant by "" (its own), "@other", or a name."""
        if not target:
            return [self.entity]
        if target == OTHER:
            return [self.other] if self.other is not None and self.other.is_alive else []
        return list(world_of(self.entity).names.get(target, {}).values())

    def home_of(self, name: str, bricks: Bricks | None) -> dict[str, Any]:
        """Return an entity's own properties, or the game's if only those have this one."""
        own = bricks.properties if bricks else {}
        return own if name in own or name not in (kept := self.scene.game.properties) else kept

    def value(self, owner: str, name: str) -> Any:
        """Return what a name in an expression stands for."""
        entity: Entity | None = self.entity
        if not owner:
            for probe in self.probes:
                if probe.sensor.label == name:
                    return probe.is_on
        else:
            names = world_of(self.entity).names
            entity = self.other if owner == "other" else next(iter(names.get(owner, {}).values()), None)
            if entity is None:
                hint = " No sensor of the rule has found one." if owner == "other" else suggest(owner, names)
                raise LookupError(f"there is no entity {owner!r}.{hint}")
        assert entity is not None
        bricks = self.runner.bricks_of(entity) if owner else self.bricks
        properties = self.home_of(name, bricks)
        if name in properties:
            return properties[name]
        if name in BUILT_IN:
            return (bricks.state if bricks else "") if name == "state" else getattr(entity, name)
        if name == "value" and entity.has(Widget):
            widget = entity.get(Widget)
            return getattr(widget, value_field(widget))
        if name == "facing" and entity.has(Walker):
            return -1 if entity.get(Walker).facing == "left" else 1
        if name in ("velocity_x", "velocity_y") and (entity.has(Walker) or entity.has(RigidBody)):
            body = entity.get(Walker) if entity.has(Walker) else entity.get(RigidBody)
            return body.velocity[name == "velocity_y"]
        known = [*properties, *BUILT_IN, *self.scene.game.properties]
        raise LookupError(f"{entity} has no property {name!r}.{suggest(name, known)}")

    def _failed(self, brick: Brick, error: Exception) -> None:
        if self.runner.is_first_failure(brick, error):
            rule = repr(self.rule.name) if self.rule.name else self.number + 1
            where = f"{type(brick).__name__} in rule {rule} of {self.entity}"
            world_of(self.entity).faults.report(error, where)
