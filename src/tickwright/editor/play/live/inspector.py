"""The fields of one entity of the running game."""

from __future__ import annotations

import json
from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from PySide6.QtCore import Qt, Signal
from PySide6.QtWidgets import QApplication, QLabel, QLineEdit, QScrollArea, QVBoxLayout, QWidget

from tickwright.editor.fields.base import as_text
from tickwright.editor.fields.compound import VectorField
from tickwright.editor.fields.form import Form, Row
from tickwright.editor.look import theme
from tickwright.editor.look.icons import icon, symbol_of
from tickwright.editor.look.widgets import button, column, discard, label, row
from tickwright.editor.model.catalogue import kind_from
from tickwright.editor.model.parts import UNSET
from tickwright.editor.panels.cards import Card
from tickwright.editor.play.live.mirror import Mirror
from tickwright.editor.play.live.sender import Address, Sender, changed_keys
from tickwright.editor.play.live.wire import Key
from tickwright.fields.frozen import Frozen
from tickwright.fields.objects import FieldInfo
from tickwright.game.edits import ENTITY_FIELDS

NOTHING = "Select an entity in the live tree, or pause and click one in the game."
GONE = "It is no longer in the running game."
KEEP = "Keep this value in the scene"


def is_in_use(widget: QWidget) -> bool:
    """Tell whether the user is typing in a widget, or choosing from a list."""
    focus = QApplication.focusWidget()
    is_typed_in = isinstance(focus, QLineEdit) and widget.isAncestorOf(focus)
    return is_typed_in or QApplication.activePopupWidget() is not None


def _shown(value: Any) -> Any:
    """Return JSON data frozen, and without the noise of numbers that were kept in 32 bits."""
    if isinstance(value, list):
        return tuple(map(_shown, value))
    if isinstance(value, dict):
        return Frozen({key: _shown(item) for key, item in value.items()})
    return float(f"{value:.7g}") if isinstance(value, float) and abs(value) < 1e6 else value


class LiveInspector(QWidget):
    """`keep` is given a field and its value, when that is to go into the scene."""

    bricks_wanted = Signal()

    def __init__(self, mirror: Mirror, sender: Sender, keep: Callable[[Address, Any], object]) -> None:
        super().__init__()
        self._mirror, self._sender, self._keep = mirror, sender, keep
        self.rows: dict[Address, Row] = {}
        self.others: dict[tuple[int, str], QLabel] = {}
        self._forms: dict[tuple[str, int], Form] = {}
        self._values: dict[Address, Any] = {}
        """What each field showed before its last edit."""
        self._shape: object = None
        self.title, self.place = label("", "heading", wrap=True), label("", "muted", wrap=True)
        self.state = label("", "live", wrap=True)
        self.hint = label(NOTHING, "muted", wrap=True)
        self.hint.setAlignment(Qt.AlignmentFlag.AlignCenter)
        self.hint.setMargin(24)
        self._header = QWidget()
        column(self.title, self.place, self.state, on=self._header, spacing=2).setContentsMargins(12, 8, 8, 2)
        area = QScrollArea(widgetResizable=True)
        area.setHorizontalScrollBarPolicy(Qt.ScrollBarPolicy.ScrollBarAlwaysOff)
        area.setFocusPolicy(Qt.FocusPolicy.NoFocus)
        area.setWidget(body := QWidget())
        self._holder, self._page = column(on=body), QWidget(body)
        column(self._header, self.hint, area, on=self, spacing=0).setStretch(2, 1)
        self.clear()

    def clear(self) -> None:
        self._shape, self.rows, self.others = None, {}, {}
        self._page.hide()
        self._header.hide()
        self.hint.show()

    def show_gone(self) -> None:
        """Leave the last values to be read."""
        if self._shape is None:
            self.title.clear()
            self.place.clear()
        self._header.show()
        self.hint.hide()
        self._page.setEnabled(False)
        self._say(GONE, theme.WARNING)

    def show_entity(self, key: Key, values: Mapping[str, Any], done: int) -> None:
        """`done` is the serial of the last change that the values include."""
        if QApplication.activePopupWidget() is not None:  # a list that is open must hold still
            return
        parts = values["components"]
        shape = key, [(part["type"], part["kinds"], [*part["values"]], [*part["others"]]) for part in parts]
        if shape != self._shape and not (
            self.rows and key == next(iter(self.rows)).entity and is_in_use(self)
        ):
            self._shape = shape
            self._build(key, parts)
        origin = values["origin"]
        self.title.setText(values["title"])
        self.place.setText(f"#{key[1]}, " + (f"from {origin[0]}" if origin else "spawned while playing"))
        self._say("Changes here last only for this play.", theme.GOOD)
        self._page.setEnabled(True)
        now = {("", 0): values} | dict(zip(_slots(parts), (part["values"] for part in parts), strict=True))
        for at, part in enumerate(parts):
            for name in part["others"].keys() & {name for place, name in self.others if place == at}:
                self.others[at, name].setText(as_text(part["others"][name])[:200])
        busy = {run.address for run in self._sender.unanswered(done)}
        edited = {run.address for run in self._sender.done if origin}
        for slot, form in self._forms.items():
            addresses = [Address(key, *slot, name) for name in form.rows if name in now.get(slot, ())]
            for each in addresses:
                self._values[each] = self._to_show(each, _shown(now[slot][each.field]), each in busy)
            shown = Frozen({each.field: self._values[each] for each in addresses})
            form.show_values(shown, Frozen({each.field: 1 for each in addresses if each in edited}))

    def _say(self, text: str, color: str) -> None:
        if text != self.state.text():
            self.state.setText(text)
            self.state.setStyleSheet(f"color: {color}")

    def _to_show(self, address: Address, value: Any, is_busy: bool) -> Any:
        """Return the game's value, with the user's in its place where they are at work."""
        field = self.rows[address].field
        if isinstance(field, VectorField) and isinstance(value, tuple) and isinstance(field.value, tuple):
            return tuple(
                field.value[at] if is_in_use(axis) or (is_busy and at == field.touched) else new
                for at, (axis, new) in enumerate(zip(field.axes, value, strict=False))
            )
        return field.value if (is_busy or is_in_use(field)) and address in self._values else value

    def _set(self, key: Key, part: str, nth: int, name: str, value: Any) -> None:
        address = Address(key, part, nth, name)
        if address not in self.rows:
            return
        field = self.rows[address].field
        if value is UNSET:
            self._keep(address, field.value)
            return
        before, self._values[address] = self._values.get(address), value
        is_axis = isinstance(field, VectorField) and None not in (before, value)
        keys = (field.touched,) if is_axis and isinstance(field, VectorField) else changed_keys(before, value)
        if keys or not isinstance(value, dict) or value != before:
            self._sender.offer(address, before, value, keys)

    def _build(self, key: Key, parts: list[dict[str, Any]]) -> None:
        discard(self._page)
        page = self._page = QWidget(self._holder.parentWidget())
        box = column(on=page, margin=6, spacing=6)
        self.rows, self.others, self._forms, self._values = {}, {}, {}, {}
        box.addWidget(self._card(Card("Entity", "entity"), "entity:", key, ("", 0), [*ENTITY_FIELDS]))
        for at, (part, slot) in enumerate(zip(parts, _slots(parts), strict=True)):
            kinds = json.loads(part["kinds"])
            fields = [FieldInfo(name, kind_from(kind)) for name, kind in kinds if name in part["values"]]
            card = self._card(Card(slot[0], *symbol_of(part["icon"])), part["type"], key, slot, fields)
            for name in part["others"]:
                self.others[at, name] = _read_only(card.box, name)
            if part["type"] == "Bricks":
                card.box.addWidget(button("Show its rules", self.bricks_wanted.emit, "bricks"))
            box.addWidget(card)
        box.addStretch(1)
        self._holder.addWidget(page)
        for widget in (page, self._header):
            widget.show()
        self.hint.hide()

    def _card(self, card: Card, owner: str, key: Key, slot: tuple[str, int], fields: list[FieldInfo]) -> Card:
        form = self._forms[slot] = Form(self._mirror, owner, fields, partial(self._set, key, *slot))
        card.box.addWidget(form)
        for name, line in form.rows.items():
            self.rows[Address(key, *slot, name)] = line
            line.reset.setIcon(icon("save", theme.GOOD))  # a live value has no default to go back to
            line.reset.setToolTip(KEEP)
            line.reset.setAccessibleName(KEEP)
            line.reset.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        return card


def _slots(parts: list[dict[str, Any]]) -> list[tuple[str, int]]:
    names = [part["type"].rpartition(":")[2] for part in parts]
    return [(name, names[:at].count(name)) for at, name in enumerate(names)]


def _read_only(box: QVBoxLayout, name: str) -> QLabel:
    caption, value = label(name.replace("_", " ").capitalize(), "field", wrap=True), label(wrap=True)
    caption.setFixedWidth(104)
    caption.setToolTip("Only shown: it is no field of a type that a scene file can hold")
    line = row(caption, value, spacing=3)
    line.setStretch(1, 1)
    box.addLayout(line)
    return value
