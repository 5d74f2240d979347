"""Unset fields show and start from what is in force, and users' text is shown as text."""
# ruff: noqa: F811

import json
import os
import sys

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction, QTextDocument
from PySide6.QtGui import Qt as GuiQt
from PySide6.QtWidgets import QLabel, QWidget
from support.art import sheet_data, write_sheet
from support.editor_game import editor, open_editor  # noqa: F401
from support.game_folders import write_folder

from tickwright.core.errors import ConfigError
from tickwright.editor.panels.thumbnails import _picture
from tickwright.editor.viewport.handles.table import collider_path
from tickwright.scene_files.model import ComponentData, EntityData, SceneDocument


def start(editor, *entities):
    for name, size in (("tall", (16, 48)), ("wide", (100, 7))):
        Image.new("RGB", size).save(editor.session.folder / f"art/{name}.png")
    made = [
        EntityData(str(at), components=tuple(ComponentData(kind, fields) for kind, fields in parts.items()))
        for at, parts in enumerate(entities)
    ]
    editor.session.start(SceneDocument(tuple(made)))
    editor.session.select(entity.id for entity in made)


TALL = {"Sprite": {"image": "art/tall.png"}}


@pytest.mark.parametrize(
    ("parts", "name", "axis", "expected"),
    [
        (TALL, "size", 0, (24, 48)),
        (TALL, "size", 1, (16, 24)),
        ({"Sprite": {"image": "art/wide.png"}}, "size", 0, (24, 7)),
        ({"Sprite": {"image": "art/tall.png", "region": [0, 0, 8, 9]}}, "size", 0, (24, 9)),
        ({"Sprite": {}}, "size", 0, (24, 32)),
        ({"Sprite": {"image": "art/gone.png"}}, "size", 0, (24, 32)),
        (TALL, "region", 3, (0, 0, 16, 24)),
        (TALL | {"ShadowCaster": {}}, "size", 0, (24, 48)),
        ({"HingeJoint": {}}, "limits", 1, (-180, 24)),
        ({"SliderJoint": {}}, "limits", 0, (24, 180)),
    ],
)
def test_typing_into_one_axis_of_an_unset_field_leaves_the_others(editor, qtbot, parts, name, axis, expected):
    start(editor, parts)
    qtbot.keyClicks(editor.inspector.cards[-1].form.rows[name].field.axes[axis].line, "24")
    assert editor.session.document.entities[0].components[-1].fields[name] == expected


def test_the_camera_starts_from_the_screen(editor, qtbot):
    width, height = editor.viewport.scene_view.preview.screen()
    for name in ("position", "bounds"):
        qtbot.keyClicks(editor.inspector.forms["camera"].rows[name].field.axes[0].line, "24")
    expected = {"position": (24, height / 2), "bounds": (24, 0, width, height)}
    assert editor.session.document.settings["camera"] == expected


def test_an_unset_size_shows_and_steps_from_the_image_and_retyping_keeps_the_other_axis(editor, qtbot):
    start(editor, TALL)
    field = editor.inspector.cards[0].form.rows["size"].field
    x, y = (axis.line for axis in field.axes)
    assert (x.placeholderText(), y.placeholderText()) == ("16", "48")
    qtbot.keyClick(y, Qt.Key.Key_Up)
    assert field.value == (16, 49)
    x.selectAll()
    qtbot.keyClick(x, Qt.Key.Key_Backspace)
    assert field.value is None
    qtbot.keyClicks(x, "24")
    assert field.value == (24, 49)


def test_each_of_several_entities_keeps_its_other_axis(editor, qtbot):
    start(editor, {"Sprite": {"size": {"y": 6, "x": 5}}}, {"Sprite": {"image": "art/wide.png"}}, TALL)
    qtbot.keyClicks(editor.inspector.cards[0].form.rows["size"].field.axes[0].line, "24")
    sizes = [entity.components[0].fields["size"] for entity in editor.session.document.entities]
    assert sizes == [(24, 6), (24, 7), (24, 48)]


def as_seen(tip):
    if not GuiQt.mightBeRichText(tip):
        return tip
    document = QTextDocument()
    document.setHtml(tip)
    return document.toPlainText()


@pytest.mark.parametrize("text", ["<b>x", "<img src=y>x", "&lt;x"])
def test_markup_in_a_game_is_shown_as_text(open_editor, tmp_path, qtbot, text):
    rule = {"name": text, "states": [text], "sensors": [{"type": text, text: text}]}
    parts = [{"type": text, text: text}, {"type": "Bricks", "rules": [rule]}, {"type": "own:Own"}]
    script = f"import tickwright as tw\nclass Own(tw.Script):\n    {text!r}\n"
    name = text if sys.platform != "win32" else "plain"
    scene = {"entities": [{"id": "a", "name": text, "prefab": f"prefabs/{name}.json", "components": parts}]}
    files = {"scenes/main.json": json.dumps(scene), f"prefabs/{name}.json": '{"entities": [{}]}'}
    window = open_editor(write_folder(tmp_path, files | {"scripts/own.py": script}))
    qtbot.waitUntil(lambda: window.project.catalogue.is_ready, timeout=60_000)
    window.session.select(["a"])
    window.inspector.adder.menu().aboutToShow.emit()
    window.report(text)
    window.console.flush()

    window.assets.filter.setText(".")
    tips = [each.toolTip() for kind in (QWidget, QAction) for each in window.findChildren(kind)]
    for model in (window.tree.rows, window.assets.files):
        tips += [model.index(at, 0).data(Qt.ItemDataRole.ToolTipRole) for at in range(model.rowCount())]
    marked = [tip for tip in tips if tip and "x" in tip and set(tip) & set("<&")]
    assert len(marked) >= 6 and all(text in as_seen(tip) for tip in marked)
    labels = [label for label in window.findChildren(QLabel) if text in label.text()]
    assert labels and all(label.textFormat() == Qt.TextFormat.PlainText for label in labels)
    assert window.console.view.toPlainText().endswith(text)
    assert window.inspector.cards[0].title.text().strip() == text.replace("&", "&&")


def test_a_sheets_thumbnail_is_its_first_frame(editor):
    write_sheet(sheet_data(), editor.session.folder / "art")
    first = editor.project.sheet("art/hero.json").frames[0]
    picture = _picture(editor.project, "art/hero.json", "sheet")
    assert picture.size().toTuple() == first.size
    assert picture.pixelColor(1, 1).toTuple() == tuple(first.pixels[1, 1])


@pytest.mark.skipif(sys.platform != "linux", reason="other systems refuse such names")
@pytest.mark.parametrize("name", [b"art/caf\xe9.png", b"scenes/\xff.json", b"scripts/\xff.py", b"\xe9/a.png"])
def test_a_file_whose_name_is_not_utf8_is_told_of(editor, name):
    editor.assets.filter.setText(".")
    folder, before = editor.session.folder, editor.assets.files.paths
    (file := folder / os.fsdecode(name)).parent.mkdir(exist_ok=True)
    file.write_bytes(b"{}")
    Image.new("RGB", (1, 1)).save(folder / "art/new.png")
    editor.project.library.refresh()
    assert editor.assets.files.paths == [*before, "art/new.png"]
    shown = name.decode(errors="backslashreplace")
    assert any(shown in issue.message for issue in editor.problems.issues)


def test_a_prefab_outside_the_game_folder_is_not_quoted(editor, tmp_path_factory):
    (file := tmp_path_factory.mktemp("outside") / "notes.txt").write_text("hunter2")
    with pytest.raises(ConfigError) as caught:
        editor.session.read_prefab(str(file))
    assert "notes.txt" in str(caught.value) and "hunter2" not in str(caught.value)


def test_a_collider_is_outlined_however_its_type_is_spelled():
    def outline(name):
        return collider_path(ComponentData(name, {"width": 8, "height": 20}))

    assert outline("capsule_collider") == outline("CapsuleCollider") != outline("BoxCollider")
    assert outline("Sprite") is None
