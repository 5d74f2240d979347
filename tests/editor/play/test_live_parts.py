"""The live tree's widget and the keeping of values, with no game."""

import pytest
from PySide6.QtCore import QPoint, Qt

import tickwright as tw
from tickwright.editor.model.outline import Outline
from tickwright.editor.play.live.rows import TreeRows
from tickwright.editor.play.live.scene_side import kept
from tickwright.editor.play.live.sender import Address
from tickwright.editor.play.live.tree import INDENT, LiveTree
from tickwright.scene_files.model import ComponentData, EntityData, SceneDocument
from tickwright.world.entity import world_of


def test_the_tree_is_worked_with_the_keys_and_the_pointer(qtbot):
    qtbot.addWidget(view := LiveTree())
    with tw.Game() as game:
        scene, rows = game.scene, TreeRows()
        scene.spawn(name="rider", parent=scene.spawn(name="<b>cart"))
        crowd = scene.spawn_many([(0, 0)] * 5000)
        deep = scene.spawn(name="deep", parent=scene.spawn(name="last"))

        def answer():
            view.show_page(rows.page([world_of(scene)], view.span))
            return [row.name for row in view.seen]

        def press(key):
            qtbot.keyClick(view, key)
            answer()
            return view.selected[1]

        view.resize(200, 300)
        view.show()
        assert answer()[1:3] == ["<b>cart", "Entity"]
        arrow = QPoint(INDENT + 5, view.rect_of(view.seen[1]).center().y())
        qtbot.mouseClick(view.viewport(), Qt.MouseButton.LeftButton, pos=arrow)
        assert answer()[1:3] == ["<b>cart", "rider"] and view.selected is None
        keys = Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Down, Qt.Key.Key_Left, Qt.Key.Key_Left
        assert [press(key) for key in keys] == [0, 1, 2, 1, 1]
        assert "rider" not in answer()
        assert press(Qt.Key.Key_End) == 5003 and answer()[-1] == "last"
        assert press(Qt.Key.Key_Home) == 0

        view.verticalScrollBar().setValue(3000)
        answer()
        seen = view.seen
        crowd[:1000].destroy()
        answer()
        assert (view.seen, view.verticalScrollBar().value()) == (seen, 2000)
        rows = TreeRows()
        scene.find("<b>cart").destroy()
        view.hold_place()
        answer()
        assert view.seen == seen
        view.set_filter("DEEP")
        assert answer() == ["main", "deep"]
        view.selected, view.lineage = (0, deep.id), ("main", [deep.parent.id])
        view.set_filter("")
        assert answer()[-2:] == ["last", "deep"]
        assert not view.horizontalScrollBar().maximum()
        deep.name = "a very long name " * 5
        answer()
        qtbot.waitUntil(
            lambda: view.horizontalScrollBar().isVisible() and view.verticalScrollBar().isVisible()
        )


def test_a_kept_value_comes_out_as_it_was_in_the_game():
    bricks = ComponentData("Bricks", {"properties": {"coins": 0, "lives": 3}})
    root = EntityData("r", rotation=10, scale=(2, 2), components=(bricks, ComponentData("a:Chaser")))
    document = SceneDocument((EntityData("i", prefab="p.json", position=(1, 2)), EntityData("t")))

    def outline_of(document):
        return Outline(document, lambda _: SceneDocument((root,)))

    def keep(part, field, value, *keys):
        origins = {"7": ["main.json", "t"], "8": None}
        changed = kept(outline_of(document), "i", Address((0, 1), part, 0, field), value, {*keys}, origins)
        return outline_of(changed).entities["i"]

    assert keep("", "rotation", 45).rotation == 45
    assert keep("", "scale", (6, 9), 0).scale == (6, 2)
    assert keep("", "position", (50, 60), 1).position == (1, 60)
    rich = keep("Bricks", "properties", {"coins": 99, "lives": 5}, "lives")
    assert rich.components[0].fields["properties"] == {"coins": 0, "lives": 5}
    assert keep("Chaser", "prey", {"entity": "7"}).components[1].fields == {"prey": {"entity": "t"}}
    with pytest.raises(ValueError, match="not in the scene's file"):
        keep("Chaser", "prey", {"entity": "8"})
    with pytest.raises(ValueError, match="added while playing"):
        keep("Light", "radius", 5)
