"""The base of both renderers, and conversions between straight and premultiplied alpha."""

from __future__ import annotations

from abc import ABC, abstractmethod
from typing import Self, TypeAlias

import numpy as np
from numpy.typing import NDArray

from tickwright.core.errors import TickwrightError
from tickwright.frame.packet import Packet
from tickwright.renderers.plan import Plan, Planner

Pixels: TypeAlias = NDArray[np.uint8]


class Renderer(ABC):
    """Draws packets off screen. Any thread may use it, one at a time. It is a context manager.

    It keeps what it has prepared for a texture or a chunk until that resource dies, and frees it in the next
    `render`.
    """

    name: str  # "gpu" or "cpu"
    description: str  # what draws, for people: the card and its API, or Qt's version

    def __init__(self) -> None:
        self._planner: Planner | None = Planner()

    def render(self, packet: Packet) -> Pixels:
        """Return the picture as a new array (height, width, 4) of RGBA bytes with straight alpha."""
        if self._planner is None:
            raise TickwrightError("The renderer is closed.")
        pixels = self._draw(self._planner.plan(packet))
        return pixels if packet.clear_color[3] == 255 else unpremultiply(pixels)

    def close(self) -> None:
        """Free everything. Closing again does nothing."""
        if self._planner is not None:
            self._planner = None
            self._close()

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_: object) -> None:
        self.close()

    @abstractmethod
    def _draw(self, plan: Plan) -> Pixels:
        """Return the picture with premultiplied alpha."""

    @abstractmethod
    def _close(self) -> None:
        """Free what the renderer holds."""


def premultiply(pixels: Pixels) -> Pixels:
    """Return RGBA bytes with colours multiplied by alpha, so that hidden colours do not show in filtering."""
    alpha = pixels[..., 3:]
    if alpha.min() == 255:
        return pixels
    wide = np.multiply(pixels, alpha, dtype=np.uint16)
    wide += 127
    wide //= 255
    result = wide.astype(np.uint8)
    result[..., 3:] = alpha
    return result


def unpremultiply(pixels: Pixels) -> Pixels:
    """Give premultiplied RGBA bytes straight alpha, in place, and return them."""
    for rows in np.array_split(pixels, max(pixels.size >> 22, 1)):
        # Added light can be brighter than its alpha.
        alpha = np.maximum(np.maximum(rows[..., 0], rows[..., 1]), np.maximum(rows[..., 2], rows[..., 3]))
        rows[..., 3] = alpha
        partly = (alpha > 0) & (alpha < 255)
        some = rows[partly].astype(np.uint16)
        some[:, :3] = (some[:, :3] * 255 + some[:, 3:] // 2) // some[:, 3:]
        rows[partly] = some
    return pixels
