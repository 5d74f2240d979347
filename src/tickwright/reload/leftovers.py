"""Tells of what lives on with old code after a reload, so that an edit never seems to do nothing."""

from __future__ import annotations

import inspect
from types import CoroutineType, FunctionType, GeneratorType

from tickwright.core.faults import logger
from tickwright.reload.heap import referrers
from tickwright.reload.rerun import Rerun

_SUSPENDS = inspect.CO_COROUTINE | inspect.CO_GENERATOR


def warn_of_leftovers(rerun: Rerun) -> None:
    """Call it once the objects and closures that can be brought up to date have been."""
    gone = [
        rerun.known[module, path]
        for module, (old, new) in rerun.outlines.items()
        for path in old.classes
        if path not in new.classes and (module, path) in rerun.known
    ]
    unpaired = rerun.functions.unpaired
    routines = [each for each in rerun.functions.edited if each.__code__.co_flags & _SUSPENDS]
    names = {each.__qualname__ for each in routines}
    messages = set()
    for holder in referrers([*gone, *unpaired, *routines]):
        if type(holder) in gone:
            name = type(holder).__qualname__
            messages.add(f"{name} has been renamed, moved or removed, so its objects keep the old class.")
        elif isinstance(holder, FunctionType) and any(holder.__code__ is code for code in unpaired):
            messages.add(f"{holder.__qualname__} cannot be found in the new code, so it keeps the old.")
        elif isinstance(holder, CoroutineType | GeneratorType) and holder.__qualname__ in names:
            messages.add(f"{holder.__qualname__} is running, and keeps its old body until it starts again.")
    for message in sorted(messages):
        logger.warning("%s", message)
