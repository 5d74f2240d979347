"""What widgets take never reaches a script, and all else does."""

import pytest
from support.widgets import buttons

import tickwright as tw
from tickwright import GamepadButton as Pad
from tickwright import Key, MouseButton, gui

WATCHED = (Key.SPACE, Key.DOWN, Key.ESCAPE, Key.P, Key.SHIFT, Pad.A, Pad.B, MouseButton.LEFT, "Jump")


class Spy(tw.Script):
    def on_create(self):
        self.seen = {"update": set(), "fixed_update": set()}

    def update(self):
        self.look(self.seen["update"])

    def fixed_update(self):
        self.look(self.seen["fixed_update"])

    def look(self, seen):
        input = self.input
        questions = (input.is_down, input.was_pressed, input.was_released)
        seen.update(control for control in WATCHED if any(ask(control) for ask in questions))
        seen.update(input.pressed, input.text)
        seen.update(["wheel"] * any(input.wheel), ["stick"] * bool(input.axis(tw.GamepadAxis.LEFT_Y)))


@pytest.fixture
def seen(game, driver):
    """Runs a few frames, and returns what scripts have seen since it was last called."""
    game.input.define("Jump", Key.SPACE, Pad.A)
    spy = game.scene.spawn(Spy()).get(Spy)
    driver.run(1)

    def seen():
        driver.run(6, fps=144)
        assert spy.seen["update"] == spy.seen["fixed_update"]
        found = spy.seen["update"]
        spy.on_create()
        return found

    return seen


@pytest.mark.parametrize("control", [Key.SPACE, Pad.A, Key.ESCAPE, Pad.B])
def test_the_press_that_ends_a_pause_is_not_played(game, ui, driver, seen, control):
    def resume():
        menu.remove()
        game.is_paused = False

    game.is_paused = True
    menu = ui.add(gui.Column(gui.Button("Resume", resume), on_back=resume))
    driver.press(control)
    assert seen() == set() and not game.is_paused
    driver.release(control)
    assert seen() == set()
    driver.tap(control)
    assert control in seen()


def test_a_menu_takes_only_its_own_keys(ui, driver, seen):
    ui.add(gui.Column(*buttons("ab")))
    for control in (Key.DOWN, Key.TAB, Key.P, Key.ESCAPE):
        driver.tap(control)
    driver.press(tw.GamepadAxis.LEFT_Y, 1)
    driver.press(Key.SPACE)
    driver.type_text(" ")
    assert seen() == {Key.P, Key.ESCAPE}


def test_what_was_held_before_a_menu_is_released_to_the_game(game, ui, driver, seen):
    clicked = []
    driver.press(Key.SPACE)
    driver.press(tw.GamepadAxis.LEFT_Y, 0.9)
    seen()
    ui.add(gui.Column(*buttons("ab", clicked)))
    driver.press(Key.SPACE)
    driver.release(Key.SPACE)
    driver.press(tw.GamepadAxis.LEFT_Y, 0.95)
    driver.run(1)
    assert game.input.was_released("Jump") and game.input.axis(tw.GamepadAxis.LEFT_Y) == 0
    assert ui.focused.name == "a" and clicked == []


def test_a_hud_takes_clicks_and_leaves_the_keys(ui, driver, seen):
    clicked = []
    ui.add(gui.Row(*buttons("a", clicked), gui.Label("Score", name="score"), anchor="top"))
    driver.click_on("a")
    driver.scroll(y=1)
    assert seen() == set() and ui.hovered.name == "a"
    driver.tap(Key.SPACE)
    driver.click(*ui.find("score").rect.center)
    driver.scroll(y=1)
    assert seen() == {Key.SPACE, "Jump", MouseButton.LEFT, "wheel"} and clicked == ["a"]


def test_panels_and_disabled_controls_stop_the_pointer(ui, driver, seen):
    for widget in (gui.Panel(anchor="left"), gui.Button("a", anchor="right", enabled=False)):
        driver.click(*ui.add(widget).rect.center)
    ui.open(gui.Label("Wait"))
    driver.click(1, 1)
    driver.tap(Key.SPACE)
    assert seen() == set()


def test_a_text_field_takes_the_whole_keyboard(ui, driver, seen):
    field = ui.add(gui.TextField(anchor="bottom", name="chat"))
    driver.click_on("chat")
    for key in (Key.SHIFT, Key.P, Key.SPACE, Key.F5):
        driver.tap(key)
    driver.type_text("P ")
    driver.tap(Key.ESCAPE)
    assert seen() == {Key.F5} and field.text == "P " and ui.focused is None
    driver.type_text("x")
    driver.paste("secret")
    assert seen() == {"x"}


def test_a_click_needs_the_press_and_the_release_on_the_widget(ui, driver):
    clicked = []
    a, b = buttons("ab", clicked)
    ui.add(gui.Column(a, b))
    for end in (b, None, a):
        driver.move_pointer(*a.rect.center)
        driver.press(MouseButton.LEFT)
        driver.run(1)
        driver.move_pointer(*end.rect.center) if end else driver.focus(False)
        driver.release(MouseButton.LEFT)
        driver.focus(True)
        driver.run(1)
    assert clicked == ["a"]


def test_losing_the_window_ends_a_repeat(ui, driver):
    ui.add(gui.Column(*buttons("abc")))
    driver.press(Key.DOWN)
    driver.focus(False)
    driver.tap(Pad.DPAD_DOWN)
    driver.run(60)
    assert ui.focused.name == "b"


def test_a_callback_sees_the_input_so_far(game, ui, driver):
    shifted = []
    ui.add(gui.Button("a", lambda: shifted.append(game.input.is_down(Key.SHIFT)), name="a"))
    driver.press(Key.SHIFT)
    driver.click_on("a")
    driver.release(Key.SHIFT)
    driver.click_on("a")
    driver.run(1)
    assert shifted == [True, False]


def test_the_wheel_and_the_bar_scroll(ui, driver):
    rows = ui.add(gui.Scroll(*buttons(map(str, range(20))), height=200))
    driver.move_pointer(*rows.rect.center)
    driver.scroll(y=-2)
    driver.run(1)
    assert rows.position == 160 and ui.hovered.name == "5"
    driver.move_pointer(rows.rect.right - 2, rows.rect.y + 50)
    driver.press(MouseButton.LEFT)
    driver.move_pointer(0, 720)
    driver.run(1)
    assert ui.find("19").rect.bottom == rows.rect.bottom


def test_click_on_says_why_it_cannot(ui, driver):
    hidden, disabled, covered = buttons(["hidden", "disabled", "covered"])
    hidden.visible = disabled.enabled = False
    rows = gui.Scroll(*buttons(f"r{n}" for n in range(9)), height=60)
    ui.add(gui.Column(hidden, disabled, covered, rows, gui.Label("text", name="label")))
    covered.add(gui.Panel(anchor="fill", name="lid"))
    reasons = {
        "hiden": "Did you mean 'hidden'",
        "hidden": "is hidden",
        "disabled": "is disabled",
        "covered": "behind <Panel 'lid'>",
        "r8": "out of view",
        "label": "not a control",
    }
    for name, reason in reasons.items():
        with pytest.raises(LookupError, match=reason):
            driver.click_on(name)
    driver.click_on("r1")  # of which a part shows
    driver.run(1)
    assert ui.focused.name == "r1"
    ui.ask("Sure?")
    with pytest.raises(LookupError, match="behind"):
        driver.click_on("r1")
