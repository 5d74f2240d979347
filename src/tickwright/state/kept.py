"""What the engine's classes say about saved states, beyond their `declared_state`.

`kept_as` gives a class its name in saves, `Kept` declares a value with its type, and `restores` marks a
method that rebuilds what follows from the values. Components, subsystems and bricks need no name.
"""

from __future__ import annotations

import enum
from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from tickwright.state.declaration import NO_DEFAULT, State, StateClock

_T = TypeVar("_T")
_Class = TypeVar("_Class", bound=type)
_Method = TypeVar("_Method", bound=Callable[..., None])

KEPT_NAMES: dict[type, str] = {}
"""The names are part of the format, and stay when a class is renamed or moved."""


def kept_as(name: str) -> Callable[[_Class], _Class]:
    """Let saved states hold the objects of an engine class."""

    def register(cls: _Class) -> _Class:
        KEPT_NAMES[cls] = name
        return cls

    return register


class Kept(State):
    """A value that saved states hold. Without a `clock`, hashes leave it out.

    A save is refused unless its value is of the type `holds`. If a save has none, `default` stands in.
    A value that is read from a property without a setter, or by a dotted path, is only given to the methods
    that `restores` marks. With `is_part`, a save fills the object that is there, and makes no other.
    """

    __slots__ = ("holds", "is_part")

    def __init__(
        self,
        name: str,
        attribute: str = "",
        holds: object = object,
        *,
        clock: StateClock = None,
        default: object = NO_DEFAULT,
        has_entries: bool = False,
        is_part: bool = False,
    ) -> None:
        super().__init__(name, attribute, clock=clock, default=default, has_entries=has_entries, kept=True)
        self.holds = holds
        self.is_part = is_part


class Stage(enum.IntEnum):
    """The order of a restore. Within a stage, objects come in no order."""

    GAME = enum.auto()
    SCENES = enum.auto()
    WORLDS = enum.auto()
    """The entities come back, and the engine's subsystems are opened afresh."""
    RENEW = enum.auto()
    """An object is made as new. After this, every object is given the values that no method has popped."""
    LOADED = enum.auto()
    """Only for a state that came from data: what memory would have kept is linked, and the rest checked."""
    PICTURES = enum.auto()
    MAPS = enum.auto()
    RESUME = enum.auto()
    LAST = enum.auto()


def restores(stage: Stage) -> Callable[[_Method], _Method]:
    """Mark `method(self, saved)` to be called in a stage of each restore. An override is called instead."""

    def mark(method: _Method) -> _Method:
        vars(method)["stage"] = stage
        return method

    return mark


class Restoring(Protocol):
    """The restore that is under way."""

    is_loaded: bool
    """Whether the state came from data, which is a stranger's."""
    has_same_code: bool
    """Whether the game's classes are known to be as they were at the capture."""
    has_music: bool
    later: list[Callable[[], object]]
    """What runs game code. It is called when all is back, and not in a rehearsal."""

    def resource(self, cls: type[_T]) -> _T:
        """Return one of the game's parts, such as its scheduler."""

    def all(self, cls: type[_T]) -> list[_T]:
        """Return the state's objects of a class."""


class Saved(dict[str, Any]):
    """One object's saved values, by attribute."""

    __slots__ = ("restoring",)

    restoring: Restoring


class Plain(tuple[Any, ...]):
    """A tuple that a capture need not look into: nothing in it can change, or is kept only through it."""

    __slots__ = ()


class InMemory:
    """Carries a value through a capture as it is. Data has None in its place."""

    __slots__ = ("value",)

    def __init__(self, value: Any) -> None:
        self.value = value
