"""Several files open at once, the Assets panel, and what a kill leaves."""
# ruff: noqa: F811

import os
import subprocess
import sys
from functools import partial
from pathlib import Path

import pytest
from PySide6.QtCore import QMimeData, QPointF, Qt, QUrl
from PySide6.QtGui import QDragEnterEvent, QDropEvent
from PySide6.QtWidgets import QApplication
from support import aseprite
from support.editor_game import open_editor  # noqa: F401
from support.linked_game import contents, no_inspection, paint, project, tiles_in, write_linked_game  # noqa: F401

from tickwright.core.vec2 import Vec2
from tickwright.editor.model import edits
from tickwright.editor.model.commands import ASSETS_MIME, packed
from tickwright.editor.model.recovery import Recovery
from tickwright.editor.model.session import EditSession
from tickwright.editor.panels.thumbnails import description


@pytest.fixture
def editor(open_editor, no_inspection, tmp_path):
    return open_editor(write_linked_game(tmp_path / "game"))


def turn(session, id):
    session.edit("Turn", partial(edits.change, changes={id: {"rotation": 30.0}}))


def cells(session):
    return tiles_in(session.files.get("maps/cave.tmj").encoded())


def test_each_tab_has_its_own_undo_selection_and_view_in_the_next_run_too(editor, open_editor):
    session, view, tabs = editor.session, editor.viewport.scene_view, editor.tabs
    session.select(["hero"])
    turn(session, "hero")
    view.look(Vec2(7, 8), 3)
    editor.open_file("prefabs/coin.json")
    assert (session.selection, session.history.done, view.is_framed) == ((), [], True)
    turn(session, "glow")
    assert [tabs.tabText(at) for at in range(tabs.count())] == ["main*", "coin*"]
    tabs.setCurrentIndex(0)
    assert session.outline.entities["coin/glow"].rotation == 30
    assert b'"rotation": 30' in session.unsaved_files()["prefabs/coin.json"]
    session.undo()
    assert not session.is_dirty and session.tabs[1].has_edits
    session.redo()
    editor.answers.next = ["Cancel", "Save all"]
    assert not editor.close() and editor.close()
    again = open_editor(session.folder)
    session, view = again.session, again.viewport.scene_view
    assert [tab.path for tab in session.tabs] == ["scenes/main.json", "prefabs/coin.json"]
    assert (session.selection, view.center, view.zoom) == (("hero",), (7, 8), 3)
    assert session.outline.entities["hero"].rotation == session.outline.entities["coin/glow"].rotation == 30
    turn(session, "sign")
    again.answers.next = ["Cancel", "Discard"]
    assert not again.documents.close() and again.documents.close() and again.tabs.count() == 1


def test_two_tabs_paint_one_map(project):
    session = project.session
    paint(session, 0, 0, 1)
    turn(session, "hero")
    session.open("scenes/other.json")
    paint(session, 1, 0, 2)
    session.open("scenes/main.json")
    session.undo()
    session.undo()
    assert cells(session) == [1, 2, 0, 0] and "scenes/other.json" in project.said[-1]
    session.close(session.tabs[1])
    assert cells(session) == [1, 0, 0, 0]
    session.undo()
    assert not session.is_dirty


def drop(widget, data, at):
    how = (Qt.DropAction.CopyAction, data, Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier)
    QApplication.sendEvent(widget, QDragEnterEvent(QPointF(at).toPoint(), *how))
    QApplication.sendEvent(widget, QDropEvent(QPointF(at), *how))


def test_files_are_arranged_and_an_entity_renamed_in_the_panels(editor, qtbot, tmp_path):
    assets, folder, first = editor.assets, editor.session.folder, contents(editor.session.folder)
    assets.open("art/")
    editor.answers.next = ["plants", "fern"]
    assets.new_folder()
    assert assets.files.paths == ["art/plants/", "art/bat.json", "art/leaf.png"]
    assets.view.setCurrentIndex(assets.files.index(2))
    assets.rename()
    place = assets.view.visualRect(assets.files.index(0)).center()
    drop(assets.view.viewport(), packed(ASSETS_MIME, ["art/fern.png"]), place)
    assert editor.session.document.find("hero").components[0].fields["image"] == "art/plants/fern.png"
    (tmp_path / "notes.xyz").write_text("hello")
    (outside := QMimeData()).setUrls([QUrl.fromLocalFile(tmp_path / "notes.xyz")])
    drop(assets.view.viewport(), outside, place)
    assert (folder / "art/plants/notes.xyz").read_text() == "hello"
    editor.session.select(["hero"])
    line = editor.inspector.forms["entity"].rows["name"].field.line
    line.selectAll()
    qtbot.keyClicks(line, "signal")
    qtbot.keyClick(line, Qt.Key.Key_Return)
    assert '"target": "signal"' in (folder / "prefabs/coin.json").read_text()
    for _ in range(5):
        editor.session.undo()
    assert contents(folder) == first


def test_an_aseprite_file_shows_its_tags_and_layers_and_is_placed(editor):
    first = [
        aseprite.layer(),
        aseprite.layer(flags=0, name="Hat"),
        aseprite.tags(("idle", 0, 0, 0, 0), ("run", 1, 1, 0, 0)),
    ]
    aseprite.write(editor.session.folder / "art/cat.aseprite", (6, 4), first, [])
    editor.project.library.refresh()
    said = description(editor.project, "art/cat.aseprite")
    assert said.splitlines()[1:] == ["Animations: idle, run", "Layers: Hat (hidden), Layer"]
    editor.commands.add_animation("art/cat.aseprite", "run")
    cat = editor.session.document.entities[-1]
    assert cat.components[0].fields == {"sheet": "art/cat.aseprite", "animation": "run"}
    assert editor.viewport.scene_view.shape_of(cat.id).boundingRect().size().toTuple() == (6, 4)
    editor.commands.add_layer("art/cat.aseprite", "Hat")
    hat = editor.session.document.entities[-1]
    assert (hat.name, hat.components[0].fields) == ("Hat", {"sheet": "art/cat.aseprite#layer=Hat"})
    assert editor.viewport.scene_view.shape_of(hat.id).boundingRect().size().toTuple() == (6, 4)
    editor.session.save()
    editor.commands._renames.move({"art/cat.aseprite": "pet.aseprite"})
    assert '"pet.aseprite#layer=Hat"' in editor.session.store.file.read_text(encoding="utf-8")


KILLED = """
import os, sys
from functools import partial
from pathlib import Path
from PySide6.QtCore import QCoreApplication
from support.linked_game import Catalogue, open_project, paint
from tickwright.editor.model import edits
from tickwright.editor.model.recovery import Recovery

app, Catalogue.refresh = QCoreApplication(), lambda self: None
project = open_project(Path(sys.argv[1]))
session, recovery, left = project.session, Recovery(project.session), [int(sys.argv[2])]
paint(session, 1, 1, 3)
for path, id in (("scenes/main.json", "hero"), ("prefabs/coin.json", "glow")):
    session.open(path)
    session.edit("Turn", partial(edits.change, changes={id: {"rotation": 30.0}}))
recovery.flush()

def count(event, arguments):
    is_the_end = event == "os.remove" and "changing-" in str(arguments[0])
    left[0] -= event == "os.rename"
    if is_the_end or (left[0] < 0 and event == "os.rename"):
        os.kill(os.getpid(), 9)

sys.addaudithook(count)
project.renames.move({"art/leaf.png": "fern.png"})
os.kill(os.getpid(), 9)
"""


@pytest.mark.parametrize(
    "writes", [4, 99, *(pytest.param(n, marks=pytest.mark.soak) for n in (0, 1, 2, 3, 5, 6, 7, 8, 9))]
)
def test_a_kill_during_a_rename_leaves_whole_files_and_every_tabs_work(qapp, tmp_path, writes):
    first = contents(folder := write_linked_game(tmp_path / "game"))
    env = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
    done = subprocess.run([sys.executable, "-c", KILLED, folder, str(writes)], env=env, capture_output=True)
    assert abs(done.returncode) == 9, done.stderr.decode()
    session = EditSession(folder)
    found = {path: data for path, data in contents(folder).items() if not path.endswith(".tmp")}
    image = "art/leaf.png" if found == first else "fern.png"
    assert image in found and (found == first) == {4: True, 99: False}.get(writes, found == first)
    assert all(image.encode() in found[path] for path in ("prefabs/coin.json", "scenes/main.json"))
    recovery = Recovery(session)
    recovery.restore(*recovery.drafts())
    recovery.close()
    main, coin = (tab.document for tab in session.tabs)
    assert main.find("hero").rotation == coin.find("glow").rotation == 30 and cells(session) == [0, 0, 0, 3]
    assert main.find("hero").components[0].fields["image"] == image
    assert [tab.disk for tab in session.tabs] == ["same", "same"]
