"""Setting `startScene` in game.json, changing no other character of the file."""

from __future__ import annotations

import codecs
import json
import re
from collections.abc import Iterator
from pathlib import Path

from tickwright.core.errors import ConfigError
from tickwright.editor.model.replacement import Replacement
from tickwright.fields.kinds import fold
from tickwright.files.jsonfile import parse_json
from tickwright.files.textfile import decode, read_bytes
from tickwright.folder.game_folder import SETTINGS_FILE

_STRING = r""""(?:[^"\\\n]|\\.)*+"|'(?:[^'\\\n]|\\.)*+'"""
_TOKEN = re.compile(rf"(?://|#)[^\n]*+|/\*.*?\*/|({_STRING}|\w+|\S)", re.DOTALL)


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
        for new in _attempts(text, value):
            if parse_json(new, SETTINGS_FILE) == old | {key: path}:
                mark = codecs.BOM_UTF8 if data.startswith(codecs.BOM_UTF8) else b""
                return Replacement(folder, SETTINGS_FILE, mark + new.encode(encoding))
        raise ConfigError("its layout is unusual")
    except (ConfigError, OSError) as error:
        raise ConfigError(
            f'{SETTINGS_FILE} was left as it is ({str(error).rstrip(".")}). Set "startScene": {value} in it.'
        ) from None


def _attempts(text: str, value: str) -> Iterator[str]:
    tokens = [token for token in _TOKEN.finditer(text) if token[1]]
    end = "\r\n" if "\r\n" in text else "\n"
    for key, colon, old in zip(tokens, tokens[1:], tokens[2:], strict=False):
        if fold(key[0].strip("\"'")) == "startscene" and colon[0] == ":":
            yield text[: old.start()] + value + text[old.end() :]
    at = next((at for at, token in enumerate(tokens) if token[0] == "{"), None)
    if at is None:
        yield f'{text}{end if text.strip() else ""}{{{end}  "startScene": {value}{end}}}{end}'
    else:
        after = end if tokens[at + 1][0] == "}" else ","
        yield f'{text[: tokens[at].end()]}{end}  "startScene": {value}{after}{text[tokens[at].end() :]}'
