"""What does the work of libraries in a browser gives their results."""

import io
import json

import numpy as np
import pyjson5
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from PIL import Image
from support import aseprite

from tickwright.assets.cache import Cache
from tickwright.assets.loader import Source
from tickwright.browser import plain_png
from tickwright.browser.stand_ins import pyjson5 as stand_in

DATA = st.recursive(
    st.none() | st.booleans() | st.integers() | st.floats(allow_nan=False) | st.text("a'\"\\,]}: \n\té"),
    lambda inner: (
        st.lists(inner, max_size=3) | st.dictionaries(st.text("ab'\":", max_size=3), inner, max_size=3)
    ),
    max_leaves=8,
)


@settings(max_examples=60, derandomize=True, deadline=None, database=None)
@given(DATA)
def test_json_is_read_with_a_trailing_comma_too(data):
    assert stand_in.decode(f"[{json.dumps(data, ensure_ascii=False)} ,\n]") == [data]


@pytest.mark.parametrize(
    "text",
    [
        "{a: 1, $b_2 : 'it\\'s \"so\"', 'c': [1, 2,], true: null,}",
        "[0x1F, -0XA, +3, .5, 5., -.5e1, 1e3, +Infinity, -Infinity,]",
        "['one \\\ntwo', '\\u00e9\\n', 'a:b', ',]', é: 1]".replace("é: 1", "{é: 1}"),
        "\u00a0{\u2003a:\t[ ]\n}",
    ],
)
def test_json5_is_read_as_the_library_reads_it(text):
    assert repr(stand_in.decode(text)) == repr(pyjson5.decode(text))


@pytest.mark.parametrize("text", ["[,]", "[1,,]", "{a}", "[one]", "[1] 2", "'open", "[[[1]]]"])
def test_what_the_library_refuses_is_refused(text):
    for module in (pyjson5, stand_in):
        with pytest.raises(module.Json5DecoderException):
            module.decode(text, maxdepth=2)


def test_a_plain_png_is_exact_with_each_filter_and_any_viewer_reads_it():
    noise = np.random.default_rng(3).integers(0, 256, (37, 23, 4), np.uint8)
    ramps = [noise[:1].repeat(37, 0) + np.arange(37, dtype=np.uint8)[:, None, None] * 3]
    ramps.append(ramps[0].transpose(1, 0, 2))
    files = []
    for pixels in (noise[:1, :1], noise[:2, :2][noise[..., 0] % 2, noise[..., 1] % 2], *ramps):
        files.append(data := plain_png.encode(pixels))
        assert np.array_equal(plain_png.decode(data), pixels)
        assert np.array_equal(Image.open(io.BytesIO(data)), pixels)
    assert {plain_png.zlib.decompress(data[41:-16])[0] for data in files} == {0, 1, 2}

    Image.fromarray(noise[..., :3]).save(other := io.BytesIO(), "PNG")
    for data in (other.getvalue(), files[1][:60], b""):
        with pytest.raises(ValueError):
            plain_png.decode(data)


def test_one_layer_of_an_aseprite_file_is_an_image_without_pillow(tmp_path):
    red, blue = [255, 0, 0, 255], [0, 0, 255, 255]
    layers = aseprite.layer(name="Body"), aseprite.layer(name="Hat")
    aseprite.write(tmp_path / "a.ase", (1, 1), [*layers, aseprite.cel(0, [[red]]), aseprite.cel(1, [[blue]])])
    for name, color in (("a.ase", blue), ("a.ase#layer=Body", red)):
        assert plain_png._read(Source(Cache(tmp_path), tmp_path / name)).pixels.tolist() == [[color]]
