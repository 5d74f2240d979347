"""The window's layout, its folding panels, the searches, whole names, and the View and Help menus."""

import json
import os
import re
import sys
from importlib import metadata

import pytest
from PIL import Image
from PySide6.QtCore import QPoint, QPointF, QSettings, Qt, QUrl
from PySide6.QtGui import QAction, QDesktopServices
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QLabel, QSplitter, QToolButton
from shiboken6 import delete
from support.clipping import cut_short
from support.editor_game import Answers
from support.game_folders import write_folder

from tickwright.core.vec2 import Vec2
from tickwright.editor import window as window_module
from tickwright.editor.help.about import About
from tickwright.editor.help.keys import KeyList
from tickwright.editor.help.manual import Manual, manual_folder
from tickwright.editor.look import theme
from tickwright.editor.look.chooser import Chooser, Entry, entries_of
from tickwright.editor.look.combo import Combo
from tickwright.editor.look.outside import open_outside
from tickwright.editor.look.widgets import label
from tickwright.editor.play.mode import PlayMode

LEFT = Qt.MouseButton.LeftButton
IMAGE = "art/characters/forest_goblin_archer_idle_facing_left_32x32.png"
SCENE = "scenes/world_2_underground_caverns_boss_arena.json"
PREFAB = "prefabs/MovingPlatformWithSpikesAndCheckpoint.json"
GOBLIN = "goblin_archer_on_the_left_watchtower_02"
RULE = {
    "name": "Shoot when the player is near and the bow is drawn",
    "states": ["patrolling_the_wall", "alerted_by_noise"],
    "sensors": [{"type": "Keyboard", "key": "KEYPAD_MULTIPLY"}, {"type": "Always"}],
    "actuators": [{"type": "AddToProperty", "property": "arrows_fired_since_last_checkpoint"}],
}
PARTS = [
    {"type": "Sprite", "image": IMAGE},
    {"type": "CharacterController"},
    {"type": "enemies.archers:PatrollingArcherWithLineOfSightCheck", "secondsbetweenarrowswhenalerted": 2},
    {"type": "DistanceJoint", "other": {"entity": "low"}},
    {"type": "Bricks", "properties": {"arrows_fired_since_last_checkpoint": 0}, "rules": [RULE]},
]
ARM = {"id": "bow", "name": "Donaudampfschifffahrtsgesellschaftskapitänsmütze"}
for depth in range(7):
    ARM = {"id": f"arm{depth}", "name": "arm", "children": [ARM]}
ENTITIES = [
    {"id": "high", "name": GOBLIN, "position": [600, 100], "components": PARTS, "children": [ARM]},
    {"id": "low", "name": "Checkpoint flag beside the second waterfall", "position": [600, 700],
     "components": [{"type": "Bricks", "rules": [RULE]}]},
    {"id": "lift", "prefab": PREFAB},
    {"id": "bell", "position": [900, 100], "components": [{"type": "Bricks"}]},
    *({"id": f"coin{n}", "name": f"coin {n}", "position": [50 * n, 300]} for n in range(12)),
]  # fmt: skip
LAYER = {"type": "tilelayer", "id": 1, "width": 2, "height": 1, "data": [1, 0]}
TILES = {"firstgid": 1, "tilewidth": 16, "tileheight": 16, "tilecount": 4, "columns": 2, "image": IMAGE}
MAP = {
    "type": "map",
    "orientation": "orthogonal",
    "width": 2,
    "height": 1,
    "tilewidth": 16,
    "tileheight": 16,
    "layers": [LAYER | {"name": "foreground_decorations_in_front_of_the_player"}],
    "tilesets": [
        TILES | {"name": "underground_caverns_crystal_and_moss_tileset", "imagewidth": 32, "imageheight": 32}
    ],
}


def open_window(folder):
    window = window_module.EditorWindow(folder)
    window.problems._folder_timer.setInterval(10**8)
    window.problems.counted.disconnect()  # the tests say when there are problems
    window.documents.dialogs, window.mode = Answers(), PlayMode(window)
    window.show()
    assert QTest.qWaitForWindowExposed(window)
    return window


@pytest.fixture(scope="module")
def shared(qapp, tmp_path_factory):
    """One window in the editor's own font and style, on a layout that version 1.0 has stored."""
    state, folder = tmp_path_factory.mktemp("state"), tmp_path_factory.mktemp("game")
    map_path = "underground_caverns_boss_arena_second_draft.tmj"
    files = {
        "config/game.json": {"startScene": SCENE},
        SCENE: {"map": map_path, "entities": ENTITIES},
        PREFAB: {"entities": [{"name": "lift"}]},
        map_path: MAP,
    }
    write_folder(folder, {name: json.dumps(data) for name, data in files.items()})
    (folder / IMAGE).parent.mkdir(parents=True)
    Image.new("RGB", (32, 32), "green").save(folder / IMAGE)
    store = QSettings(str(state / "layout.ini"), QSettings.Format.IniFormat)
    for name, sizes in {"left": [440, 380], "middle": [500, 320], "whole": [400, 500, 400]}.items():
        splitter = QSplitter()
        for _ in sizes:
            splitter.addWidget(QLabel())
        splitter.setSizes(sizes)
        store.setValue(name, splitter.saveState())
    store.sync()
    style, font, palette = qapp.style().name(), qapp.font(), qapp.palette()
    theme.apply_to(qapp)
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(window_module, "state_folder", lambda: state)
        window = open_window(folder)
    yield window
    window.shut_down()
    delete(window)
    qapp.setStyle(style)
    qapp.setFont(font)
    qapp.setPalette(palette)


@pytest.fixture
def window(shared):
    sized(shared, 1280, 720)
    shared.viewport.scene_view.frame_all()
    yield shared
    shared.session.select([])
    shared.console.clear()
    shared._show_count(0)
    shared.show_panel(shared.viewport)
    shared.show_panel(shared.inspector)
    shared.workspace.reset()


def settle():
    for _ in range(12):  # a change of size climbs one layout at each turn
        QApplication.processEvents()


def sized(window, width, height):
    window.resize(width, height)
    settle()
    assert window.size().toTuple() == (width, height)


def share(widget):
    settle()
    assert widget.isVisible()
    return widget.width() * widget.height() / widget.window().width() / widget.window().height()


def on_screen(window, at):
    settle()
    canvas = window.viewport.scene_view
    return canvas.mapTo(window, QPointF(*canvas.to_widget(at))).toPoint(), canvas.zoom


def run(menu, text):
    next(entry for entry in entries_of(menu) if entry.text == text).call()


def click_tab(window, panel):
    area = window.workspace.areas[window.workspace.place_of(panel)]
    QTest.mouseClick(area.tabs, LEFT, pos=area.tabs.tabRect(list(area.panels).index(panel)).center())


@pytest.mark.parametrize("size", [(1280, 720), (1440, 900), (1920, 1080)])
def test_the_scene_and_the_game_get_most_of_the_window(window, size):
    sized(window, *size)
    assert share(window.viewport.scene_view) > 0.5
    window.show_panel(window.mode.panel)
    window.console.write("Playing the scene.", "note")
    assert share(window.mode.panel._hint) > 0.5  # the game's view takes its place
    assert window.mode.panel.timeline.isVisible()


def test_panels_open_when_they_have_something_to_say_and_the_world_stays(window):
    bottom, place = [window.bricks, window.console, window.problems], on_screen(window, Vec2(70, 90))

    def shown():
        assert on_screen(window, Vec2(70, 90)) == place
        return [panel for panel in bottom if panel.isVisible()]

    for panel, fill, empty in (
        (window.bricks, lambda: window.session.select(["bell"]), lambda: window.session.select(["coin1"])),
        (window.console, lambda: window.console.write("score 3"), window.console.clear),
        (window.problems, lambda: window._show_count(2), lambda: window._show_count(0)),
    ):
        assert not shown()
        fill()
        assert shown() == [panel]
        empty()
    window.session.select(["low"])
    assert not shown()  # it would cover what has been selected
    for text in ("Left panels", "Right panels", "Only the viewport", "Reset the layout"):
        run(window.menus.view, text)
        assert on_screen(window, Vec2(70, 90)) == place


def test_nothing_moves_until_the_button_is_up(window, qtbot):
    canvas = window.viewport.scene_view
    at, size = QPoint(*map(round, canvas.to_widget(Vec2(900, 100)))), canvas.size()
    QTest.mousePress(canvas, LEFT, pos=at)
    window.console.write("score 3")
    settle()
    assert window.session.current and canvas.size() == size
    QTest.mouseRelease(canvas, LEFT, pos=at)
    qtbot.waitUntil(lambda: canvas.height() < size.height())
    assert not window.session.is_dirty


def test_what_is_folded_or_opened_by_hand_stays_so_and_is_remembered(window, tmp_path):
    workspace, folder = window.workspace, window.workspace.areas["bottom"].folder
    click_tab(window, window.bricks)
    for ids in (["bell"], [], ["bell"]):
        window.session.select(ids)
        assert window.bricks.isVisible()
    folder.click()
    for ids in ([], ["bell"]):
        window.session.select(ids)
    window.console.write("score 3")
    window._show_count(1)
    assert not workspace.is_open("bottom")
    workspace.areas["left"].folder.click()
    assert not window.tree.isVisible() and not window.assets.isVisible()

    store = QSettings(str(tmp_path / "layout.ini"), QSettings.Format.IniFormat)
    workspace.save(store)
    workspace.reset()
    store.setValue("panels2/right", "wide")
    workspace.restore(store)
    window.console.write("score 4")
    assert workspace.folded == {"left", "bottom"} and share(window.inspector) > 0.2
    next(b for b in window.findChildren(QToolButton) if b.accessibleName() == "Show Assets").click()
    assert window.assets.isVisible()


def test_the_view_menu(window):
    view, canvas = window.menus.view, window.viewport.scene_view
    run(view, "Only the viewport")
    assert share(canvas) > 0.9
    run(view, "Console")
    assert window.console.isVisible() and window.tree.isVisible()
    for text, name in (("Show the grid", "shows_grid"), ("Show the scene's lighting", "shows_light")):
        for wanted in (False, True):
            run(view, text)
            view.aboutToShow.emit()
            assert (
                getattr(canvas, name)
                == wanted
                == next(a for a in view.actions() if a.text() == text).isChecked()
            )
    for text, zoom in (("Actual size", 1), ("Zoom in", 1.25), ("Zoom out", 1)):
        run(view, text)
        assert canvas.zoom == zoom
    for wanted in (True, False):
        run(view, "Full screen")
        assert window.isFullScreen() == wanted


@pytest.mark.parametrize("size", [pytest.param((1280, 720), marks=pytest.mark.soak), (960, 540)])
def test_no_name_is_cut_short(window, size):
    assert window.minimumWidth() == 960
    sized(window, *size)
    window.tree.view.expandAll()
    window.problems._plan(window.session.outline)
    assert window.problems.issues
    found = set()
    for id, panel, files in (
        (None, window.console, ""),
        ("lift", window.problems, "art/characters/"),
        ("bow", window.console, "art/"),
        ("high", window.bricks, "prefabs/"),
        (None, window.tiles, "scenes/"),
    ):
        window.session.select([id] if id else [])
        window.assets.open(files)
        window.workspace.open_by_hand(panel)
        window.bricks.opened = {
            card.spot for rule in window.bricks.cards for card in rule.bricks["actuators"]
        }
        window.bricks.cards and window.bricks.cards[0].bricks["actuators"][0].show_brick(
            RULE["actuators"][0], None
        )
        settle()
        found |= set(cut_short(window))
    assert window.tiles.layers.view.count() == 1
    assert not found, "\n".join(sorted(found))


def test_the_measure_notices_a_name_that_is_cut(window):
    narrow = label(GOBLIN)
    narrow.setParent(window)
    narrow.setFixedWidth(80)
    narrow.show()
    assert any(GOBLIN in each for each in cut_short(window))
    delete(narrow)


def search(opener, text, *keys):
    """Open a list, and type into whatever has the keyboard."""
    opener.showPopup() if isinstance(opener, Combo) else opener.menu().popup(QPoint())
    box = QApplication.activePopupWidget().focusWidget()
    QTest.keyClicks(box, text)
    for key in (*keys, Qt.Key.Key_Return):
        QTest.keyClick(box, key)
    assert QApplication.activePopupWidget() is None


def test_every_long_list_is_searched_by_typing(window):
    session, inspector = window.session, window.inspector
    steps = len(session.history.done)
    search(window.tree.adder, "spr")
    search(inspector.adder, "collider", Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Up)
    search(inspector.cards[0].form.rows["image"].field.findChildren(QToolButton)[-1], "LEFT goblin")
    sprite, collider = session.outline.entities[session.current].components
    assert (sprite.fields["image"], collider.type) == (IMAGE, "CapsuleCollider")

    session.select(["high"])
    window.show_panel(window.bricks)
    search(inspector.cards[3].form.rows["other"].field.box, "coin 11")
    search(window.bricks.cards[0].adders["actuators"], "telep")
    search(window.bricks.cards[0].adders["sensors"], "keyb")
    search(window.bricks.cards[0].bricks["sensors"][2].form.rows["key"].field.box, "space")
    *_, joint, bricks = session.outline.entities["high"].components
    (rule,) = bricks.fields["rules"]
    assert joint.fields["other"] == {"entity": "coin11"} and rule["actuators"][1]["type"] == "Teleport"
    assert rule["sensors"][2] == {"type": "Keyboard", "key": "SPACE"}
    while len(session.history.done) > steps:
        session.undo()

    search(next(b for b in window.findChildren(QToolButton) if "Ctrl+O" in b.toolTip()), "spikes")
    assert session.path == PREFAB
    window.documents.close()


def test_a_search_ranks_names_skips_what_is_off_and_takes_thousands(qtbot):
    called = []
    names = ["Shift key", "Keyboard", "Key", *(f"file {n}" for n in range(5000))]
    entries = [Entry(name, lambda name=name: called.append(name)) for name in names]
    qtbot.addWidget(chooser := Chooser([Entry("Keys", None), Entry("Mouse", print, tip="no key"), *entries]))
    assert chooser.shown[-1].text == "Type to search 4,005 more"
    for typed in ("key", "4999", "keys", "zebra"):
        chooser.search.setText(typed)
        if typed == "key":
            assert [each.text for each in chooser.shown] == ["Key", "Keys", "Keyboard", "Shift key", "Mouse"]
            QTest.keyClick(chooser.search, Qt.Key.Key_Down)
        QTest.keyClick(chooser.search, Qt.Key.Key_Return)
    assert called == ["Keyboard", "file 4999"] and chooser.shown[0].text == "Nothing matches"


def test_the_list_of_keys_has_every_shortcut_and_runs_one(window):
    keys = {key.toString() for each in window.findChildren(QAction) for key in each.shortcuts()}
    everywhere = [
        key.toString()
        for each in window.findChildren(QAction)
        if each.shortcutContext() == Qt.ShortcutContext.WindowShortcut
        for key in each.shortcuts()
    ]
    assert sorted(everywhere) == sorted(set(everywhere))  # Qt runs neither of two with one key
    run(window.menus.help, "Keys")
    chooser = window.findChild(KeyList).chooser
    assert keys <= {key for entry in chooser.entries for key in entry.aside.split(", ")}
    assert all(len(entry.text) > 1 for entry in chooser.entries)
    QTest.keyClicks(chooser.search, "shift+f11\r")
    assert window.workspace.is_bare


def test_the_manual_and_the_about_box(window):
    run(window.menus.help, "Manual")
    manual = window.findChild(Manual)
    assert manual.page.toPlainText().startswith("The editor")
    assert sum(bool(each.call) for each in manual.contents.shown) == len(
        list(manual_folder().glob("docs/*.md"))
    )
    assert manual.page.loadResource(2, QUrl("images/editor.png")).width() == 700
    manual.follow(QUrl("scene-files.md#changing-a-prefabs-rules"))
    top = manual.page.cursorForPosition(QPoint(30, 16)).block().text()
    assert top == "Changing a prefab's rules"
    manual.go_back()
    manual.follow(QUrl("../examples/bricks"))
    assert manual.file.name == "editor.md" and "examples/bricks" in manual.notice.text()
    QTest.keyClicks(manual.contents.search, "TICKWRIGHT_EDITOR\r")
    assert manual.page.textCursor().selectedText() == "TICKWRIGHT_EDITOR"
    manual.close()

    run(window.menus.help, "About Tickwright")
    about = window.findChild(About)
    assert f"Tickwright {metadata.version('tickwright')}" in [
        each.text() for each in about.findChildren(QLabel)
    ]
    assert re.match(r"MIT License.*Permission is hereby granted", about.licence.toPlainText(), re.DOTALL)
    about.close()


def test_what_no_program_opens_says_so(window, qtbot, tmp_path, monkeypatch):
    """On Linux the opener starts, and fails only later."""
    monkeypatch.setattr(QDesktopServices, "openUrl", lambda _: False)
    (opener := tmp_path / "xdg-open").write_text('#!/bin/sh\ncase "$1" in *.json) exit 0;; esac\nexit 3\n')
    opener.chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path), prepend=os.pathsep)
    said, folder = [], window.session.folder
    for path in ("gone.png", "art", *[SCENE] * (sys.platform == "linux")):
        open_outside(folder / path, said.append)
    window.assets.open(IMAGE)
    qtbot.waitUntil(lambda: len(said) == 2 and "No program" in window.notice.text())
    assert said == ["gone.png is no longer there.", "No program on this computer opens art."]
    assert window.notice.isVisible() and IMAGE.rpartition("/")[2] in window.notice.text()
