"""Drawing a plan with wgpu, into a texture that the host hands in."""

from __future__ import annotations

import math
import struct
import weakref
from typing import NamedTuple

import numpy as np
import wgpu
from numpy.typing import NDArray

from tickwright.frame.looks import ADDITIVE, NEAREST, UNLIT
from tickwright.renderers.figures import PlacedTiles, Tiles
from tickwright.renderers.gpu.atlas import Atlas
from tickwright.renderers.gpu.batches import Call, batch
from tickwright.renderers.gpu.device import Stream
from tickwright.renderers.gpu.effects import Effects, Filter
from tickwright.renderers.gpu.images import CameraImages
from tickwright.renderers.gpu.lights import LightMaps
from tickwright.renderers.gpu.materials import Materials
from tickwright.renderers.gpu.pipelines import BLEND, DRAW_BYTES, EXTRAS, LIGHT, MULTIPLY, Pipelines, settled
from tickwright.renderers.gpu.polygons import Edges
from tickwright.renderers.gpu.programs import Programs
from tickwright.renderers.plan import Pass, Plan
from tickwright.renderers.quads import Clip
from tickwright.renderers.rows import SOLID, UPRIGHT
from tickwright.renderers.transform import Transform

_DRAW = struct.Struct(f"<14f2I{DRAW_BYTES - 64}x")  # `Draw` in quads.wgsl


class _Command(NamedTuple):
    """One draw call with all that it binds. No `buffer` means the frame's own instances."""

    clip: Clip
    light_map: wgpu.GPUBindGroup
    uniform: int
    buffer: wgpu.GPUBuffer | None
    call: Call


class _Stage(NamedTuple):
    """Quads that are drawn in one go, and the effects that then rework them."""

    commands: list[_Command]
    filters: list[Filter]


class Drawer:
    """Holds all that lives on a device, and records the commands that draw instanced quads.

    `target_format` is that of the textures to draw into, such as a canvas's. It must not be sRGB, so that
    colours blend as they do in QPainter. The picture has premultiplied alpha. Effects copy from the target,
    so its texture needs the usage COPY_SRC.
    """

    def __init__(
        self, device: wgpu.GPUDevice, target_format: str, *, swap_red_and_blue: bool = False
    ) -> None:
        self.draw_calls = 0
        """How many the last picture took."""
        self._swaps = swap_red_and_blue
        self._device = device
        self._pipelines = Pipelines(device, target_format, swap_red_and_blue)
        self.atlas = Atlas(device, self._pipelines.sheets)
        self.chunks: weakref.WeakKeyDictionary[Tiles, tuple[wgpu.GPUBuffer, list[Call]]]
        self.chunks = weakref.WeakKeyDictionary()
        # Chunks die on any thread; their buffers are held here too, to be freed on this one.
        self._buffers: list[wgpu.GPUBuffer] = []
        self._images = CameraImages(device, self.atlas, target_format, swap_red_and_blue)
        self._light_maps = LightMaps(device, self._pipelines.light_maps)
        self.programs = Programs(self._pipelines)
        self._materials = Materials(device, self.programs, self._images.drawn)
        self._effects = Effects(self._pipelines, self._materials)
        self._instances = Stream(device, "VERTEX")
        self._uniforms = Stream(device, "UNIFORM")
        self._edges = Stream(device, "STORAGE")
        self._samplers = [
            device.create_sampler(mag_filter="linear", min_filter="linear"),
            device.create_sampler(),
        ]
        self._group = self._bind()

    @np.errstate(all="ignore")
    def draw(self, plan: Plan, encoder: wgpu.GPUCommandEncoder, target: wgpu.GPUTextureView) -> None:
        """Record the drawing of a plan on a target of its size. Submit the encoder before the next call."""
        self.draw_calls = 0
        self._images.draw(plan.images, self._draw)
        self._draw(plan, encoder, target)

    def _draw(self, plan: Plan, encoder: wgpu.GPUCommandEncoder, target: wgpu.GPUTextureView) -> None:
        self.atlas.collect()
        if len(self._buffers) != len(self.chunks):
            self._buffers = [buffer for buffer, _ in self.chunks.values()]
        stages = self._prepare(plan, encoder)
        self.draw_calls += sum(len(stage.commands) + len(stage.filters) for stage in stages)

        *color, alpha = (channel / 255 for channel in plan.clear_color)
        clear = (*(channel * alpha for channel in (color[::-1] if self._swaps else color)), alpha)
        for number, stage in enumerate(stages):
            if stage.commands or not number:
                start = {"load_op": "load" if number else "clear", "clear_value": clear}
                attachment = {"view": target, "store_op": "store", **start}
                drawing = encoder.begin_render_pass(color_attachments=[attachment])
                self._record(drawing, stage.commands)
                drawing.end()
            self._effects.record(encoder, stage.filters, target, self._group)

    def _prepare(self, plan: Plan, encoder: wgpu.GPUCommandEncoder) -> list[_Stage]:
        """Upload all that a plan needs, draw its light maps, and return what is left to record."""
        stages = [_Stage([], [])]
        parts: list[NDArray[np.float32]] = []
        uniforms: list[bytes] = []
        edges, start, lit_scenes = Edges(), 0, 0
        self._materials.begin()
        self._effects.begin()
        for step in plan.passes:
            if step.effects:
                stages[-1].filters.extend(self._effects.filters_of(step))
                stages.append(_Stage([], []))
                continue
            commands, light_map = stages[-1].commands, self._light_maps.unused
            if step.lighting is not None:
                light_map = self._light_maps.draw(encoder, lit_scenes, step.lighting)
                lit_scenes += 1
            quads = edges.cut(step.quads, step.extras)
            programs = self._materials.add_quads(quads, step.materials, start)
            instances, calls = batch(quads, self.atlas, step.lighting is not None, programs)
            plain = len(uniforms)
            uniforms.append(_uniform(plan, step, Transform(), (0, 0), 0xFFFFFFFF, 0, 0))
            for needs, sheet, first, end, program in calls:
                if sheet >= 0:
                    call = Call(needs, sheet, start + first, start + end, program)
                    commands.append(_Command(step.clip, light_map, plain, None, call))
                    continue
                placed = step.extras[int(quads.reference[first])]
                assert isinstance(placed, PlacedTiles)
                buffer, own_calls = self._chunk(placed.tiles)
                for call in own_calls:
                    call = call._replace(needs=call.needs | EXTRAS | needs & (BLEND | LIGHT | MULTIPLY))
                    commands.append(_Command(step.clip, light_map, len(uniforms), buffer, call))
                uniforms.append(
                    _chunk_uniform(plan, step, placed, int(quads.color[first]), quads.flags[first])
                )
            parts.append(instances)
            start += len(instances)

        if parts:
            self._instances.write(parts[0] if len(parts) == 1 else np.concatenate(parts))
        has_grown = self._uniforms.write(np.frombuffer(b"".join(uniforms), np.uint8))
        if self._edges.write(edges.array()) | self._materials.upload() | has_grown:
            self._group = self._bind()
        return stages

    def _chunk(self, tiles: Tiles) -> tuple[wgpu.GPUBuffer, list[Call]]:
        chunk = self.chunks.get(tiles)
        if chunk is None:
            instances, calls = batch(tiles.quads, self.atlas, lit=False)
            buffer = self._device.create_buffer_with_data(data=instances, usage="VERTEX")
            self._buffers.append(buffer)
            chunk = self.chunks[tiles] = buffer, calls
        return chunk

    def _record(self, drawing: wgpu.GPURenderPassEncoder, commands: list[_Command]) -> None:
        last = None
        for command in commands:
            call = command.call
            if last is None or command.clip != last.clip:
                drawing.set_scissor_rect(*command.clip)
            if last is None or call.needs != last.call.needs or call.program != last.call.program:
                if call.program:
                    self._materials.bind(drawing, call)
                else:
                    drawing.set_pipeline(self._pipelines.get(settled(call.needs)))
            if last is None or command.uniform != last.uniform:
                drawing.set_bind_group(0, self._group, [command.uniform * DRAW_BYTES])
            if last is None or call.sheet != last.call.sheet:
                drawing.set_bind_group(1, self.atlas.sheets[call.sheet].group)
            if last is None or command.light_map is not last.light_map:
                drawing.set_bind_group(2, command.light_map)
            if last is None or command.buffer is not last.buffer:
                drawing.set_vertex_buffer(0, command.buffer or self._instances.buffer)
            drawing.draw(4, call.end - call.first, 0, call.first)
            last = command

    def _bind(self) -> wgpu.GPUBindGroup:
        bound = [
            {"buffer": self._uniforms.buffer, "size": 64},
            {"buffer": self._edges.buffer},
            *self._samplers,
            {"buffer": self._materials.details.buffer},
            {"buffer": self._materials.values.buffer},
        ]
        entries = [{"binding": binding, "resource": resource} for binding, resource in enumerate(bound)]
        return self._device.create_bind_group(layout=self._pipelines.draws, entries=entries)


def _uniform(
    plan: Plan, step: Pass, transform: Transform, offset: tuple[int, int], color: int, whole: int, flags: int
) -> bytes:
    light = step.lighting
    to_light = (0, 0) if light is None else (1 / (light.width * light.cell), 1 / (light.height * light.cell))
    tint = (channel / 255 for channel in color.to_bytes(4, "little"))
    return _DRAW.pack(*transform[:4], *offset, plan.width, plan.height, *tint, *to_light, whole, flags)


def _chunk_uniform(plan: Plan, step: Pass, placed: PlacedTiles, color: int, flags: int) -> bytes:
    # Chunks that meet must give their shared corners the very same 32-bit result. So all of them measure from
    # one whole point near the camera, which is exact, and leave the rest to a transform that they share.
    transform = step.transform
    back = Transform(transform.cos / transform.scale**2, -transform.sin / transform.scale**2)
    near_x, near_y = (round(value / 256) * 256 for value in back.apply(-transform.x, -transform.y))
    x, y = math.floor(placed.x + 1e-6), math.floor(placed.y + 1e-6)
    shared = transform.moved(near_x + (placed.x - x), near_y + (placed.y - y))
    upright = min(abs(transform.cos), abs(transform.sin)) < 1e-9
    whole = 0 if not upright else UPRIGHT if transform.snap else NEAREST | SOLID
    return _uniform(
        plan, step, shared, (x - near_x, y - near_y), color, whole, int(flags) & (ADDITIVE | UNLIT)
    )
