"""Reading the prefabs that a scene names, and measuring what they would make before any of it is made."""

from __future__ import annotations

import posixpath
from collections.abc import Callable
from typing import Any, NamedTuple

from tickwright.core.errors import AssetError, ConfigError
from tickwright.scene_files.model import MAX_DEPTH, MAX_ENTITIES, EntityData

MAX_PREFAB_DEPTH = 16
MAX_PARTS = 1_000_000
_CHARACTERS_IN_A_PART = 100
_NUMBERS_IN_A_PART = 25


class Extent(NamedTuple):
    """How much some entities amount to once their prefabs are expanded."""

    entities: int = 0
    parts: float = 0
    """Components, rules and bricks. Long text and long lists count too, since each instance has a copy."""
    height: int = 0

    def beside(self, other: Extent) -> Extent:
        return Extent(
            self.entities + other.entities, self.parts + other.parts, max(self.height, other.height)
        )

    def checked(self, path: str) -> Extent:
        """Return it, or blame the prefab at `path` for the limit that it passes."""
        if self.entities > MAX_ENTITIES:
            raise ConfigError(f"{path}: with it there are more entities than the limit of {MAX_ENTITIES:,}.")
        if self.height > MAX_DEPTH:
            raise ConfigError(f"{path}: with it entities are nested deeper than the limit of {MAX_DEPTH}.")
        if self.parts > MAX_PARTS:
            raise ConfigError(
                f"{path}: with it prefabs make more components, rules and bricks than the limit of "
                f"{MAX_PARTS:,}."
            )
        return self


class Prefabs:
    """The prefabs of one scene. Each is read and measured once, however many instances it has."""

    def __init__(self, source: str, read_root: Callable[[str], EntityData]) -> None:
        self.roots: dict[str, EntityData] = {}
        """The top entity of each prefab that can be used, by its normal path."""
        self._read_root = read_root
        self._chain = [source]
        self._measured: dict[str, Extent] = {}
        self._failures: dict[str, Exception] = {}

    def added_by(self, instance: EntityData, depth: int = 1) -> Extent:
        """Return what an instance's prefab adds to the instance. Raises if the prefab cannot be used."""
        path = normal_path(instance.prefab)
        if path in self._chain:
            raise ConfigError(f"prefabs contain each other: {' -> '.join([*self._chain, path])}.")
        if path in self._failures:
            raise self._failures[path].with_traceback(None)
        if len(self._chain) > MAX_PREFAB_DEPTH:
            raise ConfigError(f"{path}: prefabs are nested deeper than the limit of {MAX_PREFAB_DEPTH}.")
        if path not in self._measured:
            self._measure(path, depth)
        whole = self._measured[path]
        ids = whole.entities * len(instance.id) / _CHARACTERS_IN_A_PART  # each begins with the instance's
        return Extent(whole.entities - 1, whole.parts + ids, whole.height - 1)

    def _measure(self, path: str, depth: int) -> None:
        self._chain.append(path)
        try:
            root = self._read_root(path)
            self._measured[path] = self._extent(root, depth).checked(path)
            self.roots[path] = root
        except (ConfigError, AssetError) as error:
            if len(self._chain) == 2:  # further in, a failure may depend on the way there
                self._failures[path] = error
            raise
        finally:
            self._chain.pop()

    def _extent(self, entity: EntityData, depth: int) -> Extent:
        Extent(height=depth).checked(self._chain[-1])  # on the way down, to bound the recursion
        below = self.added_by(entity, depth) if entity.prefab else Extent()
        for child in entity.children:
            below = below.beside(self._extent(child, depth + 1))
        components = [*entity.components, *(part for over in entity.overrides for part in over.components)]
        own = _parts_in(entity.id) + len(entity.extra) + sum(_parts_in(part.fields) for part in components)
        return Extent(below.entities + 1, below.parts + own, below.height + 1)


def normal_path(path: str) -> str:
    """Return the one spelling of a path in the game folder."""
    return posixpath.normpath(path.replace("\\", "/"))


def _parts_in(value: Any) -> float:
    if isinstance(value, dict):
        return 1 + sum(map(_parts_in, value.values()))
    if isinstance(value, tuple):  # a brick may be written as its name alone
        return 1 / _NUMBERS_IN_A_PART + sum(_parts_in(item) + isinstance(item, str) for item in value)
    return len(value) / _CHARACTERS_IN_A_PART if isinstance(value, str) else 1 / _NUMBERS_IN_A_PART
