"""Changing `game.json` and `input.json` in place. Each change is written at once, as a step of undo."""

from __future__ import annotations

import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tickwright.core.errors import ConfigError
from tickwright.editor.model.history import Write
from tickwright.editor.model.mending.texts import recoded
from tickwright.editor.model.replacement import Replacement
from tickwright.editor.model.session import EditSession
from tickwright.files.jsonfile import parse_json
from tickwright.files.paths import locate
from tickwright.files.textfile import decode_text, read_bytes
from tickwright.settings import MAX_CONFIG_BYTES


class ConfigFile:
    """A file as the disk has it now, so a change never loses another program's. Raises `ConfigError`."""

    def __init__(self, folder: Path, path: str) -> None:
        self.path, self._folder = path, folder
        file = locate(folder, path, error=ConfigError)
        self.held = read_bytes(file, max_bytes=MAX_CONFIG_BYTES) if os.path.lexists(file) else b""
        self.data = self.parse(self.held)

    def parse(self, content: bytes) -> dict[str, Any]:
        data = parse_json(decode_text(content, self.path), self.path, empty={})
        if not isinstance(data, dict):
            raise ConfigError(f"{self.path}: it must hold an object, {{...}}.")
        return data

    def changed(self, change: Callable[[str], str]) -> bytes:
        """Return what it would hold after a change of its text."""
        content = recoded(self.held, self.path, change)
        if len(content) > MAX_CONFIG_BYTES:
            raise ConfigError(f"{self.path}: the file would be larger than the limit of 1 MB.")
        self.parse(content)
        return content

    def write(self, session: EditSession, label: str, content: bytes) -> None:
        if content != self.held:
            write_step(session, label, self.path, content)


def write_step(session: EditSession, label: str, path: str, content: bytes | None) -> None:
    """Write or remove a file as a step of undo, or raise `ConfigError`."""
    session.record_write(label, Write(replaced(session.folder, path, content)))


def replaced(folder: Path, path: str, content: bytes | None) -> Replacement:
    try:
        return Replacement(folder, path, content)
    except OSError as error:
        raise ConfigError(f"{path} cannot be written: {error.strerror}.") from None
