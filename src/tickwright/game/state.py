"""Who owns a game's state, and its digest. Each owner's class declares what its state is."""

from __future__ import annotations

import hashlib
import zlib
from collections.abc import Callable, Iterable, Iterator
from functools import cache, partial
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tickwright.core.sealed import Sealed
from tickwright.game.scene import Scene
from tickwright.scripts.system import Phase, System
from tickwright.state.declaration import (
    Attributes,
    Declaration,
    StateClock,
    data_declaration,
    is_engine_class,
)
from tickwright.state.values import References, StepsDescriber, packed
from tickwright.time.game_time import GameTime
from tickwright.world.column import Column, Rows, count_of, gather
from tickwright.world.component import Component, ObjectComponent, entity_of, is_in_columns, stored_fields_of
from tickwright.world.entity import Entity, parts_of
from tickwright.world.local_time import LocalTimes
from tickwright.world.subsystem import Subsystem
from tickwright.world.world import World

if TYPE_CHECKING:
    from tickwright.game.game import Game

_PLAIN_BASES = (Component, ObjectComponent, Subsystem, Sealed)


def references(game: Game) -> References:
    """Return how an owner counts in the attribute of another: by who it is, as its state counts elsewhere."""
    return {
        Entity: lambda entity: entity.id,
        Component: lambda part: (_public_name(type(part)), (entity := entity_of(part)) and entity.id),
        System: lambda system: type(system).__name__,
        Subsystem: lambda subsystem: _public_name(type(subsystem)),
        Scene: lambda scene: ascii(scene.name),
        type(game): lambda _game: "game",
        GameTime: lambda _time: "time",  # its values follow frames
    }


def _public_name(kind: type) -> str:
    """Return a class's name, unless it is one of the engine's that games do not see."""
    return "" if is_engine_class(kind) and issubclass(kind, Subsystem) else kind.__name__


class Owned(NamedTuple):
    """An object that has state. `prefix` goes before the names of its values."""

    prefix: str
    owner: object
    declaration: Declaration


class ColumnState(NamedTuple):
    """A value that a scene keeps for many entities at once."""

    name: str
    read: Callable[[Rows], NDArray[Any]]
    having: tuple[type, ...] = ()
    """The components of the entities that have it."""
    clock: StateClock = "steps"
    zero: int = 0
    """The value that counts as absent."""
    is_numeric: bool = True
    is_structural: bool = False
    """It changes only when `World.version` does."""
    is_digest: bool = False
    """Its numbers stand for something else, and tell a reader nothing."""
    is_optional: bool = False
    """While all of it is `zero` it is not in `state_hash`, so adding it changes no earlier hash."""


class StateOwners:
    """Finds the owners of state, always in the same order. It keeps what it has learned of their classes."""

    def __init__(self) -> None:
        self._declaration: Callable[[type], Declaration] = cache(_declaration_of)

    def of_game(self, game: Game) -> Iterator[Owned]:
        yield Owned("", game, self._declaration(type(game)))
        for kind, service in game._runtime.services.all.items():
            if not (declaration := data_declaration(kind)).is_empty:
                yield Owned(f"{kind.__name__}.", service, declaration)

    def of_scene(self, scene: Scene) -> Iterator[Owned]:
        yield Owned("", scene, self._declaration(Scene))
        yield Owned("", scene._world.times, Declaration(LocalTimes))
        yield from self._numbered([entry.system for entry in scene._runner.systems.entries])

    def of_subsystems(self, scene: Scene) -> Iterator[Owned]:
        return self._numbered(list(scene._world.subsystems.values()))

    def of_entity(self, entity: Entity) -> Iterator[Owned]:
        return self._numbered([part for part in parts_of(entity) if not is_in_columns(part)])

    def entity_columns(self, world: World) -> list[ColumnState]:
        """Return the columns that every entity has."""
        digests: list[int] = []

        def components(rows: Rows) -> NDArray[Any]:
            digests.extend(self._digest_of(each.types) for each in world.archetypes.all[len(digests) :])
            return np.array(digests, np.int64).take(gather(world.archetype_ids.array, rows))

        def parents(rows: Rows) -> NDArray[Any]:
            parent_rows = gather(world.parents.array, rows)
            return np.where(parent_rows >= 0, world.ids.array.take(parent_rows), 0)

        structural = partial(ColumnState, is_structural=True)
        return [
            ColumnState("position", partial(_read, world.positions)),
            ColumnState("rotation", partial(_read, world.rotations)),
            ColumnState("scale", partial(_read, world.scales), zero=1),
            structural("parent", parents),
            structural("components", components, is_digest=True),
            structural("name", partial(_read_if_made, world, "name"), is_digest=True),
            structural("skipped_ticks", partial(_read_if_made, world, "skipped_ticks")),
            structural(
                "time_scale", partial(_read_if_made, world, "time_scale", default=1), zero=1, is_optional=True
            ),
        ]

    def component_columns(self, world: World, kind: type[Component]) -> Iterator[ColumnState]:
        """Yield the fields of a component that is kept in columns."""
        for name, stored in stored_fields_of(kind).items():
            state = self._declaration(kind).named.get(name)
            if clock := state.clock if state else "steps":
                read = partial(_read, stored.column(world))
                yield ColumnState(f"{kind.__name__}.{name}", read, (kind,), clock, 0, stored.is_numeric)

    def _digest_of(self, kinds: tuple[type[Component], ...]) -> int:
        """Digest the classes of an entity's components, but for the engine's sprites, lights and the like."""
        names = [kind.__name__ for kind in kinds if not self._declaration(kind).is_empty]
        return zlib.crc32(" ".join(names).encode())

    def _numbered(self, owners: list[Any]) -> Iterator[Owned]:
        counts: dict[type, int] = {}
        for owner in owners:
            kind = type(owner)
            declaration = self._declaration(kind)
            if not declaration.is_empty:
                count = counts[kind] = counts.get(kind, 0) + 1
                name = _public_name(kind)
                yield Owned(name and (f"{name}." if count == 1 else f"{name}[{count}]."), owner, declaration)


def _declaration_of(kind: type) -> Declaration:
    """A class that builds on none of the engine's features counts with all of its attributes."""
    is_open = not any(is_engine_class(base) and base not in _PLAIN_BASES for base in kind.__mro__)
    return Declaration(kind, Attributes() if is_open else None)


def _read(column: Column, rows: Rows) -> NDArray[Any]:
    return gather(column.array, rows)


def _read_if_made(world: World, key: str, rows: Rows, default: int = 0) -> NDArray[Any]:
    column = world.columns.get(key)
    return _read(column, rows) if column else np.full(count_of(rows), default, np.int64)


def state_hash(game: Game) -> str:
    """Digest all of the state that follows fixed steps."""
    digest, owners, describer = (
        hashlib.blake2b(digest_size=16),
        StateOwners(),
        StepsDescriber(references(game)),
    )

    def described(found: Iterable[Owned]) -> Iterator[bytes]:
        for prefix, owner, declaration in found:
            follows_frames = isinstance(owner, System) and owner.phase is not Phase.FIXED_UPDATE
            if values := describer.of_owner(declaration, owner, only_named=follows_frames):
                yield packed((prefix, values))

    def add(place: int, parts: Iterable[bytes]) -> None:
        for part in parts:
            digest.update(packed(place) + part)

    add(-1, described(owners.of_game(game)))
    for scene in game.scenes:
        world = scene._world
        add(0, described(owners.of_scene(scene)))
        # Reading `scene.physics` makes a subsystem, so the order in which they were made is not state.
        add(0, sorted(described(owners.of_subsystems(scene))))
        for _row, entity in sorted(world.handles.items()):
            add(entity.id, described(owners.of_entity(entity)))
        columns = [ColumnState("id", partial(_read, world.ids)), *owners.entity_columns(world)]
        kinds = dict.fromkeys(cls for archetype in world.archetypes.all for cls in archetype.types)
        for cls in sorted(kinds, key=lambda cls: cls.__qualname__):
            columns += owners.component_columns(world, cls)
        for column in columns:
            if column.clock == "steps" and count_of(rows := world.rows_with(*column.having)):
                values = column.read(rows)
                if not (column.is_optional and (values == column.zero).all()):
                    digest.update(packed((column.name, describer.of(values))))
    return digest.hexdigest()
