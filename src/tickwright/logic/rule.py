"""Sensors, a controller and actuators, wired together."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from tickwright.fields.annotations import KINDS
from tickwright.fields.compound import ListOf
from tickwright.fields.frozen import Frozen, freeze, thaw
from tickwright.fields.kinds import ANY, TEXT, Kind, Schema, show, to_data
from tickwright.fields.objects import match_keys, schema_ref, warn_of_keys
from tickwright.fields.where import Where
from tickwright.logic import actuators as _actuators  # noqa: F401  (defining bricks lets files name them)
from tickwright.logic import sensors as _sensors  # noqa: F401
from tickwright.logic.brick import Actuator, Brick, Controller, Sensor, read_brick
from tickwright.logic.controllers import And

MAX_BRICKS = 64
_KEYS = ("name", "states", "sensors", "controller", "actuators")

_STATES = ListOf(TEXT)
_BRICKS = ListOf(ANY)


@dataclass(frozen=True)
class Rule:
    """When its controller finds its sensors right, its actuators act. It is immutable and can be shared.

    The rule is *on* while the controller says so. It *fires* when it turns on, and again for each pulse
    that a sensor sends while it is on. With `states` it is live only while its `Bricks` is in one of them,
    and it starts afresh each time that it becomes live.
    """

    sensors: Sequence[Sensor]
    actuators: Sequence[Actuator]
    controller: Controller = field(default_factory=And)
    states: Sequence[str] = ()
    name: str = ""
    _unknown: Frozen | None = field(default=None, repr=False, kw_only=True)
    """The data of a rule that has a brick this version lacks. Such a rule is never live."""

    def __post_init__(self) -> None:
        for key, family in (("sensors", Sensor), ("actuators", Actuator)):
            given = getattr(self, key)
            bricks = tuple(given) if isinstance(given, Sequence) else (given,)
            for brick in bricks:
                if not isinstance(brick, family):
                    raise TypeError(
                        f"a rule's {key} are instances from tickwright.logic.{key}, not {brick!r}"
                    )
            if len(bricks) > MAX_BRICKS:
                raise ValueError(f"a rule has at most {MAX_BRICKS} {key}")
            object.__setattr__(self, key, bricks)
        if not isinstance(self.controller, Controller):
            raise TypeError(f"a controller is an instance such as controllers.Or(), not {self.controller!r}")
        object.__setattr__(self, "states", _STATES.read(self.states, "a rule's states"))


@to_data.register
def _rule_data(rule: Rule) -> Any:
    if rule._unknown is not None:
        return thaw(rule._unknown)
    data = {key: to_data(getattr(rule, key)) for key in _KEYS}
    return {key: value for key, value in data.items() if value and value != {"type": "And"}}


class RuleKind(Kind):
    allowed = "a rule, {...}"

    def _convert(self, value: Any, where: Where) -> Rule:
        if not isinstance(value, Mapping):
            raise where.error(f" is {show(value)}, but must be an object with sensors and actuators.")
        found, others = match_keys(value, _KEYS, where)
        warn_of_keys(others, _KEYS, where, "has no field {}, which is kept and")
        given = {key: value[written] for key, written in found.items() if value[written]}

        def bricks(key: str, family: type[Brick]) -> list[Any]:
            items = _BRICKS.read(given.get(key, ()), where.at(key))
            if len(items) > MAX_BRICKS:
                raise where.error(f" has {len(items)} {key}, and the limit is {MAX_BRICKS}.", key)
            return [read_brick(family, item, where.at(key).at(index)) for index, item in enumerate(items)]

        name = TEXT.read(given.get("name", ""), where.at("name"))
        states = _STATES.read(given.get("states", ()), where.at("states"))
        sensors, actuators = bricks("sensors", Sensor), bricks("actuators", Actuator)
        controller = read_brick(Controller, given.get("controller", "And"), where.at("controller"))
        if None in (*sensors, *actuators, controller):
            return Rule((), (), name=name, _unknown=freeze(value))
        return Rule(sensors, actuators, controller, states, name)

    def _schema(self) -> Schema:
        return schema_ref("rule")


KINDS[Rule] = RuleKind()
