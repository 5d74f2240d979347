"""Whatever is wrong with a map, the message names the file and the cause, and the scene is as it was."""

import base64
import contextlib
import json
import zlib

import numpy as np
import pytest
import zstandard
from hypothesis import given
from hypothesis import strategies as st
from support import tiled
from support.tiled import element, layer, objects, properties, thing, tile, tileset, write_json_map, write_map

import tickwright as tw
from tickwright.maps.tiled import limits
from tickwright.testing import Driver

ROWS = [[1, 2], [3, 4]]


def data_layer(text, width=2, height=2, **attributes):
    return element("layer", element("data", text, **attributes), name="Ground", width=width, height=height)


def encoded(raw, compression):
    return data_layer(base64.b64encode(raw).decode(), encoding="base64", compression=compression)


def nested(count, inner=""):
    return "<group>" * count + inner + "</group>" * count


def refusal(game, path):
    before = game.state_hash()
    with pytest.raises(tw.AssetError) as caught:
        game.scene.load_map(path)
    assert game.state_hash() == before
    assert not game.scene.maps
    assert "\n" not in str(caught.value)
    return str(caught.value)


BAD_CONTENT = {
    "3 cells, but 2x2 needs 4": data_layer("1,2,3", encoding="csv"),
    "more than the 4 cells": data_layer("1,2,3,4,1", encoding="csv"),
    "two commas": data_layer("1,2,,3,4", encoding="csv"),
    "is 'x', but must be a whole number": data_layer("1,2,x,4", encoding="csv"),
    "is '-1', but must be a whole number": data_layer("1,2,-1,4", encoding="csv"),
    "is '4294967296', but": data_layer("1,2,4294967296,4", encoding="csv"),
    f"is '{2**64 + 1}', but": data_layer(f"1,2,{2**64 + 1},4", encoding="csv"),
    "'x' is not the number of a tile": data_layer('<tile gid="x"/>'),
    "not valid base64": data_layer("AQAA*AAA", encoding="base64"),
    "no whole number of cells": encoded(bytes(15), ""),
    "'encoding' is 'hex'": data_layer("", encoding="hex"),
    "'compression' is 'lzma'": encoded(b"", "lzma"),
    "zlib data is damaged": encoded(b"not zlib at all", "zlib"),
    "zlib data is cut short": encoded(zlib.compress(bytes(16))[:-3], "zlib"),
    "zstd data is damaged": encoded(b"not zstd at all", "zstd"),
    "holds more than the 4": encoded(zlib.compress(bytes(10**7)), "zlib"),
    "holds more than the 4 cells that": encoded(zstandard.compress(bytes(10**7)), "zstd"),
    "100000x100000 is more than the limit": data_layer("1", 100_000, 100_000, encoding="csv"),
    "layer 'Ground', cell (1, 0): tile 9 is in none": layer([[1, 9]]),
    "layer 'Things', object 3: tile 9 is in none": objects(thing(3, gid=9)),
    "object 3 ('a'): 'x' is 'nan'": objects(thing(3, name="a", x="nan")),
    "'opacity' is '0,5'": layer(ROWS, opacity="0,5"),
    "'tintcolor' is '#12'": layer(ROWS, tintcolor="#12"),
    "property 'hp': 'value' is 'many'": properties(hp=("int", "many")),
    "nested more than 64 deep": nested(66),
    "groups or properties are nested more": nested(5000),
    "more than 1,024 layers": objects() * 1025,
    "gone.tx: there is no such file": objects(thing(1, template="gone.tx")),
    "gone.png: there is no such file": element("imagelayer", element("image", source="gone.png")),
    "not a Tiled template but a map": objects(thing(1, template="level.tmx")),
    "damaged XML: mismatched tag": "<layer></group>",
}


@pytest.mark.parametrize("cause", BAD_CONTENT)
def test_bad_content(game, tmp_path, cause):
    message = refusal(game, write_map(tmp_path, objects(thing(9, gid=1)), BAD_CONTENT[cause]))
    assert "level.tmx" in message
    assert cause in message


BAD_TILESETS = {
    "gone.tsx: there is no such file": '<tileset firstgid="1" source="gone.tsx"/>',
    "gone.png: there is no such file": tileset(image="gone.png"),
    "level.tmx: is damaged": tileset(image="level.tmx"),
    "'tilewidth' is '0'": tileset(tilewidth=0),
    "two tilesets have the 'firstgid' 1": tileset() + tileset(),
    "its animation shows tile 7": tileset(tile(0, tiled.animation((7, 100)))),
    "does not lie inside the 16x16 image": tileset(
        tile(0, element("image", source="tiles.png"), x=9, width=8, height=8), image=None
    ),
}


@pytest.mark.parametrize("cause", BAD_TILESETS)
def test_bad_tilesets(game, tmp_path, cause):
    message = refusal(game, write_map(tmp_path, tilesets=BAD_TILESETS[cause]))
    assert "level.tmx" in message
    assert cause in message


BOMB = '<!DOCTYPE map [<!ENTITY a "aaaaaaaa"><!ENTITY b "&a;&a;&a;&a;">]><map class="&b;"/>'


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "the file is empty"),
        (b"\x89PNG\r\n\x1a\n\0\0", "not a text file"),
        (b"1,2,3\n", "neither XML nor a JSON object"),
        (b'<map width="1"><layer', "line 1: the XML is cut short"),
        (b"<html></html>", "not a Tiled map (its type is 'html')"),
        (tileset().encode(), "not a Tiled map but a tileset"),
        (b'{"type": "map", "layers": [{"data": [1, 2', "never closed"),
        (b'{"type": "map", "width": 1, "width": 2}', "'width' is already given"),
        (b'{"type": "map", "height": 1}', "'width' is missing"),
        (b'{"layers":' + b"[" * 100_000, "nested deeper than the limit"),
        (b'<map width="1" height="1" orientation="oblique"/>', "'orientation' is 'oblique'"),
        (BOMB.encode(), "declares XML entities"),
        (BOMB.encode("utf-16"), "declares XML entities"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_files_that_are_no_maps(game, tmp_path, content, cause):
    (tmp_path / "level.tmx").write_bytes(content)
    message = refusal(game, tmp_path / "level.tmx")
    assert "level.tmx" in message
    assert cause in message


def test_a_missing_map_gets_a_suggestion_and_paths_from_the_game_folder(tmp_path, monkeypatch):
    write_map(tmp_path, name="maps/level.tmx", tilesets='<tileset firstgid="1" source="gone.tsx"/>')
    monkeypatch.chdir(tmp_path)
    with tw.Game() as game:
        assert "Did you mean 'maps/level.tmx'?" in refusal(game, "maps/levle.tmx")
        message = refusal(game, "maps/level.tmx").replace("\\", "/")
    assert message == "maps/gone.tsx: there is no such file (a tileset of maps/level.tmx)"


@pytest.mark.parametrize(
    ("limit", "content", "cause"),
    [
        ("MAX_CELLS", tiled.chunked_layer({(0, 0): [[1]], (64, 0): [[1]]}), "more than 2,000 cells together"),
        ("MAX_OBJECTS", objects(thing(1) * 1001) * 2, "more than 2,000 objects"),
    ],
    ids=["cells", "objects"],
)
def test_limits_hold_for_all_layers_together(game, tmp_path, monkeypatch, limit, content, cause):
    monkeypatch.setattr(limits, limit, 2000)
    assert cause in refusal(game, write_map(tmp_path, content, infinite=1))


def test_a_tileset_of_too_many_tiles(game, tmp_path):
    tiled.write_image(tmp_path / "big.png", np.zeros((600, 600, 4), np.uint8))
    path = write_map(tmp_path, tilesets=tileset(image="big.png", tilewidth=1, tileheight=1))
    assert "360,000 tiles, and the limit is 262,144" in refusal(game, path)


def places(value, trail=()):
    for key, item in value.items() if isinstance(value, dict) else enumerate(value):
        yield (*trail, key)
        if isinstance(item, dict | list):
            yield from places(item, (*trail, key))


ODD_VALUES = [None, True, -1, 0, 1.5, 1e30, "", "x", [], [1], [[]], {}, {"a": 1}]


@given(st.data())
def test_any_wrong_value_is_read_or_refused_but_never_crashes(tmp_path_factory, data):
    folder = tmp_path_factory.getbasetemp() / "wrong-values"
    typed = [
        {"name": "solid", "type": "bool", "value": True},
        {"name": "c", "type": "class", "value": {"a": 1}},
    ]
    shapes = [
        {"id": 1, "name": "a", "x": 1, "y": 2, "width": 3, "height": 4, "rotation": 5, "properties": typed},
        {"id": 2, "polygon": [{"x": 0, "y": 0}, {"x": 5, "y": 0}, {"x": 0, "y": 5}], "properties": typed},
        {"id": 3, "gid": 1, "width": 8, "height": 8},
        {"id": 4, "text": {"text": "a", "pixelsize": 9}},
    ]
    tiles = [{"id": 0, "animation": [{"tileid": 1, "duration": 9}], "objectgroup": {"objects": shapes[:2]}}]
    sheet = {"firstgid": 1, "tilewidth": 8, "tileheight": 8, "image": "tiles.png", "tiles": tiles}
    group = {"type": "group", "layers": [{"type": "objectgroup", "objects": shapes}]}
    path = write_json_map(folder, tiled.json_layer(ROWS), group, tilesets=[sheet])
    for _ in range(4):
        document = json.loads(path.read_text())
        *trail, last = data.draw(st.sampled_from(list(places(document))))
        holder = document
        for key in trail:
            holder = holder[key]
        holder[last] = data.draw(st.sampled_from(ODD_VALUES))
        (folder / "wrong.tmj").write_text(json.dumps(document))
        with tw.Game() as game, contextlib.suppress(tw.AssetError):
            game.scene.load_map(folder / "wrong.tmj")
            Driver(game).run(1)
            assert len(game.scene.maps) == 1


def test_classes_of_a_project_that_double_at_each_level(game, tmp_path):
    types = [
        {
            "name": f"C{i}",
            "members": [{"name": name, "type": "class", "propertyType": f"C{i + 1}"} for name in "ab"],
        }
        for i in range(40)
    ]
    (tmp_path / "game.tiled-project").write_text(json.dumps({"propertyTypes": types}))
    message = refusal(game, write_map(tmp_path, objects(thing(1, type="C0"))))
    assert "game.tiled-project: class" in message
    assert "more than 10,000 members" in message
