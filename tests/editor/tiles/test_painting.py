"""Painting a map with the pointer and the keys."""

import json

import numpy as np
import pytest
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from support import aseprite, ldtk, tiled
from support.editor_game import open_editor  # noqa: F401
from support.map_pictures import differences, picture_of, rasterised, run_tiled
from support.painting import CONTROL, LEFT, SHIFT, Hand, files_in, saved_gids, write_scene
from support.tiled import FLIP_DIAGONAL, FLIP_X

import tickwright as tw
from tickwright.editor.tiles.tileset_edits import Cut

EMPTY = [[0] * 6] * 4


@pytest.fixture
def paint_on(open_editor, tmp_path):  # noqa: F811
    def paint_on(*children, **attributes):
        tiled.write_map(tmp_path, *(children or [tiled.layer(EMPTY)]), size=(6, 4), **attributes)
        return Hand(open_editor(write_scene(tmp_path, "level.tmx")))

    return paint_on


def test_a_new_map_is_painted_made_solid_saved_and_undone(open_editor, tmp_path):  # noqa: F811
    game = tmp_path / "game"
    tiled.write_sheet(game / "art/a & b.png", margin=2, spacing=1)
    hand = Hand(open_editor(write_scene(game)))
    first = files_in(game)
    hand.click("New map")
    hand.fill_in("Create", Tile_width=80, Map_file="maps/cave")
    assert "0 tiles" in hand.find("New map form").problem.text()
    hand.fill_in("Create", Tile_width=8, Tile_height=8, Margin=2, Spacing=1, Columns=6, Rows=4)
    hand.pick((1, 1))
    hand.click("Solid")
    hand.drag((0, 3), (9, 3))
    assert hand.shown()[3] == [4] * 6 and files_in(game) == first
    assert [step.label for step in hand.session.history.done] == [
        "New map",
        "Mark tiles as solid",
        "Paint tiles",
    ]

    assert hand.window.documents.save() and not hand.session.is_dirty
    path = game / "maps/cave.tmx"
    assert not differences(picture_of(path), rasterised(path, tmp_path)).any()
    with tw.Game() as played:
        played.scene.load_map(path)
        assert played.scene.physics.raycast((20, 0), (20, 99)).point == (20, 24)

    while hand.session.history.done:
        hand.session.undo()
    assert hand.find("New map") and hand.window.documents.save() and files_in(game) == first
    for _ in range(3):
        hand.session.redo()
    assert hand.window.documents.save() and saved_gids(path)[3] == [4] * 6 and not hand.said


def test_a_level_that_is_saved_under_another_name_leaves_the_first_as_it_was(paint_on, tmp_path):
    hand = paint_on()
    first, documents = files_in(tmp_path), hand.window.documents
    hand.drag((0, 0))
    hand.window.answers.next = ["two", "Cancel"]
    assert not documents.save_as() and files_in(tmp_path) == first
    hand.window.answers.next = ["two", "Make a copy"]
    assert documents.save_as() and not hand.session.is_dirty
    hand.drag((2, 0))
    assert documents.save() and first.items() < files_in(tmp_path).items()
    assert saved_gids(tmp_path / "two.tmx")[0] == hand.shown()[0] == [1, 0, 1, 0, 0, 0]
    hand.window.answers.next = ["three", "Share it"]
    assert documents.save_as()
    assert files_in(tmp_path)["scenes/three.json"] == files_in(tmp_path)["scenes/two.json"]
    while hand.session.history.done:
        hand.session.undo()
    assert hand.shown() == EMPTY and not hand.said


def test_each_tool(paint_on):
    hand = paint_on()
    hand.pick((0, 0), (1, 1))
    hand.drag((0, 0), (3, 0))
    assert hand.shown() == [[1, 2, 1, 2, 0, 0], [3, 4, 3, 4, 0, 0], [0] * 6, [0] * 6]
    hand.pick((1, 0))
    hand.press("R")
    hand.drag((4, 3), (4, 1))
    hand.press("I")
    hand.drag((0, 1))
    hand.press("G")
    hand.drag((0, 3))
    assert hand.shown() == [[1, 2, 1, 2, 0, 0], [3, 4, 3, 4, 2, 0], [3, 3, 3, 3, 2, 0], [3, 3, 3, 3, 2, 0]]
    hand.click("Eraser")
    hand.drag((0, 2), (5, 3), held=SHIFT)
    hand.drag((2, 0), (3, 1))
    hand.press("B")
    hand.drag((0, 0), (1, 0), held=CONTROL)
    hand.press("Z")
    hand.drag((5, 2))
    turn = FLIP_DIAGONAL | FLIP_X
    expected = [[1, 2, 0, 2, 0, 0], [3, 4, 3, 0, 2, 0], [0] * 5 + [1 | turn], [0] * 5 + [2 | turn]]
    assert hand.shown() == expected and len(hand.session.history.done) == 6
    hand.drag((0, 2), (3, 2), release=False)
    hand.press("Escape")
    QTest.mouseRelease(hand.view, LEFT)
    assert hand.shown() == expected and not hand.said
    for _ in range(6):
        hand.session.undo()
    assert hand.shown() == EMPTY and not hand.session.is_dirty


def test_painting_from_outside_grows_the_map(paint_on, tmp_path):
    hand = paint_on()
    hand.drag((7, 4), (8, 4))
    assert hand.bench.map.cells == (0, 0, 9, 5) and len(hand.session.history.done) == 1
    hand.drag((-2, 0))
    assert "infinite" in hand.said.pop()
    hand.window.documents.save()
    path = tmp_path / "level.tmx"
    assert saved_gids(path, block=(-2, 0, 1, 1)) == saved_gids(path, block=(8, 4, 1, 1)) == [[1]]
    hand.click("Resize the map")
    hand.fill_in("Resize", Infinite=False, Columns=99999, Rows=99999)
    assert "99,999" in hand.find("Resize the map form").problem.text()
    hand.fill_in("Resize", Columns=8, Rows=5)
    assert np.argwhere(hand.ids() == 0).tolist() == [[4, 7]]


def test_layers(paint_on):
    hand = paint_on()
    rows = hand.find("Map layers")
    hand.click("Add a layer")
    rows.currentItem().setText("<b>Sky & sea")
    hand.drag((1, 1))
    hand.click("Lower the layer")
    assert [layer.name for layer in hand.bench.map.layers] == ["<b>Sky & sea", "Ground"]
    assert hand.shown("<b>Sky & sea")[1][1] == 1 and hand.shown() == EMPTY
    rows.currentItem().setCheckState(Qt.CheckState.Unchecked)
    hand.drag((2, 2), (3, 3))
    assert len(hand.said) == 1 and "hidden" in hand.said[0] and not hand.bench.map.layers[0].visible
    hand.click("Delete the layer")
    assert [layer.name for layer in hand.bench.map.layers] == ["Ground"]
    hand.session.undo()
    assert hand.shown("<b>Sky & sea")[1][1] == 1


@pytest.mark.parametrize("layout", ["sides16", "blob47", "corners16"])
def test_a_plain_sheet_becomes_a_terrain_that_tiled_knows(paint_on, tmp_path, layout):
    tiled.write_image(tmp_path / "rock.png", np.full((64, 64, 4), 200, np.uint8))
    hand = paint_on(tilesets="")
    hand.click("Add a tileset")
    hand.fill_in("Add", Tiles_from="rock.png")
    hand.pick((1, 1))
    hand.click("New terrain")
    hand.fill_in("Create", Terrain_name="Rock", Layout=layout)
    hand.drag((1, 1), (4, 2), held=SHIFT)
    hand.press("E")
    hand.drag((4, 1))
    autotiler, mask = tw.Autotiler.from_sheet(layout, first=9, columns=8), np.zeros((2, 4, 6), bool)
    mask[0, 1:3, 1:5] = mask[1, 1, 4] = True
    assert (hand.ids() == autotiler.paint(autotiler.tiles(mask[0]), mask[1], False)).all()
    hand.window.documents.save()
    run_tiled("tiled", "--export-tileset", "json", tmp_path / "rock.tsx", tmp_path / "rock.tsj")
    (known,) = json.loads((tmp_path / "rock.tsj").read_text())["wangsets"]
    assert known["name"] == "Rock" and len(known["wangtiles"]) == len(autotiler.ids) - 1  # the lone tile
    assert tw.Autotiler.from_tileset(tmp_path / "rock.tsx").ids == autotiler.ids


@pytest.mark.parametrize("orientation", ["orthogonal", "isometric"])
def test_objects_are_selected_moved_and_deleted(paint_on, orientation):
    door = tiled.thing(1, name="door", x=0, y=0, width=16, height=16)
    key = tiled.thing(2, name="key", gid=2, x=56, y=40)
    hand = paint_on(tiled.layer(EMPTY), tiled.objects(door, key), orientation=orientation)
    start, other = (hand.bench.map.get(name).position for name in ("door", "key"))
    hand.press("O")
    hand.drag_in_world(start, start + tw.Vec2(-7, 3))
    hand.press("Right")
    hand.press("Down", SHIFT)
    assert hand.bench.map.get("door").position == start + tw.Vec2(-6, 11)
    assert hand.bench.map.get("key").position == other
    hand.drag_in_world(other - (9, 9), other + tw.Vec2(9, 9))
    hand.press("Delete")
    assert [each.name for each in hand.bench.map.objects] == ["door"] and len(
        hand.session.document.entities
    ) == 1


def test_selecting_an_entity_gives_the_pointer_back_to_the_scene(paint_on):
    hand = paint_on()
    hand.session.select(["hero"])
    hand.drag((1, 1))
    assert hand.shown() == EMPTY and not hand.session.is_dirty
    assert hand.window.inspector.isVisible()
    hand.window.show_panel(hand.panel)
    hand.pick((0, 1))
    hand.drag((1, 1))
    assert hand.shown()[1][1] == 3


def test_a_map_that_changes_on_disk(paint_on, tmp_path):
    hand = paint_on()
    window, path = hand.window, tmp_path / "level.tmx"

    def change_to(gid):
        tiled.write_map(tmp_path, tiled.layer([[gid] * 6] * 4, id=10**gid), size=(6, 4))
        window.project.library.refresh()

    change_to(2)
    assert hand.shown()[0][0] == 2 and not hand.session.is_dirty
    hand.drag((0, 0))
    change_to(3)
    assert hand.shown()[0][:2] == [1, 2] and "level.tmx has changed" in window.banner.notice.text()
    window.answers.next = ["Cancel", "Overwrite"]
    assert not window.documents.save() and saved_gids(path)[0][:2] == [3, 3]
    assert window.documents.save() and saved_gids(path)[0][:2] == [1, 2] and not window.banner.isVisible()
    change_to(4)
    assert hand.shown()[0][0] == 4 and not hand.session.is_dirty
    hand.session.undo()
    assert hand.shown()[0][:2] == [1, 2]
    path.unlink()
    window.project.library.refresh()
    assert "deleted" in window.banner.notice.text() and hand.shown()[0][:2] == [1, 2]
    assert window.documents.save() and saved_gids(path)[0][:2] == [1, 2]


@pytest.mark.parametrize("has_changed", [False, True])
def test_unsaved_tiles_are_recovered(paint_on, open_editor, tmp_path, has_changed):  # noqa: F811
    hand = paint_on()
    hand.click("Add a tileset")
    hand.fill_in("Add")
    hand.click("Solid")
    hand.click("Add a layer")
    hand.drag((1, 1), (2, 1))
    hand.window.shut_down(keep_unsaved=True)
    if has_changed:
        tiled.write_map(tmp_path, tiled.layer([[1]]), size=(1, 1))

    window = open_editor(tmp_path)
    window.answers.next = ["Recover"] + ["Overwrite"] * has_changed
    window.documents.offer_recovery()
    hand = Hand(window)
    assert hand.shown("Layer 2")[1] == [0, 5, 5, 0, 0, 0] and hand.bench.tilesets[1].has(0, "solid")
    assert window.documents.save() and not window.answers.next
    assert saved_gids(tmp_path / "level.tmx", "Layer 2")[1] == [0, 5, 5, 0, 0, 0]


def test_a_map_that_cannot_be_painted_says_why(open_editor, tmp_path):  # noqa: F811
    (tmp_path / "level.tmx").write_text("<map")
    hand = Hand(open_editor(write_scene(tmp_path, "level.tmx")))
    assert "cut short" in hand.bench.notice and not hand.panel.pointer.is_active


def test_an_ldtk_map_is_shown_and_says_where_it_is_edited(open_editor, tmp_path):  # noqa: F811
    path = ldtk.write_project(tmp_path, ldtk.level("Cave", ldtk.tiles(ldtk.tile(0, 0, 1))))
    hand = Hand(open_editor(write_scene(tmp_path, path.name)))
    hand.drag_in_world((4, 4))
    assert "edited in LDtk" in hand.bench.notice and hand.view.preview.map and not hand.session.is_dirty


def test_an_aseprite_file_is_a_palette(paint_on, tmp_path):
    pixels = np.full((8, 16, 4), 255, np.uint8)
    aseprite.write(tmp_path / "rock.aseprite", (16, 8), [aseprite.layer(), aseprite.cel(0, pixels)])
    hand = paint_on(tilesets="")
    hand.click("Add a tileset")
    hand.fill_in("Add", Tiles_from="rock.aseprite")
    hand.pick((1, 0))
    hand.drag((0, 0))
    assert hand.window.documents.save() and saved_gids(tmp_path / "level.tmx")[0][0] == 2


def test_a_new_tileset_is_there_for_the_map_of_another_tab(open_editor, tmp_path):  # noqa: F811
    tiled.write_sheet(tmp_path / "tiles.png")
    (write_scene(tmp_path) / "scenes/two.json").write_text('{"entities": []}')
    hand = Hand(open_editor(tmp_path))
    documents = hand.window.documents
    hand.bench.new_map("maps/one", (2, 2), False, "tiles.png", Cut(8, 8))
    documents.open("scenes/two.json")
    hand.bench.new_map("maps/two", (2, 2), False, "maps/tiles.tsx", Cut(8, 8))
    hand.drag((0, 0))
    assert documents.save() and saved_gids(tmp_path / "maps/two.tmx")[0] == [1, 0]
    documents.open("scenes/main.json")
    hand.session.undo()
    assert documents.save() and not (tmp_path / "maps/one.tmx").exists()
    assert saved_gids(tmp_path / "maps/two.tmx")[0] == [1, 0]


def test_a_map_and_an_older_tileset_of_its_own_are_undone_together(paint_on, tmp_path):
    hand = paint_on()
    first = files_in(tmp_path)
    hand.bench.add_tileset("tiles.png", Cut(8, 8))
    hand.bench.new_map("two", (2, 2), False, "tiles.tsx", Cut(8, 8))
    hand.session.save()
    hand.session.undo()
    hand.session.undo()
    hand.session.save()
    assert files_in(tmp_path) == first


def test_an_unsaved_tileset_outlives_its_tab_while_another_needs_it(open_editor, tmp_path):  # noqa: F811
    tiled.write_sheet(tmp_path / "tiles.png")
    (write_scene(tmp_path) / "scenes/two.json").write_text('{"entities": []}')
    hand = Hand(open_editor(tmp_path))
    documents, session = hand.window.documents, hand.session
    hand.bench.new_map("maps/one", (2, 2), False, "tiles.png", Cut(8, 8))
    documents.open("scenes/two.json")
    hand.bench.new_map("maps/two", (2, 2), False, "maps/tiles.tsx", Cut(8, 8))
    documents.open("scenes/main.json")
    session.undo()
    assert "scenes/two.json" in hand.said[-1] and session.history.done
    session.close(session.tab)
    hand.drag((0, 0))
    assert documents.save() and saved_gids(tmp_path / "maps/two.tmx")[0] == [1, 0]
    assert not (tmp_path / "maps/one.tmx").exists()


def test_a_new_hero_fits_the_tiles_of_the_map(paint_on):
    hand = paint_on()
    hand.window.commands.add("Platformer hero")
    _, box, walker, *_ = hand.session.outline.entities[hand.session.current].components
    assert (box.fields["height"], walker.fields["jump_height"]) == (7, 28)
