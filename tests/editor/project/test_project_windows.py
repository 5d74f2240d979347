"""The windows of settings, bindings and scripts, worked with keys and clicks."""
# ruff: noqa: F811

import codecs
import dataclasses

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtGui import QAction
from support.editor_game import SETTINGS, editor, open_editor  # noqa: F401
from support.gamepads import VirtualPad, sdl  # noqa: F401
from support.linked_game import contents, no_inspection, project  # noqa: F401

import tickwright as tw
from tickwright.analyzer.check import check_folder
from tickwright.editor.model.game_settings import saves_left_under
from tickwright.editor.model.mending.renames import Renames
from tickwright.editor.model.new_script import make_script, script_name
from tickwright.editor.play.mode import PlayMode
from tickwright.editor.project.capture import Capture
from tickwright.editor.project.script_dialog import ScriptDialog
from tickwright.folder.game_folder import read_identity, read_input_profile, read_settings
from tickwright.input.events import GamepadAxisMoved, GamepadButtonChanged
from tickwright.ui.gamepads import GamepadPoller

pytestmark = pytest.mark.usefixtures("no_inspection")
B, KEY, LEFT = tw.Binding, Qt.Key, Qt.MouseButton.LeftButton


def enter(qtbot, line, text):
    line.selectAll()
    qtbot.keyClick(line, KEY.Key_Delete)
    qtbot.keyClicks(line, text)
    qtbot.keyClick(line, KEY.Key_Return)


def choose(button, text):
    button.menu().aboutToShow.emit()
    next(item for item in button.menu().findChildren(QAction) if item.text() == text).trigger()


def test_settings_are_written_refused_reset_and_undone(editor, qtbot):
    folder, first = editor.project.folder, contents(editor.project.folder)
    (window := editor.project_menu.settings).show()
    rows, file = window.rows, folder / "config/game.json"
    assert len(rows) == len(dataclasses.fields(tw.Settings)) + len(dataclasses.fields(tw.View))

    enter(qtbot, rows["clearColor",].field.line, "navy")
    assert file.read_text() == SETTINGS.replace('json"', 'json",\n  "clearColor": "#000080"')
    assert editor.viewport.scene_view.preview.game.settings.clear_color == "#000080"
    rows["clearColor",].reset.click()
    assert file.read_text() == SETTINGS and rows["clearColor",].field.line.text() == "#0E0F12"

    for key, text, cause in [
        ("fixedUpdateRate", "0", "from 1 to 10000"),
        ("windowWidth", "1.5", "whole number"),
        ("clearColor", "navvy", "a colour"),
        ("physicsSubsteps", "many", '"auto" or a whole number'),
        ("startScene", "scenes/gone.json", "no file"),
        ("startScene", "gone:build", "no module"),
        ("startScene", "art/leaf.png", "not a scene or a map"),
        ("startScene", "config/game.json", "not a scene or a map"),
        ("inputProfile", "scenes/main.json", "not a file of input actions"),
        ("inputProfile", "keys.json", "no such file"),
        ("startScene", (folder / "scenes/main.json").as_posix(), ""),
    ]:
        enter(qtbot, rows[key,].field.line, text)
        assert cause in rows[key,].mistake.text() and file.read_text() == SETTINGS
    rows["plugins",].field.adder.click()
    enter(qtbot, rows["plugins",].field.rows[0][2].line, "not_a_package")
    assert "not installed" in rows["plugins",].mistake.text() and file.read_text() == SETTINGS

    rows["view",].field.box.click()
    enter(qtbot, rows["view", "width"].field.line, "320")
    enter(qtbot, rows["maxFramesPerSecond",].field.line, "30")
    enter(qtbot, rows["maxFramesPerSecond",].field.line, "0")
    rows["vSync",].field.box.click()
    window.icon.choose("art/leaf.png")
    settings = read_settings(folder)
    assert (settings.view, settings.vsync, settings.max_frames_per_second) == (tw.View(320, 720), False, 0)
    with Image.open(folder / "icon.png") as icon:
        assert icon.size == (8, 8)

    saves = read_identity(folder).folder
    editor.answers.next = ["Cancel", "Keep the saves", "Cancel"]
    for key, text, title in [("title", "Owl", "Moth"), ("title", "Owl", "Owl"), ("id", "other", "Owl")]:
        enter(qtbot, rows[key,].field.line, text)
        assert (read_settings(folder).title, read_identity(folder).folder) == (title, saves)
    assert not editor.answers.next and rows["id",].field.line.text() == "Moth"

    while editor.session.history.done:
        editor.session.undo()
    assert contents(folder) == first and rows["title",].field.line.text() == "Moth"

    theirs = '{"mine": 1, /* c */ "Window_Width": -4,\r\n"title": "Moth"}'
    file.write_bytes(codecs.BOM_UTF16_LE + theirs.encode("utf-16-le"))
    editor.project.library.refresh()
    assert "-4" in rows["windowWidth",].mistake.text()
    file.write_bytes(codecs.BOM_UTF16_LE + theirs.replace("1", "2").encode("utf-16-le"))
    enter(qtbot, rows["windowWidth",].field.line, "800")
    assert file.read_bytes().decode("utf-16") == theirs.replace("1", "2").replace("-4", "800")
    file.write_text("{title")
    rows["vSync",].field.box.click()
    assert file.read_text() == "{title" and "line 1" in window.message.text() and not window.body.isEnabled()


@pytest.mark.parametrize(
    ("old", "new", "name"),
    [
        ({}, {"title": "A"}, ""),
        ({"title": "A"}, {"title": "A", "id": "x"}, ""),
        ({"title": "A", "id": "x"}, {"title": "B", "id": "x"}, ""),
        ({"title": "A", "id": "A"}, {"title": "A"}, ""),
        ({"Title": "A"}, {}, "A"),
        ({"title": "A", "id": "x"}, {"title": "A"}, "x"),
        ({"title": "A", "id": "A"}, {"title": "A", "id": "y"}, "A"),
    ],
)
def test_which_changes_leave_saves_behind(old, new, name):
    assert saves_left_under(old, new) == name


def test_actions_are_bound_by_pressing_and_from_lists(editor, qtbot, monkeypatch):
    monkeypatch.setattr(GamepadPoller, "start", lambda self: None)
    (window := editor.project_menu.bindings).show()

    def bound(name):
        return list(read_input_profile(editor.project.folder, editor.session.settings).actions[name].bindings)

    def capture(button=window.press):
        button.click()
        return next(each for each in window.findChildren(Capture) if each.isVisible())

    enter(qtbot, window.new_name, "Jump")
    qtbot.keyClick(capture(), KEY.Key_W)
    qtbot.keyClick(capture(), KEY.Key_Escape)
    qtbot.keyClick(capture(), KEY.Key_Z, Qt.KeyboardModifier.ControlModifier)
    qtbot.keyClick(capture(), KEY.Key_Shift)
    qtbot.mouseClick(capture().prompt, Qt.MouseButton.RightButton)
    capture().hear(GamepadButtonChanged(0, tw.GamepadButton.B, True))
    capture().hear(GamepadAxisMoved(0, tw.GamepadAxis.RIGHT_Y, -0.9))
    capture().hear(GamepadAxisMoved(0, tw.GamepadAxis.LEFT_TRIGGER, 0.9))
    assert " ".join(map(str, bound("Jump"))) == (
        "PlaceW Escape Ctrl+Z Shift MouseRight GamepadB GamepadRightY GamepadLeftTrigger"
    )
    assert bound("Jump")[6].invert
    choose(window.cards[1].fields["modifiers"], "Alt")
    (asking := capture(window.cards[3].fields["key"])).by_place.click()
    qtbot.keyClick(asking, KEY.Key_Q)
    enter(qtbot, window.cards[6].fields["deadZone"].line, "2")
    assert "0 to 0.95" in window.message.text()
    enter(qtbot, window.cards[6].fields["deadZone"].line, "0.5")
    window.cards[6].fields["pad"].commit(2)
    assert bound("Jump")[1:7:2] == [B.key("Escape", "Alt"), B.key("Q"), B.gamepad_button("B")]
    assert bound("Jump")[6] == B.gamepad_axis("RightY", dead_zone=0.5, invert=True, pad=2)

    enter(qtbot, window.new_name, "Walk")
    window.kind.commit("vector")
    asking = capture()
    for key in (KEY.Key_W, KEY.Key_W, KEY.Key_Down, KEY.Key_Tab, KEY.Key_Space):
        qtbot.keyClick(asking, key)
    capture().hear(GamepadAxisMoved(1, tw.GamepadAxis.LEFT_X, 1))
    choose(window.lister, "D-pad")
    enter(qtbot, window.name, "Move")
    assert bound("Move") == [
        B.vector("PlaceW", "Down", "Tab", "Space"),
        B.gamepad_stick("left"),
        B.vector("DpadUp", "DpadDown", "DpadLeft", "DpadRight"),
    ]
    assert [card.warning.text() for card in window.cards if card.warning.parent()] == ["Also drives Jump"]
    assert editor.project.suggestions("Action", "action") == ["Jump", "Move"]
    editor.session.undo()
    assert [window.list.item(at).text() for at in range(2)] == ["Jump", "Walk"]


def test_a_gamepad_that_is_plugged_in_is_heard(qtbot, sdl):
    heard, pad = [], VirtualPad(sdl)
    capture = Capture(None, ["Press"], lambda *pressed: heard.append(pressed), None, chord=True)
    capture.show()
    capture.findChild(GamepadPoller).poll()
    pad.button("Y", 1)
    qtbot.waitUntil(lambda: heard == [([tw.GamepadButton.Y], ())])
    pad.unplug()


def test_a_new_script_is_attached_opened_checked_and_undone(editor, qtbot, monkeypatch):
    for name in ("TICKWRIGHT_EDITOR", "VISUAL", "EDITOR"):
        monkeypatch.delenv(name, raising=False)
    folder, first = editor.project.folder, contents(editor.project.folder)
    editor.session.select(["hat"])
    choose(editor.inspector.adder, "New script...")
    dialog = editor.findChild(ScriptDialog)
    enter(qtbot, dialog.name, "random")
    assert "standard module" in dialog.mistake.text() and contents(folder) == first
    enter(qtbot, dialog.name, "enemy bat")
    (window,) = editor.documents.sources.windows.values()
    assert "class EnemyBat(tw.Script)" in window.text.content
    assert [part.type for part in editor.session.outline.entities["hat"].components] == ["enemy_bat:EnemyBat"]
    assert not [each for each in check_folder(folder) if "enemy_bat" in str(each)]
    editor.session.undo()
    assert contents(folder) == first and not editor.session.is_dirty

    editor.session.redo()
    qtbot.keyClicks(window.text, "# ")
    editor.answers.next = ["Cancel"]
    assert not editor.close() and editor.documents.unsaved_names() == ["scenes/main.json", window.name]
    assert editor.documents.save_all()
    assert Renames(editor.project).move({"scripts/enemy_bat.py": "scripts/bat.py"})
    assert editor.documents.sources.windows == {folder / "scripts/bat.py": window}
    editor.session.undo()
    editor.session.undo()
    assert "#     speed" in (folder / window.name).read_text()

    window.text.appendPlainText("# played")
    (folder / "config/game.json").write_text("{")  # so no process starts
    PlayMode(editor).start()
    assert (folder / window.name).read_text().endswith("# played")


@pytest.mark.parametrize("then", ["nothing", "redo", "import"])
def test_undo_leaves_a_script_while_the_saved_scene_uses_it(project, then):
    project.session.select(["hero"])
    make_script(project, "Bat", attach=True)
    project.session.save()
    project.session.undo()
    assert (project.folder / "scripts/bat.py").exists() and "saved scene uses it" in project.said[-1]
    if then == "redo":
        project.session.redo()
    elif then == "import":
        (project.folder / "scripts/cave.py").write_text("from bat import Bat\n")
    project.session.save()
    assert (project.folder / "scripts/bat.py").exists() == (then != "nothing")


def test_names_of_scripts(project):
    (project.folder / "ui/Hud").mkdir(parents=True)
    for typed in ("HTTPBat2", "HTTP bat2", "HTTP-Bat2.PY"):
        assert script_name(project, typed) == ("http_bat2", "HTTPBat2")
    assert script_name(project, "élan") == ("élan", "Élan")
    refused = {
        "already a scripts/tools.py": ["tools", "TOOLS"],
        "already a ui/Hud/": ["hud"],
        "word of Python": ["class", "none", "Import"],
        "would hide": ["Random", "numpy", "tickwright"],
        "Windows": ["aux", "COM1"],
        "begins with a letter": ["2d", "a.b", "../up", "a/b", "a\0"],
        "1 to 60": ["", "__", "x" * 61],
    }
    for cause, names in refused.items():
        for name in names:
            with pytest.raises(tw.ConfigError, match=cause):
                script_name(project, name)
