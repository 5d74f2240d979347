"""Drawing what cameras see into textures that stay on the card."""

from __future__ import annotations

import weakref
from collections.abc import Callable

import wgpu

from tickwright.frame.resources import Texture
from tickwright.renderers.gpu.atlas import Atlas
from tickwright.renderers.gpu.pipelines import shader
from tickwright.renderers.plan import Plan


class CameraImages:
    """Draws each image with the screen's pipelines, and copies it to a sheet of the atlas.

    The copy is a pass of its own, because the screen's format may have its channels in another order.
    """

    def __init__(self, device: wgpu.GPUDevice, atlas: Atlas, target_format: str, swaps: bool) -> None:
        self._device, self._atlas, self._format, self._swaps = device, atlas, target_format, swaps
        self._canvases: weakref.WeakKeyDictionary[Texture, tuple[wgpu.GPUTextureView, wgpu.GPUBindGroup]]
        self._canvases = weakref.WeakKeyDictionary()
        self.drawn: dict[Texture, wgpu.GPUTextureView] = {}
        """Those of the present picture that are done."""
        self._pipeline: wgpu.GPURenderPipeline | None = None
        self._layout = device.create_bind_group_layout(
            entries=[{"binding": 0, "visibility": "FRAGMENT", "texture": {}}]
        )

    def draw(
        self,
        images: dict[Texture, Plan],
        draw: Callable[[Plan, wgpu.GPUCommandEncoder, wgpu.GPUTextureView], None],
    ) -> None:
        """Draw and submit the images of a picture. The atlas gives them for their textures until the next."""
        self._atlas.forget_drawn()
        self.drawn.clear()
        for texture, plan in images.items():
            encoder = self._device.create_command_encoder()
            view, group = self._canvas(texture)
            draw(plan, encoder, view)
            sheet = self.drawn[texture] = self._atlas.draw_into(texture)
            attachment = {"view": sheet, "load_op": "clear", "store_op": "store", "clear_value": (0, 0, 0, 0)}
            copying = encoder.begin_render_pass(color_attachments=[attachment])
            copying.set_pipeline(self._copier())
            copying.set_bind_group(0, group)
            copying.draw(3)
            copying.end()
            self._device.queue.submit([encoder.finish()])

    def _canvas(self, texture: Texture) -> tuple[wgpu.GPUTextureView, wgpu.GPUBindGroup]:
        if texture not in self._canvases:
            view = self._device.create_texture(
                size=(texture.width, texture.height, 1),
                format=self._format,
                usage="RENDER_ATTACHMENT|TEXTURE_BINDING|COPY_SRC",
            ).create_view()
            group = self._device.create_bind_group(
                layout=self._layout, entries=[{"binding": 0, "resource": view}]
            )
            self._canvases[texture] = view, group
        return self._canvases[texture]

    def _copier(self) -> wgpu.GPURenderPipeline:
        if self._pipeline is None:
            module = shader(self._device, "images.wgsl", {"SWAP_RED_AND_BLUE": str(self._swaps).lower()})
            self._pipeline = self._device.create_render_pipeline(
                layout=self._device.create_pipeline_layout(bind_group_layouts=[self._layout]),
                vertex={"module": module, "entry_point": "vertex"},
                fragment={"module": module, "entry_point": "fragment", "targets": [{"format": "rgba8unorm"}]},
            )
        return self._pipeline
