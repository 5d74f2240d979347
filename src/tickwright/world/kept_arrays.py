"""A batch's array that game code has kept, as a saved state holds it: by what it shows, not by its values."""

from __future__ import annotations

from collections.abc import Callable
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tickwright.state.holds import fits
from tickwright.world.batch_array import BatchArray, _Link, _linked
from tickwright.world.component import Component
from tickwright.world.entity import world_of

_TRANSFORMS = ("positions", "rotations", "scales")


def describe_array(array: BatchArray) -> tuple[object, ...]:
    """Return the arguments of `array_from`. A view is given by steps of rows and of a row's items."""
    link = array._link
    assert link is not None
    values, (ids, rows) = link.values, link._ids
    row, item = values.strides[0] or 1, values.itemsize
    start = np.ndarray.view(array, np.ndarray).ctypes.data - values.ctypes.data if array.size else 0
    steps = tuple((down := int(each / row), (each - down * row) // item) for each in (start, *array.strides))
    ids = ids[rows].copy()
    ids.flags.writeable = False
    return link._world.scene, *link._source, ids, values.dtype.str, values.shape[1:], array.shape, steps


def array_from(
    count_bytes: Callable[[Any, int], object],
    scene: Any,
    owner: type[Component] | None,
    field: str,
    ids: NDArray[Any],
    dtype: str,
    row_shape: tuple[int, ...],
    shape: tuple[int, ...],
    steps: tuple[tuple[int, int], ...],
) -> BatchArray:
    """Return an array that finds its column when it is first used, after the restore."""
    is_source = fits(owner, type[Component]) or (owner is None and field in _TRANSFORMS)
    if not is_source or ids.dtype != np.int64 or ids.ndim != 1 or np.dtype(dtype).kind not in "biufO":
        raise ValueError("an array of a batch is of no column")
    count_bytes((len(ids), *row_shape), 8)
    count_bytes(shape, 8)
    link: Any = _Link.__new__(_Link)
    link._world, link._source, link._layout = world_of(scene), (owner, field), -1
    link._ids, link._live, link._start, link.column, link.rows = (ids, slice(None)), None, 0, None, None
    link.values = np.zeros((len(ids), *row_shape), dtype)
    flat, width = link.values.reshape(-1), int(np.prod(row_shape))
    start, *strides = (down * width + across for down, across in steps)
    reach = [(side - 1) * stride for side, stride in zip(shape, strides, strict=True)]
    lowest, highest = start + sum(min(each, 0) for each in reach), start + sum(max(each, 0) for each in reach)
    if all(shape) and not 0 <= lowest <= highest < len(flat):
        raise ValueError("an array of a batch reaches outside its entities")
    view = np.lib.stride_tricks.as_strided(flat[start:], shape, [each * flat.itemsize for each in strides])
    return _linked(view, link)
