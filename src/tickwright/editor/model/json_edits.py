"""Setting, adding and removing one value of JSON text. All else stays, comments and layout too."""

from __future__ import annotations

import re
from collections.abc import Sequence
from typing import Any

from tickwright.editor.model.mending.texts import as_json, line_end, spliced
from tickwright.files.json_tree import Node, parse_tree
from tickwright.files.spelling import fold

Keys = Sequence[str | int]
"""What leads to a value: keys, in any spelling, and places in lists."""


def tree_of(text: str) -> Node:
    """Return the outermost value, whatever the line ends are."""
    return parse_tree(re.sub("[\ufeff\x1a]", " ", text.replace("\r\n", " \n").replace("\r", "\n")))


def node_at(text: str, keys: Keys) -> Node | None:
    node: Node | None = tree_of(text)
    for key in keys:
        if node is None:
            break
        if isinstance(key, str):
            node = node.get(key) if node.is_object else None
        else:
            node = node.children[key] if node.is_list and key < len(node.children) else None
    return node


def with_value(text: str, keys: Keys, value: Any) -> str:
    """Set a value, and make the objects that lead to it. The place after a list's last item adds one."""
    if not tree_of(text).is_object:
        end = line_end(text)
        text = f"{text.rstrip(chr(26))}{end if text.strip() else ''}{{}}{end}"
    parent, key = node_at(text, keys[:-1]), keys[-1]
    if parent is None or not (parent.is_object if isinstance(key, str) else parent.is_list):
        inner: Any = {} if isinstance(key, str) else []
        return with_value(with_value(text, keys[:-1], inner), keys, value)
    if (old := node_at(text, keys)) is None:
        return _added(text, parent, f"{as_json(key)}: " * isinstance(key, str) + as_json(value))
    twins = [each for each in parent.children if key and each.key and fold(each.key) == fold(old.key)]
    same = [each for each in twins if each.data == old.data]  # a key may be given twice, with one value
    return spliced(text, [(each.start, each.end, as_json(value)) for each in same or [old]])


def without(text: str, keys: Keys) -> str:
    """Remove a value, with its key and its comma, if it is there."""
    parent, node = node_at(text, keys[:-1]), node_at(text, keys)
    if parent is None or node is None:
        return text
    start, end = node.key_start, node.end
    comma = re.compile(r"\s*,").match(node.source, end)
    cuts = []
    if comma and text[end : comma.end()].strip() == ",":
        end = comma.end()
    elif comma or start > parent.children[0].key_start:
        place = comma.end() - 1 if comma else node.source.rindex(",", 0, start)
        cuts.append((place, place + 1, ""))
    before, after = text[:start].rstrip(" \t"), text[end:].lstrip(" \t")
    if before.endswith(("\n", "\r")) and after.startswith(("\n", "\r")):  # it has its lines to itself
        start, end = len(before), len(text) - len(after) + (2 if after.startswith("\r\n") else 1)
    elif start < parent.children[-1].key_start or before.endswith(("\n", "\r")):
        end = len(text) - len(after)
    else:
        start = len(before)
    rest = spliced(text, [*cuts, (start, end, "")])
    emptied = node_at(rest, keys[:-1])
    if emptied is not None and rest[emptied.start + 1 : emptied.end - 1].isspace():
        return rest[: emptied.start + 1] + rest[emptied.end - 1 :]
    return rest


def with_key(text: str, keys: Keys, name: str) -> str:
    """Give a value another key."""
    node = node_at(text, keys)
    assert node is not None
    written = node.source[node.key_start : node.start].rstrip().removesuffix(":").rstrip()
    return spliced(text, [(node.key_start, node.key_start + len(written), as_json(name))])


def wrapped(text: str, keys: Keys, before: str, after: str) -> str:
    """Put text around a value."""
    node = node_at(text, keys)
    assert node is not None
    return spliced(text, [(node.start, node.start, before), (node.end, node.end, after)])


def _line_before(node: Node, at: int) -> str:
    return node.source[node.source.rfind("\n", 0, at) + 1 : at]


def _indent_at(text: str, node: Node, at: int) -> str:
    line = text[at - len(_line_before(node, at)) : at]
    return line[: len(line) - len(line.lstrip(" \t"))]


def _added(text: str, parent: Node, item: str) -> str:
    """An item goes last, and on a line of its own unless the others share theirs."""
    close, end = parent.end - 1, line_end(text)
    tail = len(text[:close].rstrip())  # after any comment
    if not parent.children:
        if parent.is_list and not item.startswith("{"):
            return spliced(text, [(parent.start + 1, parent.start + 1, item)])
        indent = _indent_at(text, parent, parent.start)
        step = "\t" if "\t" in indent else "  "
        return spliced(text, [(tail, close, f"{end}{indent}{step}{item}{end}{indent}")])
    last = parent.children[-1]
    if _line_before(last, last.key_start).strip() and "\n" not in last.source[last.end : close]:
        return spliced(text, [(last.end, last.end, f", {item}")])
    has_comma = "," in last.source[last.end : close]
    line = f"{end}{_indent_at(text, last, last.key_start)}{item}{',' * has_comma}"
    return spliced(text, [(last.end, last.end, "," * (not has_comma)), (tail, tail, line)])
