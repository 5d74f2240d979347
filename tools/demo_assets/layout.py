"""A level as cells and things, and the words for laying one out. Places are in cells, and y points down."""

from dataclasses import dataclass

from tools.demo_assets.sky import Hour

SIZE = 16
Cell = tuple[int, int]


@dataclass(frozen=True)
class Ground:
    """A solid cell. `left` and `right` are how far its surface lies below its top, in pixels."""

    is_stone: bool = False
    left: int = 0
    right: int = 0


@dataclass(frozen=True)
class Thing:
    """A picture that stands with the middle of its foot at (x, y), or a box with its top left there."""

    kind: str
    x: float
    y: float
    size: tuple[float, float] | None = None


class Layout:
    def __init__(self, name: str, width: int, height: int, hour: Hour) -> None:
        self.name, self.width, self.height, self.hour = name, width, height, hour
        self.ground: dict[Cell, Ground] = {}
        self.walls: dict[Cell, Ground] = {}
        self.planks: dict[Cell, str] = {}
        self.unlit: dict[Cell, str] = {}
        self.things: list[Thing] = []
        self.route: list[tuple[str, float, float]] = []
        self._floor: dict[int, int] = {}

    def land(self, first: int, last: int, row: int, stone: bool = False) -> None:
        """Fill columns from a row to the bottom."""
        self.block(first, last, row, self.height - 1, stone)
        self._floor |= dict.fromkeys(range(first, last + 1), row)

    def block(self, first: int, last: int, top: int, bottom: int, stone: bool = False) -> None:
        self.ground |= {(x, y): Ground(stone) for x in range(first, last + 1) for y in range(top, bottom + 1)}

    def wall(self, first: int, last: int, top: int, bottom: int, stone: bool = False) -> None:
        """Put up a wall behind the play, for light and shadow to fall on."""
        self.walls |= {(x, y): Ground(stone) for x in range(first, last + 1) for y in range(top, bottom + 1)}

    def slope(self, first: int, last: int, start: int, end: int) -> None:
        """Join two heights, by a whole or a half cell in each column."""
        rise = (end - start) * SIZE // (last - first + 1)
        for x in range(first, last + 1):
            left = start * SIZE + (x - first) * rise
            row = min(left, left + rise) // SIZE
            self.land(x, x, row + 1)
            self.ground[x, row] = Ground(False, left - row * SIZE, left + rise - row * SIZE)

    def water(self, first: int, last: int, row: int) -> None:
        for x in range(first, last + 1):
            self.unlit |= {(x, y): "deep" if y > row else "waves" for y in range(row, self.height)}
        self.things.append(Thing("Water", first, row + 0.6, (last - first + 1, self.height - row - 0.6)))

    def thorns(self, first: int, last: int) -> None:
        row = self._floor[first]
        self.unlit |= {(x, row - 1): "thorns" for x in range(first, last + 1)}
        self.things.append(Thing("Hazard", first + 0.25, row - 0.45, (last - first + 0.5, 0.45)))

    def plank(self, first: int, last: int, row: int) -> None:
        self.planks |= {(x, row): "plank" for x in range(first, last + 1)}
        self.planks |= {(first, row): "plank left", (last, row): "plank right"}

    def put(self, kind: str, *columns: float, row: float | None = None) -> None:
        """Stand scenery on the land, or on a row."""
        for x in columns:
            self.things.append(Thing(kind, x, self._floor[int(x)] if row is None else row))

    def go(self, move: str, x: float, row: float | None = None) -> None:
        """Add a leg to the way that autoplay takes."""
        self.route.append((move, x, self._floor[int(x)] if row is None else row))
