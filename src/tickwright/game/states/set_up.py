"""Gives restored objects the attributes that a newer version of their class sets up."""

from __future__ import annotations

import ast
import inspect
import textwrap
from collections.abc import Callable, Iterator
from typing import Any

from tickwright.core.faults import Faults
from tickwright.scripts.systems import has_set_up
from tickwright.state.layout import Layout
from tickwright.state.patches import SET_UP_METHODS, Outline, outline_of, own_bases
from tickwright.state.snapshot import Snapshot


def set_up_new_attributes(snapshot: Snapshot, outlines: dict[type, Outline], faults: Faults) -> None:
    """Run each new `self.name = ...` of `__init__`, `on_create` and the like for the objects that lack it."""
    for keeper, objects, _copies in snapshot.groups if outlines else ():
        if isinstance(keeper, Layout) and keeper.kind in outlines:
            new = set(outline_of(keeper.kind).set_up).difference(outlines[keeper.kind].set_up)
            for method, name, line in _lines_of(keeper.kind, new) if new else ():
                for each in objects:
                    if name not in getattr(each, "__dict__", (name,)) and has_set_up(each, method):
                        faults.call(_run, line, each, name, owner=type(each).__name__)


def _run(line: Callable[[Any], None], holder: object, name: str) -> None:
    """One statement may assign older attributes too, which keep what was saved."""
    before = dict(vars(holder))
    line(holder)
    vars(holder).update(before)


def _lines_of(kind: type, names: set[str]) -> Iterator[tuple[str, str, Callable[[Any], None]]]:
    for base in reversed(own_bases(kind)):
        for method in SET_UP_METHODS:
            function = vars(base).get(method)
            try:
                source = textwrap.dedent(inspect.getsource(function))  # type: ignore[arg-type]
            except (OSError, TypeError):
                continue
            definition: Any = ast.parse(source).body[0]
            ast.increment_lineno(definition, function.__code__.co_firstlineno - 1)  # type: ignore[union-attr]
            for statement in definition.body:
                if isinstance(statement, ast.Assign | ast.AnnAssign):
                    stored = (n for n in ast.walk(statement) if isinstance(n, ast.Attribute))
                    for name in names.intersection(n.attr for n in stored if isinstance(n.ctx, ast.Store)):
                        yield method, name, _as_function(function, definition, statement)


def _as_function(function: Any, definition: ast.FunctionDef, statement: ast.stmt) -> Callable[[Any], None]:
    """The method's arguments are gone, so their defaults stand in."""
    module: Any = ast.parse(f"def {definition.name}({definition.args.args[0].arg}): pass")
    module.body[0].body = [statement]
    parameters = inspect.signature(function).parameters.values()
    space = function.__globals__ | {
        each.name: each.default for each in parameters if each.default is not each.empty
    }
    exec(compile(module, function.__code__.co_filename, "exec"), space)
    line: Callable[[Any], None] = space[definition.name]
    return line
