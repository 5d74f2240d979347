"""Counting the items of MessagePack without decoding it. One byte can decode to a list of 56."""

import re

_LEAVES = re.compile(
    rb"(?:[\x00-\x7f\xe0-\xff\x80\x90\xa0\xc0-\xc3]++|[\xcc\xd0].|[\xcd\xd1\xd4]..|\xd5...|[\xca\xce\xd2].{4}"
    rb"|\xd6.{5}|[\xcb\xcf\xd3].{8}|\xd7.{9}|\xd8.{17}|%s)*+"
    % b"|".join(b"%c.{%d}" % (0xA0 + size, size) for size in range(1, 32)),
    re.DOTALL,
)
"""A run of values whose first byte tells their size, and which hold no others."""

# By first byte: the width of the length that follows, and then the items, or the bytes, that this adds.
_CONTAINERS = {0xDC: (2, 1), 0xDD: (4, 1), 0xDE: (2, 2), 0xDF: (4, 2)}
_BLOBS = {0xC4: (1, 0), 0xC5: (2, 0), 0xC6: (4, 0), 0xC7: (1, 1), 0xC8: (2, 1), 0xC9: (4, 1)}
_BLOBS |= {0xD9: (1, 0), 0xDA: (2, 0), 0xDB: (4, 0)}


def count_items(data: bytes | bytearray | memoryview, most: int) -> int:
    """Return how many items a value, or the beginning of one, says it has. It stops once past `most`."""
    count, at, end = 1, 0, len(data)
    steps = 0
    while at < end and count <= most and steps < count:
        first = data[at]
        steps += 1
        if 0x80 < first < 0xA0 and first != 0x90:
            count += (first & 15) * (2 if first < 0x90 else 1)
            at += 1
        elif first in _CONTAINERS:
            width, each = _CONTAINERS[first]
            count += each * int.from_bytes(data[at + 1 : at + 1 + width])
            at += 1 + width
        elif first in _BLOBS:
            width, more = _BLOBS[first]
            at += 1 + width + more + int.from_bytes(data[at + 1 : at + 1 + width])
        else:
            run = _LEAVES.match(data, at)
            at = run.end() if run and run.end() > at else end
    return count
