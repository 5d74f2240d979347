import math
from itertools import pairwise

import numpy as np
import pytest
from support.navigation import dijkstra, drawn, first_wall, in_walls, move_cost, open_points, random_grid, run

import tickwright as tw

SEEDS = [*range(10), *(pytest.param(seed, marks=pytest.mark.soak) for seed in range(10, 200))]
ROOMS = drawn("""
    ...#...
    ...#...
    .......
    ...#...
""")


def samples(path, count=200):
    return np.concatenate([np.linspace(a, b, count) for a, b in pairwise(path)])


def cost_along(grid, path):
    total = 0
    for a, b in pairwise(path):
        x, y = np.floor((np.linspace(a, b, 4000) - grid.bounds[:2]) / grid.cell_size).astype(int).T
        total += grid.costs[y, x].mean() * math.dist(a, b)
    return total


@pytest.mark.parametrize("seed", SEEDS)
def test_paths_are_the_cheapest_and_cut_no_corner(seed):
    random = np.random.default_rng(seed)
    grid = random_grid(random, costs=seed % 2)
    start, *goals = map(tuple, open_points(random, grid, 15))
    reference, field = dijkstra(grid, grid.cell_at(start)), grid.flow_field(start)
    for goal in goals:
        path, cheapest = grid.path(start, goal), reference.get(grid.cell_at(goal))
        assert (path is None) == (cheapest is None) == (field.distance(goal) == math.inf)
        if path is not None:
            assert (path[0], path[-1]) == (start, goal) and not in_walls(grid, samples(path, 20)).any()
            moves = [move_cost(grid, a, b) for a, b in pairwise(map(grid.cell_at, path))]
            assert sum(moves) == pytest.approx(cheapest)


@pytest.mark.parametrize("seed", SEEDS)
def test_smoothing_costs_no_more_and_keeps_its_radius_from_walls(seed):
    random = np.random.default_rng(seed)
    grid = random_grid(random, 0.15, costs=seed % 2)
    radius = min(grid.cell_size) * random.choice([0, 0.2, 0.45])
    for trip in open_points(random, grid, 8).reshape(-1, 2, 2):
        start, goal = (grid.cell_center(grid.cell_at(point)) for point in trip)
        if plain := grid.path(start, goal):
            smooth = grid.path(start, goal, smooth=True, radius=radius)
            assert (smooth[0], smooth[-1]) == (start, goal) and len(smooth) <= len(plain)
            assert cost_along(grid, smooth) <= cost_along(grid, plain) * 1.005
            for angle in range(0, 360, 45):
                assert not in_walls(grid, samples(smooth) + tw.Vec2.from_angle(angle, radius * 0.999)).any()


def test_smoothing_goes_straight_over_open_ground_and_around_mud():
    grid = tw.NavGrid(np.zeros((9, 21), bool), 10)
    assert grid.path((3, 4), (200, 71), smooth=True) == [(3, 4), (200, 71)]
    grid.fill((8, 2, 5, 7), cost=20)
    path = grid.path((3, 80), (200, 71), smooth=True)
    assert len(path) == 4 and cost_along(grid, path) < 260


def test_no_way_leads_through_a_diagonal_gap_or_into_a_wall():
    grid = tw.NavGrid(drawn(".# #."))
    assert grid.path((8, 8), (24, 24)) is grid.path((8, 8), (24, 8)) is grid.path((8, 8), (-5, 8)) is None
    assert grid.line_of_sight((8, 8), (24, 24)) is False
    assert grid.path((1, 2), (9, 9)) == [(1, 2), (9, 9)]


@pytest.mark.parametrize("seed", SEEDS)
def test_rays_stop_just_before_the_first_wall(seed):
    random = np.random.default_rng(seed)
    grid = random_grid(random, random.choice([0.02, 0.2]))
    starts = open_points(random, grid, 40)
    ends = starts + random.normal(size=(40, 2)) * random.choice([1, 5, 1e6], (40, 1)) * grid.cell_size
    shares = [first_wall(grid, *line) for line in zip(starts, ends, strict=True)]
    assert grid.line_of_sight(starts, ends).tolist() == [share is None for share in shares]
    stops = grid.raycast(starts, ends)
    expected = starts + (ends - starts) * [[1 if share is None else share] for share in shares]
    assert np.allclose(stops, expected, atol=0.02) and not in_walls(grid, stops).any()
    assert (
        grid.is_blocked(near := starts + np.sign(ends - starts) * grid.cell_size) == in_walls(grid, near)
    ).all()


def test_queries_take_points_entities_arrays_and_batches(game):
    grid, hero = tw.NavGrid(ROOMS), game.scene.spawn(position=(8, 8))
    others = game.scene.spawn_many([(40, 8), (56, 8), (100, 8), (math.nan, 0), (-1, 8)])
    assert grid.is_blocked(others).tolist() == [False, True, False, True, True]
    assert grid.line_of_sight(others, hero).tolist() == [True, False, False, False, False]
    assert grid.is_blocked(hero) is False and grid.is_blocked([(8, 8)]).shape == (1,)
    assert grid.raycast(hero, (100, 8)) == pytest.approx((48, 8), abs=1e-3)
    assert grid.raycast(hero, (math.inf, 8)) == grid.raycast(hero, hero) == (8, 8)
    assert grid.line_of_sight((0, 32), (111, 32)), "along the edge of a wall, in open cells"
    assert grid.is_blocked([]).shape == grid.line_of_sight(np.zeros((0, 2)), hero).shape == (0,)


def test_a_flow_field_is_round_in_the_open_and_leads_around_walls():
    field = tw.NavGrid(np.zeros((41, 41), bool), 10).flow_field((205, 205))
    ring = np.array([tw.Vec2.from_angle(angle) for angle in range(0, 360, 7)])
    assert (field.direction(205 + ring * 180) * -ring).sum(axis=1).min() > 0.99
    assert field.distance(205 + ring * 180) == pytest.approx(180, rel=0.1)
    grid, place = tw.NavGrid(ROOMS), tw.Vec2(8, 8)
    field = grid.flow_field((100, 5))
    for _ in range(160):
        place += field.direction(place)
        assert not grid.is_blocked(place)
    assert place.distance_to((100, 5)) < 1 and field.direction((56, 8)) == (0, 0)


@pytest.mark.parametrize("rate", [30, 144])
def test_a_gradual_search_takes_a_number_of_steps_that_only_its_work_decides(game, rate):
    blocked = np.zeros((40, 40), bool)
    blocked[:39, 20] = True
    grid, ended = tw.NavGrid(blocked), []

    class Asker(tw.Script):
        def on_start(self):
            self.start_routine(self.ask())

        async def ask(self):
            await tw.wait_steps(1)
            for search in (
                grid.path_gradually,
                lambda _, goal, **how: grid.flow_field_gradually(goal, **how),
            ):
                first = self.time.step_count
                ended.append(
                    (await search((8, 8), (630, 8), cells_per_step=200), self.time.step_count - first)
                )

    game.scene.spawn(Asker())
    run(game, rate // 2, rate)
    (path, path_steps), (field, field_steps) = ended
    assert path == grid.path((8, 8), (630, 8)) and (path_steps, field_steps) == (8, 15)
    assert field.distance((8, 8)) == grid.flow_field((630, 8)).distance((8, 8))


def test_a_grid_keeps_its_own_copy_and_can_be_changed():
    cells = ROOMS.copy()
    grid = tw.NavGrid(cells)
    cells[:] = True
    assert grid.path((8, 8), (100, 8))
    grid.fill((3, 2, 1, 1), blocked=True)
    assert grid.path((8, 8), (100, 8)) is None
    grid.blocked = np.zeros_like(ROOMS).tolist()
    assert grid.line_of_sight((8, 8), (100, 8))
    with pytest.raises(ValueError, match="read-only"):
        grid.blocked[0, 0] = True


@pytest.mark.parametrize(
    ("call", "message"),
    [
        (lambda _: tw.NavGrid([True, False]), r"shape \(rows, columns\).*not \(2,\)"),
        (lambda _: tw.NavGrid(np.zeros((0, 4), bool)), "at least one cell"),
        (lambda _: tw.NavGrid([[True], [True, False]]), "equally long"),
        (lambda _: tw.NavGrid(["#.", ".."]), "array of booleans"),
        (lambda _: tw.NavGrid(np.broadcast_to(False, (10**6, 10**6))), "at most 1,048,576"),
        (lambda _: tw.NavGrid([[False] * 10**5] * 10**5), "at most 1,048,576"),
        (lambda _: tw.NavGrid(ROOMS, 0), "cell_size must be a number from"),
        (lambda _: tw.NavGrid(ROOMS, math.nan), "cell_size must be a number from"),
        (lambda _: tw.NavGrid(ROOMS, costs=np.ones((7, 4))), r"the grid's shape, \(4, 7\)"),
        (lambda _: tw.NavGrid(ROOMS, costs=1.0 - ROOMS), r"the cost of cell \(3, 0\)"),
        (lambda grid: grid.path((56, 8), (8, 8)), r"start \(56, 8\) is inside a wall: cell \(3, 0\)"),
        (lambda grid: grid.path_gradually((-4, 8), (8, 8)), "outside the grid"),
        (lambda grid: grid.path((8, 8), (math.nan, 8)), "goal must be a number"),
        (lambda grid: grid.path((8, 8), (9, 9), radius=3), "smooth=True"),
        (lambda grid: grid.flow_field((56, 8)), "goal .* inside a wall"),
        (lambda grid: grid.is_blocked(np.zeros((4, 3))), r"shape \(n, 2\)"),
        (lambda grid: grid.line_of_sight(np.zeros((4, 2)), np.zeros((3, 2))), "4 starts and 3 ends"),
        (lambda grid: grid.fill((6, 0, 2, 1), blocked=True), "does not lie inside"),
    ],
)
def test_mistakes_are_named(call, message):
    with pytest.raises((TypeError, ValueError, IndexError), match=message):
        call(tw.NavGrid(ROOMS))


def make_level(scene):
    tiles = tw.Image.from_array(np.full((8, 20, 4), 255, np.uint8))
    return scene.create_map(ROOMS.astype(int), tiles, (10, 8), solid=[1], position=(100, -50))


def test_a_maps_grid_follows_its_place_and_its_tiles(game):
    level = make_level(game.scene)
    grid, layer = level.navigation(), level.layers[0]
    assert grid is level.navigation() and grid.bounds == level.bounds and (grid.blocked == ROOMS).all()
    assert layer.cell_center((3, 2)) in grid.path((105, -45), (165, -45))
    layer[3, 2] = level.tile(1)
    assert grid.path((105, -45), (165, -45)) is None
    grid.fill((0, 3, 1, 1), blocked=True, cost=3)
    layer[3, 0], layer[6, 3] = None, level.tile(1)
    assert (grid.blocked == drawn("....... ...#... ...#... #..#..#")).all() and grid.costs[3, 0] == 3


def test_agents_keep_to_the_scenes_only_map_unless_told_otherwise(game):
    level, crowd = make_level(game.scene), game.scene.crowd
    walker = game.scene.spawn(tw.Agent(target=(165, -45)), position=(105, -45))
    for _ in range(100):
        run(game, 1)
        assert not level.navigation().is_blocked(walker)
    assert walker.position == pytest.approx((165, -45)) and crowd.grid is level.navigation()
    crowd.grid = None
    assert crowd.grid is None
