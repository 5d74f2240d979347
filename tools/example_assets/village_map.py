"""Mossbrook's map and tilesets, in Tiled's own format."""

from pathlib import Path
from random import Random
from xml.etree.ElementTree import Element, SubElement, indent, tostring

import numpy as np
from PIL import Image

from tools.demo_assets.canvas import Picture, blank, grid, rgba, save, save_sheet
from tools.example_assets import village_art
from tools.example_assets.pixels import speckled
from tools.example_assets.village_art import DARK_WOOD, PALE_WOOD, WOOD

# ~ is water, : a path, = the bridge and # the thicket all round. Letters are in THINGS.
PLAN = """
    #####################~~#################
    #####################~~#################
    #..T.......b......T..~~..T...T....T..T.#
    #....................~~................#
    #T.................b.~~.T....m.T....T..#
    #....K.......C.......~~................#
    #....:.B.....:....T..~~...T......X...T.#
    #.b..:..l...l:.......~~..........:.....#
    #....:::::::::.......~~.b.....T..:..b..#
    #.......::G:::....s..~~..........:.....#
    #T......::::E::::::::==:::::::::::...T.#
    #.......:::::::::::::==::..............#
    #...C...l.:.l........~~....T......T....#
    #...:.....:......b...~~~.......T.......#
    #...:::::::...........~~.......m.....T.#
    #.b.......@...........~~....b......m...#
    #.........:...T...T...~~..T......T.....#
    #.........:...........~~...............#
    ######################~~################
    ######################~~################
""".split()
THINGS = {
    "K": "bakery", "C": "cottage", "B": "Baker", "E": "Elder", "G": "Bell", "s": "Sign", "m": "Mushroom",
    "l": "Lantern", "b": "bush", "T": "oak", "X": "stump",
}  # fmt: skip
SIGN = "West: Mossbrook. East: the wood. Please do not lend the crow anything."
GRASS = "#7db85c"
PATHS, WATERS, GRASSES, BRIDGES, THICKET, FIRST_THING = 1, 17, 33, 41, 43, 49


def add(parent: Element, tag: str, **attributes: object) -> Element:
    return SubElement(parent, tag, {key: str(value) for key, value in attributes.items()})


def describe(element: Element, **properties: bool | int | str) -> None:
    holder = add(element, "properties")
    for name, value in properties.items():
        kind = {bool: "bool", int: "int", str: "string"}[type(value)]
        add(holder, "property", name=name, type=kind, value=str(value).lower() if kind == "bool" else value)


def edged(picture: Picture, open_sides: int, rim: str) -> Picture:
    """Let grass grow in over the sides whose bits are set: up, right, down, left."""
    y, x = np.mgrid[:16, :16]
    gaps = [np.maximum(5 - gap, 0) for bit, gap in enumerate((y, 15 - x, 15 - y, x)) if open_sides >> bit & 1]
    out = np.sqrt(sum((gap**2 for gap in gaps), np.zeros((16, 16)))) + 0.7 * np.sin((x + y) * np.pi / 4)
    pixels = np.array(picture)
    pixels[out > 2.6] = rgba(rim)[0]
    pixels[out > 3.8] = rgba(GRASS)[0]
    return Image.fromarray(pixels)


def ground_tiles() -> list[Picture]:
    tiles = [edged(speckled("#e0c48c", ("#cdab78", "#eed9a8"), 12, n), n, "#c2a470") for n in range(16)]
    tiles += [edged(speckled("#4f9fd0", ("#7cc4e8", "#448cc0"), 6, n, 3), n, "#35688c") for n in range(16)]
    tiles += [speckled(GRASS, ("#6aa653", "#93c96c"), 10, n) for n in range(8)]
    for tile, color in zip(tiles[-2:], ("#fff6e0", "#ff9fbd"), strict=True):
        for x, y in ((4, 4), (11, 10)):
            for dx, dy in ((-1, 0), (1, 0), (0, -1), (0, 1), (0, 0)):
                tile.paste(color if dx or dy else "#ffd166", (x + dx, y + dy, x + dx + 1, y + dy + 1))
    for rail in (0, 13):
        picture, draw = blank(16, 16)
        for x in range(0, 16, 4):
            draw.rectangle((x, 0, x + 3, 15), PALE_WOOD)
            draw.line((x, 0, x, 15), WOOD)
        draw.rectangle((0, rail, 15, rail + 2), WOOD)
        draw.line((0, rail + 2, 15, rail + 2), DARK_WOOD)
        tiles.append(picture)
    return [*tiles, speckled("#2f7247", ("#23553f", "#47914f"), 30, 1, 2)]


def ground_at(x: int, y: int, random: Random) -> int:
    def open_sides(alike: str) -> int:
        around = ((x, y - 1), (x + 1, y), (x, y + 1), (x - 1, y))
        return sum(
            1 << bit for bit, (i, j) in enumerate(around) if 0 <= j < len(PLAN) and PLAN[j][i] not in alike
        )

    mark = PLAN[y][x]
    if mark in ":@EG":
        return PATHS + open_sides(":@EG=KC")
    if mark == "~":
        return WATERS + open_sides("~=")
    if mark == "=":
        return BRIDGES + (PLAN[y - 1][x] == "=")
    return THICKET if mark == "#" else GRASSES + random.choices(range(8), (5, 5, 5, 5, 5, 5, 1, 1))[0]


def make(folder: Path) -> None:
    save_sheet(village_art.hero(), folder / "art/hero.json")
    save(village_art.bubble(), folder / "art/bubble.png")
    save(village_art.panel(), folder / "art/panel.png")
    save(grid(ground_tiles(), 8), folder / "art/ground.png")
    random, things, tile_size = Random(4), village_art.things(), {"tilewidth": 16, "tileheight": 16}
    size = {"width": len(PLAN[0]), "height": len(PLAN)}
    root = add(Element(""), "map", version="1.8", orientation="orthogonal", **size, **tile_size)

    tileset = add(root, "tileset", firstgid=1, name="ground", **tile_size, tilecount=48, columns=8)
    add(tileset, "image", source="../art/ground.png", width=128, height=96)
    for gid in (*range(WATERS, GRASSES), THICKET):
        describe(add(tileset, "tile", id=gid - 1), solid=True)

    tileset = add(
        root, "tileset", firstgid=FIRST_THING, name="things", tilewidth=64, tileheight=62, columns=0
    )
    for number, (name, (picture, foot)) in enumerate(things.items()):
        save(picture, folder / f"art/things/{name.lower()}.png")
        tile = add(tileset, "tile", id=number, **({"type": name} if name.istitle() else {}))
        add(
            tile,
            "image",
            source=f"../art/things/{name.lower()}.png",
            width=picture.width,
            height=picture.height,
        )
        if foot:
            corner = {"x": (picture.width - foot[0]) // 2, "y": picture.height - foot[1] - 1}
            add(add(tile, "objectgroup"), "object", id=1, **corner, width=foot[0], height=foot[1])

    rows = [",".join(str(ground_at(x, y, random)) for x in range(len(row))) for y, row in enumerate(PLAN)]
    add(add(root, "layer", id=1, name="Ground", **size), "data", encoding="csv").text = (
        "\n" + ",\n".join(rows) + "\n"
    )

    layer = add(root, "objectgroup", id=2, name="Things")
    describe(layer, draw_layer=0, y_sort=True)

    def put(name: str, x: int, feet: int) -> Element:
        (width, height), gid = things[name][0].size, FIRST_THING + list(things).index(name)
        return add(
            layer, "object", id=len(layer), gid=gid, x=x - width // 2, y=feet, width=width, height=height
        )

    for y, row in enumerate(PLAN):
        for x, mark in enumerate(row):
            middle, feet = x * 16 + 8, y * 16 + 16
            if mark == "#" and (x + y) % 2 and "~" not in row[max(x - 1, 0) : x + 2]:
                put(
                    random.choice(("oak", "elm")),
                    middle + random.randint(-3, 3),
                    feet + (14 if y > 17 else 0),
                )
            elif mark == "@":
                add(add(layer, "object", id=len(layer), name="start", x=middle, y=feet - 8), "point")
            elif mark in THINGS:
                thing = put(THINGS[mark], middle, feet + 2 * (mark in "KC"))
                if mark == "s":
                    describe(thing, text=SIGN)
                if mark == "X":
                    put("Crow", middle + 14, feet)
    root.attrib |= {"nextlayerid": "3", "nextobjectid": str(len(layer))}
    indent(root, " ")
    (folder / "maps").mkdir(exist_ok=True)
    text = f'<?xml version="1.0" encoding="UTF-8"?>\n{tostring(root, "unicode")}\n'
    (folder / "maps/mossbrook.tmx").write_text(text, newline="\n")
