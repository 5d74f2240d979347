"""The pipelines that draw quads: one for each set of needs, made when it is first wanted.

A software driver pays for every line of a fragment shader on every pixel, and more still for blending.
"""

from __future__ import annotations

from importlib import resources
from typing import Any

import wgpu

from tickwright.frame import looks
from tickwright.renderers import rows
from tickwright.renderers.gpu.atlas import PAGE_SIDE
from tickwright.renderers.transform import ROUNDING

# What a draw call can need. EXTRAS is a colour and a clamp, which a whole, untinted texture does without.
_NAMES = "NEAREST LINEAR SOLID BOX POLYGON HOLES BLEND LIGHT EXTRAS OWN_SHEET PIECES"
_NEEDS = {name: 1 << bit for bit, name in enumerate(_NAMES.split())}
NEAREST, LINEAR, SOLID, BOX, POLYGON, HOLES, BLEND, LIGHT, EXTRAS, OWN_SHEET, PIECES = _NEEDS.values()

INSTANCE_WORDS = 12
DRAW_BYTES = 256  # the step between the uniforms of draw calls
PROBE = (0.1372, 0.2917)  # a point of each polygon cell that no ordinary edge runs through

OVER: Any = {"src_factor": "one", "dst_factor": "one-minus-src-alpha", "operation": "add"}


def shader(device: wgpu.GPUDevice, name: str, constants: dict[str, str]) -> wgpu.GPUShaderModule:
    """Compile one of the shaders in this folder, after some constants."""
    code = resources.files("tickwright.renderers.gpu").joinpath(name).read_text("utf-8")
    head = "".join(f"const {key} = {value};\n" for key, value in constants.items())
    return device.create_shader_module(code=head + code)


def instanced(
    device: wgpu.GPUDevice,
    module: wgpu.GPUShaderModule,
    layouts: list[wgpu.GPUBindGroupLayout],
    attributes: list[tuple[str, int]],
    target_format: str,
    blend: bool,
) -> wgpu.GPURenderPipeline:
    """Make a pipeline that draws a quad for each instance, given as formats and their sizes in bytes."""
    fields, offset = [], 0
    for location, (form, size) in enumerate(attributes):
        fields.append({"format": form, "offset": offset, "shader_location": location})
        offset += size
    buffer = {"array_stride": offset, "step_mode": "instance", "attributes": fields}
    target = {"format": target_format, "blend": {"color": OVER, "alpha": OVER} if blend else None}
    return device.create_render_pipeline(
        layout=device.create_pipeline_layout(bind_group_layouts=layouts),
        vertex={"module": module, "entry_point": "vertex", "buffers": [buffer]},
        primitive={"topology": "triangle-strip"},
        fragment={"module": module, "entry_point": "fragment", "targets": [target]},
    )


class Pipelines:
    """The pipelines of one device, and the layouts of their three bind groups."""

    def __init__(self, device: wgpu.GPUDevice, target_format: str, swap_red_and_blue: bool) -> None:
        self._device, self._format, self._swaps = device, target_format, swap_red_and_blue
        self._made: dict[int, wgpu.GPURenderPipeline] = {}
        self.draws = self._layout(
            {"buffer": {"type": "uniform", "has_dynamic_offset": True}},
            {"buffer": {"type": "read-only-storage"}},
            {"sampler": {}},
            {"sampler": {}},
        )
        self.sheets = self._layout({"texture": {"view_dimension": "2d-array"}})
        self.light_maps = self._layout({"texture": {}})

    def get(self, needs: int) -> wgpu.GPURenderPipeline:
        """Return the pipeline for a set of needs."""
        if needs not in self._made:
            constants = {f"HAS_{name}": str(bool(needs & bit)).lower() for name, bit in _NEEDS.items()}
            constants["SWAP_RED_AND_BLUE"] = str(self._swaps).lower()
            for name in ("FLIP_X", "FLIP_Y", "TRANSPOSE", "ADDITIVE", "UNLIT", "NEAREST"):
                constants[name] = f"{getattr(looks, name)}u"
            for name in ("SOLID", "BOX", "POLYGON", "UPRIGHT"):
                constants[name] = f"{getattr(rows, name)}u"
            constants |= {"ROUNDING": str(ROUNDING), "PROBE": f"vec2f{PROBE}", "PAGE_SIDE": f"{PAGE_SIDE}.0"}
            self._made[needs] = instanced(
                self._device,
                shader(self._device, "quads.wgsl", constants),
                [self.draws, self.sheets, self.light_maps],
                [("float32x4", 16), ("float32x2", 8), ("float32x4", 16), ("unorm8x4", 4), ("uint32", 4)],
                self._format,
                blend=bool(needs & BLEND),
            )
        return self._made[needs]

    def _layout(self, *entries: dict[str, Any]) -> wgpu.GPUBindGroupLayout:
        return self._device.create_bind_group_layout(
            entries=[
                {"binding": binding, "visibility": "VERTEX|FRAGMENT", **entry}
                for binding, entry in enumerate(entries)
            ]
        )


def settled(needs: int) -> int:
    """Round a mixture of needs up to one of a few common sets, since compiling a pipeline delays a frame."""
    kinds = needs & (NEAREST | LINEAR | SOLID | BOX | POLYGON)
    if kinds & (kinds - 1):
        needs |= BLEND | EXTRAS | SOLID | (NEAREST if kinds & LINEAR else 0) | (BOX if kinds & POLYGON else 0)
    return needs & ~HOLES if needs & BLEND else needs
