"""The sections of the inspector."""

from __future__ import annotations

from collections.abc import Callable
from functools import partial
from typing import Any

from PySide6.QtGui import QResizeEvent
from PySide6.QtWidgets import QFrame, QMenu, QWidget

from tickwright.editor.fields.compound import VectorField
from tickwright.editor.fields.form import Form, with_strays
from tickwright.editor.look import theme
from tickwright.editor.look.icons import icon, symbol_of
from tickwright.editor.look.widgets import (
    action,
    button,
    column,
    label,
    plain_caption,
    plain_tip,
    row,
    tool,
    with_menu,
)
from tickwright.editor.look.wrapping import few_lines_of
from tickwright.editor.model import parts
from tickwright.editor.model.project import Project
from tickwright.editor.regions.buttons import picker_buttons
from tickwright.editor.viewport.light_note import LightNote, has_light
from tickwright.fields.objects import FieldInfo
from tickwright.scene_files.types import Role


class Card(QFrame):
    """A title that folds what is below it."""

    def __init__(self, title: str, symbol: str, color: str = theme.MUTED) -> None:
        super().__init__()
        self.setObjectName("card")
        self.body = QWidget()
        self.title = tool(symbol, title, lambda: self.body.setVisible(self.body.isHidden()), f" {title}")
        self.title.setMinimumWidth(40)
        self._name = title
        self.title.setIcon(icon(symbol, color))
        self.title.setStyleSheet("QToolButton { font-weight: 600; padding: 2px 0 }")
        self.header = row(self.title, None)
        self.box = column(on=self.body)
        column(self.header, self.body, on=self).setContentsMargins(9, 5, 4, 7)

    def resizeEvent(self, event: QResizeEvent) -> None:
        lines = few_lines_of(self._name, self.title.font(), self.width() - 84)
        self.title.setText("\n".join(f" {plain_caption(line)}" for line in lines))


class PartCard(Card):
    """One component of the given entities, or one system when they are `[None]`."""

    def __init__(
        self, project: Project, ids: list[str | None], slot: parts.Slot, wire: Callable[[], object]
    ) -> None:
        role: Role = "system" if ids[-1] is None else "component"
        info = project.catalogue.find(slot.type, role)
        symbol = symbol_of(info.icon if info else "warning")
        super().__init__(slot.type.rpartition(":")[2], *symbol)
        self._project, self._session, self._ids, self.slot = project, project.session, ids, slot
        self.header.addWidget(with_menu(tool("more", f"More for {slot.type}"), self._fill))
        given = slot.fields_in(parts.shown(self._session.outline, ids[-1]))
        fields: tuple[FieldInfo, ...] = with_strays(info.fields if info else (), given)
        if info is None:
            why = project.catalogue.why_missing(slot.type, role)
            self.box.addWidget(label(f"{why} It is kept in the file.", "warning", wrap=True))
        else:
            self.title.setToolTip(plain_tip(info.summary or slot.type))
        self.form = Form(
            project, slot.type, [f for f in fields if f.name != "rules" or ":" in slot.type], self._set
        )
        if has_light(project, [slot.type]):
            self.box.addWidget(LightNote(project, self.body, is_narrow=True))
        self.box.addWidget(self.form)
        for name, opener in picker_buttons(project, ids, slot, info) if info else ():
            self.form.put_under(name, opener)
        if info and info.name == "Bricks":
            self.box.addWidget(button("Show its rules", wire, "bricks"))

    def refresh(self) -> None:
        outline, id = self._session.outline, self._ids[-1]
        own = parts.overridden(outline, id, self.slot)
        self.form.show_values(self.slot.fields_in(parts.shown(outline, id)), own)

    def _set(self, name: str, value: Any) -> None:
        ids = [id for id in self._ids if id is None or id in self._session.outline.entities]
        field = self.form.rows[name].field

        def values(id: str | None) -> dict[str, Any]:
            if not isinstance(field, VectorField) or not isinstance(value, tuple) or id == ids[-1]:
                return {name: value}
            old = self.slot.fields_in(parts.shown(self._session.outline, id)).lookup(name)
            old = old or self.form.rows[name].info.default
            if not isinstance(old, tuple) or len(old) != len(value):
                old = field.starting_value(id)
            # Each of several entities keeps its other axes.
            return {name: tuple((value if at == field.touched else old)[at] for at in range(len(value)))}

        change = partial(parts.set_fields, ids=ids, slot=self.slot, values=values)
        self._session.edit(f"Set {name}", change, merge=(*ids, self.slot, name))

    def _fill(self, menu: QMenu) -> None:
        edit, ids, slot = self._session.edit, self._ids, self.slot
        for text, by, symbol in (("Move up", -1, "up"), ("Move down", 1, "down")):
            action(
                menu,
                text,
                partial(edit, text, partial(parts.shift, id=ids[-1], slot=slot, by=by)),
                "",
                symbol,
            )
        removal = partial(parts.remove, ids=ids, slot=slot)
        action(menu, "Remove", partial(edit, f"Remove {slot.type}", removal), "", "delete")
