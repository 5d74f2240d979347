"""Quads as the card's instances, and their division into draw calls."""

from __future__ import annotations

from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from tickwright.frame import looks
from tickwright.renderers import rows
from tickwright.renderers.gpu import pipelines
from tickwright.renderers.gpu.atlas import CUT_OUT, OPAQUE, Atlas
from tickwright.renderers.gpu.pipelines import BLEND, EXTRAS, HOLES, INSTANCE_WORDS, LIGHT, OWN_SHEET
from tickwright.renderers.quads import Quads

_FEW_CALLS = 32
_WORTH_A_CALL = 40_000  # pixels; past the few calls, smaller stretches join and share a wider pipeline


class Call(NamedTuple):
    """Some instances that are drawn together. A sheet below 0 stands for the chunk in row `first`.

    `program` is one of the frame's `Materials.in_use`, counted from 1, or 0 for the engine's own shader.
    """

    needs: int
    sheet: int
    first: int
    end: int
    program: int = 0


def batch(
    quads: Quads, atlas: Atlas, lit: bool, programs: NDArray[np.intp] | None = None
) -> tuple[NDArray[np.float32], list[Call]]:
    """Return the instances of some quads, and the calls that draw them in order.

    `programs` has each quad's `Call.program`.
    """
    flags, count = quads.flags, len(quads)
    fields = np.empty((INSTANCE_WORDS, count), np.float32)
    if not count:
        return fields.T, []
    fields[:6], fields[6:10] = quads.shape, quads.source
    words = fields.view(np.uint32)
    words[10], words[11] = quads.color, flags

    pictures, sharp = flags & rows.KINDS == 0, flags & looks.NEAREST != 0
    needs = np.where(sharp, pipelines.NEAREST, pipelines.LINEAR)
    sheets = np.zeros(count, np.int64)
    if pictures.any():
        facts = [(*atlas.slot(texture), texture.width * texture.height) for texture in quads.textures]
        slots = np.array([*facts, (0, 0, 0, 0, OPAQUE, 0)]).T
        if len(facts) == 1 and pictures.all():
            sheets[:], pages, x, y, alpha, texels = slots[:, :1]
        else:
            sheets, pages, x, y, alpha, texels = slots.take(np.where(pictures, quads.reference, -1), axis=1)
        fields[6] += x
        fields[7] += y
        words[11] |= pages.astype(np.uint32) << 24
        needs |= np.where(alpha == OPAQUE, 0, np.where(sharp & (alpha == CUT_OUT), HOLES, BLEND))
        # On a quad that is shrunk very much, a sample can stray past the texture's rim.
        _, _, ux, uy, vx, vy = quads.shape
        shorter = np.minimum(np.abs(ux) + np.abs(uy), np.abs(vx) + np.abs(vy))
        shrunk = shorter * 32 < quads.source[2:].max(axis=0)
        part = quads.source[2] * quads.source[3] != texels
        needs[shrunk | part | (quads.color != 0xFFFFFFFF) | (flags & looks.ADDITIVE != 0)] |= EXTRAS
        if sheets.any():
            needs[sheets > 0] |= OWN_SHEET
            needs[(sheets > 0) & (pages > 0)] |= pipelines.PIECES | EXTRAS
    if not pictures.all():
        needs[flags & rows.SOLID != 0] = pipelines.SOLID | EXTRAS
        needs[flags & rows.BOX != 0] = pipelines.BOX | BLEND | EXTRAS
        needs[flags & rows.POLYGON != 0] = pipelines.POLYGON | BLEND | EXTRAS
        chunks = np.flatnonzero(flags & rows.CHUNK)
        sheets[chunks] = -1 - chunks
    needs[(quads.color < 0xFF000000) | (flags & looks.ADDITIVE != 0)] |= BLEND
    if lit:
        needs[flags & looks.UNLIT == 0] |= LIGHT
    if quads.flash is not None and len(flashing := np.flatnonzero(quads.flash)):
        needs[flashing[0] : flashing[-1] + 1] |= pipelines.FLASH
    splits = sheets[1:] != sheets[:-1]  # where no pipeline could serve both sides
    if programs is not None:
        needs[programs > 0] = BLEND
        splits |= programs[1:] != programs[:-1]
    if (multiplied := flags & looks.MULTIPLY != 0).any():
        needs[multiplied] |= BLEND | pipelines.MULTIPLY
        splits |= multiplied[1:] != multiplied[:-1]

    starts = np.flatnonzero(np.concatenate([[True], (needs[1:] != needs[:-1]) | splits]))
    if len(starts) > _FEW_CALLS:
        _, _, ux, uy, vx, vy = quads.shape
        large = np.add.reduceat(np.abs(ux * vy - uy * vx), starts) > _WORTH_A_CALL
        apart = large[1:] | large[:-1] | splits[starts[1:] - 1]
        starts = starts[np.concatenate([[True], apart])]
    joined = np.bitwise_or.reduceat(needs, starts).tolist()
    firsts = starts.tolist()
    used = [0] * len(firsts) if programs is None else programs[starts].tolist()
    calls = map(Call, joined, sheets[starts].tolist(), firsts, [*firsts[1:], count], used)
    return fields.T.copy(), list(calls)
