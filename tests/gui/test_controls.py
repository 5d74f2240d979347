"""Values, callbacks, and fields that follow functions."""

import threading

import pytest
from support.widgets import drawn, texts

import tickwright as tw
from tickwright import GamepadButton as Pad
from tickwright import Key, gui


def test_the_menu_of_the_manual(ui, driver, tap):
    log = []
    menu = ui.add(
        gui.Column(
            gui.Label("Paused"),
            gui.Button("Resume", name="resume", on_click=lambda: log.append("resume")),
            gui.Slider(0, 1, value=0.5, name="volume", on_change=log.append),
            anchor="center",
        )
    )
    driver.click_on("resume")
    tap(Key.DOWN, Key.RIGHT, Pad.DPAD_RIGHT, Key.LEFT)
    assert log == ["resume", 0.55, 0.6, 0.55]
    menu.remove()
    assert ui.find("volume") is None and ui.focused is None


def test_a_slider_is_dragged_by_steps_within_its_limits(ui, driver):
    log = []
    slider = ui.add(gui.Slider(1, 9, 20, log.append, step=2, name="s"))
    assert slider.value == 9
    driver.click_on("s")
    driver.press(tw.MouseButton.LEFT)
    for x in (645, 0, 5000):
        driver.move_pointer(x, 0)
    driver.run(1)
    assert log == [5, 1, 9] and all(type(value) is int for value in log)
    slider.maximum = 4
    assert slider.value == 4 and len(log) == 3


def test_a_click_on_a_slider_s_caption_only_focuses_it(ui, driver):
    slider = ui.add(gui.Slider(value=0.5, label="Volume"))
    driver.click(slider.rect.x + 30, slider.rect.center.y)
    driver.run(1)
    assert slider.value == 0.5


def test_a_toggle_flips(ui, driver, tap):
    log = []
    toggle = ui.add(gui.Toggle("Shake", on_change=log.append, name="t"))
    driver.click_on("t")
    tap(Key.SPACE, Pad.A)
    toggle.value = False
    assert log == [True, False, True]


def test_a_choice_goes_round(game, ui, driver, tap):
    log = []
    choice = ui.add(gui.Choice({"Easy": 1, "Normal": 2, "Hard": 3}, on_change=log.append, name="c"))
    tap(Key.LEFT, Key.RIGHT, Key.ENTER)
    driver.click_on("c")
    driver.click(choice.rect.x + 16, choice.rect.center.y)
    driver.run(1)
    assert log == [3, 1, 2, 3, 2] and texts(game) == ["Normal"]
    choice.options = [5, 6]
    assert choice.value == 5
    choice.options = []
    tap(Key.RIGHT)
    assert choice.value is None


def test_a_choice_may_be_of_classes(ui, tap):
    choice = ui.add(gui.Choice({"Whole": int, "Text": str}, str))
    tap(Key.RIGHT)
    assert choice.value is int


def test_fields_follow_functions_while_they_show(game, ui, driver, tap):
    data = {"boss": None, "sound": False}
    label = gui.Label(lambda: data["boss"]["name"])
    ui.add(gui.Panel(label, visible=lambda: data["boss"], anchor="top"))
    toggle = ui.add(gui.Toggle("", lambda: data["sound"], lambda on: data.update(sound=on)))
    tap(Key.ENTER)
    assert texts(game) == [] and toggle.value is data["sound"] is True
    data.update(boss={"name": "Moth"}, sound=False)
    driver.run(1)
    assert texts(game) == ["Moth"] and toggle.value is False
    label.text = "Fixed"
    driver.run(1)
    assert texts(game) == ["Fixed"]


def test_a_function_that_fails_is_logged_once_and_may_recover(game, ui, caplog):
    data = {}
    label = ui.add(gui.Label(lambda: data["score"], name="score"))
    for _ in range(3):
        game.tick(1 / 60)
    assert len(caplog.messages) == 1 and f"text of <Label 'score'> failed at {__file__}:" in caplog.text
    data["score"] = 5
    game.tick(1 / 60)
    assert label.text == "5"


def fail():
    raise KeyError("broken")


async def fail_later():
    await tw.next_frame()
    fail()


@pytest.mark.parametrize("callback", [fail, fail_later])
def test_a_callback_s_error_is_logged_with_its_line_and_the_game_goes_on(game, ui, driver, caplog, callback):
    ui.add(gui.Column(gui.Button("a", callback), gui.Button("b", name="b")))
    driver.tap(Key.ENTER)
    driver.tap(Key.DOWN)
    game.tick(1 / 60)
    game.tick(1 / 60)
    assert f"{__file__}:{fail.__code__.co_firstlineno + 1}" in caplog.messages[0]
    assert len(caplog.messages) == 1 and ui.focused.name == "b"


def test_a_callback_with_no_line_of_its_own_is_blamed_on_where_it_was_given(game, ui, driver, caplog):
    ui.add(gui.Button("a", [].pop))
    driver.tap(Key.ENTER)
    game.tick(1 / 60)
    assert f"on_click of <Button 'a'> failed at {__file__}:" in caplog.text


def test_an_async_callback_outlives_its_widget(game, ui, driver, tap):
    async def leave():
        button.remove()
        await tw.wait_realtime(0.1)
        game.quit()

    game.is_paused = True
    button = ui.add(gui.Button("Quit", leave))
    tap(Key.ENTER)
    assert not game.is_quitting
    driver.run(10)
    assert game.is_quitting


def test_a_callback_may_replace_its_scene(game, ui, driver):
    ui.add(gui.Button("Play", lambda: game.scenes.replace(game.scene, lambda scene: None), name="play"))
    old = game.scene
    driver.press(Key.ENTER)
    driver.move_pointer(640, 360)
    driver.run(2)
    driver.release(Key.ENTER)
    driver.run(2)
    assert game.scene is not old
    with pytest.raises(tw.DestroyedError):
        ui.add(gui.Label())


def test_a_label_reveals_each_new_text(game, ui, driver):
    game.is_paused = True
    label = ui.add(gui.Label("Hello there", reveal_speed=30))
    driver.run(11)
    rect = label.rect
    assert drawn(game)[0].visible_characters == 5 and label.is_revealing
    label.reveal()
    driver.run(1)
    assert drawn(game)[0].visible_characters is None and label.rect == rect
    label.text = "Bye"
    assert driver.run_until(lambda: not label.is_revealing) in (6, 7)


def test_markup_is_asked_for_and_keeps_moving(game, ui, driver):
    ui.add(gui.Column(gui.Label("[b]name[/b]"), gui.Label("[wave]hi[/wave]", markup=True)))
    driver.run(1)
    plain, waving = drawn(game)
    driver.run(1)
    assert not plain.style.markup and drawn(game)[0] is plain and drawn(game)[1].time > waving.time


def test_widgets_can_be_tweened(game, ui, driver):
    panel = ui.add(gui.Panel(gui.Label("a"), opacity=0))
    x = panel.rect.x
    game.tween(panel, "opacity", to=0.5, duration=0.1)
    game.tween(panel, "offset", to=(30, 0), duration=0.1)
    driver.run(8)
    assert panel.rect.x == x + 30 and drawn(game)[0].color[3] == 128


def test_only_the_game_thread_changes_widgets(ui):
    label, errors = ui.add(gui.Label()), []

    def change():
        with pytest.raises(tw.WrongThreadError) as caught:
            label.text = "b"
        errors.append(caught.value)

    thread = threading.Thread(target=change)
    thread.start()
    thread.join()
    assert errors and label.text == ""


@pytest.mark.parametrize("left", [Key.LEFT, tw.GamepadAxis.LEFT_X])
def test_a_press_in_the_frame_that_opened_a_menu_starts_from_its_functions_value(ui, driver, left):
    log = []
    ui.add(gui.Button("Sound", lambda: ui.open(gui.Slider(0, 10, lambda: 7, log.append, step=1))))
    driver.run(1)
    driver.tap(Key.ENTER)
    driver.press(left, -1)
    driver.run(1)
    assert log == [6]


def test_limits_and_options_may_be_functions_from_the_start(ui, driver):
    stock, names = [10], ["a", "b"]
    slider = ui.add(gui.Slider(lambda: 2, lambda: stock[0], 5, format="{:.0f}"))
    choice = ui.add(gui.Choice(lambda: names, "b"))
    driver.run(1)
    assert (slider.minimum, slider.value, slider.maximum, choice.value) == (2, 5, 10, "b")
    stock[0], names[1] = 3, "c"
    driver.run(1)
    assert (slider.value, choice.value) == (3, "a")


def test_a_choice_gets_past_a_value_that_is_listed_twice(ui, tap):
    choice = ui.add(gui.Choice([60, 60, 144]))
    tap(tw.Key.RIGHT)
    assert choice.value == 144
