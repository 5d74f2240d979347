import json
import random

import numpy as np
import pytest
from support.game_folders import write_folder

import tickwright as tw
from tickwright.testing import Driver


@pytest.fixture
def game():
    with tw.Game() as game:
        yield game


def run(game, seconds, rate=60):
    for _ in range(round(seconds * rate)):
        game.tick(1 / rate)


class Watch(tw.Script):
    """Measures time in each way that a script can."""

    def on_start(self):
        self.steps = self.stepped = self.updated = self.rings = self.waits = self.tweened = self.real = 0
        self.every(0.1, self.ring)
        self.tween(self, "tweened", to=100, duration=100)
        self.start_routine(self.wait())

    def ring(self):
        self.rings += 1

    async def wait(self):
        while True:
            await tw.wait(0.25)
            self.waits += 1

    def fixed_update(self):
        self.steps += 1
        self.stepped += self.time.delta_time

    def update(self):
        self.updated += self.time.delta_time
        self.real += self.time.unscaled_delta_time

    def assert_at(self, seconds, slack):
        measured = self.stepped, self.updated, self.tweened, self.time.total_time
        assert measured == pytest.approx([seconds] * 4, abs=slack + 1e-6)
        assert seconds - slack - 0.1001 < self.rings * 0.1 <= seconds + 1e-6
        assert seconds - slack - 0.2501 < self.waits * 0.25 <= seconds + 1e-6


@pytest.mark.parametrize("scale", [0, 0.25, 0.7, 1, 3, 12])
@pytest.mark.parametrize("where", ["scene", "entity", "parent", "batch"])
def test_a_scale_multiplies_every_kind_of_time_and_leaves_the_steps(game, where, scale):
    parent = game.scene.spawn()
    watch = game.scene.spawn(Watch(), parent=parent).get(Watch)
    other = game.scene.spawn(Watch()).get(Watch)
    run(game, 0.5)
    if where == "batch":
        game.scene.query(Watch).set_time_scale([scale, 1])
    else:
        {"scene": game.scene, "entity": watch.entity, "parent": parent}[where].time_scale = scale
    run(game, 2)
    watch.assert_at(0.5 + 2 * scale, 1 / 60)
    other.assert_at(0.5 + 2 * (scale if where == "scene" else 1), 1 / 60)
    assert (watch.steps, watch.real) == (150, pytest.approx(2.5))
    assert game.time.total_time == pytest.approx(2.5)


@pytest.mark.parametrize("seed", range(4))
def test_scales_multiply_and_may_change_at_any_time(game, seed):
    rng, scene = random.Random(seed), game.scene
    parents = [scene.spawn(), scene.spawn()]
    watch = scene.spawn(Watch(), parent=parents[0]).get(Watch)
    game.tick(1 / 60)
    expected = 1 / 60
    for _ in range(60):
        rng.choice([scene, watch.entity, *parents]).time_scale = rng.choice([0, 0.3, 1, 1, 2, 2.5])
        parent = watch.entity.parent = rng.choice([*parents, None])
        frames = rng.randrange(1, 12)
        run(game, frames / 60)
        expected += (
            frames / 60 * scene.time_scale * watch.entity.time_scale * getattr(parent, "time_scale", 1)
        )
    scene.time_scale, watch.entity.time_scale, watch.entity.parent = 1, 1, None
    run(game, 0.5)
    watch.assert_at(expected + 0.5, 1 / 60)


def test_a_long_wait_ends_on_time_when_its_entity_speeds_up(game):
    class Sleeper(tw.Script):
        def on_start(self):
            self.task = self.start_routine(tw.wait(20))

    sleeper = game.scene.spawn(Sleeper()).get(Sleeper)
    bystander = game.scene.spawn(Sleeper()).get(Sleeper)
    game.tick(1 / 60)
    sleeper.entity.time_scale = 40
    run(game, 29 / 60)
    assert not sleeper.task.done()
    game.tick(1 / 60)
    assert sleeper.task.done()
    run(game, 19.5 - 1 / 60)
    assert not bystander.task.done()
    game.tick(1 / 60)
    assert bystander.task.done()


def test_what_is_spawned_later_takes_the_time_of_its_scene_and_parent(game):
    class Clockwork(tw.System):
        seconds = 0.0

        def update(self):
            self.seconds += self.time.delta_time

    early = game.scene.add_system(Clockwork())
    game.scene.time_scale = 0.5
    parent = game.scene.spawn()
    parent.time_scale = 4
    late, watch = game.scene.add_system(Clockwork()), game.scene.spawn(Watch(), parent=parent).get(Watch)
    run(game, 1)
    watch.assert_at(2, 2 / 60)
    assert (early.seconds, late.seconds, game.scene.time.total_time) == pytest.approx((0.5, 0.5, 0.5))


def test_hit_stop_ends_by_real_time_and_a_press_in_it_is_seen_once(game):
    class Hero(tw.Script):
        presses = 0

        def fixed_update(self):
            self.presses += self.input.was_pressed(tw.Key.SPACE)

        async def hit_stop(self):
            self.scene.time_scale = 0
            await tw.wait_realtime(0.1)
            self.scene.time_scale = 1

    hero, driver = game.scene.spawn(Hero()).get(Hero), Driver(game)
    driver.run(1)
    hero.start_routine(hero.hit_stop())
    driver.tap(tw.Key.SPACE)
    driver.run(1)
    assert (hero.presses, game.scene.time_scale) == (1, 0)
    driver.run(7)
    assert (hero.presses, game.scene.time_scale) == (1, 1)


def test_a_tween_that_a_scene_starts_goes_by_its_entity_unless_it_tweens_the_scale(game):
    slow, frozen = game.scene.spawn_many([(0, 0), (0, 0)])
    slow.time_scale, frozen.time_scale = 0.5, 0
    game.scene.tween(slow, "x", to=100, duration=1)
    game.tween(slow, "rotation", to=100, duration=1)
    game.scene.tween(frozen, "time_scale", to=1, duration=1)
    run(game, 1)
    assert (slow.x, slow.rotation, frozen.time_scale) == pytest.approx((50, 100, 1))


def test_a_suspended_scene_loses_no_scaled_time(game):
    watch = game.scene.spawn(Watch()).get(Watch)
    watch.entity.time_scale = 2
    run(game, 1)
    game.scene.suspend()
    run(game, 1)
    game.scene.resume()
    run(game, 1)
    assert (watch.stepped, watch.tweened) == pytest.approx((4, 4), abs=2.01 / 60)
    assert watch.rings == 39


@pytest.mark.parametrize("scale", [0, 0.5, 2])
def test_animations_and_particles_follow_their_entity(game, scale):
    sheet = tw.SpriteSheet.from_grid(tw.Image.from_array(np.zeros((1, 50, 4), np.uint8)), (1, 1), fps=10)
    scaled, plain = (
        game.scene.spawn(
            tw.Sprite(), tw.Animator(sheet, "default"), tw.ParticleEmitter(burst=1000, rate=20, lifetime=1.5)
        )
        for _ in range(2)
    )
    scaled.time_scale = scale
    run(game, 1)
    assert (scaled.get(tw.Animator).frame, plain.get(tw.Animator).frame) == (10 * scale, 10)
    assert scaled.get(tw.ParticleEmitter).count == {0: 1000, 0.5: 1010, 2: 30}[scale]
    assert plain.get(tw.ParticleEmitter).count == 1020


def test_a_batch_has_a_time_for_each_entity(game):
    batch = game.scene.spawn_many(np.zeros((3, 2)))
    batch[2].parent = batch[1]
    batch.set_time_scale([0, 2, 3])
    game.scene.time_scale = 0.5
    game.tick(0.1)
    assert batch.delta_times == pytest.approx([0, 0.1, 0.3])
    assert [entity.time_scale for entity in batch] == [0, 2, 3]


def test_rules_give_the_same_state_at_any_frame_rate():
    class Slower(tw.Script):
        def fixed_update(self):
            self.entity.move(self.time.delta_time, self.time.total_time)
            self.entity.time_scale = self.random.choice([0, 0.5, 2])
            self.scene.time_scale = self.random.choice([0.5, 1])

    def hash_at(rate, scripts=2):
        with tw.Game() as game:
            game.scene.spawn_many(np.zeros((scripts, 2)), Slower())
            run(game, 1, rate)
            return game.state_hash()

    assert hash_at(30) == hash_at(60) == hash_at(144)


def test_scales_are_state(game):
    entity, hashes = game.scene.spawn(), set()
    for target, scale in (entity, 1), (entity, 2), (game.scene, 2), (entity, 1), (game.scene, 1):
        target.time_scale = scale
        hashes.add(game.state_hash())
    assert len(hashes) == 4


@pytest.mark.parametrize("wrong", [-1, float("nan"), float("inf"), 1001, "fast", None])
def test_a_scale_that_makes_no_sense_is_refused(game, wrong):
    batch = game.scene.spawn_many([(0, 0)])
    for target in game.scene, batch[0]:
        with pytest.raises((TypeError, ValueError), match="time_scale"):
            target.time_scale = wrong
    with pytest.raises((TypeError, ValueError), match=r"time.scale"):
        batch.set_time_scale(wrong)
    assert (game.scene.time_scale, batch[0].time_scale) == (1, 1)


def test_a_scene_file_and_its_prefab_give_an_entity_its_scale(tmp_path):
    files = {
        "config/game.json": {"startScene": "main.scene.json"},
        "slow.prefab.json": {"version": 1, "entities": [{"id": "a", "name": "slow", "time_scale": 0.5}]},
        "main.scene.json": {
            "version": 1,
            "entities": [{"id": "b", "prefab": "slow.prefab.json", "time_scale": 3}],
        },
    }
    with tw.Game.load(
        write_folder(tmp_path, {name: json.dumps(data) for name, data in files.items()})
    ) as game:
        assert game.scene.find("slow").time_scale == 1.5


def test_scales_together_stay_within_the_limit(game):
    watch = game.scene.spawn(Watch()).get(Watch)
    game.time_scale, game.scene.time_scale, watch.entity.time_scale = 10, 1000, 1000
    game.tick(1 / 60)
    assert watch.updated == pytest.approx(1000 / 60)


@pytest.mark.parametrize("scale", [2, 3.5])
def test_a_force_lasts_a_whole_fast_step_whatever_a_callback_spawns(scale):
    def speed(spawns):
        class Spawner(tw.Script):
            def on_trigger_enter(self, other):
                gone.destroy()
                self.scene.spawn_many([(0, 0)] * spawns, tw.Sprite())

        with tw.Game() as game:
            scene = game.scene
            scene.time_scale, scene.physics.gravity, gone = scale, (0, 0), scene.spawn()
            ball = scene.spawn(tw.RigidBody(mass=1), tw.CircleCollider(5))
            scene.spawn(tw.CircleCollider(9, trigger=True), Spawner())
            ball.get(tw.RigidBody).apply_force((60, 0))
            game.tick(1 / 60)
            assert not gone.is_alive
            return ball.get(tw.RigidBody).velocity.x

    assert speed(1) == speed(5000) == pytest.approx(scale)
