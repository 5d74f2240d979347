"""The panels, worked off screen."""
# ruff: noqa: F811

import shutil
from pathlib import Path

import pytest
from PySide6.QtCore import QPoint, QPointF, Qt
from PySide6.QtGui import QDropEvent
from PySide6.QtWidgets import QColorDialog
from support.editor_game import editor, open_editor  # noqa: F401

from tickwright.core.vec2 import Vec2
from tickwright.editor.look.chooser import entries_of
from tickwright.editor.model.commands import ASSETS_MIME, ENTITIES_MIME, packed
from tickwright.editor.panels.console import places_in
from tickwright.editor.panels.source import editor_command
from tickwright.editor.texts.window import SourceWindow
from tickwright.scene_files.model import ComponentData, EntityData, SceneDocument
from tickwright.scene_files.types import engine_types

LEFT, NONE = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier


@pytest.fixture
def scene_view(editor):
    editor.viewport.scene_view.look(Vec2(200, 150), 1)
    return editor.viewport.scene_view


def spot(scene_view, x, y):
    return QPoint(*map(round, scene_view.to_widget(Vec2(x, y))))


def drag(qtbot, scene_view, *points, release=True):
    qtbot.mousePress(scene_view, LEFT, pos=spot(scene_view, *points[0]))
    for point in points[1:]:
        qtbot.mouseMove(scene_view, spot(scene_view, *point))
    if release:
        qtbot.mouseRelease(scene_view, LEFT, pos=spot(scene_view, *points[-1]))


def drop(widget, kind, item, at=None):
    data = packed(kind, [item])
    widget.dropEvent(QDropEvent(QPointF(at or QPoint()), Qt.DropAction.CopyAction, data, LEFT, NONE))


def choose(button, text):
    button.menu().aboutToShow.emit()
    next(entry for entry in entries_of(button.menu()) if entry.text == text).call()


def type_into(qtbot, field, text):
    field.line.selectAll()
    qtbot.keyClicks(field.line, text)
    qtbot.keyClick(field.line, Qt.Key.Key_Return)


def color_at(scene_view, x, y):
    image = scene_view.grab().toImage()
    return image.pixelColor(spot(scene_view, x, y) * image.devicePixelRatio()).name()


def test_a_drag_moves_the_picture_and_undoes_as_one(editor, scene_view, qtbot):
    scene_view.shows_grid = False
    assert color_at(scene_view, 90, 90) == "#ff0000"
    drag(qtbot, scene_view, (90, 90), (110, 95), (140, 140))
    assert editor.session.outline.entities["hero"].position == (150, 150)
    assert color_at(scene_view, 138, 138) == "#ff0000" != color_at(scene_view, 90, 90)
    editor.session.undo()
    assert not editor.session.is_dirty and color_at(scene_view, 88, 88) == "#ff0000"


def test_gizmos_snap_and_escape_gives_up(editor, scene_view, qtbot):
    session, scene_view.snaps = editor.session, True
    session.select(["hero"])
    drag(qtbot, scene_view, (150, 100), (175, 130))
    scene_view.tool = "scale"
    drag(qtbot, scene_view, (188, 100), (247, 100))
    scene_view.tool = "rotate"
    drag(qtbot, scene_view, (192, 100), (130, 160))
    hero = session.outline.entities["hero"]
    assert (hero.position, hero.scale, hero.rotation) == ((128, 100), (2, 1), 90)
    drag(qtbot, scene_view, (192, 100), (150, 20), release=False)
    qtbot.keyClick(scene_view, Qt.Key.Key_Escape)
    qtbot.mouseRelease(scene_view, LEFT)
    assert session.outline.entities["hero"].rotation == 90 and len(session.history.done) == 3


def test_box_select_nudge_copy_and_delete(editor, scene_view, qtbot):
    session = editor.session
    drag(qtbot, scene_view, (50, 70), (350, 130))
    assert session.selection == ("hero", "rock") and len(editor.tree.view.selectedIndexes()) == 2
    for _ in range(3):
        qtbot.keyClick(scene_view, Qt.Key.Key_Right)
    assert session.outline.entities["rock"].position == (303, 100) and len(session.history.done) == 1
    editor.commands.cut()
    editor.commands.paste()
    editor.commands.duplicate()
    assert [e.name for e in session.document.entities] == ["", "hero", "hero", "rock", "rock"]
    assert len(session.outline.written) == 7


def test_files_are_dropped_on_the_stage_the_tree_and_fields(editor, scene_view):
    session, tree = editor.session, editor.tree
    drop(scene_view, ASSETS_MIME, "art/leaf.png", spot(scene_view, 40, 250))
    drop(scene_view, ASSETS_MIME, "prefabs/lamp.json", spot(scene_view, 80, 250))
    leaf, lamp = session.document.entities[-2:]
    assert (leaf.position, leaf.components[0].fields, lamp.prefab) == (
        (40, 250),
        {"image": "art/leaf.png"},
        "prefabs/lamp.json",
    )
    drop(tree.view, ASSETS_MIME, "art/leaf.png", tree.view.visualRect(tree.rows.index_of("rock")).center())
    assert session.outline.entities["rock"].components[0].fields["image"] == "art/leaf.png"
    session.select([])
    drop(editor.inspector.forms["camera"].rows["follow"].field, ENTITIES_MIME, "hat")
    assert session.document.settings["camera"] == {"follow": {"entity": "hat"}}


def test_the_tree_filters_renames_and_reparents(editor):
    tree = editor.tree
    tree.filter.setText("HAT")
    assert tree.rows.ids[1:] == ["hero", "hat"]
    tree.rows.setData(tree.rows.index_of("hat"), "that")
    tree.filter.clear()
    drop(tree.view, ENTITIES_MIME, "hat", tree.view.visualRect(tree.rows.index_of("rock")).center())
    assert editor.session.outline.entities["rock"].children[0].name == "that"


def test_an_edit_among_3000_entities_rebuilds_neither_tree_nor_picture(editor, scene_view, qtbot):
    part = ComponentData("Sprite")
    editor.session.start(SceneDocument(tuple(EntityData(str(n), components=(part,)) for n in range(3000))))
    scene_view.preview.sync()
    last = scene_view.preview._made["2999"][2]
    with qtbot.assertNotEmitted(editor.tree.rows.modelReset):
        editor.commands.rename("7", "seven")
    scene_view.preview.sync()
    assert editor.tree.rows.index(7, 0).data() == "seven" and last.is_alive


def test_typing_is_one_step_and_bad_text_is_none(editor, qtbot):
    session = editor.session
    session.select(["hero", "rock"])
    type_into(qtbot, editor.inspector.forms["entity"].rows["position"].field.axes[1], "-12.5")
    type_into(qtbot, editor.inspector.cards[0].form.rows["opacity"].field, "nan")
    assert [e.position for e in session.document.entities[:2]] == [(100, -12.5), (300, -12.5)]
    assert len(session.history.done) == 1


def test_every_component_and_brick_can_be_added(editor):
    session = editor.session
    for name, info in engine_types().items():
        session.select(["hat"])
        editor.inspector.add(info)
        assert editor.inspector.cards[0].slot.type == name
        editor.viewport.scene_view.preview.sync()
        session.undo()
    editor.bricks.add_rule()
    for family in ("sensors", "actuators"):
        for name, info in engine_types(family.removesuffix("s")).items():
            choose(editor.bricks.cards[0].adders[family], name)
            (card,) = editor.bricks.cards[0].bricks[family]
            assert list(card.form.rows if card.form else ()) == [field.name for field in info.fields]
            session.undo()


def test_a_cancelled_colour_leaves_no_trace(editor):
    field = editor.inspector.forms["scene"].rows["ambient_light"].field
    field.swatch.click()
    dialog = field.findChild(QColorDialog)
    dialog.setCurrentColor("#102030")
    assert editor.session.document.settings["ambient_light"] == "#102030"
    dialog.reject()
    assert not editor.session.is_dirty and field.line.text() == "#ffffff"


def test_lists_and_properties(editor, qtbot):
    editor.session.select(["hat"])
    editor.bricks.add_rule()
    field = editor.bricks.form.rows["properties"].field
    field.adder.click()
    _, name, value = field.rows[0]
    name.selectAll()
    qtbot.keyClicks(name, "lives")
    qtbot.keyClick(name, Qt.Key.Key_Return)
    type_into(qtbot, value, "3")
    assert editor.session.outline.entities["hat"].components[0].fields["properties"] == {"lives": 3}


def test_bricks_say_what_is_wrong_and_light_up(editor, qtbot):
    editor.session.select(["hero"])
    editor.bricks.add_rule()
    choose(editor.bricks.cards[0].bricks["controller"][0].button, "Expression")
    (card,) = editor.bricks.cards[0].bricks["controller"]
    type_into(qtbot, card.form.rows["expression"].field, "1 +")
    assert card.mistake.isVisibleTo(card)
    type_into(qtbot, card.form.rows["expression"].field, "x > 1")
    assert not card.mistake.text()
    editor.show_activity("hero", [[True, [], True, []]])
    editor.show_live_values(
        "hero", {"position": [5.25, 6], "components": [{"type": "Bricks", "state": "won"}]}
    )
    assert card.is_lit and "won" in editor.bricks.live.text()
    assert editor.inspector.forms["entity"].rows["position"].note.text() == "now 5.25, 6"
    editor.show_activity(None)
    assert not card.is_lit


def test_what_is_unknown_is_shown_reported_and_kept(editor, qtbot):
    qtbot.waitUntil(lambda: any("Gizmo" in each.message for each in editor.problems.issues), timeout=60_000)
    editor.problems._follow(editor.problems.view.findItems("Gizmo", Qt.MatchFlag.MatchContains)[0])
    assert editor.inspector.cards[1].form.rows["teeth"].field.value == 3
    editor.commands.rename("rock", "stone")
    editor.documents.save()
    text = editor.session.store.file.read_text()
    assert all(kept in text for kept in ('"teeth": 3', '"mood": "kept"', "Typed by hand."))


def test_console_links_lead_to_the_line(editor, monkeypatch, qtbot):
    for name in ("TICKWRIGHT_EDITOR", "VISUAL", "EDITOR"):
        monkeypatch.delenv(name, raising=False)
    folder = editor.session.folder
    (file := folder / "my script.py").write_text("one\ntwo\n")
    assert [found[2:] for found in places_in("at my script.py:2 and gone.py:3", folder)] == [(file, 2)]
    editor.console.write(f'  File "{file}", line 2, in <b>', "error")
    editor.console.flush()
    assert editor.console.view.toPlainText().endswith("in <b>")
    editor.show_panel(editor.console)
    view = editor.console.view
    link = view.document().find("File ")
    link.setPosition(link.position() + 4)
    qtbot.mouseClick(view.viewport(), LEFT, pos=view.cursorRect(link).center())
    assert editor.findChild(SourceWindow).text.textCursor().block().text().endswith("two")
    monkeypatch.setenv("VISUAL", "code")
    assert editor_command(file, 2) == ["code", "--goto", f"{file}:2"]


@pytest.mark.parametrize("junk", ["x", -1e300, [[1], {"a": None}], {"x": "1"}, True])
def test_values_that_cannot_be_meant_are_shown_and_kept(editor, scene_view, junk):
    def filled(info):
        return {field.name: junk for field in info.fields}

    rule = {
        "sensors": [{"type": "Property", **filled(engine_types("sensor")["Property"])}, junk],
        "name": junk,
    }
    kinds = [engine_types()[name] for name in ("Sprite", "ParticleEmitter", "PolygonCollider", "WeldJoint")]
    parts = [ComponentData(info.name, filled(info)) for info in kinds]
    parts.append(ComponentData("Bricks", {"rules": [rule | {"controller": junk}, junk], "properties": junk}))
    document = SceneDocument((EntityData("odd", scale=(0, 1e300), components=tuple(parts)),))
    for name in ("camera", "map", "ambient_light"):
        document = document.with_setting(name, junk)
    editor.session.start(document)
    editor.session.select(["odd"])
    scene_view.frame_selection()
    editor.grab()
    assert any(row.note.text() for row in editor.inspector.cards[0].form.rows.values())
    assert editor.bricks.cards[0].bricks["controller"][0].mistake.text() and not editor.session.is_dirty


def test_the_map_and_the_lighting_are_drawn(editor, scene_view):
    shutil.copytree(Path(__file__).parents[2] / "docs/sample/maps", editor.session.folder / "maps")
    editor.project.library.refresh()
    scene_view.shows_grid = False
    bare = color_at(scene_view, 20, 20)
    editor.commands.drop(["maps/meadow.tmx"])
    assert color_at(scene_view, 20, 20) != bare
    editor.inspector.forms["scene"].rows["ambient_light"].field.commit("#000000")
    assert color_at(scene_view, 90, 90) == "#000000"
