"""Why a light shows nothing, and the button that mends it."""

from __future__ import annotations

from collections.abc import Iterable

from PySide6.QtWidgets import QFrame, QWidget

from tickwright.editor.look import theme
from tickwright.editor.look.widgets import button, column, label, picture, row
from tickwright.editor.model.project import Project
from tickwright.editor.viewport.shapes import ambient_of, type_below
from tickwright.graphics import Light

DUSK = "#505870"
_IN_SCENE = "This light shows nothing, because the scene's ambient light is white."
_IN_PREFAB = "This light will show in scenes whose ambient light is darker than white."


def has_light(project: Project, types: Iterable[str]) -> bool:
    return any(type_below(Light, project.catalogue.base_of(name)) for name in types)


class LightNote(QFrame):
    """Shows while the selected entity has a light and the scene is fully lit."""

    def __init__(self, project: Project, parent: QWidget, *, is_narrow: bool) -> None:
        super().__init__(parent)
        self._project, self._session = project, project.session
        self.setObjectName("banner")
        self.setStyleSheet("QFrame#banner { border-radius: 6px }")
        self.text = label(wrap=True)
        self.darken = button("Darken the ambient light", self._darken)
        if is_narrow:
            column(self.text, self.darken, on=self, margin=8, spacing=6)
        else:
            box = row(picture("light", theme.WARNING), self.text, self.darken, on=self, margin=6, spacing=8)
            box.setStretch(1, 1)
        for signal in (self._session.changed, self._session.selection_changed, project.catalogue.changed):
            signal.connect(self._refresh)
        self._refresh()

    def _refresh(self) -> None:
        session = self._session
        entity = session.outline.entities.get(session.current or "")
        is_lit = entity is not None and has_light(self._project, (part.type for part in entity.components))
        self.text.setText(_IN_PREFAB if session.is_prefab else _IN_SCENE)
        self.darken.setVisible(not session.is_prefab)
        self.setVisible(is_lit and ambient_of(session.document)[:3] == (255, 255, 255))

    def _darken(self) -> None:
        self._session.edit(
            "Darken the ambient light", lambda o: o.document.with_setting("ambient_light", DUSK)
        )
