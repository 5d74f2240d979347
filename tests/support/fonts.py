"""The fonts that tests draw with, and short ways to lay text out in them."""

import shutil
from functools import cache
from importlib import resources
from pathlib import Path

from tickwright.frame.packet import TextStyle
from tickwright.text.fonts import load_font
from tickwright.text.layout import lay_out

FONTS = Path(__file__).parent.parent / "text" / "fonts"
ROBOTO_FOLDER = resources.files("font_roboto") / "files"
ROBOTO = ROBOTO_FOLDER.joinpath("Roboto-Regular.ttf").read_bytes()
SAMPLES = {
    "regular.ttf": "AVATAR's office, fly To 1,024",
    "arabic.ttf": "مرحبا بالعالم لا كِتَابٌ",
    "hebrew.ttf": "שָׁלוֹם עולם",
    "devanagari.ttf": "नमस्ते दुनिया क्षत्रिय किताब हिन्दी",
    "thai.ttf": "วันนี้อากาศดี ที่น้ำ",
    "japanese.otf": "「ゲームスタート」勇者の冒険が始まる。",
}
EVERY_SCRIPT = " ".join([*SAMPLES, "emoji-layers.ttf"])


@cache
def font(name):
    return load_font((FONTS / name).read_bytes())


def style(fonts="", **fields):
    """Return a style with the fonts that a string names."""
    return TextStyle(tuple(map(font, fonts.split())), **fields)


def laid_out(text, fonts="", **fields):
    return lay_out(text, style(fonts, **fields))


def width(text, fonts="", **fields):
    return laid_out(text, fonts, **fields).width


def lines(text, fonts="", **fields):
    layout = laid_out(text, fonts, **fields)
    return [layout.text[line.start : line.end] for line in layout.lines]


def glyphs(layout):
    """Return the glyphs of a layout, each line from left to right."""
    return [glyph for line in layout.lines for run in line.runs for glyph in run.glyphs]


def fonts_into(folder):
    """Copy the fonts into a game's folder `fonts`."""
    return shutil.copytree(FONTS, folder / "fonts")
