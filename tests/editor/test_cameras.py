# ruff: noqa: F811

from PySide6.QtWidgets import QPushButton
from support.editor_game import editor, open_editor  # noqa: F401

from tickwright.editor.model import edits
from tickwright.editor.viewport.shapes import camera_frames
from tickwright.scene_files.model import EntityData, SceneDocument


def test_a_camera_is_added_edited_outlined_and_removed(editor, qtbot):
    session, inspector = editor.session, editor.inspector
    screen = editor.viewport.scene_view.preview.screen()
    next(each for each in inspector.findChildren(QPushButton) if "Add camera" in each.text()).click()
    inspector.cameras[1].form.rows["zoom"].field.line.selectAll()
    qtbot.keyClicks(inspector.cameras[1].form.rows["zoom"].field.line, "2")
    assert session.document.settings["cameras"] == ({"viewport": (0.75, 0, 0.25, 0.25), "zoom": 2},)
    widths = [frame.boundingRect().width() for frame, _ in camera_frames(session.outline, screen)]
    assert widths == [screen.x, screen.x / 8]
    inspector.cameras[1].remove()
    assert "cameras" not in session.document.settings and len(inspector.cameras) == 1


def test_an_added_camera_keeps_its_entity_when_ids_change():
    document = SceneDocument((EntityData("old"),)).with_setting("cameras", [{"follow": {"entity": "old"}}])
    assert edits._renamed(document, {"old": "new"}).settings["cameras"] == ({"follow": {"entity": "new"}},)
