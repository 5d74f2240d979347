"""All that one frame shows, as plain data. A renderer reads nothing else.

The game's side only copies and appends; sorting, culling and batching are the renderer's work. Once a packet
is published, nobody writes to it or to its arrays. A read-only array may be put in packet after packet, and
then crosses to the window's process only once.

Order within a scene: the world, then what has the SCREEN flag; in each, by layer; in a layer, in the order
of `items` and of their rows. The Y_SORT things of a layer go together, by y, where the first one stands.

Lengths are in units, angles in degrees clockwise, and colours are four ints from 0 to 255 with straight alpha
(a `Color` is one). Numbers in fields are Python's, or NumPy scalars. Flags are in `frame.looks`.
Whatever has a position that is not finite is left out.
"""

from __future__ import annotations

from typing import Literal, TypeAlias

import numpy as np
from msgspec import Struct, field
from numpy.typing import NDArray

from tickwright.frame.effects import Effect, Shading
from tickwright.frame.looks import Looks
from tickwright.frame.resources import Chunk, FontData, Texture
from tickwright.frame.viewport import Viewport

Rgba: TypeAlias = tuple[int, int, int, int]
Floats: TypeAlias = NDArray[np.float32]
Align: TypeAlias = Literal["start", "center", "end", "left", "right"]

WHITE: Rgba = (255, 255, 255, 255)


class _Item(Struct, tag=True, array_like=True, gc=False):
    """Something to draw."""


class Sprites(_Item):
    """Many sprites as columns: a scene's entities, an emitter's particles, animated tiles.

    `positions` is (n, 2), `rotations` (n,) and `scales` (n, 2), or (n,) for even scaling. A negative scale
    mirrors about the pivot. `looks` has n rows, or one for all; `tints`, (n, 4) bytes, replaces their tints.
    `textures` holds at least those that the looks name; a look whose texture is not there is left out.
    `shears`, (n,), slant the y axes as `Placement.shear` does. Y_SORT goes by `sort_ys`, (n,), if given.

    `flashes`, (n,), go from 0 to 1, toward `flash_colors`, (n, 4), or else toward white.
    `material_numbers`, (n,), count `materials` from 1. With 0, or a material of None, a sprite is plain.
    """

    positions: Floats
    looks: Looks
    textures: tuple[Texture, ...] = ()
    rotations: Floats | None = None
    scales: Floats | None = None
    tints: NDArray[np.uint8] | None = None
    shears: Floats | None = None
    sort_ys: Floats | None = None
    flashes: Floats | None = None
    flash_colors: NDArray[np.uint8] | None = None
    materials: tuple[Shading | None, ...] = ()
    material_numbers: NDArray[np.uint32] | None = None


class Stamp(_Item):
    """One sprite, with the fields of a look. A negative size mirrors about the pivot."""

    texture: Texture | None
    x: float
    y: float
    width: float
    height: float
    source: tuple[int, int, int, int] = (0, 0, 0, 0)
    rotation: float = 0.0
    pivot: tuple[float, float] = (0.5, 0.5)
    color: Rgba = WHITE
    layer: int = 0
    flags: int = 0


class Box(_Item):
    """A rectangle from its top left corner, turned about its middle, with corners rounded by `radius`.

    With a `stroke` above 0 it is an outline of that width, inside the rectangle.
    """

    x: float
    y: float
    width: float
    height: float
    color: Rgba = WHITE
    stroke: float = 0.0
    radius: float = 0.0
    rotation: float = 0.0
    layer: int = 0
    flags: int = 0


class Circle(_Item):
    """A disc around (x, y), or with a `stroke` above 0 a ring of that width inside the radius."""

    x: float
    y: float
    radius: float
    color: Rgba = WHITE
    stroke: float = 0.0
    layer: int = 0
    flags: int = 0


class Line(_Item):
    """A straight line, cut square at its two points."""

    x1: float
    y1: float
    x2: float
    y2: float
    color: Rgba = WHITE
    width: float = 1.0
    layer: int = 0
    flags: int = 0


class Polygon(_Item):
    """A shape through `points`, (n, 2). It may be concave or cross itself, and fills by the even-odd rule.

    With a `stroke` above 0 it is a line of that width, centred on the edges, with round joins and ends;
    `closed=False` then leaves out the edge back to the first point.
    """

    points: Floats
    color: Rgba = WHITE
    stroke: float = 0.0
    closed: bool = True
    layer: int = 0
    flags: int = 0


class TextStyle(Struct, array_like=True, frozen=True, gc=False):
    """All that decides where the glyphs of a text go.

    `fonts` are tried in order, and then the built-in one. `size` is the em in units. Lines wrap at `wrap`
    units when that is above 0. `align` places them within the block, and `line_spacing` multiplies the
    font's own. `language` chooses among the forms that a font has for one character.
    """

    fonts: tuple[FontData, ...] = ()
    size: float = 16.0
    weight: int = 400
    align: Align = "start"
    wrap: float = 0.0
    line_spacing: float = 1.0
    markup: bool = False
    language: str = "en"


class InlinePicture(Struct, array_like=True, frozen=True, gc=False):
    """An [img] in a text. It is one em high and `width` ems wide, and its texels fill `box`, in ems."""

    texture: Texture | None = None
    source: tuple[int, int, int, int] = (0, 0, 0, 0)
    width: float = 0.0
    box: tuple[float, float, float, float] = (0.0, 0.0, 0.0, 0.0)


class Text(_Item):
    """A block of text, laid out by `text.layout.lay_out`, with its `pivot` at (x, y).

    `shear` and `sort_y` are as for `Sprites`. `outline` is a width in units. Only the first
    `visible_characters` are drawn, unless that is None. `time`, in seconds, is given if it has [wave] or
    [shake]. `pictures` has one entry for each [img].
    """

    text: str
    x: float
    y: float
    style: TextStyle = TextStyle()
    color: Rgba = WHITE
    pivot: tuple[float, float] = (0.0, 0.0)
    rotation: float = 0.0
    scale: tuple[float, float] = (1.0, 1.0)
    layer: int = 0
    flags: int = 0
    shear: float = 0.0
    sort_y: float | None = None
    outline: float = 0.0
    outline_color: Rgba = (0, 0, 0, 255)
    visible_characters: int | None = None
    time: float | None = None
    pictures: tuple[InlinePicture, ...] = ()


class ChunkDraw(_Item):
    """A static chunk, moved by (x, y) and multiplied by `color`, whose alpha is the opacity of each quad."""

    chunk: Chunk
    x: float = 0.0
    y: float = 0.0
    color: Rgba = WHITE
    layer: int = 0
    flags: int = 0


Item: TypeAlias = Sprites | Stamp | Box | Circle | Line | Polygon | Text | ChunkDraw


class Light(Struct, array_like=True, gc=False):
    """A light in the world. At distance d it adds `color * alpha * intensity * (1 - d / radius) ** falloff`.

    A `cone` under 360 is the full angle of a beam that points along `direction` (0 is +x) and fades over its
    outer quarter. With `shadows`, the scene's occluders stop it: it fades out over `depth` units behind them,
    which lights the faces of walls.
    """

    x: float
    y: float
    radius: float
    color: Rgba = WHITE
    intensity: float = 1.0
    falloff: float = 2.0
    direction: float = 0.0
    cone: float = 360.0
    shadows: bool = True
    depth: float = 0.0


class CameraView(Struct, array_like=True, gc=False):
    """One view of a scene's world, with the point (x, y) in its middle. The world turns against the camera.

    screen = middle of the area + zoom * rotate(world - (x, y), -rotation)

    With `snap`, the camera and each sprite go to whole physical pixels separately, so that things which stand
    still keep their distance on screen while the camera pans. Pass unrounded positions.

    `area` is x, y, width and height in fractions of the screen, and is first covered with `background`. The
    view shows what is in `layers`, or in any if that is None, and not in `hidden_layers`. Unless it is
    `lit`, the scene's lighting is left out. Its `effects` then rework the area, in order.

    With a `target`, that texture takes the screen's place, with a pixel for each unit. All that names it in
    this packet shows the view instead of its pixels, except for what is drawn to make the view itself.
    """

    x: float = 0.0
    y: float = 0.0
    zoom: float = 1.0
    rotation: float = 0.0
    snap: bool = False
    area: tuple[float, float, float, float] = (0.0, 0.0, 1.0, 1.0)
    background: Rgba = (0, 0, 0, 0)
    layers: tuple[int, ...] | None = None
    hidden_layers: tuple[int, ...] = ()
    lit: bool = True
    target: Texture | None = None
    effects: list[Effect] = []


class CameraItems(_Item):
    """Items that only one camera sees, by its index. They keep their place in the order of the scene's."""

    camera: int
    items: list[Item]


class ClipGroup(Struct, array_like=True, gc=False):
    """Items of any kind, in screen units, that show only inside `clip`: x, y, width and height."""

    clip: tuple[float, float, float, float]
    items: list[Item]


class ScenePacket(Struct, array_like=True, gc=False):
    """What one scene draws: its world through each of `cameras` in turn, and then its screen once.

    What the scene draws in the world is multiplied by `ambient` plus its lights, at most 1; a white ambient
    therefore switches lighting off. The clear colour and other scenes are not affected. Each array of
    `occluders` is (n, 4): segments x1, y1, x2, y2 in the world, which cast shadows from both sides.
    `groups` are drawn over all of that, unlit, one after another. Widgets are in them. There is always a
    first camera, whose `snap` holds for the screen too.
    """

    cameras: list[CameraView] = field(default_factory=lambda: [CameraView()])
    items: list[Item | CameraItems] = []
    ambient: Rgba = WHITE
    lights: list[Light] = []
    occluders: list[Floats] = []
    groups: list[ClipGroup] = []


class Packet(Struct, array_like=True, gc=False):
    """One frame: `scenes` from bottom to top on `clear_color`, under black of opacity `fade` (0 to 1).

    The picture has the viewport's size in physical pixels, and is opaque unless `clear_color` is not.
    `nearest` is the filter of textures that choose none. `number` is the game's frame count.
    """

    viewport: Viewport
    scenes: list[ScenePacket] = []
    number: int = 0
    clear_color: Rgba = (14, 15, 18, 255)
    nearest: bool = False
    fade: float = 0.0
