"""Telling numbers from arrays, and taking arrays through a kernel."""

from collections.abc import Callable
from typing import Any, TypeAlias

import numpy as np
from numpy.typing import NDArray

Floats: TypeAlias = NDArray[np.float64]

_BLOCK = 8192
"""So many elements go through a kernel at once, which keeps its temporary arrays in the cache."""
FEW = 12
"""Up to so many elements are quicker one by one."""


def apply(of_numbers: Callable[..., float], of_arrays: Callable[..., Floats], *given: Any) -> Any:
    """Call the one function with floats, or the other with flat float64 arrays of one length."""
    if all(isinstance(value, int | float) for value in given):
        return of_numbers(*map(float, given))
    arrays = [_floats(value) for value in given]
    if len(arrays) == 2 and arrays[0].shape != arrays[1].shape:
        arrays = list(np.broadcast_arrays(*arrays))
    shape, size = arrays[0].shape, arrays[0].size
    if not shape:
        return of_numbers(*map(float, arrays))
    flat = [array.reshape(-1) for array in arrays]
    if size <= FEW:
        try:
            return np.array(list(map(of_numbers, *(array.tolist() for array in flat)))).reshape(shape)
        except (ValueError, OverflowError):
            pass  # an array gets NaN or infinity instead
    with np.errstate(all="ignore"):
        blocks = [of_arrays(*(array[at : at + _BLOCK] for array in flat)) for at in range(0, size, _BLOCK)]
    return (blocks[0] if len(blocks) == 1 else np.concatenate(blocks)).reshape(shape)


def _floats(value: Any) -> Floats:
    array = np.asarray(value)
    if array.dtype.kind == "O" and all(hasattr(item, "__float__") for item in array.flat):
        return array.astype(np.float64)
    if array.dtype.kind not in "biuf":
        what = f"an array of {array.dtype}" if array.ndim else type(value).__name__
        raise TypeError(f"must be a real number or an array of them, not {what}")
    return array.astype(np.float64, copy=False)


def plain_nans(values: Floats) -> Floats:
    """Give every NaN the same bits, since processors disagree about the sign of one that they make."""
    values[np.isnan(values)] = np.nan
    return values
