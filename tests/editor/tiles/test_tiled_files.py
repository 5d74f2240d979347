"""What the editor saves: Tiled opens it, and nothing but the edit has changed."""

import json
import shutil
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st
from support import tiled
from support.editor_game import open_editor  # noqa: F401
from support.map_pictures import differences, picture_of, rasterised
from support.painting import Hand, files_in, gids_of, saved_gids, write_scene

import tickwright as tw
from tickwright.editor.model import edits
from tickwright.editor.tiles import chunks, inks, map_edits, tileset_edits
from tickwright.editor.tiles.file import MAP, read_file
from tickwright.editor.tiles.tileset_edits import Cut

ROWS = [[1, 0, 2, 0], [0, 3 | tiled.FLIP_X, 0, 0], [4, 4, 0, 1]]


def opened(path):
    return read_file(MAP, path.read_bytes(), path)


def with_tile(file, x, y, gid):
    key = min(file.cells)
    return file.changed(cells={**file.cells, key: chunks.written(file.cells[key], x, y, np.uint32([[gid]]))})


def written(folder, form, encoding, compression):
    storage = {"encoding": encoding} if encoding else {}
    storage |= {"compression": compression} if compression else {}
    if form == "json":
        data = {"data": tiled.packed(ROWS, compression)} if encoding == "base64" else {}
        layer = tiled.json_layer(ROWS, visible=True, opacity=1, **storage, **data)
        return tiled.write_json_map(folder, layer, orientation="orthogonal")
    cells = {
        "csv": tiled.csv(ROWS),
        "base64": tiled.packed(ROWS, compression),
        "": "".join(tiled.element("tile", gid=gid) for row in ROWS for gid in row),
    }[encoding]
    return tiled.write_map(
        folder,
        tiled.element("layer", tiled.element("data", cells, **storage), name="Ground", width=4, height=3),
    )


def test_a_json_maps_comments_are_kept(tmp_path):
    path = written(tmp_path, "json", "", "")
    path.write_text("// the cave\n" + path.read_text().replace('"layers"', '/* lowest first */ "layers"'))
    for gid in (2, 3):
        path.write_bytes(with_tile(opened(path), 1, 0, gid).encoded())
        assert json.loads(path.read_text())["_comments"] == ["the cave", "lowest first"]


@pytest.mark.parametrize("is_infinite", [False, True])
@pytest.mark.parametrize("form", ["xml", "json"])
@pytest.mark.parametrize("storage", [("", ""), ("csv", ""), *(("base64", each) for each in tiled.PACKERS)])
def test_a_layer_keeps_its_encoding(tmp_path, form, storage, is_infinite):
    path = written(tmp_path, form, *storage)
    file = with_tile(map_edits.resize(opened(path), (5, 3), is_infinite), 4, 1, 2 | tiled.FLIP_Y)
    path.write_bytes(map_edits.add_layer(file, None)[0].encoded())
    assert saved_gids(path, block=(0, 0, 5, 3)) == [
        [*ROWS[0], 0],
        [*ROWS[1], 2 | tiled.FLIP_Y],
        [*ROWS[2], 0],
    ]
    layer = (
        json.loads(path.read_text())["layers"][0]
        if form == "json"
        else ElementTree.parse(path).find("layer/data")
    )
    assert (layer.get("encoding", ""), layer.get("compression", "")) == storage
    if storage[1] != "zstd":  # not every Tiled is built with it
        assert not differences(picture_of(path), rasterised(path, tmp_path)).any()


STRANGE = """<?xml version="1.0" encoding="ENCODING"?>
<!-- before -->
<map xmlns:my="urn:my" my:mood="Привет" width="2" height="1" tilewidth="8" tileheight="8">
 <!-- inside -->
 <my:thing a="1&#10;2">text &amp; more</my:thing>
 <layer name="Ground" width="2" height="1" future="yes">
  <data encoding="csv" hint="x">
0,0
</data>
 </layer>
 <layer name="Other" width="2" height="1">
  <data encoding="csv">0 , 2147483648</data>
 </layer>
</map>
<!-- after -->
"""


@pytest.mark.parametrize("line_end", ["\n", "\r\n"])
@pytest.mark.parametrize("encoding", ["UTF-8", "utf-8-sig", "windows-1251", "utf-16"])
def test_what_is_not_understood_is_kept(tmp_path, encoding, line_end):
    text = STRANGE.replace("\n", line_end)
    data = text.replace("ENCODING", encoding.removesuffix("-sig")).encode(encoding)
    file = read_file(MAP, data, tmp_path / "level.tmx")
    assert file.encoded() == data
    expected = text.replace("ENCODING", "UTF-8").replace("0,0", "0,7")
    assert with_tile(file, 1, 0, 7).encoded().decode() == expected


def test_json_keeps_its_other_keys(tmp_path):
    extra = {"future": {"width": 2, "list": [1, "é", None, [2.5], {}]}, "mixed": [{"a": []}, 1]}
    path = tiled.write_json_map(tmp_path, tiled.json_layer(ROWS, **extra), **extra)
    before = json.loads(path.read_text())
    before["layers"][0]["data"][1] = 3
    assert json.loads(with_tile(opened(path), 1, 0, 3).encoded()) == before


def test_tiles_are_marked_in_a_json_tileset(tmp_path):
    path = tiled.write_json_map(tmp_path, tiled.json_layer(ROWS))
    root = (file := opened(path)).root.copy()
    tileset_edits.mark_tiles(tileset_edits.entry_of(root, 1), "solid", {3: True, 0: None})
    tileset_edits.add_terrain(tileset_edits.entry_of(root, 1), "Moss", {0: 4, 1: 64})
    path.write_bytes(file.changed(root).encoded())
    with tw.Game() as game:
        level = game.scene.load_map(path)
        assert level.autotiler("Moss").ids == (0, 1) and game.scene.physics.raycast(
            (4, -5), (4, 99)
        ).point == (4, 16)


@pytest.mark.soak
@pytest.mark.skipif(not tiled.SAMPLES.exists(), reason="the samples are not here")
def test_real_maps_look_the_same_in_tiled_after_being_written_anew(tmp_path):
    for name in ("tiled", "tiled-formats"):
        shutil.copytree(tiled.SAMPLES / name, tmp_path / name, copy_function=shutil.copyfile)
    compared = 0
    for path in sorted([*tmp_path.rglob("*.tmx"), *tmp_path.rglob("map.json")]):
        path.parent.chmod(0o755)
        try:
            ours, theirs = picture_of(path), rasterised(path, tmp_path)
        except Exception:  # a sample of a damaged map, or one that this Tiled cannot draw
            continue
        file = opened(path)
        path.write_bytes(
            file.changed(cells={key: dict(cells) for key, cells in file.cells.items()}).encoded()
        )
        assert np.array_equal(picture_of(path), ours) and np.array_equal(
            rasterised(path, tmp_path), theirs
        ), path
        compared += 1
    assert compared >= 20


@given(
    st.lists(st.lists(st.integers(0, 1), min_size=5, max_size=5), min_size=4, max_size=4), st.integers(0, 19)
)
def test_fill_reaches_what_a_plain_search_does(rows, start):
    reached, waiting = set(), [divmod(start, 5)]
    while waiting:
        y, x = waiting.pop()
        if 0 <= x < 5 and 0 <= y < 4 and (y, x) not in reached and rows[y][x] == rows[start // 5][start % 5]:
            reached.add((y, x))
            waiting += [(y + 1, x), (y - 1, x), (y, x + 1), (y, x - 1)]
    area = inks.flood(
        chunks.written({}, -2, 30, np.uint32(rows)), (-2, 30, 5, 4), (start % 5 - 2, start // 5 + 30)
    )
    assert set(map(tuple, np.argwhere(area.mask).tolist())) == reached


def _paint(hand, a, b):
    with hand.bench.refusing():
        area = inks.rectangle(inks.between((a, b), (b, 1)))
        hand.bench.paint("Paint", area, (0, 0), erases=a == 2, grows=a > 3 or b < -1)


def _of_layer(change):
    return lambda hand, a, b: (
        hand.bench.layer and hand.bench.edit("Layer", lambda map: change(map, hand.bench.layer, a))
    )


def _terrain(hand, a, b):
    bench = hand.bench
    bench.edit_tileset(
        "Terrain", bench.tileset, lambda node: tileset_edits.add_terrain(node, "T", {0: 4, 1: 64, 2: 68})
    )
    bench.choose(ink=bench.tileset.terrains[0])


_STEPS = [
    _paint,
    _paint,
    _terrain,
    lambda hand, a, b: hand.bench.choose(ink=inks.Stamp(np.uint32([[a % 4 + 1, 0, 2]])).turned()),
    lambda hand, a, b: hand.bench.add_layer(),
    _of_layer(lambda map, key, a: map_edits.move_layer(map, key, a % 2 * 2 - 1)),
    _of_layer(lambda map, key, a: map_edits.set_layer(map, key, name=f"é{a}", visible=a != 1)),
    _of_layer(lambda map, key, a: map_edits.remove_layer(map, key)),
    lambda hand, a, b: hand.bench.edit("Size", lambda map: map_edits.resize(map, (a, b + 3), a == 5)),
    lambda hand, a, b: hand.bench.edit("Move", lambda map: map_edits.move_objects(map, {1}, tw.Vec2(a, b))),
    lambda hand, a, b: hand.bench.mark("solid", a > 0),
    lambda hand, a, b: hand.bench.add_tileset("tiles.png", Cut(8, 8)),
    lambda hand, a, b: hand.bench.new_map(
        hand.session.files.free_path("new.tmj"), (3, 3), a > 3, "tiles.png", Cut(8, 8)
    ),
    lambda hand, a, b: hand.session.edit(
        "Move", lambda outline: edits.change(outline, {"hero": {"position": (a, b)}})
    ),
    lambda hand, a, b: hand.window.documents.save(),
    lambda hand, a, b: hand.session.undo(),
    lambda hand, a, b: hand.session.redo(),
]


@pytest.mark.parametrize("examples", [8, pytest.param(80, marks=pytest.mark.soak)])
def test_any_edits_undone_give_the_first_files_back(open_editor, tmp_path, examples):  # noqa: F811
    (tmp_path / "outer.tsx").write_text(tiled.tileset("<!-- mine -->", name="outer"))
    tilesets = tiled.element("tileset", firstgid=1, source="outer.tsx") + tiled.tileset(firstgid=5)
    group = tiled.element("group", tiled.layer(ROWS, name="Inner"), tiled.objects(tiled.thing(1, x=1.5, y=2)))
    tiled.write_map(tmp_path, tiled.layer(ROWS), group, tilesets=tilesets)
    hand = Hand(open_editor(write_scene(tmp_path, "level.tmx")))
    hand.window.project.catalogue.inspection.stop()
    first, session, block = files_in(tmp_path), hand.session, (-3, -3, 12, 12)

    @settings(max_examples=examples)
    @given(
        st.lists(
            st.tuples(st.sampled_from(_STEPS), st.integers(-2, 6), st.integers(-2, 6)),
            min_size=4,
            max_size=16,
        )
    )
    def check(steps):
        hand.bench.show_tileset(1 if len(steps) % 2 else 5)
        for step, a, b in steps:
            step(hand, a, b)
        shown = [gids_of(layer, block) for layer in hand.bench.map.layers if layer.kind == "tiles"]
        session.save()
        with tw.Game() as game:
            saved = game.scene.load_map(tmp_path / hand.bench.path, spawn=False)
            assert shown == [gids_of(layer, block) for layer in saved.layers if layer.kind == "tiles"]
        while session.history.done:
            session.undo()
        session.save()
        assert files_in(tmp_path) == first and not session.is_dirty

    check()
