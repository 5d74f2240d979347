"""Finding the expression behind a name, where only one place gives the name its value."""

from __future__ import annotations

import ast
from typing import Any

from tickwright.analyzer.inference import MAX_DEPTH, Inference
from tickwright.analyzer.library import GIVE_BACK
from tickwright.analyzer.scopes import Binding
from tickwright.analyzer.values import Activation, Class, Instance, Module, Text, path_of

UNKNOWN: Any = object()


def origin(inference: Inference, node: ast.expr, at: Activation) -> tuple[ast.expr, Activation]:
    """Follow names, attributes and imports to where a value is written out, as far as that is certain."""
    for _ in range(MAX_DEPTH):
        if isinstance(node, ast.Call) and node.args and path_of(inference.value(node.func, at)) in GIVE_BACK:
            node = node.args[0]
            continue
        match _bindings(inference, node, at):
            case [(Binding(how="value", node=ast.expr() as written), home)]:
                node, at = written, home
            case _:
                break
    return node, at


def literal(inference: Inference, node: ast.expr, at: Activation) -> Any:
    """Return the constant that an expression stands for, or `UNKNOWN`."""
    value = inference.value(node, at)
    if isinstance(value, Text) and len(value.options) == 1:
        return value.options[0][0]
    try:
        return ast.literal_eval(origin(inference, node, at)[0])
    except (ValueError, TypeError, RecursionError):
        return UNKNOWN


def _bindings(inference: Inference, node: ast.expr, at: Activation) -> list[tuple[Binding, Activation]]:
    if isinstance(node, ast.Attribute):
        owner = inference.value(node.value, at)
        if isinstance(owner, Class | Instance) and not inference.classes.has_subclasses(owner.scope):
            return inference.classes.bindings(owner, node.attr)
        return _in_module(inference, owner.name, node.attr) if isinstance(owner, Module) else []
    here: Activation | None = at
    while isinstance(node, ast.Name) and here is not None:
        match here.scope.names.get(node.id):
            case [Binding(node=ast.ImportFrom() as statement, alias=ast.alias(name))]:
                return _in_module(inference, inference.project.origin(statement, here.scope.module), name)
            case [*found] if here is at or not isinstance(here.scope.node, ast.ClassDef):
                return [(each, here) for each in found]
        here = here.outer
    return []


def _in_module(inference: Inference, module_name: str, name: str) -> list[tuple[Binding, Activation]]:
    module = inference.project.load(module_name)
    found = module.top.names.get(name, []) if module else []
    return [(each, inference.activation(each.scope)) for each in found]
