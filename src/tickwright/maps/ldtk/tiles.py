"""LDtk's tilesets, the tiles of its layers, and its IntGrid values, which become tiles too."""

from __future__ import annotations

import math
from pathlib import Path
from types import MappingProxyType
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tickwright.core.color import Color
from tickwright.maps.ldtk.entities import tile_rect
from tickwright.maps.ldtk.pictures import Cut
from tickwright.maps.ldtk.project import Project, named
from tickwright.maps.tiled.cells import decode_cells
from tickwright.maps.tiled.fields import Element
from tickwright.maps.tiled.limits import MAX_PIXEL, MAX_TILE_SIZE, MAX_TILES
from tickwright.maps.tiled.model import FLIP_X, FLIP_Y, Cells, ImageData, TileData, TilesetData
from tickwright.maps.tiled.properties import NO_PROPERTIES

_NO_COLOR = Color(128, 128, 128)


class Sheet(NamedTuple):
    """A tileset, and its columns and rows as LDtk counts them, which includes tiles that are cut short."""

    data: TilesetData
    columns: int
    rows: int


def read_sheet(project: Project, fields: Element) -> Sheet:
    """Read a tileset. A tile's first enum tag is its class, and each of its tags is a true property."""
    side = fields.integer("tileGridSize", None, 1, MAX_TILE_SIZE)
    spacing, margin = (fields.integer(key, 0, 0, MAX_TILE_SIZE) for key in ("spacing", "padding"))
    columns, rows = (
        max(1, math.ceil((fields.integer(key, None, 1) - 2 * margin) / (side + spacing)))
        for key in ("pxWid", "pxHei")
    )
    properties: dict[int, dict[str, Any]] = {}
    for tag in named(fields, "enumTags", "tag", "enumValueId"):
        for number in tag.items("tileIds", MAX_TILES):
            tile_id = Element({"tileIds": number}, tag.file, tag.where).integer("tileIds", None)
            properties.setdefault(tile_id, {})[tag.name("enumValueId")] = True
    classes = {tile_id: next(iter(tags)) for tile_id, tags in properties.items()}
    for note in named(fields, "customData", "tile", "tileId"):
        properties.setdefault(note.integer("tileId", None), {})["data"] = note.text("data")
    tiles = {
        tile_id: TileData(classes.get(tile_id, ""), MappingProxyType(values), None, None, (), ())
        for tile_id, values in properties.items()
    }
    width, height = (margin + count * (side + spacing) - spacing for count in (columns, rows))
    image = ImageData(project.locate(fields, "relPath"), cut=Cut(None, (width, height)))
    name = fields.name("identifier")
    return Sheet(
        TilesetData(name, project.path, (side, side), spacing, margin, image=image, tiles=tiles),
        columns,
        rows,
    )


def read_stacks(
    layer: Element, sheet: Sheet, first: int, size: tuple[int, int], cell: int
) -> NDArray[np.float64]:
    """Return a layer's tiles as `LayerData.stacks` has them. Each belongs to the cell at its top left."""
    key = "gridTiles" if layer.text("__type") == "Tiles" else "autoLayerTiles"
    try:
        rows = [(*tile["px"], *tile["src"], tile.get("f", 0), tile.get("a", 1)) for tile in layer.items(key)]
        tiles = np.array(rows, np.float64).reshape(len(rows), 6)
        if not (np.abs(tiles) <= MAX_PIXEL).all():
            raise ValueError
    except (TypeError, ValueError, KeyError, OverflowError):
        raise layer.error(f"each of its {key!r} must have 'px' and 'src', with two numbers in each") from None
    pixels, sources, flips, alphas = tiles[:, :2], tiles[:, 2:4], tiles[:, 4].astype(np.int64), tiles[:, 5]
    places = (sources - sheet.data.margin) // (sheet.data.tile_size[0] + sheet.data.spacing)
    if (outside := ((places < 0) | (places >= (sheet.columns, sheet.rows))).any(1)).any():
        x, y, left, top = tiles[outside.argmax(), :4].astype(np.int64).tolist()
        raise layer.error(f"the tile at ({x}, {y}) comes from ({left}, {top}), outside {sheet.data.name!r}")
    values = (
        first + places[:, 1] * sheet.columns + places[:, 0] + (flips & 1) * FLIP_X + (flips >> 1 & 1) * FLIP_Y
    )
    cells = np.clip(pixels // cell, 0, np.subtract(size, 1))
    return np.vstack((cells.T, values, (pixels - cells * cell).T, np.rint(np.clip(alphas, 0, 1) * 255)))


def top_cells(stacks: NDArray[np.float64], size: tuple[int, int]) -> Cells:
    """Return the highest tile of each cell."""
    x, y, values = stacks[:3, ::-1].astype(np.int64)
    places, firsts = np.unique(y * size[0] + x, return_index=True)
    cells = np.zeros(size[::-1], np.uint32)
    cells.flat[places] = values[firsts]
    return cells


def read_values(layer: Element, size: tuple[int, int]) -> Cells:
    """Return the values of an IntGrid layer."""
    holder = Element({"data": layer.get("intGridCsv")}, layer.file, layer.where)
    values = decode_cells(holder, holder, *size)
    if values.max() >= MAX_TILES:
        raise layer.error(f"it has the value {values.max():,}, and the limit is {MAX_TILES - 1:,}")
    return values


def value_tiles(
    project: Project, kind: Element, used: list[int]
) -> tuple[TilesetData, dict[str, tuple[int, ...]]]:
    """Return a tile for each value of an IntGrid layer, and the values of each name of a value or a group.

    A value's tile has its name as its class, and shows its icon or else its colour.
    """
    groups = named(kind, "intGridValuesGroups", "group", "identifier")
    group_names = {group.integer("uid"): group.name("identifier") for group in groups}
    grey = TileData("", NO_PROPERTIES, ImageData(Path(), color=_NO_COLOR), None, (), ())
    tiles = dict.fromkeys(filter(None, used), grey)
    ids: dict[str, tuple[int, ...]] = {}
    for each in named(kind, "intGridValues", "value", "value"):
        value, name = each.integer("value", None, 1, MAX_TILES - 1), each.name("identifier")
        image = ImageData(Path(), color=each.color("color") or _NO_COLOR)
        if (icon := tile_rect(project, each, "tile")) is not None:
            image = ImageData(icon[0].path, cut=Cut(icon[1], icon[1][2:]))
        tiles[value] = TileData(name, NO_PROPERTIES, image, None, (), ())
        for word in dict.fromkeys(
            filter(None, (name, str(value), group_names.get(each.integer("groupUid"))))
        ):
            ids[word] = (*ids.get(word, ()), value)
    name = f"{kind.name('identifier')} values"
    return TilesetData(name, project.path, (0, 0), fits_grid=True, tiles=tiles), ids
