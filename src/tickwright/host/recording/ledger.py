"""Four running sums over all fields of a game, from which a difference can be traced to its place.

Each field of each owner (an entity, a scene or the game) has a hash h, an owner's number e and a field's
number f. The sums are those of h, h*e, h*f and h*(e+f)**2, modulo a prime. If two plays differ in one owner,
the second sum's difference is e times the first's, however many fields differ; likewise for one field.
"""

from __future__ import annotations

import functools
import zlib

from tickwright.host.recording.model import Life, Sums, Table, Trail, printable

PRIME = (1 << 24) - 3
GAME = PRIME - 1
"""The owner of what belongs to no scene."""
EXISTS = "exists"
TABLE_FRAMES = 60
LISTED_OWNERS = 32
"""How many owners a table lists for each field."""

_NO_CUT = 1 << 31
_LIVES, _FIRST_LIVES = 64, 1024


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


class Ledger:
    """The sums, and the changes that have led to them since the last table."""

    def __init__(self) -> None:
        self.frame = 0
        self._weight = 1
        self._place = 0
        self._plain = self._by_owner = self._by_field = self._by_both = 0
        self._trails: dict[str, dict[int, list[int]]] = {}
        self._unlisted: dict[str, int] = {}
        self._cuts: dict[str, int] = {}
        self._lives: list[Life] = []
        self._lives_cut = _NO_CUT

    @property
    def sums(self) -> Sums:
        return self._plain % PRIME, self._by_owner % PRIME, self._by_field % PRIME, self._by_both % PRIME

    def begin(self, frame: int) -> None:
        """Begin a frame's changes. The one after a table's last frame begins the next table."""
        self.frame = frame
        self._weight = pow(frame + 2, 5, PRIME)
        self._place = (frame - 1) % TABLE_FRAMES if frame else 0
        if not self._place:
            self._trails, self._unlisted, self._cuts = {}, {}, {}
            self._lives, self._lives_cut = [], _NO_CUT

    def add(self, owner: int, field: str, change: int) -> None:
        """Add the change in the hash of one owner's field."""
        number = field_number(field)
        self._plain += change
        self._by_owner += change * owner
        self._by_field += change * number
        self._by_both += change * (owner + number) ** 2

    def add_column(self, field: str, plain: int, by_owner: int, by_square: int) -> None:
        """Add the changes in a field's sums of h, h*e and h*e*e over many owners."""
        number = field_number(field)
        self._plain += plain
        self._by_owner += by_owner
        self._by_field += plain * number
        self._by_both += by_square + 2 * number * by_owner + number * number * plain

    def note(self, owner: int, field: str, change: int) -> None:
        """Remember a change for the next table."""
        trail = self._trails.get(field)
        if trail is None:
            trail = self._trails[field] = {}
        mark = trail.get(owner)
        if mark is None:
            trail[owner] = [self._place, change * self._weight]
        else:
            mark[1] += change * self._weight

    def note_rest(self, field: str, cut: int, by_owner: int) -> None:
        """Remember that the owners from `cut` up changed too, by this sum of change*(e+1)."""
        self._cuts[field] = min(cut, self._cuts.get(field, _NO_CUT))
        self._unlisted[field] = self._unlisted.get(field, 0) + by_owner * self._weight

    def has_room_for_lives(self, count: int) -> bool:
        """Tell whether this many more comings and goings can be listed. If not, none are from now on."""
        if len(self._lives) + count > (_LIVES if self.frame else _FIRST_LIVES):
            self._lives_cut = min(self._lives_cut, self.frame)
        return self._lives_cut > self.frame

    def note_life(self, owner: int, is_born: bool, label: str) -> None:
        self._lives.append(Life(self.frame, owner, is_born, printable(label, 80)))

    def table(self) -> Table:
        """Return the table of the frames since the last whole one."""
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
