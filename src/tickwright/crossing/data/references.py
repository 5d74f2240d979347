"""The table of shared objects: in what order to build them, and how large they are when spelled out."""

import contextlib
import graphlib
import math
from typing import Any

import numpy as np

from tickwright.crossing.data import tags
from tickwright.crossing.names import DataError

MAX_ENTRIES = 500_000
_BYTES_PER_ITEM = 8


def plan(root: Any, table: list[Any], most: int) -> list[int]:
    """Return the entries that lead to no cycle, each after those that it refers to.

    A reference to one of them counts as all that it stands for, and more than `most` items raise `DataError`.
    The other entries have no size when spelled out, and count once.
    """
    if len(table) > MAX_ENTRIES:
        raise DataError(f"it has more than the limit of {MAX_ENTRIES:,} shared objects")
    surveys = [_survey(node) for node in (*table, root)]
    sorter = graphlib.TopologicalSorter({number: links for number, (_, links) in enumerate(surveys)})
    with contextlib.suppress(graphlib.CycleError):  # it still gives all that no cycle holds up
        sorter.prepare()
    sizes: dict[int, int] = {}

    def size_of(number: int) -> int:
        own, links = surveys[number]
        return min(own + sum(sizes.get(link, 0) for link in links), most + 1)

    while ready := sorter.get_ready():
        sizes |= {number: size_of(number) for number in ready}
        sorter.done(*ready)
    cyclic = sum(size_of(number) for number in range(len(table)) if number not in sizes)
    if size_of(len(table)) + cyclic > most:
        raise DataError(f"with its shared parts spelled out, it has more than the limit of {most:,} items")
    return [number for number in sizes if number != len(table)]


def _survey(root: Any) -> tuple[int, list[int]]:
    """Return the items of one entry, and the entries that it refers to."""
    size, links, nodes = 0, [], [root]
    for node in nodes:
        size += 1
        if type(node) is bytes or type(node) is str:
            size += len(node) // _BYTES_PER_ITEM
        elif type(node) is list:
            if node[0] == tags.REFERENCE:
                links.append(node[1])
            elif node[0] == tags.VIEW:
                size += abs(math.prod(map(int, node[5][1:]))) * np.dtype(node[1]).itemsize // _BYTES_PER_ITEM
            else:
                nodes += node[1:]
    return size, links
