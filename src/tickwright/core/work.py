"""Work that can be done at once, or a slice at a time.

It is a generator that yields an `Effort` before each piece. Slices are cut by these counts and never by a
clock, so they fall in the same places on any machine, whatever is cached.
"""

from collections.abc import Generator
from typing import TypeAlias, TypeVar

_T = TypeVar("_T")

Work: TypeAlias = Generator[object, None, _T]


class Effort(float):
    """What a piece of work costs. One is about as much as spawning a sprite."""


SLICE = Effort(60)
"""About two milliseconds of a slow processor."""
GLANCE = Effort(0.2)
ENTITY = Effort(1)
COMPONENT = Effort(2)
CALLBACK = Effort(4)
COLLIDER = Effort(5)
CLASS = Effort(8)
"""Finding or examining one of the game's classes."""

_SMALL_SLICES = 60
_LARGE_SLICE = 3 * SLICE


def finish(work: Work[_T]) -> _T:
    """Do all of some work now, and return its result."""
    try:
        while True:
            next(work)
    except StopIteration as end:
        result: _T = end.value
        return result


class Slicer:
    """Does some work in slices. Whatever is yielded that is not an `Effort` ends a slice.

    After the first sixty, slices are three times as large, so that a huge job does not take minutes.
    """

    def __init__(self, work: Work[None]) -> None:
        self.work = work
        self._owed = 0.0
        """The effort of the piece that comes next."""
        self._count = 0

    def advance(self) -> bool:
        """Do one slice, and tell whether there is more."""
        room = SLICE if self._count < _SMALL_SLICES else _LARGE_SLICE
        spent = self._owed
        for effort in self.work:
            self._owed = effort if isinstance(effort, Effort) else 0.0
            if not isinstance(effort, Effort) or (spent and spent + effort > room):
                self._count += bool(spent)
                return True
            spent += effort
        return False
