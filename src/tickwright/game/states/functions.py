"""The game's lambdas and inner functions in data. Data says which one is meant, and never holds code."""

from __future__ import annotations

import inspect
import linecache
import zlib
from collections.abc import Iterator
from types import CellType, CodeType, FunctionType
from typing import Any

_DEPTH = 4
"""How far into a module's classes, tables and decorators its functions are looked for."""


def mark_of(code: CodeType) -> int:
    """Digest what a function mentions, which edits elsewhere and other versions of Python leave alone."""
    texts = sorted(each for each in code.co_consts if isinstance(each, str))
    names = (code.co_varnames[: code.co_argcount], sorted(code.co_names), sorted(code.co_freevars), texts)
    return zlib.crc32(ascii(names).encode())


class InnerFunctions:
    """The code of one module's lambdas and inner functions, by qualified name, in the order of the file."""

    def __init__(self, namespace: dict[str, Any]) -> None:
        self._namespace = namespace
        self._seen: set[int] = set()
        self._by_name = _by_name([f.__code__ for f in self._functions_in(namespace, _DEPTH)])

    def namesakes(self, name: str) -> list[CodeType]:
        """Those that a module's own statements make are found by compiling its file, without running it."""
        if name not in self._by_name or "<locals>" not in name:
            file = self._namespace.get("__file__", "")
            source = "".join(linecache.getlines(file, self._namespace))
            self._by_name[name] = _by_name([compile(source, file, "exec", dont_inherit=True)]).get(
                name, self._by_name.get(name, [])
            )
        return self._by_name[name]

    def place_of(self, code: CodeType) -> list[int] | None:
        """Return a function's place among its namesakes, how many they are, and its mark."""
        codes = self.namesakes(plain_name(code))
        alike = [
            at
            for at, each in enumerate(codes)
            if _start(each) == _start(code) and mark_of(each) == mark_of(code)
        ]
        return [alike[0], len(codes), mark_of(code)] if alike else None

    def find(self, name: str, place: int, count: int, mark: int) -> CodeType | None:
        """Return the code in the same place if the namesakes are as many, unless it has clearly moved."""
        codes = self.namesakes(name)
        alike = [each for each in codes if mark_of(each) == mark]
        if len(codes) == count and 0 <= place < count and (not alike or mark_of(codes[place]) == mark):
            return codes[place]
        return alike[0] if len(alike) == 1 else None

    def make(self, code: CodeType, held: dict[str, Any]) -> FunctionType:
        """Make a function from what it held: the cells of its variables, and its defaults."""
        cells = tuple(held.get(name) for name in code.co_freevars)
        for name, cell in zip(code.co_freevars, cells, strict=True):
            if not isinstance(cell, CellType):
                raise ValueError(f"{code.co_qualname} now uses the variable {name!r}, which was not saved")
        arguments, keywords = code.co_varnames[: code.co_argcount], code.co_varnames[code.co_argcount :]
        defaults = tuple(held[name] for name in arguments if name in held)
        function = FunctionType(code, self._namespace, None, defaults or None, cells)  # type: ignore[arg-type]
        function.__kwdefaults__ = {
            name: held[name] for name in keywords[: code.co_kwonlyargcount] if name in held
        }
        return function

    def _functions_in(self, value: Any, depth: int) -> Iterator[FunctionType]:
        if not depth or id(value) in self._seen:
            return
        self._seen.add(id(value))
        inner: list[Any] = []
        if isinstance(value, FunctionType):
            if value.__globals__ is self._namespace:
                yield value
            inner = [vars(value).get("__wrapped__")]
        elif isinstance(value, dict):
            inner = list(value.values())
        elif isinstance(value, type):
            inner = list(vars(value).values()) if value.__module__ == self._namespace["__name__"] else []
        elif isinstance(value, property):
            inner = [value.fget, value.fset]
        elif inspect.ismethoddescriptor(value) or hasattr(type(value), "cache_clear"):
            inner = [getattr(value, "__wrapped__", None), getattr(value, "func", None)]
        for item in inner:
            yield from self._functions_in(item, depth - (not isinstance(value, FunctionType)))


def _start(code: CodeType) -> tuple[int, ...]:
    """Return where a function's body begins, which tells apart two lambdas on one line."""
    places = [(line, column) for line, _, column, _ in code.co_positions() if line and column]
    return min(places, default=(code.co_firstlineno, 0))


def _by_name(codes: list[CodeType]) -> dict[str, list[CodeType]]:
    for code in codes:  # grows by the functions inside
        codes += [each for each in code.co_consts if isinstance(each, CodeType)]
    found: dict[str, dict[tuple[int, ...], CodeType]] = {}
    for code in codes:
        if "<" in code.co_qualname and not code.co_name.endswith(("comp>", "expr>", "module>")):
            found.setdefault(plain_name(code), {}).setdefault(_start(code), code)
    return {name: [alike[start] for start in sorted(alike)] for name, alike in found.items()}


def plain_name(code: CodeType) -> str:
    """Return a qualified name without comprehensions, which only some versions of Python count."""
    return ".".join(part for part in code.co_qualname.split(".") if not part.endswith(("comp>", "expr>")))
