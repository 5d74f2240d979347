import numpy as np
import pytest
from support.navigation import first_wall, open_points, random_grid

import tickwright as tw


@pytest.mark.parametrize("seed", range(6))
def test_each_bullet_stops_at_the_first_agent_or_wall_at_any_speed(game, seed):
    random, scene = np.random.default_rng(seed), game.scene
    grid, side = (grid := random_grid(random, 0.08)), min(grid.cell_size)
    scene.crowd.grid = grid if seed % 3 else None
    agents = scene.spawn_many(places := open_points(random, grid, 25), tw.Agent())
    agents.column(tw.Agent, "radius")[:] = radii = random.choice([0.02, 0.3], 25) * side
    bullets = scene.spawn_many(starts := open_points(random, grid, 60))
    steps = random.normal(size=(60, 2)) * random.choice([0.5, 5, 1e7], (60, 1)) * side
    impacts = {each.bullet: each for each in scene.crowd.move_bullets(bullets, steps, radius=side / 10)}
    assert any(each.agent for each in impacts.values())
    for bullet, start, step in zip(bullets, starts, steps, strict=True):
        length, wall = np.linalg.norm(step), first_wall(grid, start, start + step) if seed % 3 else None
        stops = [] if wall is None else [(wall * length, None)]
        for agent, place, radius in zip(agents, places, radii + side / 10, strict=True):
            ahead = (place - start) @ step / length
            inside = radius**2 - ((place - start) @ (place - start) - ahead**2)
            if inside >= 0 and ahead + inside**0.5 >= 0 and ahead - inside**0.5 <= length:
                stops.append((max(ahead - inside**0.5, 0), agent))
        distance, agent = min(stops, key=lambda stop: stop[0], default=(length, None))
        assert bullet.position == pytest.approx(start + step / length * distance, abs=0.01)
        assert (bullet in impacts) == bool(stops) and (not stops or impacts[bullet].agent is agent)


def test_a_bullet_whose_victim_is_already_dead_flies_on_and_among_spares_the_rest(game):
    scene, killed = game.scene, []
    agents = scene.spawn_many([(20, 0), (50, 0), (80, 0)], tw.Agent())
    bullets, foes = scene.spawn_many([(0, 0), (0, 1)]), agents[1:]
    for _ in range(3):
        for bullet, agent, point, direction in scene.crowd.move_bullets(bullets, (500, 0), among=foes):
            killed.append(agent.x)
            assert point == bullet.position and direction == (1, 0)
            agent.destroy()
            bullet.destroy()
    assert killed == [50, 80] and len(agents) == 1
