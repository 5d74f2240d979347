import random

import pytest
from uniseg.graphemecluster import grapheme_cluster_breakables
from uniseg.linebreak import line_break_breakables
from uniseg.wordbreak import word_breakables

from tickwright.text.bidi import resolve_levels, visual_order
from tickwright.text.segments import character_bounds, line_breaks, word_bounds

# Capitals stand for Hebrew letters, but Q for an Arabic one, and 9 for an Arabic digit.
LETTERS = str.maketrans("ABCQ9", "אבגم٩")
LRI, RLI, FSI, PDI, RLE, RLO, PDF = "\u2066\u2067\u2068\u2069\u202b\u202e\u202c"


@pytest.mark.parametrize(
    ("text", "base", "levels"),
    [
        ("ab 12", 0, "00000"),
        ("a AB c", 0, "001100"),
        ("AB c!", 1, "11121"),
        ("A 1.5%", 1, "112222"),
        ("Q 1%", 1, "1121"),
        ("a 9,9", 0, "00222"),
        ("a A\u0301b", 0, "00110"),
        ("A b(c) B", 1, "11222211"),
        ("a B(C) d", 0, "00111100"),
        ("A b[C]", 1, "112111"),
        ("a B \tC", 0, "001001"),
        (f"a {RLI}b C{PDI} 1", 0, "000211000"),
        (f"{FSI}A{PDI} b", 0, "01000"),
        (f"A {LRI}b!{PDI}?", 1, "1112211"),
        (f"a{RLO}bc{PDF}d", 0, "001110"),
        (f"a{RLE}b!{PDF}", 0, "00211"),
        (f"a{PDI}{PDF}B", 0, "0001"),
    ],
    ids=ascii,
)
def test_levels_follow_unicodes_rules(text, base, levels):
    assert resolve_levels(text.translate(LETTERS)) == (base, list(map(int, levels)))


def test_embeddings_past_the_deepest_level_are_ignored():
    assert resolve_levels("a" + RLE * 200 + "b" + PDF * 200 + "c")[1][201::201] == [126, 0]


def test_each_level_turns_what_is_at_it_or_deeper():
    assert visual_order([0, 1, 2, 2, 1, 0]) == [0, 4, 2, 3, 1, 5]


def test_remembered_rules_give_what_the_library_gives_for_the_whole_text():
    pool = [*"ab  12,.-/$%()'\"“”!:\t\xa0\xad\u200b\u200d\u0301אあッ。「한क्षि◌—👍🏽🚀🇩🇪"]
    draw = random.Random(1)
    for _ in range(60):
        text = "".join(draw.choices(pool, k=12))

        def breaks(rules, text=text):
            return [index for index, is_break in enumerate(rules(text)) if is_break and index]

        assert line_breaks(text) == breaks(line_break_breakables), ascii(text)
        assert list(character_bounds(text))[1:-1] == breaks(grapheme_cluster_breakables), ascii(text)
        assert word_bounds(text)[1:-1] == breaks(word_breakables), ascii(text)
