"""A state from data is first restored into a spare game, so that a bad one never touches the real one."""

from __future__ import annotations

import os
from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tickwright.assets.cache import Cache, Entry
from tickwright.assets.store import AssetStore
from tickwright.files.paths import locate
from tickwright.maps.saved import same_parts
from tickwright.scripts.script import Script
from tickwright.scripts.systems import SystemRunner
from tickwright.world.declaration import traits_of
from tickwright.world.entity import Entity, parts_of
from tickwright.world.world import World

if TYPE_CHECKING:
    from tickwright.game.runtime import Runtime


class ConfinedCache:
    """The real game's assets, as the spare game sees them: it reads no new file outside the game's folder."""

    def __init__(self, cache: Cache) -> None:
        self.entries_used: list[Entry] = []
        self.refused: list[ValueError] = []
        """A missing picture in a text is only a warning, and must still have the state refused."""
        self._cache = cache

    def __getattr__(self, name: str) -> Any:
        return getattr(self._cache, name)

    def get(self, path: Path, kind: type | None) -> Entry:
        try:
            _verify(self._cache, path)
        except ValueError as error:
            self.refused.append(error)
            raise
        self.entries_used.append(self._cache.get(path, kind))
        return self.entries_used[-1]


def _verify(cache: Cache, file: Path) -> None:
    if not file.is_relative_to(os.path.abspath(cache.folder)) and not cache.has_read(file):
        raise ValueError(f"it names {str(file)[:200]!r}, which is outside the game's folder")


def verify_inside(assets: AssetStore, path: object) -> None:
    """Raise for a path that leads out of the game's folder, unless the game has read that file itself."""
    for each in path if isinstance(path, tuple | list) else (path,):
        if isinstance(each, str | os.PathLike) and os.fspath(each).strip():
            _verify(assets.cache, locate(assets.cache.folder, os.fspath(each).partition("#")[0]))


def verify_assets(assets: AssetStore, objects: Iterable[object]) -> None:
    """Check the fields that components and bricks declare as the names of files."""
    for each in objects:
        for name in traits_of(type(each)).assets:
            try:
                path = getattr(each, name)
            except (AttributeError, RuntimeError):  # it is of a destroyed entity
                continue
            verify_inside(assets, path)


def counterparts(spare: Runtime, real: Runtime) -> Iterator[tuple[object, object]]:
    """Pair what the spare game has with what is the same in the real one, and is to keep its identity."""
    yield from _by_class(spare.services.all.values(), real.services.all.values())
    worlds = {(world.number, world.scene.name): world for world in real.open_worlds}
    for world in spare.open_worlds:
        if (living := worlds.get((world.number, world.scene.name))) is None:
            continue
        yield world.scene, living.scene
        yield from _by_class(world.subsystems.values(), living.subsystems.values())
        yield from _by_class(_systems_of(world), _systems_of(living))
        yield from zip(world.scene.cameras[1:], living.scene.cameras[1:], strict=False)
        yield from same_parts(world.scene.maps, living.scene.maps)
        handles = {entity.id: entity for entity in living.handles.values()}
        for entity in world.handles.values():
            if (other := handles.get(entity.id)) is not None and _is_same(entity, other):
                yield entity, other
                yield from _by_class(parts_of(entity), parts_of(other))


def _systems_of(world: World) -> list[object]:
    return [entry.system for entry in world.resource(SystemRunner).entries]


def _is_same(saved: Entity, living: Entity) -> bool:
    """Another play may have given the same id to something else."""
    ours, theirs = (
        {type(part) for part in parts_of(each) if isinstance(part, Script)} for each in (saved, living)
    )
    return bool(ours & theirs) or (saved.name == living.name and bool(saved.name or not (ours and theirs)))


def _by_class(saved: Iterable[object], living: Iterable[object]) -> Iterator[tuple[object, object]]:
    left = list(living)
    for each in saved:
        at = next((at for at, other in enumerate(left) if type(other) is type(each)), None)
        if at is not None:
            yield each, left.pop(at)
