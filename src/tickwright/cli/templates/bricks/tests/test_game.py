"""`game` is this game, freshly loaded, and `driver` plays it with no window. Tickwright provides both."""

import tickwright as tw
from tickwright.logic import Bricks
from tickwright.testing import Driver


def find(game: tw.Game, name: str) -> tw.Entity:
    entity = game.scene.find(name)
    assert entity is not None, f"there is no {name}"
    return entity


def test_taking_every_gem_wins(game: tw.Game, driver: Driver) -> None:
    player, rules = find(game, "player"), find(game, "game").get(Bricks)

    for _ in range(1000):
        if (gem := game.scene.find("gem")) is None or not player.is_alive:
            break
        x, y = gem.position - player.position
        driver.press("Move", (x if abs(x) > 5 else 0, y if abs(y) > 5 else 0))
        driver.run(1)
    driver.run(2)

    assert rules.state == "won"
    assert rules.properties["gems"] == 6


def test_being_caught_loses_and_r_starts_again(game: tw.Game, driver: Driver) -> None:
    driver.tap(tw.Key.LEFT)  # the hunter waits for the first move
    driver.run_until(lambda: find(game, "game").get(Bricks).state == "lost")

    driver.tap("Restart")
    driver.run_until(lambda: find(game, "game").get(Bricks).state == "start")

    assert find(game, "player").is_alive
