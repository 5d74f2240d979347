import itertools
import math

import pytest
from support.art import columns, published, run

import tickwright as tw
from tickwright.input.events import Resized


class Walker(tw.Script):
    jump_to: float = 0.0

    def fixed_update(self):
        if self.jump_to:
            self.entity.teleport(self.jump_to, 0)
        else:
            self.entity.move(120 * self.time.delta_time, 0)


def test_world_and_screen_coincide_until_it_moves(game):
    camera = game.scene.camera
    assert camera.screen_to_world((10, 20)) == (10, 20)
    game._runtime.presenter.resize(Resized(801, 333, 1.5))
    assert camera.world_to_screen((10, 20)) == pytest.approx((10, 20))
    assert camera.visible_rect[:2] == (0, 0)


def test_conversions(game):
    camera = game.scene.camera
    camera.position, camera.zoom, camera.rotation = (100, 50), 2, 90
    assert camera.world_to_screen((110, 50)) == pytest.approx((640, 340))
    assert camera.screen_to_world((640, 340)) == pytest.approx((110, 50))
    assert camera.visible_rect == pytest.approx((-80, -270, 360, 640))


def test_the_pointer_on_a_hidpi_window():
    from tickwright.testing import Driver

    with tw.Game(tw.Settings(view=tw.View(320, 180, integer_scale=True))) as game:
        game._runtime.inbox.input.put(Resized(1000, 600, 2.0))
        Driver(game).click(500, 300)
        run(game, 1)
        assert game._runtime.presenter.frames.latest.viewport.scale == 6
        assert game.input.pointer_world == (160, 90)


def test_bounds_hold_the_view_and_centre_a_small_level(game):
    camera = game.scene.camera
    camera.bounds, camera.position = (0, 0, 2000, 500), (5000, -99)
    assert camera.position == (1360, 250)
    camera.zoom = 2
    assert camera.position == (1680, 180)


def test_on_a_slow_display_sprite_and_camera_move_evenly(game):
    game.scene.camera.follow(game.scene.spawn(tw.Sprite(), Walker()), offset=(5, 0))
    drawn = []
    for _ in range(1100):
        game.tick(1001 / 60000)
        scene = game._runtime.presenter.frames.latest.scenes[0]
        drawn.append(float(scene.items[0].positions[0, 0]))
        assert scene.cameras[0].x == pytest.approx(drawn[-1] + 5, abs=1e-3)
    assert [b - a for a, b in itertools.pairwise(drawn[1:])] == pytest.approx([2.002] * 1098, abs=5e-4)


@pytest.mark.parametrize("fps", [30, 60, 144])
def test_smoothing_is_the_same_at_every_frame_rate(game, fps):
    class Glider(tw.Script):
        def update(self):
            self.entity.x = 100 * self.time.total_time

    game.scene.camera.follow(game.scene.spawn(Glider()), smoothing=0.5)
    game.tick(0)
    run(game, fps, fps)
    assert game.scene.camera.position.x == pytest.approx(100 - 50 * (1 - math.exp(-2)))


def test_a_teleport_never_streaks(game):
    walker = Walker()
    parent = game.scene.spawn(tw.Sprite(), walker, position=(10, 0))
    game.scene.camera.follow(game.scene.spawn(tw.Sprite(), parent=parent, position=(3, 0)), smoothing=1)
    run(game, 3)
    walker.jump_to = 1000
    game.tick(1.5 / 60)
    assert columns(game).positions[:, 0].tolist() == [1000, 1003]
    assert published(game).cameras[0].x == 1003


def test_spawn_follow_and_place_in_one_frame(game):
    entity = game.scene.spawn(tw.Sprite())
    game.scene.camera.follow(entity, smoothing=1)
    entity.position = (1000, 7)
    run(game, 1)
    assert game.scene.camera.position == (1000, 7)


def test_a_glide_and_a_dead_zone(game):
    camera, entity = game.scene.camera, game.scene.spawn(position=(740, 360))
    camera.follow(entity, smoothing=1, jump=False)
    run(game, 60)
    assert camera.position.x == pytest.approx(740 - 100 / math.e)
    camera.follow(entity, dead_zone=(40, 40))
    entity.move(15, 30)
    run(game, 1)
    assert camera.position == (740, 370)


def test_zero_delta_moves_nothing(game):
    camera = game.scene.camera
    camera.follow(game.scene.spawn(Walker(), tw.ParticleEmitter(rate=200, drag=1)), smoothing=0.2)
    camera.shake(10, 5)
    run(game, 20)
    before = published(game)
    game.time_scale = 0
    run(game, 10)
    after = published(game)
    assert after.cameras[0] == before.cameras[0] and math.isfinite(after.cameras[0].x)
    assert len(after.items[0].positions) and (after.items[0].positions == before.items[0].positions).all()


def test_it_stays_where_a_destroyed_target_was(game):
    entity = game.scene.spawn(position=(5, 6))
    game.scene.camera.follow(entity)
    entity.destroy()
    run(game, 2)
    assert (game.scene.camera.position, game.scene.camera.target) == ((5, 6), None)


def shaken(seed):
    with tw.Game(seed=seed) as game:
        states = game.random.getstate(), game.scene.random.getstate()
        game.scene.camera.shake(8, 0.25)
        path = []
        for _ in range(15):
            run(game, 1)
            path.append(published(game).cameras[0].x - 640)
        assert states == (game.random.getstate(), game.scene.random.getstate())
        assert game.scene.camera.position == (640, 360)
        return path


def test_a_shake_is_seeded_bounded_and_ends():
    path = shaken(1)
    assert path == shaken(1) != shaken(2)
    assert 2 < max(map(abs, path)) <= 8 and path[-1] == 0


def test_each_scene_has_its_own_camera_in_list_order(game):
    game.scenes.add("hud").camera.zoom = 2
    game.scenes.add("sky", background=True).camera.zoom = 3
    assert [published(game, index).cameras[0].zoom for index in range(3)] == [3, 1, 2]


@pytest.mark.parametrize(("name", "value"), [("zoom", 0), ("zoom", math.nan), ("position", (math.inf, 0))])
def test_values_that_cannot_be_shown_are_refused(game, name, value):
    with pytest.raises(ValueError, match=f"Camera.{name}"):
        setattr(game.scene.camera, name, value)


def test_a_suspended_scene_holds_its_camera(game):
    game.scene.camera.follow(game.scene.spawn(position=(0, 0)), smoothing=1, jump=False)
    run(game, 5)
    before = game.scene.camera.position
    game.scene.suspend()
    run(game, 5)
    assert game.scene.camera.position == before != (640, 360)


@pytest.mark.parametrize(("zoom", "rotation"), [(1, 0), (3, 0), (2, 30)])
@pytest.mark.parametrize("corner", [(0, 0), (4000, 0), (4000, 3000), (650, 365)])
def test_a_shake_stays_in_bounds(game, corner, zoom, rotation):
    camera, seen = game.scene.camera, set()
    camera.bounds, camera.position, camera.zoom, camera.rotation = (0, 0, 4000, 3000), corner, zoom, rotation
    camera.shake(40, 0.5)
    for _ in range(30):
        run(game, 1)
        shown, view = camera.visible_rect, published(game).cameras[0]
        assert min(shown.x, shown.y, 4000 - shown.right, 3000 - shown.bottom) > -1e-9
        assert (view.x, view.y) == pytest.approx(shown.center)
        seen.add((view.x, view.y))
    assert len(seen) > 5


@pytest.mark.parametrize("fps", [30, 144])
@pytest.mark.parametrize("time_scale", [0, 0.1, 1, 4])
def test_an_unscaled_follow_keeps_up_at_any_time_scale(game, time_scale, fps):
    class Hero(tw.Script):
        def update(self):
            self.entity.move(200 * self.time.unscaled_delta_time, 0)

    hero, game.time_scale = game.scene.spawn(Hero()), time_scale
    game.scene.camera.follow(hero, smoothing=0.15, unscaled=True)
    run(game, 2 * fps, fps)
    assert hero.x - game.scene.camera.position.x == pytest.approx(200 * 0.15, abs=0.01)
