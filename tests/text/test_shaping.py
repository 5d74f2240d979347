import pytest
import uharfbuzz as hb
from support.fonts import EVERY_SCRIPT, FONTS, ROBOTO, ROBOTO_FOLDER, SAMPLES, font, glyphs, laid_out, width

from tickwright.text.fonts import face_of, fallbacks, load_font


def harfbuzz(data, text, **axes):
    """Shape a text with nothing of the engine's."""
    shaper, buffer = hb.Font(hb.Face(data)), hb.Buffer()
    shaper.set_variations(axes)
    buffer.add_str(text)
    buffer.guess_segment_properties()
    hb.shape(shaper, buffer)
    return [
        (info.codepoint, info.cluster, place.x_offset, place.y_offset, place.x_advance)
        for info, place in zip(buffer.glyph_infos, buffer.glyph_positions, strict=True)
    ]


def shown(text, fonts=EVERY_SCRIPT, **fields):
    """Return each line's characters from left to right."""
    layout = laid_out(text, fonts, **fields)
    clusters = [dict.fromkeys(g.cluster for run in line.runs for g in run.glyphs) for line in layout.lines]
    return ["".join(layout.text[index] for index in line) for line in clusters]


@pytest.mark.parametrize(("name", "text"), SAMPLES.items(), ids=SAMPLES)
def test_glyphs_and_advances_are_those_of_harfbuzz(name, text):
    data = font(name).data
    expected = harfbuzz(data, text)
    assert all(glyph[0] for glyph in expected)
    assert glyphs(laid_out(text, name)) == expected
    assert width(text, name, size=hb.Face(data).upem) == pytest.approx(sum(glyph[4] for glyph in expected))


@pytest.mark.parametrize(("name", "text"), SAMPLES.items(), ids=SAMPLES)
def test_a_change_of_colour_changes_no_glyph(name, text):
    for cut in range(1, 6):
        coloured = laid_out(f"{text[:cut]}[color=red]{text[cut:]}", name, markup=True)
        assert glyphs(coloured) == glyphs(laid_out(text, name))


def test_the_built_in_font_is_kerned_and_has_accents_greek_and_cyrillic():
    assert width("AV", size=100) - width("A", size=100) - width("V", size=100) == pytest.approx(
        -4.25, abs=0.01
    )
    for text in ("office AVA éÅçñßŁőžğệ €5", "Привет", "Ωμέγα"):
        assert glyphs(laid_out(text)) == harfbuzz(ROBOTO, text)
        assert all(glyph.id for glyph in glyphs(laid_out(text)))


def test_arabic_and_hebrew_are_in_reading_order_around_a_word_and_a_number():
    assert shown("אבג Go 12 דה") == ["הד Go 12 גבא"]
    assert shown("سمع 12 Go بحر") == ["رحب Go 12 عمس"]
    assert shown("Go אבג 12 דה!") == ["Go הד 12 גבא!"]
    assert shown("אב גד one two הו", wrap=width("אב גד one", EVERY_SCRIPT)) == ["one דג בא", "וה two"]


def test_arabic_stays_joined_beside_other_scripts_and_brackets_are_mirrored():
    runs = laid_out("مرحبا Go", EVERY_SCRIPT).lines[0].runs
    assert runs[-1].glyphs == harfbuzz(font("arabic.ttf").data, "مرحبا")
    opening, closing = (glyphs(laid_out(bracket, "regular.ttf"))[0].id for bracket in "()")
    first, *_, last = glyphs(laid_out("(אב)", EVERY_SCRIPT))
    assert (first.id, first.cluster, last.id) == (opening, 3, closing)


def test_each_character_takes_the_first_font_that_has_it_and_then_the_built_in_one():
    runs = laid_out("aあЖ", "regular.ttf japanese.otf").lines[0].runs
    assert [run.font.face.family for run in runs] == ["Outfit", "M PLUS 1", "Roboto"]


def test_an_emoji_is_one_coloured_glyph_and_digits_are_not_taken_from_its_font():
    for emoji in ("👍🏽", "👩\u200d🚀", "❤\ufe0f"):
        (run,) = laid_out(emoji, "regular.ttf emoji-layers.ttf").lines[0].runs
        assert run.font.face.has_color and len([glyph for glyph in run.glyphs if glyph.advance]) == 1
    assert width("1 1", "emoji-layers.ttf") == width("1 1")


def test_a_variable_font_is_regular_unless_a_weight_is_given():
    text = SAMPLES["regular.ttf"]
    assert width(text, "variable.ttf") == pytest.approx(width(text, "regular.ttf"), rel=2e-3)
    for weight in (100, 333, 700, 900):
        expected = harfbuzz(font("variable.ttf").data, text, wght=weight)
        assert glyphs(laid_out(text, "variable.ttf", weight=weight)) == expected
    assert width(f"[b]{text}", "variable.ttf", markup=True) == width(text, "variable.ttf", weight=700)


def test_bold_and_italic_come_from_the_family_or_are_imitated():
    bold = load_font(ROBOTO_FOLDER.joinpath("Roboto-Bold.ttf").read_bytes())
    family = face_of(load_font(ROBOTO)), face_of(bold)
    assert fallbacks(family, 700, False).first.face is family[1]
    assert fallbacks(family, 400, False).first.face is family[0]
    assert fallbacks((), 400, True).first.face.is_italic
    assert width("mm", "regular.ttf", weight=700) > width("mm", "regular.ttf", weight=500)
    assert laid_out("[i]a", "regular.ttf", markup=True).lines[0].runs[0].font.hb.synthetic_slant > 0


def test_subsets_of_a_family_s_weights_are_still_one_family():
    def subset(weight):
        wanted = hb.SubsetInput()
        wanted.unicode_set.add(ord("a"))
        whole = hb.Face(ROBOTO_FOLDER.joinpath(f"Roboto-{weight}.ttf").read_bytes())
        return face_of(load_font(hb.subset(whole, wanted).blob.data))

    family = subset("Light"), subset("Medium"), subset("Black")
    assert tuple(fallbacks(family, weight, False).first.face for weight in (300, 500, 900)) == family


def test_only_a_pixel_font_has_a_grid():
    grids = {path.name: face_of(font(path.name)).pixel for path in FONTS.glob("*.?tf")}
    assert {name: pixel for name, pixel in grids.items() if pixel} == {"pixel.ttf": 1 / 8}


@pytest.mark.parametrize(
    ("data", "cause"),
    [
        (b"", "empty"),
        (b"not a font", "does not begin"),
        (b"wOF2" + ROBOTO[4:], "WOFF"),
        (ROBOTO[:200], "cut short at byte 200"),
        (ROBOTO[:-2000], "its table '....' ends at"),
        (ROBOTO.replace(b"cmap", b"cmaq", 1), "'cmap' is missing"),
        (ROBOTO.replace(b"glyf", b"glyg", 1), "no outlines"),
        (ROBOTO[:300] + bytes(len(ROBOTO)), "no Unicode characters"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_what_is_no_font_is_refused_with_the_cause(data, cause):
    with pytest.raises(ValueError, match=f"not a usable TTF or OTF font .*{cause}"):
        load_font(data)


def test_a_run_deep_in_a_text_keeps_its_indices_and_joins_across_a_change_of_size():
    lead, word = "Go on and on and on ", "سمع"
    alone = [(glyph.id, len(lead) + glyph.cluster) for glyph in glyphs(laid_out(word, "arabic.ttf"))]
    deep = laid_out(f"{lead}{word[0]}[size=40]{word[1]}[/size]{word[2]}", "arabic.ttf", markup=True)
    assert [(glyph.id, glyph.cluster) for glyph in glyphs(deep)][-len(alone) :] == alone
