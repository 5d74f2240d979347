"""Of the bindings on one key, only the closest match fires."""

from itertools import combinations, permutations

import pytest

import tickwright as tw
from tickwright.input import Key, Place
from tickwright.testing import Driver

MODIFIERS = ("Ctrl", "Shift", "Alt")
CHORDS = [chord for size in range(4) for chord in combinations(MODIFIERS, size)]


@pytest.fixture
def driver():
    with tw.Game() as game:
        yield Driver(game)


def define(driver, *names):
    for name in names:
        driver.game.input.define(f"<{name}>", name)


def after(driver, act, control):
    """Work one control for a frame, and return the actions that are down or were pressed."""
    act(control)
    driver.run()
    input = driver.game.input
    return [name[1:-1] for name in input.actions if input.is_down(name) or input.was_pressed(name)]


@pytest.mark.parametrize(("name", "control"), [("Z", Key.Z), ("MouseLeft", tw.MouseButton.LEFT)])
def test_each_chord_fires_its_own_action_alone_in_whatever_order_it_is_let_go(driver, name, control):
    define(driver, *("+".join((*chord, name)) for chord in CHORDS))
    for chord in CHORDS:
        own = ["+".join((*chord, name))]
        for order in permutations((*chord, control)):
            assert [after(driver, driver.press, key) for key in (*chord, control)] == [[]] * len(chord) + [
                own
            ]
            assert [after(driver, driver.release, key) for key in order] == [[]] * len(order)


def test_modifiers_that_no_binding_asks_for_change_nothing(driver):
    define(driver, "W", "Ctrl+Z", "Ctrl+Shift+Z")
    driver.press(Key.SHIFT)
    assert after(driver, driver.tap, Key.W) == ["W"]
    driver.release(Key.SHIFT)
    driver.press(Key.ALT)
    driver.press(Key.CTRL)
    assert after(driver, driver.tap, Key.Z) == ["Ctrl+Z"]


def test_a_modifier_that_comes_late_takes_over_from_a_chord_but_does_not_end_a_walk(driver):
    define(driver, "Ctrl+Z", "Ctrl+Shift+Z", "W", "Shift+W")
    for key in (Key.W, Key.CTRL, Key.Z):
        driver.press(key)
    driver.run()
    assert after(driver, driver.press, Key.SHIFT) == ["Ctrl+Shift+Z", "W", "Shift+W"]
    assert after(driver, driver.release, Key.SHIFT) == ["W"]


def test_directions_ignore_modifiers(driver):
    define(driver, "Shift+W")
    driver.game.input.define("<Move>", tw.Binding.vector("W", "S", "A", "D"))
    driver.press(Key.SHIFT)
    assert after(driver, driver.press, Key.W) == ["Shift+W", "Move"]


def test_a_letter_and_a_place_compete_where_they_are_one_key(driver):
    define(driver, "PlaceW", "Ctrl+Z")
    for layout, fired in (("azerty", ["Ctrl+Z"]), ("qwerty", ["PlaceW"])):
        driver.set_layout(layout)
        driver.press(Key.CTRL)
        assert after(driver, driver.tap, Place.W) == fired


def test_one_side_is_closer_than_either_and_equals_both_fire(driver):
    define(driver, "Ctrl+Z", "RightCtrl+Z", "Shift+Z")
    driver.press(Key.RIGHT_CTRL)
    driver.press(Key.SHIFT)
    assert after(driver, driver.tap, Key.Z) == ["RightCtrl+Z", "Shift+Z"]


def test_a_chord_that_was_rebound_competes_no_more(driver):
    define(driver, "Ctrl+Z", "Ctrl+Shift+Z")
    assert after(driver, driver.tap, "<Ctrl+Shift+Z>") == ["Ctrl+Shift+Z"]
    driver.game.input.rebind("<Ctrl+Shift+Z>", "Ctrl+Y")
    driver.press(Key.SHIFT)
    assert after(driver, driver.tap, "<Ctrl+Z>") == ["Ctrl+Z"]
