"""Making pixels fewer by averaging them."""

from __future__ import annotations

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

_BAND = 1 << 18  # pixels that are worked on at once


def shrink(pixels: NDArray[np.uint8], width: int, height: int) -> NDArray[np.uint8]:
    """Return RGBA bytes at a smaller size. Each new pixel is the mean of the area that it covers.

    Colours are weighed by their alpha, so those of clear pixels count for nothing and edges do not darken.
    """
    rows, row_shares = _taps(pixels.shape[0], height)
    columns, column_shares = _taps(pixels.shape[1], width)
    result = np.empty((height, width, 4), np.uint8)
    is_opaque = pixels[..., 3].min() == 255
    step = max(_BAND // (pixels.shape[1] * rows.shape[1]), 1)
    for top in range(0, height, step):
        band = slice(top, top + step)
        first, last = rows[band].min(), rows[band].max()
        part = pixels[first : last + 1].astype(np.float32)
        if not is_opaque:
            part[..., :3] *= part[..., 3:]
        part = _mixed(part, rows[band] - first, row_shares[band])
        part = _mixed(np.ascontiguousarray(part.swapaxes(0, 1)), columns, column_shares).swapaxes(0, 1)
        if not is_opaque:
            part[..., :3] /= np.maximum(part[..., 3:], 1e-6)
        result[band] = part + 0.5
    return result


def _mixed(
    lines: NDArray[np.float32], taps: NDArray[np.intp], shares: NDArray[np.float32]
) -> NDArray[np.float32]:
    mixed: NDArray[np.float32] = np.einsum("ntxc,nt->nxc", lines[taps], shares)
    return mixed


@lru_cache(maxsize=256)
def _taps(old: int, new: int) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """Return, for each new pixel along an axis, the old ones that it covers and their shares of it."""
    edges = (np.arange(new + 1) * old / new)[:, None]
    count = int((np.ceil(edges[1:]) - np.floor(edges[:-1])).max())
    taps = edges[:-1].astype(np.intp) + np.arange(count)
    covered = np.maximum(np.minimum(taps + 1, edges[1:]) - np.maximum(taps, edges[:-1]), 0)
    return np.minimum(taps, old - 1), (covered * (new / old)).astype(np.float32)
