"""Brings what the engine knows of a game's classes up to date after they were patched."""

from __future__ import annotations

import contextlib
from typing import Any

import numpy as np

from tickwright.core.faults import logger
from tickwright.events.bus import hand_over
from tickwright.fields.declared import REQUIRED
from tickwright.game.runtime import Runtime
from tickwright.reload.functions import is_alike
from tickwright.reload.heap import update_objects
from tickwright.reload.rerun import Rerun
from tickwright.scripts.runner import ScriptRunner
from tickwright.scripts.systems import SystemRunner, has_set_up
from tickwright.world.column import indices_of
from tickwright.world.component import stored_fields_of
from tickwright.world.entity import world_of
from tickwright.world.stored_field import StoredField
from tickwright.world.world import World


def update_game(runtime: Runtime, rerun: Rerun) -> None:
    """Run it between frames, on the game thread."""
    for old, new in rerun.classes.replaced.items():
        hand_over(runtime.events, old, new)
        logger.warning(
            "The slots, tuple fields or bases of %s have changed, so objects made before keep the old class.",
            new.__qualname__,
        )
    runtime.jobs.workers.renew_processes()
    runtime.states.forget_classes()
    with runtime.running_game_code():
        worlds = list(map(world_of, runtime.scenes.alive))
        for world in worlds:
            _update_world(world, rerun)
        update_objects(rerun, has_set_up)
        for world in worlds:
            world.resource(ScriptRunner).relearn()
            world.resource(SystemRunner).relearn()
            for subsystem in list(world.subsystems.values()):
                runtime.faults.call(subsystem.on_code_reloaded)


def _update_world(world: World, rerun: Rerun) -> None:
    world.forget_classes()
    present = {cls for kind in world.archetypes.all for cls in kind.types}
    for cls, before in rerun.classes.before.items():
        if cls in present:
            rows = indices_of(world.rows_with(cls))
            rows = rows[
                [cls in world.archetypes.all[n].types for n in world.archetype_ids.array[rows].tolist()]
            ]
            for name, stored in stored_fields_of(cls).items():
                _move_column(world, rows, before["_stored_fields"].get(name), stored)
            for stored in before.get("_stored_fields", {}).values():
                world.columns.pop(stored, None)


def _move_column(world: World, rows: Any, old: StoredField | None, new: StoredField) -> None:
    """Carry a field's values over to its new descriptor. Those still at the old default take the new."""
    column = world.columns.get(old and old.key)
    if old is not None and column is not None and old.kind == new.kind:
        world.columns[new.key] = column
        if old.default is not REQUIRED and not is_alike(old.default, new.default):
            new.fill_with_default(
                world, [row for row in rows.tolist() if _holds(column.array[row], old.default)]
            )
        return
    new.fill_with_default(world, rows.tolist())
    if column is not None:
        array = new.column(world).array
        for row, value in zip(rows.tolist(), column.array[rows].tolist(), strict=True):
            with contextlib.suppress(TypeError, OverflowError):
                array[row] = new.checked(int(value) if new.kind == "int" and value == value else value)


def _holds(value: Any, default: Any) -> bool:
    try:
        return bool(np.all(value == default))
    except Exception:
        return False
