"""Making pixels fewer by averaging them."""

from __future__ import annotations

from functools import lru_cache

import numpy as np
from numpy.typing import NDArray

_BAND = 1 << 16  # pixels that are worked on at once


def shrink(pixels: NDArray[np.uint8], width: int, height: int) -> NDArray[np.uint8]:
    """Return RGBA bytes at a smaller size. Each new pixel is the mean of the area that it covers.

    Colours are weighed by their alpha, so those of clear pixels count for nothing and edges do not darken.
    """
    rows, row_shares = _taps(pixels.shape[0], height)
    columns, column_shares = _taps(pixels.shape[1], width)
    columns, column_shares = columns.T.copy(), column_shares.T.copy()
    result = np.empty((height, width, 4), np.uint8)
    step = max(_BAND * height // (pixels.shape[0] * pixels.shape[1]), 1)
    for top in range(0, height, step):
        band = slice(top, top + step)
        first, last = rows[band].min(), rows[band].max()
        # A plane for each channel: NumPy is slow along an axis of four.
        planes = pixels[first : last + 1].transpose(2, 0, 1).astype(np.float32, order="C")
        is_opaque = planes[3].min() == 255
        if not is_opaque:
            planes[:3] *= planes[3]
        planes = np.einsum("cytx,yt->cyx", planes.take(rows[band] - first, axis=1), row_shares[band])
        planes = np.einsum("cytx,tx->cyx", planes.take(columns, axis=2), column_shares)
        if not is_opaque:
            planes[:3] /= np.maximum(planes[3], 1e-6)
        planes += 0.5
        for channel, plane in enumerate(planes):
            result[band, :, channel] = plane
    return result


@lru_cache(maxsize=256)
def _taps(old: int, new: int) -> tuple[NDArray[np.intp], NDArray[np.float32]]:
    """Return, for each new pixel along an axis, the old ones that it covers and their shares of it."""
    edges = (np.arange(new + 1) * old / new)[:, None]
    count = int((np.ceil(edges[1:]) - np.floor(edges[:-1])).max())
    taps = edges[:-1].astype(np.intp) + np.arange(count)
    covered = np.maximum(np.minimum(taps + 1, edges[1:]) - np.maximum(taps, edges[:-1]), 0)
    return np.minimum(taps, old - 1), (covered * (new / old)).astype(np.float32)
