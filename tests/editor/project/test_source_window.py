"""Text is edited and saved as its file has it, and nothing is lost."""

import codecs

import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QTextCursor
from PySide6.QtWidgets import QWidget
from shiboken6 import delete
from support.editor_game import Answers

from tickwright.editor.model.places import state_folder
from tickwright.editor.panels.source import Sources

KEY = Qt.Key


@pytest.fixture
def start(qtbot, tmp_path, monkeypatch):
    for name in ("TICKWRIGHT_EDITOR", "VISUAL", "EDITOR"):
        monkeypatch.delenv(name, raising=False)
    parent = QWidget()

    def start(name=None, data=None):
        answers = Answers()
        sources = Sources(parent, tmp_path, answers.choose)
        sources.answers = answers
        if name:
            (tmp_path / name).write_bytes(data)
            sources.show(tmp_path / name)
            sources.window = sources.windows[tmp_path / name]
        return sources

    yield start
    delete(parent)


@pytest.mark.parametrize(
    ("name", "mark", "encoding", "end"),
    [
        ("a.py", b"", "utf-8", "\n"),
        ("a.PY", codecs.BOM_UTF8, "utf-8", "\r\n"),
        ("a.py", b"", "cp1251", "\r\n"),
        ("a.json", codecs.BOM_UTF16_BE, "utf-16-be", "\r\n"),
    ],
)
def test_saving_keeps_the_encoding_and_the_line_ends(start, tmp_path, name, mark, encoding, end):
    text = f"# coding: {encoding}\n# привет\xa0\n"
    window = start(name, mark + text.replace("\n", end).encode(encoding)).window
    window.text.appendPlainText("x")
    assert window.windowTitle().endswith("*") and window.save() and not window.is_unsaved
    saved = mark + (text + "\nx").replace("\n", end).encode(encoding)
    assert (tmp_path / name).read_bytes() == saved
    if encoding == "cp1251":
        window.text.appendPlainText("😀")
        assert not window.save() and "coding line" in window.notice.text()
        assert (tmp_path / name).read_bytes() == saved


def test_indenting(start, qtbot):
    edit = start("a.py", b"").window.text
    for line in ("def f():", "if a:", "b"):
        qtbot.keyClicks(edit, line)
        qtbot.keyClick(edit, KEY.Key_Return, Qt.KeyboardModifier.ShiftModifier)
    qtbot.keyClick(edit, KEY.Key_Backspace)
    qtbot.keyClicks(edit, "c")
    qtbot.keyClick(edit, KEY.Key_Tab)
    assert edit.content == (typed := "def f():\n    if a:\n        b\n    c   ")
    edit.selectAll()
    qtbot.keyClick(edit, KEY.Key_Backtab)
    assert edit.content == "def f():\nif a:\n    b\nc   "
    edit.undo()
    edit.selectAll()
    qtbot.keyClick(edit, KEY.Key_Tab)
    assert edit.content == "    " + typed.replace("\n", "\n    ")
    tabbed = start("b.py", b"if a:\n\tif b:").window.text
    tabbed.moveCursor(QTextCursor.MoveOperation.End)
    qtbot.keyClick(tabbed, KEY.Key_Return)
    assert tabbed.content.endswith("\n\t\t")


def test_another_programs_change_is_followed_and_never_lost(start, tmp_path):
    sources, file = start("a.py", b"one"), tmp_path / "a.py"
    window = sources.window
    file.write_bytes(b"two")
    window.look_at_disk()
    assert window.text.content == "two" and not window.is_unsaved
    window.text.appendPlainText("mine")
    file.write_bytes(b"theirs")
    sources.answers.next = ["Cancel", "Cancel", "Save", "Cancel", "Save", "Overwrite"]
    assert not window.save() and not window.close() and not window.close()
    assert file.read_bytes() == b"theirs" and window.text.content == "two\nmine"
    assert window.close() and file.read_bytes() == b"two\nmine" and not sources.windows
    assert [copy.read_bytes() for copy in (state_folder(tmp_path) / "replaced").iterdir()] == [b"theirs"]


def test_unsaved_text_is_recovered_once(start, tmp_path):
    first = start("a.py", b"one")
    first.window.text.appendPlainText("mine")
    first.window.keep_draft()
    start().offer_recovery()  # its editor lives, so nothing is asked
    first.shut_down()
    (tmp_path / "a.py").write_bytes(b"theirs")
    (second := start()).answers.next = ["Recover", "Discard"]
    second.offer_recovery()
    (window,) = second.unsaved()
    assert window.text.content == "one\nmine" and "changed on disk" in window.notice.text()
    assert second.may_leave() and (tmp_path / "a.py").read_bytes() == b"theirs"
    start().offer_recovery()


@pytest.mark.parametrize(
    ("name", "data"), [("a.py", b"\xff\xfe"), ("a.py", "a\u2029".encode()), ("../o.py", b"")]
)
def test_what_cannot_be_saved_as_it_is_can_only_be_read(start, tmp_path, name, data):
    window = start(name, data).window
    assert window.text.isReadOnly() and window.notice.text()
    assert window.save() and (tmp_path / name).read_bytes() == data
