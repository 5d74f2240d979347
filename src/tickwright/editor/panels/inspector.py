"""The fields of the selected entities, or of the scene when there are none."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMenu, QScrollArea, QVBoxLayout, QWidget

from tickwright.editor.fields.compound import VectorField
from tickwright.editor.fields.form import Form, with_strays
from tickwright.editor.look import theme
from tickwright.editor.look.icons import symbol_of
from tickwright.editor.look.widgets import action, button, column, discard, label, plain_tip, row, with_menu
from tickwright.editor.model import edits, parts, starters
from tickwright.editor.model.commands import ASSETS_MIME, Commands, unpacked
from tickwright.editor.model.outline import Outline
from tickwright.editor.model.parts import UNSET
from tickwright.editor.model.project import Project
from tickwright.editor.panels.cameras import CameraCard, add_camera
from tickwright.editor.panels.cards import Card, PartCard
from tickwright.fields.checks import to_number
from tickwright.fields.frozen import Frozen
from tickwright.files.spelling import fold
from tickwright.game.edits import ENTITY_FIELDS
from tickwright.scene_files.cameras import cameras_in
from tickwright.scene_files.model import EntityData, SceneDocument
from tickwright.scene_files.types import SCENE_FIELDS, Role
from tickwright.time.clock import MAX_TIME_SCALE
from tickwright.world.catalogue import TypeInfo

_BLANK = EntityData("")
_NAMES = [field.name for field in ENTITY_FIELDS]


class Inspector(QScrollArea):
    """With several entities selected it shows the last, and edits what they all have."""

    bricks_wanted = Signal()
    script_wanted = Signal()
    file_wanted = Signal(str)

    def __init__(self, project: Project, commands: Commands, size_of: Callable[[str], Any]) -> None:
        super().__init__(widgetResizable=True)
        self._project, self._session = project, project.session
        self._commands, self._size_of = commands, size_of
        self.cards: list[PartCard] = []
        self.cameras: list[CameraCard] = []
        self.forms: dict[str, Form] = {}
        self._shape: object = None
        self._of_overrides: list[QWidget] = []
        self.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        self.setMinimumWidth(290)
        self.setWidget(body := QWidget())
        self._holder, self._page = column(on=body), QWidget(body)
        self.setAcceptDrops(True)
        self._session.changed.connect(self.refresh)
        self._session.selection_changed.connect(self.refresh)
        self._session.refused.connect(self.refresh)
        self._session.leaving.connect(self._commands.finish_renaming)
        project.catalogue.changed.connect(self.refresh)
        self.refresh()

    def refresh(self) -> None:
        """Widgets are made again only when the fields are others, so typing is never interrupted."""
        outline, id = self._session.outline, self._session.current
        ids: list[str | None] = [*self._session.selection] or [None]
        shown = parts.shown(outline, id)
        slots = [
            s for s in parts.slots(shown) if all(s.among(parts.shown(outline, e)) is not None for e in ids)
        ]
        prefab = outline.written[id.partition("/")[0]].prefab if id else ""
        shape = (
            ids,
            prefab,
            [self._layout_of(slot, id) for slot in slots],
            len(cameras_in(outline.document)),
        )
        if shape != self._shape:
            self._shape = shape
            self._build(ids, slots, prefab)
        for card in self.cards:
            card.refresh()
        if id is None:
            self.forms["scene"].show_values(outline.document.settings)
            for camera in self.cameras:
                camera.refresh()
            return
        instance = outline.written[id.partition("/")[0]]
        for each in self._of_overrides:
            each.setEnabled(bool(instance.components or instance.overrides))
        entity = edits.as_written(outline, id)
        values = {name: getattr(entity, name) for name in _NAMES} | {"name": outline.entities[id].name}
        own = None
        if id not in outline.written:
            override = edits.override_of(outline, id)
            own = Frozen({name: 1 for name in _NAMES if getattr(override, name, None) is not None})
        self.forms["entity"].show_values(
            Frozen({k: v for k, v in values.items() if v != getattr(_BLANK, k)}), own
        )

    def show_live(self, id: str | None, values: Mapping[str, Any] | None) -> None:
        is_mine = id is not None and id == self._session.current
        live = (values if is_mine else None) or {}
        self._gone.setVisible(is_mine and values is None)
        if "entity" in self.forms:
            self.forms["entity"].show_live(live)
        for card in self.cards:
            same = [p for p in live.get("components", ()) if fold(str(p.get("type"))) == fold(card.slot.type)]
            card.form.show_live(same[card.slot.nth] if card.slot.nth < len(same) else {})

    def _layout_of(self, slot: parts.Slot, id: str | None) -> object:
        catalogue = self._project.catalogue
        role: Role = "component" if id else "system"
        info = catalogue.find(slot.type, role)
        given = slot.fields_in(parts.shown(self._session.outline, id))
        fields = with_strays(info.fields if info else (), given)
        return slot, fields, info is None and catalogue.why_missing(slot.type, role)

    def _build(self, ids: list[str | None], slots: list[parts.Slot], prefab: str) -> None:
        discard(self._page)
        page = self._page = QWidget(self.widget())  # a change of parent would style every widget again
        box = column(on=page, margin=6, spacing=6)
        self._gone = label("It is no longer in the running game.", "warning")
        box.addWidget(self._gone)
        self._gone.hide()
        self.forms, self.cameras, self._of_overrides = {}, [], []
        if ids[-1] is None:
            self._section(box, "scene", Card("Scene", "scene"), SCENE_FIELDS[2:], self._set_setting)
            for index in range(len(cameras_in(self._session.document))):
                self.cameras.append(CameraCard(self._project, index))
                box.addWidget(self.cameras[-1])
            self.forms["camera"] = self.cameras[0].form
            box.addWidget(button("Add camera", partial(add_camera, self._project), "add"))
        else:
            if prefab:
                card = Card(prefab.rpartition("/")[2], "prefab", theme.PREFAB)
                opener = button("Open prefab", partial(self.file_wanted.emit, prefab))
                card.box.addLayout(row(opener, button("Unpack", self._commands.unpack)))
                apply, revert = button("Apply", self._commands.apply), button("Revert", self._commands.revert)
                apply.setToolTip("Make this instance's overrides the prefab's own values")
                revert.setToolTip("Drop the overrides")
                card.box.addLayout(row(apply, revert))
                self._of_overrides = [apply, revert]
                box.addWidget(card)
            card = Card("Entity" if len(ids) == 1 else f"{len(ids):,} entities", "entity")
            self._section(
                box, "entity", card, ENTITY_FIELDS, partial(self._set_attribute, self._session.selection)
            )
            self.forms["entity"].rows["name"].field.finished.connect(self._commands.finish_renaming)
        self.cards = [PartCard(self._project, ids, slot, self.bricks_wanted.emit) for slot in slots]
        for card in self.cards:
            box.addWidget(card)
        self.adder = button("Add component" if ids[-1] else "Add system", symbol="add")
        box.addWidget(with_menu(self.adder, self._offer))
        box.addStretch(1)
        self._holder.addWidget(page)
        page.show()

    def _section(self, box: QVBoxLayout, key: str, card: Card, fields: Any, setter: Any) -> None:
        self.forms[key] = Form(self._project, key + ":", fields, setter)
        card.box.addWidget(self.forms[key])
        box.addWidget(card)

    def _set_setting(self, name: str, value: Any) -> None:
        given = None if value is UNSET or value == "" else value
        self._session.edit(
            f"Set {name}", lambda o: o.document.with_setting(name, given), merge=("scene", name)
        )

    def _set_attribute(self, ids: tuple[str, ...], name: str, value: Any) -> None:
        field = self.forms["entity"].rows[name].field

        def value_for(outline: Outline, id: str) -> Any:
            if value is UNSET:
                return getattr(_BLANK, name) if id in outline.written else None
            if isinstance(field, VectorField):  # each entity keeps its other axis
                old = getattr(edits.as_written(outline, id), name)
                return tuple(value[at] if at == field.touched else old[at] for at in (0, 1))
            if name == "skipped_ticks" and not 0 <= value < 2**31:
                raise ValueError("Skipped ticks is a whole number from 0 up.")
            if name == "time_scale":
                return to_number(value, "Time scale", 0, MAX_TIME_SCALE)
            return value

        def change(outline: Outline) -> SceneDocument:
            return edits.change(outline, {id: {name: value_for(outline, id)} for id in ids})

        self._session.edit(f"Set {name}", change, merge=(*ids, name))

    def _offer(self, menu: QMenu) -> None:
        id = self._session.current
        present = {part.type for part in parts.shown(self._session.outline, id)}
        role: Role = "component" if id else "system"
        own, offered = self._project.catalogue.own[role], self._project.catalogue.offered(role).values()
        groups = {name: menu.addMenu(name) for name in dict.fromkeys(info.group for info in offered) if name}
        for info in offered:
            if info.name == next(iter(own), None):
                menu.addSeparator()
            home = groups.get(info.group, menu)
            item = action(home, info.name, partial(self.add, info), "", *symbol_of(info.icon))
            item.setToolTip(plain_tip(info.summary))
            item.setEnabled(not (info.name in present and info.is_single))
        if id or not own:
            menu.addSeparator()
        if id:
            action(menu, "New script...", self.script_wanted.emit, "", "script")
        elif not own:
            menu.addAction("Classes in scripts/ appear here").setEnabled(False)

    def add(self, info: TypeInfo) -> None:
        """Add a component to the selection, or a system to the scene."""
        id, outline = self._session.current, self._session.outline
        part = starters.new_component(info, self._size_of(id) if id else (32, 32))
        ids: list[str | None] = [*self._session.selection] or [None]
        if info.is_single:
            ids = [each for each in ids if parts.Slot(info.name).among(parts.shown(outline, each)) is None]
        step, merge = f"Add {info.name}", object()
        self._session.edit(step, partial(parts.add, ids=ids, part=part), merge=merge)
        if starters.is_widget(info.name):  # a position would offset it from its place
            empty = [each for each in ids if each in outline.written and not parts.shown(outline, each)]
            moves = {each: {"position": (0, 0)} for each in empty if not outline.entities[each].children}
            self._session.edit(step, partial(edits.change, changes=moves), merge=merge)
        if info.name == "Bricks":
            self.bricks_wanted.emit()

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(bool(self._session.current) and event.mimeData().hasFormat(ASSETS_MIME))

    def dragMoveEvent(self, event: Any) -> None:
        event.accept()

    def dropEvent(self, event: QDropEvent) -> None:
        event.accept()
        for path in unpacked(ASSETS_MIME, event.mimeData()):
            self._commands.give(self._session.current or "", path)
