"""Turning a scene's materials and effects into what a packet carries."""

from __future__ import annotations

from collections.abc import Iterable
from typing import NamedTuple
from weakref import WeakKeyDictionary

from tickwright.assets.image import Image, source_of, texture_of
from tickwright.assets.shader_file import ShaderFile
from tickwright.assets.store import SceneAssets
from tickwright.core.color import Color
from tickwright.core.errors import AssetError
from tickwright.core.faults import logger
from tickwright.frame import effects as drawn
from tickwright.frame.effects import ShaderPicture, Shading
from tickwright.graphics.camera_effects import as_drawn, to_effect
from tickwright.graphics.material import MAX_IMAGES, Material, Uniform, fitted
from tickwright.world.subsystem import Subsystem

_WITHOUT = "The game goes on without this shader"


class _Made(NamedTuple):
    """A material's shading, and all that it was made from."""

    values: object
    reloads: int
    file: ShaderFile | None
    shading: Shading | None


class Shadings(Subsystem):
    """Loads what materials name, and holds it for the scene. All that it keeps is a cache."""

    def on_open(self) -> None:
        self._assets = self._world.resource(SceneAssets)
        self._made: WeakKeyDictionary[Material, _Made] = WeakKeyDictionary()

    def on_close(self) -> None:
        self._made.clear()

    def load(self, materials: Iterable[object]) -> None:
        """Load the files of materials that are about to be used. One that is missing raises `AssetError`."""
        for material in materials:
            if isinstance(material, Material):
                made = self._current(material)
                if made is None or made.shading is None:
                    self._made[material] = self._make(material)

    def of(self, material: Material) -> Shading | None:
        """Return a material as this frame draws it, or None if it cannot be used."""
        if (made := self._current(material)) is None:
            try:
                made = self._make(material)
            except (AssetError, ValueError) as error:
                self._say(f"{_sentence(error)} {_WITHOUT}.")
                made = _Made(material._values, self._assets.store.reloads, None, None)
            self._made[material] = made
        _, _, file, shading = made
        if shading is None or file is None or "time" not in file.wgsl.values:
            return shading
        return Shading(shading.shader, shading.values, shading.pictures, self._world.clock.time.total_time)

    def of_effects(self, effects: Iterable[object]) -> list[drawn.Effect]:
        """Return a camera's effects as this frame draws them."""
        shown: list[drawn.Effect | None] = []
        for each in effects:
            try:
                effect = to_effect(each)
            except TypeError as error:
                self._say(f"{error} It is left out.")
            else:
                shown.append(self.of(effect) if isinstance(effect, Material) else as_drawn(effect))
        return [effect for effect in shown if effect is not None]

    def _current(self, material: Material) -> _Made | None:
        made = self._made.get(material)
        if made and made.values is material._values and made.reloads == self._assets.store.reloads:
            return made
        return None

    def _make(self, material: Material) -> _Made:
        file = earlier.file if (earlier := self._made.get(material)) else None
        file = file or self._assets.use_if_sound(material.shader, ShaderFile, _WITHOUT)
        made = _Made(material._values, self._assets.store.reloads, file, None)
        if file is None:
            return made
        material._file = file
        types: list[tuple[str, str]] = []
        values: list[float] = []
        pictures: list[ShaderPicture] = []
        for name, given in sorted(material._values.items()):
            try:
                kind, value = fitted(file.wgsl, name, given)
            except ValueError as error:
                self._warn(file, name, str(error))
                continue
            # It is sent all the same, for the last good version of a shader that is being edited.
            if not file.wgsl.uses(name):
                self._warn(file, name)
            types.append((name, kind))
            if isinstance(value, str | Image):
                image = self._assets.image(value)
                pictures.append(ShaderPicture(texture_of(image), source_of(image)))
            else:
                values += _lanes(value)
        if len(pictures) > MAX_IMAGES:
            raise ValueError(f"{file.name}: a material has {MAX_IMAGES} images at most, not {len(pictures)}.")
        shading = Shading(file.with_uniforms(tuple(types)), tuple(values), tuple(pictures))
        return made._replace(shading=shading)

    def _warn(self, file: ShaderFile, uniform: str, cause: str = "") -> None:
        if self._assets.store.is_news((file.name, uniform, file.wgsl.source)):
            cause = cause or file.wgsl.why_unused(uniform)
            logger.warning("%s: %s The material's value is ignored.", file.name, _sentence(cause))

    def _say(self, problem: str) -> None:
        if self._assets.store.is_news(problem):
            logger.error("%s", problem)


def _sentence(cause: object) -> str:
    return str(cause) + "." * (not str(cause).endswith((".", "?")))


def _lanes(value: Uniform) -> list[float]:
    """Return the four numbers of a uniform's slot."""
    if isinstance(value, Color):
        return [channel / 255 for channel in value]
    return [*(value if isinstance(value, tuple) else [float(value)]), 0.0, 0.0, 0.0][:4]  # type: ignore[arg-type]
