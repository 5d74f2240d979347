"""Sensors, a controller and actuators, wired together."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any

from tickwright.core.errors import ConfigError, suggest
from tickwright.fields.frozen import Frozen, freeze, thaw
from tickwright.fields.kinds import fold, show
from tickwright.files.jsonfile import is_comment_key
from tickwright.logic import actuators as _actuators  # noqa: F401  (defining bricks lets files name them)
from tickwright.logic import sensors as _sensors  # noqa: F401
from tickwright.logic.brick import Actuator, Brick, Controller, FindBrick, Sensor
from tickwright.logic.controllers import And
from tickwright.logic.values import ANY, TEXT, ValueType

MAX_BRICKS = 64
RULE_KEYS = ("name", "states", "sensors", "controller", "actuators")

_STATES = ValueType("list", options=(TEXT,))
_BRICKS = ValueType("list", options=(ANY,))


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

    def _to_data(self) -> dict[str, Any]:
        if self._unknown is not None:
            return dict(thaw(self._unknown))
        data = {
            "name": self.name,
            "states": list(self.states),
            "sensors": [sensor._to_data() for sensor in self.sensors],
            "controller": None if self.controller == And() else self.controller._to_data(),
            "actuators": [actuator._to_data() for actuator in self.actuators],
        }
        return {key: value for key, value in data.items() if value}

    @classmethod
    def _from_data(cls, data: Any, where: str, warnings: list[str], find: FindBrick | None = None) -> Rule:
        if not isinstance(data, Mapping):
            raise ConfigError(f"{where} is {show(data)}, but must be an object with sensors and actuators.")
        given: Frozen = freeze(data)
        for key in given:
            if fold(key) not in RULE_KEYS and not is_comment_key(key):
                hint = suggest(key[:60], RULE_KEYS)
                warnings.append(f"{where} has no field {key[:60]!r}, which is kept and ignored.{hint}")

        def bricks(key: str, family: type[Brick]) -> list[Any]:
            items = _BRICKS.read(given.lookup(key) or (), f"{where}: {key}")
            if len(items) > MAX_BRICKS:
                raise ConfigError(f"{where} has {len(items)} {key}, and the limit is {MAX_BRICKS}.")
            return [
                family._read(item, f"{where}: {key}[{at}]", warnings, find) for at, item in enumerate(items)
            ]

        name = TEXT.read(given.lookup("name") or "", f"{where}: name")
        states = _STATES.read(given.lookup("states") or (), f"{where}: states")
        sensors, actuators = bricks("sensors", Sensor), bricks("actuators", Actuator)
        controller = Controller._read(
            given.lookup("controller") or "And", f"{where}: controller", warnings, find
        )
        if None in (*sensors, *actuators, controller):
            return cls((), (), name=name, _unknown=given)
        return cls(sensors, actuators, controller, states, name)
