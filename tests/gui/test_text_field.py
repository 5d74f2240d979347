"""Editing a line of text."""

import pytest
from support.widgets import buttons, chord, drawn, texts

import tickwright as tw
from tickwright import Key, gui
from tickwright.game.runtime import runtime_of
from tickwright.input.events import TextComposing

FAMILY = "👨‍👩‍👧"


@pytest.fixture
def field(ui):
    return ui.add(gui.TextField("one two three", name="field"))


@pytest.mark.parametrize(
    ("chords", "text"),
    [
        ([], "one two three|"),
        (["Backspace"], "one two thre|"),
        (["Home", "Delete", "Right"], "n|e two three"),
        (["Ctrl+Backspace"], "one two |"),
        (["Ctrl+Left", "Ctrl+Left", "Ctrl+Delete"], "one | three"),
        (["Shift+Left", "Shift+Left"], "one two thr|"),
        (["Ctrl+Shift+Left", "Left"], "one two |three"),
        (["Home", "Shift+End", "Right"], "one two three|"),
        (["Ctrl+A"], "|"),
        (["Meta+A", "Meta+C", "End", "Meta+V"], "one two threeone two three|"),
        (["Ctrl+Shift+Left", "Ctrl+X", "Home", "Ctrl+V"], "three|one two "),
        (["Shift+Home", "Shift+Delete", "Shift+Insert"], "one two three|"),
        (["Ctrl+Alt+A"], "one two three|"),
    ],
)
def test_keys_edit(field, driver, chords, text):
    for keys in chords:
        chord(driver, *map(Key.parse, keys.split("+")))
    driver.type_text("|")
    driver.run(1)
    assert field.text == text


def test_backspace_repeats_and_takes_whole_characters(field, driver, caplog):
    field.text = f"abce\u0301{FAMILY}"
    driver.press(Key.BACKSPACE)
    driver.run(20)
    assert field.text == "abce\u0301"
    driver.run(7)
    assert field.text == "abc"


def test_the_game_is_told(ui, driver, tap):
    log = []
    field = gui.TextField(on_change=log.append, on_submit=lambda text: log.append(("sent", text)))
    ui.add(gui.Column(field, *buttons("b")))
    driver.type_text("a")
    assert tap(Key.SPACE, Key.DELETE, Key.ENTER, Key.TAB) == "b"
    assert log == ["a", ("sent", "a")]


def test_what_is_pasted_becomes_one_line_within_the_limit(field, driver):
    field.text, field.max_length = "", 9
    driver.paste("\ufeffa\r\nb\x1b\tc\n")
    driver.run(1)
    assert field.text == "a b c"
    driver.paste("e\u0301" * 1_000_000)
    driver.type_text("x")
    driver.run(1)
    assert field.text == "a b c" + "e\u0301" * 4


def test_the_pointer_selects(field, driver):
    rect = field.rect
    driver.move_pointer(rect.x + 1, rect.center.y)
    driver.press(tw.MouseButton.LEFT)
    driver.move_pointer(rect.x + 47, 0)
    driver.release(tw.MouseButton.LEFT)
    driver.run(1)
    assert field.selection == (0, 3)
    for selection in ((5, 5), (4, 7), (0, 13)):
        driver.click(rect.x + 60, rect.center.y)
        driver.run(1)
        assert field.selection == selection


def test_a_label_goes_beside_the_text(game, ui, driver):
    field = ui.add(gui.TextField("Wren", label="Name", name="name", anchor="top"))
    driver.click_on("name")
    driver.type_text("!")
    driver.run(1)
    label, text = drawn(game)
    assert (label.text, text.text) == ("Name", "Wren!") and field.rect.x < label.x < text.x - 60


def test_composed_text_shows_in_place_until_it_is_confirmed(game, field, driver, tap):
    tap(Key.HOME)
    runtime_of(game).inbox.input.put(TextComposing("nihon"))
    driver.run(1)
    assert texts(game) == ["nihonone two three"] and field.text == "one two three"
    driver.type_text("ê")
    driver.run(1)
    assert texts(game) == [field.text] == ["êone two three"]


def test_a_typed_name_is_never_markup(game, ui, field, driver, caplog):
    ui.add(gui.Label(lambda: field.text, anchor="top"))
    field.select()
    driver.type_text("[img=x.png][b]{n}")
    driver.run(1)
    assert texts(game) == ["[img=x.png][b]{n}"] * 2 and not caplog.messages
    assert not any(item.style.markup for item in drawn(game))


@pytest.mark.parametrize("text", ["wide " * 30, "שלום " * 30, "שלום", ""])
def test_the_caret_stays_in_view(game, field, driver, tap, text):
    field.text = text
    for key in (Key.END, Key.HOME):
        tap(key)
        assert field.rect.contains(runtime_of(game).router.caret.center)
    field.remove()
    driver.run(1)
    assert runtime_of(game).router.caret is None


def test_a_long_text_stands_still_while_the_caret_moves_within_view(game, field, driver, tap):
    field.text = "wide " * 30
    driver.run(1)
    x = drawn(game)[0].x
    tap(Key.LEFT, Key.LEFT)
    assert drawn(game)[0].x == x < field.rect.x


def test_arrows_move_as_the_eye_does_in_right_to_left_text(field, tap):
    field.text = "שלום"
    tap(Key.RIGHT)
    assert field.selection == (3, 3)


def test_the_space_that_opened_a_field_is_not_typed(ui, driver):
    field = gui.TextField()
    ui.add(gui.Column(gui.Button("Rename", field.focus), field))
    driver.press(Key.SPACE)
    driver.type_text(" ")
    driver.release(Key.SPACE)
    driver.type_text("a")
    driver.run(1)
    assert field.text == "a"
