"""Where each value is in JSON text, for the tools that point at one or replace it."""

from __future__ import annotations

from collections.abc import Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from tickwright.core.errors import ConfigError
from tickwright.files.jsonfile import TOKEN, parse_json, without_comments
from tickwright.files.mistakes import Item, Step
from tickwright.files.spelling import fold, is_comment_key


@dataclass(eq=False)
class Node:
    """A value, which is `source[start:end]`. Its key begins at `key_start`, or is taken to be at `start`."""

    source: str = field(repr=False)
    start: int
    end: int
    key: str
    key_start: int
    children: list[Node] = field(default_factory=list)

    @property
    def is_list(self) -> bool:
        return self.source.startswith("[", self.start)

    @property
    def is_object(self) -> bool:
        return self.source.startswith("{", self.start)

    @property
    def data(self) -> Any:
        return parse_json(self.source[self.start : self.end], "a value", empty={}, max_depth=-1)

    @property
    def string(self) -> str:
        """The value if it is text, and otherwise ""."""
        is_text = self.source.startswith(("'", '"'), self.start)
        return unquoted(self.source[self.start : self.end]) if is_text else ""

    @cached_property
    def _by_key(self) -> dict[str, Node]:
        keyed = [child for child in reversed(self.children) if child.key]
        return {fold(child.key): child for child in keyed} | {child.key: child for child in keyed}

    def get(self, key: str) -> Node | None:
        """Return an object's value for a key in any spelling."""
        return self._by_key.get(key) or self._by_key.get(fold(key))

    def items(self, key: str) -> list[Node]:
        """Return the items of the list at a key. A lone item needs no brackets."""
        found = self.get(key)
        return [] if found is None else found.children if found.is_list else [found]

    def text(self, key: str) -> str:
        """Return the text at a key, without the space around it."""
        return ((found := self.get(key)) and found.string.strip()) or ""

    def walk(self) -> Iterator[Node]:
        """Yield it and all the values in it, in their order, but for notes such as "_comment"."""
        pending = [self]
        while pending:
            yield (node := pending.pop())
            pending += [
                each for each in reversed(node.children) if not (each.key and is_comment_key(each.key))
            ]

    def follow(self, path: Iterable[Step]) -> Node:
        """Return the value that a path leads to. A step that a short form lacks is skipped."""
        node = self
        for step in path:
            items = node.children if node.is_list else []
            if isinstance(step, Item):
                items = [i for i in items if fold(i.text(step.key) or i.string) == fold(step.value)]
                step = step.nth
            if isinstance(step, str):
                node = node.get(step) or node
            elif step < len(items):
                node = items[step]
        return node


def parse_tree(text: str) -> Node:
    """Return the outermost value, as far as the text is well formed. `parse_json` judges whether it is.

    In a long list of numbers, such as a map's cells, only the first is a node.
    """
    text = without_comments(text)
    top = Node(text, 0, 0, "", 0)
    open_nodes = [top]
    for token in TOKEN.finditer(text):
        group = token.lastgroup
        if group == "close" and len(open_nodes) > 1:
            open_nodes.pop().end = token.end("close")
        elif group and group != "close":
            key = unquoted(token["first"]) if group == "value" else ""
            node = Node(text, *token.span(group), key, token.start())
            open_nodes[-1].children.append(node)
            if token[group] in ("{", "["):
                open_nodes.append(node)
    return top.children[0] if top.children else top


def unquoted(word: str) -> str:
    """Return the text of a token that is a key or a string."""
    is_quoted = word[0] in "'\""
    if "\\" in word:
        with suppress(ConfigError):
            return str(parse_json(word if is_quoted else f'"{word}"', "a string"))
    return word[1:-1] if is_quoted else word
