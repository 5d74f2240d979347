"""How far a rule has come on one entity, as a saved state holds it."""

from __future__ import annotations

from typing import NamedTuple

from tickwright.logic.wiring import Wiring
from tickwright.state.kept import kept_as
from tickwright.world.entity import Entity


@kept_as("progress of a rule")
class Progress(NamedTuple):
    is_live: bool
    age: int
    is_on: bool
    last_on: int
    last_fired: int
    probes: tuple[tuple[bool, bool, int, int, object, Entity | None], ...]
    """For each sensor: whether it holds and is on, its wait, when it was last on, its memory and its find."""


def progress_of(wiring: Wiring, is_live: bool) -> Progress:
    probes = tuple(
        (bool(p.holds), bool(p.is_on), p.wait, p.last_on, p.memory, p.other) for p in wiring.probes
    )
    return Progress(is_live, wiring.age, bool(wiring.is_on), wiring.last_on, wiring.last_fired, probes)


def resume(wiring: Wiring, progress: Progress) -> bool:
    """Have a new wiring go on from there, and tell whether it is live."""
    _, wiring.age, wiring.is_on, wiring.last_on, wiring.last_fired, probes = progress
    for probe, values in zip(wiring.probes, probes, strict=True):
        probe.holds, probe.is_on, probe.wait, probe.last_on, probe.memory, probe.other = values
    return progress.is_live
