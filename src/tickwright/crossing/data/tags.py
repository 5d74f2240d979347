"""The layout of data. Recordings hold these numbers: add to them, never change them.

None, booleans, 64-bit integers, floats, text and bytes stand for themselves. Everything else is an array
whose first item is a tag, and whose other items are its parts.
"""

from typing import Any

MAX_DEPTH = 64
MAX_INT_BYTES = 4096

LIST, TUPLE, SET, FROZENSET, VEC2, COLOR, RECT = range(7)
DICT, RECORD, ENUM, ARRAY, NUMPY_SCALAR, BIG_INT, RAW_TEXT, PATH, BYTEARRAY = range(7, 16)
COMPLEX, RANGE, FRACTION, DECIMAL, TIMEDELTA, DATE, TIME, DATETIME = range(16, 24)

GRAPH = 24
"""Only at the top: the value, and then a table of the mutable objects that are shared or lie deep."""
REFERENCE = 25
"""The number of an entry in that table."""
VIEW = 26
"""An array: its type, the number of the bytearray that it lies in, offset, is writable, shape, strides."""
SAME = 27
"""A number, and an immutable object in full. All that have this number are one object."""
GIVEN = 28
"""The place of an object among those that the reader is given."""
EITHER = 29
"""Only at the very top: the value with `GIVEN` parts, and then the value in full."""


def tag_of(node: Any) -> int | None:
    """Return the tag of a part of the tree, if it has one."""
    return node[0] if type(node) is list and node and type(node[0]) is int else None
