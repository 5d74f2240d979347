"""The pipelines of shaders that define `effect`: a game's materials, and the engine's camera effects."""

from __future__ import annotations

import logging
from collections.abc import Hashable
from enum import Enum

import wgpu

from tickwright.assets.wgsl import ShaderMistake, Wgsl
from tickwright.core.faults import logger
from tickwright.frame.resources import Shader
from tickwright.renderers.cache import Cache
from tickwright.renderers.gpu.linking import PREFIX, link, located, mistake_in
from tickwright.renderers.gpu.pipelines import (
    ATTRIBUTES,
    BLEND,
    MULTIPLY,
    Pipelines,
    flag_constants,
    instanced,
    own_code,
)

_MOST_PROGRAMS = 512
_BYTES = 1 << 16  # a guess at what a pipeline holds


class Use(Enum):
    """What a shader draws."""

    SPRITES = BLEND
    MULTIPLIED_SPRITES = MULTIPLY
    VIEW = 0
    PREMULTIPLIED_VIEW = -1
    """For the engine's own, which neither get nor give straight alpha."""


class Programs:
    """Compiles each shader once. One that fails is reported, and its last good version stands in for it."""

    def __init__(self, pipelines: Pipelines) -> None:
        self._pipelines = pipelines
        self._made: Cache[Hashable, tuple[wgpu.GPURenderPipeline | None]] = Cache(_MOST_PROGRAMS * _BYTES)
        self._good: dict[str, list[str]] = {}
        """By path, the last two texts that compiled."""
        self._newest: dict[str, str] = {}
        self._rejected: dict[str, tuple[int, str]] = {}
        """The line and the message, by the module's label."""
        self._said: dict[str, set[str]] = {}
        self._layouts: dict[int, wgpu.GPUBindGroupLayout] = {}

    def get(self, shader: Shader, use: Use) -> wgpu.GPURenderPipeline | None:
        """Return the pipeline of a shader, or None if no version of it compiles."""
        key = shader.path, shader.source, shader.uniforms, use
        return (self._made.get(key) or self._made.put(key, (self._first_that_works(shader, use),), _BYTES))[0]

    def reject(self, label: str, line: int, message: str) -> None:
        """Give up a module after all, for a device that tells of mistakes later."""
        self._rejected[label] = line, message
        self._made.drop(lambda key: isinstance(key, tuple) and key[0] == label.rpartition(" ")[0])

    def layout_of_images(self, count: int) -> wgpu.GPUBindGroupLayout:
        """Return the layout of the group that has two samplers and a material's extra pictures."""
        if count not in self._layouts:
            self._layouts[count] = self._pipelines.layout(*[{"sampler": {}}] * 2, *[{"texture": {}}] * count)
        return self._layouts[count]

    def verify(self, shader: Shader) -> None:
        """Raise `ShaderMistake` if a shader does not compile."""
        self._compile(shader.source, shader, Use.SPRITES)

    def _compile(self, source: str, shader: Shader, use: Use) -> wgpu.GPURenderPipeline:
        """Compile a text with a shader's uniforms, or raise `ShaderMistake`."""
        wgsl, own = Wgsl(source), self._pipelines
        label = f"{shader.path} {hash((source, shader.uniforms))}"
        if label in self._rejected:
            raise located(*self._rejected[label], wgsl)
        is_sprite = use.value > 0
        constants = flag_constants(PREFIX) | {
            f"{PREFIX}SWAP_RED_AND_BLUE": str(own.swaps).lower(),
            f"{PREFIX}IS_STRAIGHT": str(use is not Use.PREMULTIPLIED_VIEW).lower(),
        }
        around = "".join(f"const {key} = {value};\n" for key, value in constants.items())
        around += own_code("shaders/shared.wgsl") + own_code(
            f"shaders/{'sprite' if is_sprite else 'view'}.wgsl"
        )
        images = self.layout_of_images(sum(kind == "Image" for _, kind in shader.uniforms))
        layouts = [own.draws, own.sheets if is_sprite else own.light_maps, own.light_maps, images]
        # wgpu logs some mistakes too, in words that only its authors know.
        library = logging.getLogger("wgpu")
        was_disabled, library.disabled = library.disabled, True
        try:
            code = link(wgsl, shader.uniforms, around)
            module = own.device.create_shader_module(label=label, code=code)
            attributes = ATTRIBUTES if is_sprite else []
            return instanced(own.device, module, layouts, attributes, own.format, max(use.value, 0), PREFIX)
        except wgpu.GPUError as error:
            raise mistake_in(str(error), wgsl) from None
        finally:
            library.disabled = was_disabled

    def _first_that_works(self, shader: Shader, use: Use) -> wgpu.GPURenderPipeline | None:
        path, good = shader.path, self._good.get(shader.path, [])
        if self._newest.get(path) != shader.source:
            self._newest[path], self._said[path] = shader.source, set()
        found, first = None, None
        for source in dict.fromkeys([shader.source, *good]):
            try:
                found = self._compile(source, shader, use)
            except ShaderMistake as mistake:
                first = first or mistake
            else:
                self._good[path] = [*dict.fromkeys([source, *good])][:2]
                break
        if first and first.cause not in self._said[path]:
            self._said[path].add(first.cause)
            outcome = "The last good version stays" if found else "The game goes on without this shader"
            logger.error("%s:%d: %s. %s.", path, first.line, first.cause.rstrip("."), outcome)
        return found
