"""Writes small LDtk projects for tests. Cells are 8 pixels wide, and the tiles are those of `write_sheet`."""

import json

from support.tiled import write_sheet

SHEET = {
    "identifier": "Art",
    "uid": 1,
    "relPath": "art/tiles.png",
    "pxWid": 16,
    "pxHei": 16,
    "tileGridSize": 8,
}
ICONS = {"identifier": "Icons", "uid": 2, "relPath": None, "embedAtlas": "LdtkIcons"}
VALUES = {
    "intGridValues": [
        {"value": 1, "identifier": "dirt", "color": "#804000", "groupUid": 1},
        {"value": 2, "identifier": "ladder", "color": "#00ffff", "groupUid": 0},
        {"value": 3, "identifier": "stone", "color": "#808080", "groupUid": 1},
    ],
    "intGridValuesGroups": [{"uid": 1, "identifier": "walls"}],
}


def rect(tile_id, tileset=1):
    return {"tilesetUid": tileset, "x": tile_id % 2 * 8, "y": tile_id // 2 * 8, "w": 8, "h": 8}


def tile(x, y, tile_id, f=0, a=1):
    return {"px": [x, y], "src": [tile_id % 2 * 8, tile_id // 2 * 8], "f": f, "t": tile_id, "a": a}


def layer(name, kind, cell=8, define=None, **keys):
    """A layer of a 32x24 level. `define` goes into its definition."""
    size = {"__gridSize": cell, "__cWid": -(-32 // cell), "__cHei": -(-24 // cell)}
    return {"__identifier": name, "__type": kind, "define": define or {}} | size | keys


def tiles(*entries, name="Tiles", kind="Tiles", **keys):
    key = "gridTiles" if kind == "Tiles" else "autoLayerTiles"
    return layer(name, kind, **{key: entries, "__tilesetDefUid": 1} | keys)


def int_grid(rows, *auto, name="Ground", **keys):
    art = {"autoLayerTiles": auto, "__tilesetDefUid": 1} if auto else {}
    return layer(name, "IntGrid", define=VALUES, intGridCsv=[n for row in rows for n in row], **art | keys)


def entities(*entries, **keys):
    return layer("Entities", "Entities", entityInstances=entries, **keys)


def fields(**values):
    """Each is given as (type, value)."""
    return [
        {"__identifier": name, "__type": kind, "__value": value} for name, (kind, value) in values.items()
    ]


def entity(name, iid, px=(8, 16), keys=None, **values):
    place = {"px": px, "width": 8, "height": 8, "__pivot": [0.5, 1], "fieldInstances": fields(**values)}
    return {"__identifier": name, "iid": iid} | place | (keys or {})


def level(name, *layers, **keys):
    """The layers are given lowest first."""
    size = {"pxWid": 32, "pxHei": 24, "worldX": 0, "worldY": 0}
    return {"identifier": name, "iid": f"iid-{name}", "layerInstances": layers[::-1]} | size | keys


def write_project(folder, *levels, apart=False, sheet=None, kinds=(), **keys):
    """Write world.ldtk. With `apart`, each level has a file of its own."""
    write_sheet(folder / "art/tiles.png")
    levels, definitions = json.loads(json.dumps(levels)), []
    for each in levels:
        for instance in each["layerInstances"]:
            instance["layerDefUid"] = uid = len(definitions) + 10
            definitions.append({"identifier": instance["__identifier"], "uid": uid} | instance.pop("define"))
        if apart:
            (folder / "world").mkdir(exist_ok=True)
            path = f"world/{each['identifier']}.ldtkl"
            (folder / path).write_text(json.dumps(each, indent=1))
            each.update(layerInstances=None, externalRelPath=path)
    defs = {"layers": definitions, "entities": kinds, "tilesets": [SHEET | (sheet or {}), ICONS]}
    project = {"jsonVersion": "1.5.3", "defaultGridSize": 8, "defs": defs, "levels": levels} | keys
    (folder / "world.ldtk").write_text(json.dumps(project, indent=1))
    return folder / "world.ldtk"
