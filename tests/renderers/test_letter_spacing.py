import numpy as np
import pytest

from tickwright.frame.text import default_font
from tickwright.renderers.glyphs import TextRaster


def middle(letter, em, phase=0):
    """Return how far right of the pen a glyph's ink is, in pixels."""
    glyph = TextRaster()._glyph(default_font(), 0, em, letter, phase)
    return glyph.left + np.average(np.arange(glyph.mask.shape[1]) + 0.5, weights=glyph.mask.sum(axis=0))


@pytest.mark.parametrize("em", [14, 16, 20])
def test_small_letters_stand_where_large_ones_would(em):
    for letter in "tirfl":
        assert middle(letter, em) == pytest.approx(middle(letter, 400) * em / 400, abs=0.3), letter
        assert middle(letter, em, phase=2) - middle(letter, em) == pytest.approx(0.5, abs=0.2)
