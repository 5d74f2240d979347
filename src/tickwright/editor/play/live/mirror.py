"""A stand-in for the project, which gives the live side's widgets no way to the edited scene."""

from __future__ import annotations

import json
from collections.abc import Hashable, Iterable, Mapping
from typing import Any

from PySide6.QtCore import QObject

from tickwright.editor.model import parts
from tickwright.editor.model.history import State
from tickwright.editor.model.project import Project
from tickwright.editor.model.rule_list import BRICKS
from tickwright.editor.model.session import Edit, EditSession
from tickwright.editor.play.live.bricks import retuned
from tickwright.editor.play.live.sender import Address, Sender, changed_keys
from tickwright.editor.play.live.wire import Key
from tickwright.fields.frozen import EMPTY, freeze
from tickwright.scene_files.model import ComponentData, EntityData, SceneDocument
from tickwright.scene_files.rule_changes import is_same

RULES_STAY = (
    "Only the values of sensors and actuators can change in a running game. Rewire on the Scene side."
)


class MirrorSession(EditSession):
    """Its document has the selected live entity with its bricks, and those that its links may choose."""

    def __init__(self, project: Project, sender: Sender) -> None:
        super().__init__(project.folder)
        self._sender, self._catalogue = sender, project.catalogue
        self._key: Key | None = None
        self._rules: tuple[str | None, Any] = (None, ())

    def mirror(self, key: Key | None, values: Mapping[str, Any]) -> None:
        """Take what the game has said of an entity."""
        self._key, id = key, str(key[1]) if key else ""
        if (rules := values.get("rules")) != self._rules[0]:
            self._rules = rules, freeze(json.loads(rules or "[]"))
        found = (part["values"] for part in values.get("components", ()) if part["type"] == BRICKS.type)
        bricks = [ComponentData(BRICKS.type, freeze({**own, "rules": self._rules[1]})) for own in found]
        entities = {id: EntityData(id, values["title"], components=tuple(bricks))} if values else {}
        choices = {other: EntityData(other, name) for other, name in values.get("choices", {}).items()}
        state = State(SceneDocument(tuple((choices | entities).values())), tuple(entities), self.files.now)
        if state[:2] != self.state[:2]:
            self._show(state)

    def edit(
        self, label: str, change: Edit, *, merge: Hashable = None, select: Iterable[str] | None = None
    ) -> bool:
        """Pass an edit of the bricks' state, properties or values on to the game, and refuse all others."""
        old = BRICKS.fields_in(parts.shown(self.outline, self.current))
        try:
            document = change(self.outline)
        except ValueError as error:
            self.refused.emit(str(error))
            return False
        new = next(
            (BRICKS.fields_in(each.components) for each in document.walk() if each.id == self.current), EMPTY
        )
        tuned = retuned(old.get("rules"), new.get("rules"), self._catalogue)
        if self._key is None or not old or tuned is None:
            self._rules = (None, ())
            self._show(State(SceneDocument(), (), self.files.now))  # so that the cards are made anew
            self.refused.emit(RULES_STAY)
            return False
        own = [(name, old[name], new[name]) for name in new.keys() & old.keys() - {"rules"}]
        for name, was, now in (*own, *tuned):
            if not is_same(was, now):
                self._sender.offer(Address(self._key, BRICKS.type, 0, name), was, now, changed_keys(was, now))
        self._show(self.state._replace(document=document))
        return True

    def seal(self) -> None:
        self._sender.seal()

    def give_up(self) -> None:
        self._sender.give_up()


class Mirror(Project):
    """It shares the real project's files and classes."""

    session: MirrorSession

    def __init__(self, real: Project, sender: Sender) -> None:
        QObject.__init__(self)
        self.folder, self.library, self.catalogue = real.folder, real.library, real.catalogue
        self.session = MirrorSession(real, sender)
        self.implied = lambda _id, _owner, _field: None
