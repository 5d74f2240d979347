"""Checking a whole game folder."""

from __future__ import annotations

import os
from pathlib import Path

from tickwright.analyzer.finding import Finding
from tickwright.core.errors import ConfigError
from tickwright.game.folder import SETTINGS_FILE, find_folder, read_settings


def check_folder(path: str | os.PathLike[str]) -> list[Finding]:
    """Return the mistakes in a game folder, by file and line. Raises `ConfigError` if it is no folder."""
    try:
        read_settings(folder := find_folder(path))
    except ConfigError as error:
        folder = find_folder(path)
        return [Finding(Path(path) / SETTINGS_FILE, 1, 1, "TW501", str(error).replace(f"{folder}/", ""))]
    return []
