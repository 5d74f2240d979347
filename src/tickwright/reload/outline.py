"""What a module's source says, without running it."""

from __future__ import annotations

import ast
from collections import Counter
from collections.abc import Iterator
from importlib.util import resolve_name

SET_UP_METHODS = ("__init__", "__post_init__", "on_create", "on_start")

Function = ast.FunctionDef | ast.AsyncFunctionDef
Definition = ast.FunctionDef | ast.AsyncFunctionDef | ast.ClassDef
Assignment = ast.Assign | ast.AnnAssign

_PLAIN = (ast.Import, ast.ImportFrom, ast.Pass, ast.If, ast.Try)


class Block:
    """The top level of a module, or the body of a class."""

    def __init__(self, body: list[ast.stmt]) -> None:
        self.statements = list(_statements(body))
        counts = Counter(name for statement in self.statements for name in _bound(statement))
        self.names = frozenset(counts)
        self.assignments: dict[str, Assignment] = {}
        """For each name that is bound just once, by a plain assignment: that statement."""
        for statement in self.statements:
            if isinstance(statement, Assignment) and statement.value and _only_binds(statement):
                names = list(_bound(statement))
                if all(counts[name] == 1 for name in names):
                    self.assignments.update(dict.fromkeys(names, statement))

    def assigns_alike(self, other: Block, name: str) -> bool:
        """Tell whether both give a name its value with the same words."""
        ours, theirs = self.assignments.get(name), other.assignments.get(name)
        return ours is not None and theirs is not None and ast.dump(ours) == ast.dump(theirs)


class ModuleOutline:
    """One version of a module. Bad source raises `SyntaxError`."""

    def __init__(self, source: bytes, file: str, package: str) -> None:
        self.source = source
        self.file = file
        try:
            self.tree = ast.parse(source, file)
        except (SyntaxError, ValueError) as error:
            if getattr(error, "filename", None):
                raise
            raise SyntaxError(str(error), (file, 1, 1, "")) from None
        self.top = Block(self.tree.body)
        self.classes: dict[str, Block] = dict(_classes(self.top, ""))
        self.imports = list(dict.fromkeys(_imports(self.top, package)))
        """Every module that its top level may import, with the packages above each."""

    def built_names(self) -> set[str]:
        """Return the names that loops, calls and decorators at the top level may fill as it runs."""
        functions = {s.name: s for s in self.top.statements if isinstance(s, Function)}
        waiting: list[ast.AST] = []
        for statement in self.top.statements:
            if isinstance(statement, Definition):
                waiting += statement.decorator_list
            elif not isinstance(statement, _PLAIN) and not _only_binds(statement):
                waiting.append(statement)
        names: set[str] = set()
        while waiting:
            for name in names_in(waiting.pop()) - names:
                names.add(name)
                if name in functions:
                    waiting.append(functions[name])
        return names

    def set_up(self, qualname: str) -> Iterator[tuple[Function, str, Assignment]]:
        """Yield each `self.name = ...` with which a class sets an object up: method, name and statement."""
        scope = self.classes.get(qualname)
        methods = {s.name: s for s in scope.statements if isinstance(s, Function)} if scope else {}
        for method in (methods[name] for name in SET_UP_METHODS if name in methods):
            for statement in method.body:
                if isinstance(statement, Assignment) and statement.value:
                    for leaf in _leaves(statement):
                        if isinstance(leaf, ast.Attribute) and getattr(leaf.value, "id", "") == "self":
                            yield method, leaf.attr, statement


def names_in(node: ast.AST) -> set[str]:
    """Return every name and attribute that a piece of code mentions."""
    return {
        part.id if isinstance(part, ast.Name) else part.attr
        for part in ast.walk(node)
        if isinstance(part, ast.Name | ast.Attribute)
    }


def _statements(body: list[ast.stmt]) -> Iterator[ast.stmt]:
    """Yield the statements that run on import, going into `if` and `try`."""
    for statement in body:
        if isinstance(statement, ast.If) and "__name__" in names_in(statement.test):
            continue
        yield statement
        if isinstance(statement, ast.If):
            yield from _statements(statement.body + statement.orelse)
        elif isinstance(statement, ast.Try):
            handled = [line for handler in statement.handlers for line in handler.body]
            yield from _statements(statement.body + handled + statement.orelse + statement.finalbody)


def _leaves(statement: Assignment | ast.AugAssign) -> Iterator[ast.expr]:
    waiting = list(statement.targets) if isinstance(statement, ast.Assign) else [statement.target]
    while waiting:
        target = waiting.pop(0)
        if isinstance(target, ast.Tuple | ast.List):
            waiting += target.elts
        else:
            yield target.value if isinstance(target, ast.Starred) else target


def _only_binds(statement: ast.stmt) -> bool:
    return isinstance(statement, Assignment) and all(isinstance(t, ast.Name) for t in _leaves(statement))


def _bound(statement: ast.stmt) -> Iterator[str]:
    if isinstance(statement, Definition):
        yield statement.name
    elif isinstance(statement, ast.Import | ast.ImportFrom):
        yield from (alias.asname or alias.name.partition(".")[0] for alias in statement.names)
    elif isinstance(statement, Assignment | ast.AugAssign) and statement.value:
        yield from (leaf.id for leaf in _leaves(statement) if isinstance(leaf, ast.Name))


def _classes(scope: Block, prefix: str) -> Iterator[tuple[str, Block]]:
    for statement in scope.statements:
        if isinstance(statement, ast.ClassDef):
            inner = Block(statement.body)
            yield prefix + statement.name, inner
            yield from _classes(inner, f"{prefix}{statement.name}.")


def _imports(scope: Block, package: str) -> Iterator[str]:
    for statement in scope.statements:
        if isinstance(statement, ast.Import):
            dotted = [alias.name for alias in statement.names]
        elif isinstance(statement, ast.ImportFrom):
            try:
                base = resolve_name("." * statement.level + (statement.module or ""), package)
            except ImportError:
                continue
            dotted = [f"{base}.{alias.name}" for alias in statement.names]
        else:
            continue
        for parts in (name.split(".") for name in dotted):
            yield from (".".join(parts[:length]) for length in range(1, len(parts) + 1))
