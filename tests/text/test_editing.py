import pytest
from support.fonts import EVERY_SCRIPT, SAMPLES, laid_out, width

from tickwright.text import editing
from tickwright.text.segments import character_bounds

MIXED = ["ab אבג cd", "אבג ab 12 דה", "ab אבג 12", "سمع 12", "a👩\u200d🚀e\u0301\tb", "", *SAMPLES.values()]


def walk(layout, start, direction):
    stops = [start]
    while (index := editing.step(layout, stops[-1], direction)) != stops[-1]:
        stops.append(index)
    return stops


@pytest.mark.parametrize("text", MIXED, ids=range(len(MIXED)))
def test_the_arrow_keys_cross_a_line_and_a_click_finds_each_caret_again(text):
    layout = laid_out(text, EVERY_SCRIPT)
    stops = walk(layout, len(text) if layout.right_to_left else 0, 1)
    assert sorted(stops) == list(character_bounds(text))
    assert walk(layout, stops[-1], -1) == stops[::-1]
    xs = [editing.caret(layout, index).x for index in stops]
    assert xs == sorted(set(xs)) and (xs[0], xs[-1]) == pytest.approx((0, layout.width))
    assert [editing.index_at(layout, (x + 0.1, 5)) for x in xs] == stops


def test_the_caret_can_stand_inside_a_ligature_but_not_inside_a_character():
    assert editing.caret(laid_out("fi"), 1).x == width("fi") / 2
    assert editing.caret(laid_out("ae\u0301"), 2) == editing.caret(laid_out("ae\u0301"), 1)


def test_the_caret_goes_from_line_to_line():
    layout = laid_out("000000 12\n\nx", wrap=width("0000"))
    assert walk(layout, 0, 1) == list(range(13))
    assert [editing.caret(layout, index).y / layout.lines[0].height for index in (3, 4, 7, 10, 12)] == [
        *(0, 1, 2, 3, 4)
    ]
    assert [editing.index_at(layout, point) for point in ((-9, -9), (99, 5), (99, 25), (99, 999))] == [
        0,
        3,
        6,
        12,
    ]


def test_a_selection_across_directions_is_in_pieces():
    layout = laid_out("ab אבג cd", EVERY_SCRIPT)
    latin, hebrew = editing.selection(layout, 4, 1)
    assert (latin.x, latin.right) == pytest.approx(
        (width("a", EVERY_SCRIPT), width("ab ", EVERY_SCRIPT)), abs=0.2
    )
    assert hebrew.right == pytest.approx(editing.caret(layout, 6).x) and hebrew.x > latin.right
    (whole,) = editing.selection(layout, 0, 9)
    assert tuple(whole) == pytest.approx((0, 0, layout.width, layout.height))
    assert editing.selection(layout, 2, 2) == []
    assert len(editing.selection(laid_out("ab\ncd"), 1, 4)) == 2


def test_characters_and_words_are_whole():
    text = "it's 👍🏽 e\u0301té!"
    assert editing.characters(text) == [*"it's ", "👍🏽", " ", "e\u0301", *"té!"]
    assert [editing.next_character(text, index) for index in (5, 6, 13)] == [7, 7, 13]
    assert [editing.previous_character(text, index) for index in (0, 7, 10)] == [0, 5, 8]
    assert [editing.next_word(text, index) for index in (0, 4, 12)] == [4, 12, 13]
    assert [editing.previous_word(text, index) for index in (13, 8, 0)] == [8, 0, 0]
    assert [editing.word_at(text, index) for index in (2, 9, 99)] == [(0, 4), (8, 12), (12, 13)]
    assert editing.word_at("", 0) == (0, 0) and editing.word_at("เราจะไปทะเล", 8) == (7, 11)
