"""NumPy arrays as data: their bytes, compressed, as text."""

from __future__ import annotations

import base64
import math
import re
import zlib
from typing import Any

import numpy as np
from numpy.typing import NDArray

MAX_ARRAY_BYTES = 512 * 2**20
"""For all of a state's arrays and pictures together."""

_PIECE = 96 * 1024
"""Bytes that are turned into text at a time, so that another thread never waits long."""
_SIMPLE = re.compile(r"[<>|][biufcSUMm]\d{1,6}(\[\w{1,8}\])?")


def dtype_as_data(dtype: np.dtype[Any]) -> Any:
    """Return a type's code, or a record's fields by name. None if it holds objects or bare bytes."""
    if dtype.names is None:
        return dtype.str if _SIMPLE.fullmatch(dtype.str) else None
    fields = [[name, dtype_as_data(dtype[name].base), list(dtype[name].shape)] for name in dtype.names]
    return fields if all(field[1] for field in fields) else None


def dtype_from_data(data: Any) -> np.dtype[Any]:
    if isinstance(data, list) and data:
        return np.dtype([(name, dtype_from_data(inner), tuple(shape)) for name, inner, shape in data])
    if not (isinstance(data, str) and _SIMPLE.fullmatch(data)):
        raise ValueError(f"{data!r:.60} is not a type of number")
    return np.dtype(data)


def packed(array: NDArray[Any]) -> dict[str, Any]:
    described = dtype_as_data(array.dtype)
    raw = (
        np.ascontiguousarray(array.astype(dtype_from_data(described), copy=False)).reshape(-1).view(np.uint8)
    )
    squeezed = zlib.compress(raw.data, 1)
    pieces = [base64.b64encode(squeezed[at : at + _PIECE]).decode() for at in range(0, len(squeezed), _PIECE)]
    return {"dtype": described, "shape": list(array.shape), "bytes": pieces}


class Unpacker:
    """Makes arrays, within the limit."""

    def __init__(self) -> None:
        self._left = MAX_ARRAY_BYTES

    def room_for(self, shape: Any, item_size: int) -> int:
        """Count an array's bytes before it is made, and return them."""
        if not all(type(side) is int and 0 <= side <= MAX_ARRAY_BYTES for side in shape) or len(shape) > 32:
            raise ValueError(f"{shape!r:.60} is not the shape of an array")
        size: int = math.prod(shape) * item_size
        self._left -= max(size, math.prod(side or 1 for side in shape))
        if self._left < 0:
            raise ValueError(f"its arrays are larger than the limit of {MAX_ARRAY_BYTES >> 20} MB")
        return size

    def unpacked(self, data: dict[str, Any]) -> NDArray[Any]:
        dtype = dtype_from_data(data["dtype"])
        size = self.room_for(data["shape"], dtype.itemsize)
        squeezed = b"".join(base64.b64decode(piece, validate=True) for piece in data["bytes"])
        raw = zlib.decompressobj().decompress(squeezed, size + 1)
        if len(raw) != size:
            raise ValueError("an array has other bytes than its shape says")
        return np.frombuffer(raw, dtype).reshape(data["shape"]).copy()

    def view(self, base: NDArray[Any], data: dict[str, Any]) -> NDArray[Any]:
        """NumPy checks that a view stays inside the array that it is of."""
        dtype = dtype_from_data(data["dtype"])
        if type(base) is not np.ndarray or base.dtype.hasobject or not base.size or data["offset"] < 0:
            raise ValueError("an array is a view of something that is no array of numbers")
        self.room_for(data["shape"], dtype.itemsize)
        if not all(abs(stride) <= base.nbytes for stride in data["strides"]):
            raise ValueError("an array reaches outside the one that it is a view of")
        return np.ndarray(data["shape"], dtype, base, data["offset"], data["strides"])
