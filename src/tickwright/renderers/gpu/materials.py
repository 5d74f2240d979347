"""What a frame's materials and flashes put on the card.

Each instance finds its material's values in one buffer. So a draw call is split only by another shader or
other extra pictures, however many materials there are.
"""

from __future__ import annotations

import weakref
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np
import wgpu
from numpy.typing import NDArray

from tickwright.frame.effects import ShaderPicture, Shading
from tickwright.frame.resources import Shader, Texture
from tickwright.renderers.cache import Cache
from tickwright.renderers.gpu.batches import Call
from tickwright.renderers.gpu.device import Stream
from tickwright.renderers.gpu.pipelines import MULTIPLY
from tickwright.renderers.gpu.programs import Programs, Use
from tickwright.renderers.quads import Quads

_IMAGE_BYTES = 256 << 20


class _Program(NamedTuple):
    shader: Shader
    images: wgpu.GPUBindGroup


class Materials:
    """Gathers one picture's values between `begin` and `upload`."""

    def __init__(
        self, device: wgpu.GPUDevice, programs: Programs, camera_images: Mapping[Texture, wgpu.GPUTextureView]
    ) -> None:
        self.programs = programs
        self.details = Stream(device, "STORAGE")
        """Two words for each instance: its flash, and where its material begins in `values`."""
        self.values = Stream(device, "STORAGE")
        self.in_use: list[_Program] = []
        self._device, self._camera_images = device, camera_images
        self._details: list[tuple[int, NDArray[np.uint32]]] = []
        self._values: list[float] = []
        self._images: Cache[tuple[weakref.ref[Texture], object], wgpu.GPUTextureView] = Cache(_IMAGE_BYTES)
        self._samplers: list[wgpu.GPUSampler] = []
        self._no_images: wgpu.GPUBindGroup | None = None

    def begin(self) -> None:
        self.in_use, self._details, self._values = [], [], []
        self._images.drop(lambda key: key[0]() is None)

    def add_values(self, *values: float) -> int:
        """Add numbers, four to a slot, and return the first slot."""
        self._values += values
        return (len(self._values) - len(values)) // 4

    def add_quads(
        self, quads: Quads, materials: Sequence[Shading | None], first: int
    ) -> NDArray[np.intp] | None:
        """Note the details of quads whose instances begin at `first`, and return each one's program."""
        if quads.flash is None and quads.material is None:
            return None
        details = np.zeros((len(quads), 2), np.uint32)
        self._details.append((first, details))
        if quads.flash is not None:
            details[:, 0] = quads.flash
        if quads.material is None:
            return None
        programs, slots = np.zeros((2, len(materials) + 1), np.intp)
        known: dict[tuple[Shader, tuple[ShaderPicture, ...]], int] = {}
        for number in (np.flatnonzero(np.bincount(quads.material)[1:]) + 1).tolist():
            if (material := materials[number - 1]) is None:
                continue
            if (key := (material.shader, material.pictures)) not in known:
                known[key] = self._add_program(material)
            programs[number] = known[key]
            slots[number] = self.add_values(material.time, 0, 0, 0, *material.values)
        details[:, 1] = slots.take(quads.material)
        return programs.take(quads.material)

    def upload(self) -> bool:
        """Write the buffers, and tell whether either must be bound again."""
        has_grown = bool(self._values) and self.values.write(np.array(self._values, np.float32))
        if self._details:
            whole = np.zeros((self._details[-1][0] + len(self._details[-1][1]), 2), np.uint32)
            for first, details in self._details:
                whole[first : first + len(details)] = details
            has_grown |= self.details.write(whole)
        return has_grown

    def bind(self, drawing: wgpu.GPURenderPassEncoder, call: Call) -> None:
        """Set the pipeline and the extra pictures of a call that has a program."""
        shader, images = self.in_use[call.program - 1]
        pipeline = self.programs.get(shader, Use.MULTIPLIED_SPRITES if call.needs & MULTIPLY else Use.SPRITES)
        assert pipeline is not None
        drawing.set_pipeline(pipeline)
        drawing.set_bind_group(3, images)

    def group_of(self, pictures: tuple[ShaderPicture, ...]) -> wgpu.GPUBindGroup:
        """Return the group that binds a material's extra pictures."""
        if self._no_images is not None and not pictures:
            return self._no_images
        repeating = {"address_mode_u": "repeat", "address_mode_v": "repeat"}
        self._samplers = self._samplers or [
            self._device.create_sampler(mag_filter=each, min_filter=each, **repeating)
            for each in ("linear", "nearest")
        ]
        bound = [*self._samplers, *map(self._view_of, pictures)]
        group = self._device.create_bind_group(
            layout=self.programs.layout_of_images(len(pictures)),
            entries=[{"binding": binding, "resource": each} for binding, each in enumerate(bound)],
        )
        if not pictures:
            self._no_images = group
        return group

    def _add_program(self, material: Shading) -> int:
        if self.programs.get(material.shader, Use.SPRITES) is None:
            return 0
        self.in_use.append(_Program(material.shader, self.group_of(material.pictures)))
        return len(self.in_use)

    def _view_of(self, picture: ShaderPicture) -> wgpu.GPUTextureView:
        """Return a picture as a texture of its own with straight alpha, which may hold any data."""
        x, y, width, height = picture.source
        size, drawn = (width, height, 1), self._camera_images.get(picture.texture)
        if drawn is not None and (width, height) == (picture.texture.width, picture.texture.height):
            return drawn
        key = weakref.ref(picture.texture), (picture.source, drawn is None)
        if (view := self._images.get(key)) is None:
            usage = "TEXTURE_BINDING|COPY_DST"
            texture = self._device.create_texture(size=size, format="rgba8unorm", usage=usage)
            pixels = np.ascontiguousarray(picture.texture.pixels[y : y + height, x : x + width])
            self._device.queue.write_texture({"texture": texture}, pixels, {"bytes_per_row": width * 4}, size)
            view = self._images.put(key, texture.create_view(), pixels.nbytes)
        if drawn is not None:  # a part of what a camera has just drawn
            encoder = self._device.create_command_encoder()
            part = {"texture": drawn.texture, "origin": (x, y, 0)}
            encoder.copy_texture_to_texture(part, {"texture": view.texture}, size)
            self._device.queue.submit([encoder.finish()])
        return view
