"""Reading a tileset, embedded in a map or in a file of its own."""

from __future__ import annotations

from types import MappingProxyType
from typing import Any

from tickwright.maps.tiled.cells import from_base64
from tickwright.maps.tiled.fields import Element
from tickwright.maps.tiled.limits import MAX_OBJECTS, MAX_TILE_SIZE, MAX_TILES
from tickwright.maps.tiled.model import GID_MASK, ImageData, TileData, TilesetData
from tickwright.maps.tiled.objects import object_fields, read_class, read_object
from tickwright.maps.tiled.properties import Project, read_properties

# Where a tile object's position lies in its picture, as fractions of the width and the height.
ALIGNMENTS = {
    "topleft": (0.0, 0.0),
    "top": (0.5, 0.0),
    "topright": (1.0, 0.0),
    "left": (0.0, 0.5),
    "center": (0.5, 0.5),
    "right": (1.0, 0.5),
    "bottomleft": (0.0, 1.0),
    "bottom": (0.5, 1.0),
    "bottomright": (1.0, 1.0),
}


def read_tileset(fields: Element, project: Project) -> TilesetData:
    """Read a tileset. Its images are named, not opened."""
    image = read_image(fields)
    least = 1 if image else 0
    grid = fields.child(fields.values.get("grid") or {}, "grid")
    tiles = {}
    for values in _tile_entries(fields):
        tile_id = fields.child(values, "a tile").integer("id", None, 0, GID_MASK)
        tiles[tile_id] = _read_tile(fields.child(values, f"tile {tile_id}"), project)
    return TilesetData(
        name=fields.name("name"),
        path=fields.file,
        tile_size=(
            fields.integer("tilewidth", None if image else 0, least, MAX_TILE_SIZE),
            fields.integer("tileheight", None if image else 0, least, MAX_TILE_SIZE),
        ),
        spacing=fields.integer("spacing", 0, 0, MAX_TILE_SIZE),
        margin=fields.integer("margin", 0, 0, MAX_TILE_SIZE),
        offset=fields.child(fields.values.get("tileoffset") or {}, "tileoffset").point("x", "y"),
        alignment=fields.choice("objectalignment", ("unspecified", *ALIGNMENTS)),
        fits_grid=fields.choice("tilerendersize", ("tile", "grid")) == "grid",
        keeps_aspect=fields.choice("fillmode", ("stretch", "preserve-aspect-fit")) != "stretch",
        isometric_grid=(
            (grid.integer("width", None, 1), grid.integer("height", None, 1))
            if grid.choice("orientation", ("orthogonal", "isometric")) == "isometric"
            else None
        ),
        image=image,
        tiles=MappingProxyType(tiles),
        properties=read_properties(fields, project, fields.name("class")),
        terrain_fields=fields if "wangsets" in fields or "terrains" in fields else None,
    )


def read_image(fields: Element) -> ImageData | None:
    """Read the image of a tileset, a tile or an image layer, if it has one."""
    source, embedded = fields.text("image"), fields.text("imagedata")
    transparent = fields.color("transparentcolor")
    if source.startswith("data:"):
        source, embedded = "", source.partition(",")[2]
    if source:
        return ImageData(fields.path("image"), transparent)
    if embedded:
        return ImageData(fields.file, transparent, bytes(from_base64(fields, embedded)))
    return None


def _tile_entries(fields: Element) -> list[Any]:
    if not isinstance(fields.values.get("tiles"), dict) and "tileproperties" not in fields:
        return fields.items("tiles", MAX_TILES)
    # The JSON of Tiled 1.1 and older keeps tiles, their properties and their types in three tables by id.
    tiles, properties, types = (
        fields.child(fields.values.get(key) or {}, key).values
        for key in ("tiles", "tileproperties", "tilepropertytypes")
    )
    return [
        fields.child(tiles.get(key, {}), f"tile {key}").values
        | {"id": key, "properties": properties.get(key), "propertytypes": types.get(key, {})}
        for key in tiles | properties
    ]


def _read_tile(fields: Element, project: Project) -> TileData:
    group = fields.child(fields.values.get("objectgroup") or {}, "collision")
    frames = (fields.child(values, "animation") for values in fields.items("animation", MAX_TILES))
    x, y, width, height = (fields.integer(key, 0, 0, MAX_TILE_SIZE) for key in ("x", "y", "width", "height"))
    return TileData(
        class_name=read_class(fields),
        properties=read_properties(fields, project, read_class(fields)),
        image=read_image(fields),
        region=(x, y, width, height) if width and height else None,
        frames=tuple((frame.integer("tileid", None), frame.integer("duration", None)) for frame in frames),
        shapes=tuple(
            read_object(object_fields(group, values), project)
            for values in group.items("objects", MAX_OBJECTS)
        ),
    )
