"""What sensors, controllers and actuators have in common."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, ClassVar

from tickwright.core.errors import ConfigError, suggest
from tickwright.fields.frozen import Frozen, freeze
from tickwright.fields.kinds import show, to_data
from tickwright.fields.objects import read_fields
from tickwright.fields.where import Where
from tickwright.files.spelling import fold
from tickwright.logic.wiring import Probe, Wiring
from tickwright.world.catalogue import describe
from tickwright.world.declaration import AssetKind, declare
from tickwright.world.entity import checked_skipped_ticks


@dataclass(frozen=True)
class Brick:
    """An immutable description. What changes as it runs is kept for each entity, so bricks can be shared."""

    _built_in: ClassVar[dict[str, type[Brick]]]

    def __init_subclass__(
        cls,
        *,
        assets: Mapping[str, AssetKind] | None = None,
        needs: str | None = None,
        abstract: bool = False,
    ) -> None:
        declare(cls, assets, needs=needs, abstract=abstract)
        if Brick in cls.__bases__:
            cls._built_in = {}
        elif cls.__module__.startswith("tickwright.") and not abstract:
            cls._built_in[cls.__name__] = cls

    def __post_init__(self) -> None:
        for info in describe(type(self)).fields:
            value = getattr(self, info.name)
            if not callable(value):
                checked = info.type.read(_loosely(value), f"{type(self).__name__}: {info.name}")
                object.__setattr__(self, info.name, _immutable(checked))
        self.check()

    def check(self) -> None:
        """Raise `ValueError` for values that have the right types and cannot be meant."""


@to_data.register
def _brick_data(brick: Brick) -> dict[str, Any]:
    data = {"type": type(brick).__name__}
    for info in describe(type(brick)).fields:
        value = to_data(getattr(brick, info.name))
        is_same = freeze(value) == info.default and isinstance(value, bool) == isinstance(info.default, bool)
        if info.required or not is_same:
            data[info.name] = value
    return data


def engine_bricks(family: type[Brick]) -> Mapping[str, type[Brick]]:
    """Return the engine's sensors, controllers or actuators, by the names that files give them."""
    return family._built_in


def read_brick(family: type[Brick], data: Any, where: Where) -> Any:
    """Return the brick of a family that a file describes. If its type is unknown, warn and return None."""
    data = freeze({"type": data} if isinstance(data, str) else data)
    if not isinstance(data, Frozen) or not isinstance(name := data.lookup("type"), str):
        raise where.error(f' is {show(data)}, but must be an object with a "type".')
    cls: type | None = next(
        (cls for known, cls in family._built_in.items() if fold(known) == fold(name)), None
    )
    if where.find_class and ":" in name:
        try:
            cls = where.find_class(name.strip(), family)
        except ConfigError as error:
            where.warn(f": {error} The rule never runs.", "type")
            return None
        if cls is None:
            return family()  # a stand-in, so that the rest of the rule can still be checked
    elif cls is None:
        cause = f": there is no {family.__name__.lower()} {name[:60]!r}, so the rule never runs."
        where.warn(cause + suggest(name[:60], family._built_in), "type")
        return None
    info = describe(cls, name if ":" in name else None)
    where = where.then(f" ({info.name})")
    values = read_fields(info.fields, data.without("type"), where)
    try:
        return cls(**values)
    except ValueError as error:
        raise where.error(f": {error}") from None


def _immutable(value: Any) -> Any:
    if type(value) in (list, tuple):
        return tuple(map(_immutable, value))
    return Frozen({key: _immutable(item) for key, item in value.items()}) if type(value) is dict else value


def _loosely(value: Any) -> Any:
    try:
        return to_data(value)
    except TypeError:
        return value


@dataclass(frozen=True)
class Sensor(Brick):
    """Looks at the game once a tick, and is on or off. It sends a pulse when it turns on.

    With `pulse` it also sends one every `skipped_ticks` + 1 ticks while it stays on; None takes the
    entity's `skipped_ticks`. `invert` swaps on and off. With `tap` it is on only in the ticks in which
    it sends a pulse. An expression can read it by its `label`.
    """

    pulse: bool = field(default=False, kw_only=True)
    skipped_ticks: int | None = field(default=None, kw_only=True)
    invert: bool = field(default=False, kw_only=True)
    tap: bool = field(default=False, kw_only=True)
    label: str = field(default="", kw_only=True)

    def __post_init__(self) -> None:
        super().__post_init__()
        if self.skipped_ticks is not None:
            checked_skipped_ticks(self.skipped_ticks)

    def _button(self) -> tuple[Any, Any] | None:
        """Return the key or the action that it watches, and in which direction."""
        return None

    def sense(self, wiring: Wiring, probe: Probe) -> bool:
        """Tell whether the condition holds. What has just happened goes into `probe.events`."""
        raise NotImplementedError


@dataclass(frozen=True)
class Controller(Brick):
    """Decides from a rule's sensors whether the rule is on."""

    def decide(self, wiring: Wiring, levels: list[bool], stirred: bool) -> bool:
        """Tell whether the rule is on, given whether each of its sensors is.

        `stirred` says that a sensor has changed or pulsed, or that the rule has just become live.
        """
        raise NotImplementedError


@dataclass(frozen=True)
class Actuator(Brick):
    """Does something when its rule fires."""

    continuous: ClassVar[bool] = False
    """It acts on every tick in which its rule is on, and not only when that fires."""

    def _will_spawn(self, wiring: Wiring) -> tuple[str, int] | None:
        """Return the prefab that it will spawn in this tick, and how many of it."""
        return None

    def act(self, wiring: Wiring) -> None:
        """Do it, once for each time that the rule fires."""
        raise NotImplementedError
