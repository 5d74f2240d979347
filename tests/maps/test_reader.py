import base64
import json

import numpy as np
import pytest
from support import tiled
from support.tiled import (
    FLIP_X,
    FLIP_Y,
    element,
    layer,
    objects,
    properties,
    thing,
    write_json_map,
    write_map,
)

from tickwright.core.color import Color
from tickwright.core.errors import AssetError
from tickwright.maps.load import is_map
from tickwright.maps.tiled.model import CHUNK, ObjectId
from tickwright.maps.tiled.reader import read_map

ROWS = [[1, 0, 2, 3], [0, 4 | FLIP_X, 0, 0], [1 | FLIP_X | FLIP_Y, 0, 0, 2]]


def read(path):
    return read_map(path, path.parent)


def cells_of(layer):
    return {
        (column * CHUNK + int(x), row * CHUNK + int(y)): int(cells[y, x])
        for (column, row), cells in layer.chunks.items()
        for y, x in np.argwhere(cells)
    }


def spread(rows, left=0, top=0):
    return {(left + x, top + y): cell for y, row in enumerate(rows) for x, cell in enumerate(row) if cell}


@pytest.mark.parametrize("compression", tiled.PACKERS)
def test_base64_in_both_formats(tmp_path, compression):
    text = tiled.packed(ROWS, compression)
    data = element("data", f"\n  {text[:9]}\n {text[9:]}\n", encoding="base64", compression=compression)
    xml = write_map(tmp_path, element("layer", data, name="Ground", width=4, height=3))
    twin = write_json_map(
        tmp_path, tiled.json_layer(ROWS, data=text, encoding="base64", compression=compression)
    )
    assert cells_of(read(xml).layers[0]) == cells_of(read(twin).layers[0]) == spread(ROWS)


def test_csv_lists_and_tile_elements(tmp_path):
    tiles = [element("tile", gid=cell) if cell else "<tile/>" for row in ROWS for cell in row]
    xml = read(write_map(tmp_path, layer(ROWS), element("layer", element("data", *tiles), name="Old")))
    floats = tiled.json_layer([[float(cell) for cell in row] for row in ROWS])
    twin = read(write_json_map(tmp_path, tiled.json_layer(ROWS), floats))
    assert [cells_of(each) for each in xml.layers + twin.layers] == [spread(ROWS)] * 4


def test_data_longer_than_one_piece_is_read_whole(tmp_path):
    rows = np.random.default_rng(1).integers(0, 2**32, (150, 130)).tolist()
    encoded = tiled.json_layer(rows, data=tiled.packed(rows), encoding="base64")
    layers = read(write_map(tmp_path, layer(rows))).layers
    layers += read(write_json_map(tmp_path, tiled.json_layer(rows), encoded)).layers
    assert [cells_of(each) for each in layers] == [spread(rows)] * 3


def test_infinite_maps_keep_far_and_negative_chunks(tmp_path):
    blocks = {(-2, -1): ROWS, (900_000, 31): ROWS}
    chunks = [tiled.json_layer(rows, x=x, y=y) for (x, y), rows in blocks.items()]
    empty = element("layer", element("data", "\n", encoding="csv"), name="Empty", width=9, height=9)
    xml = read(write_map(tmp_path, tiled.chunked_layer(blocks), empty, infinite=1))
    twin = read(write_json_map(tmp_path, {"type": "tilelayer", "chunks": chunks}, infinite=True))
    expected = spread(ROWS, -2, -1) | spread(ROWS, 900_000, 31)
    assert cells_of(xml.layers[0]) == cells_of(twin.layers[0]) == expected
    assert not xml.layers[1].chunks


def test_the_model_cannot_be_changed(tmp_path):
    data = read(write_map(tmp_path, properties(a=1), layer(ROWS)))
    with pytest.raises(ValueError, match="read-only"):
        data.layers[0].chunks[0, 0][0, 0] = 2
    with pytest.raises(TypeError):
        data.properties["a"] = 2


def test_groups_are_folded_into_their_layers(tmp_path):
    inner = layer(ROWS, properties(b=3), offsetx=1, opacity=0.5, parallaxx=0.5, tintcolor="#80ff00")
    middle = element("group", inner, name="In", offsety=2, visible=0)
    look = {"offsetx": 10, "opacity": 0.5, "parallaxx": 0.5, "tintcolor": "#80808080"}
    outer = element("group", properties(a=1, b=2), middle, name="Out", **look)
    (found,) = read(write_map(tmp_path, outer)).layers
    assert (found.path, found.offset, found.parallax) == ("Out/In/Ground", (11, 2), (0.25, 1))
    assert (found.opacity, found.tint, found.visible) == (0.25, (64, 128, 0, 128), False)
    assert found.properties == {"a": 1, "b": 3}


def test_typed_and_class_properties(tmp_path):
    values = properties(
        count=-3,
        speed=1.5,
        on=True,
        say="3",
        ink=("color", "#80ff0000"),
        none=("color", ""),
        song=("file", "../sounds/a.ogg"),
        target=("object", 7),
        stats={"hp": 3, "armor": {"kind": "iron"}, "empty": {}},
    ).replace("</properties>\n", '<property name="lines">a\nb</property></properties>', 1)
    path = write_map(tmp_path, values, name="maps/level.tmx")
    found = read_map(path, tmp_path).properties
    assert found == {
        "count": -3,
        "speed": 1.5,
        "on": True,
        "say": "3",
        "ink": Color(255, 0, 0, 128),
        "none": None,
        "song": "sounds/a.ogg",
        "target": 7,
        "stats": {"hp": 3, "armor": {"kind": "iron", "lines": "a\nb"}, "empty": {}},
    }
    assert isinstance(found["target"], ObjectId)


def test_json_properties_old_and_new(tmp_path):
    new = [
        {"name": "stats", "type": "class", "propertytype": "Stats", "value": {"hp": 3, "data": [1, 2]}},
        {"name": "loot", "type": "list", "value": [{"type": "int", "value": 1}, {"value": "gem"}]},
    ]
    assert read(write_json_map(tmp_path, properties=new)).properties == {
        "stats": {"hp": 3, "data": (1, 2)},
        "loot": (1, "gem"),
    }
    sheet = {"firstgid": 1, "tiles": {"1": {"type": "wall"}}, "tileproperties": {"2": {"solid": True}}}
    old = {"properties": {"ink": "#ff00ff00"}, "propertytypes": {"ink": "color"}, "tilesets": [sheet]}
    data = read(write_json_map(tmp_path, **old))
    tiles = data.tilesets[0][1].tiles
    assert (data.properties["ink"], tiles[1].class_name) == (Color(0, 255, 0), "wall")
    assert tiles[2].properties == {"solid": True}


def test_every_shape(tmp_path):
    group = objects(
        thing(1, x=1, y=2, width=3, height=4, rotation=45, type="door", name="front"),
        thing(2, "<ellipse/>", class_="pond"),
        thing(3, "<point/>", visible=0),
        thing(4, '<polygon points="0,0 4,0 4,-3.5"/>'),
        thing(5, '<polyline points="0,0 1e1,0"/>'),
        thing(6, '<text pixelsize="9" wrap="1" halign="right" color="#ff0000">A &amp; B</text>'),
        thing(7, gid=2 | FLIP_X),
        thing(8, "<capsule/>"),
    )
    found = read(write_map(tmp_path, group)).layers[0].objects
    shapes = ["rectangle", "ellipse", "point", "polygon", "polyline", "text", "tile", "capsule"]
    assert [each.shape for each in found] == shapes
    assert (found[0].position, found[0].size, found[0].rotation) == ((1, 2), (3, 4), 45)
    assert [found[0].class_name, found[1].class_name, found[2].visible] == ["door", "pond", False]
    assert (found[3].points, found[4].points) == (((0, 0), (4, 0), (4, -3.5)), ((0, 0), (10, 0)))
    assert (found[5].text.text, found[5].text.size, found[5].text.color) == ("A & B", 9, (255, 0, 0, 255))
    assert found[6].cell == 2 | FLIP_X


def test_templates_are_overridden_and_renumbered_across_formats(tmp_path):
    (tmp_path / "parts").mkdir()
    (tmp_path / "a.tsj").write_text(json.dumps({"tilewidth": 8, "tileheight": 8, "image": "tiles.png"}))
    (tmp_path / "b.tsx").write_text(tiled.tileset(name="b"))
    defaults = properties(hp=1, stats={"a": 1, "b": 2}, song=("file", "song.ogg"))
    body = element("object", defaults, name="bat", type="Bat", gid=2 | FLIP_X, width=8, height=9)
    (tmp_path / "parts/bat.tx").write_text(
        element("template", '<tileset firstgid="1" source="../a.tsj"/>', body)
    )
    other = {"type": "template", "tileset": {"firstgid": 5, "source": "b.tsx"}, "object": {"gid": 7}}
    (tmp_path / "other.tj").write_text(json.dumps(other))
    group = objects(
        thing(1, properties(stats={"b": 5}), template="parts\\bat.tx", x=3, width=16),
        thing(2, template="other.tj"),
    )
    head = tiled.tileset() + '<tileset firstgid="11" source="a.tsj"/>'
    data = read(write_map(tmp_path, group, tilesets=head))
    bat, second = data.layers[0].objects
    assert (bat.name, bat.class_name, bat.position, bat.size) == ("bat", "Bat", (3, 0), (16, 9))
    assert bat.cell == 12 | FLIP_X
    assert bat.properties == {"hp": 1, "stats": {"a": 1, "b": 5}, "song": "parts/song.ogg"}
    first, added = data.tilesets[-1]
    assert (added.name, second.cell) == ("b", first + 2)
    assert [file.name for file in data.files] == ["level.tmx", "a.tsj", "bat.tx", "other.tj", "b.tsx"]


def test_embedded_images(tmp_path):
    image = element("image", element("data", base64.b64encode(b"pixels").decode(), encoding="base64"))
    data = read(write_map(tmp_path, tilesets=tiled.tileset(image, image=None)))
    assert data.tilesets[0][1].image.embedded == b"pixels"


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_files_as_other_editors_save_them(tmp_path, encoding):
    xml = write_map(tmp_path, layer(ROWS, name="Forêt"))
    twin = write_json_map(tmp_path, tiled.json_layer(ROWS, name="?"))
    doctype = '?>\n<!DOCTYPE map SYSTEM "map.dtd">'
    texts = {
        xml: "\n" + xml.read_text(encoding="utf-8").replace("?>", doctype),
        twin: "// a level\n" + twin.read_text().replace('"?"', '"Forêt" /* note */').replace("\n}", ",\n}"),
    }
    for path, text in texts.items():
        path.write_bytes(text.replace("\n", "\r\n").encode(encoding))
        (found,) = read(path).layers
        assert (found.name, cells_of(found)) == ("Forêt", spread(ROWS))


def test_a_tiled_project_gives_classes_their_defaults_and_types(tmp_path):
    members = [{"name": "hp", "type": "int", "value": 10}, {"name": "ink", "type": "color", "value": ""}]
    inner = {"name": "stats", "type": "class", "propertyType": "Stats", "value": {"hp": 20}}
    types = [{"name": "Stats", "members": members}, {"name": "Boss", "members": [inner]}, {"name": "Enum"}]
    (tmp_path / "game.tiled-project").write_text(json.dumps({"propertyTypes": types}))
    (tmp_path / "maps").mkdir()
    own = [{"name": "stats", "type": "class", "propertytype": "Stats", "value": {"ink": "#80ff0000"}}]
    group = {"type": "objectgroup", "class": "Stats", "objects": [{"type": "Boss"}]}
    data = read_map(write_json_map(tmp_path / "maps", group, properties=own), tmp_path)
    assert data.properties == {"stats": {"hp": 10, "ink": Color(255, 0, 0, 128)}}
    assert data.layers[0].properties == {"hp": 10, "ink": None}
    assert data.layers[0].objects[0].defaults == {"stats": {"hp": 20, "ink": None}}

    members.append(inner)
    (tmp_path / "game.tiled-project").write_text(json.dumps({"propertyTypes": types}))
    with pytest.raises(AssetError, match=r"game\.tiled-project: class 'Stats'.*nested more than 64 deep"):
        read_map(data.path, tmp_path)


def test_accents_that_macos_saved_apart_are_composed(tmp_path):
    content = objects(thing(1, properties(clé=1), name="cafe\u0301"), name="Fore\u0302t")
    (found,) = read(write_map(tmp_path, content)).layers
    assert (found.name, found.objects[0].name, found.objects[0].properties) == ("Forêt", "café", {"clé": 1})


def test_a_json_map_is_told_from_other_json(game, tmp_path):
    ours = write_json_map(tmp_path, tiled.json_layer(ROWS), name="level.json")
    (tmp_path / "sorted.json").write_text(json.dumps(json.loads(ours.read_text()), sort_keys=True))
    (tmp_path / "scene.json").write_text('{"entities": [{"orientation": "left", "layers": []}]}')
    names = ["level.json", "sorted.json", "scene.json", "absent.json", "absent.TMX"]
    assert [is_map(tmp_path / name) for name in names] == [True, True, False, False, True]
    assert game.assets.load(ours).cells == (0, 0, 4, 3)
