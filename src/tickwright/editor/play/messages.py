"""What the editor and the game's process say to each other."""

from __future__ import annotations

from typing import NamedTuple

from msgspec import Struct

# To the game.
CONTROL, STEP = "control", "step"
# To the editor.
STATUS, PROGRESS, VERSION, RELOADED = "status", "progress", "version", "reloaded"

# In the output file, a line that begins with RECORD is a log record: its level, FIELD, and its text.
RECORD, FIELD, LINE_BREAK = "\x1e", "\x1f", "\x1d"

QUIT, NOT_LOADED, FAILED = 0, 120, 121
"""Exit statuses of the game's process."""


class Version(NamedTuple):
    """What a file held when the game read it, after `reloads` hot reloads."""

    reloads: int
    path: str
    content: bytes


class Reload(NamedTuple):
    """A hot reload after a frame, and the files that had been saved."""

    frame: int
    paths: tuple[str, ...]


class PlayControl(NamedTuple):
    is_paused: bool = False
    speed: float = 1.0


class Status(NamedTuple):
    frame: int
    step: int
    seconds: float
    state_hash: str
    """Only while paused."""
    page: str
    details: str
    """What `Watcher.report` gave."""


class PlayRequest(Struct, frozen=True):
    """What a process is to play. With `source` it first replays that recording up to `frame`."""

    folder: str
    seed: int
    scene: str | None
    """The text of a scene file, or None for the game's own start scene."""
    scene_name: str
    mute: bool
    recording: str = ""
    control: PlayControl = PlayControl()
    source: str | None = None
    frame: int = 0
    versions: tuple[Version, ...] = ()
    reloads: tuple[Reload, ...] = ()
    files: tuple[tuple[str, bytes], ...] = ()
    """The path and the contents of each side file that is unsaved."""
