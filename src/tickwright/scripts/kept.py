"""How far scripts and systems have come in their lives, as a saved state holds it."""

from __future__ import annotations

from itertools import chain, compress
from operator import attrgetter, is_
from typing import TYPE_CHECKING, Annotated, NamedTuple

from tickwright.scripts.record import ENDED, ScriptRecord
from tickwright.scripts.script import Script
from tickwright.scripts.system import Phase, System
from tickwright.state.holds import Count
from tickwright.state.kept import Plain, kept_as
from tickwright.world.entity import parts_of, world_of
from tickwright.world.world import World

if TYPE_CHECKING:
    from tickwright.scripts.runner import ScriptRunner

_Span = Annotated[int, range(1, 2**62)]
_LIFE = attrgetter(
    "number", "stage", "is_active", "period", "first_step", "first_span", "is_broken", "unfinished"
)
_SCRIPT, _FAILURES = attrgetter("script"), attrgetter("failures")


@kept_as("lives of scripts")
class Lives(NamedTuple):
    scripts: tuple[Script, ...]
    lives: tuple[
        tuple[Count, Annotated[int, range(ENDED)], bool, _Span, Count, _Span, bool, tuple[str, ...]], ...
    ]
    """For each script, the fields of its `ScriptRecord` that `_LIFE` names."""
    failures: tuple[tuple[Count, tuple[tuple[str, tuple[int, int]], ...]], ...]
    """Those of the few scripts that have any, each after the script's index."""


@kept_as("life of a system")
class SystemLife(NamedTuple):
    system: System
    phase: Phase
    before: object
    after: object
    is_started: bool
    failures: Count
    is_broken: bool
    failed_to_start: bool


def records_in(world: World) -> list[ScriptRecord]:
    """Return the records of a world's scripts, oldest first."""
    parts = list(chain.from_iterable(map(parts_of, world.handles.values())))
    kinds = {kind for kind in set(map(type, parts)) if issubclass(kind, Script)}
    records = map(attrgetter("_script_record"), compress(parts, map(kinds.__contains__, map(type, parts))))
    return sorted(filter(None, records), key=attrgetter("number"))


def lives_of(records: list[ScriptRecord]) -> Lives:
    failing = compress(enumerate(records), map(_FAILURES, records))
    failures = Plain((at, tuple((record.failures or {}).items())) for at, record in failing)
    return Lives(Plain(map(_SCRIPT, records)), Plain(map(_LIFE, records)), failures)


def records_of(
    saved: Lives, runner: ScriptRunner, earlier: list[ScriptRecord], *, is_loaded: bool
) -> list[ScriptRecord]:
    """Return the earlier records if they are as the saved ones were, and else new ones."""
    now = lives_of(earlier)
    if now[1:] == saved[1:] and all(map(is_, now.scripts, saved.scripts)):
        return earlier
    records = []
    for script, life in zip(saved.scripts, saved.lives, strict=True):
        records.append(record := ScriptRecord(script, runner, *life[:6]))
        record.is_broken, record.unfinished = life[6:]
    for at, failures in saved.failures:
        records[at].failures = dict(failures)
    for script in saved.scripts if is_loaded else ():
        entity = script.entity
        if world_of(entity).scripts is not runner or not any(script is part for part in parts_of(entity)):
            raise ValueError(f"a {type(script).__name__} is not on {entity}")
    if is_loaded and len({record.number for record in records}) != len(set(map(id, saved.scripts))):
        raise ValueError("two scripts have one number")
    return records
