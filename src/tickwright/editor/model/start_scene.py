"""Setting `startScene` in game.json, changing no other character of the file."""

from __future__ import annotations

import codecs
import json
from pathlib import Path

from tickwright.core.errors import ConfigError
from tickwright.editor.model.replacement import Replacement
from tickwright.files.json_tree import parse_tree
from tickwright.files.jsonfile import parse_json
from tickwright.files.spelling import fold
from tickwright.files.textfile import decode, read_bytes
from tickwright.folder.game_folder import SETTINGS_FILE


def set_start_scene(folder: Path, path: str) -> Replacement:
    """Write the setting. If that cannot be done safely, `ConfigError` says what to change by hand."""
    file, value = folder / SETTINGS_FILE, json.dumps(path)
    try:
        data = read_bytes(file) if file.exists() else b""
        text, encoding = decode(data, SETTINGS_FILE)
        old = parse_json(text, SETTINGS_FILE, empty={})
        if not isinstance(old, dict):
            raise ConfigError("it does not hold an object")
        key = next((key for key in old if fold(key) == "startscene"), "startScene")
        new = _with_start_scene(text, value)
        if parse_json(new, SETTINGS_FILE) != old | {key: path}:
            raise ConfigError("its layout is unusual")
        mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
        return Replacement(folder, SETTINGS_FILE, mark + new.encode(encoding))
    except (ConfigError, OSError) as error:
        raise ConfigError(
            f'{SETTINGS_FILE} was left as it is ({str(error).rstrip(".")}). Set "startScene": {value} in it.'
        ) from None


def _with_start_scene(text: str, value: str) -> str:
    root, end = parse_tree(text), "\r\n" if "\r\n" in text else "\n"
    if old := root.get("startScene"):
        return text[: old.start] + value + text[old.end :]
    if not root.is_object:
        return f'{text}{end if text.strip() else ""}{{{end}  "startScene": {value}{end}}}{end}'
    inside, after = root.start + 1, "," if root.children else end
    return f'{text[:inside]}{end}  "startScene": {value}{after}{text[inside:]}'
