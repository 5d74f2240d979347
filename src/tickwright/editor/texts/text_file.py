"""A text file that is being edited: it is saved in the encoding and with the line ends that it had."""

from __future__ import annotations

import codecs
import contextlib
import hashlib
import importlib.util
import io
import json
import os
import re
import tokenize
from collections.abc import Iterator
from pathlib import Path

from tickwright.core.errors import ConfigError
from tickwright.editor.model.mending.texts import line_end, recoded
from tickwright.editor.model.places import lock_at, state_folder
from tickwright.files.atomic import write_atomically
from tickwright.files.textfile import decode, read_bytes

MAX_BYTES = 2**23


class TextFile:
    def __init__(self, file: Path) -> None:
        self.file = file
        self.seen: bytes | None = None
        """What it held when it was last read or written, or None if it was not there."""

    def on_disk(self) -> bytes | None:
        """Raises `ConfigError` if it is there and cannot be read."""
        return read_bytes(self.file, max_bytes=MAX_BYTES) if os.path.lexists(self.file) else None

    def text_of(self, data: bytes | None) -> str:
        """Return bytes as the game reads them, or raise `ConfigError`."""
        if self.file.suffix.lower() != ".py":
            return re.sub("\r\n?", "\n", decode(data or b"", str(self.file)).text)
        try:
            return importlib.util.decode_source(data or b"")
        except (SyntaxError, UnicodeError) as error:
            raise ConfigError(f"{self.file}: Python cannot decode it: {error}. Save it as UTF-8") from None

    def encoded(self, text: str) -> bytes:
        """Raises `ConfigError` for a character that the encoding lacks."""
        old = self.seen or b""
        if self.file.suffix.lower() != ".py":
            return recoded(old, self.file.name, lambda was: text.replace("\n", line_end(was)))
        try:
            encoding, _ = tokenize.detect_encoding(io.BytesIO(text.encode()).readline)
            mark = codecs.BOM_UTF8 * (old.startswith(codecs.BOM_UTF8) and encoding == "utf-8")
            return mark + text.replace("\n", line_end(old.decode("latin_1"))).encode(encoding)
        except (SyntaxError, UnicodeError) as error:
            raise ConfigError(f"{self.file.name}: its coding line does not fit its text: {error}.") from None


class Draft:
    """A copy of unsaved text in the editor's own folder. It is locked for as long as its editor lives."""

    def __init__(self, folder: Path, file: Path) -> None:
        name = f"{hashlib.sha256(os.fsencode(file)).hexdigest()[:12]}-{os.urandom(4).hex()}.json"
        self._copy = state_folder(folder) / "texts" / name
        self._lock = lock_at(self._copy.with_suffix(".lock"))

    def keep(self, source: TextFile, text: str) -> None:
        """Raises `OSError`."""
        self._copy.parent.mkdir(parents=True, exist_ok=True)
        if not self._lock.isLocked():
            self._lock.tryLock(0)
        seen = None if source.seen is None else source.seen.decode("latin_1")
        data = {"version": 1, "file": str(source.file), "seen": seen, "text": text}
        write_atomically(self._copy, json.dumps(data), private=True)

    def drop(self) -> None:
        with contextlib.suppress(OSError):
            self._copy.unlink()
        self.let_go()

    def let_go(self) -> None:
        self._lock.unlock()


def left_drafts(folder: Path) -> Iterator[tuple[Path, TextFile, str]]:
    """Yield the drafts of editors that have ended: where each is, its file, and its text."""
    for copy in sorted((state_folder(folder) / "texts").glob("*.json")):
        if (lock := lock_at(copy.with_suffix(".lock"))).tryLock(0):
            lock.unlock()
            try:
                data = json.loads(copy.read_bytes())
                source, text = TextFile(Path(data["file"])), str(data["text"])
                source.seen = None if data["seen"] is None else data["seen"].encode("latin_1")
            except (OSError, ValueError, LookupError, TypeError, AttributeError):
                continue
            yield copy, source, text
