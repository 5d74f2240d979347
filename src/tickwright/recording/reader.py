"""Reading a recording. Nothing here imports, looks up or calls anything that the file names."""

from __future__ import annotations

import math
import os
import stat
import struct
import zlib
from pathlib import Path
from typing import TypeVar

import msgspec

from tickwright.recording import model
from tickwright.recording.limits import LimitError, SizeBudget
from tickwright.recording.model import (
    Ending,
    Extras,
    Frame,
    Header,
    LateInput,
    Recording,
    RecordingError,
)

_T = TypeVar("_T", Extras, Ending)
_PIECE_BYTES = 8 << 20
_PREAMBLE = len(model.MAGIC) + 6


def read_recording(path: str | os.PathLike[str]) -> Recording:
    """Read a file up to its last whole frame, or raise `RecordingError`."""
    path = Path(path)
    try:
        status = path.stat()
        if not stat.S_ISREG(status.st_mode):
            raise RecordingError(f"{path} is {'a folder' if path.is_dir() else 'no file'}, not a recording.")
        with path.open("rb") as file:
            data = file.read(len(model.MAGIC))
            if data == model.MAGIC:
                if status.st_size > model.MAX_FILE_BYTES:
                    raise RecordingError(
                        f"{path} is larger than the limit of {model.MAX_FILE_BYTES >> 20} MB."
                    )
                data += file.read()
    except FileNotFoundError:
        raise RecordingError(f"{path}: there is no such recording.") from None
    except OSError as error:
        raise RecordingError(f"{path}: the recording cannot be read: {error.strerror}.") from None
    return parse_recording(data, path)


def parse_recording(data: bytes, path: Path) -> Recording:
    """Read a recording from its bytes. `path` names it in messages."""
    if not data.startswith(model.MAGIC):
        raise RecordingError(
            f"{path} is {'not a Tickwright recording' if data else 'empty, not a recording'}."
        )
    version, header, start = _read_header(data, path)
    body = _Body(data, start)
    try:
        ending = body.read()
        body.put_back_late_input()
    except _Damage as damage:
        where = f"after frame {len(body.frames) - 1}" if body.frames else "before its first frame"
        raise RecordingError(f"{path} is damaged {where}: {damage}.") from None
    except LimitError as error:
        raise RecordingError(f"{path} is too large to open: {error}.") from None
    except MemoryError:
        body.frames.clear()
        raise RecordingError(f"{path} is too large to open: there is not enough memory.") from None
    if not body.frames:
        raise RecordingError(f"{path} ends before its first frame, so there is nothing to play.")
    return Recording(path, header, body.frames, ending, version)


def _read_header(data: bytes, path: Path) -> tuple[int, Header, int]:
    cut_short = RecordingError(f"{path} is damaged: it ends inside its header.")
    if len(data) < _PREAMBLE:
        raise cut_short
    version, size = struct.unpack_from("<HI", data, len(model.MAGIC))
    if version > model.VERSION:
        raise RecordingError(
            f"{path} is in recording format {version}, from a newer Tickwright. "
            f"This one reads formats up to {model.VERSION}."
        )
    end = _PREAMBLE + size
    if len(data) < end + 4:
        raise cut_short
    if not version or size > model.MAX_HEADER_BYTES or _u32(data, end) != zlib.crc32(data[:end]):
        raise RecordingError(f"{path} is damaged: its header does not match its checksum.")
    try:
        return version, msgspec.json.decode(data[_PREAMBLE:end], type=Header), end + 4
    except (msgspec.MsgspecError, RecursionError, UnicodeError) as error:
        raise RecordingError(f"{path} is damaged: in its header, {model.printable(str(error))}.") from None


def _u32(data: bytes, start: int) -> int:
    return int.from_bytes(data[start : start + 4], "little")


class _Damage(Exception):
    pass


class _CutShort(Exception):
    pass


class _Body:
    def __init__(self, data: bytes, start: int) -> None:
        self.frames: list[Frame] = []
        self._is_finished = data.endswith(model.TRAILER)
        # After a power cut, a file can end in zeros where its last blocks were to go.
        self._data = data.rstrip(b"\0") if data.endswith(bytes(16)) else data
        self._at = start
        self._crc = 0
        self._inflate = zlib.decompressobj(-15)
        self._budget = SizeBudget()
        self._late: dict[int, list[LateInput]] = {}
        self._seconds = 0.0
        self._sums = model.NO_SUMS

    def read(self) -> Ending | None:
        try:
            while True:
                start = self._at
                flags = self._take(1)[0]
                if flags == model.END:
                    return self._read_ending(start)
                if flags & (model.FRAME | model.END) != model.FRAME:
                    raise _Damage("a record is of no known kind")
                if len(self.frames) > model.MAX_FRAMES:
                    raise LimitError(f"it has more than the limit of {model.MAX_FRAMES:,} frames")
                self.frames.append(self._read_frame(start, flags))
        except _CutShort:
            if self._is_finished:
                raise _Damage("a record runs past the end of the file") from None
            return None

    def put_back_late_input(self) -> None:
        for number, late in self._late.items():
            extras = self.frames[number].extras or Extras()
            placed = [((entry.place, 0, entry.order), entry.event) for entry in late]
            placed += [((place, 1, 0), event) for place, event in enumerate(extras.input)]
            extras.input = [event for _, event in sorted(placed, key=lambda pair: pair[0])]
            self.frames[number] = self.frames[number]._replace(extras=extras)

    def _read_frame(self, start: int, flags: int) -> Frame:
        kind = flags & 3
        if kind == model.EXACT_SECONDS:
            (self._seconds,) = struct.unpack("<d", self._take(8))
        seconds = self._seconds if kind < 2 else int.from_bytes(self._take(kind), "little") / 1e6
        if flags & model.HAS_SUMS:
            n = int.from_bytes(self._take(12), "little")
            self._sums = (n & 0xFFFFFF, n >> 24 & 0xFFFFFF, n >> 48 & 0xFFFFFF, n >> 72)
        packed = self._take_sized() if flags & model.HAS_EXTRAS else None
        self._check(start)
        if math.isnan(seconds):
            raise _Damage("a frame's length is not a number")
        extras = None if packed is None else self._unpack(packed, Extras)
        while extras and extras.late:
            entry = extras.late.pop()
            if entry.frame >= len(self.frames):
                raise _Damage("an event belongs to no earlier frame")
            self._late.setdefault(entry.frame, []).append(entry)
        return Frame(
            seconds, not flags & model.NOT_RENDERED, not flags & model.NOT_FOCUSED, self._sums, extras
        )

    def _read_ending(self, start: int) -> Ending:
        packed = self._take_sized()
        self._check(start)
        if self._take(4 + len(model.TRAILER)) != struct.pack("<I", self._crc) + model.TRAILER:
            raise _Damage("it does not match its checksum")
        if self._at < len(self._data):
            raise _Damage("more follows its end")
        return self._unpack(packed, Ending)

    def _take(self, count: int) -> bytes:
        start, self._at = self._at, self._at + count
        if self._at > len(self._data):
            raise _CutShort
        return self._data[start : self._at]

    def _take_sized(self) -> bytes:
        size = 0
        for shift in range(0, 35, 7):
            byte = self._take(1)[0]
            size |= (byte & 0x7F) << shift
            if byte < 0x80:
                return self._take(size)
        raise _Damage("a record has an impossible size")

    def _check(self, start: int) -> None:
        self._crc = zlib.crc32(self._data[start : self._at], self._crc)
        if self._take(1)[0] != self._crc & 0xFF:
            raise _Damage("it does not match its checksum")

    def _unpack(self, packed: bytes, kind: type[_T]) -> _T:
        try:
            plain = self._unpack_bytes(packed + model.SYNC_MARK)
            value = msgspec.msgpack.decode(plain, type=kind)
        except (zlib.error, msgspec.MsgspecError, RecursionError, UnicodeError) as error:
            raise _Damage(model.printable(str(error))) from None
        self._budget.spend(value, len(plain), self._at)
        return value

    def _unpack_bytes(self, packed: bytes) -> bytearray:
        """Unpack in pieces, so that most of what is too large is refused by its beginning."""
        plain = bytearray(piece := self._inflate.decompress(packed, _PIECE_BYTES))
        if len(piece) == _PIECE_BYTES:
            self._budget.admit(plain)
        while len(piece) == _PIECE_BYTES and len(plain) <= model.MAX_UNPACKED_BYTES:
            plain += (piece := self._inflate.decompress(self._inflate.unconsumed_tail, _PIECE_BYTES))
        self._budget.admit(plain)
        return plain
