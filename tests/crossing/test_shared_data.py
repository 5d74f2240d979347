"""Data keeps what is shared inside it, and the layout of its arrays. Sets get a fixed order."""

import itertools
import random
from dataclasses import dataclass, field

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st
from support.crossing_types import Bag, Frozen, Loose, Score, Slim, Won

from tickwright.crossing.data import decode, encode
from tickwright.crossing.data.given import MOST_ITEMS, given_to
from tickwright.crossing.data.sets import with_ordered_sets
from tickwright.crossing.names import Names, NotDataError

NAMES = Names(trusted=True)


def round_trip(value):
    return decode(encode(value, NAMES), NAMES)


@dataclass
class Cell:
    near: object = field(compare=False, repr=False)
    at: tuple

    def __hash__(self):
        return hash(self.at)


@pytest.mark.parametrize(
    "make",
    [
        *(
            list,
            dict,
            set,
            bytearray,
            lambda: Bag([]),
            lambda: Loose(1),
            lambda: np.zeros(2),
            lambda: np.zeros(0),
        ),
        *(lambda: Score([]), lambda: Slim(1), lambda: Frozen(1), lambda: Won([]), lambda: ([], float("nan"))),
    ],
)
def test_one_object_stays_one_and_two_stay_two(make):
    one = make()
    first, holder, other = round_trip([one, {"again": Won(one)}, make()])
    assert first is holder["again"].level and first is not other and type(first) is type(one)


HOLDERS = [
    (list, list.extend, list),
    (dict, lambda held, parts: held.update(enumerate(parts)), lambda held: list(held.values())),
    (lambda: Bag(()), lambda held, parts: setattr(held, "items", tuple(parts)), lambda held: held.items),
    (lambda: Loose(0), lambda held, parts: setattr(held, "value", Won(parts)), lambda held: held.value.level),
    (lambda: Score([]), lambda held, parts: held.points.extend(parts), lambda held: held.points),
    (lambda: ([],), lambda held, parts: held[0].extend(parts), lambda held: held[0]),
]
PARTS_OF = {type(make()): parts_of for make, _, parts_of in HOLDERS}


def links_from(root):
    queue, numbers = [root], {id(root): 0}
    for held in queue:
        for part in PARTS_OF[type(held)](held):
            if numbers.setdefault(id(part), len(queue)) == len(queue):
                queue.append(part)
            yield type(held), numbers[id(held)], numbers[id(part)]


@given(
    st.lists(
        st.tuples(st.sampled_from(HOLDERS), st.lists(st.integers(0, 7), max_size=3)), min_size=1, max_size=8
    )
)
def test_any_graph_comes_back_with_the_same_links(plan):
    objects = [make() for (make, _, _), _ in plan]
    for held, ((_, fill, _), links) in zip(objects, plan, strict=True):
        fill(held, [objects[link % len(objects)] for link in links])
    assert list(links_from(round_trip(objects))) == list(links_from(objects))


def grid_of(side, kind):
    cells = {at: Cell(None, at) for at in itertools.product(range(side), repeat=2)}
    for (x, y), cell in cells.items():
        cell.near = kind(cells[at] for at in ((x + 1, y), (x - 1, y), (x, y + 1), (x, y - 1)) if at in cells)
    return cells


@pytest.mark.parametrize("kind", [list, tuple, set, frozenset, dict.fromkeys])
def test_a_grid_of_linked_cells_is_deeper_than_any_limit(kind):
    cells = grid_of(20, kind)
    back = with_ordered_sets(round_trip(cells))
    for at, cell in back.items():
        assert sorted(other.at for other in cell.near) == sorted(other.at for other in cells[at].near)
        assert all(other is back[other.at] and cell in other.near for other in cell.near)


VIEWS = [
    *(
        lambda a: a,
        lambda a: a.T,
        lambda a: a[::-1],
        lambda a: a[:, 3],
        lambda a: a[2],
        lambda a: a[1:9, 5:40],
    ),
    *(lambda a: a[::2, ::-3].T, lambda a: a.reshape(6, 10, 50).transpose(1, 2, 0), lambda a: a[4, 3, ...]),
    *(lambda a: a[:, None, ::2], lambda a: a.reshape(-1).view("u1")[3:99], lambda a: a[:, :49:2]),
    lambda a: np.broadcast_to(a[0], (300, 50)),
    lambda a: np.lib.stride_tricks.sliding_window_view(a, 3, axis=1),
]


def table():
    return np.random.default_rng(1).normal(size=(60, 50)).astype("f4")


def behaviour(array):
    flags = array.flags
    sums = [array.sum(axis).tobytes() for axis in (None, *range(array.ndim))]
    layout = (
        flags.c_contiguous,
        flags.f_contiguous,
        flags.writeable,
        np.shares_memory(array, array.reshape(-1)),
    )
    return array.dtype, array.shape, array.tobytes(), array.ravel("K").tobytes(), sums, layout


@pytest.mark.parametrize("view", VIEWS)
def test_an_array_sums_in_the_same_order(view):
    assert behaviour(round_trip(view(table()))) == behaviour(view(table()))


@pytest.mark.parametrize("view", VIEWS)
def test_a_write_to_an_array_shows_in_those_that_share_its_memory(view):
    for other in VIEWS[:-2]:
        whole = table()
        pair = view(whole), other(whole)
        back = round_trip(pair)
        for arrays in (pair, back):
            arrays[1][...] = 7
        assert behaviour(back[0]) == behaviour(pair[0])


def test_an_array_over_a_bytearray_stays_over_it():
    memory = bytearray(8)
    array, memory = round_trip((np.frombuffer(memory, "<u2")[1:], memory))
    memory[2] = 5
    assert array.tolist() == [5, 0, 0]


def test_only_what_a_view_shows_is_written():
    whole = np.full((1000, 1000), ord("s"), "u1")
    whole[:, :2] = 1
    assert len(encode(whole[:, 0], NAMES)) < 2100
    assert b"ss" not in encode((whole[:, 0], whole[:, 1]), NAMES)


def test_an_array_and_all_its_rows_are_within_the_limits():
    whole = np.zeros((1000, 1000), "u1")
    assert len(encode((whole, list(whole)), NAMES)) < 1.1 * whole.nbytes


@pytest.mark.parametrize("kind", [tuple, Won, Score, frozenset, lambda at: Cell(None, at)])
@pytest.mark.parametrize("side", [2, 3, 12])
def test_equal_sets_act_alike_whatever_their_past(kind, side):
    def future(seed):
        cells = [kind(at) for at in itertools.product(range(-side, side), repeat=2)]
        random.Random(seed).shuffle(cells)
        held = {*range(10**6, 10**6 + 100 * seed), *cells}
        held -= set(range(10**6, 10**6 + 100 * seed))
        held.add(held.pop())
        bag, (frozen,) = with_ordered_sets((Bag(Won(held)), {frozenset(held): 1}))
        held = bag.items.level
        assert held == frozen == set(cells)
        return list(held), list(frozen), held.pop(), held.update(range(50)), list(held)

    assert future(0) == future(1) == future(2)


def test_only_sets_and_the_tuples_around_them_are_replaced():
    cells, pair = {1}, ([], 2)
    value = [cells, pair, Score(cells)]
    value.append(value)
    score = value[2]
    assert with_ordered_sets(value) is value and value[1] is pair and value[2] is score
    assert value[0] is score.points is not cells


def test_the_work_of_listing_a_job_s_objects_is_bounded():
    def listed(count):
        rooms = [[[] for _ in range(100)] for _ in range(count)]
        return len(given_to(lambda: rooms).objects)

    assert listed(2) == 203 and listed(500) < MOST_ITEMS and listed(MOST_ITEMS) == 1


def test_a_path_through_a_large_graph_of_the_game_s_is_refused_early():
    cells = grid_of(40, list)
    with pytest.raises(NotDataError, match="large graph of objects that the game already had"):
        encode([cells[0, 0]], NAMES, [cells[0, 0]])
