"""The scopes of a module, and everything in them that gives a name or an attribute its value."""

from __future__ import annotations

import ast
from collections.abc import Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Literal, TypeAlias

from tickwright.analyzer.source import Source

FunctionNode: TypeAlias = ast.FunctionDef | ast.AsyncFunctionDef | ast.Lambda
Position: TypeAlias = tuple[int, int]
Span: TypeAlias = tuple[Position, Position]
How: TypeAlias = Literal["value", "each", "enter", "append", "define", "import", "parameter", "unknown"]

_EVERYWHERE: Span = ((0, 0), (2**31, 0))
_COMPREHENSIONS = (ast.ListComp, ast.SetComp, ast.GeneratorExp, ast.DictComp)


def start(node: ast.AST) -> Position:
    return getattr(node, "lineno", 0), getattr(node, "col_offset", 0)


def end(node: ast.AST) -> Position:
    return getattr(node, "end_lineno", 0), getattr(node, "end_col_offset", 0)


def attributes_in(node: ast.AST) -> set[str]:
    return {each.attr for each in ast.walk(node) if isinstance(each, ast.Attribute)}


@dataclass(eq=False)
class Binding:
    """One assignment to a name, or to an attribute of `receiver`. Code in `holds` always runs after it."""

    scope: Scope
    how: How
    node: ast.AST | None
    holds: Span
    annotation: ast.expr | None = None
    receiver: ast.expr | None = None
    alias: ast.alias | None = None
    only_there: bool = False


@dataclass(eq=False)
class Scope:
    """A module, a class body or a function."""

    module: ModuleCode
    node: ast.Module | ast.ClassDef | FunctionNode
    parent: Scope | None
    names: dict[str, list[Binding]] = field(default_factory=dict)
    outer_names: dict[str, Scope] = field(default_factory=dict)
    returns: list[ast.expr] = field(default_factory=list)
    yields: bool = False

    @property
    def name(self) -> str:
        own = getattr(self.node, "name", "a lambda" if self.parent else self.module.name)
        return f"{self.parent.name}.{own}" if self.is_method and self.parent else own

    @property
    def is_function(self) -> bool:
        return not isinstance(self.node, ast.Module | ast.ClassDef)

    @property
    def is_async(self) -> bool:
        return isinstance(self.node, ast.AsyncFunctionDef)

    @property
    def is_method(self) -> bool:
        return self.is_function and self.parent is not None and isinstance(self.parent.node, ast.ClassDef)

    @property
    def parameters(self) -> list[str]:
        """The names that take arguments by position."""
        if isinstance(self.node, ast.Module | ast.ClassDef):
            return []
        return [each.arg for each in (*self.node.args.posonlyargs, *self.node.args.args)]

    @cached_property
    def tested(self) -> set[str]:
        """The attributes that the conditions in it use."""
        tests = (each.test for each in ast.walk(self.node) if isinstance(each, ast.If | ast.IfExp))
        return {name for test in tests for name in attributes_in(test)}

    @property
    def body(self) -> list[ast.AST]:
        return [self.node.body] if isinstance(self.node, ast.Lambda) else [*self.node.body]


class ModuleCode:
    """A module's scopes and bindings, gathered without recursion since trees can be very deep."""

    def __init__(self, name: str, source: Source) -> None:
        self.name = name
        self.source = source
        self.top = Scope(self, source.tree, None)
        self.scopes: dict[ast.AST, Scope] = {source.tree: self.top}
        self.stores: dict[str, list[Binding]] = {}
        """The assignments to attributes, by the attribute's name."""
        self.stars: list[ast.ImportFrom] = []
        self.imports: set[str] = set()
        self.parents: dict[ast.AST, ast.AST] = {}
        pending: list[tuple[ast.AST, Scope, Position]] = [(source.tree, self.top, _EVERYWHERE[1])]
        while pending:
            node, scope, block_end = pending.pop()
            self._note(node, scope, (end(node), block_end))
            children = list(self._children(node, scope, block_end))
            self.parents.update((child, node) for child, _, _ in children)
            pending += reversed(children)
        self.classes = [scope for node, scope in self.scopes.items() if isinstance(node, ast.ClassDef)]

    def around(self, node: ast.AST) -> Iterator[tuple[ast.AST, ast.AST]]:
        """Yield each node that holds `node` within its function, with the child that leads to it."""
        while (parent := self.parents.get(node)) is not None and parent not in self.scopes:
            yield parent, node
            node = parent

    def _children(
        self, node: ast.AST, scope: Scope, last: Position
    ) -> Iterator[tuple[ast.AST, Scope, Position]]:
        for name, value in ast.iter_fields(node):
            items = [
                each for each in (value if isinstance(value, list) else [value]) if isinstance(each, ast.AST)
            ]
            is_block = bool(items) and isinstance(items[0], ast.stmt) and not isinstance(node, ast.With)
            inner = self.scopes.get(node, scope) if name == "body" else scope
            for item in items:
                yield item, inner, end(items[-1]) if is_block else last

    def _note(self, node: ast.AST, scope: Scope, after: Span) -> None:
        match node:
            case ast.FunctionDef() | ast.AsyncFunctionDef() | ast.Lambda() | ast.ClassDef():
                inner = self.scopes[node] = Scope(self, node, scope)
                if not isinstance(node, ast.Lambda):
                    self._name(node.name, Binding(scope, "define", node, after))
                if not isinstance(node, ast.ClassDef):
                    self._parameters(node, inner)
            case ast.Global(names) | ast.Nonlocal(names):
                for name in names:
                    outer = scope.parent if isinstance(node, ast.Nonlocal) else self.top
                    while outer and outer.parent and name not in outer.names:
                        outer = outer.parent
                    scope.outer_names[name] = outer or self.top
            case ast.Import() | ast.ImportFrom():
                self._import(node, scope, after)
            case ast.Assign(targets, value):
                for target in targets:
                    self._bind(target, scope, "value", value, after)
            case ast.AnnAssign(target, annotation, value):
                self._bind(target, scope, "value", value, after, annotation)
            case ast.NamedExpr(target, value):
                self._bind(target, scope, "value", value, after)
            case ast.AugAssign(target):
                self._bind(target, scope, "unknown", None, after)
            case ast.For() | ast.AsyncFor():
                self._bind(node.target, scope, "each", node.iter, (end(node.iter), end(node)))
            case ast.With(items) | ast.AsyncWith(items):
                for item in items:
                    if item.optional_vars:
                        holds = (end(item.optional_vars), after[1])
                        self._bind(item.optional_vars, scope, "enter", item.context_expr, holds)
            case (
                ast.ExceptHandler(name=str(name))
                | ast.MatchAs(name=str(name))
                | ast.MatchStar(name=str(name))
            ):
                self._name(name, Binding(scope, "unknown", None, (start(node), after[1])))
            case ast.Call(ast.Attribute(target, "append" | "add" | "appendleft"), [item]):
                self._bind(target, scope, "append", item, after)
            case ast.Return(value) if value:
                scope.returns.append(value)
            case ast.Yield() | ast.YieldFrom():
                scope.yields = True
        if isinstance(node, _COMPREHENSIONS):
            for loop in node.generators:
                self._bind(loop.target, scope, "each", loop.iter, (start(node), end(node)), only_there=True)

    def _parameters(self, node: FunctionNode, scope: Scope) -> None:
        given = node.args
        for each in (*given.posonlyargs, *given.args, *given.kwonlyargs):
            self._name(each.arg, Binding(scope, "parameter", each, _EVERYWHERE, each.annotation))
        for rest in filter(None, (given.vararg, given.kwarg)):
            self._name(rest.arg, Binding(scope, "unknown", None, _EVERYWHERE))
        if isinstance(node, ast.Lambda):
            scope.returns.append(node.body)

    def _import(self, node: ast.Import | ast.ImportFrom, scope: Scope, after: Span) -> None:
        for alias in node.names:
            self.imports.add(
                f"{node.module}.{alias.name}" if isinstance(node, ast.ImportFrom) else alias.name
            )
            if isinstance(node, ast.ImportFrom) and alias.name == "*":
                self.stars.append(node)
            else:
                name = alias.asname or alias.name.partition(".")[0]
                self._name(name, Binding(scope, "import", node, after, alias=alias))

    def _bind(
        self,
        target: ast.expr,
        scope: Scope,
        how: How,
        value: ast.expr | None,
        holds: Span,
        annotation: ast.expr | None = None,
        only_there: bool = False,
    ) -> None:
        binding = Binding(scope, how, value, holds, annotation, only_there=only_there)
        match target:
            case ast.Name(name):
                self._name(name, binding)
            case ast.Attribute(receiver, name):
                binding.receiver = receiver
                self.stores.setdefault(name, []).append(binding)
            case ast.Starred(inner):
                self._bind(inner, scope, "unknown", None, holds, only_there=only_there)
            case ast.Tuple(parts) | ast.List(parts) if how != "append":
                values = value.elts if how == "value" and isinstance(value, ast.Tuple | ast.List) else []
                paired = len(values) == len(parts) and not any(
                    isinstance(each, ast.Starred) for each in values
                )
                for at, part in enumerate(parts):
                    each = values[at] if paired else None
                    self._bind(part, scope, how if paired else "unknown", each, holds, only_there=only_there)

    def _name(self, name: str, binding: Binding) -> None:
        scope = binding.scope.outer_names.get(name, binding.scope)
        if binding.how != "append" or name in scope.names:
            scope.names.setdefault(name, []).append(binding)
