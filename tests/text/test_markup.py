import re

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support.fonts import laid_out, width

import tickwright as tw
from tickwright.text.markup import PLAIN, Look, join_with_values, parse_markup

BITS = ["[", "]", "/", "b", "i", "lb", "color=", "red", "img=", "[b]", "[/b]", " ", "A"]
nearly_markup = st.lists(st.sampled_from(BITS), max_size=7).map("".join)


def looks(source):
    styled = parse_markup(source)
    ends = [*styled.starts[1:], len(styled.text)]
    spans = zip(styled.starts, ends, styled.looks, strict=True)
    return [(styled.text[start:end], look) for start, end, look in spans if start < end]


def test_tags_nest_overlap_and_last_to_the_end():
    red, blue = tw.Color.parse("red"), tw.Color.parse("#00f")
    assert looks("a[color=red]b[color='#00f']c[/color]d[/color]") == [
        ("a", PLAIN),
        ("b", Look(color=red)),
        ("c", Look(color=blue)),
        ("d", Look(color=red)),
    ]
    assert looks("[b]a[i]b[/b][size = 20.5][wave][shake]c") == [
        ("a", Look(bold=True)),
        ("b", Look(bold=True, italic=True)),
        ("c", Look(italic=True, size=20.5, wave=True, shake=True)),
    ]
    assert parse_markup("a[img=art/a b.png]").pictures == ((1, "art/a b.png"),)


@pytest.mark.parametrize("text", ["Press [E] or [B]", "[1] a[", "[]", "x [see below", "[Enter]"])
def test_brackets_that_are_no_tags_are_plain_text(text):
    assert parse_markup(text)[:5] == (text, (0,), (PLAIN,), (), ())


def test_a_bracket_can_be_written():
    assert looks("[lb]b]") == [("[b]", PLAIN)]


@pytest.mark.parametrize(
    ("tag", "cause"),
    [
        ("[colour=red]", "is not a tag.*Did you mean 'color'"),
        ("[color=redd]", "has no colour"),
        ("[color]", r"needs a value, as in \[color=gold\]"),
        ("[size=big]", "needs a number"),
        ("[size=nan]", "needs a number"),
        ("[size=1e9]", "needs a number"),
        ("[/b]", "closes nothing"),
        ("[/img]", "closes nothing"),
        ("[b=1]", "takes no value"),
        ("[color=red", "lacks its closing"),
    ],
)
def test_a_bad_tag_shows_as_typed_and_its_place_is_named(tag, cause):
    text = f"[i]ab{tag}"
    (problem,) = parse_markup(text).problems
    assert looks(text) == [(f"ab{tag}", Look(italic=True))]
    assert re.search(f"character 6, .*{cause}", problem.describe(text))


@settings(max_examples=150, derandomize=True, deadline=None)
@given(nearly_markup, nearly_markup)
def test_escaped_text_shows_as_typed_with_markup_on_or_off(first, second):
    escaped = tw.escape_markup(first) + tw.escape_markup(second)
    assert parse_markup(escaped)[:5] == (escaped, (0,), (PLAIN,), (), ())
    assert laid_out(escaped, markup=True).character_count == len(first + second)
    assert width(escaped, markup=True) == width(escaped) == width(first + second)


@settings(max_examples=150, derandomize=True, deadline=None)
@given(nearly_markup, st.sampled_from([("[", "]"), ("[/", "]"), ("", "b]"), ("[w", "ave]"), ("A ", "")]))
def test_a_value_makes_no_tag_with_what_is_around_it(value, around):
    styled = parse_markup(join_with_values([around[0], value, around[1]]))
    assert (styled.looks, styled.pictures, styled.problems) == ((PLAIN,), (), ())
    assert styled.text.replace("\u200c", "") == value.join(around)


def test_a_value_can_be_a_tags_argument_but_cannot_leave_it():
    assert parse_markup(join_with_values(["[img=", "a.png", "]"])).pictures == ((0, "a.png"),)
    assert parse_markup(join_with_values(["[color=", "red][b", "]x"])).looks == (PLAIN,)
