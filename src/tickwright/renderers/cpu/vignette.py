"""The vignette, as a translucent picture to lay on a view."""

import numpy as np

from tickwright.frame.effects import Vignette
from tickwright.renderers.cpu.images import Picture, picture_of
from tickwright.renderers.renderer import premultiply


def vignette_picture(vignette: Vignette, width: int, height: int) -> Picture:
    """Return the vignette's colour, as opaque as its formula says. One quarter is computed, and mirrored."""
    across, down = (
        ((np.arange((side + 1) // 2, dtype=np.float32) + 0.5) / side - 0.5) ** 2 * 2
        for side in (width, height)
    )
    past = (np.sqrt(across + down[:, None]) - vignette.radius) / max(vignette.softness, 1e-6)
    past = past.clip(0, 1, out=past)
    amounts = past * past * (3 - 2 * past) * (vignette.strength * vignette.color[3]) + 0.5

    shades = np.empty((256, 4), np.uint8)
    shades[:, :3], shades[:, 3] = vignette.color[:3], np.arange(256)
    quarter = premultiply(shades).view(np.uint32)[:, 0].take(amounts.astype(np.intp), mode="clip")
    words = np.empty((height, width), np.uint32)
    for corner in (words, words[::-1], words[:, ::-1], words[::-1, ::-1]):
        corner[: len(down), : len(across)] = quarter
    return picture_of(words[..., None].view(np.uint8))
