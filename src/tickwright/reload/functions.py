"""Gives functions new code in place, so that every timer, handler and import that holds one runs it."""

from __future__ import annotations

import sys
from collections.abc import Callable, Iterator
from functools import cached_property
from types import CellType, CodeType, FunctionType
from typing import Any

# From Python 3.14, reading `__annotations__` evaluates them, which fails for a name imported only for typing.
_ANNOTATIONS = "__annotate__" if sys.version_info >= (3, 14) else "__annotations__"
_ATTRIBUTES = ("__code__", "__defaults__", "__kwdefaults__", _ANNOTATIONS, "__doc__")
_MISSING: Any = object()


class FunctionPatcher:
    """Patches functions, and notes in `undo` how to take each change back."""

    def __init__(self, undo: list[Callable[[], object]]) -> None:
        self.edited: set[FunctionType] = set()
        """Those that now do something else, as opposed to having moved in their file."""
        self.inner_code: dict[int, tuple[CodeType, CodeType]] = {}
        """The old and the new code of lambdas and nested functions, by the id of the old."""
        self.unpaired: list[CodeType] = []
        """The old code of lambdas and nested functions for which no new code was found."""
        self._undo = undo
        self._seen: dict[FunctionType, FunctionType] = {}

    def merge(self, old: Any, new: Any) -> Any:
        """Make `old` behave as `new` if both are the same function, and return the one to use from now on."""
        if old is new or type(old) is not type(new):
            return new
        if isinstance(new, FunctionType):
            return self._patch(old, new) if _is_same(old, new) else new
        if isinstance(new, staticmethod | classmethod):
            return type(new)(self.merge(old.__func__, new.__func__))
        is_cached = hasattr(type(new), "cache_clear") and hasattr(new, "__wrapped__")
        if is_cached and self.merge(old.__wrapped__, new.__wrapped__) is old.__wrapped__:
            old.cache_clear()
            return old
        return new

    def _patch(self, old: FunctionType, new: FunctionType) -> FunctionType:
        if old in self._seen:
            return self._seen[old]
        self._seen[old] = old
        before, after = old.__code__, new.__code__
        self._pair_inner(before, after)
        if before.co_freevars != after.co_freevars:
            # A function's cells are fixed for life, and a first use of super() needs one more.
            self._set(old, "__code__", _forwarding_code(before))
            self._set(old, "__kwdefaults__", {"_target": new})
            self.edited.add(new)
            self._seen[old] = new
            return new
        defaults = [(f.__defaults__, f.__kwdefaults__) for f in (old, new)]
        if _meaning(before) != _meaning(after) or not is_alike(*defaults):
            self.edited.add(old)
        for ours, theirs in zip(old.__closure__ or (), new.__closure__ or (), strict=True):
            if (value := contents(theirs)) is not _MISSING and contents(ours) is not _MISSING:
                self._set(ours, "cell_contents", self.merge(ours.cell_contents, value))
        for name in _ATTRIBUTES:
            self._set(old, name, getattr(new, name))
        marks = {name: value for name, value in vars(old).items() if name != "_tickwright_command"}
        self._set(old, "__dict__", marks | {k: self.merge(marks.get(k), v) for k, v in vars(new).items()})
        return old

    def _pair_inner(self, before: CodeType, after: CodeType) -> None:
        """Match the functions inside two versions of one, where signature, body and order leave no doubt."""
        news = _by_signature(after)
        for signature, olds in _by_signature(before).items():
            for old, new in _paired(olds, news.get(signature, [])):
                if new is None:
                    self.unpaired.append(old)
                else:
                    self.inner_code[id(old)] = (old, new)
                    self._pair_inner(old, new)

    def _set(self, target: object, name: str, value: object) -> None:
        previous = getattr(target, name)
        if previous is not value:
            setattr(target, name, value)
            self._undo.append(lambda: setattr(target, name, previous))


def is_alike(old: object, new: object) -> bool:
    """Tell whether two values are surely equal, whatever their `==` returns or raises."""
    try:
        return old is new or (type(old) is type(new) and (old == new) is True)
    except Exception:
        return False


def contents(cell: CellType) -> Any:
    """Return what a cell holds. An empty one gives an object that equals nothing else."""
    try:
        return cell.cell_contents
    except ValueError:
        return _MISSING


def functions_in(value: object, depth: int = 4) -> Iterator[FunctionType]:
    """Yield the plain functions of which a method, a property or a decorated function is made."""
    parts: list[object] = []
    if isinstance(value, FunctionType):
        yield value
        parts = [contents(cell) for cell in value.__closure__ or ()]
    elif isinstance(value, property):
        parts = [value.fget, value.fset, value.fdel]
    elif isinstance(value, cached_property):
        parts = [value.func]
    elif isinstance(value, staticmethod | classmethod) or hasattr(type(value), "cache_clear"):
        parts = [getattr(value, "__wrapped__", None)]
    for part in parts if depth else ():
        yield from functions_in(part, depth - 1)


def names_used(code: CodeType) -> set[str]:
    """Return the globals and attributes that code and the functions inside it mention."""
    return set(code.co_names).union(*(names_used(c) for c in code.co_consts if isinstance(c, CodeType)))


def _is_same(old: FunctionType, new: FunctionType) -> bool:
    return (old.__module__, old.__qualname__) == (new.__module__, new.__qualname__) and (
        old.__globals__ is new.__globals__
    )


def _meaning(code: CodeType) -> tuple[object, ...]:
    constants = [_meaning(c) if isinstance(c, CodeType) else repr(c) for c in code.co_consts]
    return code.co_code, code.co_names, code.co_varnames, constants


def _by_signature(code: CodeType) -> dict[object, list[CodeType]]:
    groups: dict[object, list[CodeType]] = {}
    for inner in code.co_consts:
        if isinstance(inner, CodeType) and not inner.co_name.endswith(("comp>", "expr>")):
            shape = (inner.co_argcount, inner.co_kwonlyargcount, inner.co_flags)
            groups.setdefault((inner.co_name, inner.co_freevars, shape), []).append(inner)
    return groups


def _paired(olds: list[CodeType], news: list[CodeType]) -> Iterator[tuple[CodeType, CodeType | None]]:
    """Pair code with what is in its place, unless that is another's: it has moved, or some came or went."""
    was, now = ([repr(_meaning(code)) for code in group] for group in (olds, news))
    if len(was) == len(now) and all(
        old == new or new not in was or (old not in now and now.count(new) > 1)
        for old, new in zip(was, now, strict=True)
    ):
        yield from zip(olds, news, strict=True)
        return
    # Of the others, only those that are unchanged can be told for certain.
    for code, meaning in zip(olds, was, strict=True):
        yield code, news[now.index(meaning)] if meaning in now else None


def _forwarding_code(like: CodeType) -> CodeType:
    """Return code with as many cells as `like`, which calls its keyword argument `_target`."""
    cells = ", ".join(f"cell{number}" for number in range(len(like.co_freevars)))
    text = (
        f"def outer({cells}):\n"
        f"    def {like.co_name if like.co_name.isidentifier() else 'inner'}(*args, _target, **options):\n"
        "        return _target(*args, **options)\n"
        f"        ({cells})\n"
    )
    code = compile(text, "<reloaded>", "exec")
    for _level in ("outer", "inner"):
        code = next(inner for inner in code.co_consts if isinstance(inner, CodeType))
    return code
