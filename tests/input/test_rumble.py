import pytest

import tickwright as tw
from tickwright import GamepadButton as Pad
from tickwright.testing import Driver

STILL = (0, 0)


@pytest.fixture
def driver(game):
    driver = Driver(game)
    driver.connect_gamepad(1)
    driver.tap(Pad.A)
    driver.run(1)
    return driver


@pytest.mark.parametrize("fps", [30, 60, 144])
def test_it_lasts_its_real_seconds_whatever_the_time_scale(game, driver, fps):
    game.time_scale = 0
    game.input.rumble(0.5, 0.5)
    assert (driver.rumble(0), driver.rumble(1)) == ((0.5, 0.5), STILL)
    assert driver.run_until(lambda: driver.rumble() == STILL, fps=fps) == fps // 2


def test_each_motor_follows_the_strongest_and_the_players_scale(game, driver):
    game.input.rumble((0.2, 0.6), 1)
    game.input.rumble((3, -1), 0.1)
    assert driver.rumble() == (1, 0.6)
    driver.run(6)
    game.input.rumble_scale = 0.5
    assert driver.rumble() == (0.1, 0.3)


def test_an_idle_pad_shakes_only_when_it_is_named_and_a_missing_one_never(game, driver):
    driver.tap(tw.Key.A)
    driver.run(1)
    game.input.rumble()
    for pad in (1, 2):
        game.input.gamepad(pad).rumble()
    assert [driver.rumble(pad) for pad in range(3)] == [STILL, (1, 1), STILL]
    game.input.gamepad(0).stop_rumble()
    assert driver.rumble(1) == (1, 1)


@pytest.mark.parametrize(
    "end",
    [
        lambda game, driver: game.input.stop_rumble(),
        lambda game, driver: game.input.gamepad(0).stop_rumble(),
        lambda game, driver: setattr(game, "is_paused", True),
        lambda game, driver: driver.focus(False),
        lambda game, driver: driver.disconnect_gamepad(),
    ],
)
def test_what_ends_it_ends_it_for_good(game, driver, end):
    game.input.rumble(1, 60)
    end(game, driver)
    driver.run(1)
    assert driver.rumble() == STILL
    game.is_paused = False
    driver.focus(True)
    driver.connect_gamepad()
    driver.run(1)
    assert driver.rumble() == STILL


def test_a_paused_game_can_try_it_out_but_one_in_the_background_or_closed_is_still(game, driver):
    game.is_paused = True
    driver.focus(False)
    driver.run(1)
    game.input.rumble()
    assert driver.rumble() == STILL
    driver.focus(True)
    driver.run(1)
    game.input.rumble()
    driver.run(2)
    assert driver.rumble() == (1, 1)
    game.close()
    assert driver.rumble() == STILL


@pytest.mark.parametrize(
    ("arguments", "words"),
    [
        (("hard",), "strength must be a number"),
        (((1, 1, 1),), r"\(heavy, light\)"),
        ((float("nan"),), "strength must be a number"),
        ((1, -1), "duration must be a number from 0"),
    ],
)
def test_a_mistake_shows_with_no_pad_too(game, arguments, words):
    with pytest.raises((TypeError, ValueError), match=words):
        game.input.rumble(*arguments)
