"""Checking what code sets on the engine's objects, by the engine's own rules for names and colours."""

from __future__ import annotations

import ast
import inspect
from collections.abc import Iterator, Mapping
from functools import cache

from tickwright.analyzer.inference import Inference
from tickwright.analyzer.library import engine_object
from tickwright.analyzer.origins import literal
from tickwright.analyzer.report import Report
from tickwright.analyzer.values import Activation, path_of
from tickwright.analyzer.visit import argument
from tickwright.core.color import Color
from tickwright.core.errors import suggest
from tickwright.core.sealed import refusal

_COLORS = frozenset(
    {"color", "flash_color", "tint", "background", "ambient", "ambient_light", "background_color"}
)


class Setters:
    def __init__(self, inference: Inference, report: Report) -> None:
        self._inference = inference
        self._report = report

    def check(self, node: ast.AST, at: Activation) -> None:
        if isinstance(node, ast.Attribute) and isinstance(node.ctx, ast.Store):
            self._store(node, at)
        elif isinstance(node, ast.Call):
            self._call(node, at)

    def _store(self, node: ast.Attribute, at: Activation) -> None:
        owner = path_of(self._inference.value(node.value, at))
        cls = engine_object(owner) if owner.endswith("()") else None
        if not isinstance(cls, type):
            return
        if message := refusal(cls, node.attr):
            if not self._suits_a_subclass(cls, node.attr):
                self._report.add(at.scope.module.source.place(node), "TW601", message)
        elif node.attr in _COLORS and isinstance(parent := at.scope.module.parents[node], ast.Assign):
            self._color(parent.value, at)

    def _suits_a_subclass(self, cls: type, name: str) -> bool:
        """Tell whether a subclass may have the attribute, since an annotation may name only the base."""
        family = list(_with_subclasses(cls))
        classes = self._inference.classes
        bases = (engine_object(base) for own in classes.all() for base in classes.library_bases(own))
        return any(refusal(each, name) is None for each in family) or any(base in family for base in bases)

    def _call(self, call: ast.Call, at: Activation) -> None:
        path = path_of(self._inference.value(call.func, at))
        parameters = _parameters(path)
        if parameters is None:
            return
        takes_any = any(each.kind is each.VAR_KEYWORD for each in parameters.values())
        for given in call.keywords:
            if given.arg in _COLORS and (given.arg in parameters or path.endswith(".tween")):
                self._color(given.value, at)
            elif given.arg and given.arg not in parameters and not takes_any and path != "tw.Settings":
                source = at.scope.module.source
                message = f"{source.quote(call)} takes no {given.arg!r}.{suggest(given.arg, parameters)}"
                self._report.add(source.place(given.value), "TW601", message)
        for position, (name, parameter) in enumerate(parameters.items()):
            is_color = name in _COLORS or path == "tw.Color.parse"
            if (
                is_color
                and parameter.kind is not parameter.KEYWORD_ONLY
                and (node := argument(call, position))
            ):
                self._color(node, at)
        if path == "tw.Color":
            self._judge(tuple(literal(self._inference, each, at) for each in call.args), call, at)

    def _color(self, node: ast.expr, at: Activation) -> None:
        if isinstance(node, ast.IfExp):
            self._color(node.body, at)
            self._color(node.orelse, at)
        else:
            self._judge(literal(self._inference, node, at), node, at)

    def _judge(self, value: object, node: ast.expr, at: Activation) -> None:
        parts = value if isinstance(value, tuple | list) else ()
        if isinstance(value, str) or (parts and all(isinstance(part, int | float) for part in parts)):
            try:
                Color.parse(value)  # type: ignore[arg-type]
            except ValueError as error:
                self._report.add(at.scope.module.source.place(node), "TW602", str(error))
        elif all(isinstance(part, str | tuple | list) for part in parts):  # the colours of a particle's life
            for part in parts:
                self._judge(part, node, at)


def _with_subclasses(cls: type) -> Iterator[type]:
    yield cls
    subclass: type
    for subclass in cls.__subclasses__():
        if subclass.__module__.startswith("tickwright."):
            yield from _with_subclasses(subclass)


@cache
def _parameters(path: str) -> Mapping[str, inspect.Parameter] | None:
    """Return the parameters of one of the engine's classes or methods, without `self`."""
    called = None if path.endswith("()") else engine_object(path)
    if isinstance(called, type) and inspect.isfunction(init := getattr(called, "__init__", None)):
        return dict(list(inspect.signature(init).parameters.items())[1:])
    if called is Color or inspect.isfunction(called):
        return {name: each for name, each in inspect.signature(called).parameters.items() if name != "self"}
    return None
