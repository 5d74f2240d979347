import math

import numpy as np
import pytest
from support.art import columns, run, write_image

import tickwright as tw
from tickwright.graphics.particle_pool import MAX_PARTICLES


def spawn(game, position=(0, 0), **options):
    return game.scene.spawn(tw.ParticleEmitter(**options), position=position).get(tw.ParticleEmitter)


def spray(fps, seed=0):
    with tw.Game(seed=seed) as game:
        state = game.scene.random.getstate()
        spawn(game, rate=50, lifetime=(0.3, 2), speed=(10, 90), gravity=(0, 200), drag=1.5, area=(9, 9))
        run(game, fps, fps)
        assert game.scene.random.getstate() == state
        return columns(game).positions


def test_a_stream_is_seeded_and_the_same_at_every_frame_rate():
    assert 30 < len(spray(60)) < 50
    assert np.allclose(spray(30), spray(144), atol=1e-3)
    assert (spray(60) == spray(60)).all() and spray(60, seed=-1)[-2, 0] != spray(60)[-2, 0]


@pytest.mark.parametrize("fps", [12, 60, 144])
def test_the_rate_is_exact(game, fps):
    emitter = spawn(game, rate=10, lifetime=9)
    run(game, fps * 2, fps)
    assert emitter.count == 20
    emitter.emitting = False
    run(game, fps, fps)
    assert emitter.count == 20


def test_an_emitter_that_starts_late_flows(game):
    emitter = spawn(game, rate=10, lifetime=9, emitting=False)
    run(game, 30)
    emitter.emitting = True
    late = spawn(game, rate=20, lifetime=9)
    run(game, 60)
    assert (emitter.count, late.count) == (10, 20)


@pytest.mark.parametrize(
    ("drag", "expected"),
    [(0, (105, 30)), (2, (5 + 50 * (1 - math.exp(-2)), 5 + 25 * (1 - (1 - math.exp(-2)) / 2)))],
)
def test_flight(game, drag, expected):
    spawn(
        game, (5, 5), lifetime=2, speed=100, direction=0, spread=0, gravity=(0, 50), drag=drag, spin=90
    ).emit(1)
    run(game, 60)
    assert columns(game).positions[0] == pytest.approx(expected, abs=1e-3)
    assert columns(game).rotations[0] == pytest.approx(90)


def test_size_color_and_opacity_pass_through_their_stops_and_life_ends_on_time(game):
    spawn(game, size=[0, 10, 2], color=["#ff0000", (0, 0, 255)], opacity=[1, 0]).emit(1)
    assert columns(game).tints.tolist() == [[255, 0, 0, 255]]
    run(game, 30)
    assert columns(game).scales[0] == pytest.approx(10)
    assert columns(game).tints.tolist() == [[128, 0, 128, 128]]
    run(game, 29)
    assert columns(game) is not None
    run(game, 1)
    assert columns(game) is None


def test_the_spray_turns_and_mirrors_with_its_entity(game):
    emitter = spawn(game, lifetime=2, speed=10, direction=0, spread=40)
    emitter.entity.rotation, emitter.entity.scale = 90, (-1, 1)
    emitter.emit(300)
    run(game, 60)
    x, y = columns(game).positions.T
    angles = np.degrees(np.arctan2(y, x))
    assert -110.01 < angles.min() < -108 and -72 < angles.max() < -69.99


def test_a_burst_is_made_where_the_entity_was_placed_and_outlives_it(game):
    spawn(game, burst=3, speed=0, color="red").entity.position = (7, 8)
    spawn(game, (1, 2), burst=2, speed=0, color="blue").entity.destroy()
    spawn(game, color="green")
    run(game, 5)
    assert columns(game).positions.tolist() == [[7, 8]] * 3 + [[1, 2]] * 2
    assert columns(game).tints[:, 2].tolist() == [0, 0, 0, 255, 255]
    assert "Particles" in game.profiler.frames[-1].markers


def test_emitters_keep_their_own_looks_and_places_across_renumbering(game):
    doomed = game.scene.spawn()
    first = spawn(game, (1, 1), speed=0, image=write_image("a.png"), layer=2)
    second = spawn(game, (2, 2), speed=0, shape="soft", layer=3)
    doomed.destroy()
    for _ in range(600):
        game.scene.spawn().destroy()
    second.emit(1)
    first.emit(2)
    drawn = columns(game)
    assert (drawn.positions[:, 0].tolist(), drawn.looks["layer"].tolist()) == ([1, 1, 2], [2, 2, 3])
    assert drawn.looks["size"][0].tolist() == [1, 0.5] and len(drawn.textures) == 2
    first.clear()
    assert (first.count, second.count) == (0, 1)


def test_endless_explosions_reuse_their_slots(game):
    for _ in range(200):
        spawn(game, burst=5, lifetime=0.05).entity.destroy()
        run(game, 1)
    from tickwright.graphics.particle_pool import ParticlePool

    assert len(game.scene._world.subsystem(ParticlePool).recipes) < 8


@pytest.mark.parametrize("emitters", [2, 20])
def test_frames_that_nobody_sees_leave_the_same_particles(emitters):
    def play(is_seen):
        with tw.Game(seed=3) as game:
            cart = game.scene.spawn()
            sprays = [spawn(game, (n, 0), rate=70, lifetime=(0.1, 2), area=(4, 4)) for n in range(emitters)]
            sprays[0].entity.parent = cart
            game._runtime.presenter.is_seen = is_seen
            for frame in range(200):
                cart.position, cart.rotation = (frame, 0), frame
                sprays[1].speed = frame // 7
                if frame % 50 == 0:
                    spawn(game, burst=9, lifetime=0.9).entity.destroy()
                if frame == 170:
                    sprays[1].clear()
                run(game, 1)
            game._runtime.presenter.is_seen = True
            return [each.count for each in sprays], columns(game).positions.tolist()

    counts, positions = play(is_seen=False)
    assert min(counts) > 20 and (counts, positions) == play(is_seen=True)


def test_a_scene_holds_a_limited_number(game):
    emitter = spawn(game, rate=1e9)
    run(game, 2)
    emitter.emit(10)
    assert emitter.count == MAX_PARTICLES


def test_a_suspended_scene_shows_its_particles_still(game):
    spawn(game, rate=100)
    run(game, 10)
    game.scene.suspend()
    before = columns(game).positions
    run(game, 10)
    assert len(before) == 16 and (columns(game).positions == before).all()


@pytest.mark.parametrize(
    "wrong",
    [{"lifetime": 0}, {"speed": (1, 2, 3)}, {"burst": -1}, {"size": []}, {"shape": "star"}, {"rate": "x"}],
)
def test_mistakes_name_the_field(wrong):
    with pytest.raises((TypeError, ValueError), match=f"ParticleEmitter.{next(iter(wrong))}"):
        tw.ParticleEmitter(**wrong)


def test_a_child_that_is_destroyed_at_once_bursts_where_it_is_in_the_world(game):
    parent = game.scene.spawn(position=(100, 50))
    game.scene.spawn(tw.ParticleEmitter(burst=2, speed=0), position=(0, -6), parent=parent).destroy()
    run(game, 1, 60)
    assert columns(game).positions.tolist() == [[100, 44]] * 2
