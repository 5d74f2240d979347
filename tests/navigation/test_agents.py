import math

import numpy as np
import pytest
from support.navigation import dijkstra, drawn, in_walls, nearest_distances, open_points, random_grid, run

import tickwright as tw

SEEDS = [*range(3), *(pytest.param(seed, marks=pytest.mark.soak) for seed in range(3, 80))]
BEND = drawn("""
    ....#....
    ....#....
    ....#....
    ....#....
    .........
""")


def crowd_of(game, places, goal=None, blocked=None, **settings):
    game.scene.crowd.grid = None if blocked is None else tw.NavGrid(blocked)
    game.scene.crowd.target = goal
    return game.scene.spawn_many(places, tw.Agent(**settings))


def region_of(grid, point):
    region = np.zeros_like(grid.blocked)
    region[tuple(np.array(list(dijkstra(grid, grid.cell_at(point)))).T[::-1])] = True
    return tw.NavGrid(~region, grid.cell_size, position=grid.bounds[:2])


@pytest.mark.parametrize("seed", SEEDS)
def test_no_agent_enters_a_wall_or_leaves_its_region_at_any_speed_push_or_crowding(game, seed):
    random, crowd = np.random.default_rng(seed), game.scene.crowd
    grid = crowd.grid = random_grid(random, 0.35, costs=seed % 3 == 2)
    region, side = region_of(grid, open_points(random, grid, 1)[0]), min(grid.cell_size)
    agents = game.scene.spawn_many(open_points(random, region, 80), tw.Agent())
    agents.column(tw.Agent, "radius")[:] = random.choice([0, 0.1, 0.4, 3], 80) * side
    agents.column(tw.Agent, "speed")[:] = random.choice([0, 1, 10, 70, 1e7 if seed % 2 else 200], 80) * side
    agents.column(tw.Agent, "flee")[:] = random.random(80) < 0.2
    for step in range(24):
        if step % 6 == 0:
            crowd.target = random.uniform(-1, 2, 2) * grid.bounds.size + grid.bounds[:2]
            crowd.send(agents[random.integers(80, size=4)], open_points(random, grid, 1)[0])
            crowd.push(agents[::2], random.normal(size=(40, 2)) * side * random.choice([30, 300, 1e6]))
        run(game, 1)
        assert not in_walls(region, agents.positions.copy()).any()


@pytest.mark.parametrize("seed", SEEDS)
def test_every_agent_that_has_a_way_arrives(game, seed):
    random, crowd = np.random.default_rng(seed), game.scene.crowd
    grid = crowd.grid = random_grid(random, 0.25, costs=seed % 3 == 2)
    goal, side = open_points(random, grid, 1)[0], min(grid.cell_size)
    agents = game.scene.spawn_many(open_points(random, region_of(grid, goal), 6), tw.Agent(radius=side / 20))
    agents.column(tw.Agent, "speed")[:] = np.array([25, 40, 100] * 2) * max(grid.cell_size)
    crowd.target = goal
    crowd.send(agents[:3], game.scene.spawn(position=goal))
    for _ in range(400):
        run(game, 1)
        agents.destroy(np.linalg.norm(agents.positions - goal, axis=1) < side / 4)
        if not len(agents):
            return
    pytest.fail(f"some are still at {agents.positions}")


def test_a_lone_agent_walks_straight_at_its_speed_is_interpolated_and_stops_on_the_spot(game):
    walker = crowd_of(game, [(0, 0)], (30, 40), speed=50)[0]
    run(game, 30)
    assert walker.position == pytest.approx((15, 20)) and walker.get(tw.Agent).velocity == pytest.approx(
        (30, 40)
    )
    game.tick(1 / 120)
    assert walker.drawn_position.x == pytest.approx(14.75)
    run(game, 40)
    assert walker.position == pytest.approx((30, 40)) and walker.get(tw.Agent).velocity == pytest.approx(
        (0, 0)
    )


def test_an_own_target_wins_until_it_is_destroyed(game):
    bait = game.scene.spawn(position=(-100, 0))
    game.scene.crowd.target = hero = game.scene.spawn(position=(100, 0))
    agent = game.scene.spawn(tw.Agent(target=bait)).get(tw.Agent)
    run(game, 2)
    assert agent.velocity == pytest.approx((-60, 0)) and agent.target is bait
    bait.destroy()
    run(game, 1)
    assert agent.velocity == pytest.approx((60, 0)) and agent.target is None
    hero.destroy()
    run(game, 1)
    assert agent.velocity == (0, 0) and game.scene.crowd.target is None


@pytest.mark.parametrize("own", [False, True])
def test_stopping_short_waits_until_the_target_is_in_sight(game, own):
    archer = crowd_of(
        game, [(56, 8)], (88, 8), BEND, speed=120, stop_distance=40, target=(88, 8) if own else None
    )[0]
    run(game, 70)
    assert archer.position.distance_to((88, 8)) == pytest.approx(40) and archer.x > 80


def test_fleeing_goes_around_bends_and_stops_when_far_enough(game):
    snake = drawn("...... #####. ...... .##### ......")
    coward = crowd_of(game, [(24, 8)], (8, 8), snake, speed=300, flee=True)[0]
    run(game, 70)
    assert game.scene.crowd.grid.cell_at(coward) == (5, 4)
    wary = crowd_of(game, [(10, 0)], (0, 0), speed=300, flee=True, stop_distance=50)[0]
    run(game, 20)
    assert wary.position == pytest.approx((50, 0))


def test_a_target_that_never_rests_does_not_starve_the_search(game):
    blocked = np.zeros((60, 60), bool)
    blocked[:58, 30] = True
    walker = crowd_of(game, [(460, 8)], None, blocked, speed=700)[0]
    game.scene.crowd.cells_per_step = 100
    for step in range(220):
        game.scene.crowd.target = 520 + 16 * (step % 5), 8
        game.scene.crowd.grid.fill((0, 0, 1, 1), blocked=step % 2 == 0)
        run(game, 1)
    assert walker.position.distance_to((550, 8)) < 50


@pytest.mark.parametrize("own", [False, True])
def test_agents_wait_at_a_closed_door_and_take_the_one_that_opens(game, own):
    walker = crowd_of(game, [(8, 8)], (136, 8), BEND, speed=240, target=(136, 8) if own else None)[0]
    run(game, 5)
    game.scene.crowd.grid.fill((4, 4, 1, 1), blocked=True)
    run(game, 40)
    assert walker.x < 64
    game.scene.crowd.grid.fill((4, 2, 1, 1), blocked=False)
    run(game, 50)
    assert walker.position == pytest.approx((136, 8))


def test_one_that_is_spawned_or_walled_into_a_wall_is_put_in_the_nearest_open_cell(game):
    agents = crowd_of(game, [(66, 8), (78, 40), (-500, 24), (120, 72)], None, BEND, radius=4)
    run(game, 1)
    assert (
        agents.positions.tolist()
        == agents.drawn_positions.tolist()
        == [[60, 8], [84, 40], [4, 24], [120, 72]]
    )
    game.scene.crowd.grid.fill((4, 0, 5, 5), blocked=True)
    run(game, 1)
    assert agents[3].position == (60, 72)
    game.scene.crowd.grid.fill((0, 0, 9, 5), blocked=True)
    run(game, 1)
    assert agents[3].position == (60, 72)


def test_agents_that_spawn_on_one_point_spread_out_and_come_to_rest(game):
    agents = crowd_of(game, np.zeros((150, 2)), speed=120)
    run(game, 150)
    assert nearest_distances(agents.positions.copy()).min() > 0.85 * 12
    assert np.abs(agents.column(tw.Agent, "velocity")).mean() < 2


def test_a_crowd_of_all_sizes_surrounds_its_target_without_crushing_itself(game):
    agents = crowd_of(
        game, np.random.default_rng(3).uniform(-150, 150, (150, 2)), (0, 0), radius=5, speed=150
    )
    giant = game.scene.spawn(tw.Agent(radius=30, speed=150), position=(0, 0))
    run(game, 130)
    assert nearest_distances(agents.positions.copy()).min() > 0.8 * 10
    assert 30 < np.linalg.norm(agents.positions - giant.position, axis=1).min() < 40
    assert np.linalg.norm(agents.positions, axis=1).max() < 130


@pytest.mark.parametrize("walls", [False, True])
def test_a_single_file_fans_out_in_the_open_and_in_a_corridor(game, walls):
    file = np.column_stack((20 + 12.5 * np.arange(16), np.full(16, 32)))
    agents = crowd_of(game, file, (1500, 32), np.zeros((4, 100), bool) if walls else None, speed=120)
    run(game, 90)
    assert np.ptp(agents.positions[:, 1]) > 36 and agents.positions[:, 0].mean() > file[:, 0].mean() + 160


def test_crowds_that_meet_in_a_corridor_get_past_each_other(game):
    agents = crowd_of(game, [(20, 8)] * 6 + [(300, 8)] * 6, (300, 8), np.zeros((1, 20), bool), speed=150)
    game.scene.crowd.send(agents[6:], (20, 8))
    run(game, 190)
    assert agents.positions[:6, 0].min() > 220 and agents.positions[6:, 0].max() < 100


def test_one_that_has_gone_as_far_as_it_can_does_not_block_a_corridor(game):
    agents = crowd_of(game, [(8, 8), (40, 8)], (120, 8), np.zeros((1, 8), bool), radius=7.5, speed=150)
    agents[1].get(tw.Agent).target, agents[1].get(tw.Agent).stop_distance = (100, 8), 60
    run(game, 90)
    assert agents[0].x > 110


def test_a_crowd_gets_around_a_corner_abreast(game):
    blocked = np.zeros((16, 24), bool)
    blocked[:10, 10] = True
    agents = crowd_of(game, [(72, 72)] * 40, (330, 40), blocked, radius=10, speed=200)
    run(game, 200)  # in single file, 29 would be past
    assert (agents.positions[:, 0] > 176).sum() == 40


def test_slow_wide_agents_do_not_jam_a_door(game):
    door = drawn("...#.... ........ ...#....")
    agents = crowd_of(game, [(40, 8), (40, 40), (24, 24)], (120, 24), door, radius=7.5, speed=20)
    run(game, 270)
    assert agents.positions[:, 0].min() > 56


def test_a_push_carries_an_agent_its_velocity_over_drag_and_a_blast_spares_the_shielded(game):
    agents = crowd_of(game, [(8, 72), (40, 8), (88, 8)], None, BEND, drag=10)
    agents[0].get(tw.Agent).push((600, 0))
    assert game.scene.crowd.blast((56, 8), 40, 200) == [agents[1]]
    run(game, 50)
    assert agents.positions == pytest.approx(np.array([(68, 72), (20, 8), (88, 8)]), abs=0.2)


def test_agents_turn_or_flip_to_where_they_go(game):
    turner = game.scene.spawn(tw.Agent(rotate=True, target=(-300, 300)))
    flipper = game.scene.spawn(tw.Agent(flip=True, target=(0, -90)), tw.Sprite(), position=(90, -90))
    game.scene.spawn(tw.Agent(flip=True, target=(0, 900)), position=(90, 900))
    run(game, 15)
    assert turner.rotation == pytest.approx(135) and flipper.rotation == 0 and flipper.get(tw.Sprite).flip_x
    flipper.get(tw.Agent).target = 500, 0
    run(game, 1)
    assert not flipper.get(tw.Sprite).flip_x


def test_local_time_multiplies_an_agents_and_a_parent_does_not_bend_its_way(game):
    holder = game.scene.spawn(position=(5, 200))
    holder.rotation, holder.scale, holder.time_scale = 90, 2, 0.5
    child = game.scene.spawn(tw.Agent(target=(900, 200)), parent=holder)
    plain, frozen = (game.scene.spawn(tw.Agent(target=(900, y)), position=(5, y)) for y in (0, 100))
    frozen.time_scale, game.scene.time_scale = 0, 3
    frozen.get(tw.Agent).push((500, 0))
    run(game, 10)
    assert [each.world_position.x for each in (plain, child, frozen)] == pytest.approx([35, 20, 5])


def test_agents_with_colliders_are_found_by_queries_and_set_off_triggers(game):
    entered = []

    class Plate(tw.Script):
        def on_trigger_enter(self, other):
            entered.append(other)

    game.scene.spawn(Plate(), tw.BoxCollider(10, 10, trigger=True), position=(40, 0))
    walker = game.scene.spawn(tw.Agent(speed=300, target=(80, 0)), tw.CircleCollider(6))
    run(game, 20)
    assert entered == [walker] and game.scene.physics.query_point((80, 0)) == [walker]


def test_subclasses_walk_in_one_crowd_and_a_removed_agent_keeps_its_settings(game):
    class Runner(tw.Agent):
        speed: float = 120
        health: int = 3

    runner = game.scene.spawn(Runner(health=5, target=(90, 0)))
    plain = game.scene.spawn(tw.Agent(target=(90, 50)), position=(0, 50))
    run(game, 10)
    agent = runner.get(Runner)
    runner.remove(agent)
    run(game, 10)
    assert (runner.x, plain.x) == pytest.approx((20, 20))
    assert (runner.add(agent).health, agent.speed, agent.target, agent.velocity) == (5, 120, (90, 0), (0, 0))


def test_nonsense_in_columns_harms_no_other_agent(game):
    agents = crowd_of(game, [(8, 8), (math.nan, 8), (40, 40), (math.inf, 0), (8, 72)], (136, 72), BEND)
    agents.column(tw.Agent, "speed")[0], agents.column(tw.Agent, "radius")[2] = math.nan, -4
    run(game, 10)
    assert agents[0].position == (8, 8) and agents[4].position == pytest.approx((18, 72))


def test_mistakes_are_named(game):
    crowd, other = game.scene.crowd, game.scenes.add("other", lambda scene: None)
    for call, message in [
        (lambda: tw.Agent(speed=-1), "Agent.speed must be a number from 0"),
        (lambda: tw.Agent(sped=1), "Did you mean 'speed'"),
        (lambda: tw.Agent(target="player"), "must be an entity, a point or None"),
        (lambda: setattr(tw.Agent(), "velocity", (1, 0)), "read-only"),
        (lambda: setattr(crowd, "grid", BEND), "must be a tw.NavGrid"),
        (lambda: setattr(crowd, "target", other.spawn()), "in another scene"),
        (lambda: crowd.push(game.scene.spawn_many([(0, 0)]), (1, 0)), "has an Agent"),
        (lambda: crowd.push(crowd_of(game, [(0, 0)]), (math.nan, 0)), "must be finite"),
        (lambda: crowd.push(crowd_of(game, [(0, 0)]), np.ones((3, 2))), "has 3 rows"),
    ]:
        with pytest.raises((TypeError, ValueError, LookupError, AttributeError), match=message):
            call()
