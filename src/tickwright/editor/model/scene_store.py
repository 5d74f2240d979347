"""One scene file on disk, and the rule that what the editor has not read is never replaced unasked."""

from __future__ import annotations

from pathlib import Path

from tickwright.core.atomic import write_atomically
from tickwright.core.errors import ConfigError, TickwrightError
from tickwright.core.paths import locate
from tickwright.game.scene_file_model import SceneDocument
from tickwright.game.scene_file_reader import MAX_BYTES, read_scene
from tickwright.game.scene_file_writer import dump_scene


class ConflictError(TickwrightError):
    """The file is not as the editor last saw it."""


class SceneStore:
    """`path` starts from the game folder."""

    def __init__(self, folder: Path, path: str) -> None:
        self.path = path
        self.file = locate(folder, path, error=ConfigError)
        self.seen: bytes | None = None
        """The contents as last read or written; None if there was no file."""
        self._as_read: dict[str, bytes] = {}

    def load(self) -> SceneDocument:
        """Read the file, or raise `ConfigError`."""
        before = self.on_disk()
        document = read_scene(self.file, self.path)
        if before is None or before != self.on_disk():
            raise ConfigError(f"{self.path} changed while it was being read. Open it again.")
        self.seen = self._as_read[dump_scene(document)] = before
        return document

    def on_disk(self) -> bytes | None:
        try:
            if not self.file.is_file():
                return None
            with self.file.open("rb") as file:
                return file.read(MAX_BYTES + 1)
        except OSError:
            return b"\0unreadable"

    @property
    def has_changed(self) -> bool:
        """Whether something else has written the file. One that is gone has nothing to lose."""
        return self.on_disk() not in (self.seen, None)

    def save(self, document: SceneDocument, *, overwrite: bool = False) -> None:
        """Write a document. One that is as it was read gets its old bytes back, comments and layout too."""
        if self.has_changed and not overwrite:
            raise ConflictError(f"{self.path} has been changed by another program.")
        text = dump_scene(document)
        data = self._as_read.get(text, text.encode())
        if len(data) > MAX_BYTES:
            raise OSError(0, f"a scene file holds at most {MAX_BYTES >> 20} MB")
        write_atomically(self.file, data)
        self.seen = data
