"""Laying one picture on another with a paint program's blend modes, which are numbered as in Aseprite."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Pixels: TypeAlias = NDArray[np.uint8]
_Colors: TypeAlias = NDArray[Any]

_TINY = 1e-9
_PIXELS_AT_ONCE = 2**18


def blend_onto(canvas: Pixels, pixels: Pixels, at: tuple[int, int], opacity: float, mode: int) -> None:
    """Draw straight RGBA pixels with their top left at a place, which may lie outside the canvas."""
    if mode >= len(_MODES):
        raise ValueError(f"a layer has the unknown blend mode {mode}")
    x, y = at
    over = pixels[max(-y, 0) :, max(-x, 0) :]
    under = canvas[max(y, 0) :, max(x, 0) :][: over.shape[0], : over.shape[1]]
    over = over[: under.shape[0], : under.shape[1]]
    rows = max(1, _PIXELS_AT_ONCE // max(1, under.shape[1]))
    for top in range(0, len(under), rows):
        below, above = under[top : top + rows], over[top : top + rows]
        mixes = above[..., 3] > 0
        if opacity == 1:  # most pixels of most sprites simply take their place
            covers = mixes & ((below[..., 3] == 0) | ((above[..., 3] == 255) & (mode == 0)))
            np.copyto(below, above, where=covers[..., None])
            mixes &= ~covers
        if mixes.any():
            below[mixes] = _mixed(below[mixes] / 255, above[mixes] / 255, opacity, mode)


def _mixed(below: _Colors, above: _Colors, opacity: float, mode: int) -> Pixels:
    back, front, back_alpha, front_alpha = below[:, :3], above[:, :3], below[:, 3:], above[:, 3:] * opacity
    front = front + (np.clip(_MODES[mode](back, front), 0, 1) - front) * back_alpha
    alpha = front_alpha + back_alpha * (1 - front_alpha)
    color = (front * front_alpha + back * back_alpha * (1 - front_alpha)) / np.maximum(alpha, _TINY)
    return np.asarray(np.rint(np.hstack((color, alpha)) * 255), np.uint8)


def _hard_light(back: _Colors, front: _Colors) -> _Colors:
    return np.asarray(np.where(front < 0.5, 2 * back * front, 1 - 2 * (1 - back) * (1 - front)))


def _soft_light(back: _Colors, front: _Colors) -> _Colors:
    bright = np.where(back <= 0.25, ((16 * back - 12) * back + 4) * back, np.sqrt(back))
    return np.asarray(back + (2 * front - 1) * np.where(front <= 0.5, back * (1 - back), bright - back))


def _luma(colors: _Colors) -> _Colors:
    return np.asarray((colors * (0.3, 0.59, 0.11)).sum(1, keepdims=True))


def _combined(hue: _Colors, saturation: _Colors, luminosity: _Colors) -> _Colors:
    """Return colours that take each of the three qualities from another source."""
    shape = (hue - hue.min(1, keepdims=True)) / np.maximum(np.ptp(hue, 1, keepdims=True), _TINY)
    chroma, luma = shape * np.ptp(saturation, 1, keepdims=True), _luma(luminosity)
    chroma -= _luma(chroma)
    room = np.where(chroma > 0, 1 - luma, luma) / np.maximum(np.abs(chroma), _TINY)
    return np.asarray(luma + chroma * np.minimum(1, room.min(1, keepdims=True)))


_MODES: tuple[Callable[[_Colors, _Colors], _Colors], ...] = (
    lambda back, front: front,
    np.multiply,
    lambda back, front: back + front - back * front,  # screen
    lambda back, front: _hard_light(front, back),  # overlay
    np.minimum,
    np.maximum,
    lambda back, front: back / np.maximum(1 - front, _TINY),  # colour dodge
    lambda back, front: 1 - (1 - back) / np.maximum(front, _TINY),  # colour burn
    _hard_light,
    _soft_light,
    lambda back, front: np.abs(back - front),  # difference
    lambda back, front: back + front - 2 * back * front,  # exclusion
    lambda back, front: _combined(front, back, back),  # hue
    lambda back, front: _combined(back, front, back),  # saturation
    lambda back, front: _combined(front, front, back),  # colour
    lambda back, front: _combined(back, back, front),  # luminosity
    np.add,
    np.subtract,
    lambda back, front: back / np.maximum(front, _TINY),  # divide
)
