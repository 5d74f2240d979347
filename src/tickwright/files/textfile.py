"""Reading a file's bytes, and turning bytes into text."""

import contextlib
import math
import os
import stat
from pathlib import Path
from typing import NamedTuple

from tickwright.core.errors import ConfigError
from tickwright.core.faults import logger
from tickwright.files.revisions import revised, unsaved

MAX_BYTES = 64 * 2**20


class Decoded(NamedTuple):
    text: str
    """As the file has it, line ends included, but for a byte-order mark."""
    encoding: str
    """"utf_8", "utf_16" or "cp1252"."""


def read_bytes(
    path: str | os.PathLike[str], *, max_bytes: int = MAX_BYTES, error: type[Exception] = ConfigError
) -> bytes:
    """Return what a file holds. Raises `error` with the cause if it is missing, unreadable or too large."""
    name = os.fspath(path)
    if unsaved and Path(name) in unsaved:
        return revised(name, b"")
    try:
        mode = os.stat(name).st_mode
        if not stat.S_ISREG(mode):
            raise error(f"{name}: this is {'a folder' if stat.S_ISDIR(mode) else 'a device'}, not a file")
        with open(name, "rb") as file:
            too_large = os.fstat(file.fileno()).st_size > max_bytes
            data = b"" if too_large else file.read()
    except (FileNotFoundError, NotADirectoryError):
        raise error(f"{name}: there is no such file") from None
    except OSError as problem:
        raise error(f"{name}: cannot be read: {problem.strerror}") from None
    if too_large:
        size = f"{max_bytes / 2**20:g} MB" if max_bytes >= 2**20 else f"{max_bytes:,} bytes"
        raise error(f"{name}: the file is larger than the limit of {size}")
    return revised(name, data)


def decode(data: bytes, source: str, *, error: type[Exception] = ConfigError) -> Decoded:
    """Decode UTF-8, UTF-16 with a byte-order mark, or Windows-1252. `source` names the bytes in errors."""
    if b"\0" not in data:
        with contextlib.suppress(UnicodeDecodeError):  # nearly every file, so the library is seldom loaded
            return Decoded(data.decode("utf-8-sig"), "utf_8")
    import charset_normalizer

    # With a sample of one character and no threshold, an encoding is judged only by whether all the bytes
    # decode. Judged by how much it looks like prose, valid UTF-8 in a short JSON file can lose to another.
    match = charset_normalizer.from_bytes(
        data,
        cp_isolation=["utf_8", "utf_16", "cp1252"],
        steps=1,
        chunk_size=1,
        threshold=math.inf,
        preemptive_behaviour=False,
    ).best()
    if match is None or "\0" in str(match):
        raise error(
            f"{source}: this is not a text file in UTF-8, Windows-1252 or UTF-16 with a byte-order mark, "
            "or it is damaged. Save it as UTF-8"
        )
    return Decoded(str(match), match.encoding)


def decode_text(data: bytes, source: str, *, error: type[Exception] = ConfigError) -> str:
    """Return bytes as text with "\\n" line ends. Windows-1252 can only be a guess, so it is logged."""
    text, encoding = decode(data, source, error=error)
    if encoding == "cp1252":
        logger.warning(
            "%s is not UTF-8, so it is read as Windows-1252. If its text looks wrong, save it as UTF-8.",
            source,
        )
    return text.lstrip("\ufeff").rstrip("\x1a").replace("\r\n", "\n").replace("\r", "\n")


def read_text(
    path: str | os.PathLike[str], *, max_bytes: int = MAX_BYTES, error: type[Exception] = ConfigError
) -> str:
    """Return a file's text, as `read_bytes` and `decode_text` give it."""
    return decode_text(read_bytes(path, max_bytes=max_bytes, error=error), os.fspath(path), error=error)
