"""`game` is this game, freshly loaded, and `driver` plays it with no window. Tickwright provides both."""

from hero import Hero
from main import Referee

import tickwright as tw
from tickwright.testing import Driver


def test_the_hero_jumps_and_lands(game: tw.Game, driver: Driver) -> None:
    hero = game.scene.get(Hero).entity
    driver.run(30)
    ground = hero.y

    driver.press("Jump")
    driver.run(20)
    assert hero.y < ground - 60

    driver.run(60)
    assert hero.y == ground


def test_running_into_a_coin_takes_it(game: tw.Game, driver: Driver) -> None:
    driver.press("Run", 1)
    driver.run(120)

    assert game.scene.get(Referee).coins == 1


def test_the_flag_can_be_reached(game: tw.Game, driver: Driver) -> None:
    hero, referee = game.scene.get(Hero).entity, game.scene.get(Referee)
    body = hero.get(tw.CharacterController)

    driver.press("Run", 1)
    for _ in range(1200):
        is_at_a_gap = game.scene.physics.raycast(hero.position + (12, 0), hero.position + (12, 120)) is None
        if body.is_grounded and (body.is_on_wall or is_at_a_gap):
            driver.release("Jump")
            driver.press("Jump")
        driver.run(1)
        if referee.has_won:
            break

    assert referee.has_won


def test_the_pause_menu_starts_the_level_again(game: tw.Game, driver: Driver) -> None:
    driver.press("Run", 1)
    driver.run(120)
    driver.release("Run")
    driver.tap("Pause")
    driver.run(1)
    assert game.is_paused

    driver.click_on("again")
    driver.run(60)

    assert game.scene.get(Referee).coins == 0
    assert not game.is_paused
