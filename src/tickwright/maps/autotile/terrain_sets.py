"""Reading the terrain sets of a Tiled tileset. They are read when asked for, so a bad one costs no map."""

from __future__ import annotations

from typing import NamedTuple

from tickwright.maps.tiled.fields import Element
from tickwright.maps.tiled.limits import MAX_TILES
from tickwright.maps.tiled.model import GID_MASK, TilesetData
from tickwright.state.kept import kept_as

MAX_TERRAINS = 254


@kept_as("terrain tile")
class TerrainTile(NamedTuple):
    id: int
    sides: tuple[int, ...]
    """The terrain, from 1, at each of its eight sides and corners, clockwise from the north. 0 is none."""
    probability: float = 1.0


@kept_as("terrain set")
class TerrainSet(NamedTuple):
    name: str
    terrains: tuple[str, ...]
    tiles: tuple[TerrainTile, ...]


def terrain_sets_of(tileset: TilesetData) -> list[TerrainSet]:
    """Return a tileset's sets, or raise `AssetError`. The terrains of Tiled before 1.5 are one corner set."""
    if tileset.terrain_fields is None:
        return []
    fields = tileset.terrain_fields
    listed = fields.items("tiles") if isinstance(fields.get("tiles"), list) else []
    tiles = {tile.integer("id"): tile for tile in (fields.child(values, "a tile") for values in listed)}
    chances = {number: tile.number("probability", 1.0, 0) for number, tile in tiles.items()}
    sets = []
    for values in fields.items("wangsets"):
        name = fields.child(values, "a terrain set").name("name")
        sets.append(_read_set(fields.child(values, f"terrain set {name!r}"), chances))
    if old := fields.items("terrains", MAX_TERRAINS):
        names = tuple(fields.child(values, "a terrain").name("name") for values in old)
        found = []
        for number, tile in tiles.items():
            if "terrain" in tile:
                top_left, top_right, left, right = (
                    n + 1 for n in _numbers(tile, "terrain", 4, -1, len(old) - 1)
                )
                found.append(
                    TerrainTile(number, (0, top_right, 0, right, 0, left, 0, top_left), chances[number])
                )
        sets.append(TerrainSet("Terrains", names, tuple(found)))
    return sets


def _read_set(fields: Element, chances: dict[int, float]) -> TerrainSet:
    colors = [fields.child(values, "a terrain") for values in fields.items("colors", MAX_TERRAINS)]
    if not colors and fields.items("wangtiles"):
        raise fields.error("it lists no terrains. If it is from Tiled 1.4 or older, save it with a later one")
    weights = [1.0, *(color.number("probability", 1.0, 0) for color in colors)]
    kind = fields.choice("type", ("mixed", "corner", "edge"))
    counts = (kind != "corner", kind != "edge") * 4
    tiles = []
    for values in fields.items("wangtiles", MAX_TILES):
        number = fields.child(values, "a tile").integer("tileid", None, 0, GID_MASK)
        written = _numbers(fields.child(values, f"tile {number}"), "wangid", 8, 0, len(colors))
        sides, chance = (
            tuple(n * is_used for n, is_used in zip(written, counts, strict=True)),
            chances.get(number, 1.0),
        )
        for side in sides:
            chance *= weights[side]
        tiles.append(TerrainTile(number, sides, chance))
    return TerrainSet(fields.name("name"), tuple(color.name("name") for color in colors), tuple(tiles))


def _numbers(tile: Element, key: str, count: int, low: int, high: int) -> list[int]:
    """Read a list, or text with commas in which a gap stands for `low`."""
    written = tile.get(key)
    words = (
        written if isinstance(written, list) else [word.strip() or low for word in str(written).split(",")]
    )
    if len(words) != count:
        raise tile.refusal(key, f"{count} numbers")
    return [Element({key: word}, tile.file, tile.where).integer(key, None, low, high) for word in words]
