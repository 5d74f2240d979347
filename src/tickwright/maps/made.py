"""Maps that a game makes from arrays. Such a map is an empty one on a tileset, and its tiles are edits."""

from __future__ import annotations

import os
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np

from tickwright.assets.cache import Entry
from tickwright.assets.files import display_name
from tickwright.assets.image import Image
from tickwright.assets.store import AssetStore
from tickwright.core.errors import AssetError, suggest
from tickwright.fields.checks import to_whole
from tickwright.files.paths import locate
from tickwright.maps import arrays
from tickwright.maps.layer_tiles import LayerTiles
from tickwright.maps.prepared.loaders import TILESET_EXTENSIONS, PreparedTileset
from tickwright.maps.prepared.map import PreparedMap
from tickwright.maps.prepared.palette import PLAIN
from tickwright.maps.tiled.limits import MAX_CELLS, MAX_LAYERS, MAX_TILE_SIZE
from tickwright.maps.tiled.model import ImageData, LayerData, MapData, TilesetData
from tickwright.maps.tiled.properties import merge
from tickwright.state.kept import kept_as

DEFAULT_LAYER = "Tiles"
_SOLID = {"solid": True}


@kept_as("made map")
class Recipe(NamedTuple):
    """All that a made map is, apart from its tiles."""

    tileset: str | Image
    """A path from the game folder, or a picture that has no file."""
    size: tuple[int, int]
    layers: tuple[str, ...]
    tile_size: tuple[int, int] | None
    margin: int
    spacing: int
    solid: tuple[int | str, ...]

    def entry(self, store: AssetStore) -> Entry | None:
        """Return the asset of its tileset, if that has a file."""
        if isinstance(self.tileset, Image):
            return None
        is_tiled = self.tileset.lower().endswith(TILESET_EXTENSIONS)
        return store.entry(self.tileset, PreparedTileset if is_tiled else Image)

    def prepare(self, asset: PreparedTileset | Image | None, shown: Sequence[LayerTiles]) -> PreparedMap:
        """Return the empty map on the asset of `entry`. On a reload, the layers `shown` must still fit it."""
        tileset = asset or self.tileset
        assert not isinstance(tileset, str)
        try:
            prepared = self._prepare(tileset)
            for layer in shown:
                layer._verify_palette(prepared.palette)
        except ValueError as error:
            if shown:
                raise AssetError(f"{self.tileset}: {error}") from None
            raise
        return prepared

    def _prepare(self, asset: PreparedTileset | Image) -> PreparedMap:
        name = self.tileset if isinstance(self.tileset, str) else "an image"
        if isinstance(asset, Image):
            tileset = self._cut(asset, name)
        elif self.margin or self.spacing:
            raise ValueError(f"{name} has its own margin and spacing; these options are for an image")
        else:
            tileset = asset.data
        tile_size = self.tile_size or tileset.tile_size
        if not all(tile_size):
            raise TypeError(f"{name} does not say how large a cell is; give tile_size=(width, height)")
        ids = self._solid_ids(tileset, name)
        tiles = {n: tileset.tiles.get(n, PLAIN) for n in ids}
        solid = {n: replace(tile, properties=merge(tile.properties, _SOLID)) for n, tile in tiles.items()}
        data = MapData(
            path=tileset.path,
            size=self.size,
            tile_size=tile_size,
            tilesets=((1, replace(tileset, tiles={**tileset.tiles, **solid})),),
            layers=tuple(empty_layer(layer, layer in self.solid) for layer in self.layers),
            takes_gids=False,
        )
        prepared = PreparedMap(
            name, data, (lambda _: asset) if isinstance(asset, Image) else asset.images.open
        )
        for tile_id in ids:
            if not prepared.palette.has(tile_id + 1):
                raise ValueError(f"solid: there is no tile {tile_id}. {prepared.palette.summary()}")
        return prepared

    def _cut(self, image: Image, name: str) -> TilesetData:
        if self.tile_size is None:
            raise TypeError(f"give the size of the tiles in {name}, as in tile_size=(16, 16)")
        width, height = self.tile_size
        if width + self.margin > image.width or height + self.margin > image.height:
            raise ValueError(f"{name} is {image.width}x{image.height}, too small for a {width}x{height} tile")
        path = Path(name)
        return TilesetData(path.stem, path, self.tile_size, self.spacing, self.margin, image=ImageData(path))

    def _solid_ids(self, tileset: TilesetData, name: str) -> list[int]:
        ids = [each for each in self.solid if isinstance(each, int)]
        for word in (each for each in self.solid if isinstance(each, str) and each not in self.layers):
            of_class = [number for number, tile in tileset.tiles.items() if tile.class_name == word]
            if not of_class:
                hint = suggest(word, [*self.layers, *(tile.class_name for tile in tileset.tiles.values())])
                raise ValueError(
                    f"solid: {word!r} is neither a layer nor a class of the tiles in {name}.{hint}"
                )
            ids += of_class
        return ids


def empty_layer(name: str, solid: bool) -> LayerData:
    if not isinstance(name, str) or not name:
        raise TypeError(f"a layer's name is text, not {name!r:.60}")
    return LayerData("tiles", name, name, properties=_SOLID if solid else {})


def check_room(layers: int, columns: int, rows: int) -> None:
    if layers > MAX_LAYERS or layers * columns * rows > MAX_CELLS:
        raise ValueError(
            f"{layers:,} layers of {columns}x{rows} cells are too many. "
            f"A map has at most {MAX_LAYERS:,} layers, and {MAX_CELLS:,} cells in all"
        )


def to_layers(cells: Any) -> dict[str, Any]:
    """Return the arrays of `create_map` by layer, once they are known to be of one shape."""
    if not isinstance(cells, Mapping):
        return {DEFAULT_LAYER: arrays.to_ids(cells, "cells")}
    if not cells:
        raise ValueError("cells is an empty dict; a map needs at least one layer")
    layers: dict[str, Any] = {}
    shape = None
    for name, values in cells.items():
        layers[name] = arrays.to_ids(values, f"the cells of layer {name!r}", shape)
        shape = layers[name].shape
        check_room(len(cells), shape[1], shape[0])
    return layers


def to_recipe(
    store: AssetStore,
    layers: dict[str, Any],
    tileset: Any,
    tile_size: Any,
    margin: int,
    spacing: int,
    solid: Any,
) -> Recipe:
    """Check the arguments of `create_map`."""
    if isinstance(tileset, Image):
        entry = store.cache.entry_of(tileset)
        tileset = tileset if entry is None else display_name(store.cache.folder, entry.path)
    elif isinstance(tileset, str | os.PathLike):
        tileset = display_name(store.cache.folder, locate(store.cache.folder, tileset))
    else:
        raise TypeError(f"tileset is the path of an image or of a Tiled tileset, not {tileset!r:.60}")
    if tile_size is not None:
        sides = tuple(tile_size) if isinstance(tile_size, Iterable) else (tile_size, tile_size)
        if len(sides) != 2:
            raise TypeError(f"tile_size must be (width, height), not {tile_size!r:.60}")
        tile_size = tuple(to_whole(side, "tile_size", 1, MAX_TILE_SIZE) for side in sides)
    rows, columns = next(iter(layers.values())).shape
    gaps = to_whole(margin, "margin", 0, MAX_TILE_SIZE), to_whole(spacing, "spacing", 0, MAX_TILE_SIZE)
    return Recipe(tileset, (columns, rows), tuple(layers), tile_size, *gaps, _to_solid(solid))


def _to_solid(solid: Any) -> tuple[int | str, ...]:
    listed = [solid] if isinstance(solid, str) or not isinstance(solid, Iterable) else list(solid)
    for each in listed:
        if isinstance(each, bool) or not isinstance(each, str | int | np.integer):
            raise TypeError(f"solid lists the ids or classes of tiles, or names of layers, not {each!r:.60}")
    ids = sorted({int(each) for each in listed if not isinstance(each, str)})
    return (*ids, *sorted({each for each in listed if isinstance(each, str)}))
