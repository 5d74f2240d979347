"""A list of what has moved, so that physics need not look at every entity before each query."""

from tickwright.core.vec2 import Vec2
from tickwright.world.column import NO_ROWS, Rows, count_of


class Moves:
    """The rows whose position, rotation, scale or parent may have changed since the last `take`.

    An entity lists itself if it has a parent or a child, or was given to `watch_moves`; the others pay
    nothing. Code that writes into the world's columns of transforms itself calls `add_many`.
    """

    __slots__ = ("rows", "span", "travels")

    def __init__(self) -> None:
        self.rows: set[int] = set()
        self.span = NO_ROWS
        """Holds all the rows that were written as arrays, and those between them."""
        self.travels: dict[int, tuple[float, float, float, float]] | None = None
        """By entity id, how far `Entity.move` has taken each since the last step, and to what x and y.

        It is None until the scene has physics, which tells by it what has travelled from what was placed."""

    def note_travel(self, number: int, x: float, y: float, dx: float, dy: float) -> None:
        """Hear that an entity is about to move on from (x, y)."""
        assert self.travels is not None
        across, down = self.take_travel(number, x, y) if number in self.travels else (0.0, 0.0)
        self.travels[number] = across + dx, down + dy, x + dx, y + dy

    def take_travel(self, number: int, x: float, y: float) -> Vec2:
        """Return the travel that brought an entity to (x, y). An axis that was set since then has none."""
        assert self.travels is not None
        across, down, end_x, end_y = self.travels.pop(number)
        return Vec2(across if x == end_x else 0.0, down if y == end_y else 0.0)

    def add_many(self, rows: Rows) -> None:
        if count_of(rows):
            start, stop = (rows.start, rows.stop) if isinstance(rows, slice) else (rows.min(), rows.max() + 1)
            if self.span is not NO_ROWS:
                start, stop = min(start, self.span.start), max(stop, self.span.stop)
            self.span = slice(start, stop)

    def renumber(self, used: int) -> None:
        """Hear that the table was repacked, after which any row may be one that was listed."""
        if self.rows or self.span is not NO_ROWS:
            self.rows, self.span = set(), slice(0, used)

    def take(self) -> tuple[set[int], slice]:
        """Return `rows` and `span`, and start again with none."""
        taken = self.rows, self.span
        self.rows, self.span = set(), NO_ROWS
        return taken
