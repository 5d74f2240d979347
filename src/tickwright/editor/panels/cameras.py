"""The inspector's cards for a scene's cameras."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

from tickwright.editor.fields.form import Form
from tickwright.editor.look.widgets import tool
from tickwright.editor.model.parts import UNSET
from tickwright.editor.model.project import Project
from tickwright.editor.panels.cards import Card
from tickwright.fields.frozen import Frozen
from tickwright.scene_files.cameras import ADDED_CAMERA_FIELDS, CAMERA_FIELDS, cameras_in
from tickwright.scene_files.model import SceneDocument

_NEW = Frozen({"viewport": (0.75, 0, 0.25, 0.25)})


class CameraCard(Card):
    """The scene's own camera if `index` is 0, or else one that the file adds."""

    def __init__(self, project: Project, index: int) -> None:
        super().__init__(f"Camera {index + 1}" if index else "Camera", "camera")
        self._project, self._index = project, index
        self.form = Form(project, "camera:", ADDED_CAMERA_FIELDS if index else CAMERA_FIELDS, self._set)
        self.box.addWidget(self.form)
        if index:
            self.header.addWidget(tool("delete", f"Remove camera {index + 1}", self.remove))

    def refresh(self) -> None:
        self.form.show_values(cameras_in(self._project.session.document)[self._index])

    def remove(self) -> None:
        _edit(self._project, "Remove camera", lambda cameras: cameras.pop(self._index))

    def _set(self, name: str, value: Any) -> None:
        def change(cameras: list[Frozen]) -> None:
            old = cameras[self._index]
            if name == "size" and "size" not in old and old.get("viewport") == _NEW["viewport"]:
                old = old.without("viewport")  # the corner of the screen would be a corner of the image
            cameras[self._index] = (
                old.without(name) if value is UNSET or value is None else old.with_item(name, value)
            )

        _edit(self._project, f"Set {name}", change, merge=("camera", self._index, name))


def add_camera(project: Project) -> None:
    _edit(project, "Add camera", lambda cameras: cameras.append(_NEW))


def _edit(project: Project, text: str, change: Callable[[list[Frozen]], object], **options: Any) -> None:
    def changed(document: SceneDocument) -> SceneDocument:
        before, cameras = cameras_in(document), cameras_in(document)
        change(cameras)
        if cameras[0] != before[0]:
            document = document.with_setting("camera", cameras[0] or None)
        return (
            document if cameras[1:] == before[1:] else document.with_setting("cameras", cameras[1:] or None)
        )

    project.session.edit(text, lambda outline: changed(outline.document), **options)
