"""A look is the packed record of how one sprite is drawn. Its flags also serve all else that is drawn."""

from typing import TypeAlias

import numpy as np
from numpy.typing import NDArray

# Plain ints, not an IntFlag: they are combined for every draw call.
FLIP_X = 1  # Mirror the picture within its rectangle. The pivot stays where it is.
FLIP_Y = 2
TRANSPOSE = 4  # Swap the picture's axes before the flips, as Tiled does. `size` is the size afterwards.
ADDITIVE = 8  # Add to what lies beneath.
UNLIT = 16  # Ignore the scene's ambient light and lights: for skies, flames and labels.
SCREEN = 32  # In screen units, not through the camera. Unlit, and above all of the scene's world.
Y_SORT = 64  # Within the layer, lower on the y axis is in front.
HIDDEN = 128  # Not drawn.
NEAREST = 256  # Choose the filter, whatever the texture and the packet say.
LINEAR = 512
MULTIPLY = 1024  # Multiply what lies beneath by the colour, as far as it is opaque. Never lit.

LOOK = np.dtype(
    [
        ("texture", "<u4"),  # `Texture.id`, or 0 for a plain rectangle in the tint
        ("source", "<u2", 4),  # x, y, width, height in texels; a width of 0 means the whole texture
        ("size", "<f4", 2),  # width and height in units, before scaling
        ("pivot", "<f4", 2),  # the point at the position: (0, 0) is top left, (0.5, 0.5) the middle
        ("tint", "u1", 4),  # RGBA with straight alpha; it multiplies the texture
        ("layer", "<i4"),
        ("flags", "<u4"),
    ]
)

Looks: TypeAlias = NDArray[np.void]

RAW_LOOK = np.dtype((np.void, LOOK.itemsize))
"""A look as plain bytes, which NumPy copies at once and not field by field."""


def new_looks(count: int) -> Looks:
    """Return looks that are white, centred, untextured and of no size."""
    looks = np.zeros(count, LOOK)
    looks["pivot"] = 0.5
    looks["tint"] = 255
    return looks


def copy_looks(looks: Looks, rows: slice | NDArray[np.intp] = slice(None)) -> Looks:
    """Return a read-only copy of some rows."""
    raw = looks.view(RAW_LOOK)
    copy = (raw[rows].copy() if isinstance(rows, slice) else raw.take(rows)).view(LOOK)
    copy.flags.writeable = False
    return copy
