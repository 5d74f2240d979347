"""The GPU renderer. It draws off screen and reads the picture back, so no window can die under it."""

from __future__ import annotations

import numpy as np
import wgpu

from tickwright.renderers.gpu.drawer import Drawer
from tickwright.renderers.plan import Plan
from tickwright.renderers.renderer import Pixels, Renderer

# Mesa's software driver fills rectangles quickly only in BGRA. With red and blue swapped it reads as RGBA.
_FORMAT = "bgra8unorm"


class GpuRenderer(Renderer):
    """Opens a device, and hands its `drawer` a texture that can be read."""

    name = "gpu"

    def __init__(self, adapter: wgpu.GPUAdapter) -> None:
        super().__init__()
        self.description = f"{adapter.info['device']} ({adapter.info['backend_type']})"
        self._device = adapter.request_device_sync()
        self.drawer = Drawer(self._device, _FORMAT, swap_red_and_blue=True)
        self._target = _ReadableTarget(self._device, 1, 1)

    def _draw(self, plan: Plan) -> Pixels:
        if self._target.size != (plan.width, plan.height):
            self._target = _ReadableTarget(self._device, plan.width, plan.height)
        encoder = self._device.create_command_encoder()
        self.drawer.draw(plan, encoder, self._target.view)
        return self._target.read(encoder)

    def _close(self) -> None:
        del self.drawer, self._target
        self._device.destroy()


class _ReadableTarget:
    """The texture that is drawn on, and the buffer through which it is read."""

    def __init__(self, device: wgpu.GPUDevice, width: int, height: int) -> None:
        self.size = (width, height)
        self._device = device
        self._stride = -(-width // 64) * 256
        usage = "RENDER_ATTACHMENT|COPY_SRC"
        self._texture = device.create_texture(size=(width, height, 1), format=_FORMAT, usage=usage)
        self._buffer = device.create_buffer(size=self._stride * height, usage="MAP_READ|COPY_DST")
        self.view = self._texture.create_view()

    def read(self, encoder: wgpu.GPUCommandEncoder) -> Pixels:
        """Submit the frame's commands, wait for them, and return the picture."""
        width, height = self.size
        destination = {"buffer": self._buffer, "bytes_per_row": self._stride}
        encoder.copy_texture_to_buffer({"texture": self._texture}, destination, (width, height, 1))
        self._device.queue.submit([encoder.finish()])
        self._buffer.map_sync("READ")
        try:
            rows = np.frombuffer(self._buffer.read_mapped(copy=False), np.uint8).reshape(height, -1, 4)
            pixels = rows[:, :width].copy()
            del rows
        finally:
            self._buffer.unmap()
        return pixels
