"""The rules of a live entity. Their values can change, and their wiring cannot."""

from __future__ import annotations

from typing import Any

from PySide6.QtWidgets import QToolButton

from tickwright.editor.bricks.panel import BricksPanel
from tickwright.editor.model import rules
from tickwright.editor.model.catalogue import Catalogue
from tickwright.fields.objects import field_named
from tickwright.scene_files.rule_changes import ID, as_object, is_same, listed


class LiveBricks(BricksPanel):
    def refresh(self) -> None:
        super().refresh()
        self.adder.hide()
        is_chosen = self.project.session.current is not None
        self.hint.setText("It has no rules." if is_chosen else "Select a live entity to watch its rules.")
        for card in self.cards:
            buttons = [brick.button for family in card.bricks.values() for brick in family]
            menus = [each for each in card.findChildren(QToolButton) if each.parent() is card and each.menu()]
            for widget in (*card.adders.values(), *buttons, *menus):
                widget.hide()
            card.name.line.setReadOnly(True)
            card.states.line.setReadOnly(True)


def retuned(old: Any, new: Any, catalogue: Catalogue) -> list[tuple[str, Any, Any]] | None:
    """Return the path, the old and the new value of each brick's field that differs in two lists of rules.

    It is None if they differ in more than the values of sensors and actuators.
    """
    old, new = listed(old), listed(new)
    if not is_same(*([_wiring(rule) for rule in each] for each in (old, new))):
        return None
    found = []
    for number, pair in enumerate(zip(old, new, strict=True)):
        for family in ("sensors", "actuators"):
            bricks = (map(as_object, rules.bricks_of(rule, family)) for rule in pair)
            for at, (before, after) in enumerate(zip(*bricks, strict=True)):
                info = rules.info_of(catalogue, family, after)
                for name in (before.without("type") | after.without("type")).keys() - {ID}:
                    field = field_named(info.fields, name) if info else None
                    was, now = (each.lookup(name, field and field.default) for each in (before, after))
                    if not is_same(was, now):
                        found.append((f"rules/{number}/{family}/{at}/{name}", was, now))
    return found


def _wiring(rule: Any) -> Any:
    types = [
        [as_object(brick).lookup("type") for brick in rules.bricks_of(rule, family)]
        for family in ("sensors", "actuators")
    ]
    controller = as_object(rules.bricks_of(rule, "controller")[0]).without(ID)
    return [types, controller, listed(as_object(rule).lookup("states"))]
