"""The text of a save: JSON with a version, in which a key that is not text keeps its type.

    {"tickwrightSave": 1, "data": {"name": "Ada", "best": {"=1": 900, "=[2, 3]": 40}}}

After "=", a key is itself JSON. A text without the version is from before there was one, and is plain JSON.
"""

import json
import re
from typing import Any

import numpy as np

from tickwright.core.errors import ConfigError, SaveError
from tickwright.files.jsonfile import parse_json
from tickwright.files.textfile import decode_text

VERSION = 1
MAX_SAVE_BYTES = 64 * 2**20

_VERSION_KEY = "tickwrightSave"
_SCALARS = frozenset({str, int, float, bool, type(None)})
_DOUBTFUL_KEY = re.compile(r'"(?:=|(?:-?\d[\d.e+-]*|true|false|null)": )')
"""What `json` makes of a key that is not text, or text that could be taken for one that is marked."""


def dump_save(data: Any) -> str:
    """Return the text of a save. Raises `TypeError` or `ValueError` with the cause."""
    try:
        text = _dump_if_keys_are_text(data) or _dump(_plain(data))
    except RecursionError:
        raise ValueError("the data holds itself, or is nested too deeply") from None
    if len(text) > MAX_SAVE_BYTES:
        raise ValueError(f"it is larger than the limit of {MAX_SAVE_BYTES >> 20} MB")
    return text


def save_around(text: str) -> str:
    """Return the text of a save for JSON in which no key begins with "="."""
    return f'{{"{_VERSION_KEY}": {VERSION}, "data": {text}}}'


def load_save(text: str) -> Any:
    """Return the data in a text from `dump_save` or `checked_text`."""
    save = json.loads(text)
    if not _has_version(save):
        return save
    return (json.loads(text, object_hook=_with_keys) if '"=' in text else save)["data"]


def checked_text(content: bytes, source: str) -> str:
    """Return a file's content as strict JSON, however a player has edited it.

    Raises `ConfigError` if it is damaged, and `SaveError` if it is of a later format.
    """
    text = decode_text(content, source)
    try:
        save = json.loads(text)
    except (ValueError, RecursionError):
        save = parse_json(text, source)
        text = json.dumps(save)
    if _has_version(save):
        version = save[_VERSION_KEY]
        if isinstance(version, int) and version > VERSION:
            raise SaveError(f"{source}: it was saved by a newer version of the game, in format {version}")
        if version not in (VERSION, str(VERSION)) or "data" not in save:
            raise ConfigError(f'{source}: it must be {{"{_VERSION_KEY}": {VERSION}, "data": ...}}')
    return text


def _dump(data: Any) -> str:
    return json.dumps({_VERSION_KEY: VERSION, "data": data}, allow_nan=False, default=_plain)


def _dump_if_keys_are_text(data: Any) -> str | None:
    """Spare most saves the walk of `_plain`, which takes the game thread twice as long as writing them."""
    try:
        text = _dump(data)
    except (TypeError, ValueError):
        return None
    return None if _DOUBTFUL_KEY.search(text) else text


def _has_version(save: object) -> bool:
    return isinstance(save, dict) and _VERSION_KEY in save


def _plain(value: Any) -> Any:
    """Return a value as `json` can write it."""
    if isinstance(value, dict):
        return {
            _written(key): item if type(item) in _SCALARS else _plain(item) for key, item in value.items()
        }
    if isinstance(value, list | tuple):
        return value if _SCALARS.issuperset(map(type, value)) else list(map(_plain, value))
    if isinstance(value, np.ndarray | np.generic):
        items = value.tolist()
        if value.dtype.kind in "OV":
            return _plain(items)
        if value.dtype.kind in "biufU" and value.dtype.char != "g":
            return items
        raise TypeError(f"NumPy's {value.dtype} is not JSON data")
    if value is None or isinstance(value, str | int | float):
        return value
    raise TypeError(f"a {type(value).__name__} is not JSON data")


def _written(key: object) -> str:
    if isinstance(key, str) and not key.startswith("="):
        return key
    return f"={key}" if type(key) is int else "=" + json.dumps(_plain(key), allow_nan=False)


def _with_keys(written: dict[str, Any]) -> dict[Any, Any]:
    return {_key(text) if text.startswith("=") else text: value for text, value in written.items()}


def _key(text: str) -> Any:
    try:
        key = _tuples(json.loads(text[1:]))
        hash(key)
    except (ValueError, TypeError, RecursionError):  # typed by hand, and so meant as text
        return text
    return key


def _tuples(value: Any) -> Any:
    return tuple(map(_tuples, value)) if isinstance(value, list) else value
