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
_NAMES = "NEAREST LINEAR SOLID BOX POLYGON HOLES BLEND LIGHT EXTRAS OWN_SHEET PIECES FLASH MULTIPLY"
_NEEDS = {name: 1 << bit for bit, name in enumerate(_NAMES.split())}
NEAREST, LINEAR, SOLID, BOX, POLYGON, HOLES, BLEND, LIGHT, EXTRAS, OWN_SHEET, PIECES, FLASH, MULTIPLY = (
    _NEEDS.values()
)

INSTANCE_WORDS = 12
ATTRIBUTES = [("float32x4", 16), ("float32x2", 8), ("float32x4", 16), ("unorm8x4", 4), ("uint32", 4)]
DRAW_BYTES = 256  # the step between the uniforms of draw calls
PROBE = (0.1372, 0.2917)  # a point of each polygon cell that no ordinary edge runs through

_OVER = {"src_factor": "one", "dst_factor": "one-minus-src-alpha", "operation": "add"}
_KEEP = {"src_factor": "zero", "dst_factor": "one", "operation": "add"}


def own_code(name: str) -> str:
    """Return one of the shaders in this folder."""
    return resources.files("tickwright.renderers.gpu").joinpath(name).read_text("utf-8")


def shader(device: wgpu.GPUDevice, name: str, constants: dict[str, str]) -> wgpu.GPUShaderModule:
    """Compile one of the shaders in this folder, after some constants."""
    head = "".join(f"const {key} = {value};\n" for key, value in constants.items())
    return device.create_shader_module(label=name, code=head + own_code(name))


def blending(needs: int) -> dict[str, Any] | None:
    """Return how a pipeline with these needs joins its colours to those beneath."""
    if needs & MULTIPLY:
        return {"color": _OVER | {"src_factor": "dst"}, "alpha": _KEEP}
    return {"color": _OVER, "alpha": _OVER} if needs & BLEND else None


def instanced(
    device: wgpu.GPUDevice,
    module: wgpu.GPUShaderModule,
    layouts: list[wgpu.GPUBindGroupLayout],
    attributes: list[tuple[str, int]],
    target_format: str,
    needs: int,
    prefix: str = "",
) -> wgpu.GPURenderPipeline:
    """Make a pipeline that draws a quad for each instance, given as formats and their sizes in bytes.

    The module's entry points are "vertex" and "fragment", after `prefix`.
    """
    fields, offset = [], 0
    for location, (form, size) in enumerate(attributes):
        fields.append({"format": form, "offset": offset, "shader_location": location})
        offset += size
    buffers = [{"array_stride": offset, "step_mode": "instance", "attributes": fields}] if fields else []
    target = {"format": target_format, "blend": blending(needs)}
    return device.create_render_pipeline(
        layout=device.create_pipeline_layout(bind_group_layouts=layouts),
        vertex={"module": module, "entry_point": f"{prefix}vertex", "buffers": buffers},
        primitive={"topology": "triangle-strip"},
        fragment={"module": module, "entry_point": f"{prefix}fragment", "targets": [target]},
    )


def flag_constants(prefix: str = "") -> dict[str, str]:
    """Return the flags of quads as constants for a shader."""
    names = {looks: "FLIP_X FLIP_Y TRANSPOSE ADDITIVE UNLIT NEAREST", rows: "SOLID BOX POLYGON UPRIGHT"}
    return {prefix + name: f"{getattr(home, name)}u" for home, own in names.items() for name in own.split()}


class Pipelines:
    """The pipelines of one device, and the layouts of their three bind groups."""

    def __init__(self, device: wgpu.GPUDevice, target_format: str, swap_red_and_blue: bool) -> None:
        self.device, self.format, self.swaps = device, target_format, swap_red_and_blue
        self._made: dict[int, wgpu.GPURenderPipeline] = {}
        self.draws = self.layout(
            {"buffer": {"type": "uniform", "has_dynamic_offset": True}},
            {"buffer": {"type": "read-only-storage"}},
            {"sampler": {}},
            {"sampler": {}},
            {"buffer": {"type": "read-only-storage"}},
            {"buffer": {"type": "read-only-storage"}},
        )
        self.sheets = self.layout({"texture": {"view_dimension": "2d-array"}})
        self.light_maps = self.layout({"texture": {}})

    def get(self, needs: int) -> wgpu.GPURenderPipeline:
        """Return the pipeline for a set of needs."""
        if needs not in self._made:
            constants = {f"HAS_{name}": str(bool(needs & bit)).lower() for name, bit in _NEEDS.items()}
            constants["SWAP_RED_AND_BLUE"] = str(self.swaps).lower()
            constants |= flag_constants()
            constants |= {"ROUNDING": str(ROUNDING), "PROBE": f"vec2f{PROBE}", "PAGE_SIDE": f"{PAGE_SIDE}.0"}
            self._made[needs] = instanced(
                self.device,
                shader(self.device, "quads.wgsl", constants),
                [self.draws, self.sheets, self.light_maps],
                ATTRIBUTES,
                self.format,
                needs,
            )
        return self._made[needs]

    def layout(self, *entries: dict[str, Any]) -> wgpu.GPUBindGroupLayout:
        """Make the layout of a group whose bindings count from 0."""
        return self.device.create_bind_group_layout(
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
