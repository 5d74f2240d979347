"""Which prepared picture each quad takes. Quads that look alike share one, so the cache is asked once."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from tickwright.frame.looks import ADDITIVE, NEAREST
from tickwright.renderers.cpu.copies import Ints
from tickwright.renderers.cpu.images import FLIPS, Images, Picture
from tickwright.renderers.quads import Quads
from tickwright.renderers.rows import KINDS

ALPHA = np.uint32(0xFF000000)
_MANY_TINTS = 512  # With more in one pass they are rounded, so that pictures can be shared.
# No level moves by more than 2. Faint ones stay as they are, since many added sprites sum their errors.
_ROUNDED = np.array([*range(64), *np.arange(65, 129) & ~1, *np.arange(130, 256) & ~3, 255, 255], np.uint8)
_MANY_FAINT = 2000  # So many translucent pictures take their opacity from a tint, which Qt draws faster,
_SMALL_PICTURE = 32 * 32  # if they have at most this many pixels.


def pictures_for(
    quads: Quads, sizes: Ints, images: Images
) -> tuple[list[Picture], Ints, NDArray[np.float64]]:
    """Return the distinct pictures, and for each quad its picture's index and its opacity.

    A size of 0 asks for the picture at its own. Quads that are not pictures get meaningless values.
    """
    numbers, opacities = np.zeros(len(quads), np.intp), np.ones(len(quads))
    is_picture = quads.flags & KINDS == 0
    if not (count := np.count_nonzero(is_picture)):
        return [], numbers, opacities
    which = slice(None) if count == len(quads) else np.flatnonzero(is_picture)
    flags, tints = quads.flags[which], quads.color[which]
    looks = np.empty((10, count), np.uint32)  # the texture, and then the fields of a `Look`
    signed = looks.view(np.int32)  # NumPy converts to these faster
    signed[0], signed[1:5], signed[5:7] = quads.reference[which], quads.source[:, which], sizes[:, which]
    looks[7] = flags & (FLIPS | NEAREST)
    if faint := np.count_nonzero(tints < ALPHA):
        # Qt applies opacity to a sum after it has been clamped, so added pictures carry theirs in the tint.
        carries = flags & ADDITIVE != 0
        if faint > _MANY_FAINT and _are_few(tints):
            carries |= np.maximum(looks[3] * looks[4], looks[5] * looks[6]) <= _SMALL_PICTURE
        opacities[which] = np.where(carries, 1, (tints >> 24) / 255)
        tints = np.where(carries, tints, tints | ALPHA)
    looks[8] = _shared(tints)
    looks[9] = 0 if quads.flash is None else _shared(np.where(quads.flash >> 24, quads.flash, 0)[which])
    firsts, numbers[which] = _distinct(looks)
    return images.get_all(quads.textures, looks[:, firsts].T.tolist()), numbers, opacities


def _are_few(colors: NDArray[np.uint32]) -> bool:
    if len(colors) <= _MANY_TINTS or colors.min() == colors.max():
        return True
    ordered = np.sort(colors)
    return bool(np.count_nonzero(ordered[1:] != ordered[:-1]) < _MANY_TINTS)


def _shared(colors: NDArray[np.uint32]) -> NDArray[np.uint32]:
    if _are_few(colors):
        return colors
    return _ROUNDED.take(np.ascontiguousarray(colors).view(np.uint8)).view(np.uint32)


def mixed(colors: NDArray[np.uint32], flashes: NDArray[np.uint32]) -> NDArray[np.uint32]:
    """Return colours that have gone toward their flashes as far as those are opaque, and keep their alpha."""
    own, toward = (
        np.ascontiguousarray(words).view(np.uint8).astype(np.uint32) for words in (colors, flashes)
    )
    amounts = (flashes >> 24).repeat(4)
    mixed = ((own * (255 - amounts) + toward * amounts + 127) // 255).astype(np.uint8).view(np.uint32)
    return mixed & ~ALPHA | colors & ALPHA


def _distinct(looks: NDArray[np.uint32]) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Return one index for each distinct column, and for each column which of those it equals."""
    varying = looks[(looks != looks[:, :1]).any(axis=1)]
    if not len(varying):
        return np.zeros(1, np.intp), np.zeros(looks.shape[1], np.intp)
    order = np.lexsort(varying)
    ordered = varying.take(order, axis=1)
    new = np.concatenate([[True], (ordered[:, 1:] != ordered[:, :-1]).any(axis=0)])
    numbers = np.empty_like(order)
    numbers[order] = new.cumsum() - 1
    return order[new], numbers
