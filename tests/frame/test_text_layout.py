import pytest
from hypothesis import given
from hypothesis import strategies as st

from tickwright.frame.text import default_font, layout, load_font, measure, open_font


def lines(text, wrap=0.0):
    return [line.text for line in layout(text, 16, wrap=wrap).lines]


def test_sizes_are_the_fonts_own_and_scale_exactly():
    # In Roboto's 2048 units, a digit is 1150 wide and a line 2400 high.
    assert tuple(measure("12", 2048)) == pytest.approx((2300, 2400), abs=2)
    assert measure("Hello", 32) == measure("Hello", 8) * 4
    assert measure("", 2048) == (0, 2400)
    assert measure("a\nb\nc", 2048, line_spacing=2).y == 2400 * 5


def test_line_ends_tabs_and_combining_accents():
    assert lines("a\r\nb\rc\n\n\td\x00e\u0301") == ["a", "b", "c", "", "    dé"]


def test_wrapping_breaks_at_spaces_and_then_inside_words():
    assert lines("one two   three", measure("one two", 16).x) == ["one two", "three"]
    assert lines("0000000", measure("000", 16).x) == ["000", "000", "0"]
    assert lines("ab", 0.1) == ["a", "b"]


@given(st.text("abW é", max_size=60), st.floats(20, 200))
def test_wrapping_loses_no_letter_and_none_sticks_out(text, wrap):
    wrapped = lines(text, wrap)
    assert "".join(wrapped).replace(" ", "") == text.replace(" ", "")
    assert all(measure(line.rstrip(), 16).x <= wrap + 1e-3 for line in wrapped)


def test_the_built_in_font_has_accents_greek_and_cyrillic():
    font = open_font(default_font().data, 24)
    missing = bytes(font.getmask("\u4e00"))
    assert all(bytes(font.getmask(letter)) != missing for letter in "éÅçñßŁőžğệΩЖ€")


@pytest.mark.parametrize("data", [b"", b"not a font", default_font().data[:200]], ids=len)
def test_what_is_no_font_is_refused(data):
    with pytest.raises(ValueError, match="not a usable TTF or OTF font"):
        load_font(data)
