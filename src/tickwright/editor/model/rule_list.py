"""An entity's rules beside its prefab's, and how an edit of them is written."""

from __future__ import annotations

from collections.abc import Callable

from tickwright.editor.model import parts
from tickwright.editor.model.outline import Outline
from tickwright.editor.model.parts import UNSET
from tickwright.fields.frozen import Frozen, freeze
from tickwright.logic.bricks import MAX_RULES
from tickwright.scene_files.model import ComponentData, SceneDocument
from tickwright.scene_files.rule_changes import (
    CHANGES,
    ID,
    Items,
    Unused,
    changes_between,
    listed,
    tagged,
    untagged,
    with_changes,
)

BRICKS = parts.Slot("Bricks")


class RuleList:
    """One entity's rules. A prefab's instance stores only its differences; other entities, the whole list."""

    def __init__(self, outline: Outline, id: str) -> None:
        self._outline, self._id = outline, id
        base, own = parts.inherited(outline, id), BRICKS.fields_in(parts.own(outline, id))
        is_inherited = BRICKS.among(base) is not None
        self.has_copy = is_inherited and own.lookup("rules", UNSET) is not UNSET
        """Whether it is an instance with a list of its own."""
        self.follows = is_inherited and not self.has_copy
        self.shown = _rules_in(parts.shown(outline, id))
        self.inherited: Items = ()
        self.unused: list[Unused] = []
        if self.follows:
            self.inherited = tagged(_rules_in(base))
            self.shown, self.unused = with_changes(self.inherited, listed(own.lookup(CHANGES)))

    def changed(self, change: Callable[[Items], Items], saved: SceneDocument | None = None) -> SceneDocument:
        """Return the document with the rules changed. Instances may name the rules of a `saved` prefab."""
        was = saved and saved.find(self._id)
        new = change(tagged(self.shown) if was else self.shown)
        if len(new) > MAX_RULES:
            raise ValueError(f"An entity has at most {MAX_RULES:,} rules.")
        if self.follows:
            changes = changes_between(self.inherited, tagged(new))
            return self.with_fields({CHANGES: (*changes, *(each.change for each in self.unused)) or UNSET})
        rules = untagged(tagged(new), tagged(_rules_in(was.components))) if was else new
        return self.with_fields({"rules": rules, CHANGES: UNSET})

    def without_unused(self) -> SceneDocument:
        return self.with_fields({CHANGES: changes_between(self.inherited, self.shown) or UNSET})

    def with_fields(self, values: dict[str, object]) -> SceneDocument:
        """Set fields of the entity's `Bricks`, which is added if need be."""
        outline, ids = self._outline, [self._id]
        if BRICKS.among(parts.shown(outline, self._id)) is not None:
            return parts.set_fields(outline, ids, BRICKS, values)
        given = {name: value for name, value in values.items() if value is not UNSET}
        return parts.add(outline, ids, ComponentData("Bricks", freeze(given)))


def original(item: Frozen, inherited: Items) -> Frozen | None:
    """Return the prefab's version of an instance's rule or brick, or None if the instance has added it."""
    return next((each for each in inherited if each[ID] == item[ID]), None)


def _rules_in(components: parts.Parts) -> Items:
    return listed(BRICKS.fields_in(components).lookup("rules"))
