"""The two sides of the entity panels during a play: the edited scene, and the running game."""

from __future__ import annotations

import json
from collections.abc import Iterable
from functools import partial
from typing import Any

from PySide6.QtCore import QObject, QTimer

from tickwright.editor.model.outline import Outline
from tickwright.editor.model.tabs import Tab
from tickwright.editor.play.live import wire
from tickwright.editor.play.live.bricks import LiveBricks
from tickwright.editor.play.live.cover import Cover
from tickwright.editor.play.live.inspector import LiveInspector, is_in_use
from tickwright.editor.play.live.mirror import Mirror
from tickwright.editor.play.live.picker import Picker
from tickwright.editor.play.live.scene_side import differences, kept
from tickwright.editor.play.live.sender import Address, Sender, is_typing
from tickwright.editor.play.live.switch import Switch
from tickwright.editor.play.live.tree import LiveTreePanel
from tickwright.editor.play.live.values import turned_round
from tickwright.editor.play.live.wire import Key, Origin, Page, Watch
from tickwright.editor.play.messages import Status
from tickwright.editor.window import EditorWindow
from tickwright.fields.frozen import thaw
from tickwright.link.port import Port
from tickwright.scene_files.extent import normal_path
from tickwright.ui.view import GameView

NEXT_PLAY = "This edit is for the next play: only the values of entities reach a running game."
_TYPING_PAUSE = 600
"""Milliseconds after which a text that is being typed into the scene goes to the game."""


class LivePanels(QObject):
    """Lives as long as one play. `name` is what that calls the scene in front."""

    def __init__(self, window: EditorWindow, name: str) -> None:
        super().__init__(window)
        self._window, self._session = window, window.session
        self._names = {window.session.tab: name}
        self._followed: dict[Tab, Outline] = {window.session.tab: window.session.outline}
        self._rewired: set[Origin] = set()
        self._port: Port | None = None
        self._watch: Watch | None = None
        self._origin = self._scene_selection()
        self._page = ""
        self._values: dict[str, Any] = {}
        self._is_live = self._must_reveal = True
        self._is_keeping = self._has_said_next_play = False
        self.picker: Picker | None = None
        self._of_files = wire.FileChanges()
        self.changes = Sender(partial(self._send_changes, wire.CHANGE))
        self._mirror = Mirror(window.project, self.changes)
        self.tree, self.bricks = LiveTreePanel(), LiveBricks(self._mirror)
        self.inspector = LiveInspector(self._mirror, self.changes, self._keep)
        self.switch = Switch(window.tree, self.show_side)
        pairs = ((window.tree, self.tree), (window.inspector, self.inspector), (window.bricks, self.bricks))
        self._covers = [Cover(panel, content, self.changes.undo) for panel, content in pairs]
        self._timer = QTimer(self, singleShot=True)
        self._timer.timeout.connect(self._follow_scene)
        self.tree.view.span_changed.connect(self._ask)
        self.tree.view.chosen.connect(self._on_chosen)
        self.inspector.bricks_wanted.connect(partial(window.show_panel, window.bricks))
        self._mirror.session.refused.connect(window.report)
        self._connections = [
            self._session.changed.connect(self._on_scene_changed),
            self._session.leaving.connect(self._follow_scene),
            self._session.opened.connect(self._follow_scene),
            self._session.selection_changed.connect(self._on_scene_selected),
        ]
        self.show_side(True)

    def attach(self, view: GameView, frame: int) -> None:
        """Follow a new process, which starts at a frame."""
        self._port, self._watch = view.port, None
        self.picker = Picker(view, partial(self._send, wire.PICK))
        view.port.on(wire.REFUSED, self._on_refused)
        view.port.on(wire.PICKED, self._on_picked)
        self._send_changes(wire.REMEMBER, self._of_files.all.values())
        self.changes.forget_from(frame)
        self.tree.view.hold_place()

    def close(self) -> None:
        self._port = self.picker = None
        self._timer.stop()
        for connection in self._connections:
            QObject.disconnect(connection)
        for cover in self._covers:
            cover.set_shown(False)
            cover.deleteLater()
        self.switch.remove()
        self._window.show_live_values(None)
        self._window.show_activity(None)
        self.deleteLater()

    def show_side(self, is_live: bool) -> None:
        self.changes.seal()
        self._is_live = is_live
        self.switch.show_side(is_live)
        for cover in self._covers:
            cover.set_shown(is_live, self.switch)
        self._ask()

    def show_status(self, status: Status, *, is_paused: bool) -> None:
        self.changes.frame = status.frame
        self._ask()
        if self.picker is not None:
            self.picker.is_live, self.picker.is_on = self._is_live, is_paused and self._is_live
        if status.page and status.page != self._page:
            self._page = status.page
            self.tree.view.show_page(Page.of(json.loads(status.page)))
        details = json.loads(status.details or "{}")
        watch = self._watch or Watch()
        is_answer = details.get("asked") == watch.subject
        if self.picker is not None and (is_answer or not details):
            self.picker.show_shapes(details.get("outline", ()) if self.picker.is_on else ())
        if is_answer:
            self._show_details(watch, details)

    def _show_details(self, watch: Watch, details: dict[str, Any]) -> None:
        values, activity = details.get("values"), details.get("activity", ())
        as_in_a_file = values and values | {
            "components": [part["values"] | {"type": part["type"]} for part in values["components"]]
        }
        if watch.origin is not None and watch.origin == self._scene_selection():
            self._window.show_live_values(watch.origin.id, as_in_a_file)
            self._window.show_activity(watch.origin.id, activity)
        if not self._is_live:
            return
        if values is None:
            self.inspector.show_gone()
            self._mirror.session.mirror(None, {})
            return
        key: Key = tuple(details["key"])
        self._values, self._origin = values, values["origin"] and Origin(*values["origin"])
        self.tree.view.lineage = values["scene"], values["ancestors"]
        if self._must_reveal or key != self.tree.view.selected:
            self.tree.view.selected, self._must_reveal = key, False
            self.tree.view.reveal()
            self.tree.view.viewport().update()
        is_busy = is_in_use(self.bricks) or (
            self.bricks.isVisible() and self.changes.unanswered(details["done"])
        )
        if not is_busy or self._mirror.session.current != str(key[1]):
            self._mirror.session.mirror(key, values)
        self.inspector.show_entity(key, values, details["done"])
        self.bricks.show_live(str(key[1]), as_in_a_file)
        self.bricks.show_activity(str(key[1]), activity)

    def _send(self, name: str, data: object) -> None:
        if self._port is not None:
            self._port.send(name, data)

    def _send_changes(self, name: str, changes: Iterable[wire.Change]) -> None:
        self._send(name, [change._replace(value=thaw(change.value)) for change in changes])

    def _ask(self) -> None:
        """Tell the game what is shown, if that has changed."""
        view = self.tree.view
        if self._is_live:
            key = view.selected if view.selected and view.selected[1] else None
            watch = Watch(view.span if view.isVisible() else None, key, self._origin, is_full=True)
        else:
            watch = Watch(origin=self._scene_selection())
        if watch != self._watch and self._port is not None:
            self._watch = watch
            self._port.send(wire.WATCH, watch, newest_only=True)

    def _file_of(self, tab: Tab) -> str:
        return normal_path(self._names.get(tab) or tab.name)

    def _scene_selection(self) -> Origin | None:
        id = self._session.current
        return None if id is None else Origin(self._file_of(self._session.tab), id)

    def _on_chosen(self) -> None:
        self.changes.seal()
        self._origin, key = None, self.tree.view.selected
        if key is None or not key[1]:
            self.inspector.clear()
            self._mirror.session.mirror(None, {})
        self._ask()

    def _on_picked(self, key: Key | None) -> None:
        self.tree.view.selected, self._must_reveal = key, True
        self.tree.view.viewport().update()
        self._on_chosen()

    def _on_refused(self, answer: tuple[int, str]) -> None:
        self.changes.forget_refused(answer[0])
        self._window.report(f"The running game did not take the edit. {answer[1]}")

    def _on_scene_selected(self) -> None:
        if self._is_keeping or self._session.current is None:
            return self._ask()
        self._origin, self.tree.view.selected = self._scene_selection(), None
        return self.show_side(False)

    def _on_scene_changed(self) -> None:
        if is_typing():
            self._timer.start(_TYPING_PAUSE)
        elif not self._timer.isActive():
            self._timer.start(20)

    def _follow_scene(self) -> None:
        """Send the game what has changed in the scene in front. A prefab changes those that use it too."""
        session = self._session
        found: list[wire.Change | None] = []
        self._timer.stop()
        for tab in session.tabs if session.is_prefab else [session.tab]:
            now = session.outline if tab is session.tab else Outline(tab.document, session.read_prefab)
            before, self._followed[tab] = self._followed.get(tab, now), now
            if before is not now:
                found += differences(
                    before, now, self._file_of(tab), self._window.project.catalogue, self._rewired
                )
        changes = [change for change in found if change is not None]
        self._of_files.add(changes)
        if self._is_keeping:
            self._send_changes(wire.REMEMBER, changes)
        elif changes:
            self.changes.send(changes)
        if None in found and not self._has_said_next_play:
            self._has_said_next_play = True
            self._window.report(NEXT_PLAY, "note")

    def _keep(self, address: Address, value: Any) -> None:
        origin, session = self._origin, self._session
        if origin is None:
            return
        self._follow_scene()
        self._is_keeping = True
        try:
            if tab := next((each for each in session.tabs if self._file_of(each) == origin.file), None):
                session.switch(tab)
            else:
                self._window.documents.open(origin.file)
            if self._file_of(session.tab) != origin.file:
                return
            keys = {key for run in self.changes.done if run.address == address for key in run.keys}
            links = self._values["origins"]
            if [address.part, address.field] in self._values["mirrored"]:
                value = turned_round(value)
            change = partial(kept, id=origin.id, address=address, value=value, keys=keys, origins=links)
            if session.edit(f"Keep {address.field}", change):
                self._window.report(f"Kept {address.field} in {session.tab.name}.", "note")
            self._follow_scene()
        finally:
            self._is_keeping = False
