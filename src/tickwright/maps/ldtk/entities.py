"""LDtk's entities as objects, and its fields as properties."""

from __future__ import annotations

import math
import zlib
from collections.abc import Container
from types import MappingProxyType
from typing import Any

from tickwright.core.vec2 import Vec2
from tickwright.maps.ldtk.pictures import Cut
from tickwright.maps.ldtk.project import Project, named, numbers
from tickwright.maps.tiled.fields import Element
from tickwright.maps.tiled.limits import MAX_TILE_SIZE, MAX_TILES
from tickwright.maps.tiled.model import (
    CellRect,
    ImageData,
    LayerPoint,
    MapLink,
    ObjectData,
    ObjectId,
    Properties,
    TileData,
)
from tickwright.maps.tiled.properties import NO_PROPERTIES, relative_path


def steady_number(text: str, taken: Container[int], count: int) -> int:
    """Return a free number from 1 to `count` that stays the same when others come and go, as on a reload."""
    number = zlib.crc32(text.encode(errors="replace")) % count + 1
    while number in taken:
        number = number % count + 1
    return number


def tile_rect(project: Project, holder: Element, key: str) -> tuple[ImageData, CellRect] | None:
    """Read a rectangle of a tileset. LDtk's built-in icons are in no project, so they give None."""
    if key not in holder:
        return None
    rect = holder.child(holder.get(key), key)
    tileset = project.tilesets.get(rect.integer("tilesetUid", 0, -1))
    if tileset is None or not tileset.text("relPath"):
        return None
    x, y, width, height = (rect.integer(name, None, name in "wh", MAX_TILE_SIZE) for name in "xywh")
    return ImageData(project.locate(tileset, "relPath")), (x, y, width, height)


class EntityReader:
    """Reads the entities and the fields of one level. `ids` gives each entity's object ID by its IID."""

    def __init__(self, project: Project, ids: dict[str, int]) -> None:
        self._project, self._ids = project, ids
        self.pictures: dict[int, TileData] = {}
        """The tiles that its entities show, by their ids."""
        self._picture_ids: dict[ImageData, int] = {}

    def entity(self, fields: Element, cell: float, scale: float) -> ObjectData:
        """Read an entity of a layer whose cells are `cell` pixels wide once it is scaled."""
        kind = self._project.entities.get(fields.integer("defUid")) or fields.child({}, "its definition")
        name, iid = fields.name("__identifier", None), fields.text("iid")
        size = Vec2(fields.number("width", None, 1), fields.number("height", None, 1))
        pivot, gid = Vec2(*numbers(fields, "__pivot", (0, 0))), 0
        if (shown := tile_rect(self._project, fields, "__tile")) is not None:
            if kind.text("tileRenderMode") == "FullSizeUncropped":
                size = Vec2(*shown[1][2:])
            gid = 1 + self._picture_id(ImageData(shown[0].path, cut=_cut(kind, shown[1], size, pivot)))
        corner = Vec2(*numbers(fields, "px", (0, 0))) - size * pivot
        return ObjectData(
            id=self._ids.get(iid, 0),
            name=name,
            class_name=name,
            shape="tile" if gid else "rectangle",
            position=corner * scale,
            size=size * scale,
            rotation=0.0,
            visible=True,
            opacity=kind.number("tileOpacity", 1.0, 0, 1),
            cell=gid,
            points=(),
            text=None,
            defaults=NO_PROPERTIES,
            properties=self.properties(fields, cell),
            iid=iid,
            tags=tuple(map(str, fields.items("__tags"))),
        )

    def properties(self, owner: Element, cell: float) -> Properties:
        """Read the fields of an entity or a level. A point is the middle of a cell of `cell` pixels."""
        values = {}
        for field in named(owner, "fieldInstances", "field"):
            kind = field.text("__type")
            if kind.startswith("Array<"):
                items = (
                    Element({"__value": item}, field.file, field.where) for item in field.items("__value")
                )
                value: Any = tuple(self._value(item, kind[len("Array<") : -1], cell) for item in items)
            else:
                value = self._value(field, kind, cell)
            values[field.name("__identifier", None)] = value
        return MappingProxyType(values)

    def _value(self, field: Element, kind: str, cell: float) -> Any:
        if "__value" not in field:
            return None
        match kind:
            case "Int":
                return field.integer("__value", None, -(2**53), 2**53)
            case "Float":
                return field.number("__value", None, -math.inf, math.inf)
            case "Bool":
                return field.flag("__value")
            case "Color":
                return field.color("__value")
            case "FilePath":
                path = field.text("__value") and self._project.locate(field, "__value")
                return relative_path(path, self._project.root) if path else ""
            case "Point":
                point = field.child(field.get("__value"), "point").point("cx", "cy")
                return LayerPoint((point.x + 0.5) * cell, (point.y + 0.5) * cell)
            case "EntityRef":
                return self._reference(field.child(field.get("__value"), "reference"))
            case "Tile":
                return self._tile(field)
        return field.text("__value")  # text, or the name of an enum's value

    def _reference(self, fields: Element) -> ObjectId | MapLink | None:
        iid = fields.text("entityIid", None)
        if iid in self._ids:
            return ObjectId(self._ids[iid])
        level = self._project.levels.get(fields.text("levelIid"))
        return None if level is None else MapLink(level.path, iid)

    def _tile(self, field: Element) -> Properties:
        rect, shown = field.child(field.get("__value"), "tile"), tile_rect(self._project, field, "__value")
        box = {name: rect.integer(name[0], None) for name in ("x", "y", "width", "height")}
        return MappingProxyType(
            {"image": relative_path(shown[0].path, self._project.root) if shown else "", **box}
        )

    def _picture_id(self, image: ImageData) -> int:
        if image not in self._picture_ids:
            number = steady_number(f"{image.path.name} {image.cut}", self.pictures, MAX_TILES - 1)
            self._picture_ids[image] = number
            self.pictures[number] = TileData("", NO_PROPERTIES, image, None, (), ())
        return self._picture_ids[image]


def _cut(kind: Element, region: CellRect, size: Vec2, pivot: Vec2) -> Cut:
    """Return the picture that, stretched to an entity's size, looks as the entity does in LDtk."""
    mode, (width, height) = kind.text("tileRenderMode", "FitInside"), region[2:]
    canvas = math.ceil(size.x), math.ceil(size.y)
    if mode in ("Repeat", "NineSlice"):
        borders = numbers(kind, "nineSliceBorders", (0, 0, 0, 0)) if mode == "NineSlice" else (0, 0, 0, 0)
        return Cut(region, canvas, borders=tuple(max(0, int(each)) for each in borders))
    if mode in ("FitInside", "Cover"):
        scale = (min if mode == "FitInside" else max)(size.x / width, size.y / height)
        canvas = max(1, round(size.x / scale)), max(1, round(size.y / scale))
    return Cut(region, (width, height) if mode == "Stretch" else canvas, pivot)
