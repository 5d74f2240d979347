"""Camera effects on the card. One function with `@reworks` gives the filters of a kind of effect."""

from __future__ import annotations

import math
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cache
from typing import Any, TypeAlias, TypeVar

import wgpu
from msgspec.structs import asdict

from tickwright.assets.wgsl import Wgsl
from tickwright.frame.effects import Bloom, Blur, ColorGrade, Crt, Shading, Vignette
from tickwright.frame.resources import Shader
from tickwright.renderers.gpu.materials import Materials
from tickwright.renderers.gpu.pipelines import Pipelines, own_code
from tickwright.renderers.gpu.programs import Use
from tickwright.renderers.plan import Pass
from tickwright.renderers.quads import Clip

_Size: TypeAlias = tuple[int, int]
_Kind = TypeVar("_Kind")
_Reworking: TypeAlias = Callable[["Chain", _Kind], None]

_WIDEST = 3.0  # pixels of standard deviation; a wider blur is done on a smaller picture
_REWORKINGS: dict[type, _Reworking[Any]] = {}


class Surface:
    """A texture that one filter draws on and the next one reads."""

    def __init__(self, pipelines: Pipelines, size: _Size) -> None:
        device, usage = pipelines.device, "TEXTURE_BINDING|RENDER_ATTACHMENT|COPY_DST"
        self.size = size
        self.texture = device.create_texture(size=(*size, 1), format=pipelines.format, usage=usage)
        self.view = self.texture.create_view()
        entries = [{"binding": 0, "resource": self.view}]
        self.group = device.create_bind_group(layout=pipelines.light_maps, entries=entries)


@dataclass(slots=True)
class Filter:
    """One shader, run for each pixel of a surface. With no `output` it draws on `area` of the target."""

    pipeline: wgpu.GPURenderPipeline
    inputs: tuple[Surface, Surface]
    images: wgpu.GPUBindGroup
    values: tuple[float, ...]
    output: Surface | None
    area: Clip
    slot: int = 0


class Chain:
    """The filters of one view. `picture` is the view as the effects so far have left it."""

    def __init__(self, effects: Effects, step: Pass) -> None:
        self._effects = effects
        self.scale = step.scale
        """Pixels for each unit."""
        self.picture = effects.surface(step.clip[2:], ())
        self.filters: list[Filter] = []

    def run(
        self, name: str, *inputs: Surface, size: _Size | None = None, **values: float | Sequence[float]
    ) -> Surface:
        """Return what one of the engine's shaders makes of one or two surfaces."""
        shader, numbers = _own_shader(name), []
        for uniform, kind in shader.uniforms:
            value = values[uniform]
            lanes = value if isinstance(value, Sequence) else [value]
            numbers += [*(lane / 255 if kind == "Color" else lane for lane in lanes), 0, 0, 0][:4]
        return self.shade(Shading(shader, tuple(numbers)), Use.PREMULTIPLIED_VIEW, inputs, size)

    def shade(
        self, material: Shading, use: Use, inputs: tuple[Surface, ...], size: _Size | None = None
    ) -> Surface:
        """Return what a material makes of some surfaces, or the first if it does not compile."""
        materials = self._effects.materials
        if (pipeline := materials.programs.get(material.shader, use)) is None:
            return inputs[0]
        output = self._effects.surface(size or inputs[0].size, (self.picture, *inputs))
        width, height = (side / self.scale for side in self.picture.size)
        values = material.time, width, height, 0, *material.values
        images, area = materials.group_of(material.pictures), (0, 0, *output.size)
        self.filters.append(Filter(pipeline, (inputs[0], inputs[-1]), images, values, output, area))
        return output

    def blurred(self, source: Surface, deviation: float) -> Surface:
        """Return a surface under a Gaussian of so many of the view's pixels. It may be a smaller one."""
        while deviation * source.size[0] / self.picture.size[0] > _WIDEST and min(source.size) > 1:
            source = self.run("copy", source, size=_half(source.size))
        for axis, direction in enumerate(((1, 0), (0, 1))):
            texel = self.picture.size[axis] / source.size[axis]
            # Shrinking the picture and stretching it again blur it a little too.
            rest = math.sqrt(max(deviation**2 - (texel**2 - 1) / 4, 0)) / texel
            source = self.run("blur", source, direction=direction, deviation=min(max(rest, 0.01), _WIDEST))
        return source


class Effects:
    """Turns the effects of passes into filters, and keeps the surfaces that the last few pictures used."""

    _PICTURES_KEPT = 64

    def __init__(self, pipelines: Pipelines, materials: Materials) -> None:
        self.materials = materials
        self._pipelines = pipelines
        self._surfaces: dict[Surface, int] = {}
        """Each with the number of the picture that last used it."""
        self._pictures = 0

    def begin(self) -> None:
        self._pictures += 1
        # A window that is being resized needs new ones for each picture, so their number is bounded too.
        recent = sorted(self._surfaces.items(), key=lambda pair: pair[1])[-48:]
        self._surfaces = {each: used for each, used in recent if self._pictures - used < self._PICTURES_KEPT}

    def surface(self, size: _Size, taken: tuple[Surface, ...]) -> Surface:
        """Return a surface of some size that is none of those `taken`."""
        free = (each for each in self._surfaces if each.size == size and each not in taken)
        surface = next(free, None) or Surface(self._pipelines, size)
        self._surfaces[surface] = self._pictures
        return surface

    def filters_of(self, step: Pass) -> list[Filter]:
        """Return the filters that draw a pass's effects. The last one draws on the target."""
        chain = Chain(self, step)
        for effect in step.effects:
            _REWORKINGS[type(effect)](chain, effect)
        if chain.filters:
            chain.filters[-1].output, chain.filters[-1].area = None, step.clip
        for each in chain.filters:
            each.slot = self.materials.add_values(*each.area, *each.values)
        return chain.filters

    def record(
        self,
        encoder: wgpu.GPUCommandEncoder,
        filters: list[Filter],
        target: wgpu.GPUTextureView,
        group: wgpu.GPUBindGroup,
    ) -> None:
        """Record the filters of one view. `group` is the first that every draw call binds."""
        if filters:
            left, top, width, height = filters[-1].area
            view = {"texture": target.texture, "origin": (left, top, 0)}
            encoder.copy_texture_to_texture(
                view, {"texture": filters[0].inputs[0].texture}, (width, height, 1)
            )
        for each in filters:
            output = target if each.output is None else each.output.view
            attachment = {"view": output, "load_op": "load", "store_op": "store"}
            drawing = encoder.begin_render_pass(color_attachments=[attachment])
            drawing.set_scissor_rect(*each.area)
            drawing.set_pipeline(each.pipeline)
            drawing.set_bind_group(0, group, [0])
            for index, bound in enumerate((each.inputs[0].group, each.inputs[1].group, each.images), 1):
                drawing.set_bind_group(index, bound)
            drawing.draw(4, 1, 0, each.slot)
            drawing.end()


def reworks(kind: type[_Kind]) -> Callable[[_Reworking[_Kind]], _Reworking[_Kind]]:
    """Register the function that draws a kind of effect. It sets `chain.picture` to its last filter's."""

    def register(reworking: _Reworking[_Kind]) -> _Reworking[_Kind]:
        _REWORKINGS[kind] = reworking
        return reworking

    return register


@reworks(Shading)
def _material(chain: Chain, material: Shading) -> None:
    chain.picture = chain.shade(material, Use.VIEW, (chain.picture,))


@reworks(Vignette)
def _vignette(chain: Chain, vignette: Vignette) -> None:
    values = asdict(vignette)
    chain.picture = chain.run("vignette", chain.picture, shade=values.pop("color"), **values)


@reworks(Crt)
def _crt(chain: Chain, crt: Crt) -> None:
    chain.picture = chain.run("crt", chain.picture, **asdict(crt))


@reworks(ColorGrade)
def _color_grade(chain: Chain, grade: ColorGrade) -> None:
    chain.picture = chain.run("color_grade", chain.picture, **asdict(grade))


@reworks(Blur)
def _blur(chain: Chain, blur: Blur) -> None:
    if blur.radius > 0:
        soft = chain.blurred(chain.picture, blur.radius * chain.scale / 2)
        size = chain.picture.size
        chain.picture = soft if soft.size == size else chain.run("copy", soft, size=size)


@reworks(Bloom)
def _bloom(chain: Chain, bloom: Bloom) -> None:
    if bloom.strength > 0:
        bright = chain.run("bright", chain.picture, size=_half(chain.picture.size), threshold=bloom.threshold)
        glow = chain.blurred(bright, bloom.radius * chain.scale / 2)
        chain.picture = chain.run("glow", chain.picture, glow, **asdict(bloom))


def _half(size: _Size) -> _Size:
    return (size[0] + 1) // 2, (size[1] + 1) // 2


@cache
def _own_shader(name: str) -> Shader:
    source = own_code(f"shaders/{name}.wgsl")
    uniforms = tuple((uniform, declared.type) for uniform, declared in Wgsl(source).declared.items())
    return Shader(f"tickwright/{name}.wgsl", source, uniforms)
