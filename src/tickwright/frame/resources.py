"""What frames name but do not carry: textures, fonts, shaders and static chunks.

A resource never changes, so any thread may read it. To change one, make a new one. It crosses to the window's
process once and reaches the graphics card once. It is released everywhere when the game drops its last
reference to it; there is nothing to call.
"""

from __future__ import annotations

import itertools
from collections.abc import Iterable
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from tickwright.frame.looks import LOOK, Looks

MAX_TEXTURE_SIDE = 8192

_ids = itertools.count(1)


class Resource:
    """Immutable data with an `id` above 0 that is unique in the process that made it.

    Ids depend on what else the process has loaded: keep them out of state hashes and files.
    """

    __slots__ = ("__weakref__", "id")

    def __init__(self, id: int | None = None) -> None:
        self.id = next(_ids) if id is None else id


class Texture(Resource):
    """A picture: `pixels` is (height, width, 4) RGBA bytes with straight alpha, top row first.

    The array is kept, not copied, so the caller must not write to it again. `nearest` chooses the filter;
    None follows `Packet.nearest`.
    """

    __slots__ = ("height", "nearest", "pixels", "width")

    def __init__(self, pixels: ArrayLike, nearest: bool | None = None, *, id: int | None = None) -> None:
        super().__init__(id)
        self.pixels: NDArray[np.uint8] = _frozen(pixels, np.uint8)
        if self.pixels.ndim != 3 or self.pixels.shape[2] != 4:
            raise ValueError(f"a texture needs an array shaped (height, width, 4), not {self.pixels.shape}")
        self.height: int = self.pixels.shape[0]
        self.width: int = self.pixels.shape[1]
        if not (0 < self.width <= MAX_TEXTURE_SIDE and 0 < self.height <= MAX_TEXTURE_SIDE):
            raise ValueError(
                f"a texture is 1 to {MAX_TEXTURE_SIDE} pixels on each side, not {self.width}x{self.height}"
            )
        self.nearest = nearest


class FontData(Resource):
    """The bytes of a TTF or OTF file. `text.fonts` checks and measures it."""

    __slots__ = ("data",)

    def __init__(self, data: bytes, *, id: int | None = None) -> None:
        super().__init__(id)
        self.data = data


class Shader(Resource):
    """A game's WGSL file. `path` names it in messages, and `uniforms` has the name and type of each."""

    __slots__ = ("path", "source", "uniforms")

    def __init__(
        self, path: str, source: str, uniforms: tuple[tuple[str, str], ...] = (), *, id: int | None = None
    ) -> None:
        super().__init__(id)
        self.path, self.source, self.uniforms = path, source, uniforms


class Chunk(Resource):
    """Quads that never move against each other, such as a block of tiles. `packet.ChunkDraw` draws them.

    `positions` (n, 2), `looks` (n,) and `rotations` (n,) are as in `packet.Sprites`, and `textures`
    holds every texture that the looks name. Quads are drawn in row order. Of a look's flags, FLIP_X, FLIP_Y,
    TRANSPOSE, ADDITIVE, NEAREST and LINEAR count; its layer does not. The arrays are kept, not copied.
    Keep positions near the origin, and place the chunk when drawing it.
    """

    __slots__ = ("looks", "positions", "rotations", "textures")

    def __init__(
        self,
        positions: ArrayLike,
        looks: Looks,
        textures: Iterable[Texture],
        rotations: ArrayLike | None = None,
        *,
        id: int | None = None,
    ) -> None:
        super().__init__(id)
        self.positions: NDArray[np.float32] = _frozen(positions, np.float32).reshape(-1, 2)
        self.looks: Looks = _frozen(looks, LOOK)
        self.textures = tuple(textures)
        self.rotations: NDArray[np.float32] | None = (
            None if rotations is None else _frozen(rotations, np.float32)
        )
        count = len(self.positions)
        if self.looks.shape != (count,) or (self.rotations is not None and self.rotations.shape != (count,)):
            raise ValueError(f"a chunk of {count} positions needs as many looks and rotations")


def _frozen(values: ArrayLike, dtype: DTypeLike) -> NDArray[Any]:
    array = np.ascontiguousarray(values, dtype).view()
    array.flags.writeable = False
    return array
