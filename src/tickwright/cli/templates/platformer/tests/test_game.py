"""`game` is this game, freshly loaded, and `driver` plays it with no window. Tickwright provides both."""

from hero import Hero
from hud import Hud, purse_of
from things import Coin, Hazard, Slime

import tickwright as tw
from tickwright.testing import Driver


def run_and_jump(game: tw.Game, driver: Driver) -> None:
    """Play one frame: run right, and jump at walls, gaps and dangers."""
    driver.press("Run", 1)
    driver.run(1)
    if game.scene.is_ready:
        scene, hero = game.scene, game.scene.get(Hero).entity
        body = hero.get(tw.CharacterController)
        is_at_a_gap = scene.physics.raycast(hero.position + (6, -4), hero.position + (6, 60)) is None
        dangers = [each.position - hero.position for kind in (Hazard, Slime) for each in scene.query(kind)]
        is_in_danger = any(0 < x < 30 and abs(y) < 8 for x, y in dangers)
        if body.is_grounded and (body.is_on_wall or is_at_a_gap or is_in_danger):
            driver.release("Jump")
            driver.press("Jump")


def test_the_hero_jumps_three_tiles_and_lands(game: tw.Game, driver: Driver) -> None:
    hero = game.scene.get(Hero).entity
    driver.run(30)
    ground = hero.y

    driver.press("Jump")
    driver.run(20)
    assert hero.y < ground - 48

    driver.run(60)
    assert hero.y == ground


def test_a_coin_is_taken_and_counted(game: tw.Game, driver: Driver) -> None:
    coin = game.scene.get(Coin).entity

    game.scene.get(Hero).entity.teleport(*coin.position)
    driver.run(3)

    assert purse_of(game).coins == 1
    assert not coin.is_alive


def test_a_slime_hurts_from_the_side_and_pops_from_above(game: tw.Game, driver: Driver) -> None:
    hero, slime = game.scene.get(Hero), game.scene.get(Slime).entity
    driver.run(1)

    hero.entity.teleport(slime.x - 20, slime.y)
    driver.run(40)
    assert hero.entity.x == hero.home.x

    hero.entity.teleport(slime.x, slime.y - 24)
    driver.run(20)
    assert not slime.is_alive


def test_the_door_and_then_the_flag_can_be_reached(game: tw.Game, driver: Driver) -> None:
    first = game.scene

    for _ in range(2000):
        run_and_jump(game, driver)
        if game.scene.is_ready and game.scene.get(Hud).has_won:
            break

    assert game.scene is not first
    assert game.scene.get(Hud).has_won


def test_the_pause_menu_starts_the_game_again(game: tw.Game, driver: Driver) -> None:
    first = game.scene
    purse_of(game).coins = 5
    driver.tap("Pause")
    driver.run(1)
    assert game.is_paused

    driver.click_on("again")
    driver.run_until(lambda: game.scene is not first and game.scene.is_ready)

    assert purse_of(game).coins == 0
    assert not game.is_paused
