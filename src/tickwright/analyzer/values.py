"""What an expression is known to be. `None` stands for a value about which nothing is known."""

from __future__ import annotations

from collections.abc import Iterable
from dataclasses import dataclass
from typing import TypeAlias

from tickwright.analyzer.report import Place
from tickwright.analyzer.scopes import Scope


@dataclass(frozen=True)
class External:
    """Something from a library, by the way to it: "time.sleep", or "threading.Thread().join"."""

    path: str


@dataclass(frozen=True)
class Module:
    """One of the game's modules or packages."""

    name: str


@dataclass(frozen=True, eq=False)
class Activation:
    """A scope with what is known of its arguments. Equal ones are shared, so they compare by identity."""

    scope: Scope
    arguments: dict[str, Value]
    outer: Activation | None


@dataclass(frozen=True)
class Function:
    """One of the game's functions, with the arguments that a method's object or `partial` has bound."""

    scope: Scope
    outer: Activation | None
    bound: tuple[Value, ...] = ()


@dataclass(frozen=True)
class Functions:
    """Any of several functions, as in a state machine or a table of handlers."""

    options: tuple[Function, ...]


@dataclass(frozen=True)
class Class:
    scope: Scope


@dataclass(frozen=True)
class Instance:
    """An object of one of the game's classes, and the call of `__init__` that made it if that is known."""

    scope: Scope
    made: Activation | None = None


@dataclass(frozen=True)
class Super:
    """What `super()` gives in a method of the class `after`."""

    instance: Instance
    after: Scope


@dataclass(frozen=True)
class Coroutine:
    activation: Activation


@dataclass(frozen=True)
class Text:
    """One of these strings, each with the place where it is written."""

    options: tuple[tuple[str, Place], ...]


@dataclass(frozen=True)
class Items:
    """A collection of `item`. A mapping has `keys` too, and `entries` for those written as text."""

    item: Value
    is_mapping: bool = False
    keys: Value = None
    entries: tuple[tuple[str, Value], ...] = ()


@dataclass(frozen=True)
class Empty:
    """`None` or an empty collection: a placeholder that says nothing of what comes later."""


Value: TypeAlias = (
    "External | Module | Function | Functions | Class | Instance | Super | Coroutine | Text | Items "
    "| Empty | None"
)
EMPTY = Empty()


def path_of(value: Value) -> str:
    """Return the path of something from a library, and "" for anything else."""
    return value.path if isinstance(value, External) else ""


def functions_in(value: Value) -> tuple[Function, ...]:
    """Return the game's functions that a value may be."""
    return value.options if isinstance(value, Functions) else (value,) if isinstance(value, Function) else ()


def agreed(values: Iterable[Value]) -> Value:
    """Return what all the values have in common."""
    distinct = [value for value in dict.fromkeys(values) if value != EMPTY]
    if len(distinct) <= 1:
        return distinct[0] if distinct else EMPTY
    functions = [function for value in distinct for function in functions_in(value)]
    if all(map(functions_in, distinct)):
        return Functions(tuple(dict.fromkeys(functions)))
    first = distinct[0]
    if isinstance(first, Instance) and all(
        isinstance(each, Instance) and each.scope is first.scope for each in distinct
    ):
        return Instance(first.scope)
    return None


def one_of(values: Iterable[Value]) -> Value:
    """Like `agreed`, for alternatives that are all meant to be used."""
    given = [value for value in values if value != EMPTY]
    texts = [value for value in given if isinstance(value, Text)]
    if texts and len(texts) == len(given):
        return Text(tuple(dict.fromkeys(option for text in texts for option in text.options)))
    return agreed(given)


def best(declared: Value, actual: Value) -> Value:
    """Choose between what an annotation says and what was assigned."""
    vague = actual is None or isinstance(actual, External | Empty) or actual == Items(None)
    return declared if declared is not None and vague else actual
