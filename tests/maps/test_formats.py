"""Each way in which Tiled can store a map gives Tiled's own picture: as XML, and as the JSON it exports."""

import json

import numpy as np
import pytest
from support import tiled
from support.map_pictures import differences, picture_of, random_rows, rasterised, run_tiled
from support.tiled import FLIP_X, FLIP_Y, element, layer, objects, properties, thing, tile, tileset, write_map

import tickwright as tw

ROWS = random_rows(4, 3, [0, FLIP_X, FLIP_Y])
NOTES = properties(
    done=True, ratio=0.25, lives=3, word="yes", tint=("color", "#80102030"), log=("file", "../x")
)
SHEET = {"name": "far", "tilewidth": 8, "tileheight": 8, "tilecount": 4, "columns": 2}


def cells(compression, *blocks):
    """Base64 cells: the whole layer, or a chunk at each of `blocks`."""
    text = f"\n   {tiled.packed(ROWS, compression)}\n  "
    chunks = [element("chunk", text, x=x, y=y, width=4, height=3) for x, y in blocks]
    data = element("data", *chunks or text, encoding="base64", compression=compression)
    return element("layer", data, name="Ground", width=4, height=3)


def packed_map(compression):
    return lambda folder: write_map(folder, NOTES, cells(compression), backgroundcolor="#102030")


def infinite_map(compression):
    editor = element("editorsettings", element("chunksize", width=4, height=3), element("export", target="."))
    content = cells(compression, (0, 0), (4, 0), (-20, 18))
    return lambda folder: write_map(folder, editor, content, infinite=1)


def cells_as_elements(folder):
    data = element("data", *(element("tile", gid=gid) if gid else "<tile/>" for row in ROWS for gid in row))
    return write_map(folder, element("layer", data, name="Ground", width=4, height=3))


def write_tileset(folder, name):
    """Write a tileset in a folder of its own, with its image in a third, and return a reference to it."""
    tiled.write_sheet(folder / "art/far.png")
    path = folder / "sets" / name
    path.parent.mkdir(exist_ok=True)
    if name.endswith(".tsx"):
        image = element("image", source="../art/far.png", width=16, height=16)
        path.write_text(element("tileset", NOTES, image, tile(1, NOTES, type="Grass"), **SHEET))
    else:
        image = {"image": "../art/far.png", "imagewidth": 16, "imageheight": 16}
        path.write_text(json.dumps({"type": "tileset", **SHEET, **image}))
    return element("tileset", firstgid=1, source=f"sets/{name}")


def external_tileset(name):
    return lambda folder: write_map(folder, layer(ROWS), tilesets=write_tileset(folder, name))


def loose_images(folder):
    tiled.write_image(folder / "post.png", tiled.tile_pixels(2, 6, 14))
    tiled.write_image(folder / "plank.png", tiled.tile_pixels(3, 12, 4))
    tiles = tile(0, element("image", source="post.png")), tile(7, element("image", source="plank.png"))
    return tileset(element("grid", orientation="orthogonal"), *tiles, image=None, firstgid=5, name="loose")


def templates(kind):
    def write(folder):
        head = write_tileset(folder, "far.tsx")
        (folder / "kit").mkdir()
        crate = {"name": "crate", "gid": 2, "width": 8, "height": 8}
        source = {"firstgid": 1, "source": "../sets/far.tsx"}
        texts = {
            "tx": element("template", element("tileset", **source), element("object", NOTES, **crate)),
            "json": json.dumps({"type": "template", "tileset": source, "object": crate | {"visible": True}}),
        }
        (folder / f"kit/crate.{kind}").write_text(texts[kind])
        things = [
            thing(1, template=f"kit/crate.{kind}", x=2, y=10),
            thing(2, NOTES, template=f"kit/crate.{kind}", x=14, y=20, gid=3 | FLIP_X),
        ]
        return write_map(folder, objects(*things), tilesets=head)

    return write


def scenery(folder):
    far = objects(thing(1, gid=5, x=1, y=16), thing(2, gid=12 | FLIP_X, x=3, y=9), parallaxx=0.5, parallaxy=0)
    near = objects(thing(3, gid=12, x=18, y=22), thing(4, gid=1, x=20, y=9), name="Near")
    head = tileset() + loose_images(folder)
    return write_map(folder, far, near, tilesets=head, parallaxoriginx=16, parallaxoriginy=12)


def every_kind_of_layer(folder):
    ground = layer(ROWS, NOTES, tintcolor="#aaffcc", offsetx=1, offsety=2, parallaxx=1.5)
    group = element("group", objects(thing(1, gid=2, x=4, y=20)), tintcolor="#8080ff", name="Group")
    image = element(
        "imagelayer", element("image", source="tiles.png", trans="ffffff"), offsetx=20, name="Sign"
    )
    return write_map(folder, ground, group, image)


def repeated_image(folder):
    sky = element("imagelayer", element("image", source="tiles.png"), repeaty=1, offsetx=3, offsety=5)
    return write_map(folder, sky, layer([[0, 0, 0, 1]] * 7), size=(4, 7))


def hexagons(folder):
    attributes = {
        "tilewidth": 10,
        "tileheight": 8,
        "hexsidelength": 4,
        "staggeraxis": "y",
        "staggerindex": "odd",
    }
    head = write_tileset(folder, "far.tsx")
    return write_map(folder, layer(ROWS), tilesets=head, orientation="hexagonal", **attributes)


FORMS = {
    **{f"base64 {kind}": packed_map(kind) for kind in tiled.PACKERS},
    **{f"infinite base64 {kind}": infinite_map(kind) for kind in ("", "zlib")},
    "infinite csv": lambda folder: write_map(folder, tiled.chunked_layer({(-4, 3): ROWS}), infinite=1),
    "cells as elements": cells_as_elements,
    **{f"tileset in {name}": external_tileset(name) for name in ("far.tsx", "far.json")},
    **{f"templates in {kind}": templates(kind) for kind in ("tx", "json")},
    "scenery from loose images": scenery,
    "every kind of layer": every_kind_of_layer,
    "repeated image": repeated_image,
    "hexagons": hexagons,
}


def exported(path):
    run_tiled("tiled", "--export-map", "json", path, path.with_suffix(".json"))
    return path.with_suffix(".json")


@pytest.mark.parametrize("name", FORMS)
def test_a_map_and_its_json_twin_look_as_tiled_draws_them(game, tmp_path, name):
    path = reference = FORMS[name](tmp_path)
    if name == "templates in tx":  # the rasteriser of Tiled 1.8 does not read them, but its editor does
        reference = tmp_path / "detached.tmx"
        run_tiled("tiled", "--export-map", "tmx", "--detach-templates", path, reference)
    theirs = rasterised(reference, tmp_path)
    assert theirs.any()
    for file in (path, exported(path)):
        assert not differences(picture_of(file), theirs).any()
        level = game.scene.load_map(file)
        game.tick(1 / 60)
        shown = [each for each in level.objects if each.shape == "tile" and each.layer.parallax == (1, 1)]
        assert len(game.scene.query(tw.Sprite)) == len(shown)
        level.unload()


def test_a_map_with_no_layers_is_an_empty_picture(tmp_path):
    path = write_map(tmp_path, NOTES)
    for file in (path, exported(path)):
        assert np.array_equal(picture_of(file), np.zeros((24, 32, 4)))


@pytest.mark.parametrize(
    ("damage", "cause"),
    [
        (
            lambda folder: (folder / "sets/far.tsx").write_text("nonsense"),
            "far.tsx: this is not a Tiled tileset",
        ),
        (lambda folder: (folder / "art/far.png").unlink(), "far.png: there is no such file"),
    ],
)
def test_a_damaged_part_of_a_map_is_named(game, tmp_path, damage, cause):
    path = external_tileset("far.tsx")(tmp_path)
    twin = exported(path)
    damage(tmp_path)
    for file in (path, twin):
        with pytest.raises(tw.AssetError, match=cause):
            game.scene.load_map(file)


def test_a_layer_of_an_unknown_type_is_named(game, tmp_path):
    path = tiled.write_json_map(tmp_path, tiled.json_layer(ROWS, type="weather"))
    with pytest.raises(tw.AssetError, match="'type' is 'weather'"):
        game.scene.load_map(path)
