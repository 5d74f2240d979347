"""Something wrong in a scene file, and where it is."""

from __future__ import annotations

from collections.abc import Callable
from typing import NamedTuple

from tickwright.fields.where import Where
from tickwright.files.mistakes import Item, Mistake
from tickwright.scene_files.model import EntityData


class Problem(NamedTuple):
    """An error keeps the file from loading. After a warning the rest loads."""

    mistake: Mistake
    entity: str | None = None
    """The id of the entity at which the mistake's path begins. Inside a prefab, that is its instance."""
    is_error: bool = False
    is_in_prefab: bool = False
    """It only passes on that a prefab's own file cannot be read."""

    @property
    def message(self) -> str:
        return self.mistake.message


def where_is(entity: EntityData, source: str, report: Callable[[Problem], object]) -> Where:
    """Return an entity's place, whose warnings go to `report`. In a prefab, that is its override."""
    written, _, inner = entity.id.partition("/")
    path = ("overrides", Item("target", inner)) if inner else ()
    label = f"entity {(entity.name or entity.id)[:60]!r}"
    return Where(source, label, path, lambda mistake: report(Problem(mistake, written)))
