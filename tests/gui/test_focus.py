"""Moving the focus, dialogs, and going back."""

import pytest
from support.widgets import buttons, chord, drawn, texts

import tickwright as tw
from tickwright import GamepadButton as Pad
from tickwright import Key, gui
from tickwright.frame import packet


@pytest.fixture(params=["arrows", "tab", "dpad", "stick"])
def hold(request, driver):
    """Holds what goes down (1) or up (-1), or lets go (0)."""

    def hold(way):
        if request.param == "stick":
            driver.press(tw.GamepadAxis.LEFT_Y, 0.9 * way)
            return
        up, down = {
            "arrows": ([Key.UP], [Key.DOWN]),
            "tab": ([Key.SHIFT, Key.TAB], [Key.TAB]),
            "dpad": ([Pad.DPAD_UP], [Pad.DPAD_DOWN]),
        }[request.param]
        for control in up + down if not way else down if way > 0 else up:
            (driver.press if way else driver.release)(control)

    return hold


def test_the_focus_passes_what_is_hidden_or_disabled(ui, driver, hold):
    a, b, c, d, e = buttons("abcde")
    b.visible = c.enabled = False
    ui.add(gui.Column(gui.Label("Title"), a, b, c, gui.Row(d, enabled=False), e))
    seen = [ui.focused]
    for way in (1, -1, -1, 1):
        hold(way)
        hold(0)
        driver.run(1)
        seen.append(ui.focused)
    assert seen == [a, e, a, e, a]


@pytest.mark.parametrize("fps", [30, 60, 144])
def test_a_held_direction_repeats_on_unscaled_time_while_paused(game, ui, driver, hold, fps):
    ui.add(gui.Column(*buttons("abcdefghijkl")))
    game.is_paused, game.time_scale = True, 0
    hold(1)
    driver.run(fps // 3, fps)
    assert ui.focused.name == "b"
    driver.run(round(0.7 * fps) - fps // 3, fps)
    hold(0)
    driver.run(fps, fps)
    assert ui.focused.name == "f"


def test_a_held_arrow_stops_at_the_end(ui, driver):
    ui.add(gui.Column(*buttons("abc")))
    driver.press(Key.DOWN)
    for _ in range(3):
        driver.run(33)
        assert ui.focused.name == "c"


def test_a_trembling_or_slanted_stick_moves_once(ui, driver):
    ui.add(gui.Grid(*buttons("abcdefghi"), columns=3))
    for x, y in ((0, 0.55), (0.3, 0.45), (0.6, 0.55), (0.7, 0.5), (0, 0.6)):
        driver.press(tw.GamepadAxis.LEFT_Y, y)
        driver.press(tw.GamepadAxis.LEFT_X, x)
        driver.run(1)
    assert ui.focused.name == "d"


def test_arrows_go_by_place(ui, tap):
    ui.add(gui.Column(gui.Grid(*buttons("abcde"), columns=3), *buttons("z")))
    keys = (Key.RIGHT, Key.RIGHT, Key.RIGHT, Key.DOWN, Key.LEFT, Key.LEFT, Key.DOWN, Key.UP)
    assert "".join(map(tap, keys)) == "bcceddze"


@pytest.mark.parametrize("control", [Key.ENTER, Key.NUMPAD_ENTER, Key.SPACE, Pad.A])
def test_pressing_clicks_once_however_long_it_is_held(ui, driver, control):
    clicked = []
    ui.add(gui.Column(*buttons("ab", clicked)))
    driver.press(control)
    driver.run(60)
    driver.release(control)
    driver.run(1)
    assert clicked == ["a"]


@pytest.mark.parametrize("control", [Key.ESCAPE, Pad.B])
def test_going_back_calls_the_nearest_on_back(ui, tap, control):
    log = []
    page = gui.Column(*buttons("a"), on_back=lambda: log.append("page"))
    ui.add(gui.Panel(page, *buttons("b"), on_back=lambda: log.append("menu")))
    tap(control, Key.DOWN, control)
    assert log == ["page", "menu"]


def test_going_back_reaches_a_notice_with_no_control(ui, tap):
    notice = ui.add(gui.Panel(gui.Label("Saved"), anchor="top"))
    notice.on_back = notice.remove
    tap(Key.ESCAPE)
    assert ui.widgets == ()


def test_a_modal_widget_keeps_the_focus_and_the_pointer(ui, driver, tap):
    clicked = []
    ui.add(gui.Column(*buttons("ab", clicked), anchor="left", autofocus=True))
    assert tap(Key.DOWN) == "b"
    dialog = ui.add(gui.Panel(*buttons("xy"), modal=True))
    ui.add(gui.Column(*buttons("c"), anchor="right", autofocus=True))
    assert {tap(key) for key in (Key.TAB, Key.TAB, Key.TAB, Key.LEFT, Key.RIGHT, Key.UP)} == {"x", "y"}
    ui.find("a").focus()
    ui.focused = None
    driver.click(*ui.find("a").rect.center)
    driver.run(1)
    assert ui.focused.parent is dialog and clicked == []
    ui.find("c").remove()
    assert tap(Key.ESCAPE) == "b" and not dialog.visible


def test_dialogs_stack_and_give_results(game, ui, driver, tap):
    game.is_paused = True
    first = ui.open(gui.Panel(*buttons("ab")))
    tap(Key.DOWN)
    second = ui.ask("Sure?", "No", "Yes")
    assert tap(Key.RIGHT, Key.ENTER) == "b"
    assert second.result() == "Yes" and not first.done()
    assert tap(Pad.B) is None
    assert first.result() is None and ui.widgets == ()


def test_a_menu_that_is_little_larger_than_a_question_is_not_drawn_around_it(game, ui, driver):
    pause = ui.add(gui.Panel(gui.Label("Paused"), *buttons(["Resume", "Options", "Quit"]), width=320))
    ui.ask("Leave the game?", "Stay", "Leave")
    driver.run(1)
    assert ui.dialog.rect.width < pause.rect.width and ui.dialog.rect.height < pause.rect.height
    assert texts(game) == ["Leave the game?", "Stay", "Leave"]


def test_stacked_dialogs_share_one_shade_and_close_together(game, ui, driver):
    large = gui.Panel(gui.Label("Large"), width=600, height=400)
    answers = [ui.open(large), ui.open(gui.Panel(gui.Label("Tall"), height=300)), ui.ask("A wide question?")]
    for shown in (["Large", "A wide question?", "OK"], ["Large", "Tall"], ["Large"]):
        driver.run(1)
        assert texts(game) == shown and [box.width for box in drawn(game, packet.Box)].count(1280) == 1
        last = ui.dialog
        ui.close()
    assert last is large and ui.dialog is None
    answers += [ui.ask("Three?"), ui.ask("Four?")]
    ui.close_all()
    driver.run(1)
    assert ui.widgets == () and all(answer.done() for answer in answers)


def test_the_game_s_own_actions_can_work_a_menu(game, ui, driver, tap):
    game.input.define("Move", tw.Binding.vector("PlaceW", "PlaceS", "PlaceA", "PlaceD"))
    game.input.define("Talk", "E")
    ui.use_actions(move="Move", press="Talk")
    clicked = []
    menu = ui.add(gui.Column(*buttons("abc", clicked)))
    assert tap(Key.S, Key.S, Key.W, Key.E) == "b" and clicked == ["b"] and not game.input.was_pressed("Talk")
    menu.remove()
    tap(Key.E)
    assert game.input.was_pressed("Talk")
    with pytest.raises(tw.ConfigError, match="vector"):
        ui.use_actions(move="Talk")


def test_a_dialog_that_is_removed_gives_none(ui, driver):
    answer = ui.ask("Sure?")
    ui.clear()
    driver.run(1)
    assert answer.result() is None


@pytest.mark.parametrize("spoil", ["remove", "visible", "enabled"])
def test_the_focus_goes_to_a_neighbour(ui, spoil):
    ui.add(gui.Column(*buttons("abc")))
    ui.find("b").focus()
    for heir in ("c", "a", None):
        ui.focused.remove() if spoil == "remove" else setattr(ui.focused, spoil, False)
        assert (ui.focused and ui.focused.name) == heir


def test_a_list_that_is_filled_again_keeps_the_focus(ui):
    rows = gui.Column(*buttons("bc"))
    ui.add(gui.Panel(*buttons("a"), rows, *buttons("z")))
    ui.find("c").focus()
    rows.clear()
    assert rows.add(gui.Button("d")).has_focus
    rows.clear()
    assert ui.focused.name == "z"


def test_a_menu_that_is_filled_later_gets_the_focus(ui, driver):
    menu = ui.add(gui.Column())
    driver.run(1)
    assert menu.add(gui.Button("a")).has_focus


def test_pages_hand_the_focus_on(ui, tap):
    pages = [gui.Column(*buttons("ab")), gui.Column(*buttons("cd"), visible=False)]
    ui.add(gui.Panel(*pages))
    tap(Key.DOWN)
    pages[0].visible, pages[1].visible = False, True
    assert ui.focused.name == "c"


def test_the_focus_never_strays_to_the_hud(ui, driver, tap):
    ui.add(gui.Row(*buttons("h"), anchor="bottom"))
    assert ui.focused is None
    menu = ui.add(gui.Column(*buttons("ab")))
    assert "h" not in [tap(key) for key in (Key.DOWN, Key.DOWN, Key.TAB, Key.TAB)]
    menu.remove()
    assert ui.focused is None


def test_the_game_can_take_the_keys_back(ui, driver):
    menu = ui.add(gui.Column(*buttons("ab")))
    ui.focused = None
    menu.add(gui.Button("c"))
    driver.run(1)
    assert ui.focused is None
    menu.focus()
    assert ui.focused.name == "a"


def test_a_list_follows_the_focus(ui, driver, tap):
    rows = gui.Scroll(*buttons(f"r{n}" for n in range(30)), height=200)
    ui.add(gui.Panel(rows, *buttons(["back"])))

    def is_in_view():
        return rows.rect.y <= ui.focused.rect.y and ui.focused.rect.bottom <= rows.rect.bottom

    for number in range(1, 30):
        assert tap(Key.DOWN) == f"r{number}" and is_in_view()
    assert [tap(Key.DOWN), tap(Key.UP), tap(Key.PAGE_UP)] == ["back", "r29", "r25"] and is_in_view()
    ui.find("back").focus()
    assert tap(Key.DOWN) == "r0" and rows.position == 0
    chord(driver, Key.SHIFT, Key.TAB)
    assert ui.focused.name == "back"


def test_a_list_of_text_scrolls_by_keys(ui, tap):
    credits = gui.Scroll(gui.Label("line\n" * 12), height=100, name="credits")
    ui.add(gui.Panel(credits, *buttons(["back"])))
    assert tap(Key.DOWN) == "credits" and credits.position == 40
    assert tap(*[Key.DOWN] * 5) == "credits" and credits.children[0].rect.bottom == credits.rect.bottom
    assert tap(Key.DOWN) == "back"


def test_the_top_scene_comes_first_and_a_suspended_one_is_only_drawn(game, ui, tap):
    clicked = []
    ui.add(*buttons("a", clicked))
    top = game.scenes.add("top")
    top.gui.add(*buttons("b", clicked))
    tap(Key.ENTER)
    top.suspend()
    tap(Key.ENTER)
    assert clicked == ["b", "a"]


def test_a_widget_with_no_control_is_no_menu(ui, driver):
    ui.add(gui.Button("Play"))
    ui.focused = None
    ui.add(gui.Label("Saved"))
    assert ui.focused is None

    ui.clear()
    ui.add(gui.Column(gui.Bar(1, color="#ff0000", anchor="top_left", name="health"), anchor="fill"))
    ui.open(gui.Panel(width="80%", height="80%"))
    driver.run(1)
    x, y = ui.find("health").rect.center
    red, green, _, _ = driver.screenshot()[round(y), round(x)]
    assert red > 60 > green


def test_the_dialog_opened_last_is_in_front_whatever_its_anchor(ui):
    ui.open(gui.Panel(gui.Button("Next"), anchor="bottom"))
    ui.open(last := gui.Panel(gui.Button("OK")))
    assert ui.dialog is last
