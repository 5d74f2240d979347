"""The region picker, locking and hiding, the previews, and the note of a light that shows nothing."""

import json
import shutil

import numpy as np
import pytest
from PIL import Image
from PySide6.QtCore import QPointF, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QPushButton
from support.game_folders import write_folder
from support.viewport import CONTROL, LEFT, SHIFT, drag, shared_desk

import tickwright as tw
from tickwright import Vec2
from tickwright.editor.model.locks import Locks
from tickwright.editor.model.mending.step import Change, SharedStep
from tickwright.editor.model.session import EditSession
from tickwright.editor.regions.areas import Islands
from tickwright.editor.regions.picker import RegionPicker
from tickwright.editor.viewport.light_note import LightNote
from tickwright.testing import Driver

RED, GREEN, BLUE, WHITE = (255, 0, 0), (0, 255, 0), (0, 0, 255), (255, 255, 255)
BLOCK = {"type": "Sprite", "size": [40, 40], "color": "#ff0000"}
FAMILY = {
    "id": "it",
    "name": "wall",
    "components": [BLOCK, {"type": "BoxCollider", "width": 40, "height": 40}],
    "children": [{"id": "sign", "position": [0, -90], "components": [BLOCK]}],
}
BEHIND = {"id": "sky", "components": [BLOCK | {"size": [300, 300], "color": "#0000ff", "layer": -1}]}


def write_game(folder):
    frames = [
        {"filename": str(n), "frame": {"x": 4 * n, "y": 0, "w": 4, "h": 4}, "duration": 200} for n in range(3)
    ]
    tags = [{"name": "run", "from": 0, "to": 2}, {"name": "still", "from": 1, "to": 1}]
    sheet = {"frames": frames, "meta": {"image": "run.png", "frameTags": tags}}
    map = {
        "width": 2,
        "height": 2,
        "tilewidth": 8,
        "tileheight": 8,
        "orientation": "orthogonal",
        "tilesets": [],
    }
    map["layers"] = [{"type": "tilelayer", "name": "Ground", "width": 2, "height": 2, "data": [0] * 4}]
    files = {"run.json": sheet, "scenes/cave.json": {"entities": [FAMILY]}, "map.tmj": map}
    write_folder(folder, {path: json.dumps(data) for path, data in files.items()})
    Image.fromarray(np.array([[RED] * 4 + [GREEN] * 4 + [BLUE] * 4] * 4, np.uint8)).save(folder / "run.png")
    atlas = np.zeros((37, 53, 4), np.uint8)
    atlas[3:12, 5:9] = atlas[12:15, 9:20] = (*RED, 255)
    atlas[20:31, 33:47] = (*GREEN, 255)
    Image.fromarray(atlas).save(folder / "atlas.png")


desk = shared_desk(write_game)


def entity(*components, id="it", **rest):
    return {"id": id, "components": components, **rest}


def press(parent, text):
    (found,) = [
        each for each in parent.findChildren(QPushButton) if each.text() == text and each.isVisibleTo(parent)
    ]
    QTest.mouseClick(found, LEFT)


def open_picker(desk, text="Pick a region..."):
    press(desk.inspector(), text)
    (picker,) = [each for each in desk.window.findChildren(RegionPicker) if each.isVisible()]
    QApplication.processEvents()

    def pick(*pixels, **how):
        drag(picker.view, *(picker.view.to_widget(QPointF(*each)).toTuple() for each in pixels), **how)

    return picker, pick


def test_a_region_is_dragged_clicked_and_snapped_in_one_step(desk):
    desk.start(entity({"type": "Sprite", "image": "atlas.png"}))
    picker, pick = open_picker(desk)

    def region():
        return desk.fields("Sprite")["region"]

    pick((30.5, 25.5), (11.5, 7.5))
    assert region() == (11, 7, 20, 19) and picker.reading.text() == "20 x 19 at 11, 7"
    pick((31, 26), (99, 29))
    assert region() == (11, 7, 42, 22)
    pick((6.5, 4.5))
    assert region() == (5, 3, 15, 12)
    pick((40.5, 22.5), held=SHIFT)
    assert region() == (5, 3, 42, 28)
    pick((40.5, 22.5))
    assert desk.color_at((6, 4)) == GREEN
    for box, number in zip(picker.numbers, "9712", strict=True):
        box.selectAll()
        QTest.keyClicks(box, number)
    pick((25.5, 12.5))
    assert region() == (23, 10, 9, 7)
    QTest.keyClick(picker.view, Qt.Key.Key_Left)
    QTest.keyClick(picker.view, Qt.Key.Key_Down, SHIFT)
    assert region() == (12, 10, 9, 16)
    pick((14.5, 21.5), (80, 80))
    assert region() == (12, 19, 31, 16)
    press(picker, "OK")
    picker, pick = open_picker(desk)
    pick((2.5, 2.5))
    assert region() == (1, 1, 9, 7)
    QTest.keyClick(picker.view, Qt.Key.Key_Escape)
    assert region() == (12, 19, 31, 16)
    desk.undo_all(1)


def test_the_picker_is_crisp_and_sets_a_themes_borders(desk):
    desk.start(entity({"type": "Theme", "panel_image": "atlas.png", "image_border": 4}))
    picker, pick = open_picker(desk, "Pick the borders...")
    shot, edge = picker.view.grab().toImage(), picker.view.to_widget(QPointF(33, 25)).toPoint()
    assert (
        shot.pixelColor(edge).getRgb()[:3] == GREEN and shot.pixelColor(edge.x() - 1, edge.y()).green() < 99
    )
    pick((4, 18), (11, 18))
    pick((25, 33), (25, 28))
    press(picker, "OK")
    assert desk.fields("Theme")["image_border"] == (11, 4, 4, 9)
    desk.undo_all(1)


@pytest.mark.parametrize(("image", "cause"), [(None, "no image"), ("gone.png", "gone.png")])
def test_the_picker_says_why_it_has_no_image(desk, qtbot, image, cause):
    desk.start(entity({"type": "Sprite", "image": image}))
    with qtbot.waitSignal(desk.session.refused, timeout=0) as said:
        press(desk.inspector(), "Pick a region...")
    assert cause in said.args[0]


def test_islands_are_those_of_a_plain_flood():
    alpha = (np.random.default_rng(3).random((23, 31)) < 0.36).astype(np.uint8)
    islands, left = Islands(alpha), {(int(x), int(y)) for y, x in np.argwhere(alpha)}
    while left:
        flood = [left.pop()]
        for x, y in flood:
            near = left & {(x + a, y + b) for a in (-1, 0, 1) for b in (-1, 0, 1)}
            left -= near
            flood += near
        box = (*np.min(flood, axis=0), *np.max(flood, axis=0))
        assert all(islands.at(*each).getCoords() == box for each in flood)
    assert islands.at(*np.argwhere(alpha == 0)[0][::-1]) is None and islands.at(-1, 99) is None


def click_mark(desk, flag, id):
    tree = desk.window.tree
    place = desk.window.menus.locking.marks.place_of(flag, tree.rows.index_of(id))
    QTest.mouseClick(tree.view.viewport(), LEFT, pos=place.center())


def choose(menu, text):
    next(each for each in menu.actions() if each.text() == text).trigger()


def test_what_is_locked_is_seen_but_neither_picked_nor_moved(desk):
    desk.start(FAMILY, BEHIND, select="sky", zoom=1)
    click_mark(desk, "locked", "it")
    assert desk.session.selection == ("sky",) and desk.color_at((9, 9)) == RED
    assert desk.view.entities_at(Vec2(9, 9)) == desk.view.entities_at(Vec2(9, -90)) == ["sky"]
    drag(desk.view, *(desk.view.to_widget(Vec2(way, way)) for way in (-170, 170)))
    assert desk.session.selection == ("sky",)
    desk.session.select(["it"])
    QTest.keyClick(desk.view, Qt.Key.Key_Left)
    assert not desk.view.handles.knobs()
    desk.session.select(["sky", "it"])
    drag(desk.view, *(desk.view.to_widget(Vec2(x, 100)) for x in (100, 123)))
    assert [each.position for each in desk.session.document.entities] == [(0, 0), (23, 0)]
    desk.undo_all(1)
    choose(desk.window.menus.entity, "Unlock all")
    assert desk.view.entities_at(Vec2(9, -90)) == ["sign", "sky"]


def test_what_is_hidden_is_neither_drawn_nor_picked_and_keeps_its_room(desk, qtbot):
    menu = [entity({"type": "Button", "text": "Go"}, id=id) for id in "ab"]
    desk.start(FAMILY, BEHIND, entity({"type": "Column"}, id="menu", children=menu))
    desk.window.activateWindow()
    desk.view.setFocus()
    qtbot.waitUntil(desk.view.hasFocus)
    QTest.keyClick(desk.view, Qt.Key.Key_H, CONTROL | SHIFT)
    assert desk.color_at((9, 9)) == desk.color_at((9, -90)) == BLUE and not desk.view.handles.knobs()
    assert desk.view.entities_at(Vec2(9, -90)) == ["sky"]
    first, second = (desk.view.shape_of(id).boundingRect() for id in "ab")
    inside = (first.left() + 6, first.center().y())
    assert desk.color_at(inside) != desk.color_at((900, 900))
    click_mark(desk, "hidden", "a")
    assert (
        desk.color_at(inside) == desk.color_at((900, 900))
        and desk.view.shape_of("b").boundingRect() == second
    )
    choose(desk.window.menus.entity, "Show all")
    assert desk.color_at((9, -90)) == RED
    desk.undo_all(0)


def test_locks_outlive_renames_undo_and_the_editor_and_are_in_no_game_file(desk, monkeypatch):
    session, folder, locks = desk.session, desk.session.folder, desk.view.locks
    monkeypatch.setattr("tickwright.editor.model.locks.state_folder", lambda _: locks._file.parent)
    before = (folder / "scenes/cave.json").read_bytes()

    def in_a_new_run(path):
        other = EditSession(folder)
        other.open(path)
        return [Locks(other).has(flag, id) for flag in ("locked", "hidden") for id in ("it", "sign")]

    session.open("scenes/cave.json")
    locks.toggle("locked", ["it"])
    locks.toggle("hidden", ["sign"])
    assert not session.is_dirty
    desk.window.commands.rename("it", "fence")
    session.select(["it"])
    desk.window.commands.delete()
    session.undo()
    assert locks.has("locked", "sign") and locks.has("hidden", "sign")
    session.close(session.tab)
    assert SharedStep(session, "Move", Change([(folder / "scenes", folder / "levels")])).do()
    assert in_a_new_run("levels/cave.json") == [True, True, False, True]
    session.undo()
    assert in_a_new_run("scenes/cave.json") == [True, True, False, True]
    assert (folder / "scenes/cave.json").read_bytes() == before
    locks._file.write_text('{"scenes": {"scenes/cave.json": 3}}')
    assert in_a_new_run("scenes/cave.json") == [False] * 4


def wait(desk, seconds):
    desk.view.playback.choose()
    return [desk.view.preview.advance(0.05) for _ in range(round(seconds / 0.05))]


def test_the_selections_animation_plays_and_repeats_and_the_rest_stand_still(desk):
    run = {"type": "Animator", "sheet": "run.json", "animation": "run", "loop": False}
    desk.start(entity(children=[entity(run, id="leg")]), entity(run, id="other", position=[50, 0]))

    def colors():
        return desk.color_at((0, 0)), desk.color_at((50, 0))

    assert wait(desk, 0.25).count(True) == 1 and colors() == (GREEN, RED)
    wait(desk, 0.5)
    assert colors() == (BLUE, RED)
    wait(desk, 0.4)
    assert colors() == (RED, RED)
    for mode, after in (
        ("everything", (GREEN, GREEN)),
        ("nothing", (RED, RED)),
        ("the selection", (GREEN, RED)),
    ):
        choose(desk.window.viewport.previews, f"Preview {mode}")
        wait(desk, 0.25)
        assert colors() == after
    assert not desk.session.is_dirty


def test_a_burst_repeats_and_an_edit_reaches_the_particles_in_flight(desk):
    spray = {"type": "ParticleEmitter", "lifetime": 0.3, "speed": 0, "size": 30}
    desk.start(entity(spray | {"burst": 7}))
    counts = []
    for _ in range(4):
        wait(desk, 0.25)
        counts.append(desk.view.preview._made["it"].entity.get(tw.ParticleEmitter).count)
    assert counts == [7, 0, 0, 7]
    desk.start(entity(spray | {"rate": 50}))
    wait(desk, 0.2)
    assert desk.color_at((0, 0)) == WHITE
    desk.inspector().cards[0].form.rows["color"].field.commit("#00ff00")
    assert desk.color_at((0, 0)) == GREEN
    desk.session.select([])
    assert desk.color_at((0, 0)) == desk.color_at((900, 900))
    desk.undo_all(1)


def test_the_clock_runs_only_while_something_moves_in_a_view_that_shows(desk, qtbot):
    still = [{"type": "Animator", "sheet": "run.json", "animation": "still"}, {"type": "ParticleEmitter"}]
    desk.start(entity(*still), entity({"type": "ParticleEmitter", "rate": 30}, id="smoke"))
    view, timer = desk.view, desk.view.playback.timer
    view.repaint()
    assert not timer.isActive()
    desk.session.select(["smoke"])
    qtbot.waitUntil(lambda: view.preview._made["smoke"].entity.get(tw.ParticleEmitter).count > 1)
    view.hide()
    qtbot.waitUntil(lambda: not timer.isActive())
    QApplication.processEvents()
    assert not timer.isActive()
    view.show()
    qtbot.waitUntil(timer.isActive)
    view.locks.toggle("hidden", ["smoke"])
    view.repaint()
    assert not timer.isActive()


@pytest.mark.parametrize("panel", ["viewport", "inspector"])
def test_a_new_light_says_why_it_shows_nothing_and_a_button_mends_that(desk, panel):
    desk.start(entity(BLOCK | {"size": [900, 900]}))

    def notes():
        desk.inspector()
        return [each.text.text() for each in desk.window.findChildren(LightNote) if each.isVisible()]

    assert not notes()
    desk.window.commands.add("Light", at=Vec2())
    assert len(notes()) == 2 and all("ambient light is white" in each for each in notes())
    press(getattr(desk.window, panel), "Darken the ambient light")
    assert not notes() and desk.color_at((5, 0))[0] > 2 * desk.color_at((300, 0))[0] > 0
    desk.view.locks.toggle("hidden", desk.session.selection)
    assert desk.color_at((5, 0)) == desk.color_at((300, 0))
    desk.undo_all(2)


def test_handles_and_the_tools_for_tiles_take_turns(desk):
    desk.start(FAMILY, map="map.tmj")
    desk.window.show_panel(desk.window.tiles)
    desk.view.repaint()
    desk.window.tiles.bench.choose(tool="brush")
    assert not desk.view.handles.knobs()
    desk.session.select(["it"])
    desk.pull("size", (20, 20), (13, 9))
    assert desk.fields("BoxCollider") == {"width": 33, "height": 29, "offset": (-3.5, -5.5)}
    desk.undo_all(1)


@pytest.mark.parametrize(("within_map", "middle"), [(False, (77, -5)), (True, (8, 8))])
def test_the_cameras_frame_starts_at_a_camera_target(desk, within_map, middle):
    target = {"type": "CameraTarget", "offset": [7, -25], "within_map": within_map}
    desk.start(entity(target, position=[70, 20]), map="map.tmj")
    desk.view.frame_all()
    assert desk.view.center == middle


def test_the_grid_takes_the_size_of_a_maps_tiles_until_another_is_typed(desk):
    field, folder = desk.window.viewport.grid_field, desk.session.folder
    oblong = json.loads((folder / "map.tmj").read_text()) | {"tilewidth": 36, "tileheight": 24}
    (folder / "oblong.tmj").write_text(json.dumps(oblong))
    for map, size in ("oblong.tmj", 12), ("map.tmj", 8):
        desk.start(entity(BLOCK), map=map)
        desk.view.repaint()
        assert field.line.text() == str(size)
        QTest.keyClick(desk.view, Qt.Key.Key_Right, SHIFT)
        assert desk.session.outline.pose("it").position == (size, 0)
    field.commit(16)
    desk.start(entity(BLOCK), map="map.tmj")
    desk.view.repaint()
    assert desk.view.grid == 16


@pytest.mark.parametrize("flip", [True, "no"])
def test_a_walker_that_faces_left_is_shown_and_edited_as_the_game_has_it(desk, tmp_path, flip):
    picture = {"type": "Sprite", "image": "run.png"}
    tip = entity(picture, id="tip", name="tip", position=[3, 20])
    gun = entity(picture, id="gun", position=[30, 5], rotation=25, children=[tip])
    walker = {"type": "Walker", "facing": "left", "flip": flip, "top_down": True}
    desk.start(entity(picture, walker, {"type": "CircleCollider", "radius": 2}, children=[gun]), select="gun")
    files = {"left.json": desk.first, "config/game.json": '{"startScene": "left.json"}'}
    shutil.copy(desk.session.folder / "run.png", write_folder(tmp_path, files))
    with tw.Game.load(tmp_path) as game:
        Driver(game).run(2)
        tip = game.scene.find("tip")
        place, turn, is_flipped = tip.world_position, tip.parent.rotation, tip.get(tw.Sprite).flip_x
    assert is_flipped == (flip is True)
    left = BLUE if is_flipped else RED
    assert desk.color_at((-4, 0)) == desk.color_at(place + Vec2(-4, 0).rotated(turn)) == left

    def is_tip_at(at):
        pose = desk.session.outline.pose("tip")
        return (*pose.position, pose.rotation) == pytest.approx((*at, turn), abs=0.01)

    assert is_tip_at(place)
    middle = desk.view.to_widget(desk.session.outline.pose("gun").position)
    drag(desk.view, middle, middle + Vec2(20, 0))
    QTest.keyClick(desk.view, Qt.Key.Key_Right)
    assert is_tip_at(place + Vec2(11, 0))
    for parent in None, "it":
        desk.window.commands.move(["tip"], parent)
        assert is_tip_at(place + Vec2(11, 0))
    desk.session.select(["tip"])
    desk.window.commands.copy()
    desk.window.commands.paste()
    assert desk.session.outline.pose(desk.session.current).position == pytest.approx(
        place + Vec2(11, 0), abs=0.01
    )
