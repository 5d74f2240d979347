"""The fields of components in columns, as a saved state holds them."""

from __future__ import annotations

import contextlib
from collections.abc import Hashable
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tickwright.core.vec2 import Vec2
from tickwright.state.kept import kept_as
from tickwright.state.layout import Layout
from tickwright.state.patches import migrate, needs_migration, version_of
from tickwright.world.column import Column
from tickwright.world.component import Component
from tickwright.world.stored_field import StoredField

if TYPE_CHECKING:
    from tickwright.world.world import World

_Archetypes = tuple[tuple[type[Component], ...], ...]


@kept_as("fields")
class Fields(NamedTuple):
    """One class's columns by name, each with a row for every entity of the scene."""

    kind: type[Component]
    version: int
    columns: tuple[tuple[str, np.ndarray], ...]


def fields_of(world: World, archetypes: _Archetypes, holes: NDArray[np.bool_] | None) -> tuple[Fields, ...]:
    found = []
    for kind in _classes_in(archetypes):
        kept = ((name, stored) for name, stored in kind._stored_fields.items() if _is_kept(kind, stored))
        columns = tuple((name, stored.column(world).copy(world.used, holes)) for name, stored in kept)
        found.append(Fields(kind, version_of(kind), columns))
    return tuple(found)


def put_back_fields(
    world: World,
    fields: tuple[Fields, ...],
    archetypes: _Archetypes,
    earlier_ids: NDArray[np.int64],
    earlier_columns: dict[Hashable, Column],
) -> None:
    """A field that the state lacks takes its default, unless it stays out and its entity has lived on."""
    by_class = {each.kind: each for each in fields}
    for kind in _classes_in(archetypes):
        saved = by_class.get(kind, Fields(kind, version_of(kind), ()))
        columns, is_migrated = dict(saved.columns), needs_migration(kind, saved.version)
        others = []
        for name, stored in kind._stored_fields.items():
            if name in columns and not is_migrated and stored.fits(columns[name]) and _is_kept(kind, stored):
                if stored.key not in world.columns:
                    world.unclaimed[stored.key] = columns[name]
                stored.column(world)
            else:
                others.append(stored)
        if others:
            has_it = np.array([kind in types for types in archetypes])
            rows = has_it.take(world.archetype_ids.array[: world.used]).nonzero()[0]
            for stored in others:
                stored.fill_with_default(world, rows.tolist())
                if not _is_kept(kind, stored) and stored.key in earlier_columns:
                    _, now, then = np.intersect1d(world.ids.array[rows], earlier_ids, return_indices=True)
                    stored.column(world).array[rows[now]] = earlier_columns[stored.key].array[then]
            changed = [stored for stored in others if _is_kept(kind, stored)]
            if is_migrated or any(stored.name in columns for stored in changed):
                _convert(world, saved, changed, rows.tolist(), is_migrated)


def _convert(
    world: World, saved: Fields, wanted: list[StoredField], rows: list[int], is_migrated: bool
) -> None:
    """Go row by row. A value that its field no longer takes leaves the default."""
    lists = {
        name: array.tolist() if array.ndim == 1 else list(map(Vec2._make, array.tolist()))
        for name, array in saved.columns
    }
    for row in rows:
        values: dict[str, Any] = {name: column[row] for name, column in lists.items()}
        if is_migrated:
            migrate(saved.kind, values, saved.version)
        for stored in wanted:
            with contextlib.suppress(KeyError, TypeError, ValueError, OverflowError):
                value = values[stored.name]
                value = int(value) if stored.kind == "int" and isinstance(value, float) else value
                stored.column(world).array[row] = stored.checked(value)


def _classes_in(archetypes: _Archetypes) -> list[type[Component]]:
    return list(dict.fromkeys(kind for types in archetypes for kind in types if kind._stored_fields))


def _is_kept(kind: type[Component], stored: StoredField) -> bool:
    if stored.is_kept is None:
        stored.is_kept = Layout(kind, (Component,), is_open=True).keeps(stored.name)
    return stored.is_kept
