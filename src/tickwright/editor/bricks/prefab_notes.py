"""How an instance's rules differ from its prefab's, where no card can show it."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from functools import partial
from typing import TYPE_CHECKING, NamedTuple

from PySide6.QtWidgets import QFrame, QWidget

from tickwright.editor.fields.base import as_text
from tickwright.editor.look import theme
from tickwright.editor.look.widgets import button, column, discard, label, picture, row
from tickwright.editor.model.parts import UNSET
from tickwright.editor.model.rule_list import RuleList
from tickwright.scene_files.rule_changes import CHANGES, ID, Items

if TYPE_CHECKING:
    from tickwright.editor.bricks.panel import BricksPanel

MAX_NOTES = 10


class Note(NamedTuple):
    text: str
    answer: str
    call: Callable[[], object]
    is_warning: bool = False


class PrefabNotes(QWidget):
    """A line for each difference, with a button that gives it up."""

    def __init__(self, panel: BricksPanel) -> None:
        super().__init__()
        self._panel = panel
        self.shown: list[Note] = []
        self._lines: list[QFrame] = []
        self._box = column(on=self, spacing=3)

    def show_list(self, listing: RuleList | None) -> None:
        before, self.shown = self.shown, list(self._notes(listing))[:MAX_NOTES] if listing else []
        self.setVisible(bool(self.shown))
        if [note.text for note in before] == [note.text for note in self.shown]:
            return
        while self._lines:
            discard(self._lines.pop())
        for at, note in enumerate(self.shown):
            line = QFrame()
            line.setObjectName("card")
            symbol = picture("warning", theme.WARNING) if note.is_warning else picture("prefab", theme.PREFAB)
            box = row(symbol, button(note.answer, partial(self._answer, at)), on=line, spacing=8)
            box.insertWidget(1, label(note.text, wrap=True), 1)
            box.setContentsMargins(10, 4, 6, 4)
            self._box.addWidget(line)
            self._lines.append(line)

    def _answer(self, at: int) -> None:
        self.shown[at].call()

    def _notes(self, listing: RuleList) -> Iterator[Note]:
        edit, change = self._panel.edit, self._panel.change
        if listing.has_copy:
            yield Note(
                "This instance has its own copy of the rules, so it does not follow its prefab.",
                "Use the prefab's",
                partial(edit, "Revert rules", lambda now: now.with_fields({"rules": UNSET, CHANGES: UNSET})),
            )
        if listing.unused:
            more = f", and {len(listing.unused) - 1:,} more" * (len(listing.unused) > 1)
            text = f"A change has no effect: {listing.unused[0].why}{more}."
            yield Note(text, "Remove", partial(edit, "Remove unused changes", RuleList.without_unused), True)
        if not listing.follows:
            return
        places = {rule[ID]: at for at, rule in enumerate(listing.inherited)}
        shown = [rule[ID] for rule in listing.shown]

        def in_order(rules: Items) -> Items:
            return tuple(sorted(rules, key=lambda rule: places.get(rule[ID], len(places))))

        def restored(at: int, rules: Items) -> Items:
            before = sum(places.get(rule[ID], at) < at for rule in rules)
            return (*rules[:before], listing.inherited[at], *rules[before:])

        if [rule[ID] for rule in in_order(listing.shown)] != shown:
            text = "The rules are in another order than the prefab's."
            yield Note(text, "Revert", partial(change, "Revert order", in_order))
        for at in sorted(places[key] for key in places.keys() - shown):
            name = as_text(listing.inherited[at].lookup("name") or f"Rule {at + 1}")[:60]
            text = f"The prefab's rule {name!r} is removed in this instance."
            yield Note(text, "Restore", partial(change, "Restore rule", partial(restored, at)))
