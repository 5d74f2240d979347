"""Polygons as square cells, each with the few edges that come near it, for the shader to measure against."""

from __future__ import annotations

from collections.abc import Mapping

import numpy as np
from numpy.typing import NDArray

from tickwright.renderers.figures import Outline
from tickwright.renderers.gpu.pipelines import PROBE
from tickwright.renderers.quads import Quads
from tickwright.renderers.rows import POLYGON

_CELL = 32
_LITTLE_WORK = 100_000  # pixels times edges; below this, cutting a polygon up costs more than it saves

Array = NDArray[np.float64]


class Edges:
    """The edges of one frame's polygons."""

    def __init__(self) -> None:
        self._parts: list[Array] = [np.zeros((0, 4))]
        self._count = 0

    def array(self) -> NDArray[np.float32]:
        """Return them all, as (n, 4)."""
        return np.concatenate(self._parts, dtype=np.float32)

    def cut(self, quads: Quads, extras: Mapping[int, object]) -> Quads:
        """Return the quads with each polygon replaced by its cells."""
        which = np.flatnonzero(quads.flags & POLYGON)
        if not len(which):
            return quads
        cells = []
        for key, (x, y, width, _, _, height) in zip(
            quads.reference[which].tolist(), quads.shape[:, which].T.tolist(), strict=True
        ):
            outline = extras[key]
            assert isinstance(outline, Outline)
            cells.append(self._cells(outline, x, y, width, height))
        counts = np.ones(len(quads), np.intp)
        counts[which] = [len(part) for part in cells]
        quads = quads[np.repeat(np.arange(len(quads)), counts)]
        which, table = np.flatnonzero(quads.flags & POLYGON), np.concatenate(cells).T
        quads.shape[:3, which], quads.shape[5, which] = table[:3], table[3]
        quads.source[:, which] = table[4:]
        return quads

    def _cells(self, outline: Outline, left: float, top: float, width: float, height: float) -> Array:
        """Return rows of x, y, width, height, first edge, edges, stroke, and whether the probe is inside."""
        points, stroke = outline.points, outline.stroke
        edges = np.concatenate([points, np.concatenate([points[1:], points[:1]])], axis=1)
        edges = edges if outline.closed else edges[:-1]
        if width * height * len(edges) < _LITTLE_WORK:
            corner = not stroke and (points.min(axis=0) < (left + 1, top + 1)).all()
            inside = corner and _inside(edges, np.array([left + PROBE[0]]), top + PROBE[1])[0]
            return np.array([[left, top, width, height, self._add(edges), len(edges), stroke, inside]])

        xs = np.arange(left, left + width, _CELL)
        widths = np.minimum(left + width - xs, _CELL)
        margin = stroke / 2 + 1
        lows, highs = np.minimum(edges[:, 1], edges[:, 3]), np.maximum(edges[:, 1], edges[:, 3])
        bands = []
        for y in np.arange(top, top + height, _CELL).tolist():
            band = edges[(highs > y - margin) & (lows < y + _CELL + margin)]
            near = _distances(band, xs + _CELL / 2, y + _CELL / 2) < _CELL * 0.71 + margin
            counts = near.sum(axis=1)
            cells = np.zeros((len(xs), 8))
            cells[:, 0], cells[:, 1], cells[:, 2], cells[:, 3] = xs, y, widths, min(top + height - y, _CELL)
            cells[:, 4] = self._add(band[near.nonzero()[1]]) + counts.cumsum() - counts
            cells[:, 5], cells[:, 6] = counts, stroke
            if not stroke:
                cells[:, 7] = _inside(band, xs + PROBE[0], y + PROBE[1])
            bands.append(cells[(counts > 0) | (cells[:, 7] > 0)])
        return np.concatenate(bands)

    def _add(self, edges: Array) -> int:
        self._parts.append(edges)
        self._count += len(edges)
        return self._count - len(edges)


def _distances(edges: Array, xs: Array, y: float) -> Array:
    x1, y1, x2, y2 = edges.T
    dx, dy, px, py = x2 - x1, y2 - y1, xs[:, None] - x1, y - y1
    share = np.clip((px * dx + py * dy) / np.maximum(dx * dx + dy * dy, 1e-12), 0, 1)
    distances: Array = np.hypot(px - share * dx, py - share * dy)
    return distances


def _inside(edges: Array, xs: Array, y: float) -> NDArray[np.intp]:
    x1, y1, x2, y2 = edges[(edges[:, 1] > y) != (edges[:, 3] > y)].T
    crossings = np.sort(x1 + (y - y1) * (x2 - x1) / (y2 - y1))
    return np.searchsorted(crossings, xs) & 1
