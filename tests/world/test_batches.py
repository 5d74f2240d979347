import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.frames import run

import tickwright as tw


class Velocity(tw.Component):
    x: float = 0.0
    pair: tw.Vec2 = tw.Vec2(1, 2)


class Tag(tw.Component):
    pass


def line(count):
    return np.column_stack([np.arange(count), np.zeros(count)])


@pytest.fixture(params=["together", "scattered"])
def batch(request, game):
    """Four entities at x = 0, 1, 2, 3."""
    for x in range(4):
        game.scene.spawn(Velocity(), position=(x, 0))
        if request.param == "scattered":
            game.scene.spawn(Tag(), position=(-1, -1))
    yield game.scene.query(Velocity)
    assert (game.scene.query(Tag).positions == -1).all()


WRITES = [
    "b.positions += (10, 0)",
    "b.positions[:, 0] += 10",
    "b.positions = b.positions + (10, 0)",
    "p = b.positions; p += (10, 0)",
    "p = b.positions; p[p[:, 0] >= 0, 0] += 10",
    "x = b.positions.T[0]; x[::-1] += 10",
    "p = b.positions; np.add(p, (10, 0), out=p)",
    "np.copyto(b.positions, b.positions + (10, 0))",
    "np.add.at(b.positions[:, 0], [0, 1, 2, 3], 10)",
    "p = b.positions; p[:, 0] += 100; np.clip(p[:, 0], 0, [10, 11, 12, 13], out=p[:, 0])",
    "for row in b.positions: row[0] += 10",
]


@pytest.mark.parametrize("code", WRITES)
def test_every_way_of_writing_reaches_the_entities(batch, code):
    exec(code, {"b": batch, "np": np})
    assert [entity.position for entity in batch] == [(10, 0), (11, 0), (12, 0), (13, 0)]


def test_copies_and_results_are_detached(batch):
    copy, result = batch.positions.copy(), batch.positions * 2
    copy += 5
    result[:] = 9
    assert batch[1].position == (1, 0)


def test_writing_one_element_keeps_other_changes(batch):
    positions = batch.positions
    batch[0].x = 50
    positions[1, 0] = 7
    assert (batch[0].x, batch[1].x) == (50, 7)


def test_columns_and_instances_are_one(batch):
    batch.column(Velocity, "x")[:] = [1, 2, 3, 4]
    batch[-1].get(Velocity).x += 10
    batch.rotations += 5
    batch.positions += batch.column(Velocity, "pair")
    assert batch.column(Velocity, "x").tolist() == [1, 2, 3, 14]
    assert (batch[0].rotation, batch[0].position) == (5, (1, 2))


def test_column_mistakes(batch):
    with pytest.raises(KeyError, match="Did you mean 'pair'"):
        batch.column(Velocity, "pairs")
    with pytest.raises(LookupError, match="has a Tag"):
        batch.column(Tag, "x")
    with pytest.raises(ValueError, match="4 entities"):
        batch.destroy(np.array([True]))
    with pytest.raises(IndexError):
        batch[4]


def test_kept_batches_stay_current(game):
    made, query = game.scene.spawn_many(line(5), Velocity(x=2)), game.scene.query(Velocity)
    first = made[0]
    made.destroy(made.positions[:, 0] < 2)
    made.destroy([0, 0])
    game.scene.spawn_many(line(1000), Velocity())
    assert (len(made), len(query), first.is_alive) == (2, 1002, False)
    assert made.positions[:, 0].tolist() == [3, 4] and made.column(Velocity, "x").tolist() == [2, 2]
    made.destroy()
    assert len(made) == 0 and made.positions.shape == (0, 2)


def test_queries_need_all_types_and_see_subclasses(game):
    class Fast(Velocity):
        x = 9.0

    game.scene.spawn(Velocity())
    both = game.scene.spawn(Fast(), Tag())
    assert list(game.scene.query(Velocity, Tag)) == [both]
    assert game.scene.query(Velocity, Tag).column(Velocity, "x").tolist() == [9]


def test_a_batch_makes_no_object_for_each_entity(game):
    game.scene.spawn_many(line(1000), Velocity(), tw.Sprite(size=(2, 2)))
    run(game, 2)
    assert game.scene._world.handles == {}


def test_each_entity_of_a_batch_gets_its_own_script(game):
    ended = []

    class Counter(tw.Script):
        seen: list[float] = []  # noqa: RUF012

        def update(self):
            self.seen.append(self.entity.x)

        def on_destroy(self):
            ended.append(self.seen)

    batch = game.scene.spawn_many(line(3), Counter(), Velocity())
    run(game, 1)
    batch.destroy([0, 2])
    assert ended == [[0], [2]]


points = st.lists(st.tuples(*[st.integers(-40, 40) | st.sampled_from([-(10**9), 10**12])] * 2), max_size=30)


@given(points, points, st.sampled_from([0, 1, 5, 12.5, 1e4]))
def test_overlaps_agrees_with_trying_every_pair(first, second, distance):
    with tw.Game() as game:
        a, b = game.scene.spawn_many(first), game.scene.spawn_many(second)

        def near(ps, qs):
            pairs = [(i, j, p, q) for i, p in enumerate(ps) for j, q in enumerate(qs)]
            return [[i, j] for i, j, p, q in pairs if tw.Vec2(*p).distance_to(q) <= distance]

        assert tw.overlaps(a, b, distance).tolist() == near(first, second)
        assert tw.overlaps(a, a, distance).tolist() == [[i, j] for i, j in near(first, first) if i < j]


def test_overlaps_takes_an_entity_as_a_batch_of_one(game, batch):
    child = game.scene.spawn(position=(0.5, 0), parent=game.scene.spawn(position=(2, 0)))
    assert tw.overlaps(batch, child, 0.5).tolist() == [[2, 0], [3, 0]]
    assert tw.overlaps(child, batch, 0.5).tolist() == [[0, 2], [0, 3]]
    assert tw.overlaps(child, batch[0], 2).shape == (0, 2)
    with pytest.raises(TypeError, match="takes batches"):
        tw.overlaps(batch, Velocity, 1)


def test_a_scene_gives_its_oldest_component_of_a_class(game):
    with pytest.raises(LookupError, match="no entity of the scene 'main' has a Velocity"):
        game.scene.get(Velocity)
    first = game.scene.spawn(Velocity(x=1), Tag())
    game.scene.spawn(Velocity(x=2))
    assert game.scene.get(Velocity).x == 1
    first.destroy()
    assert game.scene.get(Velocity).x == 2
