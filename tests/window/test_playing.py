"""A game in a real window, in both modes. One running game serves all the tests of a mode."""

import numpy as np
import pytest
from PIL import Image
from support.probe import MODES, RED, Probe
from support.x11 import find_color, x11  # noqa: F401

pytestmark = pytest.mark.window


@pytest.fixture(scope="module", params=MODES)
def running(request, x11, tmp_path_factory):  # noqa: F811
    yield Probe(x11, tmp_path_factory.mktemp("probe"), request.param)
    x11.reset()


@pytest.fixture
def probe(running):
    running.window.focus()
    running.flush()
    running.forget()
    return running


def test_keys_move_what_the_screen_shows(probe):
    for key, left in (("Right", 190), ("Left", 90)):
        probe.window.press(key)
        probe.window.wait_for(lambda picture, x=left: find_color(picture, RED) == (x, 90, x + 20, 110))
        probe.window.release(key)


def test_the_system_shows_the_games_cursor(probe):
    def next_cursor(test):
        probe.window.tap("F10")
        probe.window.wait_until(lambda: test(*probe.window.desktop.cursor()), "another cursor")

    probe.window.move_pointer(300, 200)
    next_cursor(lambda pixels, hotspot: (pixels, hotspot) == ([0xFF00FF00] * 120, (3, 4)))
    next_cursor(lambda pixels, _: not any(pixels))
    next_cursor(lambda pixels, _: any(pixels) and 0xFF00FF00 not in pixels)


def test_key_repeat_is_one_press_and_one_release(probe):
    probe.window.press("k")
    probe.expect("typed k", 31)
    probe.window.release("k")
    probe.flush()
    assert len(probe.lines("pressed Key.K")) == len(probe.lines("released Key.K")) == 1


def test_a_key_that_opens_a_menu_repeats_there_and_is_one_press_for_the_game(probe):
    probe.window.press("m")
    probe.expect("edited m{5}")
    probe.window.tap("F1")
    probe.window.release("m")
    probe.expect("menu False")
    probe.flush()
    assert len(probe.lines("pressed Key.M ")) == len(probe.lines("released Key.M$")) == 1


def test_sides_keypad_tab_and_shifted_keys(probe):
    # Key codes, because xdotool adds modifiers of its own to some names.
    probe.window.desktop.xdotool("keydown", 62, "keydown", 10, "keyup", 62, "keyup", 10, "key", 105, 83, 23)
    probe.flush()
    for name in ("RIGHT_SHIFT", "D1", "RIGHT_CTRL", "NUMPAD_4", "TAB"):
        assert len(probe.lines(f"pressed Key.{name} ")) == len(probe.lines(f"released Key.{name}$")) == 1
    assert probe.lines("typed !")
    assert not probe.lines("pressed Key.LEFT")


def test_losing_focus_releases_once_and_stops_time_without_pausing(probe):
    probe.window.press("j")
    probe.expect("pressed Key.J")
    probe.window.minimize()
    probe.expect("focus False")
    probe.window.release("j")
    assert probe.steps_over(2) == 0
    probe.window.focus()
    probe.expect("focus True")
    assert probe.steps_over(1) > 0
    assert len(probe.lines("released Key.J")) == 1
    assert not probe.lines("tick .* True")


def test_clicks_go_to_a_widget_or_to_the_game_but_not_to_both(probe):
    probe.window.click(50, 20)  # a button of the lower overlay
    assert probe.expect("answer") == ["answer 5"]
    assert probe.lines("note") == ["note hello True"]
    probe.window.tap("space")
    probe.window.click(320, 20)  # a label, which takes nothing
    probe.window.click(250, 150, button=4)
    probe.flush()
    assert probe.lines("pressed Mouse") == ["pressed MouseButton.LEFT at 320,20"]
    assert probe.lines("released Mouse") == ["released MouseButton.LEFT"]
    assert probe.lines("wheel") == ["wheel 1.0"]
    assert len(probe.lines("pressed Key.SPACE")) == len(probe.lines("note")) == 1


def test_the_pointer_is_followed_through_overlays(probe):
    probe.window.move_pointer(310, 30)
    probe.flush()
    assert probe.lines("pressed") == ["pressed Key.F8 at 310,30"]


def test_overlays_are_transparent(probe):
    picture = probe.window.screenshot()
    assert np.allclose(picture[20, 320], (0, 128, 32), atol=2)
    assert tuple(picture[200, 320]) == (0, 0, 64)


def test_a_menu_takes_the_keyboard_and_a_held_key_does_not_stick(probe):
    probe.window.press("Down")
    probe.window.tap("F1")
    probe.expect("menu True")
    probe.window.release("Down")
    probe.window.tap("a", "b", "Return")
    assert probe.expect("note") == ["note ab True"]
    probe.window.tap("F1")
    probe.expect("menu False")
    probe.flush()
    probe.window.tap("c")
    assert probe.expect("typed") == ["typed c"]
    assert len(probe.lines("released Key.DOWN")) == 1
    assert not probe.lines("(?:pressed|released) Key.(?:A|ENTER)")


def test_a_slot_that_raises_is_logged_and_the_game_goes_on(probe):
    probe.window.click(150, 20)
    probe.expect(r".*panels\.py:\d+: ZeroDivisionError")
    assert probe.steps_over(1) > 0


def test_frozen_ui(probe):
    """The UI thread is let go only when the game has run 120 steps without it."""
    probe.window.tap("F2")
    probe.expect("hud 120")
    first, second, *shown = probe.lines("(?:frozen|thawed|hud)")
    # One count may have arrived together with the order to freeze.
    assert (first, second) == ("frozen", "thawed") and shown[-1] == "hud 120" and len(shown) <= 2


def test_tiny_window(probe):
    """X11 has no windows under 1x1; the view's own tests go down to 0x0."""
    window = probe.window
    window.move_pointer(399, 299)

    def settled():
        return window.wait_for(lambda picture: find_color(picture, RED) and [picture])[0][50:]

    first = settled()
    for size in ((1, 1), (800, 1), (800, 600), (400, 300)):
        window.resize(*size)
        probe.flush()
    window.wait_for(lambda picture: np.array_equal(picture[50:], first), "the first picture")
    assert not probe.lines(".*(?:Error|Traceback)")


def test_fullscreen_by_key_is_known_to_the_game_which_can_leave_it(probe):
    window = probe.window
    window.tap("F11")
    window.wait_until(lambda: window.geometry[2:] == window.desktop.size, "fullscreen")
    probe.flush()
    window.tap("F7")
    assert probe.expect("fullscreen") == ["fullscreen was True"]
    window.wait_until(lambda: window.geometry[2:] == (400, 300), "a window again")


def test_f3_shows_and_hides_the_performance_overlay(probe):
    probe.window.tap("F3")
    probe.window.wait_for(lambda picture: tuple(picture[200, 14]) != (0, 0, 64), "the panel")
    probe.window.tap("F3")
    probe.window.wait_for(lambda picture: tuple(picture[200, 14]) == (0, 0, 64), "no panel")


def test_f12_saves_a_screenshot_and_says_where(probe):
    probe.window.tap("F12")
    path = probe.expect(".*Saved the screenshot")[0].partition("screenshot ")[2]
    picture = np.array(Image.open(path).convert("RGB"))
    assert picture.shape == (300, 400, 3)
    assert find_color(picture, RED)
    assert np.allclose(picture[20, 320], (0, 128, 32), atol=2)
