"""Four running sums over all fields of a game, from which a difference can be traced to its place.

Each field of each owner (an entity, a scene or the game) has a hash h, an owner's number e and a field's
number f. The sums are those of h, h*e, h*f and h*(e+f)**2, modulo a prime. If two plays differ in one owner,
the second sum's difference is e times the first's, however many fields differ; likewise for one field.
"""

from __future__ import annotations

import functools
import zlib
from collections.abc import Callable, Iterable
from typing import Any, TypeAlias

from tickwright.recording.model import Life, Sums, Table, Trail, printable

PRIME = (1 << 24) - 3
GAME = PRIME - 1
"""The owner of what belongs to no scene."""
EXISTS = "exists"
UNCOVERED = "entities"
"""The field of a scene that counts its entities beyond the coverage."""
TABLE_FRAMES = 60
LISTED_OWNERS = 32
"""How many owners a table lists for each field."""

_NO_CUT = 1 << 31
_LIVES, _FIRST_LIVES = 64, 1024
_LANE = 96
"""The four sums lie side by side in one integer, this many bits each, so that one product adds to all."""
_ONE_LANE = (1 << _LANE) - 1
_MOST_POSTPONED = 50_000

Change: TypeAlias = tuple[int, str, int]
"""An owner, a field, and the difference in its hash."""


def scene_base(number: int) -> int:
    """Return the owner's number of a scene. An entity's is this plus its id."""
    return number * 500_009 % PRIME


@functools.lru_cache(maxsize=4096)
def field_number(field: str) -> int:
    return zlib.crc32(field.encode()) % PRIME


def signature(owner: int, field: str) -> Sums:
    """Return what a hash is multiplied by in each of the sums."""
    number = field_number(field)
    return 1, owner, number, (owner + number) ** 2 % PRIME


def weight_of(owner: int, field: str) -> int:
    """Return a field's signature in the form that `Checksum.add` takes."""
    return _side_by_side(*signature(owner, field))


def _side_by_side(plain: int, by_owner: int, by_field: int, by_both: int) -> int:
    return plain | by_owner << _LANE | by_field << 2 * _LANE | by_both << 3 * _LANE


class Checksum:
    """The sums, and the changes that have led to them since the last table."""

    def __init__(self) -> None:
        self.frame = 0
        self._sums = 0
        self._postponed: list[tuple[int, Callable[..., None], tuple[Any, ...]]] = []
        self._backlog = 0
        self._weight = 1
        self._place = 0
        self._trails: dict[str, dict[int, list[int]]] = {}
        self._unlisted: dict[str, int] = {}
        self._cuts: dict[str, int] = {}
        self._lives: list[Life] = []
        self._lives_cut = _NO_CUT

    @property
    def sums(self) -> Sums:
        sums = self._sums
        return (
            (sums & _ONE_LANE) % PRIME,
            (sums >> _LANE & _ONE_LANE) % PRIME,
            (sums >> 2 * _LANE & _ONE_LANE) % PRIME,
            (sums >> 3 * _LANE) % PRIME,
        )

    def begin(self, frame: int) -> None:
        """Begin a frame's changes. The one after a table's last frame begins the next table."""
        self.frame = frame
        if not place_of(frame):
            self._postponed, self._trails, self._unlisted, self._cuts = [], {}, {}, {}
            self._lives, self._lives_cut, self._backlog = [], _NO_CUT, 0

    def add(self, weight: int, change: int) -> None:
        """Add the change in the hash of one owner's field, given by its `weight_of`."""
        self._sums += change % PRIME * weight

    def add_column(self, field: str, plain: int, by_owner: int, by_square: int) -> None:
        """Add the changes in a field's sums of h, h*e and h*e*e over many owners."""
        number = field_number(field)
        by_both = by_square + 2 * number * by_owner + number * number * plain
        self._sums += _side_by_side(plain % PRIME, by_owner % PRIME, plain * number % PRIME, by_both % PRIME)

    def postpone(self, size: int, take_notes: Callable[..., None], *arguments: object) -> None:
        """Have `take_notes(checksum, *arguments)` note this frame's changes once a table may need them.

        A replay that matches its recording asks for no table, and so never pays for one. `size` counts
        the values in the arguments, of which only so many are kept waiting.
        """
        self._postponed.append((self.frame, take_notes, arguments))
        self._backlog += size
        if self._backlog > _MOST_POSTPONED:
            self.catch_up()

    def catch_up(self) -> None:
        """Take the notes that were postponed."""
        postponed, self._postponed, self._backlog, noted = self._postponed, [], 0, None
        for frame, take_notes, arguments in postponed:
            if frame != noted:
                noted, self._place, self._weight = frame, place_of(frame), pow(frame + 2, 5, PRIME)
            take_notes(self, *arguments)

    def note(self, changes: Iterable[Change]) -> None:
        """Remember changes for the next table. This and `note_rest` are called through `postpone`."""
        trails, weight = self._trails, self._weight
        for owner, field, change in changes:
            trail = trails.get(field)
            if trail is None:
                trail = trails[field] = {}
            mark = trail.get(owner)
            if mark is None:
                trail[owner] = [self._place, change * weight]
            else:
                mark[1] += change * weight

    def note_rest(self, field: str, cut: int, by_owner: int) -> None:
        """Remember that the owners from `cut` up changed too, by this sum of change*(e+1)."""
        self._cuts[field] = min(cut, self._cuts.get(field, _NO_CUT))
        self._unlisted[field] = self._unlisted.get(field, 0) + by_owner * self._weight

    def has_room_for_lives(self, count: int) -> bool:
        """Tell whether the table can list this many more spawns and removals. If not, it takes no more."""
        if len(self._lives) + count > (_LIVES if self.frame else _FIRST_LIVES):
            self._lives_cut = min(self._lives_cut, self.frame)
        return self._lives_cut > self.frame

    def note_life(self, owner: int, is_born: bool, label: str) -> None:
        self._lives.append(Life(self.frame, owner, is_born, printable(label, 80)))

    def table(self) -> Table:
        """Return the table of the frames since the last whole one."""
        self.catch_up()
        trails = []
        for field, trail in sorted(self._trails.items()):
            total = self._unlisted.get(field, 0) + sum(mark[1] * (e + 1) for e, mark in trail.items())
            owners = sorted(trail)
            cut = min([self._cuts.get(field, _NO_CUT), *owners[LISTED_OWNERS : LISTED_OWNERS + 1]])
            owners = [owner for owner in owners if owner < cut]
            marks = b"".join(
                (trail[owner][0] | (trail[owner][1] % PRIME & 0xFFFF) << 8).to_bytes(3, "little")
                for owner in owners
            )
            trails.append(Trail(field, total % PRIME & 0xFFFF, cut, owners, marks))
        return Table(trails, list(self._lives), self._lives_cut)


def place_of(frame: int) -> int:
    """Return where a frame stands in its table. Frame 0 has a table to itself."""
    return (frame - 1) % TABLE_FRAMES if frame else 0
