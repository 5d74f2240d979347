"""A search that goes on from step to step."""

from __future__ import annotations

from typing import ClassVar, Generic, TypeVar

from tickwright.core.work import Work
from tickwright.routines.waits import wait_steps
from tickwright.state.declaration import DeclaredState, State

_T = TypeVar("_T")

UNIT = 20
"""A search yields after it has looked at this many cells."""
CELLS_PER_STEP = 400


class Search(Generic[_T]):
    """Its state is its question and how much work it has done. After a restore it does that work again."""

    declared_state: ClassVar[DeclaredState] = (State("spent"),)

    spent = 0
    result: _T
    """Set when `advance` returns True. The search is then thrown away."""
    _work: Work[_T] | None = None
    _worked = 0

    def advance(self, units: int) -> bool:
        """Do some more units of work, and tell whether it has finished."""
        if self._work is None or self._worked != self.spent:
            self._work = self._begin()
            for _ in range(self.spent):
                next(self._work)
        try:
            for _ in range(units):
                self._worked = self.spent = self.spent + 1
                next(self._work)
        except StopIteration as end:
            self.result = end.value
            return True
        return False

    def _begin(self) -> Work[_T]:
        raise NotImplementedError


def units_of(cells: int) -> int:
    return -(-cells // UNIT)


async def gradually(search: Search[_T], cells_per_step: int) -> _T:
    while not search.advance(units_of(cells_per_step)):
        await wait_steps(1)
    return search.result
