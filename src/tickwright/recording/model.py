"""What a recording holds. Names, tags and the order of fields are the file format."""

from __future__ import annotations

import re
from bisect import bisect_right
from dataclasses import dataclass
from functools import cached_property
from itertools import accumulate
from pathlib import Path
from typing import Annotated, Any, Literal, NamedTuple, TypeAlias

from msgspec import Meta, Struct, field

from tickwright.core.errors import TickwrightError
from tickwright.core.terminal import as_text
from tickwright.crossing.edits import FieldEdit
from tickwright.files.outputs import FileKind
from tickwright.input.events import InputEvent
from tickwright.time.clock import LONGEST_FRAME

SUFFIX = ".twrec"
VERSION = 2
MAGIC = b"\x89TWREC\r\n"
TRAILER = b"\x89TWEND\r\n"
RECORDING = FileKind("recording", re.escape(MAGIC), is_private=True)

MAX_HEADER_BYTES = 16 << 20
MAX_FILE_BYTES = 256 << 20
MAX_UNPACKED_BYTES = 512 << 20
MAX_FRAMES = 5_000_000

# The first byte of a record.
SAME_SECONDS, EXACT_SECONDS, SHORT_MICROSECONDS, LONG_MICROSECONDS = range(4)
NOT_RENDERED, NOT_FOCUSED, HAS_SUMS, HAS_EXTRAS, FRAME, END = (1 << bit for bit in range(2, 8))

SYNC_MARK = b"\x00\x00\xff\xff"
"""How every flushed piece of a deflate stream ends, which is why the file leaves it out."""

Sums: TypeAlias = tuple[int, int, int, int]
NO_SUMS: Sums = (0, 0, 0, 0)
UiKind: TypeAlias = Literal["none", "thread", "process"]
_Count: TypeAlias = Annotated[int, Meta(ge=0, le=1 << 40)]


class RecordingError(TickwrightError):
    """A file is damaged, is no recording, comes from a newer format, or cannot be written."""


class Coverage(Struct, frozen=True):
    """How much of a scene is hashed in each frame. Beyond a limit, the oldest entities count."""

    rows: _Count
    """Entities whose transforms and columns are hashed."""
    objects: _Count
    """Entities whose scripts and other components are hashed. Those with scripts come first."""
    items: _Count
    """Items of lists, dictionaries and other containers, in the whole game."""


FULL = Coverage(rows=1_000_000, objects=2048, items=16384)
LIGHT = Coverage(rows=2048, objects=96, items=512)


class Header(Struct, frozen=True):
    """How the play began, and on what."""

    seed: int
    settings: dict[str, Any]
    bindings: dict[str, Any]
    coverage: Coverage = field(name="reach")
    ui: UiKind = "none"
    """Where `game.ui.post` ran its functions."""
    code: str = ""
    """A digest of the game's Python files."""
    versions: dict[str, str] = {}


class _Entry(Struct, frozen=True, array_like=True):
    pass


class Command(_Entry, frozen=True, tag="command"):
    name: str
    data: bytes


class Result(_Entry, frozen=True, tag="result"):
    job: int
    data: bytes


class Failure(_Entry, frozen=True, tag="failure"):
    """Background work raised an error. `kinds` names its class and then that class's bases."""

    job: int
    kinds: list[str]
    data: bytes


class Rerun(_Entry, frozen=True, tag="rerun"):
    """Background work ended, and a replay gets its outcome by doing it again."""

    job: int


Outcome: TypeAlias = Result | Failure | Rerun
NO_JOB = 0
"""The job of an outcome that the game did not wait for when the recording was updated."""
Call: TypeAlias = _Count | Command | Outcome
"""A number stands for that many of game code's own posts, which a replay makes again."""


class LateInput(_Entry, frozen=True):
    """An event of an earlier frame, which the game has only now read."""

    frame: _Count
    place: _Count
    """How many of the events in that frame's `input` came before it."""
    order: _Count
    """Sorts the late events of one place."""
    event: InputEvent


class Control(_Entry, frozen=True):
    """What a host set between two frames."""

    is_paused: bool
    time_scale: Annotated[float, Meta(ge=0, le=1e300)]
    steps_once: bool


class Restored(_Entry, frozen=True):
    """A state that a host or a test restored between two frames, as JSON."""

    text: bytes
    has_music: bool


class Trail(_Entry, frozen=True):
    """How one field changed since the last table: in all, and for each of the first owners."""

    field: str
    total: int
    cut: int
    """Owners from this number up are not listed."""
    owners: list[_Count]
    marks: bytes
    """Three bytes for each owner: the frame of the first change within the table, and a digest."""


class Life(_Entry, frozen=True):
    """An entity or a scene came or went."""

    frame: int
    owner: _Count
    is_born: bool
    label: str


class Table(_Entry, frozen=True):
    """The detail from which a divergence is named, for the frames since the last table."""

    trails: list[Trail]
    lives: list[Life]
    lives_cut: int
    """From this frame on, `lives` is incomplete."""


class Extras(Struct, omit_defaults=True):
    """What only some frames have."""

    input: list[InputEvent] = []
    late: list[LateInput] = []
    """Only in a file: reading puts each event back into its frame."""
    calls: list[Call] = []
    events: list[_Count | bytes] = []
    saves: dict[str, bytes | None] = {}
    restored: list[Restored] = []
    control: Control | None = None
    edits: list[FieldEdit] = []
    still: bool = False
    errors: _Count = 0
    gaps: list[str] = []
    """What reached the frame and could not be recorded."""
    table: Table | None = None


class Frame(NamedTuple):
    """One frame's inbox, and the hashes of the state that it left. Frame 0 builds the start scene."""

    seconds: float
    render: bool
    is_focused: bool
    sums: Sums
    extras: Extras | None


class Ending(Struct, frozen=True, omit_defaults=True):
    table: Table | None = None
    state_hash: str = ""


@dataclass(frozen=True)
class Recording:
    """A recording in memory. `ending` is None if the file was cut short."""

    path: Path
    header: Header
    frames: list[Frame]
    ending: Ending | None
    version: int = VERSION

    @property
    def length(self) -> int:
        """The number of the last frame."""
        return len(self.frames) - 1 if self.frames else 0

    @cached_property
    def times(self) -> list[float]:
        """The second at which each frame ends. A stall counts as no more than the game let it."""
        return list(accumulate(min(max(frame.seconds, 0.0), LONGEST_FRAME) for frame in self.frames))

    def frame_at(self, seconds: float) -> int:
        """Return the last frame that has ended by then, allowing for rounding."""
        return max(bisect_right(self.times, seconds + 1e-6) - 1, 0)

    @property
    def gaps(self) -> list[tuple[int, str]]:
        """The frame and the description of everything that could not be recorded."""
        return [(n, gap) for n, frame in enumerate(self.frames) if frame.extras for gap in frame.extras.gaps]


def printable(text: str, longest: int = 300) -> str:
    """Return one short line that is safe to store and to show in a terminal."""
    text = text if len(text) <= longest else text[: longest - 3] + "..."
    return as_text(text).replace("\n", "\\n").replace("\t", "\\t")
