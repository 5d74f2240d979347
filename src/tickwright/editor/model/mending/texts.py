"""Changing a few values in a file's text, and no other character."""

from __future__ import annotations

import codecs
import contextlib
import io
import json
import re
import tokenize
from collections.abc import Callable, Iterable, Iterator
from typing import Any

from tickwright.core.errors import ConfigError
from tickwright.files.json_tree import Node, parse_tree
from tickwright.files.textfile import Decoded, decode
from tickwright.scene_files.model import SceneDocument
from tickwright.scene_files.reader import parse_scene
from tickwright.scene_files.rule_changes import is_same
from tickwright.scene_files.writer import dump_scene, scene_to_data

Splice = tuple[int, int, str]
_MARKS = {codecs.BOM_UTF8: "utf_8", codecs.BOM_UTF16_LE: "utf_16_le", codecs.BOM_UTF16_BE: "utf_16_be"}


def spliced(text: str, splices: Iterable[Splice]) -> str:
    pieces, done = list[str](), 0
    for start, end, new in sorted(splices, key=lambda splice: splice[:2]):
        pieces += text[done:start], new
        done = end
    return "".join(pieces) + text[done:]


def decoded(data: bytes, path: str) -> Decoded:
    """A script is read as Python reads it, by its coding line. Raises `ConfigError`."""
    if path.lower().endswith(".py"):
        with contextlib.suppress(SyntaxError, UnicodeError):
            encoding, _ = tokenize.detect_encoding(io.BytesIO(data).readline)
            return Decoded(data.decode(encoding), encoding)
    return decode(data, path)


def recoded(data: bytes, path: str, change: Callable[[str], str]) -> bytes:
    """Return a file with its text changed, in the encoding that it had. Raises `ConfigError`."""
    text, encoding = decoded(data, path)
    return data if (new := change(text)) == text else encoded_like(data, new, encoding, path)


def encoded_like(data: bytes, text: str, encoding: str, path: str) -> bytes:
    """Encode text as some bytes' byte-order mark says, if they have one. Raises `ConfigError`."""
    mark = next((mark for mark in _MARKS if data.startswith(mark)), b"")
    try:
        return mark + text.encode(_MARKS.get(mark, encoding))
    except UnicodeError:
        raise ConfigError(f"{path}: its encoding cannot hold the new name. Save it as UTF-8.") from None


def line_end(text: str) -> str:
    """Return what ends the first line, which new lines follow."""
    return found[0] if (found := re.search("\r\n?|\n", text)) else "\n"


def as_json(value: Any) -> str:
    return json.dumps(value, ensure_ascii=False)


def scene_text(text: str, old: SceneDocument, new: SceneDocument) -> str:
    """Return the text of `old` as that of `new`. It is written anew only if its layout cannot be kept."""
    kept = spliced(text, _differences(parse_tree(text), scene_to_data(old), scene_to_data(new)))
    with contextlib.suppress(ConfigError):
        if parse_scene(kept.replace("\r\n", "\n")) == new:
            return kept
    return dump_scene(new).replace("\n", line_end(text))


def _differences(node: Node, old: Any, new: Any) -> Iterator[Splice]:
    if old == new and is_same(old, new):
        return
    if isinstance(old, dict) and isinstance(new, dict) and node.is_object and node.children:
        yield from _in_object(node, old, new)
    elif isinstance(old, list | tuple) and isinstance(new, list | tuple):
        items = node.children if node.is_list else [node]
        is_longer = node.is_list and len(new) > len(old)
        if not old or len(items) != len(old) or not (is_longer or len(new) == len(old)):
            yield node.start, node.end, as_json(new)
            return
        for item, was, now in zip(items, old, new, strict=False):
            yield from _differences(item, was, now)
        yield items[-1].end, items[-1].end, "".join(f", {as_json(each)}" for each in new[len(old) :])
    else:
        yield node.start, node.end, as_json(new)


def _in_object(node: Node, old: dict[str, Any], new: dict[str, Any]) -> Iterator[Splice]:
    inner, end = node.get("fields"), node.children[-1].end
    for key in {**old, **new}:
        child = node.get(key) or (inner.get(key) if inner else None)
        if key not in new:
            if child is not None and child in node.children[1:]:
                yield node.children[node.children.index(child) - 1].end, child.end, ""
        elif child is not None:
            yield from _differences(child, old.get(key), new[key])
        elif key not in old or old[key] != new[key]:
            yield end, end, f", {as_json(key)}: {as_json(new[key])}"
