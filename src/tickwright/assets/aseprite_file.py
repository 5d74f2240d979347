"""The parts of Aseprite's own file, which is a header and then frames that are made of chunks."""

from __future__ import annotations

import struct
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tickwright.core.errors import AssetError, suggest
from tickwright.frame.resources import MAX_TEXTURE_SIDE

EXTENSIONS = (".ase", ".aseprite")
MAX_LAYERS = 4096
MAX_CHUNKS = 500_000
MAX_NESTING = 64
_VISIBLE, _BACKGROUND, _REFERENCE = 1, 8, 64


@dataclass(eq=False)
class Layer:
    index: int
    name: str
    is_shown: bool
    """Whether it is visible itself, whatever its groups are."""
    is_background: bool
    blend: int
    opacity: int
    tileset: int
    children: list[Layer] = field(default_factory=list)


def named_layers(layers: list[Layer], group: str = "") -> Iterator[tuple[Layer, str]]:
    """Yield the layers and groups from the highest down, each with a name such as "Head/Hat"."""
    for layer in reversed(layers):
        yield layer, group + layer.name
        yield from named_layers(layer.children, f"{group}{layer.name}/"[-200:])


class Cel(NamedTuple):
    """What one layer has in one frame: pixels, or with `tile_bits` the numbers of tiles."""

    x: int
    y: int
    opacity: int
    z_index: int
    size: tuple[int, int]
    data: memoryview
    is_packed: bool
    tile_bits: tuple[int, ...] | None = None
    """The bits of a tile, and the masks of its number and its x, y and diagonal flips."""


class Frame(NamedTuple):
    milliseconds: int
    cels: dict[int, Cel]
    palette: NDArray[np.uint8]


class Tag(NamedTuple):
    name: str
    frames: range
    direction: int
    repeat: int


class Tileset(NamedTuple):
    length: int
    size: tuple[int, int]
    data: memoryview


class _Cursor:
    def __init__(self, data: memoryview) -> None:
        self.rest = data

    def take(self, count: int) -> memoryview:
        if not 0 <= count <= len(self.rest):
            raise ValueError("it is cut short")
        taken, self.rest = self.rest[:count], self.rest[count:]
        return taken

    def read(self, layout: str) -> tuple[Any, ...]:
        return struct.unpack(f"<{layout}", self.take(struct.calcsize(f"<{layout}")))

    def text(self) -> str:
        return str(self.take(*self.read("H")), "utf-8", "replace")


class Document:
    """A file with its pixels still packed. Raises `AssetError`, with `name`, if it is damaged.

    With a `part` such as "layer=Hat", only the layers and groups of that name are shown.
    """

    def __init__(self, data: bytes, name: str, part: str = "") -> None:
        self.name = name
        self.layers: list[Layer] = []
        """Those that are in no group, the lowest first."""
        self.frames: list[Frame] = []
        self.tags: list[Tag] = []
        self.tilesets: dict[int, Tileset] = {}
        self.slices: dict[str, tuple[int, tuple[int, int, int, int]]] = {}
        """The frame and the bounds of each slice's first key."""
        self._open_groups: list[Layer] = []
        self._layer_count = self._chunk_count = 0
        self._palette = np.zeros((256, 4), np.uint8)
        self._has_new_palette = False
        if data[4:6] != b"\xe0\xa5":
            raise AssetError(f"{name}: {'is damaged, or is not an Aseprite file' if data else 'is empty'}")
        try:
            self._read(_Cursor(memoryview(data)))
        except ValueError as error:
            raise AssetError(f"{name}: is damaged: {error}") from None
        if part:
            self._show_only(part.partition("=")[2])

    def _show_only(self, name: str) -> None:
        every = dict(named_layers(self.layers))
        chosen = [layer for layer, path in every.items() if name in (path, layer.name)]
        if not chosen:
            hint = suggest(name, every.values()) or f" It has: {', '.join(list(every.values())[:30])}."
            raise AssetError(f"{self.name}: there is no layer {name!r}.{hint}")

        def show(layers: list[Layer]) -> bool:
            for layer in layers:
                layer.is_shown = layer in chosen or show(layer.children)
            return any(layer.is_shown for layer in layers)

        show(self.layers)

    def _read(self, file: _Cursor) -> None:
        count, self.width, self.height, self.depth, self._flags, speed, self.clear_index = file.read(
            "6x4HIH8xB99x"
        )
        self.blends_groups = bool(self._flags & 2)
        if self.depth not in (8, 16, 32) or not (count and self.width and self.height):
            raise ValueError(f"it claims {count} frames of {self.width}x{self.height} at {self.depth} bits")
        self._limit(max(self.width, self.height), MAX_TEXTURE_SIDE, "pixels on each side")
        for number in range(count):
            length, magic, few, milliseconds, many = file.read("I3H2xI")
            if magic != 0xF1FA:
                raise ValueError(f"frame {number + 1} does not begin where it should")
            self._chunk_count += many or few
            self._limit(self._chunk_count, MAX_CHUNKS, "cels and other parts")
            frame = _Cursor(file.take(length - 16))
            cels: dict[int, Cel] = {}
            for _ in range(many or few):
                length, kind = frame.read("IH")
                self._read_chunk(kind, _Cursor(frame.take(length - 6)), cels)
            self.frames.append(Frame(milliseconds or speed or 100, cels, self._palette))

    def _limit(self, count: int, limit: int, what: str) -> None:
        if count > limit:
            raise AssetError(f"{self.name}: is too large: the limit is {limit:,} {what}")

    def _read_chunk(self, kind: int, chunk: _Cursor, cels: dict[int, Cel]) -> None:
        if kind == 0x2004:
            self._read_layer(chunk)
        elif kind == 0x2005:
            self._read_cel(chunk, cels)
        elif kind == 0x2019 and self.depth == 8:
            self._read_palette(chunk)
        elif kind in (0x0004, 0x0011) and self.depth == 8 and not self._has_new_palette:
            self._read_old_palette(chunk, 255 if kind == 0x0004 else 63)
        elif kind == 0x2018:
            for _ in range(*chunk.read("H8x")):
                first, last, direction, repeat = chunk.read("2HBH10x")
                self.tags.append(Tag(chunk.text(), range(first, last + 1), direction, repeat))
        elif kind == 0x2022:
            (keys,), name = chunk.read("I8x"), chunk.text()
            if keys:
                frame, x, y, width, height = chunk.read("I2i2I")
                self.slices[name] = frame, (x, y, width, height)
        elif kind == 0x2023:
            (number, flags, count, width, height), _name = chunk.read("3I2H16x"), chunk.text()
            chunk.take(8 * (flags & 1))
            if flags & 2:
                self.tilesets[number] = Tileset(count, (width, height), chunk.take(*chunk.read("I")))

    def _read_layer(self, chunk: _Cursor) -> None:
        (flags, kind, level, blend, opacity), name = chunk.read("3H4xHB3x"), chunk.text()
        layer = Layer(
            self._layer_count,
            name,
            flags & (_VISIBLE | _REFERENCE) == _VISIBLE,
            bool(flags & _BACKGROUND),
            blend,
            opacity if self._flags & 1 else 255,
            chunk.read("I")[0] if kind == 2 else -1,
        )
        self._layer_count += 1
        self._limit(self._layer_count, MAX_LAYERS, "layers")
        self._limit(level, MAX_NESTING, "groups inside each other")
        del self._open_groups[level:]
        (self._open_groups[-1].children if self._open_groups else self.layers).append(layer)
        if kind == 1:
            self._open_groups.append(layer)

    def _read_cel(self, chunk: _Cursor, cels: dict[int, Cel]) -> None:
        layer, x, y, opacity, kind, z_index = chunk.read("H2hBHh5x")
        if kind == 1:
            (frame,) = chunk.read("H")
            if frame >= len(self.frames) or layer not in self.frames[frame].cels:
                raise ValueError(f"a cel of frame {len(self.frames) + 1} is linked to one that is not there")
            cels[layer] = self.frames[frame].cels[layer]._replace(x=x, y=y, opacity=opacity, z_index=z_index)
        elif kind in (0, 2, 3):
            size, tile_bits = chunk.read("2H"), chunk.read("H4I10x") if kind == 3 else None
            cels[layer] = Cel(x, y, opacity, z_index, size, chunk.rest, kind != 0, tile_bits)
        else:
            raise ValueError(f"a cel of frame {len(self.frames) + 1} is of the unknown type {kind}")

    def _read_palette(self, chunk: _Cursor) -> None:
        self._palette, self._has_new_palette = self._palette.copy(), True
        first, last = chunk.read("4x2I8x")
        for index in range(first, min(last, 255) + 1):
            flags, *self._palette[index] = chunk.read("H4B")
            if flags & 1:
                chunk.text()

    def _read_old_palette(self, chunk: _Cursor, brightest: int) -> None:
        self._palette, index = self._palette.copy(), 0
        for _ in range(min(256, *chunk.read("H"))):
            skipped, count = chunk.read("2B")
            index += skipped
            colors = np.frombuffer(chunk.take(3 * (count or 256)), np.uint8).reshape(-1, 3)
            part = self._palette[index : index + len(colors)]
            part[:, :3], part[:, 3] = colors[: len(part)].astype(np.uint16) * 255 // brightest, 255
            index += len(colors)
