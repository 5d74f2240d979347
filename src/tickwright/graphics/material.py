"""A shader with values for its uniforms."""

from __future__ import annotations

import os
import re
from collections.abc import Mapping
from numbers import Real
from types import MappingProxyType
from typing import Any, ClassVar, TypeAlias

import numpy as np

from tickwright.assets.image import Image
from tickwright.assets.shader_file import ShaderFile
from tickwright.assets.wgsl import Wgsl
from tickwright.core.color import Color
from tickwright.core.errors import suggest
from tickwright.core.vec2 import Vec2
from tickwright.fields.checks import to_number
from tickwright.state.declaration import DeclaredState
from tickwright.state.kept import Kept, Saved, Stage, kept_as, restores

Uniform: TypeAlias = float | bool | Color | tuple[float, ...] | str | Image
"""A uniform's value, checked. Text is the path of an image."""

MAX_IMAGES = 8
_NAME = re.compile(r"[^\W\d_]\w*")
_PATH = re.compile(r"\.[A-Za-z]+(#.*)?$|[/\\]")
_FITS = {"f32": ("i32", "u32", "bool"), "bool": ("f32", "i32", "u32"), "Color": ("vec3f", "vec4f")}


@kept_as("Material")
class Material:
    """A WGSL file that defines `fn effect(color: vec4f, uv: vec2f) -> vec4f`, and values for its uniforms.

    Give it to sprites, or put it in `camera.effects`. Each keyword is a name that the shader can use, and an
    attribute that can be set and tweened: a number, a flag, two to four numbers, a colour or an image.
    The file is loaded when a scene first uses the material, which raises `AssetError` if it is missing.
    """

    __slots__ = ("__weakref__", "_file", "_first", "_shader", "_values")

    declared_state: ClassVar[DeclaredState] = (
        Kept("shader", "_shader", str, clock="frames"),
        Kept("uniforms", "_values", dict[str, object], clock="frames"),
    )

    _values: dict[str, Uniform]
    """Replaced at each change, so that what was made from it can tell by its identity."""
    _first: dict[str, Uniform]
    """What it was made with. An old save may lack a uniform that the game's code has gained."""
    _file: ShaderFile | None
    """Has the defaults. It is only a cache, which `Shadings` fills."""

    def __init__(self, shader: str | os.PathLike[str], /, **uniforms: Any) -> None:
        if not isinstance(shader, str | os.PathLike) or not os.fspath(shader).strip():
            raise TypeError(f"a Material needs the path of a WGSL file, not {shader!r:.60}")
        self._shader = str(os.fspath(shader))
        self._first = self._values = {name: to_uniform(value, name) for name, value in uniforms.items()}
        self._file = None

    @property
    def shader(self) -> str:
        """The path of its file."""
        return self._shader

    @property
    def uniforms(self) -> Mapping[str, Any]:
        """The values that it has been given, by name."""
        return MappingProxyType(self._values)

    def copy(self) -> Material:
        """Return a material like it, whose uniforms change on their own."""
        twin = Material(self._shader)
        twin._values, twin._file = self._values, self._file
        return twin

    def __getattr__(self, name: str) -> Any:
        if name.startswith("_"):
            raise AttributeError(name)
        if name in self._values:
            return self._values[name]
        declared = self._file.wgsl.declared if self._file else {}
        if name in declared and declared[name].default is not None:
            return declared[name].default
        hint = suggest(name, [*self._values, *declared]) or f" Give it one, as in Material(..., {name}=0)."
        raise AttributeError(f"The material of {self._shader} has no value for {name!r}.{hint}")

    def __setattr__(self, name: str, value: Any) -> None:
        if name in Material.__slots__:
            object.__setattr__(self, name, value)
        else:
            self._values = self._values | {name: to_uniform(value, name)}

    def __repr__(self) -> str:
        given = "".join(f", {name}={value!r}" for name, value in self._values.items())
        return f"Material({self._shader!r}{given})"

    @restores(Stage.LOADED)
    def _check(self, _saved: Saved) -> None:
        first = getattr(self, "_first", {})
        Material.__init__(self, self._shader, **first | self._values)
        self._first = first


def to_material(value: Any, name: str = "material") -> Material | None:
    if value is None or isinstance(value, Material):
        return value
    if isinstance(value, str | os.PathLike):
        return Material(value)
    raise TypeError(f"{name} is a tw.Material, the path of a WGSL file or None, not {value!r:.60}")


def to_uniform(value: Any, name: str) -> Uniform:
    if not _NAME.fullmatch(name) or name in ("shader", "uniforms", "copy"):
        raise AttributeError(f"A material's uniform cannot be called {name!r}.")
    label = f"The uniform {name!r}"
    if isinstance(value, bool | np.bool_):
        return bool(value)
    if isinstance(value, Real):
        return to_number(value, label)
    if isinstance(value, Color | Image):
        return value
    if isinstance(value, str | os.PathLike):
        text = str(os.fspath(value))
        return text if _PATH.search(text) else Color.parse(text)
    if isinstance(value, tuple | list | np.ndarray) and np.shape(value) in ((2,), (3,), (4,)):
        numbers = tuple(to_number(each, label) for each in value)
        return Vec2(*numbers) if len(numbers) == 2 else numbers
    raise TypeError(f"{label} is a number, a flag, 2 to 4 numbers, a colour or an image, not {value!r:.60}.")


def type_of(value: Uniform) -> str:
    """Return the type that a value has in a shader which declares none for it."""
    if isinstance(value, str | Image):
        return "Image"
    if isinstance(value, tuple):
        return "Color" if isinstance(value, Color) else f"vec{len(value)}f"
    return "bool" if isinstance(value, bool) else "f32"


def fitted(wgsl: Wgsl, name: str, value: Uniform) -> tuple[str, Uniform]:
    """Return a uniform's type in a shader, and its value for that. Raises `ValueError` if it cannot be."""
    if name in wgsl.defined:
        raise ValueError(wgsl.why_unused(name))
    given = type_of(value)
    wanted = wgsl.declared[name].type if name in wgsl.declared else given
    if wanted == "Color" and given in ("vec3f", "vec4f"):
        return wanted, Color.parse(value)  # type: ignore[arg-type]
    if wanted != given and wanted not in _FITS.get(given, ()):
        raise ValueError(f"its uniform {name!r} has the type {wanted}, which {value!r:.60} does not fit.")
    return wanted, value
