"""`game` is this game, freshly loaded, and `driver` plays it with no window. Tickwright provides both."""

import tickwright as tw
from tickwright.testing import Driver


def find(game: tw.Game, name: str) -> tw.Entity:
    entity = game.scene.find(name)
    assert entity is not None, f"there is no {name}"
    return entity


def wait_for_a_new_scene(game: tw.Game, driver: Driver) -> None:
    old = game.scene
    driver.run_until(lambda: game.scene is not old and game.scene.is_ready, 200)
    driver.run(30)  # the fade


def test_the_hero_runs_and_jumps(game: tw.Game, driver: Driver) -> None:
    hero = find(game, "hero")
    driver.run(10)
    start = hero.position

    driver.press("Run", 1)
    driver.press("Jump")
    driver.run(20)

    assert hero.x > start.x + 20
    assert hero.y < start.y - 48


def test_a_coin_is_counted_and_spikes_take_it_away(game: tw.Game, driver: Driver) -> None:
    hero = find(game, "hero")

    hero.teleport(*find(game, "coin").position)
    driver.run(3)
    assert game.properties["coins"] == 1

    hero.teleport(*find(game, "spikes").position)
    wait_for_a_new_scene(game, driver)
    assert game.properties["coins"] == 0


def test_a_slime_hurts_from_the_side_and_pops_from_above(game: tw.Game, driver: Driver) -> None:
    slime = find(game, "slime")
    find(game, "hero").teleport(slime.x - 20, slime.y)
    wait_for_a_new_scene(game, driver)

    hero, slime = find(game, "hero"), find(game, "slime")
    hero.teleport(slime.x, slime.y - 24)
    driver.run(30)
    assert hero.is_alive and not slime.is_alive


def test_a_door_keeps_the_coins(game: tw.Game, driver: Driver) -> None:
    game.properties["coins"] = 3

    game.scene.spawn_prefab("prefabs/door.json", position=find(game, "hero").position)
    wait_for_a_new_scene(game, driver)

    assert game.properties["coins"] == 3


def test_the_flag_wins_and_the_game_can_be_played_again(game: tw.Game, driver: Driver) -> None:
    find(game, "hero").teleport(*find(game, "flag").position)
    wait_for_a_new_scene(game, driver)
    assert game.scene.find("victory")

    driver.click_on("again")
    wait_for_a_new_scene(game, driver)

    assert game.scene.find("hero")
