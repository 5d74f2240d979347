"""The actions, files and settings that the game's code names in text."""

from __future__ import annotations

import ast
import contextlib
import dataclasses
import unicodedata
from typing import Literal, TypeAlias

from tickwright.analyzer.config import complaints
from tickwright.analyzer.harmless import is_optional
from tickwright.analyzer.inference import Inference
from tickwright.analyzer.library import each
from tickwright.analyzer.plugins import PluginClasses
from tickwright.analyzer.report import Place, Report
from tickwright.analyzer.values import Activation, Items, Text, path_of
from tickwright.analyzer.visit import argument
from tickwright.core.errors import ConfigError, suggest
from tickwright.fields.declared import parameters_of
from tickwright.input.binding import parse_key
from tickwright.settings import Settings
from tickwright.world.declaration import traits_of

FileUse: TypeAlias = Literal["asset", "tileset", "scene", "prefab", "controller"]

_INPUTS = "tw.Input() tw.Gamepad()"
_ACTIONS = {
    **dict.fromkeys(each(_INPUTS, "is_down was_pressed was_released"), "control"),
    **dict.fromkeys(
        each(_INPUTS, "axis vector") + each("tw.Input()", "bindings rebind rebind_one prompt"), "name"
    ),
    **dict.fromkeys(
        ("tw.logic.sensors.Action", "tw.gui.Rebind", *each("tw.logic.actuators", "Walk Drive")), "action"
    ),
}
_FITS = {"axis": ("axis", "button", ""), "vector": ("vector", "")}
_FILES: dict[str, tuple[int | None, str, FileUse]] = {
    **dict.fromkeys(each("tw.Frame()", "sprite sprites"), (0, "image", "asset")),
    **dict.fromkeys(each("tw.Frame()", "text measure_text"), (None, "font", "asset")),
    **dict.fromkeys(
        [
            *each("tw.Assets()", "load load_async"),
            *each("tw.Audio()", "play play_music"),
            *each("tw.Scene()", "load_map load_map_gradually"),
        ],
        (0, "path", "asset"),
    ),
    "tw.Scene().create_map": (1, "tileset", "tileset"),
    "tw.Scene().spawn_prefab": (0, "path", "prefab"),
    **dict.fromkeys(each("tw.Scenes()", "add replace"), (1, "build", "scene")),
    "tw.logic.controllers.Python": (0, "function", "controller"),
}
"""The functions that take a file. Components and bricks declare theirs."""
_FILE_ATTRIBUTES = {"tw.Cursor()": {"image": "image"}}


def use_of(asset: str) -> FileUse:
    """Return how to check the kind of file that a class has declared."""
    return "prefab" if asset == "prefab" else "scene" if asset == "scene" else "asset"


class Mentions:
    def __init__(self, inference: Inference, report: Report, plugins: PluginClasses) -> None:
        self._plugins = plugins
        self._inference = inference
        self._report = report
        self.files: list[tuple[FileUse, str, Place]] = []
        """Paths, and references such as "main:build", that are still to be checked."""
        self.actions: list[tuple[str, str, Place]] = []
        """Each action that is used, with the method that uses it."""
        self._defined: set[str] = set()
        self._defines_others = False

    def check(self, node: ast.AST, at: Activation) -> None:
        if isinstance(node, ast.Call):
            self._call(node, at)
        elif isinstance(node, ast.Attribute):
            self._store(node, at)

    def _call(self, call: ast.Call, at: Activation) -> None:
        callee = self._inference.value(call.func, at)
        path = path_of(callee)
        if path in _ACTIONS:
            texts = self._texts(argument(call, 0, _ACTIONS[path]), at)
            self.actions += [
                (name, path.rpartition(".")[2], place)
                for name, place in texts
                if name or not path.endswith("Walk")
            ]
        elif path in _FILES:
            position, keyword, kind = _FILES[path]
            texts = self._texts(argument(call, position, keyword), at)
            if "load_map" in path and (levels := self._texts(argument(call, None, "level"), at)):
                texts = [(f"{file}#{level}", place) for file, _ in texts for level, place in levels]
            self.files += [(kind, *text) for text in texts]
        elif (cls := self._plugins.at(path)) and (assets := traits_of(cls).assets):
            places = {
                p.name: n for n, p in enumerate(parameters_of(cls)) if p.kind is p.POSITIONAL_OR_KEYWORD
            }
            for name, asset in assets.items():
                given = argument(call, places.get(name), name)
                self.files += [(use_of(asset), *text) for text in self._texts(given, at)]
        elif (
            path == "tw.Input().define"
            or (callee is None and getattr(call.func, "attr", "") == "define")
            or path.endswith("input.define")
        ):
            names = self._inference.value(argument(call, 0, "name"), at)
            self._defines_others |= not isinstance(names, Text)
            self._defined.update(name for name, _ in (names.options if isinstance(names, Text) else ()))
        elif path == "tw.Settings":
            self._settings(call, at)

    def _store(self, node: ast.Attribute, at: Activation) -> None:
        parent = at.scope.module.parents.get(node)
        if isinstance(parent, ast.Assign) and isinstance(node.ctx, ast.Store):
            owner = path_of(self._inference.value(node.value, at))
            cls = self._plugins.at(owner)
            assets = _FILE_ATTRIBUTES.get(owner) or (traits_of(cls).assets if cls else {})
            if asset := assets.get(node.attr):
                self.files += [(use_of(asset), *text) for text in self._texts(parent.value, at)]

    def _texts(self, node: ast.expr | None, at: Activation) -> list[tuple[str, Place]]:
        value = self._inference.value(node, at)
        if isinstance(value, Items) and not value.is_mapping:  # such as fallback fonts
            value = value.item
        if node is None or not isinstance(value, Text) or is_optional(node, at):
            return []
        source = at.scope.module.source
        if isinstance(node, ast.Name | ast.Attribute):
            tests = (
                parent.test
                for parent, _ in at.scope.module.around(node)
                if isinstance(parent, ast.If | ast.IfExp)
            )
            compared = (each for test in tests for each in ast.walk(test) if isinstance(each, ast.Compare))
            if any(source.quote(each.left) == source.quote(node) for each in compared):
                return []
        call = at.scope.module.parents.get(node)
        last = getattr(call, "end_lineno", 0) if isinstance(node, ast.Constant) else 0
        return [
            (text, place._replace(last_line=last or place.last_line))
            for text, place in value.options
            if text.strip()
        ]

    def _settings(self, call: ast.Call, at: Activation) -> None:
        known = [field.name for field in dataclasses.fields(Settings)]
        for given in call.keywords:
            with complaints() as said:
                if given.arg and given.arg not in known:
                    raise ConfigError(f"There is no setting {given.arg!r}.{suggest(given.arg, known)}")
                match given.value:
                    case ast.Constant() | ast.UnaryOp(ast.USub(), ast.Constant(int() | float())) if given.arg:
                        Settings(**{given.arg: ast.literal_eval(given.value)})
            for mistake in said:
                self._report.add(at.scope.module.source.place(given.value), "TW501", mistake.cause)

    def check_actions(self, kinds: dict[str, str]) -> None:
        """Report the actions that neither the input profile nor a call of `define` gives."""
        known = [*kinds, *sorted(self._defined)]
        for written, method, place in self.actions:
            name = written if written in kinds else unicodedata.normalize("NFC", written)
            if name in self._defined or written in self._defined or self._defines_others:
                continue
            if name not in kinds:
                hint = self._report.suggest(name, known)
                with contextlib.suppress(ConfigError):
                    hint += f" For the key, write tw.{parse_key(name)!r}."
                hint = hint or " Add it to config/input.json, or make it with input.define()."
                self._report.add(place, "TW504", f"There is no action {name!r}.{hint}", name)
            elif kinds[name] not in _FITS.get(method, (kinds[name],)):
                right = "is_down" if kinds[name] == "button" else kinds[name]
                message = (
                    f"The action {name!r} is of the kind {kinds[name]!r}: use {right}(), not {method}()."
                )
                self._report.add(place, "TW504", message, name)
