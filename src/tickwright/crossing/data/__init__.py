"""Data as bytes, for the window's process and for recordings. Unlike pickle, reading it runs no foreign code.

The bytes are MessagePack, laid out as `tags.py` says. An object that a value holds twice comes back as one
object, and arrays keep their layout and the memory that they share.
"""

import contextlib
from collections.abc import Sequence
from typing import Any

import msgspec

from tickwright.crossing.data import tags
from tickwright.crossing.data.reader import Reader
from tickwright.crossing.data.tags import MAX_DEPTH as MAX_DEPTH
from tickwright.crossing.data.writer import Writer
from tickwright.crossing.items import count_items
from tickwright.crossing.names import DataError, Names, NotDataError

MAX_BYTES = 64 * 1024 * 1024
MAX_ITEMS = 2_000_000
READ_ALLOWANCE = 4
"""Tags, class names and field names count as items in reading, and not in writing."""
_ITEMS_OF_A_GIVEN_GRAPH = 2048
"""A path of three nodes leads to its whole graph, which would take long to write after each search."""

WHAT_IS_DATA = (
    "Data is None, numbers, text, bytes, paths, dates, enums, NumPy arrays, "
    "and lists, tuples, sets, dicts, dataclasses and NamedTuples of those."
)


def encode(value: object, names: Names, given: Sequence[object] = ()) -> bytes:
    """Return `value` as bytes, or raise `NotDataError`, which says what part of it is not data.

    `given` lists objects of which the reader has twins. Those in the value are also written by their places.
    """
    writer = _writer(names, given)
    tree = writer.tree_of(value)
    if writer.has_used_given:
        tree = [tags.EITHER, tree, _writer(names).tree_of(value, writer.items + _ITEMS_OF_A_GIVEN_GRAPH)]
    data = msgspec.msgpack.encode(tree)
    if excess := _excess(data):
        raise NotDataError(f"the value {excess}")
    return data


def decode(data: bytes | bytearray | memoryview, names: Names, given: Sequence[object] = ()) -> Any:
    """Return the value that `encode` wrote. Whatever else the bytes hold raises `DataError`.

    It holds the twins from `given`, if they are equal to what the writer had, and otherwise copies.
    """
    if excess := _excess(data):
        raise DataError(f"the data {excess}")
    most = MAX_ITEMS * READ_ALLOWANCE
    try:
        tree = msgspec.msgpack.decode(data)
        if tags.tag_of(tree) == tags.EITHER:
            _, with_places, tree = tree
            with contextlib.suppress(DataError, NotDataError):
                value = Reader(names, most, given).value_of(with_places)
                if msgspec.msgpack.encode(_writer(names).tree_of(value)) == msgspec.msgpack.encode(tree):
                    return value
        return Reader(names, most).value_of(tree)
    except DataError:
        raise
    except Exception as error:
        raise DataError(f"the data is damaged: {str(error)[:200]}") from error


def _writer(names: Names, given: Sequence[object] = ()) -> Writer:
    return Writer(names, MAX_ITEMS, MAX_ITEMS * READ_ALLOWANCE, MAX_BYTES, given)


def _excess(data: bytes | bytearray | memoryview) -> str:
    most = MAX_ITEMS * READ_ALLOWANCE
    if len(data) > MAX_BYTES:
        return f"takes {len(data):,} bytes, and the limit is {MAX_BYTES:,}"
    if len(data) > most and count_items(data, most) > most:
        return f"has more than {MAX_ITEMS:,} items"
    return ""
