"""The game's own objects that background work can reach, and so may hand back.

A replay has twins of them, and finds those in the same places of the same list.
"""

import functools
import sys
from collections.abc import Collection
from types import CellType, CodeType, CoroutineType, FunctionType, MethodType
from typing import Any, NamedTuple

from tickwright.core.faults import is_game_code
from tickwright.crossing.data.parts import SCALARS, attributes_of, field_names, is_mutable

MOST_ITEMS = 2048
"""How many items are looked at as a job starts, nearest first."""
_EMPTY_CELL = CellType()


class Given(NamedTuple):
    objects: tuple[object, ...] = ()
    """The mutable objects and the records."""
    unopened: frozenset[int] = frozenset()
    """The ids of those whose contents are not listed. Sets are among them, as they have no fixed order."""


NOTHING = Given()


def given_to(work: object) -> Given:
    """List what a function or a coroutine reaches through its arguments, its object and its variables."""
    objects, unopened, room = [], set(), MOST_ITEMS
    queue, seen = [work], {id(work)}
    for thing in queue:
        kind: type = type(thing)
        is_listed = is_mutable(kind) or field_names(kind) is not None
        parts = _parts_of(thing) if room else None
        if is_listed:
            objects.append(thing)
        if parts is None or len(parts) > room:
            if is_listed:
                unopened.add(id(thing))
            continue
        room -= len(parts)
        for part in list(parts):
            if type(part) not in SCALARS and id(part) not in seen:
                seen.add(id(part))
                queue.append(part)
    return Given(tuple(objects), frozenset(unopened))


def _parts_of(thing: Any) -> Collection[object] | None:
    kind: Any = type(thing)
    if kind is list or issubclass(kind, tuple):
        return thing  # type: ignore[no-any-return]
    if kind is dict:
        return thing.values()  # type: ignore[no-any-return]
    if kind is functools.partial:
        return [*thing.args, *thing.keywords.values(), thing.func]
    if kind is MethodType:
        return [thing.__self__, thing.__func__]
    if kind is CoroutineType and thing.cr_frame is not None:
        return [*thing.cr_frame.f_locals.values(), *_globals_of(thing.cr_code, thing.cr_frame.f_globals)]
    if kind is FunctionType:
        cells = [cell.cell_contents for cell in thing.__closure__ or () if cell != _EMPTY_CELL]
        return [*cells, thing.__defaults__, *_globals_of(thing.__code__, thing.__globals__)]
    if field_names(kind) is not None:
        return attributes_of(thing).values()
    file = getattr(sys.modules.get(kind.__module__), "__file__", None)
    return getattr(thing, "__dict__", {}).values() if file and is_game_code(file) else None


def _globals_of(code: CodeType, module: dict[str, Any]) -> list[object]:
    """Return the variables of its module that the game's code names, in comprehensions too."""
    if not is_game_code(code.co_filename):
        return []
    inner = (
        thing for part in code.co_consts if type(part) is CodeType for thing in _globals_of(part, module)
    )
    return [*(module[name] for name in code.co_names if name in module), *inner]
