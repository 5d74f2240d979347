"""Tiled's JSON files as trees, with their unknown keys."""

from __future__ import annotations

import copy
import json
from collections.abc import Sequence
from typing import Any, Self

from tickwright.editor.tiles.tree import Block, Node


class JsonNode(Node):
    def __init__(self, values: dict[str, Any]) -> None:
        self._values = values

    @property
    def layer_kind(self) -> str:
        return "".join(filter(str.isalpha, str(self.get("type")).lower()))

    def get(self, key: str, default: Any = "") -> Any:
        return default if self._values.get(key) is None else self._values[key]

    def set(self, **values: Any) -> None:
        for key, value in values.items():
            if value is None:
                self._values.pop(key, None)
            else:
                self._values[key] = value

    def children(self, kind: str) -> list[Self]:
        return [type(self)(each) for each in self._list(kind)]

    def add(self, kind: str, after: Self | None = None, /, **values: Any) -> Self:
        items = self._values[kind] = self._list(kind)
        usual = {"opacity": 1, "visible": True, "x": 0, "y": 0} if kind == "layers" else {}
        child = type(self)(usual)
        child.set(**values)
        items.insert(self._index(kind, after) + 1 if after else len(items), child._values)
        return child

    def remove(self, kind: str, child: Self) -> None:
        del self._list(kind)[self._index(kind, child)]
        if kind == "properties" and not self._list(kind):
            del self._values[kind]

    def swap(self, kind: str, one: Self, other: Self) -> None:
        items, first, second = self._list(kind), self._index(kind, one), self._index(kind, other)
        items[first], items[second] = items[second], items[first]

    def storage(self) -> Node:
        return self

    def take_cells(self) -> Any:
        return {key: self._values.pop(key) for key in ("data", "chunks") if key in self._values}

    def put_back_cells(self, taken: Any) -> None:
        self._values.update(taken)

    def put_cells(self, blocks: Sequence[Block], is_infinite: bool) -> None:
        flat = [c if isinstance(c, str) else [cell for row in c for cell in row] for _, c in blocks]
        if not is_infinite:
            return self.set(data=flat[0], startx=None, starty=None)
        places = [block.place for block in blocks]
        left, top = (min((place[axis] for place in places), default=0) for axis in "xy")
        return self.set(
            chunks=[{"data": data, **place} for data, place in zip(flat, places, strict=True)],
            startx=left,
            starty=top,
            width=max((place["x"] + place["width"] for place in places), default=0) - left,
            height=max((place["y"] + place["height"] for place in places), default=0) - top,
        )

    def copy(self) -> Self:
        return type(self)(copy.deepcopy(self._values))

    def text(self) -> str:
        return _dumped(self._values, "\n") + "\n"

    def _list(self, kind: str) -> list[dict[str, Any]]:
        items = self._values.get(kind) or []
        if not isinstance(items, list):
            raise ValueError(f"Its {kind} are written as Tiled 1.1 wrote them. Save it with a later Tiled.")
        return items

    def _index(self, kind: str, child: Self) -> int:
        return next(n for n, each in enumerate(self._list(kind)) if each is child._values)


def _dumped(value: Any, line: str, width: Any = 0) -> str:
    """Write JSON with a row of cells to a line, so that a change to a map is a small difference."""
    inner = line + " "
    if isinstance(value, dict) and value:
        pairs = (f"{_dumped(key, '')}:{_dumped(v, inner, value.get('width'))}" for key, v in value.items())
        return "{" + inner + f",{inner}".join(pairs) + line + "}"
    if isinstance(value, list) and value:
        if isinstance(value[0], dict):
            rows = [_dumped(each, inner) for each in value]
        elif isinstance(width, int) and width > 0:
            rows = [json.dumps(value[at : at + width])[1:-1] for at in range(0, len(value), width)]
        else:
            return json.dumps(value)
        return "[" + inner + f",{inner}".join(rows) + line + "]"
    return json.dumps(value, ensure_ascii=False)
