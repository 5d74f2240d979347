"""Covering the marked cells of a chunk with few rectangles."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray

from tickwright.maps.tiled.model import CellRect


def merge_cells(marked: NDArray[np.bool_], across: bool = True, down: bool = True) -> list[CellRect]:
    """Return rectangles (x, y, width, height) that cover each marked cell once.

    Rows are joined first, so that a floor is one piece. `across` and `down` allow joining that way.
    """
    done: list[CellRect] = []
    growing: dict[tuple[int, int], int] = {}
    rows = [int.from_bytes(row, "little") for row in np.packbits(marked, axis=1, bitorder="little").tolist()]
    for y, bits in enumerate([*rows, 0]):
        grown = {}
        while bits:
            x = (bits & -bits).bit_length() - 1
            run = bits >> x
            width = (~run & (run + 1)).bit_length() - 1 if across else 1
            bits ^= ((1 << width) - 1) << x
            grown[x, width] = growing.pop((x, width), y) if down else y
        done += [(x, top, width, y - top) for (x, width), top in growing.items()]
        growing = grown
    return done
