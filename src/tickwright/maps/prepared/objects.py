"""The position, outline, class and collision shapes of each object of a map."""

from __future__ import annotations

from typing import NamedTuple

from tickwright.core.math import hypot
from tickwright.core.vec2 import Vec2
from tickwright.maps.prepared.options import Options, read_options, surface_of
from tickwright.maps.prepared.palette import Palette
from tickwright.maps.prepared.solids import Solid, bounds_of, corners_of, make_solid, outline_of, tile_solids
from tickwright.maps.tiled.model import LayerData, MapData, ObjectData, Properties
from tickwright.maps.tiled.properties import merge
from tickwright.maps.tiled.tilesets import ALIGNMENTS


class PreparedObject(NamedTuple):
    """An object in the pixels of its layer. `solids` are relative to `position`, before `rotation`."""

    data: ObjectData
    class_name: str
    properties: Properties
    position: Vec2
    size: Vec2
    points: tuple[Vec2, ...]
    solids: tuple[Solid, ...]
    pivot: tuple[float, float] = (0.5, 0.5)
    """The point of a tile's picture that is at `position`: its foot, where things are sorted by y."""

    @property
    def reach(self) -> tuple[Vec2, ...]:
        """Two opposite corners of a box that holds its shapes."""
        radius = max(hypot(*point) for solid in self.solids for point in solid.points)
        x, y = self.position
        return Vec2(x - radius, y - radius), Vec2(x + radius, y + radius)

    def solids_in_layer(self) -> list[Solid]:
        """Return its shapes in the pixels of the layer."""
        return [
            solid.moved(lambda point: _to_layer(point, self.position, self.data)) for solid in self.solids
        ]


def prepare_objects(
    data: MapData, layer: LayerData, palette: Palette, options: Options
) -> tuple[PreparedObject, ...]:
    """Place the objects of a layer, in drawing order. Raises `LookupError` for a tile that is not there."""
    project = palette.grid.project
    objects = (
        sorted(layer.objects, key=lambda each: project(each.position).y) if layer.top_down else layer.objects
    )
    return tuple(
        _place_tile(each, palette, options, data.orientation == "isometric")
        if each.cell
        else _place_shape(each, palette, options)
        for each in objects
    )


def _place_tile(data: ObjectData, palette: Palette, options: Options, isometric: bool) -> PreparedObject:
    try:
        kind = palette.kind(data.cell)
    except LookupError as error:
        raise LookupError(f"object {data.id}: {error}") from None
    box = Vec2(abs(data.size.x) or kind.image.width, abs(data.size.y) or kind.image.height)
    anchor = ALIGNMENTS.get(kind.tileset.alignment) or ALIGNMENTS["bottom" if isometric else "bottomleft"]
    placement = palette.fit(data.cell, box)
    pivot = (0.5, 1.0) if options.get("ysort") else (0.5, 0.5)
    middle = Vec2(0.0, (0.5 - pivot[1]) * placement.size.y)
    offset = placement.center - (anchor[0] * box.x, anchor[1] * box.y) - middle
    position = _to_layer(offset, palette.grid.project(data.position), data)
    corners = corners_of(*(middle - placement.size / 2), *placement.size)
    properties = merge(merge(data.defaults, kind.tile.properties), data.properties)
    own = read_options(properties)
    solids = tile_solids(kind, placement._replace(center=middle), corners, options, own, False)
    points = tuple(_to_layer(corner, position, data) for corner in corners)
    class_name = data.class_name or kind.data.class_name
    return PreparedObject(data, class_name, properties, position, placement.size, points, solids, pivot)


def _place_shape(data: ObjectData, palette: Palette, options: Options) -> PreparedObject:
    origin = palette.grid.project(data.position)
    if data.shape == "text":  # only its corner is projected
        points = outline_of(data, lambda point: point - data.position + origin)
    else:
        points = outline_of(data, palette.grid.project)
    box = bounds_of(points)
    is_path = data.shape in ("polygon", "polyline")
    position = origin if is_path else box.center
    properties = merge(data.defaults, data.properties)
    surface = surface_of(options, read_options(properties), False, False)
    solids: tuple[Solid, ...] = ()
    if surface and len(points) > 1 and data.shape != "text":
        local = ((point - position).rotated(-data.rotation) for point in points)
        solids = (make_solid(tuple(Vec2(round(x, 5), round(y, 5)) for x, y in local), data.shape, surface),)
    return PreparedObject(
        data, data.class_name, properties, position, box.size if is_path else data.size, points, solids
    )


def _to_layer(point: Vec2, origin: Vec2, data: ObjectData) -> Vec2:
    x, y = origin + point.rotated(data.rotation)
    return Vec2(round(x, 6), round(y, 6))
