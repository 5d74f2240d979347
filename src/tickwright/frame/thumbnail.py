"""The small picture that a save slot shows."""

import numpy as np
from numpy.typing import NDArray

THUMBNAIL_SHAPE = (90, 160, 3)
_SAMPLES = 3
"""Along each side of a thumbnail's pixel."""


def thumbnail_of(picture: NDArray[np.uint8]) -> NDArray[np.uint8]:
    """Return as much of a picture's middle as has the proportions of a thumbnail, at that size."""
    height, width, _ = THUMBNAIL_SHAPE
    scale = min(picture.shape[0] / height, picture.shape[1] / width)
    rows, columns = (
        (whole / 2 + ((np.arange(side * _SAMPLES) + 0.5) / _SAMPLES - side / 2) * scale).astype(np.intp)
        for whole, side in zip(picture.shape, (height, width), strict=False)
    )
    samples = picture.take(rows, 0).take(columns, 1)[..., :3].astype(np.uint16)
    total = sum(samples[y::_SAMPLES, x::_SAMPLES] for y in range(_SAMPLES) for x in range(_SAMPLES))
    return np.asarray(total // (_SAMPLES * _SAMPLES), np.uint8)
