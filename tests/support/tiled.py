"""Writes small Tiled maps, with their art, for tests."""

import base64
import gzip
import json
import zlib
from pathlib import Path
from xml.sax.saxutils import quoteattr

import numpy as np
import zstandard
from PIL import Image

SAMPLES = Path(__file__).parents[3] / "shared" / "samples"
FLIP_X, FLIP_Y, FLIP_DIAGONAL, TURN_120 = 0x8000_0000, 0x4000_0000, 0x2000_0000, 0x1000_0000
COLORS = [(220, 40, 40), (40, 200, 60), (50, 80, 230), (240, 210, 40)]
PACKERS = {"": bytes, "zlib": zlib.compress, "gzip": gzip.compress, "zstd": zstandard.compress}


def tile_pixels(index, width, height):
    """A tile of one colour with a white top left corner and a black mark to the right of that."""
    pixels = np.full((height, width, 4), (*COLORS[index % 4], 255), np.uint8)
    pixels[:2, :2, :3] = 255
    pixels[:1, 2:4, :3] = 0
    return pixels


def write_sheet(path, width=8, height=8, margin=0, spacing=0):
    """Write the four tiles in two rows, on magenta."""
    sheet = np.full((2 * (margin + height) + spacing, 2 * (margin + width) + spacing, 4), 255, np.uint8)
    sheet[..., 1] = 0
    for index in range(4):
        x, y = margin + index % 2 * (width + spacing), margin + index // 2 * (height + spacing)
        sheet[y : y + height, x : x + width] = tile_pixels(index, width, height)
    return write_image(path, sheet)


def write_image(path, pixels):
    path.parent.mkdir(parents=True, exist_ok=True)
    Image.fromarray(pixels).save(path)
    return path


def element(tag, *children, **attributes):
    pairs = "".join(f" {key.rstrip('_')}={quoteattr(str(value))}" for key, value in attributes.items())
    return f"<{tag}{pairs}>{''.join(children)}</{tag}>\n"


def properties(**values):
    """Typed by their Python type, or given as (type, value)."""
    entries = []
    for name, value in values.items():
        if isinstance(value, dict):
            entries.append(element("property", properties(**value), name=name, type="class"))
            continue
        kind, value = value if isinstance(value, tuple) else (type(value).__name__, value)
        text = str(value).lower() if kind == "bool" else value
        entries.append(element("property", name=name, type=kind.replace("str", "string"), value=text))
    return element("properties", *entries)


def packed(rows, compression=""):
    return base64.b64encode(PACKERS[compression](np.array(rows, "<u4").tobytes())).decode()


def csv(rows):
    return "\n" + ",\n".join(",".join(map(str, row)) for row in rows) + "\n"


def layer(rows, *children, name="Ground", **attributes):
    data = element("data", csv(rows), encoding="csv")
    return element("layer", *children, data, name=name, width=len(rows[0]), height=len(rows), **attributes)


def chunked_layer(blocks, *children, name="Ground", **attributes):
    """A layer of an infinite map, from {(x, y): rows}."""
    chunks = [
        element("chunk", csv(rows), x=x, y=y, width=len(rows[0]), height=len(rows))
        for (x, y), rows in blocks.items()
    ]
    data = element("data", *chunks, encoding="csv")
    return element("layer", *children, data, name=name, width=16, height=16, **attributes)


def objects(*children, name="Things", **attributes):
    return element("objectgroup", *children, name=name, **attributes)


def thing(id, *children, **attributes):
    return element("object", *children, id=id, **attributes)


def tile(id, *children, **attributes):
    return element("tile", *children, id=id, **attributes)


def animation(*frames):
    return element("animation", *(element("frame", tileid=id, duration=ms) for id, ms in frames))


def tileset(*children, image="tiles.png", **attributes):
    attributes = {"firstgid": 1, "name": "tiles", "tilewidth": 8, "tileheight": 8} | attributes
    return element("tileset", element("image", source=image) if image else "", *children, **attributes)


def write_map(folder, *children, name="level.tmx", size=(4, 3), tilesets=None, **attributes):
    """Write a TMX file. Unless told otherwise it has 8x8 cells and the four tiles of `write_sheet`."""
    path = folder / name
    if not (path.parent / "tiles.png").exists():
        write_sheet(path.parent / "tiles.png")
    attributes = {"orientation": "orthogonal", "tilewidth": 8, "tileheight": 8} | attributes
    head = tileset() if tilesets is None else tilesets
    body = element("map", head, *children, version="1.8", width=size[0], height=size[1], **attributes)
    path.write_text('<?xml version="1.0" encoding="UTF-8"?>\n' + body, encoding="utf-8")
    return path


def write_json_map(folder, *layers, name="level.tmj", size=(4, 3), **keys):
    """Write the JSON twin of `write_map`."""
    write_sheet(folder / "tiles.png")
    sheet = {"firstgid": 1, "name": "tiles", "tilewidth": 8, "tileheight": 8, "image": "tiles.png"}
    document = {"type": "map", "width": size[0], "height": size[1], "tilewidth": 8, "tileheight": 8}
    path = folder / name
    path.write_text(json.dumps(document | {"tilesets": [sheet], "layers": layers} | keys, indent=1))
    return path


def json_layer(rows, **keys):
    data = [cell for row in rows for cell in row]
    return {
        "type": "tilelayer",
        "name": "Ground",
        "width": len(rows[0]),
        "height": len(rows),
        "data": data,
    } | keys
