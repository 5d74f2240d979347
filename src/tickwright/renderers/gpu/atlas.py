"""Textures on the card. Small ones share the pages of one array, so that they never split a draw call.

On a page each texture has a rim that repeats its edge. For a part of a texture, the shader keeps its samples
inside that part. A texture that is larger than the device takes is cut into pieces, each a page with a rim of
its neighbours' pixels.
"""

from __future__ import annotations

import math
import weakref
from collections import deque
from typing import NamedTuple

import numpy as np
import wgpu

from tickwright.frame.resources import Texture
from tickwright.renderers.gpu.shelves import Room, Shelves
from tickwright.renderers.renderer import Pixels, premultiply

# Not a power of two: with one, a software driver finds every row in the same few cache lines.
PAGE_SIDE = 2080
LARGEST_SHARED = 1024
_MOST_PAGES = 32

# What a texture's alpha is like, which decides whether its quads need blending.
OPAQUE, CUT_OUT, SOFT = range(3)


class Sheet:
    """An array of pages on the card, ready to be bound."""

    def __init__(
        self,
        device: wgpu.GPUDevice,
        layout: wgpu.GPUBindGroupLayout,
        size: tuple[int, int, int],
        usage: str = "TEXTURE_BINDING|COPY_DST|COPY_SRC",
    ) -> None:
        self.texture = device.create_texture(size=size, format="rgba8unorm", usage=usage)
        view = self.texture.create_view(dimension="2d-array")
        self.group = device.create_bind_group(layout=layout, entries=[{"binding": 0, "resource": view}])


class Slot(NamedTuple):
    """Where a texture is. `sheet` is a key of `Atlas.sheets`, and 0 for the shared pages.

    On a sheet of its own, `page` is how many pieces lie side by side, or 0 for a texture that is whole.
    """

    sheet: int
    page: int
    x: int
    y: int
    alpha: int


class Atlas:
    """Uploads each texture once, and frees its place when it dies."""

    def __init__(self, device: wgpu.GPUDevice, layout: wgpu.GPUBindGroupLayout) -> None:
        self._device = device
        self._layout = layout
        self.sheets = {0: Sheet(device, layout, (PAGE_SIDE, PAGE_SIDE, 1))}
        self.shelves = Shelves(PAGE_SIDE, _MOST_PAGES)
        self._slots: weakref.WeakKeyDictionary[Texture, Slot] = weakref.WeakKeyDictionary()
        self._places: dict[int, tuple[weakref.ref[Texture], Room | None]] = {}
        self._targets: weakref.WeakKeyDictionary[Texture, tuple[Slot, wgpu.GPUTextureView]]
        self._targets = weakref.WeakKeyDictionary()
        self._drawn: dict[Texture, Slot] = {}
        self._dead: deque[int] = deque()
        self._uploads = 0
        self._largest: int = device.limits["max-texture-dimension-2d"]

    def slot(self, texture: Texture) -> Slot:
        """Return a texture's place, which holds for as long as it lives, unless a camera draws into it."""
        slot = self._drawn.get(texture) or self._slots.get(texture)
        if slot is None:
            slot = self._slots[texture] = self._upload(texture)
        return slot

    def draw_into(self, texture: Texture) -> wgpu.GPUTextureView:
        """Return a sheet of a texture's size to draw on. It is the texture's place until `forget_drawn`."""
        if texture not in self._targets:
            size, usage = (texture.width, texture.height, 1), "TEXTURE_BINDING|RENDER_ATTACHMENT|COPY_SRC"
            number = self._watch(texture, None)
            sheet = self.sheets[number] = Sheet(self._device, self._layout, size, usage)
            self._targets[texture] = Slot(number, 0, 0, 0, SOFT), sheet.texture.create_view(dimension="2d")
        self._drawn[texture], view = self._targets[texture]
        return view

    def forget_drawn(self) -> None:
        """Let textures that were drawn into show their own pixels again."""
        self._drawn.clear()

    def collect(self) -> None:
        """Free the places of textures that have died."""
        while self._dead:
            number = self._dead.popleft()
            room = self._places.pop(number)[1]
            if room is None:
                self.sheets.pop(number).texture.destroy()
            else:
                self.shelves.give(room)
        needed = max(len(self.shelves.pages), 1)
        if needed * 2 <= self.sheets[0].texture.size[2]:
            self._resize(needed)

    def _watch(self, texture: Texture, room: Room | None) -> int:
        """Number a texture's room, or else its own sheet, and have that freed when the texture dies."""
        self._uploads += 1
        number, dead = self._uploads, self._dead
        self._places[number] = weakref.ref(texture, lambda _: dead.append(number)), room
        return number

    def _upload(self, texture: Texture) -> Slot:
        width, height = texture.width, texture.height
        alphas = texture.pixels[..., 3]
        alpha = OPAQUE if alphas.min() == 255 else SOFT if (alphas + np.uint8(1) > 1).any() else CUT_OUT
        room = self.shelves.take(width + 2, height + 2) if max(width, height) <= LARGEST_SHARED else None
        number, pixels = self._watch(texture, room), premultiply(texture.pixels)
        if room is not None:
            if room.shelf.page >= self.sheets[0].texture.size[2]:
                self._resize(room.shelf.page + 1)
            self._write(0, (room.x, room.shelf.y, room.shelf.page), _padded(pixels, 1, 1))
            slot = Slot(0, room.shelf.page, room.x + 1, room.shelf.y + 1, alpha)
        elif max(width, height) <= self._largest:
            self.sheets[number] = Sheet(self._device, self._layout, (width, height, 1))
            self._write(number, (0, 0, 0), pixels)
            slot = Slot(number, 0, 0, 0, alpha)
        else:
            slot = Slot(number, self._upload_pieces(number, pixels), 0, 0, alpha)
        return slot

    def _upload_pieces(self, sheet: int, pixels: Pixels) -> int:
        """Fill a new sheet with equal pieces, row by row, and return how many are in a row."""
        height, width = map(int, pixels.shape[:2])
        columns, rows = (math.ceil(side / (self._largest - 2)) for side in (width, height))
        across, down = math.ceil(width / columns), math.ceil(height / rows)
        self.sheets[sheet] = Sheet(self._device, self._layout, (across + 2, down + 2, columns * rows))
        padded = _padded(pixels, columns * across - width + 1, rows * down - height + 1)
        for page in range(columns * rows):
            left, top = page % columns * across, page // columns * down
            self._write(sheet, (0, 0, page), padded[top : top + down + 2, left : left + across + 2])
        return columns

    def _write(self, sheet: int, origin: tuple[int, int, int], pixels: Pixels) -> None:
        height, width = pixels.shape[:2]
        self._device.queue.write_texture(
            {"texture": self.sheets[sheet].texture, "origin": origin},
            np.ascontiguousarray(pixels),
            {"bytes_per_row": width * 4},
            (width, height, 1),
        )

    def _resize(self, pages: int) -> None:
        old = self.sheets[0].texture
        self.sheets[0] = Sheet(self._device, self._layout, (PAGE_SIDE, PAGE_SIDE, pages))
        encoder = self._device.create_command_encoder()
        for page in range(min(pages, old.size[2])):
            encoder.copy_texture_to_texture(
                {"texture": old, "origin": (0, 0, page)},
                {"texture": self.sheets[0].texture, "origin": (0, 0, page)},
                (PAGE_SIDE, PAGE_SIDE, 1),
            )
        self._device.queue.submit([encoder.finish()])
        old.destroy()


def _padded(pixels: Pixels, right: int, below: int) -> Pixels:
    """Return pixels with their edges repeated: once on the left and above, and as asked elsewhere."""
    return np.pad(pixels.view(np.uint32), ((1, below), (1, right), (0, 0)), "edge").view(np.uint8)
