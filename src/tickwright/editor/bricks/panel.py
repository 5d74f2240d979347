"""The rules of the selected entity."""

from __future__ import annotations

from collections.abc import Callable, Hashable, Mapping, Sequence
from typing import Any

from PySide6.QtCore import Qt
from PySide6.QtWidgets import QScrollArea, QWidget

from tickwright.editor.bricks.in_view import InView
from tickwright.editor.bricks.prefab_notes import PrefabNotes
from tickwright.editor.bricks.rule_card import RuleCard, shape_of
from tickwright.editor.fields.base import as_text
from tickwright.editor.fields.form import Form
from tickwright.editor.look.widgets import button, column, discard, label, row, tool
from tickwright.editor.model import parts, rules
from tickwright.editor.model.project import Project
from tickwright.editor.model.rule_list import BRICKS, RuleList
from tickwright.fields.frozen import EMPTY, Frozen
from tickwright.scene_files.model import SceneDocument
from tickwright.scene_files.types import engine_types

PAGE = 20
"""Rules are shown this many at a time."""


class BricksPanel(QWidget):
    """Its widgets are made only while it is visible."""

    def __init__(self, project: Project) -> None:
        super().__init__()
        self.project, self._session = project, project.session
        self.cards: list[RuleCard] = []
        self.opened: set[rules.Spot] = set()
        self._id: str | None = None
        self._limit = PAGE
        self.title, self.live = label("", "heading", wrap=True), label("", "live", wrap=True)
        self.adder = tool("add", "Add a rule", self.add_rule, "Add rule")
        self._memory = tool(
            "sliders",
            "Show the first state, the properties, and those kept from scene to scene",
            text="Properties",
        )
        self._memory.setCheckable(True)
        self.form = Form(project, "Bricks", engine_types()["Bricks"].fields[1:], self._set)
        self.form.setMaximumWidth(460)
        self._memory.toggled.connect(self.refresh)
        self.hint = label("", "muted", wrap=True)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hint.setMargin(30)
        self._more = button("Show more rules", self._show_more)
        self.notes = PrefabNotes(self)
        page, self._stack = QWidget(), column(spacing=6)
        column(self.form, self.notes, self.hint, self._stack, self._more, None, on=page, spacing=6)
        self.area = QScrollArea(widgetResizable=True)
        self.area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.area.setWidget(page)
        self.in_view = InView(self.area)
        header = row(self.title, self.live, self._memory, self.adder, spacing=10)
        header.setStretch(0, 1)
        header.setStretch(1, 1)
        header.setContentsMargins(4, 0, 0, 0)
        column(header, self.area, on=self, margin=6)
        self._session.changed.connect(self.refresh)
        self._session.refused.connect(self.refresh)
        project.catalogue.changed.connect(self.refresh)
        self._session.selection_changed.connect(self.refresh)

    def showEvent(self, event: object) -> None:
        self.refresh()

    def refresh(self) -> None:
        if not self.isVisible():
            return
        outline, id = self._session.outline, self._session.current
        if id != self._id:
            self._id, self._limit, self.opened = id, PAGE, set()
            self._keep(0)
            self.live.hide()
        fields = BRICKS.fields_in(parts.shown(outline, id)) if id else EMPTY
        listing = RuleList(outline, id) if id else None
        given = listing.shown if listing else ()
        inherited = listing.inherited if listing and listing.follows else None
        self.notes.show_list(listing)
        self._keep(len(given))
        for at, rule in enumerate(given[: self._limit]):
            if at == len(self.cards) or self.cards[at].shape != shape_of(self.project.catalogue, rule):
                for old in self.cards[at : at + 1]:
                    self._stack.removeWidget(old)
                    discard(old)
                self.cards[at : at + 1] = [RuleCard(self, at, rule)]
                self._stack.insertWidget(at, self.cards[at])
            self.cards[at].show_rule(rule, inherited)
        self.title.setText(outline.name_of(id)[:200] if id else "")
        self.form.setVisible(id is not None and self._memory.isChecked())
        self.form.show_values(fields, parts.overridden(outline, id, BRICKS))
        self.adder.setEnabled(id is not None)
        self._memory.setEnabled(id is not None)
        self._more.setVisible(len(given) > self._limit)
        self.hint.setVisible(not given)
        self.hint.setText(
            "Add a rule: its sensors watch the game, its controller decides, and its actuators act."
            if id
            else "Select an entity to wire its logic."
        )

    def change(self, what: str, change: Callable[[rules.Rules], rules.Rules], merge: Hashable = None) -> None:
        """Edit the rules of the entity that is shown."""
        saved = self._session.saved if self._session.is_prefab else None
        self.edit(what, lambda listing: listing.changed(change, saved), merge)

    def edit(self, what: str, change: Callable[[RuleList], SceneDocument], merge: Hashable = None) -> None:
        self.in_view.keep()
        if (id := self._id) is not None:
            self._session.edit(
                what, lambda outline: change(RuleList(outline, id)), merge=merge and (id, merge)
            )

    def add_rule(self) -> None:
        self._limit += len(self.cards) == self._limit
        self.change("Add rule", lambda old: (*old, Frozen(sensors=(), controller=Frozen(type="And"))))
        self.in_view.keep(*self.cards[-1:])

    def show_activity(self, id: str | None, activity: Sequence[Sequence[Any]]) -> None:
        for at, card in enumerate(self.cards):
            card.light(activity[at] if id is not None and id == self._id and at < len(activity) else None)

    def show_live(self, id: str | None, values: Mapping[str, Any] | None) -> None:
        components = (values or {}).get("components", ()) if id == self._id else ()
        live: Mapping[str, Any] = next((part for part in components if part.get("type") == "Bricks"), {})
        words = [f"state: {live['state']}"] if "state" in live else []
        words.append(as_text(dict(live.get("properties") or {})))
        if kept := as_text(dict(live.get("kept") or {})):
            words.append(f"kept {kept}")
        self.live.setText("    ".join(filter(None, words))[:400])
        self.live.setVisible(bool(self.live.text()))

    def _set(self, name: str, value: Any) -> None:
        self.edit(f"Set {name}", lambda listing: listing.with_fields({name: value}), name)

    def _keep(self, count: int) -> None:
        while len(self.cards) > count:
            self._stack.removeWidget(self.cards[-1])
            discard(self.cards.pop())

    def _show_more(self) -> None:
        self._limit += PAGE
        self.refresh()
