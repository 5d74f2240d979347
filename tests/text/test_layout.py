import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.fonts import EVERY_SCRIPT, glyphs, laid_out, lines, width

from tickwright.text.layout import MAX_TEXT_LENGTH
from tickwright.text.segments import characters

KANA = "あいうえおかきくけこさし"
THAI = "วันนี้อากาศดีมากเราจะไปเที่ยวทะเลกับครอบครัวและกินอาหารอร่อย"


def test_sizes_are_the_fonts_own_and_scale_exactly():
    # In Roboto's 2048 units, a digit is 1151 wide and a line 2400 high.
    assert laid_out("12", size=2048).size == (2302, 2400)
    assert laid_out("Hello", size=32).size == laid_out("Hello", size=8).size * 4
    assert laid_out("", size=2048).size == (0, 2400)
    assert laid_out("a\nb\nc", size=2048, line_spacing=2).height == 2400 * 5


def test_line_ends_tabs_controls_and_combining_accents():
    assert lines("a\r\nb\rc\n\nd\u2028e\n") == ["a", "b", "c", "", "d", "e", ""]
    assert width("\td\x00e\u0301\ud800\ufeff") == pytest.approx(width("    dé"))
    assert width("12\t3") == pytest.approx(width("12  3"))


def test_wrapping_breaks_between_words_and_then_inside_them():
    assert lines("one two   three", wrap=width("one two")) == ["one two", "three"]
    assert lines("0000000", wrap=width("000")) == ["000", "000", "0"]
    assert lines("ab", wrap=0.1) == ["a", "b"]
    assert lines("a well-known", wrap=width("a well-kno")) == ["a well-", "known"]
    assert lines("only 10\xa0km", wrap=width("only 10 k")) == ["only", "10\xa0km"]
    assert lines("  0000", wrap=width("  00")) == ["  00", "00"]


def test_spaces_count_unless_the_line_wraps_at_them():
    assert width("a ") > width("a") and width("a ", wrap=100) == width("a ")
    assert lines("one      ", wrap=width("one")) == ["one"]


@pytest.mark.parametrize("size", [9, 16, 33.3])
def test_japanese_fills_its_lines_and_no_line_begins_with_a_stop(size):
    first, _ = lines(f"HP {KANA}", "japanese.otf", size=size, wrap=10 * size)
    assert first == f"HP {KANA[:8]}"
    assert lines(KANA[:5] + "。", "japanese.otf", size=size, wrap=5 * size) == [KANA[:4], "お。"]
    assert lines("あいう「えお」", "japanese.otf", size=size, wrap=4 * size) == ["あいう", "「えお」"]


@pytest.mark.parametrize("wrap", range(60, 200, 17))
def test_thai_breaks_between_its_words(wrap):
    words = "วัน นี้ อากาศ ดี มาก เรา จะ ไป เที่ยว ทะเล กับ ครอบ ครัว และ กิน อาหาร อร่อย".split()
    starts = {"".join(words[index:]) for index in range(len(words))}
    wrapped = lines(THAI, "thai.ttf", wrap=wrap)
    assert len(wrapped) > 1 and all("".join(wrapped[index:]) in starts for index in range(len(wrapped)))


def test_a_soft_hyphen_has_no_width_unless_the_line_breaks_there():
    assert width("wa\xadter\xadfall") == width("waterfall")
    broken = laid_out("wa\xadter\xadfall", wrap=width("waterfa"))
    assert [line.width for line in broken.lines] == pytest.approx(
        [width("water") + width("-"), width("fall")]
    )
    assert broken.lines[0].runs[-1].glyphs[0].id == glyphs(laid_out("-"))[0].id
    assert lines("wa\xadter\xadfall", wrap=width("water") + 0.1)[0] == "wa\xad"  # The hyphen has to fit too.


@settings(max_examples=60, derandomize=True, deadline=None)
@given(
    st.lists(
        st.sampled_from([*"abW é-.(1)\t\xadあ。שלمرक्षिกี", "👍🏽", "e\u0301", "\u2067", "\u2069"]), max_size=40
    ),
    st.floats(24, 200),
)
def test_wrapping_loses_no_character_splits_none_and_none_sticks_out(parts, wrap):
    text = "".join(parts)
    layout, wrapped = laid_out(text, EVERY_SCRIPT, wrap=wrap), lines(text, EVERY_SCRIPT, wrap=wrap)
    kept = [each for line in wrapped for each in characters(line) if each.strip()]
    assert kept == [each for each in characters(text) if each.strip()]
    for line, shown in zip(layout.lines, wrapped, strict=True):
        assert line.width <= wrap + 1e-3 or len(characters(shown)) == 1


@pytest.mark.parametrize(
    ("align", "latin", "hebrew"),
    [("start", 0, 1), ("end", 1, 0), ("left", 0, 0), ("right", 1, 1), ("center", 0.5, 0.5)],
)
def test_start_and_end_follow_each_paragraphs_direction(align, latin, hebrew):
    layout = laid_out("a long line\nab\nאב", "hebrew.ttf", align=align)
    assert [line.left / (layout.width - line.width) for line in layout.lines[1:]] == [latin, hebrew]


def test_a_line_is_as_high_as_its_tallest_font_or_size():
    plain, arabic = (laid_out(text, "regular.ttf arabic.ttf").height for text in ("a", "a م"))
    assert plain == laid_out("a", "regular.ttf").height < arabic
    first, second = laid_out("a [size=32]b[/size]\nc", markup=True).lines
    assert (first.height, second.top) == (2 * second.height, first.height)


def test_what_is_past_the_limit_is_left_out():
    assert len(laid_out("a" * (MAX_TEXT_LENGTH + 5)).text) == MAX_TEXT_LENGTH
