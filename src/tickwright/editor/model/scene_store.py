"""One scene file on disk: what the editor last saw in it, and how its text is encoded."""

from __future__ import annotations

import copy
import json
import re
from pathlib import Path

from tickwright.core.errors import ConfigError
from tickwright.editor.model.mending.texts import encoded_like, line_end
from tickwright.files.paths import locate
from tickwright.files.textfile import decode, decode_text
from tickwright.scene_files.model import SceneDocument
from tickwright.scene_files.reader import MAX_BYTES, parse_scene, read_scene
from tickwright.scene_files.writer import dump_scene

_NOT_ASCII = re.compile(r"[^\x00-\x7f]")


class SceneStore:
    """Reads and encodes the scene file at `path`, which is relative to the game folder."""

    def __init__(self, folder: Path, path: str, guessed: str = "") -> None:
        self._folder, self.path = folder, path
        self.file = locate(folder, path, error=ConfigError)
        self.seen: bytes | None = None
        """The contents as last read or written; None if there was no file."""
        self.guessed = guessed
        """In a file that is not UTF-8, the characters that Windows-1252 made of its bytes beyond ASCII."""
        self._as_read: dict[str, bytes] = {}

    def load(self) -> SceneDocument:
        """Read the file, or raise `ConfigError`."""
        before = self.on_disk()
        document = read_scene(self.file, self.path)
        if before is None or before != self.on_disk():
            raise ConfigError(f"{self.path} changed while it was being read. Open it again.")
        self.guessed = _guessed_in(before, self.path)
        self.seen = self._as_read[dump_scene(document)] = before
        return document

    def at(self, path: str) -> SceneStore:
        """Return a copy for the file once it has moved."""
        moved = copy.copy(self)
        moved.path, moved.file = path, locate(self._folder, path, error=ConfigError)
        moved._as_read = dict(self._as_read)
        return moved

    def learn(self, data: bytes) -> SceneDocument:
        """Return the document in some bytes, which is from now on saved as those. Raises `ConfigError`."""
        document = parse_scene(decode_text(data, self.path), self.path)
        self._as_read.setdefault(dump_scene(document), data)
        return document

    def on_disk(self) -> bytes | None:
        try:
            if not self.file.is_file():
                return None
            with self.file.open("rb") as file:
                return file.read(MAX_BYTES + 1)
        except OSError:
            return b"\0unreadable"

    def encoded(self, document: SceneDocument) -> bytes:
        """Return what to write. A document that is as it was read gets its old bytes, comments and layout.

        Any other keeps the file's line ends and byte-order mark.
        The true encoding of a file that is not UTF-8 is unknown. So guessed characters become the bytes
        that they came from, and all others become escapes, which mean the same in any encoding.
        """
        text = dump_scene(document)
        if text in self._as_read:
            return self._as_read[text]
        if self.guessed:
            text = _NOT_ASCII.sub(lambda c: c[0] if c[0] in self.guessed else json.dumps(c[0])[1:-1], text)
        old = self.seen or b""
        text = text.replace("\n", line_end(old.replace(b"\0", b"").decode("latin_1")))
        data = encoded_like(old, text, "cp1252" if self.guessed else "utf_8", self.path)
        if len(data) > MAX_BYTES:
            raise OSError(0, f"a scene file holds at most {MAX_BYTES >> 20} MB")
        return data


def _guessed_in(data: bytes, path: str) -> str:
    text, encoding = decode(data, path)
    return "".join(sorted(set(_NOT_ASCII.findall(text)))) if encoding == "cp1252" else ""
