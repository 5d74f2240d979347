"""A world's entities as a saved state holds them."""

from __future__ import annotations

from collections.abc import Iterable
from itertools import compress
from operator import attrgetter, is_not
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tickwright.state.holds import Count
from tickwright.state.keepers import run_all
from tickwright.state.kept import Plain, kept_as
from tickwright.world.component import Component
from tickwright.world.entity import _GONE, Entity, EntitySlots, parts_of, put_row
from tickwright.world.kept_fields import Fields, fields_of, put_back_fields

if TYPE_CHECKING:
    from tickwright.world.world import World

__all__ = ["Fields", "Table"]

MAX_ROWS = 4_000_000
_OPTIONAL = (("name", "i8", 0), ("skipped_ticks", "i8", 0), ("listens", "?", 0), ("time_scale", "f8", 1.0))
"""The columns that a world makes when they are first needed."""
_put_parts, _put_name, _put_extras, _put_archetype = (
    vars(EntitySlots)[name].__set__ for name in ("_parts", "_name", "_extras", "_archetype")
)


@kept_as("entity links")
class Links(NamedTuple):
    """What few entities have."""

    entity: Entity
    children: tuple[Entity, ...]
    skipped_ticks: Count
    teleports: Count
    is_dying: bool


@kept_as("entities")
class Table(NamedTuple):
    """`rows`, `entities`, `names` and `components` have an item for each entity that has an object."""

    next_id: Count
    archetypes: tuple[tuple[type[Component], ...], ...]
    """The classes that each number in the column "archetype" stands for."""
    columns: tuple[tuple[str, np.ndarray], ...]
    fields: tuple[Fields, ...]
    rows: tuple[Count, ...]
    entities: tuple[Entity, ...]
    names: tuple[str, ...]
    components: tuple[tuple[Component, ...], ...]
    links: tuple[Links, ...]
    is_scaled: bool


def table_of(world: World) -> Table:
    numbers = world.archetype_ids.array[: world.used]
    holes = None if numbers.all() else numbers == 0
    is_used = np.zeros(len(world.archetypes.all), np.bool_)
    is_used[numbers[:1]] = is_used[numbers[1:][numbers[1:] != numbers[:-1]]] = True
    archetypes = tuple(
        each.types if used else () for each, used in zip(world.archetypes.all, is_used, strict=True)
    )
    kept = ((key, column) for key, column in world.columns.items() if column.is_kept)
    entities = Plain(world.handles.values())
    linked = compress(entities, map(attrgetter("_extras"), entities))
    return Table(
        world.used + world._id_offset,
        archetypes,
        tuple((str(key), column.copy(world.used, holes)) for key, column in kept),
        fields_of(world, archetypes, holes),
        Plain(world.handles),
        entities,
        Plain(map(attrgetter("_name"), entities)),
        tuple(map(parts_of, entities)),
        tuple(_links_of(each, world) for each in dict.fromkeys((*linked, *(world.held or ())))),
        world.is_scaled,
    )


def _links_of(entity: Entity, world: World) -> Links:
    extras, is_held = entity._extras, entity in (world.held or ())
    if extras is None:
        return Links(entity, (), 0, 0, is_held)
    children = Plain(extras.children.values())
    return Links(entity, children, extras.skipped_ticks, extras.teleports, extras.is_dying or is_held)


def entity_in_row(table: Table, row: Any) -> str:
    """Return what to call the entity of a row."""
    name = table.names[table.rows.index(row)] if row in table.rows else ""
    return f"entity {name!r}" if name else f"entity #{dict(table.columns)['id'][row]}"


def put_back(world: World, table: Table, *, is_loaded: bool) -> list[Entity]:
    """Give a world the rows of a table. Return the earlier entities, for `put_back_entities`."""
    columns = dict(table.columns)
    if is_loaded:
        _check_rows(table, columns)
    earlier, before = list(world.handles.values()), (world.ids.array[: world.used], world.columns)
    world.start_afresh(len(columns["id"]), table.next_id, columns)
    for name, dtype, default in _OPTIONAL:
        if name in columns:
            world.column(name, dtype, (), default)
    world.is_scaled = table.is_scaled
    put_back_fields(world, table.fields, table.archetypes, *before)
    return earlier


def put_back_entities(world: World, table: Table, earlier: list[Entity], *, is_loaded: bool) -> None:
    """Number the rows by the world's own archetypes, and bring the entities' objects up to date."""
    numbers = world.archetype_ids.array[: world.used]
    own = [0] + [world.archetypes.of(list(types)).number for types in table.archetypes[1:]]
    if any(
        types and number != at for at, (number, types) in enumerate(zip(own, table.archetypes, strict=True))
    ):
        numbers[:] = np.take(own, numbers)
    entities, rows = table.entities, table.rows
    if is_loaded:
        _check_entities(world, table)
    for entity, parts in compress(
        zip(entities, table.components, strict=True), map(is_not, map(parts_of, entities), table.components)
    ):
        _detach(parts_of(entity), parts)
    world.handles = dict(zip(rows, entities, strict=True))
    run_all(map(put_row, entities, rows))
    run_all(map(_put_parts, entities, table.components))
    run_all(map(_put_name, entities, table.names))
    run_all(
        map(
            _put_archetype,
            entities,
            map(world.archetypes.all.__getitem__, map(numbers.data.__getitem__, rows)),
        )
    )
    for entity in compress(entities, map(attrgetter("_extras"), entities)):
        _put_extras(entity, None)
    for entity in compress(entities, table.names):
        world.names.setdefault(entity._name, {})[entity._id] = entity
    if len(staying := set(entities)) != len(entities):
        raise ValueError("an entity has two rows")
    for entity in [each for each in earlier if each not in staying]:
        _keep_or_drop(world, entity)
    _link(world, table.links)
    if any(each.is_heard for each in world.archetypes.all):
        for entity in world.handles.values():
            for part in entity._parts if entity._archetype.is_heard else ():
                world.watch(entity, part)


def drop(entity: Entity) -> None:
    """Make an entity a destroyed one, without telling anything."""
    put_row(entity, _GONE)
    _put_parts(entity, ())
    _put_extras(entity, None)


def _keep_or_drop(world: World, entity: Entity) -> None:
    """An entity of a batch may have got its object since the capture, and keeps that."""
    row = int(np.searchsorted(world.ids.array[: world.used], entity._id))
    is_there = row < world.used and world.ids.view[row] == entity._id and world.archetype_ids.view[row]
    if not is_there or row in world.handles:
        drop(entity)
        return
    archetype, views = (
        world.archetypes.all[world.archetype_ids.view[row]],
        {type(p): p for p in entity._parts},
    )
    parts = tuple(views.get(cls) or cls._view_in_batch(entity) for cls in archetype.types)
    _detach(entity._parts, parts)
    entity._row, entity._parts, entity._archetype, entity._name, entity._extras = (
        row,
        parts,
        archetype,
        "",
        None,
    )
    world.handles[row] = entity


def _detach(parts: Iterable[Component], staying: tuple[Component, ...]) -> None:
    for part in parts:
        if not any(part is other for other in staying):
            object.__setattr__(part, "_attached_to", None)


def _link(world: World, links: tuple[Links, ...]) -> None:
    for link in links:
        row, extras = link.entity._live_row(), link.entity._need_extras()
        extras.skipped_ticks, extras.teleports = link.skipped_ticks, link.teleports
        for child in link.children:
            child._check_parent(link.entity)
            if child.parent is not None or world.handles[row] is not link.entity:
                raise ValueError(f"{child} has two parents")
            child._need_extras().parent, extras.children[child._id] = link.entity, child
            world.parents.view[child._row] = row
            world.child_count += 1
    for link in links:  # a parent that was linked later may have made the chain longer
        if link.entity.parent is not None:
            link.entity._check_parent(link.entity.parent)


def _check_rows(table: Table, columns: dict[str, NDArray[Any]]) -> None:
    ids, numbers = columns["id"], columns["archetype"]
    if len(ids) > MAX_ROWS or len(table.archetypes) > 100_000 or max(map(len, table.archetypes)) > 1000:
        raise ValueError(f"a scene has more than {MAX_ROWS:,} entities, or too many kinds of them")
    if (np.diff(ids, prepend=0, append=table.next_id) <= 0).any():
        raise ValueError("the ids of a scene's entities are out of order")
    if ((numbers < 0) | (numbers >= len(table.archetypes))).any():
        raise ValueError("an entity is of a kind that the state does not list")


def _check_entities(world: World, table: Table) -> None:
    archetypes, numbers = world.archetypes.all, world.archetype_ids.array[: world.used]
    for row, entity, _name, parts in zip(
        table.rows, table.entities, table.names, table.components, strict=True
    ):
        is_its_row = entity._world is world and numbers[row] and world.ids.view[row] == entity._id
        if not is_its_row or archetypes[numbers[row]].types != tuple(map(type, parts)):
            raise ValueError(f"{entity} is not what its row says")
    needs_object = np.array([not each.in_columns for each in archetypes]).take(numbers)
    needs_object[list(table.rows)] = False
    if needs_object.any():
        names = " and ".join(cls.__name__ for cls in archetypes[numbers[needs_object.argmax()]].types)
        raise ValueError(f"it has no objects for the entities with {names}")


def check_attachments(world: World) -> None:
    for entity in world.handles.values():
        if any(part._attached_to is not entity for part in entity._parts):
            raise ValueError(f"a component of {entity} is on another entity")
