"""The WGSL files of materials."""

from __future__ import annotations

from tickwright.assets.loader import Loader, Source, register
from tickwright.assets.wgsl import ShaderMistake, Wgsl
from tickwright.core.errors import AssetError
from tickwright.files.textfile import decode_text
from tickwright.frame.resources import Shader

MAX_SHADER_BYTES = 2**18


class ShaderFile:
    """A shader's text. `name` is what messages call it."""

    def __init__(self, name: str, wgsl: Wgsl) -> None:
        self.name, self.wgsl = name, wgsl
        self._shaders: dict[tuple[tuple[str, str], ...], Shader] = {}

    def with_uniforms(self, uniforms: tuple[tuple[str, str], ...]) -> Shader:
        """Return the resource for materials that give these names and types. They all get the same one."""
        if uniforms not in self._shaders:
            self._shaders[uniforms] = Shader(self.name, self.wgsl.source, uniforms)
        return self._shaders[uniforms]

    def _refresh(self, fresh: ShaderFile) -> None:
        self.wgsl, self._shaders = fresh.wgsl, {}


def _read(source: Source) -> ShaderFile:
    try:
        return ShaderFile(source.name, Wgsl(decode_text(source.read_bytes(), source.name, error=AssetError)))
    except ShaderMistake as mistake:
        raise AssetError(f"{source.name}:{mistake.line}: {mistake.cause}") from None


register(
    Loader(ShaderFile, "a shader", (".wgsl",), _read, refresh=ShaderFile._refresh, max_bytes=MAX_SHADER_BYTES)
)
