"""Commands: the functions through which an overlay acts on its game."""

import inspect
from collections.abc import Callable
from typing import TypeVar

from tickwright.core.faults import name_of

F = TypeVar("F", bound=Callable[..., object])


def command(function: F) -> F:
    """Mark a module-level function as something that an overlay may ask the game to do.

    It is called as `function(game, *data)` on the game thread, in the Continuations step. Because it
    is known by its name and takes only data, it can cross to another process and be recorded.
    """
    if not inspect.isfunction(function) or not function.__qualname__.isidentifier():
        raise TypeError(
            f"{name_of(function)} cannot be a command: it must be a function at the top level of a module, "
            "not a method, a lambda or a nested function"
        )
    if inspect.iscoroutinefunction(function):
        raise TypeError(
            f"{name_of(function)} cannot be a command because it is 'async def': "
            "write a plain function that calls game.start_routine"
        )
    vars(function)["_tickwright_command"] = True
    return function


def is_command(function: object) -> bool:
    """Tell whether something was marked with `@tw.command`."""
    return inspect.isfunction(function) and vars(function).get("_tickwright_command") is True


def require_command(function: object) -> None:
    """Raise `TypeError` unless `function` was marked with `@tw.command`."""
    if not is_command(function):
        raise TypeError(
            f"{name_of(function)} is not a command: mark a module-level function with @tw.command"
        )
