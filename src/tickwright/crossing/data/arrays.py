"""NumPy arrays as plain parts, with their layout: a sum adds in the order of memory, and views share it."""

import math
import re
from collections.abc import Iterator
from typing import Any, NamedTuple

import numpy as np
from numpy.lib.array_utils import byte_bounds

from tickwright.crossing.names import DataError

PLAIN_DTYPE = re.compile(r"[<>|][biufcSU][1-9]\d{0,5}")


class Block(NamedTuple):
    """Arrays that lie in one piece of memory, each with its offset and strides."""

    size: int
    views: list[tuple[Any, int, tuple[int, ...]]]
    buffer: bytearray | None = None
    """The memory itself, if the value holds that too."""

    @property
    def is_plain(self) -> bool:
        """Whether it is one array as `np.array` makes them."""
        flags = self.views[0][0].flags
        return self.buffer is None and len(self.views) == 1 and flags.c_contiguous and flags.writeable

    def memory(self) -> bytes:
        """Return the arrays' bytes, with zeros for whatever lies between them."""
        memory = bytearray(self.size)
        for array, offset, strides in self.views:
            np.ndarray(array.shape, array.dtype, memory, offset, strides)[...] = array
        return bytes(memory)


def blocks_of(arrays: list[Any], buffers: list[bytearray]) -> Iterator[Block]:
    """Group arrays by the memory that they share, in the order of their first ones. None may be empty."""
    everything = [*arrays, *(np.frombuffer(buffer, np.uint8) for buffer in buffers)]
    groups: list[list[int]] = []
    end = 0
    for (low, high), index in sorted((byte_bounds(array), index) for index, array in enumerate(everything)):
        if low >= end:
            groups.append([])
        groups[-1].append(index)
        end = max(end, high)
    for group in sorted(groups, key=min):
        if members := [arrays[index] for index in group if index < len(arrays)]:
            yield _block(members, buffers[max(group) - len(arrays)] if len(members) < len(group) else None)


def _block(arrays: list[Any], buffer: bytearray | None) -> Block:
    if buffer is not None:
        start, end = byte_bounds(np.frombuffer(buffer, np.uint8))
    elif len(arrays) > 1:
        lows, highs = zip(*map(byte_bounds, arrays), strict=True)
        start, end = min(lows), max(highs)
        start -= start % max(array.dtype.alignment for array in arrays)
    else:
        array = arrays[0]
        strides = _narrowed_strides(array)
        low, high = _extent(array.shape, strides, array.itemsize)
        return Block(high - low, [(array, -low, strides)])
    return Block(end - start, [(array, array.ctypes.data - start, array.strides) for array in arrays], buffer)


def _narrowed_strides(array: Any) -> tuple[int, ...]:
    """Close each gap to one item, so that a column of a large table does not take the table's room."""
    strides = list(array.strides)
    old = new = reach = array.itemsize
    for axis in sorted(range(array.ndim), key=lambda axis: abs(strides[axis])):
        step, count = abs(strides[axis]), array.shape[axis]
        if count > 1 and step:
            if step < reach:  # windows that overlap
                return tuple(array.strides)
            new += 0 if step == old else array.itemsize
            strides[axis] = new if strides[axis] > 0 else -new
            old, new, reach = step * count, new * count, reach + step * (count - 1)
    return tuple(strides)


def _extent(shape: Any, strides: Any, itemsize: int) -> tuple[int, int]:
    """Return where an array's memory begins and ends, counted from its first item."""
    spans = [(count - 1) * stride for count, stride in zip(shape, strides, strict=True)]
    return sum(span for span in spans if span < 0), sum(span for span in spans if span > 0) + itemsize


def read_array(parts: list[Any]) -> Any:
    """Return an array that has memory of its own."""
    dtype, data, *shape = parts
    if type(data) is not bytes or math.prod(shape) * _itemsize(dtype, shape) != len(data):
        raise DataError("the data is damaged: an array's shape does not match its size")
    return np.frombuffer(data, dtype).reshape(shape).copy()


def read_view(dtype: str, memory: object, offset: int, is_writable: bool, shape: Any, strides: Any) -> Any:
    """Return an array that lies in a bytearray."""
    itemsize = _itemsize(dtype, shape)
    low, high = _extent(shape, map(int, strides), itemsize)
    if type(memory) is not bytearray or not 0 <= offset + low < offset + high <= len(memory):
        raise DataError("the data is damaged: an array lies outside its memory")
    array = np.ndarray(shape, dtype, np.frombuffer(memory, np.uint8), offset, strides)
    array.flags.writeable = is_writable
    return array


def _itemsize(dtype: str, shape: Any) -> int:
    if not PLAIN_DTYPE.fullmatch(dtype) or any(type(side) is not int or side < 0 for side in shape):
        raise DataError("the data is damaged: an array has a bad type or shape")
    return np.dtype(dtype).itemsize
