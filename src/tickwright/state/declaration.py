"""What counts as an object's state.

A class lists its state once, in the class attribute `declared_state`. `game.state_hash()`, the hashes in a
recording, the report of a divergence and `game.capture()` all read that list. A subclass adds to the lists of
its bases.
"""

from __future__ import annotations

import dataclasses
import inspect
import sys
from collections.abc import Iterator
from functools import cached_property
from types import SimpleNamespace
from typing import Any, Final, Literal, TypeAlias

from tickwright.core.faults import is_game_code

StateClock: TypeAlias = Literal["steps", "frames"] | None
"""What a value follows. On "steps" it is the same at any frame rate, and counts in `state_hash` and in
recordings. On "frames" it counts in recordings only. With None it is not state."""

NO_DEFAULT: Final[Any] = inspect.Parameter.empty


def _check_clock(clock: object) -> None:
    if clock not in ("steps", "frames", None):
        raise ValueError(f"the clock of state is 'steps', 'frames' or None, not {clock!r}")


class State:
    """One value of an object's state, for the tuple `declared_state` of its class.

    Hashes and reports use `name`. `attribute` is the attribute or property that holds the value, if that
    has another name. At its `default` the value counts as absent. With `has_entries` it is a dict, and a
    report names the entry that differs. A saved state holds it if it has a clock, or as `kept` says.
    """

    __slots__ = ("attribute", "clock", "default", "has_entries", "kept", "name")

    def __init__(
        self,
        name: str,
        attribute: str = "",
        *,
        clock: StateClock = "steps",
        default: object = NO_DEFAULT,
        has_entries: bool = False,
        kept: bool | None = None,
    ) -> None:
        _check_clock(clock)
        self.name = name
        self.attribute = attribute or name
        self.clock = clock
        self.default = {} if has_entries else default
        self.has_entries = has_entries
        self.kept = kept


class Attributes:
    """Every attribute that no `State` names, for the tuple `declared_state` of a class.

    `public` and `private` are the clocks of the names without and with a leading underscore. A saved state
    holds those that have a clock, unless `kept` says otherwise.
    """

    __slots__ = ("kept", "private", "public")

    def __init__(
        self, *, public: StateClock = "steps", private: StateClock = "frames", kept: bool | None = None
    ) -> None:
        _check_clock(public)
        _check_clock(private)
        self.public = public
        self.private = private
        self.kept = kept


DeclaredState: TypeAlias = tuple[State | Attributes, ...]
"""The type of `declared_state`, for a class whose subclasses declare more."""


class Revised:
    """A value that counts its own changes, so that a recording reads it only when `revision` is another."""

    __slots__ = ()

    revision: int


class Announcing:
    """A component of the engine's that raises `World.revision` whenever one of its attributes changes."""

    __slots__ = ()


def is_engine_class(kind: type) -> bool:
    return str(kind.__module__).startswith("tickwright.")


def is_game_class(kind: type) -> bool:
    """Tell whether a class is the game's own, not the engine's or a library's."""
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    return isinstance(file, str) and is_game_code(file)


class Declaration:
    """The state of one class, gathered from it and its bases.

    `others` stands in if none of them has an `Attributes`.
    """

    def __init__(self, kind: type, others: Attributes | None = None) -> None:
        self.kind = kind
        named: dict[str, State] = {}
        for _base, item in declared_by(kind):
            if isinstance(item, State):
                named[item.name] = item
            else:
                others = item
        self.others = others = others or Attributes(public=None, private=None)
        self.named = {state.attribute: state for state in named.values()}
        """By attribute, those that the class names one by one."""
        self._states = dict(self.named)
        slots = [self.state_of(name) for name in _slots_of(kind) if name not in self.named]
        self.computed = [
            state
            for state in (*self.named.values(), *slots)
            if state.clock and (state.has_entries or _is_computed(kind, state.attribute))
        ]
        """Those that can change while the object's `__dict__` stays the same."""
        self.uses_dict = bool(others.public or others.private) or any(
            state.clock and state not in self.computed for state in self.named.values()
        )
        self.is_empty = not (self.uses_dict or self.computed)
        self._computed = [state.attribute for state in self.computed]
        self._slots = {state.attribute for state in slots}

    def state_of(self, attribute: str) -> State:
        """Return what an attribute counts as. Its clock is None if it does not count."""
        state = self._states.get(attribute)
        if state is None:
            name = str(attribute)
            clock = self.others.private if name.startswith("_") else self.others.public
            state = self._states[attribute] = State(name, clock=clock)
        return state

    def names(self, state: State) -> bool:
        """Tell whether the class names a value itself, and does not leave it to its `Attributes`."""
        return state.attribute in self.named

    def default_of(self, state: State) -> object:
        """Return the value that counts as absent: the declared one, or else a constant of the class."""
        if state.default is not NO_DEFAULT:
            return state.default
        constant = getattr(self.kind, state.name, NO_DEFAULT)
        return constant if isinstance(constant, int | float | str | tuple | None) else NO_DEFAULT

    def read_computed(self, owner: object) -> dict[str, Any]:
        """Return the values of `computed`, by attribute."""
        values = {}
        for attribute in self._computed:
            try:
                values[attribute] = getattr(owner, attribute)
            except AttributeError:
                if attribute not in self._slots:
                    raise
        return values

    def read(self, owner: object) -> Iterator[tuple[State, Any]]:
        """Yield each value of an object's state."""
        held = getattr(owner, "__dict__", {}) if self.uses_dict else {}
        for attribute, value in (held | self.read_computed(owner)).items():
            state = self.state_of(attribute)
            if state.clock:
                yield state, value


def data_declaration(kind: type) -> Declaration:
    """Return the declaration of a service, or of an object that an attribute holds.

    Without one of its own, a dataclass, a namespace or a class of the game's counts with all of its
    attributes. The private ones are left out if the engine or a library's class, such as
    `threading.Thread`, may set them.
    """
    if not (dataclasses.is_dataclass(kind) or is_game_class(kind) or issubclass(kind, SimpleNamespace)):
        return Declaration(kind)
    foreign = (base for base in kind.__mro__[:-1] if not is_game_class(base))
    has_foreign_parts = is_engine_class(kind) or any(
        inspect.isfunction(vars(base).get("__init__")) for base in foreign
    )
    return Declaration(kind, Attributes(private=None if has_foreign_parts else "frames"))


def declared_by(kind: type) -> Iterator[tuple[type, State | Attributes]]:
    """Yield what a class and its bases declare, each after the class that does. The bases come first."""
    for base in reversed(kind.__mro__):
        declared = vars(base).get("declared_state", ())
        if not isinstance(declared, tuple | list) or not all(
            isinstance(item, State | Attributes) for item in declared
        ):
            raise TypeError(
                f"{base.__name__}.declared_state must be a tuple of State and Attributes, "
                f'such as (State("speed"),), not {declared!r}'
            )
        yield from ((base, item) for item in declared)


def _slots_of(kind: type) -> list[str]:
    """Return the `__slots__` that the game's own classes and dataclasses give an object."""
    return [
        name
        for base in kind.__mro__
        if "__slots__" in vars(base) and (is_game_class(base) or dataclasses.is_dataclass(base))
        for name, member in vars(base).items()
        if inspect.ismemberdescriptor(member)
    ]


def _is_computed(kind: type, attribute: str) -> bool:
    member = inspect.getattr_static(kind, attribute, None)
    return hasattr(type(member), "__get__") and not isinstance(member, cached_property)
