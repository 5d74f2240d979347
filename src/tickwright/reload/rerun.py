"""Runs modules again in their own namespaces, as one change that can be taken back."""

from __future__ import annotations

import ast
import dataclasses
import inspect
from collections.abc import Callable, Iterable
from types import FunctionType, ModuleType
from typing import Any

from tickwright.reload.classes import ClassPatcher
from tickwright.reload.functions import FunctionPatcher, functions_in, is_alike, names_used
from tickwright.reload.outline import Definition, ModuleOutline, names_in

_DEFINE, _IS_DUE = "__tickwright_define__", "__tickwright_is_due__"
_MISSING = object()

Definitions = dict[tuple[str, str], Any]
"""Classes and functions by module and qualified name."""


class Rerun:
    """One reload. Each `def` and `class` patches what had that name, and binds the name to that again.

    So whatever a module builds as it runs holds the very classes that live objects belong to.
    """

    def __init__(self, known: Definitions, is_own: Callable[[str], bool]) -> None:
        self._undo: list[Callable[[], object]] = []
        self.functions = FunctionPatcher(self._undo)
        self.classes = ClassPatcher(self._undo, self.functions)
        self.outlines: dict[str, tuple[ModuleOutline, ModuleOutline]] = {}
        """Each module that has run, as it was and as it is."""
        self.stand_ins: dict[int, tuple[object, object]] = {}
        """What a definition made, and what was patched in its place, by the id of the first."""
        self.known = dict(known)
        self._is_own = is_own
        self._before: dict[int, dict[str, Any]] = {}
        self._defined: set[tuple[str, str]] = set()

    def run(self, module: ModuleType, old: ModuleOutline, new: ModuleOutline) -> None:
        """Run a module's new source. What it raises passes through, and calls for `undo`."""
        space, name = vars(module), module.__name__
        before = self._before[id(space)] = dict(space)
        self._undo.append(lambda: _restore(space, before))
        self.outlines[name] = (old, new)
        self._remember(name, before, old)
        built = new.built_names()
        code = compile(_rewritten(new), new.file, "exec", dont_inherit=True)
        for gone in old.top.names - new.top.names:
            space.pop(gone, None)

        def is_due(*names: str) -> bool:
            if not all(n in space and n not in built and new.top.assigns_alike(old.top, n) for n in names):
                return True
            return self._is_affected(space, _inputs(new.top.assignments[names[0]].value, space[names[0]]))

        space[_IS_DUE] = is_due
        space[_DEFINE] = lambda path: lambda made: self._define(module, path, made)
        try:
            exec(code, space)
        finally:
            del space[_IS_DUE], space[_DEFINE]

    def undo(self) -> None:
        """Put every module, class and function back as it was."""
        while self._undo:
            self._undo.pop()()

    def _remember(self, module: str, space: dict[str, Any], outline: ModuleOutline) -> None:
        for prefix, scope in (("", outline.top), *outline.classes.items()):
            holder = vars(self.known.get((module, prefix), object)) if prefix else space
            for statement in scope.statements:
                if isinstance(statement, Definition) and statement.name in holder:
                    path, value = f"{prefix}.{statement.name}".lstrip("."), holder[statement.name]
                    if isinstance(value, type) or not (prefix or isinstance(statement, ast.ClassDef)):
                        self.known[module, path] = value

    def _define(self, module: ModuleType, path: str, made: Any) -> Any:
        key = (module.__name__, path)
        old = self.known.get(key)
        if old is None or old is made or key in self._defined:
            return made
        if not isinstance(made, type):
            kept = self.functions.merge(old, made)
        elif isinstance(old, type) and old.__module__ == made.__module__ == key[0]:
            kept = self.classes.merge(old, made, lambda name: self._is_kept(module, path, made, name))
        else:
            return made
        if kept is old:
            self._defined.add(key)
            self.stand_ins[id(made)] = (made, old)
        return kept

    def _is_kept(self, module: ModuleType, path: str, made: type, name: str) -> bool:
        """Tell whether a class variable holds the game's state, which the edit does not touch."""
        old, new = (outline.classes.get(path) for outline in self.outlines[module.__name__])
        if old is None or new is None:
            return False
        if name not in old.names:
            return name not in vars(made)
        if dataclasses.is_dataclass(made) and name in {field.name for field in dataclasses.fields(made)}:
            return False
        if not new.assigns_alike(old, name):
            return False
        inputs = names_in(new.assignments[name].value or ast.Pass())
        return inputs.isdisjoint(new.names) and not self._is_affected(vars(module), inputs)

    def _is_affected(self, space: dict[str, Any], names: set[str], seen: set[object] | None = None) -> bool:
        """Tell whether code that mentions these names may come to another result than it did."""
        seen = set() if seen is None else seen
        before = self._before.get(id(space), space)
        for name in names & (space.keys() | before.keys()):
            value = space.get(name, _MISSING)
            if not is_alike(before.get(name, _MISSING), value):
                return True
            if isinstance(value, ModuleType):
                if self._is_own(value.__name__) and (visit := (value, frozenset(names))) not in seen:
                    seen.add(visit)
                    if self._is_affected(vars(value), names, seen):
                        return True
            elif isinstance(value, type):
                own = [cls for cls in value.__mro__ if self._is_own(cls.__module__)]
                wanted = (*names, "__init__", "__post_init__")
                methods = [f for cls in own for n in wanted for f in functions_in(vars(cls).get(n))]
                if any(map(self.classes.has_new_data, own)) or self._do_otherwise(methods, seen):
                    return True
            elif self._do_otherwise(functions_in(value), seen):
                return True
        return False

    def _do_otherwise(self, functions: Iterable[FunctionType], seen: set[object]) -> bool:
        for function in functions:
            if function in self.functions.edited:
                return True
            if function not in seen and self._is_own(function.__globals__.get("__name__", "")):
                seen.add(function)
                if self._is_affected(function.__globals__, names_used(function.__code__), seen):
                    return True
        return False


def _inputs(expression: ast.expr | None, value: object) -> set[str]:
    """Return the names that an assignment depends on. `state = State()` outlives edits of `State`."""
    names = names_in(expression or ast.Pass())
    is_frozen = isinstance(value, tuple) or getattr(
        inspect.getattr_static(value, "__dataclass_params__", None), "frozen", False
    )
    if isinstance(expression, ast.Call) and not is_frozen:
        names.discard(type(value).__name__)
    return names


def _restore(space: dict[str, Any], before: dict[str, Any]) -> None:
    space.update(before)
    for name in space.keys() - before.keys():
        del space[name]


def _rewritten(outline: ModuleOutline) -> ast.Module:
    """Return a module's tree with a last decorator on each definition, and a condition on each variable."""
    copy = ModuleOutline(outline.source, outline.file, "")
    for prefix, scope in (("", copy.top), *copy.classes.items()):
        for statement in scope.statements:
            if isinstance(statement, ast.ClassDef if prefix else Definition):
                assert isinstance(statement, Definition)
                call = _call(_DEFINE, [f"{prefix}.{statement.name}".lstrip(".")])
                statement.decorator_list.insert(0, _placed(call, (*statement.decorator_list, statement)[0]))
    names: dict[ast.stmt, list[str]] = {}
    for name, assignment in copy.top.assignments.items():
        names.setdefault(assignment, []).append(name)

    class Conditions(ast.NodeTransformer):
        def visit(self, node: ast.AST) -> Any:
            if isinstance(node, ast.stmt) and node in names:
                test = _placed(_call(_IS_DUE, names[node]), node)
                return ast.copy_location(ast.If(test, [node], []), node)
            return node if isinstance(node, Definition | ast.expr) else self.generic_visit(node)

    Conditions().visit(copy.tree)
    return copy.tree


def _call(function: str, arguments: list[str]) -> ast.expr:
    return ast.Call(ast.Name(function, ast.Load()), [ast.Constant(text) for text in arguments], [])


def _placed(expression: ast.expr, at: ast.AST) -> ast.expr:
    for node in ast.walk(expression):
        ast.copy_location(node, at)
    return expression
