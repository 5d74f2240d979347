"""A recording as bytes."""

from __future__ import annotations

import copy
import struct
import zlib

import msgspec

from tickwright.recording import model
from tickwright.recording.limits import SizeBudget
from tickwright.recording.model import Ending, Extras, Frame, Header


def encode_header(header: Header) -> bytes:
    """Return the bytes with which a file begins."""
    text = msgspec.json.encode(header)
    start = model.MAGIC + struct.pack("<HI", model.VERSION, len(text)) + text
    return start + struct.pack("<I", zlib.crc32(start))


class Encoder:
    """Turns frames into records. Each can be read as soon as it is whole, given those before it."""

    def __init__(self, budget: SizeBudget | None = None) -> None:
        self.size = 0
        """The bytes of the records so far."""
        self.budget = budget
        """If there is one, a frame that is beyond it raises `LimitError` and is left out."""
        self._deflate = zlib.compressobj(6, zlib.DEFLATED, -15)
        self._crc = 0
        self._seconds = 0.0
        self._sums = model.NO_SUMS

    def frame(self, frame: Frame) -> bytes:
        """Return the record of the next frame."""
        packed = b"" if frame.extras is None else self._pack(frame.extras)
        flags, body = self._encode_seconds(frame.seconds)
        flags |= model.FRAME
        flags |= 0 if frame.render else model.NOT_RENDERED
        flags |= 0 if frame.is_focused else model.NOT_FOCUSED
        if frame.sums != self._sums:
            self._sums = a, b, c, d = frame.sums
            flags |= model.HAS_SUMS
            body += (a | b << 24 | c << 48 | d << 72).to_bytes(12, "little")
        if frame.extras is not None:
            flags |= model.HAS_EXTRAS
        return self._seal(bytes([flags]) + body + packed)

    def ending(self, ending: Ending) -> bytes:
        """Return what would end the file here. More frames may be encoded in its place."""
        twin = self.fork()
        twin.budget = None
        record = twin._seal(bytes([model.END]) + twin._pack(ending))
        return record + struct.pack("<I", twin._crc) + model.TRAILER

    def fork(self) -> Encoder:
        """Return an encoder that goes on from here by itself."""
        twin = copy.copy(self)
        twin._deflate = self._deflate.copy()
        return twin

    def _encode_seconds(self, seconds: float) -> tuple[int, bytes]:
        if seconds == self._seconds:
            return model.SAME_SECONDS, b""
        if 0 <= seconds < 16 and (micros := round(seconds * 1e6)) / 1e6 == seconds:
            if micros < 1 << 16:
                return model.SHORT_MICROSECONDS, micros.to_bytes(2, "little")
            return model.LONG_MICROSECONDS, micros.to_bytes(3, "little")
        self._seconds = seconds
        return model.EXACT_SECONDS, struct.pack("<d", seconds)

    def _pack(self, value: Extras | Ending) -> bytes:
        plain = msgspec.msgpack.encode(value)
        if self.budget is not None:
            self.budget.admit(plain)
            self.budget.spend(value, len(plain), self.size)
        packed = self._deflate.compress(plain) + self._deflate.flush(zlib.Z_SYNC_FLUSH)
        packed = packed.removesuffix(model.SYNC_MARK)
        size, length = len(packed), bytearray()
        while size > 0x7F:
            length.append(size & 0x7F | 0x80)
            size >>= 7
        return bytes([*length, size]) + packed

    def _seal(self, record: bytes) -> bytes:
        self._crc = zlib.crc32(record, self._crc)
        self.size += len(record) + 1
        return record + bytes([self._crc & 0xFF])
