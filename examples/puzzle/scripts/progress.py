"""The saved game. It holds the moves and not the board, so that undo still works after coming back."""

from dataclasses import asdict, dataclass, field
from typing import Self

from levels import LEVELS
from rules import MOVES, Board

import tickwright as tw


@dataclass
class Progress:
    level: int = 0
    moves: list[str] = field(default_factory=list)
    scores: list[int] = field(default_factory=list)
    """How many moves each finished garden took."""

    @classmethod
    def load(cls, storage: tw.Storage) -> Self:
        """Read the save. One that does not fit these levels starts a new game."""
        match storage.load("progress"):
            case {"level": int(level), "moves": [*moves], "scores": [*scores]} if level == len(scores) <= len(
                LEVELS
            ) and all(isinstance(score, int) for score in scores):
                return cls(level, [str(move) for move in moves], scores)
        return cls()

    def save(self, storage: tw.Storage) -> None:
        storage.save("progress", asdict(self))

    def replay(self) -> Board:
        """Return the board that the moves lead to, and forget any that cannot be made."""
        board = Board.of(LEVELS[self.level])
        for count, move in enumerate(self.moves):
            if move not in MOVES or (after := board.after(move)) is None:
                del self.moves[count:]
                break
            board = after
        return board
