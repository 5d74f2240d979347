"""Finding the line and column in a JSON file that one of the engine's messages speaks of."""

from __future__ import annotations

import bisect
import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

from tickwright.analyzer.report import Place, Report
from tickwright.core.errors import ConfigError
from tickwright.fields.kinds import fold
from tickwright.files.jsonfile import is_comment_key, parse_json
from tickwright.files.paths import is_inside
from tickwright.files.textfile import read_text

_TOKEN = re.compile(
    r"""//[^\n]*|\#[^\n]*|/\*.*?\*/|("(?:[^"\\]|\\.)*+"|'(?:[^'\\]|\\.)*+'|[\[\]{}]|[^\s,:\[\]{}/#"']+)""",
    re.S,
)
_WORD = re.compile(r"""'([^']*)'|"([^"]*)"|\[(\d+)\]|\b(binding|item|rule) (\d+)|(\w+)""")
_ADVICE = re.compile(r" Did you mean | The keys are |, but must |, which is |(?<!there) is (?=\S)")
_LINE = re.compile(r", line (\d+)(?:, column (\d+))?: ")


@dataclass
class Node:
    """A value in a file. `offset` is where it begins, and `key_offset` where its key does, if it has one."""

    data: Any
    offset: int = 0
    key: str = ""
    key_offset: int = 0
    children: list[Node] = field(default_factory=list)

    def get(self, key: str) -> Node | None:
        """Return an object's value for a key in any spelling."""
        return self._by_key.get(key) or self._by_folded_key.get(fold(key))

    def find(self, text: str) -> Node | None:
        """Return the first value at or below this one that is some text."""
        return self._by_text.get(text)

    @cached_property
    def _by_key(self) -> dict[str, Node]:
        return {child.key: child for child in reversed(self.children) if child.key}

    @cached_property
    def _by_folded_key(self) -> dict[str, Node]:
        return {fold(child.key): child for child in reversed(self.children) if child.key}

    @cached_property
    def _by_text(self) -> dict[str, Node]:
        return {each.data: each for each in reversed([*self.walk()]) if isinstance(each.data, str)}

    def items(self, key: str) -> list[Node]:
        """Return the items of the list at a key. A lone item needs no brackets."""
        found = self.get(key)
        return [] if found is None else found.children if isinstance(found.data, list) else [found]

    def text(self, key: str) -> str:
        found = self.get(key)
        return found.data.strip() if found and isinstance(found.data, str) else ""

    def walk(self) -> Iterator[Node]:
        yield self
        for child in self.children:
            if not child.key or not is_comment_key(child.key):
                yield from child.walk()


class Lines:
    """Turns offsets in a file's text into places."""

    def __init__(self, file: Path, text: str) -> None:
        self.file = file
        self._starts = [0, *(match.end() for match in re.finditer("\n", text))]

    def place(self, offset: int) -> Place:
        line = bisect.bisect_right(self._starts, offset)
        return Place(self.file, line, offset - self._starts[line - 1] + 1)


class JsonFile(Lines):
    """A file's data, with the place of every value."""

    def __init__(self, file: Path, text: str, max_depth: int = 64, *, quotes: bool = True) -> None:
        super().__init__(file, text)
        self.data = parse_json(text, str(file), empty={}, max_depth=max_depth, quotes=quotes)
        tokens = ((match[1], match.start()) for match in _TOKEN.finditer(text) if match[1])
        self.root = _node(self.data, next(tokens, ("", 0)), tokens)

    def place_of(self, message: str, within: Node | None = None) -> Place:
        """Follow the keys, numbers and types that a message names, as far as the file has them."""
        node = within or self.root
        subject = _ADVICE.split(message)[0]
        for match in _WORD.finditer(subject):
            if match[3] or match[5]:
                listed = (node.get(f"{match[4]}s") if match[4] else None) or node
                at = int(match[3]) if match[3] else int(match[5]) - 1
                node = (
                    listed.children[at]
                    if isinstance(listed.data, list) and at < len(listed.children)
                    else node
                )
            else:
                node = _named(node, match[1] or match[2] or match[6] or "", is_quoted=not match[6]) or node
        return self.place(node.key_offset if node.key else node.offset)


def _named(node: Node, word: str, is_quoted: bool) -> Node | None:
    if found := node.get(word):
        return found
    below = [item for key in ("components", "systems") for item in node.items(key)]
    found = next((item for item in below if fold(item.text("type")) == fold(word)), None)
    if found and (is_quoted or word[:1].isupper()):
        return found.get("type") if is_quoted else found
    if is_quoted:
        actions = node.get("actions")
        return (actions and actions.get(word)) or node.find(word)
    return None


def _node(data: Any, first: tuple[str, int], tokens: Iterator[tuple[str, int]]) -> Node:
    node = Node(data, first[1])
    if first[0] in ("{", "["):
        for token in tokens:
            if token[0] in ("}", "]"):
                break
            if first[0] == "[":
                at = len(node.children)
                node.children.append(
                    _node(data[at] if isinstance(data, list) and at < len(data) else None, token, tokens)
                )
                continue
            key = token[0][1:-1] if token[0][0] in "\"'" else token[0]
            key = parse_json(f'"{key}"' if key == token[0] else token[0], "a key") if "\\" in key else key
            child = _node(data.get(key) if isinstance(data, dict) else None, next(tokens, ("", 0)), tokens)
            child.key, child.key_offset = key, token[1]
            node.children.append(child)
    return node


def without_file(message: str, file: Path) -> str:
    """Return a message without the file's name at its start."""
    rest = message.removeprefix(str(file))
    return rest if rest == message else rest[2:] if rest.startswith(": ") else f"The file{rest}"


def report_unreadable(file: Path, error: Exception, code: str, report: Report) -> None:
    """Report a file that could not be read, at the line that the error names if it names one."""
    if line := _LINE.match(str(error).removeprefix(str(file))):
        report.add(Place(file, int(line[1]), int(line[2] or 1)), code, line.string[line.end() :], breaks=True)
    else:
        report.add(Place(file), code, without_file(str(error), file), breaks=True)


def open_json(file: Path, code: str, report: Report, max_bytes: int, max_depth: int = 64) -> JsonFile | None:
    """Read a file as the engine does. If it cannot be read, report why and return None."""
    try:
        text = read_text(file, max_bytes=max_bytes)
        report.comments(file, text)
        return JsonFile(file, text, max_depth, quotes=is_inside(report.folder, file))
    except ConfigError as error:
        report_unreadable(file, error, code, report)
        return None
