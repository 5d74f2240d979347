from pathlib import Path

import numpy as np
import pytest

import tickwright as tw
from tickwright.testing import Driver

FOLDER = Path(__file__).parents[2] / "examples" / "shooter"
WAYS = [tw.Vec2(x, y) for x in (0, -1, 1) for y in (0, -1, 1)]


@pytest.fixture
def driver():
    with tw.Game.load(FOLDER, seed=1) as game:
        driver = Driver(game)
        driver.run(2)
        yield driver


def director(driver):
    from main import Director

    return driver.game.scene.get(Director)


def steer(driver, way):
    keys = {tw.Key.LEFT: way.x < 0, tw.Key.RIGHT: way.x > 0, tw.Key.UP: way.y < 0, tw.Key.DOWN: way.y > 0}
    for key, is_held in keys.items():
        (driver.press if is_held else driver.release)(key)


def safest_way(driver):
    """Look a third of a second ahead along each way, and otherwise stay under the flower."""
    from bullets import Flying, Seed

    ship, flower = director(driver).ship.entity, director(driver).flower.entity
    seeds = driver.game.scene.query(Seed)
    near = tw.overlaps(seeds, ship, 130)[:, 0]
    radians, times = np.radians(seeds.rotations[near]), np.linspace(0.03, 0.33, 8)[:, None, None]
    velocities = (
        np.column_stack([np.cos(radians), np.sin(radians)]) * seeds.column(Flying, "speed")[near, None]
    )
    paths = seeds.positions[near] + velocities * times

    def cost(way):
        velocity = way.normalized() * 120
        gap = np.linalg.norm(ship.position + velocity * times - paths, axis=2).min(initial=18)
        return (ship.position + velocity / 3).distance_to((flower.x, 600)) - 30 * gap

    return min(WAYS, key=cost)


def test_dodging_and_firing_wins(driver):
    from bullets import Seed

    driver.press("Fire")
    driver.press("Creep")
    driver.run(2)
    most, blooms = 0, set()
    while not director(driver).banner:
        assert driver.game.time.total_time < 150
        steer(driver, safest_way(driver))
        driver.run(1, fps=12)
        most = max(most, len(driver.game.scene.query(Seed)))
        blooms.add(director(driver).bloom)
    assert (director(driver).banner, len(blooms)) == ("THE SKY IS CLEAR", 3)
    assert most > 2000 and not driver.game.scene.query(Seed)


def test_flying_into_the_seeds_loses_and_enter_starts_again(driver):
    driver.tap("Fire")
    driver.press("Fly", (0, -1))
    driver.run(20, fps=15)
    driver.release("Fly")
    driver.run_until(lambda: director(driver).banner == "OVERGROWN", fps=12)
    assert director(driver).ship.shields == 0
    driver.tap("Again")
    driver.run(10, fps=12)
    assert (director(driver).banner, director(driver).ship.shields) == ("STARBLOOM", 5)
