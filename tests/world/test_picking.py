import numpy as np
import pytest

import tickwright as tw


class Health(tw.Component):
    points: float = 10.0


@pytest.fixture
def scene():
    with tw.Game() as game:
        yield game.scene


def row_of_six(scene):
    return scene.spawn_many([(x, 0) for x in range(6)], Health())


@pytest.mark.parametrize(
    "which",
    [
        np.array([True, False, False, True, True, False]),
        [False] * 6,
        np.array([4, 0, 2]),
        [0, 2, 1, 3],
        [5, 5, -6],
        [],
        slice(1, 4),
        slice(None, None, -2),
    ],
)
def test_a_part_of_a_batch_reads_and_writes_as_numpy_would(scene, which):
    batch = row_of_six(scene)
    expected, part = batch.positions.copy(), batch[which]
    assert np.array_equal(part.positions, expected[which])
    assert [entity.x for entity in part] == expected[which][:, 0].tolist()
    steps = np.arange(2.0 * len(part)).reshape(-1, 2)
    batch[which].positions += steps
    expected[which] += steps
    assert np.array_equal(batch.positions, expected)
    part.column(Health, "points")[:] -= 3
    assert sorted(np.flatnonzero(batch.column(Health, "points") == 7)) == sorted(set(np.arange(6)[which]))
    part.destroy()
    assert (len(part), len(batch)) == (0, 6 - len(set(np.arange(6)[which])))


def test_a_part_keeps_its_entities_while_others_come_and_go(scene):
    batch = row_of_six(scene)
    part = scene.query(Health)[[5, 1, 3]]
    batch.destroy([0, 3])
    scene.spawn_many(np.full((1000, 2), -1), Health())
    assert part.positions[:, 0].tolist() == [5, 1]
    assert part[part.positions[:, 0] < 2][0] is batch[0]


def test_physics_sees_a_move_of_a_part_in_any_order(scene):
    walls = scene.spawn_many([(0, 0), (50, 0), (100, 0)], tw.BoxCollider(8, 8))
    assert scene.physics.query_point((0, 0)) == [walls[0]]
    walls[[2, 0]].positions += (0, 40)
    assert [scene.physics.query_point((x, 40)) for x in (0, 50, 100)] == [[walls[0]], [], [walls[2]]]


@pytest.mark.parametrize(
    ("which", "error", "words"),
    [([True], ValueError, "has 6 entities"), ([0.5], TypeError, "whole"), ([6], IndexError, "6")],
)
def test_a_wrong_pick_is_refused(scene, which, error, words):
    with pytest.raises(error, match=words):
        row_of_six(scene)[which]


def test_drawn_positions_are_those_of_each_entity(scene):
    class Walk(tw.Script):
        def fixed_update(self):
            self.entity.move(6, 0)

    batch = scene.spawn_many([(0, 0), (0, 10)], Walk())
    batch[1].parent = scene.spawn(position=(100, 0))
    scene.game.tick(1.5 / 60)
    assert batch.drawn_positions == pytest.approx(np.array([(3, 0), (103, 10)]))
    with pytest.raises(ValueError, match="read-only"):
        batch.drawn_positions[0] = 0


def test_overlaps_takes_points(scene):
    batch, points = row_of_six(scene), np.array([(1, 0), (50, 0), (4, 1)])
    assert tw.overlaps(batch, points, 1).tolist() == [[0, 0], [1, 0], [2, 0], [4, 2]]
    assert tw.overlaps(points.tolist(), (50, 3), 3).tolist() == [[1, 0]]
    assert tw.overlaps(points, points, 4).tolist() == [[0, 2]]
    assert tw.overlaps(batch[::2].positions, [], 1).shape == (0, 2)
    with pytest.raises(ValueError, match=r"\(n, 2\), not \(2, 3\)"):
        tw.overlaps(batch, points.T, 1)
    with pytest.raises(TypeError, match="batches"):
        tw.overlaps(batch, "walls", 1)


def test_one_emitter_makes_particles_at_many_places(scene):
    from tickwright.testing import Driver

    sparks = scene.spawn(tw.ParticleEmitter(speed=0, size=6, color="#ff0000")).get(tw.ParticleEmitter)
    places = np.array([(40, 40), (90, 30), (60, 120), (10, 70), (20, 20), (130, 30), (170, 30), (200, 90)])
    sparks.emit(3, at=places)
    sparks.emit(2, at=scene.spawn_many([(300, 200)]))
    sparks.emit(5, at=[])
    assert (sparks.count, len(scene.query())) == (26, 2)
    driver = Driver(scene.game)
    driver.run(1)
    picture = np.asarray(driver.screenshot())
    for place in (*places, (300, 200), (2, 2)):
        x, y = map(int, scene.camera.world_to_screen(place))
        assert (tuple(picture[y, x, :3]) == (255, 0, 0)) == (tuple(place) != (2, 2))
    sparks.emit(1000, at=np.zeros((100_000, 2)))
    assert sparks.count == 200_000
