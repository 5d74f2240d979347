"""Reading one level of an LDtk project as a map. Each layer has its own grid and its own tilesets."""

from __future__ import annotations

import math
from dataclasses import replace
from types import MappingProxyType

import numpy as np

from tickwright.assets.image import MAX_IMAGE_SIDE
from tickwright.core.vec2 import Vec2
from tickwright.maps.ldtk.entities import EntityReader, steady_number
from tickwright.maps.ldtk.pictures import Cut
from tickwright.maps.ldtk.project import Project, named, numbers
from tickwright.maps.ldtk.tiles import Sheet, read_sheet, read_stacks, read_values, top_cells, value_tiles
from tickwright.maps.tiled import limits
from tickwright.maps.tiled.cells import paste
from tickwright.maps.tiled.fields import Element
from tickwright.maps.tiled.model import Cells, ChunkKey, ImageData, LayerData, MapData, MapLevel, TilesetData

BACKGROUND = "Background image"
"""The name of the layer that shows a level's image. No layer of LDtk's has a space in its name."""
_ART = limits.MAX_TILES + 1  # the first gid of an IntGrid layer's auto tiles, which come after its values


def read_level(project: Project, level: MapLevel) -> MapData:
    """Read a level, or raise `AssetError`."""
    return _Reader(project, level).read()


class _Reader:
    def __init__(self, project: Project, level: MapLevel) -> None:
        self._project, self._level = project, level
        self._fields = fields = project.content_of(level)
        if "layerInstances" not in fields:
            raise fields.error("'layerInstances' is missing")
        self._layers = list(named(fields, "layerInstances", "layer", limit=limits.MAX_LAYERS // 2))[::-1]
        self._sheets: dict[int, Sheet] = {}
        self._value_sets: list[TilesetData] = []
        self._cell_count = 0
        if sum(len(layer.items("entityInstances")) for layer in self._layers) > limits.MAX_OBJECTS:
            raise fields.error(f"it has more than {limits.MAX_OBJECTS:,} entities")
        self._ids: dict[str, int] = {}
        taken: set[int] = set()
        for layer in self._layers:
            for iid in filter(None, (each.text("iid") for each in named(layer, "entityInstances", "entity"))):
                self._ids[iid] = steady_number(iid, taken, 2**31 - 1)
                taken.add(self._ids[iid])

    def read(self) -> MapData:
        project, level, fields = self._project, self._level, self._fields
        layers = [*self._background(), *map(self._layer, self._layers)]
        tilesets = [*(sheet.data for sheet in self._sheets.values()), *self._value_sets]
        default = project.fields.integer("defaultGridSize", 16, 1, limits.MAX_TILE_SIZE)
        of_values = [_cell_of(layer) for layer in self._layers if layer.text("__type") == "IntGrid"]
        cell = min(of_values or map(_cell_of, self._layers), default=default)
        return MapData(
            path=project.path,
            size=(math.ceil(level.bounds.width / cell), math.ceil(level.bounds.height / cell)),
            tile_size=(cell, cell),
            tilesets=tuple((1 + index * limits.MAX_TILES, data) for index, data in enumerate(tilesets)),
            layers=tuple(layers),
            parallax_origin=level.bounds.size / 2,
            background=fields.color("__bgColor"),
            properties=EntityReader(project, self._ids).properties(fields, default),
            files=tuple(filter(None, (project.path, project.file_of(level)))),
            takes_gids=False,
            level=level,
            levels=tuple(project.levels.values()),
            neighbors=project.neighbors_of(level),
        )

    def _background(self) -> list[LayerData]:
        fields, size = self._fields, self._level.bounds.size
        if not fields.text("bgRelPath"):
            return []
        image = ImageData(self._project.locate(fields, "bgRelPath"))
        layer = LayerData("image", BACKGROUND, BACKGROUND, image=image)
        if fields.text("bgPos") == "Repeat":
            if max(size) > MAX_IMAGE_SIDE:
                return [replace(layer, repeat=(True, True))]
            pivot = fields.point("bgPivotX", "bgPivotY", 0.5)
            cut = Cut(None, (int(size.x), int(size.y)), pivot, (0, 0, 0, 0))
            return [replace(layer, image=replace(image, cut=cut))]
        if "__bgPos" not in fields:
            return [layer]
        place = fields.child(fields.get("__bgPos"), "'__bgPos'")
        x, y, width, height = crop = numbers(place, "cropRect", (0, 0, 1, 1))
        if min(crop) < 0:
            raise place.refusal("cropRect", "numbers from 0 up")
        region = int(x), int(y), max(1, round(width)), max(1, round(height))
        image = replace(image, cut=Cut(region, region[2:]))
        shown = Vec2(width, height) * numbers(place, "scale", (1, 1))
        return [
            replace(layer, image=image, image_size=shown, offset=Vec2(*numbers(place, "topLeftPx", (0, 0))))
        ]

    def _layer(self, fields: Element) -> LayerData:
        kind = self._project.layers.get(fields.integer("layerDefUid")) or fields.child({}, "its definition")
        name, cell = fields.name("__identifier", None), _cell_of(fields)
        factor = Vec2(*(kind.number(key, 0.0, -1, 1) for key in ("parallaxFactorX", "parallaxFactorY")))
        offset, scale = fields.point("__pxTotalOffsetX", "__pxTotalOffsetY"), 1.0
        if kind.flag("parallaxScaling", True):  # it shrinks toward the middle
            offset, scale = offset + self._level.bounds.size / 2 * factor, max(0.01, 1 - factor.x)
        columns, rows = (fields.integer(key, None, 1, limits.MAX_COORDINATE) for key in ("__cWid", "__cHei"))
        own = MapData(self._project.path, (columns, rows), (cell * scale, cell * scale), (), takes_gids=False)
        layer = LayerData(
            name=name,
            path=name,
            class_name=fields.choice("__type", ("Entities", "IntGrid", "Tiles", "AutoLayer")),
            visible=fields.flag("visible", True),
            opacity=fields.number("__opacity", 1.0, 0, 1),
            offset=offset,
            parallax=Vec2(1 - factor.x, 1 - factor.y),
        )
        if layer.class_name != "Entities":
            return self._with_tiles(layer, own, fields, kind, scale)
        reader = EntityReader(self._project, self._ids)
        objects = [
            reader.entity(each, cell * scale, scale) for each in named(fields, "entityInstances", "entity")
        ]
        pictures = TilesetData(name, self._project.path, (0, 0), alignment="topleft", tiles=reader.pictures)
        return replace(
            layer, objects=tuple(objects), top_down=False, own_map=replace(own, tilesets=((1, pictures),))
        )

    def _with_tiles(
        self, layer: LayerData, own: MapData, fields: Element, kind: Element, scale: float
    ) -> LayerData:
        size, cell, has_values = own.size, _cell_of(fields), layer.class_name == "IntGrid"
        self._cell_count += size[0] * size[1]
        if size[0] * size[1] > limits.MAX_LAYER_CELLS or self._cell_count > limits.MAX_CELLS:
            raise fields.error(
                f"{size[0]}x{size[1]} cells is too many. The limit is {limits.MAX_LAYER_CELLS:,} in a layer, "
                f"and {limits.MAX_CELLS:,} in a level"
            )
        cells, stacks, tilesets = np.zeros((0, 0), np.uint32), None, []
        if has_values:
            values = read_values(fields, size)
            value_set, ids = value_tiles(self._project, kind, np.unique(values).tolist())
            self._value_sets.append(value_set)
            cells, layer = values + (values > 0), replace(layer, value_ids=ids)
            tilesets.append((1, value_set))
        if (sheet := self._sheet_of(fields)) is not None:
            first = _ART if has_values else 1
            stacks = read_stacks(fields, sheet, first, size, cell)
            stacks[3:5] *= scale
            # Tiles stand on the bottom of their cells. LDtk places one of another size by a pivot.
            pivot = kind.point("tilePivotX", "tilePivotY") if layer.class_name == "Tiles" else Vec2()
            shift = (pivot - (0, 1)) * (cell - sheet.data.tile_size[0])
            tilesets.append((first, replace(sheet.data, offset=shift, scale=scale)))
            if not has_values:
                cells = top_cells(stacks, size)
        chunks: dict[ChunkKey, Cells] = {}
        paste(chunks, cells, 0, 0)
        for chunk in chunks.values():
            chunk.flags.writeable = False
        own = replace(own, tilesets=tuple(tilesets))
        return replace(layer, kind="tiles", chunks=MappingProxyType(chunks), stacks=stacks, own_map=own)

    def _sheet_of(self, layer: Element) -> Sheet | None:
        uid = layer.integer("__tilesetDefUid", -1, -1)
        tileset = self._project.tilesets.get(uid)
        if tileset is not None and tileset.text("relPath"):
            if uid not in self._sheets:
                self._sheets[uid] = read_sheet(self._project, tileset)
            return self._sheets[uid]
        if layer.items("gridTiles") or layer.items("autoLayerTiles"):
            is_built_in = tileset is not None and tileset.text("embedAtlas")
            cause = "are LDtk's built-in icons, which no project contains" if is_built_in else "have no image"
            raise layer.error(f"its tiles {cause}. Give the layer a tileset with an image of your own")
        return None


def _cell_of(layer: Element) -> int:
    return layer.integer("__gridSize", None, 1, limits.MAX_TILE_SIZE)
