"""Letting the player choose keys."""

import pytest
from support.game_folders import write_folder
from support.widgets import texts

import tickwright as tw
from tickwright import GamepadButton as Pad
from tickwright import Key, gui
from tickwright.game.runtime import runtime_of


@pytest.fixture(autouse=True)
def _actions(game):
    wasd = tw.Binding.vector("PlaceW", "PlaceS", "PlaceA", "PlaceD")
    game.input.define(
        "Move", wasd, tw.Binding.vector("Up", "Down", "Left", "Right"), tw.Binding.gamepad_stick()
    )
    game.input.define("Jump", Key.SPACE, Pad.A)


def bound(game, action):
    return [str(binding) for binding in game.input.bindings(action)]


@pytest.mark.parametrize(
    ("control", "bindings"),
    [
        (Key.ENTER, ["Enter", "GamepadA"]),
        (Key.ESCAPE, ["Escape", "GamepadA"]),
        (Key.TAB, ["Tab", "GamepadA"]),
        (Key.LEFT_SHIFT, ["LeftShift", "GamepadA"]),
        (tw.MouseButton.LEFT, ["MouseLeft", "GamepadA"]),
        (Pad.B, ["Space", "GamepadB"]),
        (Pad.DPAD_DOWN, ["Space", "GamepadDpadDown"]),
        (Pad.RIGHT_TRIGGER, ["Space", "GamepadRightTrigger"]),
    ],
)
def test_any_key_or_button_is_captured_and_does_nothing_else(game, ui, driver, tap, control, bindings):
    log = []
    rebind = gui.Rebind("Jump", on_change=log.append)
    ui.open(gui.Column(rebind, gui.Button("Back")))
    tap(Key.ENTER)
    assert rebind.is_listening and bound(game, "Jump") == ["Space", "GamepadA"]
    driver.press(control)
    for _ in range(3):
        driver.run(1)
        assert not game.input.is_down("Jump") and not game.input.pressed
    assert bound(game, "Jump") == bindings and len(log) == 1
    assert rebind.has_focus and not rebind.is_listening


def test_one_direction_changes_and_is_saved(game, ui, driver, tap):
    ui.add(gui.Rebind("Move", "up", name="up"))
    driver.set_layout("azerty")
    driver.run(1)
    assert texts(game) == ["Z"]
    driver.click_on("up")
    tap(Key.A)
    assert texts(game) == ["A"]
    saved = game.input.export_bindings()
    game.input.reset_bindings()
    game.input.import_bindings(saved)
    assert bound(game, "Move") == ["PlaceQ/PlaceS/PlaceA/PlaceD", "Up/Down/Left/Right", "GamepadLeftStick"]


def test_the_names_of_keys_can_be_translated(game, ui, driver, tmp_path):
    write_folder(tmp_path, {"locale/de.po": 'msgid "Space"\nmsgstr "Leertaste"\n'})
    ui.add(gui.Rebind("Jump"))
    game.locale = "de"
    driver.run(1)
    assert texts(game) == ["Leertaste  /  A"]


@pytest.mark.parametrize("label", ["I", "Up", "Move up and away"])
def test_long_names_are_whole_beside_a_caption_of_any_length(game, ui, driver, label):
    game.input.define("Crouch", Key.NUMPAD_MULTIPLY, Pad.DPAD_DOWN)
    ui.add(gui.Rebind("Crouch", label=label))
    driver.run(1)
    assert {group.clip for group in runtime_of(game).presenter.packet.scenes[0].groups} == {(0, 0, 1280, 720)}


def test_it_gives_up_in_time_or_for_the_other_device(game, ui, driver, tap):
    rebind = ui.add(gui.Rebind("Jump", device="gamepad", timeout=0.5))
    tap(Key.ENTER)
    assert texts(game) == ["Press now  1"]
    driver.run(31)
    assert not rebind.is_listening
    tap(Key.ENTER, Key.ESCAPE)
    assert not rebind.is_listening and bound(game, "Jump") == ["Space", "GamepadA"]


def test_one_that_goes_stops_listening(game, ui, tap):
    rebind = ui.add(gui.Rebind("Jump"))
    tap(Key.ENTER)
    rebind.remove()
    tap(Key.J)
    assert game.input.was_pressed(Key.J) and bound(game, "Jump")[0] == "Space"


@pytest.mark.parametrize(
    ("arguments", "words"),
    [(["Jmp"], "Did you mean 'Jump'"), (["Move"], "give a direction"), (["Jump", "up"], "no key or button")],
)
def test_a_mistake_is_logged_with_the_line_that_made_the_widget(game, ui, caplog, arguments, words):
    ui.add(gui.Rebind(*arguments))
    game.tick(1 / 60)
    assert words in caplog.messages[0] and __file__ in caplog.messages[0]
