"""Nothing that the editor replaces, and nothing that only it still holds, is lost."""
# ruff: noqa: F811

import codecs
import json

import pytest
from PySide6.QtCore import Qt, QTimer
from PySide6.QtWidgets import QApplication, QInputDialog
from support.editor_game import LAMP, SCENE, SETTINGS, editor, open_editor, write_game  # noqa: F401

from tickwright.editor.dialogs import Dialogs
from tickwright.editor.model.places import state_folder
from tickwright.editor.texts.window import SourceWindow
from tickwright.scene_files.reader import read_scene

WRITERS = ["make_prefab", "save_as", "new_prefab"]


def files_of(editor):
    folder = editor.session.folder
    return {f.relative_to(folder).as_posix(): f.read_bytes() for f in folder.rglob("*") if f.is_file()}


def press_enter_throughout(editor, qtbot, call, path):
    """Answer the real dialogs: type a path where one is asked for, and otherwise only press Enter."""
    editor.documents.dialogs, asked = Dialogs(editor), []

    def answer():
        if (dialog := QApplication.activeModalWidget()) is not None:
            if isinstance(dialog, QInputDialog):
                dialog.setTextValue(path)
            asked.append(dialog)
            qtbot.keyClick(dialog.focusWidget() or dialog, Qt.Key.Key_Return)

    timer = QTimer(interval=5, timeout=answer)
    timer.start()
    call()
    timer.stop()
    return len(asked)


@pytest.mark.parametrize("command", WRITERS)
def test_enter_twice_replaces_nothing(editor, qtbot, command):
    editor.session.select(["hero"])
    before = files_of(editor)
    assert press_enter_throughout(editor, qtbot, getattr(editor.documents, command), "prefabs/lamp.json") == 2
    assert files_of(editor) == before and not editor.session.history.done


def test_enter_throughout_keeps_another_programs_work(editor, qtbot):
    editor.commands.add("Empty")
    editor.session.store.file.write_text(SCENE + "// theirs")
    before = files_of(editor)
    assert press_enter_throughout(editor, qtbot, editor.close, "scenes/main.json") == 4
    assert files_of(editor) == before and editor.isVisible()


@pytest.mark.parametrize("old", [LAMP.encode(), b"\xff\xfe\0 not a scene", b""])
@pytest.mark.parametrize("command", WRITERS)
def test_undo_brings_a_replaced_file_back(editor, command, old):
    session = editor.session
    (session.folder / "prefabs/old.json").write_bytes(old)
    session.select(["hero"])
    before, document = files_of(editor), session.document
    editor.answers.next = ["prefabs/old.json", "Replace"]
    getattr(editor.documents, command)()
    after = files_of(editor)
    assert after != before
    assert old in [file.read_bytes() for file in (state_folder(session.folder) / "replaced").iterdir()]
    session.undo()
    assert files_of(editor) == before
    if command != "new_prefab":
        assert (session.path, session.document, session.is_dirty) == ("scenes/main.json", document, False)
        session.redo()
        assert files_of(editor) == after


def test_undo_brings_a_file_back_after_it_was_saved_again(editor):
    session, before = editor.session, files_of(editor)
    editor.answers.next = ["prefabs/lamp.json", "Replace"]
    editor.documents.save_as()
    editor.commands.rename("rock", "stone")
    editor.documents.save()
    session.undo()
    session.undo()
    assert files_of(editor) == before and session.path == "scenes/main.json"


def test_undo_brings_back_what_another_program_wrote(editor):
    session, file = editor.session, editor.session.store.file
    editor.commands.rename("rock", "mine")
    file.write_text("{theirs")
    editor.answers.next = ["Overwrite"]
    assert editor.documents.save() and not editor.banner.isVisible()
    session.undo()
    assert file.read_text() == "{theirs" and editor.banner.isVisible()
    assert session.is_dirty and session.outline.entities["rock"].name == "mine"


def test_undo_removes_a_new_prefab_unless_it_is_needed_or_changed(editor):
    session, file = editor.session, editor.session.folder / "prefabs/hero.json"
    session.select(["hero"])
    editor.answers.next = [""]
    editor.documents.make_prefab()
    made = file.read_bytes()
    session.undo()
    assert not file.exists()
    session.redo()
    file.write_bytes(made + b"// theirs")
    session.undo()
    assert file.read_bytes() == made + b"// theirs" and not session.outline.written["hero"].prefab
    file.write_bytes(made)
    session.redo()
    editor.documents.save()
    session.undo()
    assert file.read_bytes() == made and "stays" in editor.console.lines[-1][0]


def test_a_prefab_cannot_replace_one_that_it_holds_at_any_depth(editor):
    folder = editor.session.folder
    (folder / "prefabs/street.json").write_text('{"entities": [{"prefab": "./prefabs/lamp.json"}]}')
    editor.project.library.refresh()
    editor.commands.drop(["prefabs/street.json"])
    editor.answers.next = ["prefabs/lamp.json", "Replace", "OK"]
    editor.documents.make_prefab()
    assert (folder / "prefabs/lamp.json").read_text() == LAMP


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1251"])
def test_the_start_scene_is_set_in_any_encoding_and_undone(editor, encoding):
    session, file = editor.session, editor.session.folder / "config/game.json"
    text = SETTINGS.replace("mine", "моё")
    file.write_bytes(text.encode(encoding))
    editor.answers.next = ["other"]
    editor.documents.save_as()
    editor.documents.make_start_scene()
    assert file.read_bytes() == text.replace("main.json", "other.json").encode(encoding)
    session.undo()
    assert file.read_bytes() == text.encode(encoding) and session.settings.start_scene == "scenes/main.json"


@pytest.mark.parametrize("is_noticed", [False, True])
@pytest.mark.parametrize("fate", ["moved", "damaged"])
@pytest.mark.parametrize("leave", ["window", "tab"])
def test_the_only_copy_of_a_scene_is_offered_for_saving(editor, tmp_path_factory, leave, fate, is_noticed):
    file, documents = editor.session.store.file, editor.documents
    if fate == "moved":
        file.parent.rename(tmp_path_factory.mktemp("away") / "scenes")
    else:
        file.write_text("<<<<<<< HEAD")
    if is_noticed:
        editor.project.library.refresh()
        assert editor.banner.isVisible() and "*" in editor.windowTitle()
    editor.answers.next = ["Save"] + ["Overwrite"] * (fate == "damaged")
    (editor if leave == "window" else documents).close()
    assert file.read_text() == SCENE and not editor.answers.next


def test_the_only_copy_outlives_a_crash(editor, open_editor):
    document = editor.session.document
    editor.session.store.file.unlink()
    editor.project.library.refresh()
    editor.shut_down(keep_unsaved=True)
    again = open_editor(editor.session.folder)
    again.answers.next = ["Recover"]
    again.documents.offer_recovery()
    assert (again.session.path, again.session.document) == ("scenes/main.json", document)


@pytest.mark.parametrize("has_edits", [False, True])
@pytest.mark.parametrize("meanwhile", [None, "<<<<<<< HEAD"])
def test_the_banner_goes_when_the_file_is_as_it_was(editor, meanwhile, has_edits):
    file = editor.session.store.file
    if has_edits:
        editor.commands.add("Empty")
    file.unlink() if meanwhile is None else file.write_text(meanwhile)
    editor.project.library.refresh()
    assert editor.banner.isVisible()
    file.write_text(SCENE)
    editor.project.library.refresh()
    assert not editor.banner.isVisible() and editor.session.is_dirty == has_edits


def scene_saying(words):
    part = b'{"type": "Text", "text": "' + words + b'"}'
    return b"// " + words + b'\n{"entities": [{"id": "a", "components": [' + part + b']}, {"id": "b"}]}'


NOT_UTF8 = ["Привет, мир".encode("cp1251"), "déjà vu, 5 €".encode("cp1252"), b"\xff " + "voilà".encode()]


@pytest.mark.parametrize("words", NOT_UTF8)
def test_a_scene_that_is_not_utf8_is_named_and_keeps_its_bytes(open_editor, tmp_path, words):
    (file := write_game(tmp_path) / "scenes/main.json").write_bytes(scene_saying(words))
    window = open_editor(tmp_path)
    said = window.banner.notice.text()
    assert window.banner.isVisible() and "scenes/main.json" in said and "Windows-1252" in said
    assert (said, "warning") in window.console.lines
    window.commands.rename("b", "Ёж ñ 🦔")
    assert window.documents.save() and file.read_bytes().count(words) == 2
    assert read_scene(file).find("b").name == "Ёж ñ 🦔"
    assert json.loads(file.read_bytes().decode("cp1251"))["entities"][1]["name"] == "Ёж ñ 🦔"
    window.session.select(["a"])
    window.answers.next = ["copy", "thing"]
    window.documents.save_as()
    window.documents.make_prefab()
    assert all(words in (tmp_path / name).read_bytes() for name in ("scenes/copy.json", "prefabs/thing.json"))


def test_saving_as_utf8_is_a_choice_that_can_be_undone(open_editor, tmp_path):
    (file := write_game(tmp_path) / "scenes/main.json").write_bytes(old := scene_saying(b"d\xe9j\xe0"))
    window = open_editor(tmp_path)
    window.documents.save_as_utf8()
    assert "déjà" in file.read_bytes().decode() and not window.banner.isVisible()
    window.session.undo()
    assert file.read_bytes() == old and window.banner.isVisible()


def test_a_scene_in_no_known_encoding_is_left_alone(open_editor, tmp_path):
    (write_game(tmp_path) / "scenes/main.json").write_bytes(scene_saying("соль".encode() + b"\xff"))
    window = open_editor(tmp_path)
    said = window.console.lines[0][0]
    assert window.session.path is None and "scenes/main.json" in said and "UTF-8" in said


@pytest.mark.parametrize(
    ("name", "data"),
    [
        ("a.py", "# coding: cp1251\n# привет".encode("cp1251")),
        ("a.json", codecs.BOM_UTF16_BE + '\n"привет"'.encode("utf-16-be")),
    ],
)
def test_source_is_shown_as_the_game_reads_it(qtbot, tmp_path, name, data):
    (tmp_path / name).write_bytes(data)
    window = SourceWindow(None, tmp_path, tmp_path / name, None)
    assert "привет" in window.text.content.split("\n")[1]
