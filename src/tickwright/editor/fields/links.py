"""Editors for fields that name a file or an entity. Both take drops."""

from __future__ import annotations

from functools import partial
from typing import Any

from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QMenu

from tickwright.editor.fields.base import FieldContext, FieldEditor, as_text
from tickwright.editor.fields.plain import TextField
from tickwright.editor.look import theme
from tickwright.editor.look.chooser import Entry, add_chooser
from tickwright.editor.look.combo import Combo
from tickwright.editor.look.icons import icon
from tickwright.editor.look.widgets import row, tool, with_menu
from tickwright.editor.model.commands import ASSETS_MIME, ENTITIES_MIME, unpacked
from tickwright.editor.model.project import file_kinds
from tickwright.fields.frozen import freeze
from tickwright.scene_files.model import reference_in


class PathField(TextField):
    def __init__(self, optional: bool, asset: str, place: FieldContext) -> None:
        self._library, self._kinds = place.project.library, file_kinds(asset or place.name)
        super().__init__(optional, partial(self._library.paths, *self._kinds))
        self.line.setPlaceholderText("drop a file")
        self.button = with_menu(tool("folder", "Choose a file"), self._list)
        self.box.addWidget(self.button)
        self.setAcceptDrops(True)

    def parse(self, text: str) -> Any:
        return text.replace("\\", "/")

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        paths = unpacked(ASSETS_MIME, event.mimeData())
        event.setAccepted(len(paths) == 1 and self._library.kind_of(paths[0]) in self._kinds)

    def dropEvent(self, event: QDropEvent) -> None:
        event.accept()
        self.commit(unpacked(ASSETS_MIME, event.mimeData())[0])

    def _list(self, menu: QMenu) -> None:
        none = Entry("None", partial(self.commit, None if self.optional else ""), icon("close", theme.MUTED))
        paths, symbol = self._library.paths(*self._kinds), icon("file", theme.MUTED)
        entries = [none, *(Entry(path, partial(self.commit, path), symbol) for path in paths)]
        add_chooser(menu, entries, paths.index(self.value) + 1 if self.value in paths else 0)


class _EntityList(Combo):
    def __init__(self, field: EntityField) -> None:
        super().__init__()
        self._field = field

    def showPopup(self) -> None:
        self._field.list_all()
        super().showPopup()


class EntityField(FieldEditor):
    """A list of the scene's entities. It is filled only when it opens, as there may be thousands."""

    def __init__(self, place: FieldContext) -> None:
        super().__init__()
        self._session = place.project.session
        self._ids: list[str | None] = []
        self.box = _EntityList(self)
        self.box.activated.connect(lambda at: self._choose(self._ids[at]))
        self.setAcceptDrops(True)
        self.setFocusProxy(self.box)
        row(self.box, on=self)

    def set_value(self, value: Any) -> None:
        self.value = value
        self.display(value)  # the entity may have been renamed

    def display(self, value: Any) -> None:
        id, outline = reference_in(value), self._session.outline
        self._ids = [id]
        self.box.clear()
        if id is None:
            self.box.addItem("none" if value is None else as_text(value))
        else:
            self.box.addItem(outline.name_of(id) if id in outline.entities else f"missing: {id}")

    def list_all(self) -> None:
        outline, id = self._session.outline, reference_in(self.value)
        self._ids = [None, *outline.entities]
        self.box.clear()
        self.box.addItems(["none", *map(outline.name_of, outline.entities)])
        self.box.setCurrentIndex(self._ids.index(id) if id in self._ids else 0)

    def dragEnterEvent(self, event: QDragEnterEvent) -> None:
        event.setAccepted(len(unpacked(ENTITIES_MIME, event.mimeData())) == 1)

    def dropEvent(self, event: QDropEvent) -> None:
        event.accept()
        self._choose(unpacked(ENTITIES_MIME, event.mimeData())[0])

    def _choose(self, id: str | None) -> None:
        self.commit(None if id is None else freeze({"entity": id}))
