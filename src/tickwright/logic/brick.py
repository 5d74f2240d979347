"""What sensors, controllers and actuators have in common."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import TYPE_CHECKING, Any, ClassVar, TypeAlias

from tickwright.core.errors import ConfigError, suggest
from tickwright.fields.frozen import Frozen, freeze
from tickwright.fields.kinds import fold, show
from tickwright.logic.catalogue import describe, read_fields
from tickwright.logic.values import to_data
from tickwright.world.declaration import AssetKind, declare
from tickwright.world.entity import checked_skipped_ticks

if TYPE_CHECKING:
    from tickwright.logic.wiring import Probe, Wiring

FindBrick: TypeAlias = Callable[[str, type["Brick"]], type["Brick"] | None]
"""Takes "module:Class" and a family. Raises `ConfigError` if there is none; gives None if it cannot tell."""


@dataclass(frozen=True)
class Brick:
    """An immutable description. What changes as it runs is kept for each entity, so bricks can be shared."""

    _kinds: ClassVar[dict[str, type[Brick]]]
    """The engine's bricks of one family, by the name that files give them."""

    def __init_subclass__(
        cls,
        *,
        assets: Mapping[str, AssetKind] | None = None,
        needs: str | None = None,
        abstract: bool = False,
    ) -> None:
        declare(cls, assets, needs=needs, abstract=abstract)
        if Brick in cls.__bases__:
            cls._kinds = {}
        elif cls.__module__.startswith("tickwright.") and not cls.__name__.startswith("_"):
            cls._kinds[cls.__name__] = cls

    def __post_init__(self) -> None:
        for info in describe(type(self)).fields:
            value = getattr(self, info.name)
            if not callable(value):
                checked = info.type.read(_loosely(value), f"{type(self).__name__}: {info.name}")
                object.__setattr__(self, info.name, _immutable(checked))
        self.check()

    def check(self) -> None:
        """Raise `ValueError` for values that have the right types and cannot be meant."""

    def _to_data(self) -> dict[str, Any]:
        data = {"type": type(self).__name__}
        for info in describe(type(self)).fields:
            value = to_data(getattr(self, info.name))
            if (
                info.required
                or freeze(value) != info.default
                or isinstance(value, bool) != isinstance(info.default, bool)
            ):
                data[info.name] = value
        return data

    @classmethod
    def _read(cls, data: Any, where: str, warnings: list[str], find: FindBrick | None = None) -> Any:
        """Return the brick of this family that a file describes, or warn and return None if unknown."""
        data = freeze({"type": data} if isinstance(data, str) else data)
        if not isinstance(data, Mapping) or not isinstance(name := freeze(data).lookup("type"), str):
            raise ConfigError(f'{where} is {show(data)}, but must be an object with a "type".')
        kind = next((kind for known, kind in cls._kinds.items() if fold(known) == fold(name)), None)
        if find and ":" in name:
            try:
                kind = find(name.strip(), cls)
            except ConfigError as error:
                warnings.append(f"{where}: {error} The rule never runs.")
                return None
            if kind is None:
                return cls()  # a stand-in, so that the rest of the rule can still be checked
        elif kind is None:
            warnings.append(
                f"{where}: there is no {cls.__name__.lower()} {name[:60]!r}, so the rule never runs."
                + suggest(name[:60], cls._kinds)
            )
            return None
        info = describe(kind, name if ":" in name else None)
        where = f"{where} ({info.name})"
        values = read_fields(info.fields, freeze(data).without("type"), where, warnings)
        try:
            return kind(**values)
        except ValueError as error:
            raise ConfigError(f"{where}: {error}") from None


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

    def _wants(self, wiring: Wiring) -> tuple[str, int] | None:
        """Return the prefab that it will spawn in this tick, and how many of it."""
        return None

    def act(self, wiring: Wiring) -> None:
        """Do it, once for each time that the rule fires."""
        raise NotImplementedError
