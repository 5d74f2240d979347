"""Opening the graphics card, and the buffers that are refilled every frame."""

from __future__ import annotations

import contextlib
import os
import sys
import tempfile
from typing import Any

import wgpu
from numpy.typing import NDArray

from tickwright.core.errors import TickwrightError
from tickwright.renderers.gpu.c_types import quicken_lookups

_PREFERENCE = ["DiscreteGPU", "IntegratedGPU", "VirtualGPU", "Unknown", "CPU"]


def find_adapters() -> list[wgpu.GPUAdapter]:
    """Return the graphics cards and software drivers, the best first. There is at least one."""
    from wgpu.backends.wgpu_native.extras import set_instance_extras

    if sys.platform == "linux" and not os.environ.get("XDG_RUNTIME_DIR"):
        # Mesa looks there for a Wayland socket, and prints errors when it is not set.
        os.environ["XDG_RUNTIME_DIR"] = os.path.join(tempfile.gettempdir(), "tickwright-no-runtime-dir")
        try:
            return find_adapters()
        finally:
            del os.environ["XDG_RUNTIME_DIR"]

    quicken_lookups()
    # wgpu's OpenGL backend would fight Qt for the context. The choice can be made only once in a process.
    with contextlib.suppress(RuntimeError):
        set_instance_extras(backends=["Primary"])
    adapters = [
        adapter
        for adapter in wgpu.gpu.enumerate_adapters_sync()
        if adapter.info["backend_type"] in ("Vulkan", "Metal", "D3D12")
    ]
    if not adapters:
        raise TickwrightError("no Vulkan, Metal or Direct3D 12 device was found")
    ranks = {kind: rank for rank, kind in enumerate(_PREFERENCE)}
    return sorted(adapters, key=lambda adapter: ranks.get(adapter.info["adapter_type"], ranks["Unknown"]))


class Stream:
    """A buffer that grows to hold what each frame writes."""

    def __init__(self, device: wgpu.GPUDevice, usage: str) -> None:
        self._device = device
        self._usage = f"{usage}|COPY_DST"
        self.buffer = device.create_buffer(size=4096, usage=self._usage)

    def write(self, data: NDArray[Any]) -> bool:
        """Replace the contents. Return whether `buffer` is a new one, which must be bound again."""
        grows: bool = data.nbytes > self.buffer.size
        if grows:
            self.buffer = self._device.create_buffer(size=data.nbytes // 256 * 384 + 256, usage=self._usage)
        if data.nbytes:
            self._device.queue.write_buffer(self.buffer, 0, data)
        return grows
