"""Delve's art, and its tileset and the hall of its title in Tiled's JSON."""

import json
from pathlib import Path
from random import Random

import numpy as np

import tickwright as tw
from tools.demo_assets.canvas import grid, save, save_sheet
from tools.example_assets import delve_figures, delve_stone

# # is rock, ! rock with a banner, and [] a carpet. The other marks are in THINGS.
HALL = """
    ##############################
    ##############################
    ##############################
    ##############################
    ######!##!##########!##!######
    ##############################
    ####u.........[]........uu####
    ####...*......[]......*...####
    ####..........[]..........####
    ####..........[]..........####
    ####..........[]..........####
    ####...*......[]......*...####
    ####..........[]..........####
    ####uu........[].........u####
    #############.[].#############
    #############.[].#############
    #############.[].#############
    #############.[].#############
""".split()
THINGS = {"u": "Urn", "*": "Brazier"}
SOLID = ("foot", "face", "banner", "top")


def tile_at(plan: list[str], x: int, y: int, random: Random) -> tuple[str, int]:
    """Return a cell's kind of tile and its variant. A wall shows a face that is two cells high."""

    def is_rock(x: int, y: int) -> bool:
        return not (0 <= y < len(plan) and 0 <= x < len(plan[0])) or plan[y][x] in "#!"

    def is_top(x: int, y: int) -> bool:
        return all(is_rock(x, y + down) for down in range(3))

    if is_top(x, y):
        around = [[is_top(x + dx, y + dy) for dx in (-1, 0, 1)] for dy in (-1, 0, 1)]
        return "top", int(tw.Autotiler.from_sheet("godot47").tiles(np.array(around))[1, 1])
    if plan[y][x] == "!":
        return "banner", 0
    if is_rock(x, y):
        return "face" if is_rock(x, y + 1) else "foot", random.randrange(4)
    if "]" in plan[y][x : x + 2]:
        return "carpet", plan[y][x] == "]"
    if is_rock(x, y - 1):
        return "shade", random.randrange(4)
    return ("litter", random.randrange(3)) if random.random() < 0.08 else ("floor", random.randrange(8))


def write_map(plan: list[str], kinds: list[str], path: Path) -> None:
    random, size = Random(3), {"width": len(plan[0]), "height": len(plan)}
    cells = [(x, y, mark) for y, row in enumerate(plan) for x, mark in enumerate(row)]
    tiles = [tile_at(plan, x, y, random) for x, y, _ in cells]
    places = [(THINGS[mark], x * 16 + 8, y * 16 + 12) for x, y, mark in cells if mark in THINGS]
    things = [
        {"id": number, "type": kind, "point": True, "x": x, "y": y}
        for number, (kind, x, y) in enumerate(places, 1)
    ]
    ground = [1 + kinds.index(kind) + variant for kind, variant in tiles]
    layers = [
        {"id": 1, "type": "tilelayer", "name": "Stone", **size, "data": ground},
        {"id": 2, "type": "objectgroup", "name": "Things", "objects": things},
    ]
    whole = {"type": "map", "version": "1.10", "orientation": "orthogonal", **size}
    whole |= {"tilewidth": 16, "tileheight": 16, "nextlayerid": 3, "nextobjectid": len(things) + 1}
    whole |= {"tilesets": [{"firstgid": 1, "source": "stone.tsj"}]}
    whole |= {"layers": [layer | {"x": 0, "y": 0, "opacity": 1, "visible": True} for layer in layers]}
    path.write_text(json.dumps(whole) + "\n", newline="\n")


def make(folder: Path) -> None:
    for name, tags in delve_figures.sheets().items():
        save_sheet(tags, folder / f"art/{name}.json")
    for name, picture in (delve_figures.items() | delve_stone.pictures()).items():
        save(picture, folder / f"art/{name}.png")

    tiles = delve_stone.tiles()
    kinds = [kind for kind, variants in tiles.items() for _ in variants]
    sheet = grid([tile for variants in tiles.values() for tile in variants], 12)
    save(sheet, folder / "art/stone.png")
    solid = [{"name": "solid", "type": "bool", "value": True}]
    tileset = {"type": "tileset", "name": "stone", "tilewidth": 16, "tileheight": 16, "columns": 12}
    tileset |= {"image": "../art/stone.png", "imagewidth": sheet.width, "imageheight": sheet.height}
    tileset |= {"tilecount": len(kinds)}
    tileset |= {"tiles": [{"id": n, "properties": solid} for n, kind in enumerate(kinds) if kind in SOLID]}
    (folder / "maps").mkdir(exist_ok=True)
    (folder / "maps/stone.tsj").write_text(json.dumps(tileset) + "\n", newline="\n")
    write_map(HALL, kinds, folder / "maps/hall.tmj")
