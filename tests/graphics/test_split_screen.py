"""Several cameras on the screen. Every picture is drawn by both renderers, which must agree."""
# ruff: noqa: F811

import math

import numpy as np
import pytest
from support import tiled
from support.frames import run, script
from support.sounds import Listener, sine, wav_bytes
from support.views import box_of, look, open_game, square  # noqa: F401

import tickwright as tw
from tickwright import gui
from tickwright.frame.compare import looks_the_same
from tickwright.frame.wire import FrameDecoder, FrameEncoder
from tickwright.game.runtime import runtime_of
from tickwright.logic import Bricks, Rule, actuators, sensors
from tickwright.logic.picking import is_under_pointer
from tickwright.testing import Driver

FAR = tw.Vec2(4000, -3000)


def split(scene):
    """The left half looks at the origin, and the right half far away."""
    left, right = scene.camera, scene.add_camera(viewport=(0.5, 0, 0.5, 1))
    left.viewport, left.position, right.position = (0, 0, 0.5, 1), (0, 0), FAR
    return left, right


def test_each_camera_shows_its_own_part_of_the_world_and_nothing_spills(open_game, look):
    game = open_game()
    _, right = split(game.scene)
    right.zoom = 2
    square(game.scene, "red", (30, 0))
    square(game.scene, "blue", FAR)
    picture = look(game)
    assert box_of(picture, "red") == (55, 35, 5, 10)
    assert box_of(picture, "blue") == (80, 30, 20, 20)
    right.remove()
    right.remove()
    assert game.scene.cameras == (game.scene.camera,) and box_of(look(game), "blue") is None


def test_screen_sprites_and_widgets_are_drawn_once_over_all_views(open_game, look):
    game = open_game()
    split(game.scene)
    square(game.scene, "#ffffff80", (60, 70), screen=True)
    white = tw.Image.from_array(np.full((6, 6), 255))
    game.scene.gui.add(gui.Picture(white, color="#00ff0080", anchor="center"))
    picture = look(game)
    assert box_of(picture, "#808080") == (55, 65, 10, 10)
    assert box_of(picture, "#008000") == (57, 37, 6, 6)


@pytest.mark.parametrize("clear", ["#102030", "#10203040"])
def test_a_minimap_hides_the_view_beneath_it_unless_its_background_is_clear(open_game, look, clear):
    game = open_game(clear_color=clear)
    square(game.scene, "red", (60, 40), side=200)
    minimap = game.scene.add_camera((0.75, 0, 0.25, 0.25))
    minimap.position = FAR
    assert box_of(look(game), "#102030") == (90, 0, 30, 20)
    minimap.background = "#0000ff80"
    assert box_of(look(game), "#7f0080") == (90, 0, 30, 20)
    minimap.enabled = False
    assert (look(game) == (255, 0, 0)).all()


@pytest.mark.parametrize(("window", "ratio"), [((120, 80), 2), ((301, 133), 1), ((97, 211), 1.5)])
def test_thirds_meet_exactly_between_borders_at_any_density(open_game, look, window, ratio):
    game = open_game(view=tw.View(width=120, height=80, border_color="#ffffff"))
    Driver(game).resize(*window, ratio)
    game.scene.camera.enabled = False
    for index, color in enumerate(("red", "lime", "blue")):
        game.scene.add_camera((index / 3, 0, 1 / 3, 1)).background = color
    picture = look(game)
    left, top, width, height = runtime_of(game).presenter.viewport.clip
    for index, color in enumerate(("red", "lime", "blue")):
        x, y, across, down = box_of(picture, color)
        assert (y, down) == (top, height)
        assert (x, across) == pytest.approx((left + index * width / 3, width / 3), abs=1)
    assert box_of(picture, "black") is None


def test_conversions_match_the_picture_under_zoom_rotation_and_borders(open_game, look):
    game = open_game(view=tw.View(width=120, height=80))
    driver = Driver(game)
    driver.resize(300, 160)
    _, right = split(game.scene)
    right.zoom, right.rotation = 2, 90
    spot = FAR + (6, -4)
    square(game.scene, "red", spot, side=4)
    x, y, width, height = box_of(look(game), "red")
    on_screen = (tw.Vec2(x + width / 2, y + height / 2) - (30, 0)) / 2
    assert right.world_to_screen(spot) == pytest.approx(on_screen) == (82, 28)
    assert right.screen_to_world(on_screen) == pytest.approx(spot)
    assert right.visible_rect == pytest.approx((FAR.x - 20, FAR.y - 15, 40, 30))
    assert right.screen_rect == (60, 0, 60, 80)


def test_each_camera_follows_shakes_and_keeps_to_its_bounds_by_its_own_size(open_game):
    game = open_game()
    left, right = split(game.scene)
    one, two = game.scene.spawn(position=(5, 5)), game.scene.spawn(position=(500, 300))
    left.bounds = (0, 0, 1000, 1000)
    left.follow(one)
    right.follow(two, smoothing=0.05)
    two.x = 600
    run(game, 60)
    assert left.position == (30, 40) and right.position == pytest.approx((600, 300), abs=0.01)
    left.bounds = None
    left.shake(5, 1)
    right.shake(5, 1)
    run(game, 2)
    jolts = [camera.visible_rect.center - camera.position for camera in (left, right)]
    assert min(jolt.length for jolt in jolts) > 0.01 and (jolts[0] - jolts[1]).length > 0.01


def test_a_followed_sprite_stands_still_in_a_snapped_view_of_odd_width(open_game, look):
    game = open_game(window_width=121, texture_filter="nearest")
    _, right = split(game.scene)
    hero = square(game.scene, "red", FAR)
    right.follow(hero)
    places = set()
    for _ in range(6):
        hero.x += 0.37
        places.add(box_of(look(game), "red"))
    assert len(places) == 1


def test_the_pointer_looks_through_the_camera_under_it(open_game):
    game = open_game()
    scene, driver = game.scene, Driver(game)
    left, right = split(scene)
    inset = scene.add_camera((0.75, 0.75, 0.25, 0.25))
    inset.position = (0, 0)
    scene.add_camera(size=(120, 80))
    thing = square(scene, "red", FAR, layer=3)
    for point, camera, seen in [
        ((30, 40), left, (0, 0)),
        ((91, 42), right, FAR + (1, 2)),
        ((105, 70), inset, (0, 0)),
    ]:
        driver.move_pointer(*point)
        driver.run(1)
        assert scene.camera_at(point) is camera and game.input.pointer_world == seen
        assert is_under_pointer(thing) == (camera is right)
    driver.move_pointer(150, 40)
    driver.run(1)
    assert scene.camera_at((150, 40)) is None and game.input.pointer_world == FAR + (60, 0)
    thing.position = FAR + (60, 0)
    assert not is_under_pointer(thing)
    driver.move_pointer(90, 40)
    driver.run(1)
    thing.position, right.hidden_layers = FAR, [3]
    assert not is_under_pointer(thing)


def test_a_camera_chooses_its_layers(open_game, look):
    game = open_game()
    left, right = split(game.scene)
    right.position = (0, 0)
    for layer, color in enumerate(("red", "lime", "blue")):
        square(game.scene, color, (0, 20 * layer - 20), layer=layer)
    square(game.scene, "white", (5, 5), layer=2, screen=True)
    left.hidden_layers, right.layers = [2], range(1, 3)
    picture = look(game)
    assert [box_of(picture, color)[::2] for color in ("red", "lime", "blue")] == [
        (25, 10),
        (25, 70),
        (85, 10),
    ]
    assert box_of(picture, "white") == (0, 0, 10, 10)


def test_drawing_for_one_camera_keeps_its_place_in_the_order(open_game, look):
    game = open_game()
    _, right = split(game.scene)
    right.position, gone = (0, 0), game.scene.add_camera()
    gone.remove()

    def draw(self, frame):
        frame.rect((-10, -10, 20, 20), "red")
        with frame.only_for(right):
            frame.rect((-10, -10, 20, 20), "lime")
            frame.rect((0, 0, 4, 4), "white", screen=True)
        with frame.only_for(gone):
            frame.rect((-99, -99, 200, 200), "white")
        frame.rect((-2, -2, 4, 4), "blue")

    game.scene.spawn(script(draw=draw))
    picture = look(game)
    assert [box_of(picture, color) for color in ("red", "lime", "blue", "white")] == [
        *((20, 30, 20, 20), (80, 30, 20, 20), (28, 38, 64, 4), (0, 0, 4, 4))
    ]


def alone(open_game, look, build, position):
    """Return what one camera at a place shows in a window as large as half of the split screen."""
    game = open_game(window_width=60)
    build(game.scene)
    game.scene.camera.position = position
    return look(game, 16)


def test_maps_with_parallax_lights_shadows_text_and_outlines_show_as_through_one_camera(
    open_game, look, tmp_path
):
    rng = np.random.default_rng(3)
    walls = np.zeros((10, 300), int)
    walls[3:6, [7, 282]] = 3
    path = tiled.write_map(
        tmp_path,
        tiled.element("imagelayer", tiled.element("image", source="tiles.png"), repeatx=1, parallaxx=0.25),
        tiled.layer(rng.integers(0, 5, (7, 300)).tolist(), name="Far", parallaxx=0.5, offsety=24),
        tiled.layer(walls.tolist(), name="Collision"),
        size=(300, 10),
    )
    places = (40, 40), (2240, 40)

    def build(scene):
        scene.load_map(path)
        scene.ambient_light = "#303030"
        for place in places:
            scene.spawn(tw.Light(60), tw.Text("Hi", size=12), position=place)

    game = open_game()
    build(game.scene)
    left, right = split(game.scene)
    left.position, right.position = places
    picture = look(game, 16)
    halves = [alone(open_game, look, build, place) for place in places]
    assert np.abs(picture - np.hstack(halves)).max() <= 3
    assert picture[36, 118].max() <= 0x30 < picture[36, 75].max()

    game.scene.maps[0].layer("Collision")[282, 4] = None
    assert (look(game, 16)[34:38, 108:112] != picture[34:38, 108:112]).any()
    right.lit = False
    assert look(game, 16)[:, 60:].mean() > 1.5 * picture[:, 60:].mean()


def test_still_views_of_a_map_cross_the_wire_whole_and_compare_equal(open_game, tmp_path):
    game = open_game()
    game.scene.load_map(tiled.write_map(tmp_path, tiled.layer([[1] * 600] * 4), size=(600, 4)))
    split(game.scene)[1].position = (4000, 0)
    game.scene.add_camera(size=(8, 8)).layers = [1]
    packets = []
    for _ in range(2):
        run(game, 1)
        packets.append(runtime_of(game).presenter.packet)
    assert looks_the_same(*packets)
    decoder = FrameDecoder()
    *_, arrived = (decoder.decode(b"".join(message)) for message in FrameEncoder().encode(packets[0]))
    (scene,) = arrived.scenes
    assert [(item.camera, len(item.items) < 4) for item in scene.items] == [(0, True), (1, True), (2, True)]
    assert (scene.cameras[2].target.width, scene.cameras[2].layers) == (8, (1,))


def test_the_debug_view_is_one_unit_thin_in_every_camera(open_game, look):
    game = open_game()
    split(game.scene)[1].zoom = 4
    game.scene.physics.debug = True
    game.scene.spawn(tw.BoxCollider(21, 21))
    game.scene.spawn(tw.BoxCollider(5.25, 5.25), position=FAR)
    picture = look(game, 64)
    assert picture[40, :, 1].nonzero()[0].tolist() == [19, 40, 79, 100]


def test_a_sound_is_heard_from_the_nearest_players_camera_and_not_from_a_minimap(open_game, tmp_path):
    game = open_game()
    (tmp_path / "tone.wav").write_bytes(wav_bytes(sine()))
    ear, (_, right) = Listener(game), split(game.scene)
    game.scene.spawn(tw.SoundSource("tone.wav", loop=True, near=100, far=500), position=FAR + (90, 0))
    run(game, 1)
    on_left, on_right = ear.peaks()
    assert 0 < on_left < on_right
    minimap = game.scene.add_camera((0, 0, 0.2, 0.2))
    minimap.position, right.position = FAR, (0, 0)
    run(game, 1)
    assert not game.audio._engine.cues
    minimap.listens = True
    run(game, 1)
    assert ear.peaks() == pytest.approx((on_left, on_right), abs=0.01)


def test_the_shake_brick_leaves_a_minimap_still(open_game):
    game = open_game()
    split(game.scene)
    game.scene.add_camera((0, 0, 0.2, 0.2))
    game.scene.spawn(Bricks([Rule(sensors.Always(), actuators.Shake())]))
    run(game, 3)
    assert [each.visible_rect.center != each.position for each in game.scene.cameras] == [True, True, False]


def test_cameras_change_no_hash(open_game):
    one, other = open_game(), open_game()
    split(other.scene)
    assert one.state_hash() == other.state_hash()


@pytest.mark.parametrize(
    "viewport",
    [
        (0, 0, 640, 360),
        (0.6, 0, 0.5, 1),
        (-0.1, 0, 0.5, 1),
        (0, 0, 0, 1),
        (0, 0, math.nan, 1),
        (0, 0, 1),
        "left",
    ],
)
def test_a_bad_viewport_is_refused_and_adds_nothing(open_game, viewport):
    scene = open_game().scene
    with pytest.raises((ValueError, TypeError), match="viewport"):
        scene.add_camera(viewport)
    assert len(scene.cameras) == 1


def test_other_refusals(open_game):
    game = open_game()
    scene = game.scene
    with pytest.raises(ValueError, match="cannot be removed"):
        scene.camera.remove()
    with pytest.raises(TypeError, match="lists whole numbers"):
        scene.camera.layers = 3
    with pytest.raises(ValueError, match="at most 4,096"):
        scene.camera.layers = range(10**9)
    for size in ((0, 4), (4, 5000), (4.5, 4)):
        with pytest.raises((ValueError, TypeError), match="size"):
            scene.add_camera(size=size)
    with pytest.raises(ValueError, match="at most 64 cameras"):
        for _ in range(64):
            scene.add_camera()
    game.close()
    with pytest.raises(tw.TickwrightError, match="Adding a camera"):
        scene.add_camera()
