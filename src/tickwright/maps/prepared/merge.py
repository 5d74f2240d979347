"""Covering marked cells with few rectangles."""

from __future__ import annotations

import numpy as np
from numpy.typing import NDArray


def merge_cells(marked: NDArray[np.bool_], across: bool = True, down: bool = True) -> NDArray[np.int32]:
    """Return rows of (x, y, width, height), from left to right, that cover each marked cell once.

    Rows are joined first, so that a floor is one piece. `across` and `down` allow joining that way.
    """
    if across:
        padded = np.zeros((len(marked), marked.shape[1] + 2), bool)
        padded[:, 1:-1] = marked
        rows, edges = (padded[:, 1:] != padded[:, :-1]).nonzero()
        y, x, width = rows[::2], edges[::2], edges[1::2] - edges[::2]
    else:
        y, x = marked.nonzero()
        width = np.ones_like(x)
    order = np.lexsort((y, width, x))
    x, y, width = x[order], y[order], width[order]
    is_top = np.ones(len(x), bool)
    if down:
        is_top[1:] = (x[1:] != x[:-1]) | (width[1:] != width[:-1]) | (y[1:] != y[:-1] + 1)
    tops = is_top.nonzero()[0]
    return np.column_stack((x[tops], y[tops], width[tops], np.diff(tops, append=len(x)))).astype(np.int32)
