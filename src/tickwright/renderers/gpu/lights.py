"""Light maps, drawn on the card before the picture that reads them."""

from __future__ import annotations

import numpy as np
import wgpu

from tickwright.renderers.gpu.device import Stream
from tickwright.renderers.gpu.pipelines import BLEND, instanced, shader
from tickwright.renderers.lighting import DIRECTIONS, SceneLight

_FORMAT = "bgra8unorm"


class LightMap:
    """The light of one scene."""

    def __init__(
        self, device: wgpu.GPUDevice, layout: wgpu.GPUBindGroupLayout, size: tuple[int, int]
    ) -> None:
        self.size = size
        usage = "TEXTURE_BINDING|RENDER_ATTACHMENT"
        self.view = device.create_texture(size=(*size, 1), format=_FORMAT, usage=usage).create_view()
        self.group = device.create_bind_group(layout=layout, entries=[{"binding": 0, "resource": self.view}])
        self.lights = Stream(device, "VERTEX")
        self.reach = Stream(device, "STORAGE")


class LightMaps:
    """As many light maps as a frame has lit scenes."""

    def __init__(self, device: wgpu.GPUDevice, layout: wgpu.GPUBindGroupLayout) -> None:
        self._device = device
        self._layout = layout
        self._maps: list[LightMap] = []
        self._pipeline: wgpu.GPURenderPipeline | None = None
        self._reach_layout = device.create_bind_group_layout(
            entries=[{"binding": 0, "visibility": "FRAGMENT", "buffer": {"type": "read-only-storage"}}]
        )
        self.unused = LightMap(device, layout, (1, 1)).group

    def draw(self, encoder: wgpu.GPUCommandEncoder, index: int, lighting: SceneLight) -> wgpu.GPUBindGroup:
        """Fill the map of a frame's lit scene, counted from 0, and return the group that binds it."""
        device, size = self._device, (lighting.width, lighting.height)
        if self._pipeline is None:
            module = shader(device, "lights.wgsl", {"DIRECTIONS": f"{DIRECTIONS}u"})
            attributes = [("float32x4", 16), ("float32x4", 16), ("float32x3", 12), ("float32x2", 8)]
            self._pipeline = instanced(device, module, [self._reach_layout], attributes, _FORMAT, BLEND)
        if index == len(self._maps) or self._maps[index].size != size:
            self._maps[index : index + 1] = [LightMap(device, self._layout, size)]
        target = self._maps[index]

        lights = np.empty((len(lighting.lights), 13), np.float32)
        lights[:, :11], lights[:, 11:] = lighting.lights, size
        target.lights.write(lights)
        target.reach.write(lighting.reach)
        entry = {"binding": 0, "resource": {"buffer": target.reach.buffer}}
        clear = {"load_op": "clear", "store_op": "store", "clear_value": (*lighting.ambient, 1)}
        drawing = encoder.begin_render_pass(color_attachments=[{"view": target.view, **clear}])
        drawing.set_pipeline(self._pipeline)
        drawing.set_bind_group(0, device.create_bind_group(layout=self._reach_layout, entries=[entry]))
        drawing.set_vertex_buffer(0, target.lights.buffer)
        drawing.draw(4, len(lights))
        drawing.end()
        return target.group
