"""Checking materials: their files, their uniforms, and whether their shaders compile."""

from __future__ import annotations

import ast
import contextlib
import re
from collections.abc import Iterable
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tickwright.analyzer.asset_files import AssetFiles
from tickwright.analyzer.game_code import files_below, holds
from tickwright.analyzer.inference import Inference
from tickwright.analyzer.json_files import JsonFile
from tickwright.analyzer.origins import UNKNOWN, literal
from tickwright.analyzer.report import Place, Report
from tickwright.analyzer.values import Activation, Text, path_of
from tickwright.analyzer.visit import argument
from tickwright.assets.shader_file import MAX_SHADER_BYTES
from tickwright.assets.wgsl import ShaderMistake, Wgsl, undefined
from tickwright.core.color import Color
from tickwright.core.errors import ConfigError
from tickwright.files.spelling import fold, is_comment_key
from tickwright.files.textfile import read_text
from tickwright.frame.resources import Shader
from tickwright.graphics.material import fitted, to_uniform
from tickwright.maps.scene.materials import material_in
from tickwright.maps.tiled.model import LayerData
from tickwright.maps.tiled.properties import merge

if TYPE_CHECKING:
    from tickwright.renderers.gpu.programs import Programs

_WHATEVER_THE_TYPES = re.compile(r"expected .*, found|is not defined|no definition in|redefinition|reserved")
"""The compiler's complaints that do not follow from a wrong guess at a uniform's type."""


@dataclass
class _Use:
    """One material. With `is_open` it may be given uniforms that cannot be told."""

    path: str
    place: Place
    given: dict[str, tuple[Any, Place]] = field(default_factory=dict)
    is_open: bool = False


class ShaderCheck:
    """Gathers the materials in code, scene files and maps. `finish` judges them."""

    def __init__(self, inference: Inference, report: Report) -> None:
        self._inference, self._report = inference, report
        self._uses: list[_Use] = []
        self._set_later: dict[str, Place] = {}
        """The attributes that code sets on what may be a material."""
        self._surely_set: dict[str, Place] = {}
        self._read: dict[Path, Wgsl | None] = {}
        self._compiled: set[object] = set()
        self._named: set[Path] = set()
        """The files that the game is known to use. Another may be a draft, which stops no export."""

    def check(self, node: ast.AST, at: Activation) -> None:
        source = at.scope.module.source
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            owner = self._inference.value(node.value, at)
            if path_of(owner) == "tw.Material()":
                self._surely_set[node.attr] = self._set_later[node.attr] = source.place(node)
            elif owner is None or path_of(owner).startswith("tw.Camera().effects"):
                self._set_later.setdefault(node.attr, source.place(node))
        elif isinstance(node, ast.Assign):
            for target in node.targets:
                if (
                    isinstance(target, ast.Attribute)
                    and target.attr == "material"
                    and path_of(self._inference.value(target.value, at)) == "tw.Sprite()"
                ):
                    self._add_call(node.value, at, {}, True)
        elif isinstance(node, ast.Call):
            called = path_of(self._inference.value(node.func, at))
            if called == "tw.Material":
                given = {
                    each.arg: (self._value(each.value, at), source.place(each.value))
                    for each in node.keywords
                    if each.arg
                }
                self._add_call(argument(node, 0), at, given, len(given) < len(node.keywords))
            elif called == "tw.Sprite":
                self._add_call(argument(node, None, "material"), at, {}, False)
            elif (
                called.endswith(".tween")
                and path_of(self._inference.value(argument(node, 0), at)) == "tw.Material()"
            ):
                name = self._inference.value(argument(node, 1, "attribute"), at)
                self._surely_set.update(name.options if isinstance(name, Text) else ())

    def add_json(self, opened: JsonFile) -> None:
        """Gather from a scene file or a prefab."""
        for holder in opened.root.walk() if ".wgsl" in opened.root.source.lower() else ():
            for node in holder.children:
                path, key = node.string.strip(), fold(node.key or holder.key)
                if not path.lower().endswith(".wgsl") or is_comment_key(key):
                    continue
                use = _Use(path, opened.place(node), is_open=key not in ("shader", "material", "effects"))
                for each in holder.children if key == "shader" and holder.get("type") is None else ():
                    if each is not node and not is_comment_key(each.key) and each.data not in (None, ""):
                        use.given[each.key] = each.data, opened.place(each, of_key=True)
                use.is_open |= key == "shader" and holder.get("type") is not None  # a script's own field
                self._uses.append(use)

    def add_map(self, file: Path, layers: Iterable[LayerData]) -> None:
        place = Place(file)
        for layer in layers:
            for each in layer.objects:
                try:
                    material = material_in(merge(layer.properties, merge(each.defaults, each.properties)))
                except ValueError as error:
                    self._report.add(place, "TW802", f"Object {each.id}: {error}", str(error), breaks=True)
                    continue
                if material is not None:
                    given = {name: (value, place) for name, value in material.uniforms.items()}
                    self._uses.append(_Use(material.shader, place, given))

    def finish(self, assets: AssetFiles) -> None:
        for use in self._uses:
            if file := assets.find(use.path, use.place):
                self._named.add(file)
                if wgsl := self._open(file):
                    self._judge(use, file, wgsl, assets)
        for file in files_below(self._report.folder, ".wgsl"):  # the game may name these by computed paths
            if file not in self._read and holds(file, b"effect") and (wgsl := self._open(file)):
                self._judge(_Use("", Place(file), is_open=True), file, wgsl, assets)
        shaders = [each for each in self._read.values() if each is not None]
        unread = [file for file, each in self._read.items() if each is None]
        for name in sorted(self._surely_set) if shaders else ():
            if not (
                any(each.uses(name) for each in shaders) or any(holds(file, name.encode()) for file in unread)
            ):
                hint = self._report.suggest(
                    name, [n for each in shaders for n in (*each.declared, *each.undefined())]
                )
                self._report.add(self._surely_set[name], "TW802", f"No shader has a uniform {name!r}.{hint}")

    def _add_call(
        self, path: ast.expr | None, at: Activation, given: dict[str, tuple[Any, Place]], is_open: bool
    ) -> None:
        paths = self._inference.value(path, at)
        for text, place in paths.options if isinstance(paths, Text) else ():
            self._uses.append(_Use(text, place, given, is_open))

    def _value(self, node: ast.expr, at: Activation) -> Any:
        is_color = path_of(self._inference.value(node, at)) in ("tw.Color()", "tw.Color.parse()")
        return Color(0, 0, 0) if is_color else literal(self._inference, node, at)

    def _open(self, file: Path) -> Wgsl | None:
        if file not in self._read:
            self._read[file] = None
            try:
                text = read_text(file, max_bytes=MAX_SHADER_BYTES)
                self._report.comments(file, text)
                self._read[file] = Wgsl(text)
            except ConfigError as error:
                cause = str(error).removeprefix(f"{file}: ")
                self._report.add(Place(file), "TW801", cause, breaks=file in self._named)
            except ShaderMistake as mistake:
                self._say(file, mistake)
        return self._read[file]

    def _judge(self, use: _Use, file: Path, wgsl: Wgsl, assets: AssetFiles) -> None:
        types: dict[str, str] = {}
        unknown = [name for name in wgsl.undefined() if use.is_open or name in self._set_later]
        for name, (written, place) in use.given.items():
            try:
                if not wgsl.uses(name):
                    raise ValueError(wgsl.why_unused(name))
                if written is UNKNOWN or written is None:
                    unknown.append(name)
                    continue
                types[name], value = fitted(wgsl, name, to_uniform(written, name))
                if isinstance(value, str):
                    assets.check(value, place)
            except (AttributeError, TypeError, ValueError) as error:
                self._report.add(place, "TW802", f"{self._report.name(file)}: {error}", name)
                unknown += [name] if wgsl.uses(name) else []
        guessed = [name for name in unknown if name not in types and name not in wgsl.declared]
        types = {
            name: wgsl.declared[name].type if name in wgsl.declared else "f32" for name in unknown
        } | types
        if self._programs is None:
            for name, line in wgsl.undefined(types).items():
                self._say(file, ShaderMistake(line, undefined(name)))
            return
        shader = Shader(self._report.name(file), wgsl.source, tuple(sorted(types.items())))
        if (key := (file, shader.uniforms, bool(guessed))) not in self._compiled:
            self._compiled.add(key)
            try:
                self._programs.verify(shader)
            except ShaderMistake as mistake:
                if not guessed or _WHATEVER_THE_TYPES.search(mistake.cause):
                    self._say(file, mistake)

    def _say(self, file: Path, mistake: ShaderMistake) -> None:
        cause = f"{mistake.cause[0].upper()}{mistake.cause[1:].rstrip('.')}."
        self._report.add(Place(file, mistake.line), "TW801", cause, breaks=file in self._named)

    @cached_property
    def _programs(self) -> Programs | None:
        """The compiler, which needs a graphics driver. A software one will do."""
        with contextlib.suppress(Exception):  # drivers fail in many ways
            from tickwright.renderers.gpu.device import find_adapters
            from tickwright.renderers.gpu.pipelines import Pipelines
            from tickwright.renderers.gpu.programs import Programs

            return Programs(Pipelines(find_adapters()[0].request_device_sync(), "rgba8unorm", False))
        return None
