# ruff: noqa: F811
import pytest
from PySide6.QtCore import Qt
from PySide6.QtGui import QFontDatabase
from support.editor_game import editor, open_editor  # noqa: F401
from support.fonts import fonts_into

from tickwright.editor.model.starters import components_for
from tickwright.scene_files.model import ComponentData, EntityData, SceneDocument


def test_a_dropped_font_becomes_a_text():
    (part,) = components_for("fonts/thai.ttf", "font", [])
    assert (part.type, part.fields["font"]) == ("Text", "fonts/thai.ttf")


def test_the_inspector_edits_fallback_fonts(editor):
    fonts_into(editor.session.folder)
    fields = {
        "text": "[b]مرحبا[/b] [wave]Hello[/wave] あ",
        "font": ("fonts/arabic.ttf", "fonts/thai.ttf"),
        "markup": True,
        "size": 40,
        "outline": 2,
    }
    editor.session.start(SceneDocument((EntityData("1", components=(ComponentData("Text", fields),)),)))
    editor.session.select(["1"])
    rows = editor.inspector.cards[-1].form.rows
    rows["font"].field.inner.rows[1][2].commit("fonts/japanese.otf")
    (part,) = editor.session.document.entities[0].components
    assert part.fields["font"] == ("fonts/arabic.ttf", "fonts/japanese.otf")


def test_the_inspector_shows_a_long_name_whole(editor, qtbot):
    if not QFontDatabase.families():
        pytest.skip("off screen, Qt has no fonts on Windows")
    editor.session.start(SceneDocument((EntityData("1", components=(ComponentData("Text", {}),)),)))
    editor.session.select(["1"])
    name = editor.inspector.cards[-1].form.rows["visible_characters"].name
    qtbot.waitUntil(name.isVisible)
    flags = Qt.TextFlag.TextWordWrap if name.wordWrap() else 0
    qtbot.waitUntil(
        lambda: name.rect().contains(name.fontMetrics().boundingRect(name.rect(), flags, name.text()))
    )
