"""A list of what has moved, so that physics need not look at every entity before each query."""

from tickwright.world.column import NO_ROWS, Rows, count_of


class Moves:
    """The rows whose position, rotation, scale or parent may have changed since the last `take`.

    An entity lists itself if it has a parent or a child, or was given to `watch_moves`; the others pay
    nothing. Code that writes into the world's columns of transforms itself calls `add_many`.
    """

    __slots__ = ("rows", "span")

    def __init__(self) -> None:
        self.rows: set[int] = set()
        self.span = NO_ROWS
        """Holds all the rows that were written as arrays, and those between them."""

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
