"""Making tilesets, adding them to a map, and marking their tiles."""

from __future__ import annotations

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from xml.sax.saxutils import quoteattr

from tickwright.editor.tiles.file import TILESET, TiledFile, layers_in, path_from, read_file
from tickwright.editor.tiles.map_edits import set_flag
from tickwright.editor.tiles.tree import Node
from tickwright.maps.autotile.layouts import CORNERS, SIDES
from tickwright.maps.tiled.limits import MAX_TILES, MAX_TILESETS
from tickwright.maps.tiled.model import GID_MASK

_TERRAIN_COLOR = "#6fe3a1"


class Cut(NamedTuple):
    """How an image is cut into tiles."""

    width: int
    height: int
    margin: int = 0
    spacing: int = 0

    def grid(self, image_size: tuple[int, int]) -> tuple[int, int]:
        """Return the columns and the rows, as Tiled counts them."""
        width, height = (max(0, side - self.margin + self.spacing) for side in image_size)
        return width // (self.width + self.spacing), height // (self.height + self.spacing)


def new_tileset(file: Path, image: Path, image_size: tuple[int, int], cut: Cut) -> TiledFile:
    columns, rows = cut.grid(image_size)
    if not 0 < columns * rows <= MAX_TILES:
        raise ValueError(
            f"{image.name} would give {columns * rows:,} tiles of {cut.width} by {cut.height}, "
            f"and a tileset has 1 to {MAX_TILES:,}."
        )
    text = (
        '<?xml version="1.0" encoding="UTF-8"?>\n'
        f'<tileset version="1.8" name={quoteattr(file.stem)} tilewidth="{cut.width}" '
        f'tileheight="{cut.height}" spacing="{cut.spacing}" margin="{cut.margin}" '
        f'tilecount="{columns * rows}" columns="{columns}">\n'
        f" <image source={quoteattr(path_from(file.parent, image))} "
        f'width="{image_size[0]}" height="{image_size[1]}"/>\n'
        "</tileset>\n"
    )
    return read_file(TILESET, text.encode(), file)


def add_tileset(map: TiledFile, source: str, first: int) -> TiledFile:
    root = map.root.copy()
    if len(root.children("tilesets")) >= MAX_TILESETS or first + MAX_TILES > GID_MASK:
        raise ValueError("The map has no room for another tileset.")
    root.add("tilesets", firstgid=first, source=source)
    return map.changed(root)


def remove_tileset(map: TiledFile, first: int) -> TiledFile:
    """Take a tileset out of a map that does not use it. A file of its own stays."""
    root = map.root.copy()
    end = min(
        (gid for each in root.children("tilesets") if (gid := each.whole("firstgid")) > first),
        default=GID_MASK,
    )
    for layer in layers_in(root):
        gids = (cells & GID_MASK for cells in map.cells.get(layer.key, {}).values())
        if any(((each >= first) & (each < end)).any() for each in gids) or any(
            first <= each.whole("gid") & GID_MASK < end for each in layer.node.children("objects")
        ):
            raise ValueError(f"The layer {layer.name!r} has tiles from this tileset, so it stays.")
    root.remove("tilesets", entry_of(root, first))
    return map.changed(root)


def entry_of(root: Node, first: int) -> Node:
    """Return what a map says of one of its tilesets."""
    return next(each for each in root.children("tilesets") if each.whole("firstgid") == first)


def mark_tiles(tileset: Node, name: str, values: Mapping[int, bool | None]) -> None:
    """Set or remove a property of some tiles, by their ids."""
    tiles = {each.whole("id"): each for each in tileset.children("tiles")}
    for id, value in sorted(values.items()):
        if id in tiles or value is not None:
            set_flag(tiles.get(id) or tileset.add("tiles", id=id), name, value)


def layout_masks(layout: Sequence[Sequence[int]], first: int, columns: int) -> dict[int, int]:
    """Return the mask of each tile of a layout, by its id in a sheet."""
    return {
        first + y * columns + x: mask
        for y, row in enumerate(layout)
        for x, mask in enumerate(row)
        if mask >= 0
    }


def add_terrain(tileset: Node, name: str, masks: Mapping[int, int]) -> None:
    """Describe a plain autotile sheet as a terrain set of Tiled's. It replaces a set of the same name."""
    if not name or not name.isprintable():
        raise ValueError("A terrain needs a name, with no control characters.")
    remove_terrain(tileset, name)
    has_sides, has_corners = (any(mask & bits for mask in masks.values()) for bits in (SIDES, CORNERS))
    kind = "mixed" if has_sides and has_corners else "edge" if has_sides else "corner"
    made = tileset.add("wangsets", name=name, type=kind, tile=-1)
    made.add("colors", name=name, color=_TERRAIN_COLOR, tile=-1, probability=1)
    for id, mask in masks.items():
        made.add("wangtiles", tileid=id, wangid=[mask >> bit & 1 for bit in range(8)])


def remove_terrain(tileset: Node, name: str) -> None:
    for each in tileset.children("wangsets"):
        if each.get("name") == name:
            tileset.remove("wangsets", each)
