"""Tiled's XML and JSON files as trees with one interface. Whatever is not asked for stays as it is."""

from __future__ import annotations

import contextlib
from abc import ABC, abstractmethod
from collections.abc import Sequence
from typing import Any, NamedTuple, Self


class Block(NamedTuple):
    """Cells as a file has them: rows of numbers, or base64 text."""

    place: dict[str, int]
    cells: list[list[int]] | str


class Node(ABC):
    """One element. Keys and the names of lists are those of the JSON format."""

    @property
    @abstractmethod
    def layer_kind(self) -> str:
        """One of tilelayer, objectgroup, imagelayer and group."""

    @abstractmethod
    def get(self, key: str, default: Any = "") -> Any: ...

    @abstractmethod
    def set(self, **values: Any) -> None:
        """Set some keys. None removes one."""

    @abstractmethod
    def children(self, kind: str) -> list[Self]: ...

    @abstractmethod
    def add(self, kind: str, after: Self | None = None, /, **values: Any) -> Self:
        """Add a child after another, or else as the last of its kind."""

    @abstractmethod
    def remove(self, kind: str, child: Self) -> None: ...

    @abstractmethod
    def swap(self, kind: str, one: Self, other: Self) -> None: ...

    @abstractmethod
    def storage(self) -> Node:
        """Return what has the encoding and the compression of a tile layer."""

    @abstractmethod
    def take_cells(self) -> Any:
        """Remove a tile layer's cells, and return them for `put_back_cells`."""

    @abstractmethod
    def put_back_cells(self, taken: Any) -> None: ...

    @abstractmethod
    def put_cells(self, blocks: Sequence[Block], is_infinite: bool) -> None: ...

    @abstractmethod
    def copy(self) -> Self: ...

    @abstractmethod
    def text(self) -> str:
        """Return the file of which it is the root."""

    def number(self, key: str, default: float = 0) -> float:
        with contextlib.suppress(TypeError, ValueError):
            return float(self.get(key, default))
        return default

    def whole(self, key: str) -> int:
        return int(self.number(key))

    def flag(self, key: str, default: bool = False) -> bool:
        return str(self.get(key, default)).strip().lower() not in ("0", "false", "")
