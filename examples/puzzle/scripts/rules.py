"""The rules, as values that know nothing of the engine. A game is a level and a list of moves."""

from dataclasses import dataclass, replace
from typing import Self

Cell = tuple[int, int]
MOVES = {"Up": (0, -1), "Down": (0, 1), "Left": (-1, 0), "Right": (1, 0)}


@dataclass(frozen=True)
class Level:
    """`plan` has # for a hedge, . for grass, @ for the hedgehog, p for a pot, x for a spot and P for both."""

    name: str
    par: int
    plan: str

    def cells(self, marks: str) -> tuple[Cell, ...]:
        rows = enumerate(self.plan.split())
        return tuple((x, y) for y, row in rows for x, mark in enumerate(row) if mark in marks)


@dataclass(frozen=True)
class Board:
    grass: frozenset[Cell]
    spots: frozenset[Cell]
    pots: tuple[Cell, ...]
    hedgehog: Cell

    @classmethod
    def of(cls, level: Level) -> Self:
        grass, spots = frozenset(level.cells(".@pxP")), frozenset(level.cells("xP"))
        return cls(grass, spots, level.cells("pP"), level.cells("@")[0])

    @property
    def is_solved(self) -> bool:
        return self.spots == set(self.pots)

    def after(self, move: str) -> Self | None:
        """Return the board after a move, or None if the way is blocked."""
        (x, y), (dx, dy) = self.hedgehog, MOVES[move]
        near, far = (x + dx, y + dy), (x + 2 * dx, y + 2 * dy)
        if near not in self.grass or (near in self.pots and (far not in self.grass or far in self.pots)):
            return None
        return replace(self, hedgehog=near, pots=tuple(far if pot == near else pot for pot in self.pots))
