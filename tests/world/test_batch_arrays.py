"""A batch's arrays show and change the same entities, however they lie and whatever happens meanwhile."""

import copy
import pickle
import random

import numpy as np
import pytest
from support.art import published

import tickwright as tw
from tickwright.crossing import data
from tickwright.crossing.names import Names
from tickwright.world import batch_array


class A(tw.Component):
    heat: float = 0.0
    hits: int = 0
    aim: tw.Vec2 = tw.Vec2()
    notes: object = None


def spawn(scene, count, is_scattered):
    for _ in range(count):
        scene.spawn(A(), tw.Sprite())
        if is_scattered:
            scene.spawn()
    return scene.query(A)


def repack(scene):
    layout = scene._world.layout
    scene.spawn_many(np.zeros((scene._world.capacity - scene._world.used + 1, 2))).destroy()
    assert scene._world.layout != layout


@pytest.fixture(params=[False, True], ids=["together", "scattered"])
def batch(request, game):
    return spawn(game.scene, 3, request.param)


def test_a_move_between_asking_and_writing_is_kept(batch):
    p = batch.positions
    batch[0].move(100, 0)
    p += 1
    assert batch[0].x == 101


def test_two_arrays_of_the_same_entities_add_up(game, batch):
    batch[1].destroy()
    p, q = batch.positions, game.scene.query(A, tw.Sprite).positions
    p += 1
    q += 10
    assert [entity.x for entity in batch] == [11, 11]


def test_a_write_into_a_kept_array_arrives(game, batch):
    first, second, third = batch
    p, xs = batch.positions, batch.positions[:, 0]
    first.destroy()
    repack(game.scene)
    newcomer = game.scene.spawn(A())
    p += 1
    xs[:] = 7, 8, 9
    assert (second.position, third.position, newcomer.position) == ((8, 1), (9, 1), (0, 0))


@pytest.mark.parametrize(
    "code",
    [
        "np.asarray(p)[:] = 5",
        "p.view(np.ndarray)[0] = 5",
        "p.flat[0] = 5",
        "np.random.default_rng(0).random(out=p)",
        "np.hsplit(p, 2)[0][:] = 5",
    ],
)
def test_a_write_that_could_be_lost_raises(batch, code):
    with pytest.raises(ValueError, match=r"read-only|writable"):
        exec(code, {"p": batch.positions, "np": np})


READS = [
    *("p[0, 0]", "p[0][0]", "p.T[0, 0]", "p[p > 0][0]", "p.max()", "p.sum()", "p.mean() * 6", "p.item(0)"),
    *("p.tolist()[0][0]", "p.copy()[0, 0]", "p.astype(int)[0, 0]", "p.ravel()[0]", "p.flat[0]", "p.take(0)"),
    *("next(iter(p))[0]", "max(p[:, 0])", "np.vstack([p, p])[3, 0]", "np.linalg.norm(p)", "p.cumsum()[0]"),
    *("p.round()[0, 0]", "p.dot([1, 1])[0]", "(p @ [1, 1])[0]", "np.where(p > 0, p, 0)[0, 0]"),
    *("pickle.loads(pickle.dumps(p))[0, 0]", "copy.deepcopy(p)[0, 0]", "100 * ('100' in repr(p))"),
]


@pytest.mark.parametrize("code", READS)
def test_every_way_of_reading_sees_the_present(batch, code):
    p = batch.positions
    batch[0].x = 100
    assert eval(code, {"p": p, "np": np, "pickle": pickle, "copy": copy}) == pytest.approx(100)


def test_copies_and_results_are_ordinary_arrays(batch):
    p = batch.positions
    for made in (p.copy(), p + 1, p[[0, 1]], p.astype(int), np.sort(p), copy.copy(p), p.sum(axis=0)):
        assert type(made) is np.ndarray
        made += 1
    assert not p.any()


def test_a_column_of_objects_holds_the_objects_themselves(batch):
    notes, column = [1, 2], batch.column(A, "notes")
    column[1] = notes
    assert batch[1].get(A).notes is notes is column[1]
    column[2] = frozen = np.frombuffer(bytes(16))
    assert column[2] is frozen


def test_a_kept_array_is_drawn_where_its_entities_are(game, batch):
    p = batch.positions

    class Painter(tw.Script):
        def draw(self, frame):
            frame.sprites(None, p)

    game.scene.spawn(Painter())
    batch[0].x = 100
    assert published(game).items[-1].positions[0, 0] == 100
    p += tw.Vec2(1, 2)
    assert batch[0].position == (101, 2)


def test_a_loop_over_single_entities_moves_no_more_than_it_reaches(game, monkeypatch):
    p, sizes, take = spawn(game.scene, 200, True).positions, [], batch_array._take
    monkeypatch.setattr(
        batch_array, "_take", lambda column, rows: sizes.append(len(rows)) or take(column, rows)
    )
    xs = p.T[0]
    for index, row in enumerate(p):
        row[1] += 1
        p[index, 1] += 1
        xs[index] = index
    assert sum(sizes) <= 200
    assert p.tolist() == [[index, 2] for index in range(200)]


FIELDS = {  # how a batch gives it, what holds it on one entity, and its name there
    "position": (lambda batch: batch.positions, lambda entity: entity),
    "rotation": (lambda batch: batch.rotations, lambda entity: entity),
    "scale": (lambda batch: batch.scales, lambda entity: entity),
    **{n: (lambda batch, n=n: batch.column(A, n), lambda e: e.get(A)) for n in ("heat", "hits", "aim")},
    **{n: (lambda b, n=n: b.column(tw.Sprite, n), lambda e: e.get(tw.Sprite)) for n in ("layer", "pivot")},
}
VIEWS = [
    "a",
    "a[1:]",
    "a[::-2]",
    "a.T",
    "a[..., 0] if a.ndim == 2 else a",
    "a[:, None]",
    "a[-1:]",
    "np.flip(a)",
]
WRITES = [
    *("a += k", "a[...] = k", "a[:1] -= k", "a[a > k] = k", "a[-1] = k", "a[[0, -1]] += k", "a.fill(k)"),
    *("np.negative(a, out=a)", "np.add.at(a, [0, 0], k)", "np.copyto(a, a[::-1].copy())", "a.sort(axis=0)"),
    *(
        "np.clip(a, -k, k, out=a)",
        "np.putmask(a, a < k, k)",
        "a[:] = a[::-1]",
        "np.add(a, k, a, where=a > 0)",
    ),
]


class Model:
    """Plain values for each entity. A kept array is the entities that it had, and the views taken of it."""

    def __init__(self, scene, dice):
        self.scene, self.dice, self.values, self.kept = scene, dice, {}, []

    def spawn(self):
        entity = self.scene.spawn(A(), tw.Sprite())
        self.values[entity] = {n: np.array(getattr(of(entity), n), float) for n, (_, of) in FIELDS.items()}

    def spawn_other(self):
        self.scene.spawn()

    def repack(self):
        if self.scene._world.capacity < 2000:
            repack(self.scene)

    def destroy(self):
        if len(self.values) > 2:
            entity = self.dice.choice(list(self.values))
            entity.destroy()
            del self.values[entity]

    def set_one(self):
        entity, name = self.dice.choice(list(self.values)), self.dice.choice(list(FIELDS))
        value = self.values[entity][name]
        value += self.dice.randint(1, 9)
        setattr(
            FIELDS[name][1](entity), name, value.astype(int).tolist() if name == "layer" else value.tolist()
        )

    def keep(self):
        name = self.dice.choice(list(FIELDS)[: self.dice.choice((1, None))])
        batch = self.scene.query(*self.dice.choice([(A,), (A, tw.Sprite)]))
        array, views = FIELDS[name][0](batch), self.dice.choices(VIEWS, k=self.dice.randint(0, 2))
        self.kept.append((self.viewed(array, views), array, name, list(batch), views))

    def write(self):
        view, array, name, entities, views = self.dice.choice(self.kept)
        if view.size:
            code, k = self.dice.choice(WRITES), self.dice.randint(1, 9)
            dead = None if set(entities) <= set(self.values) else copy.copy(array)  # theirs mean nothing
            table = np.array(
                [self.values[e][name] if e in self.values else dead[i] for i, e in enumerate(entities)]
            )
            exec(code, {"a": view, "k": k, "np": np})
            exec(code, {"a": self.viewed(table, views), "k": k, "np": np})
            for entity, value in zip(entities, table, strict=True):
                if entity in self.values:
                    self.values[entity][name] = np.array(value, float)

    def read(self):
        _, array, name, entities, _ = self.dice.choice(self.kept)
        for index, entity in enumerate(entities):
            assert entity not in self.values or (array[index] == self.values[entity][name]).all()

    def viewed(self, array, views):
        for code in views:
            array = eval(code, {"a": array, "np": np}) if array.size else array
        return array

    def check(self):
        for entity, values in self.values.items():
            for name, value in values.items():
                assert np.array(getattr(FIELDS[name][1](entity), name)).tolist() == value.tolist(), name


@pytest.mark.parametrize("seed", range(40))
def test_any_history_agrees_with_plain_values_for_each_entity(game, seed):
    model = Model(game.scene, random.Random(seed))
    for step in (model.spawn, model.spawn, model.spawn, model.keep):
        step()
    steps = [
        model.spawn,
        model.spawn_other,
        model.destroy,
        model.repack,
        model.keep,
        model.read,
        model.set_one,
    ]
    for step in model.dice.choices([*steps, model.write], [2, seed % 2, 1, 0.4, 3, 2, 3, 8], k=80):
        step()
        model.check()


def test_an_array_crosses_to_the_window_as_data(batch, tmp_path):
    p = batch.positions
    batch[0].x = 100
    names = Names(tmp_path)
    assert data.decode(data.encode(p, names), names)[0].tolist() == [100, 0]
