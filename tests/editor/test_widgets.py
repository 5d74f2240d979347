"""Widgets are shown where the game has them, and are picked, added and edited like other components."""
# ruff: noqa: F811

from dataclasses import replace

from support.editor_game import editor, open_editor  # noqa: F401

from tickwright.core.vec2 import Vec2
from tickwright.editor.model import starters
from tickwright.editor.viewport.scene_view import SceneView
from tickwright.scene_files.model import ComponentData, EntityData, SceneDocument
from tickwright.scene_files.types import engine_types
from tickwright.scene_files.writer import dump_scene


def test_a_menu_is_built_shown_and_picked(editor):
    session, view = editor.session, editor.findChild(SceneView)
    editor.commands.add("Panel")
    panel = session.current
    editor.commands.add("Button", panel)
    button = session.current
    assert view.entities_at(Vec2(640, 360))[:2] == [button, panel]
    for zoom in (0.5, 2):
        pixels = view.preview.render(400, 300, 1, Vec2(640, 360), zoom, True)
        left = view.shape_of(button).boundingRect().left()
        inside, outside = (round(200 + (left + way - 640) * zoom) for way in (6, -6))
        assert tuple(pixels[150, inside]) == (255, 200, 87, 255) and pixels[150, outside, 0] < 60
    session.undo()
    assert view.entities_at(Vec2(640, 360)) == [panel]


def test_an_empty_entity_that_is_given_a_widget_gives_up_its_position(editor):
    editor.commands.add("Empty")
    id, before = editor.session.current, editor.session.outline.document
    editor.inspector.add(engine_types()["Slider"])
    assert editor.findChild(SceneView).entities_at(Vec2(640, 360)) == [id]
    editor.session.undo()
    assert editor.session.outline.document == before


def test_a_widget_keeps_its_place_in_the_layout_wherever_it_is_moved_pasted_or_dropped(editor):
    session, commands = editor.session, editor.commands
    button = EntityData("b", position=(0, 3), components=(ComponentData("button", {"text": "Go"}),))
    panel = EntityData("p", position=(200, -90), components=(ComponentData("Panel", {}),))
    (session.folder / "prefabs/go.json").write_text(
        dump_scene(SceneDocument((replace(button, position=(0, 0)),)))
    )
    editor.project.library.refresh()
    session.start(SceneDocument((panel, button)))
    commands.move(["b"], "p")
    session.select(["b"])
    commands.copy()
    session.select(())
    commands.paste()
    commands.drop(["prefabs/go.json"], None, Vec2(900, 500))
    assert [each.position for each in session.document.walk()] == [(200, -90), (0, 3), (0, 3), (0, 0)]


def test_a_widget_that_cannot_be_made_is_a_problem(editor):
    broken = EntityData("a", components=(ComponentData("Picture", {"image": "gone.png"}),))
    editor.session.start(SceneDocument((broken,)))
    preview = editor.findChild(SceneView).preview
    preview.sync()
    assert "gone.png" in preview.failures["a"]


def test_the_inspector_offers_what_a_file_can_hold_and_dropped_files_stay_in_the_world():
    names = [field.name for field in engine_types()["Button"].fields]
    assert names[:3] == ["text", "image", "markup"] and not {"on_click", "theme"} & set(names)
    assert [starters.components_for("a", kind, [])[0].type for kind in ("image", "font")] == [
        "Sprite",
        "Text",
    ]
