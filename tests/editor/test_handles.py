"""Colliders, lights and widgets are shaped by dragging, and the engine agrees with what the pointer did."""

import json
import random
from itertools import combinations

import pytest
from PIL import Image
from PySide6.QtCore import Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QPushButton
from support.game_folders import write_folder
from support.viewport import CONTROL, LEFT, NONE, RIGHT, SHIFT, drag, send, shared_desk

import tickwright as tw
from tickwright import Vec2
from tickwright.editor.regions.picker import RegionPicker
from tickwright.editor.viewport import gizmo
from tickwright.physics.colliders import PolygonCollider

BOX = {"type": "BoxCollider", "width": 46, "height": 31, "offset": [5, -3]}
QUAD = [[-40, -30], [50, -35], [45, 40], [-35, 30]]
CRATE = {
    "id": "crate",
    "components": [BOX],
    "children": [{"id": "glow", "components": [{"type": "Light", "cone": 50}]}],
}
SCRIPT = """
import tickwright as tw
from tickwright import gui

class Spikes(tw.BoxCollider):
    pass

class Aura(tw.CircleCollider):
    def __init__(self, radius: float = 33) -> None:
        super().__init__(radius, trigger=True)

class Badge(tw.Component, assets={"back": "image", "icon": "image"}):
    back: str = "gone.png"
    icon: str = "icon.png"
    icon_region: tw.Rect | None = None

class Fancy(gui.Button):
    pass
"""
desk = shared_desk(
    lambda folder: write_folder(
        folder, {"prefabs/crate.json": json.dumps({"entities": [CRATE]}), "scripts/own.py": SCRIPT}
    )
)


def entity(*components, id="it", **rest):
    return {"id": id, "components": components, **rest}


def start_nested(desk, seed, *components):
    """Put an entity, turned, stretched and perhaps mirrored, in such a parent. Return its `to_world`."""
    chance = random.Random(seed)

    def pose():
        scale = [chance.choice((-1, 1)) * chance.uniform(0.8, 1.3) for _ in "xy"]
        return {
            "position": [chance.uniform(-90, 90) for _ in "xy"],
            "rotation": chance.uniform(-180, 180),
            "scale": scale,
        }

    outer, inner = pose(), pose()
    desk.start(
        entity(id="top", children=[entity(*components, **inner)], **outer), zoom=chance.uniform(1.3, 1.9)
    )
    return desk.session.outline.pose("it").to_world


@pytest.mark.parametrize("seed", range(4))
def test_sides_radii_and_offsets_follow_the_pointer_under_any_transform(desk, seed):
    pill, ball = (
        {"type": "CapsuleCollider", "width": 20, "height": 90},
        {"type": "CircleCollider", "radius": 57},
    )
    world = start_nested(desk, seed, BOX, pill, ball)
    desk.pull("size", world((28, -3)), world((41.2, 9)))
    assert desk.fields("BoxCollider") == {"width": 59, "height": 31, "offset": (11.5, -3)}
    desk.pull("size", world((-18, -18.5)), world((-25, -30.5)), held=SHIFT)
    assert desk.fields("BoxCollider") == {"width": 73, "height": 55, "offset": (11.5, -3)}
    desk.pull("offset", world((11.5, -3)), world((-7, 12)))
    assert desk.fields("BoxCollider")["offset"] == (-7, 12)
    desk.pull("size", world((0, 45)), world((3, 19)))
    assert desk.fields("CapsuleCollider") == {"width": 20, "height": 64, "offset": (0, -13)}
    desk.pull("size", world((-57, 0)), world((-38, 4)))
    assert desk.fields("CircleCollider") == {"radius": 38}
    desk.pull("size", world((0, 38)), world((0, -70)))
    assert desk.fields("CircleCollider") == {"radius": 1}
    desk.undo_all(6)


@pytest.mark.parametrize("seed", range(4, 7))
def test_a_polygons_points_are_dragged_added_and_removed_and_never_cross(desk, seed):
    world = start_nested(desk, seed, {"type": "PolygonCollider", "points": QUAD, "offset": [4, 6]})

    def at(x, y):
        return world((x + 4, y + 6))

    def points():
        return [list(each) for each in desk.fields("PolygonCollider")["points"]]

    desk.pull("point", at(50, -35), at(61, -22))
    desk.pull("add", at(5, 35), at(2, 57))
    assert points() == [[-40, -30], [61, -22], [45, 40], [2, 57], [-35, 30]]
    stops = [desk.view.to_widget(each) for each in (at(-12, 44), at(0, -70))]
    drag(desk.view, desk.knob("point", at(2, 57)), *stops, release=False)
    assert desk.view.handles.reading == "A polygon's sides must not cross."
    desk.view.repaint()
    assert desk.view.cursor().shape() == Qt.CursorShape.ForbiddenCursor
    send(desk.view, "release", stops[-1])
    assert points()[3] == [-12, 44] and PolygonCollider(points())
    for point in ((-12, 44), (-40, -30), (45, 40)):
        drag(desk.view, desk.knob("point", at(*point)), button=RIGHT)
    assert points() == [[61, -22], [45, 40], [-35, 30]] and "at least 3" in desk.view.handles.reading
    drag(desk.view, desk.knob("add", at(53, 9)))
    assert points()[1] == [53, 9]
    desk.undo_all(6)


def test_a_polygon_that_was_typed_crossed_can_be_mended(desk):
    desk.start(entity({"type": "PolygonCollider", "points": [QUAD[at] for at in (0, 2, 1, 3)]}))
    desk.pull("point", (45, 40), (47, 31))
    desk.pull("point", (47, 31), (20, -60))
    assert PolygonCollider(desk.fields("PolygonCollider")["points"])
    desk.undo_all(2)


@pytest.mark.parametrize("seed", range(7, 11))
def test_a_lights_knobs_lie_on_the_beam_that_the_engine_draws(desk, seed):
    world = start_nested(desk, seed, {"type": "Light", "radius": 100, "direction": 25})
    middle, view = world((0, 0)), desk.view

    def beam():
        view.preview.sync()
        pose = desk.session.outline.pose("it")
        return view.preview._made["it"].entity.get(tw.Light)._item(*middle, pose.rotation, *pose.scale, 0)

    def on_beam(turn, distance):
        return middle + Vec2.from_angle(beam().direction + turn, distance)

    desk.pull("size", on_beam(0, 100), on_beam(10, 83))
    desk.pull("angle", on_beam(180, 83), on_beam(37, 70))
    assert desk.fields("Light") == {"radius": 83, "direction": 25, "cone": 74}
    goal = on_beam(-109, 60)
    desk.pull("angle", on_beam(0, 83 * 0.6), goal)
    assert on_beam(0, 60).distance_to(goal) < 0.01
    desk.pull("angle", on_beam(-37, 83), on_beam(-179, 83))
    assert desk.fields("Light")["cone"] == 360
    desk.undo_all(4)


def test_shadow_casters_and_emitters_have_handles(desk):
    sprite = {"type": "Sprite", "size": [40, 26], "pivot": [0, 1]}
    desk.start(entity(sprite, {"type": "ShadowCaster"}))
    desk.pull("point", (40, -26), (51, -37))
    assert desk.fields("ShadowCaster") == {"points": ((40, 0), (0, 0), (0, -26), (51, -37))}
    desk.start(
        entity({"type": "ShadowCaster", "size": [30, 50]}, {"type": "ParticleEmitter", "area": [90, 0]})
    )
    desk.pull("size", (0, -25), (0, -36))
    desk.pull("size", (45, 0), (52, 0))
    assert desk.fields("ShadowCaster") == {"size": (30, 72)} and desk.fields("ParticleEmitter") == {
        "area": (104, 0)
    }
    desk.undo_all(2)


def test_snapping_puts_a_side_on_the_grid_and_zooming_in_gives_finer_steps(desk):
    desk.start(entity(BOX, position=[103, 50], scale=[-2, 1]))
    desk.pull("size", (47, 47), (27, 47), held=CONTROL)
    box = desk.fields("BoxCollider")
    assert (
        103 - 2 * (box["offset"][0] + box["width"] / 2) == 32 and box["offset"][0] - box["width"] / 2 == -18
    )
    desk.start(entity(BOX, rotation=90 + 1e-3))
    desk.view.snaps = True
    desk.pull("size", desk.session.outline.pose("it").to_world((28, -3)), (0, 49))
    assert desk.fields("BoxCollider")["width"] == 64
    desk.start(entity(BOX), zoom=30, at=(28, -3))
    desk.pull("size", (28, -3), (28.7, -3))
    assert desk.fields("BoxCollider")["width"] == 46.75
    desk.start(entity(BOX | {"width": 4000}), zoom=0.05)
    desk.pull("size", (2005, -3), (2905, -3))
    assert desk.fields("BoxCollider")["width"] == 4900


def test_escape_a_return_and_an_undo_on_the_way_leave_nothing(desk):
    desk.start(entity(BOX))
    spot = desk.knob("size", (28, -3))
    send(desk.view, "move", spot, NONE)
    desk.view.repaint()
    assert desk.view.cursor().shape() == Qt.CursorShape.SizeHorCursor
    assert desk.view.handles.reading == "size 46 x 31"
    for stop in (lambda: QTest.keyClick(desk.view, Qt.Key.Key_Escape), desk.session.undo):
        drag(desk.view, spot, spot + (30, 0), release=False)
        assert desk.fields("BoxCollider")["width"] == 61 and desk.view.handles.reading == "size 61 x 31"
        stop()
        send(desk.view, "move", spot + (50, 0))
        send(desk.view, "release", spot + (50, 0))
    drag(desk.view, spot, spot + (30, 0), spot)
    assert desk.session.selection == ("it",)
    desk.undo_all(0)


@pytest.mark.parametrize(
    ("tool", "zoom"), [("move", 1), ("move", 8), ("rotate", 8), ("scale", 5.6), ("move", 0.1)]
)
def test_on_a_small_sprite_every_knob_the_gizmo_and_the_body_can_be_grabbed(desk, tool, zoom):
    box = {"type": "BoxCollider", "width": 16, "height": 16}
    desk.start(entity({"type": "Sprite", "size": [16, 16]}, box, box | {"trigger": True}), zoom=zoom)
    view, desk.view.tool = desk.view, tool
    middle, knobs = view.to_widget(Vec2()), view.handles.knobs()
    assert min(one.spot.distance_to(other.spot) for one, other in combinations(knobs, 2)) >= 12
    desk.pull("size", (8, 0), (8 + 40 / zoom, 0), nth=1)
    assert desk.fields("BoxCollider")["width"] == 16 and desk.fields("BoxCollider", 1)["width"] > 20
    desk.session.undo()
    grip = {
        "move": Vec2(gizmo.RADIUS, 0),
        "rotate": Vec2.from_angle(20, gizmo.RADIUS),
        "scale": Vec2(45, 45),
    }[tool]
    for start, step in ((grip, tool.capitalize()), (Vec2(7, -7) * min(zoom, 1), "Move")):
        drag(view, middle + start, middle + start + (-9, 23))
        assert desk.session.history.done[-1].label == step
        desk.undo_all(1)


def test_an_instance_overrides_only_the_field_that_is_dragged(desk):
    desk.start({"id": "it", "prefab": "prefabs/crate.json", "position": [70, 20]})
    desk.pull("size", (75, 32.5), (75, 40.5), held=SHIFT)
    desk.session.select(["it/glow"])
    desk.pull("size", (198, 20), (161, 20))
    (written,) = desk.session.document.entities
    assert [dict(part.fields) for part in written.components] == [{"height": 47}]
    assert [dict(part.fields) for part in written.overrides[0].components] == [{"radius": 91}]
    desk.undo_all(2)


@pytest.mark.parametrize(
    ("anchor", "offset"), [("top_left", (0, -22)), ("bottom_right", (37, 0)), ("center", (18.5, -11))]
)
def test_a_pinned_widget_keeps_its_far_side(desk, anchor, offset):
    desk.start(
        entity({"type": "Button", "text": "Go", "anchor": anchor, "width": "10em"}), zoom=0.5, at=(640, 360)
    )
    old = desk.view.shape_of("it").boundingRect()
    desk.pull("size", (old.right(), old.center().y()), (old.right() + 37, old.center().y()))
    desk.pull("size", (old.center().x() + 18.5, old.top()), (0, old.top() - 22))
    assert desk.view.shape_of("it").boundingRect() == old.adjusted(0, -22, 37, 0)
    assert desk.fields("Button")["width"].endswith("em")
    assert desk.fields("Button")["offset"] == pytest.approx(offset, abs=0.5)
    middle = Vec2(*old.adjusted(0, -22, 37, 0).center().toTuple())
    desk.pull("offset", middle, middle + (-14, 31))
    assert desk.view.shape_of("it").boundingRect().center().toTuple() == middle + (-14, 31)
    desk.undo_all(3)


@pytest.mark.parametrize(("anchor", "sides"), [("center", 4), ("top_left", 2)])
def test_a_widget_in_a_container_has_knobs_where_the_layout_lets_it_grow(desk, anchor, sides):
    buttons = [
        entity({"type": "Button", "text": "Start"}),
        entity({"type": "Button", "text": "End"}, id="end"),
    ]
    desk.start(
        entity({"type": "Panel", "anchor": anchor}, id="menu", children=buttons), zoom=0.5, at=(640, 360)
    )
    assert sum(0 in each.knob.away for each in desk.knobs("size")) == sides
    old = desk.view.shape_of("it").boundingRect()
    desk.pull("size", (old.center().x(), old.bottom()), (0, old.bottom() + 26))
    assert desk.view.shape_of("it").boundingRect().bottom() == pytest.approx(old.bottom() + 26, abs=0.5)
    assert desk.fields("Button").keys() == {"text", "height"}
    desk.undo_all(1)
    desk.start(entity({"type": "Panel", "anchor": "fill"}), zoom=0.3, at=(640, 360))
    assert not desk.knobs("size") and desk.knobs("offset")


def test_a_widget_in_a_turned_parent_is_dragged_and_nudged_on_the_screen(desk):
    desk.start(entity(id="top", rotation=70, scale=3, children=[entity({"type": "Button"})]), at=(640, 360))
    old, middle = desk.view.shape_of("it").boundingRect(), desk.view.to_widget(Vec2(640, 360))
    drag(desk.view, middle, middle + (34, -12))
    QTest.keyClick(desk.view, Qt.Key.Key_Down)
    assert desk.view.shape_of("it").boundingRect() == old.translated(17, -5)
    desk.undo_all(2)


def test_a_subclass_in_the_games_code_has_its_bases_handles(desk, qtbot):
    qtbot.waitUntil(lambda: desk.view.catalogue.find("own:Aura") is not None, timeout=60_000)
    desk.start(entity(BOX | {"type": "own:Spikes"}, {"type": "own:Aura"}))
    desk.pull("size", (28, -3), (38, -3))
    desk.pull("size", (0, 33), (0, 44))
    assert desk.fields("own:Spikes")["width"] == 56 and desk.fields("own:Aura") == {"radius": 44}
    assert len(desk.knobs("offset")) == 1
    desk.start(entity({"type": "own:Fancy", "text": "Go", "width": 100, "height": 40}), zoom=1, at=(640, 360))
    desk.pull("size", (690, 360), (713, 360))
    assert desk.fields("own:Fancy")["width"] == 123


def test_a_region_in_the_games_code_has_the_picker(desk, qtbot):
    qtbot.waitUntil(lambda: desk.view.catalogue.find("own:Badge") is not None, timeout=60_000)
    Image.new("RGB", (13, 6)).save(desk.session.folder / "icon.png")
    desk.start(entity({"type": "own:Badge"}))
    QTest.mouseClick(desk.inspector().cards[0].findChild(QPushButton), LEFT)
    picker = desk.window.findChild(RegionPicker)
    QTest.keyClick(picker.view, Qt.Key.Key_Left, SHIFT)
    QTest.keyClick(picker.view, Qt.Key.Key_Return)
    assert desk.fields("own:Badge") == {"icon_region": (0, 0, 12, 6)} and not picker.isVisible()


def test_values_that_make_no_shape_are_drawn_without_harm(desk):
    odd = [
        BOX | {"width": -4, "height": 0},
        BOX | {"width": "wide"},
        {"type": "PolygonCollider", "points": []},
        {"type": "CircleCollider", "radius": 1e300},
        {"type": "Light", "radius": -1, "cone": 0},
        {"type": "ShadowCaster", "points": [[1, 1]]},
        {"type": "Label", "visible": False},
    ]
    for scale in ([1, 1], [0, 2]):
        desk.start(entity(*odd, scale=scale))
        desk.view.repaint()
        for spot in [each.spot for each in desk.view.handles.knobs()]:
            drag(desk.view, spot, spot + (9, 14))
        desk.undo_all(len(desk.session.history.done))
