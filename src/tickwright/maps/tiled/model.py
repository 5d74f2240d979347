"""What a map file says, whichever format it was saved in."""

from __future__ import annotations

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import TYPE_CHECKING, Any, Literal, NamedTuple, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tickwright.core.color import Color
from tickwright.core.rect import Rect
from tickwright.core.vec2 import Vec2

if TYPE_CHECKING:
    from tickwright.assets.image import Image
    from tickwright.maps.tiled.fields import Element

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


class LayerPoint(Vec2):
    """The value of a property that is a point in its layer's pixels. Game code sees it in the world's."""

    __slots__ = ()


class MapLink(NamedTuple):
    """The value of an LDtk field that refers to an entity in another level."""

    path: str
    """That level, as `scene.load_map` takes it."""
    iid: str
    """The entity, as `TileMap.get` takes it."""


class MapLevel(NamedTuple):
    """A level of an LDtk project, which need not be loaded."""

    name: str
    """Its identifier."""
    path: str
    """What `scene.load_map` and `game.scenes.replace` take to load it."""
    iid: str
    """Its unique ID in LDtk."""
    world: str
    """The name of its world, in a project that has several."""
    bounds: Rect
    """Where it lies in its world."""
    depth: int
    """Its world depth. Greater is above."""
    direction: str = ""
    """For a neighbour, where it lies: n, ne, e, se, s, sw, w, nw, above, below or overlap."""

    @property
    def position(self) -> Vec2:
        """Its top left corner in its world."""
        return Vec2(self.bounds.x, self.bounds.y)


@dataclass(frozen=True, slots=True)
class ImageData:
    """An image file, or an image embedded in `path`, and the colour in it that stands for nothing."""

    path: Path
    transparent: Color | None = None
    embedded: bytes | None = None
    color: Color | None = None
    """If set, the image is one pixel of this colour."""
    cut: Callable[[Image], Image] | None = None
    """Makes the picture that is shown from that of the file."""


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
    iid: str = ""
    tags: tuple[str, ...] = ()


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
    spacing: int = 0
    margin: int = 0
    offset: Vec2 = ORIGIN
    alignment: str = "unspecified"
    fits_grid: bool = False
    keeps_aspect: bool = False
    isometric_grid: tuple[int, int] | None = None
    image: ImageData | None = None
    tiles: Mapping[int, TileData] = field(default_factory=dict)
    properties: Properties = field(default_factory=dict)
    scale: float = 1.0
    terrain_fields: Element | None = None
    """What its terrain sets are read from, if it has any."""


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
    image_size: Vec2 | None = None
    own_map: MapData | None = None
    """The grid and the tilesets of a layer that does not share the map's, as in LDtk."""
    stacks: NDArray[np.float64] | None = None
    """Tiles to draw in place of the cells, in order. The rows are x, y, cell, two offsets and alpha."""
    value_ids: Mapping[str, tuple[int, ...]] | None = None
    """For an IntGrid layer, the values that each name of a value or a group stands for."""


@dataclass(frozen=True, slots=True, eq=False)
class MapData:
    """A whole map. `tilesets` holds (first gid, tileset) in ascending order, `layers` the lowest first."""

    path: Path
    size: tuple[int, int]
    tile_size: tuple[float, float]
    tilesets: tuple[tuple[int, TilesetData], ...]
    layers: tuple[LayerData, ...] = ()
    class_name: str = ""
    orientation: str = "orthogonal"
    render_order: str = "right-down"
    infinite: bool = False
    hex_side: int = 0
    stagger_x: bool = False
    stagger_even: bool = False
    parallax_origin: Vec2 = ORIGIN
    background: Color | None = None
    properties: Properties = field(default_factory=dict)
    files: tuple[Path, ...] = ()
    takes_gids: bool = True
    """Whether a number that game code puts in a cell is a gid, as in Tiled's files, or an id from 0."""
    level: MapLevel | None = None
    levels: tuple[MapLevel, ...] = ()
    neighbors: tuple[MapLevel, ...] = ()
