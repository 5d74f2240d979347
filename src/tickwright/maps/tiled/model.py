"""What a map file says, whichever format it was saved in."""

from __future__ import annotations

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, Literal, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tickwright.core.color import Color
from tickwright.core.vec2 import Vec2

# A cell holds a global tile id (gid) in its low bits, 0 for none, and these flags in its high bits.
FLIP_X = 0x8000_0000
FLIP_Y = 0x4000_0000
FLIP_DIAGONAL = 0x2000_0000  # a turn of 60 degrees on a hexagonal map
TURN_120 = 0x1000_0000  # hexagonal maps only
GID_MASK = 0x0FFF_FFFF

WHITE, ORIGIN, NO_PARALLAX = Color(255, 255, 255), Vec2(), Vec2(1.0, 1.0)

CHUNK = 32
"""Cells are kept, drawn and made solid in squares of this many a side."""

Cells: TypeAlias = NDArray[np.uint32]
ChunkKey: TypeAlias = tuple[int, int]
CellRect: TypeAlias = tuple[int, int, int, int]
Properties: TypeAlias = Mapping[str, Any]
Shape: TypeAlias = Literal["rectangle", "ellipse", "capsule", "point", "polygon", "polyline", "text", "tile"]
LayerKind: TypeAlias = Literal["tiles", "objects", "image"]


class ObjectId(int):
    """The value of a property that refers to another object of the map. 0 refers to none."""

    __slots__ = ()


@dataclass(frozen=True, slots=True)
class ImageData:
    """An image file, or an image embedded in `path`, and the colour in it that stands for nothing."""

    path: Path
    transparent: Color | None = None
    embedded: bytes | None = None


@dataclass(frozen=True, slots=True)
class TextData:
    """The words of a text object and how they are set."""

    text: str
    size: float
    color: Color
    wrap: bool
    horizontal: str
    vertical: str
    is_bold: bool


@dataclass(frozen=True, slots=True)
class ObjectData:
    """An object with its template applied, in the pixels of its layer before any projection."""

    id: int
    name: str
    class_name: str
    shape: Shape
    position: Vec2
    size: Vec2
    rotation: float
    visible: bool
    opacity: float
    cell: int
    points: tuple[Vec2, ...]
    text: TextData | None
    defaults: Properties
    """The properties that its class gives it, which those of its tile and its own override."""
    properties: Properties


@dataclass(frozen=True, slots=True)
class TileData:
    """What a tileset says about one tile. `frames` holds (tile id, milliseconds)."""

    class_name: str
    properties: Properties
    image: ImageData | None
    region: CellRect | None
    frames: tuple[tuple[int, int], ...]
    shapes: tuple[ObjectData, ...]


@dataclass(frozen=True, slots=True, eq=False)
class TilesetData:
    """A grid cut from one `image`, or a collection in which each tile has its own."""

    name: str
    path: Path
    tile_size: tuple[int, int]
    spacing: int
    margin: int
    offset: Vec2
    alignment: str
    fits_grid: bool
    keeps_aspect: bool
    isometric_grid: tuple[int, int] | None
    image: ImageData | None
    tiles: Mapping[int, TileData]
    properties: Properties


@dataclass(frozen=True, slots=True, eq=False)
class LayerData:
    """A layer, with the offset, parallax, tint, opacity, visibility and properties of its groups folded in.

    `path` is the names of those groups and then its own, joined by "/". Chunks without tiles are left out.
    """

    kind: LayerKind = "objects"
    name: str = ""
    path: str = ""
    class_name: str = ""
    visible: bool = True
    opacity: float = 1.0
    tint: Color = WHITE
    offset: Vec2 = ORIGIN
    parallax: Vec2 = NO_PARALLAX
    additive: bool = False
    properties: Properties = field(default_factory=dict)
    chunks: Mapping[ChunkKey, Cells] = field(default_factory=dict)
    objects: tuple[ObjectData, ...] = ()
    top_down: bool = True
    image: ImageData | None = None
    repeat: tuple[bool, bool] = (False, False)


@dataclass(frozen=True, slots=True, eq=False)
class MapData:
    """A whole map. `tilesets` holds (first gid, tileset) in ascending order, `layers` the lowest first."""

    path: Path
    class_name: str
    orientation: str
    render_order: str
    size: tuple[int, int]
    tile_size: tuple[int, int]
    infinite: bool
    hex_side: int
    stagger_x: bool
    stagger_even: bool
    parallax_origin: Vec2
    background: Color | None
    tilesets: tuple[tuple[int, TilesetData], ...]
    layers: tuple[LayerData, ...]
    properties: Properties
    files: tuple[Path, ...]
