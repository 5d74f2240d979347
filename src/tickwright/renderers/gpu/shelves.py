"""Finding room for rectangles on square pages, and taking it back."""

from __future__ import annotations

from bisect import bisect
from dataclasses import dataclass
from typing import NamedTuple


class Gaps:
    """The free stretches of one length."""

    def __init__(self, length: int) -> None:
        self._length = length
        self._free = [(0, length)]

    @property
    def is_unused(self) -> bool:
        """Whether all of it is free."""
        return self._free == [(0, self._length)]

    def take(self, length: int) -> int | None:
        """Return the start of the first stretch that is long enough, or None."""
        for i, (start, end) in enumerate(self._free):
            if end - start >= length:
                self._free[i : i + 1] = [(start + length, end)] if end - start > length else []
                return start
        return None

    def give(self, start: int, length: int) -> None:
        """Free a stretch, joining it to its neighbours."""
        end = start + length
        low = high = bisect(self._free, (start, end))
        if low and self._free[low - 1][1] == start:
            low -= 1
            start = self._free[low][0]
        if high < len(self._free) and self._free[high][0] == end:
            end = self._free[high][1]
            high += 1
        self._free[low:high] = [(start, end)]


@dataclass(slots=True, eq=False)
class Shelf:
    """A band across a page, for rectangles of about one height."""

    page: int
    y: int
    height: int
    gaps: Gaps


class Room(NamedTuple):
    """Where a rectangle lies."""

    shelf: Shelf
    x: int
    width: int


class Shelves:
    """Room on at most `most` pages, each `side` long and wide."""

    def __init__(self, side: int, most: int) -> None:
        self.pages: list[Gaps] = []
        self._side = side
        self._most = most
        self._shelves: dict[int, list[Shelf]] = {}

    def take(self, width: int, height: int) -> Room | None:
        """Return room for a rectangle that is no larger than a page, or None when all pages are full."""
        step = max(1 << max(height.bit_length() - 3, 0), 4)
        height = min(-(-height // step) * step, self._side)
        shelves = self._shelves.setdefault(height, [])
        for shelf in shelves:
            if (x := shelf.gaps.take(width)) is not None:
                return Room(shelf, x, width)
        for page in range(self._most):
            if page == len(self.pages):
                self.pages.append(Gaps(self._side))
            if (y := self.pages[page].take(height)) is not None:
                shelves.append(Shelf(page, y, height, Gaps(self._side)))
                shelves[-1].gaps.take(width)
                return Room(shelves[-1], 0, width)
        return None

    def give(self, room: Room) -> None:
        """Free a room, and with the last one its shelf and any empty pages at the end."""
        shelf = room.shelf
        shelf.gaps.give(room.x, room.width)
        if shelf.gaps.is_unused:
            self._shelves[shelf.height].remove(shelf)
            self.pages[shelf.page].give(shelf.y, shelf.height)
            while self.pages and self.pages[-1].is_unused:
                self.pages.pop()
