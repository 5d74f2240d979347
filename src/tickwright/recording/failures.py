"""Errors of background work as data. Rebuilding one imports no library and runs no library's constructor."""

from __future__ import annotations

import builtins
import contextlib
import sys
from typing import Any

from tickwright.crossing.data import decode, encode
from tickwright.crossing.names import DataError, Names, NotDataError
from tickwright.recording.model import Failure

_BUILT_IN_PARTS = ("errno", "strerror", "filename", "filename2", "name", "path", "code")


def describe_failure(job: int, error: BaseException, names: Names) -> tuple[Failure, list[str]]:
    """Return an error as data, and the names of its parts that are not data and were kept as text."""
    lost: list[str] = []

    def kept(name: str, value: object) -> object:
        try:
            encode(value, names)
        except NotDataError:
            lost.append(name)
            return str(value)
        return value

    held = {name: value for name, value in vars(error).items() if not name.startswith("_")}
    base = _built_in_base(type(error))
    for name in _BUILT_IN_PARTS:
        if hasattr(base, name) and (value := getattr(error, name, None)) is not None:
            held[name] = value
    args = tuple(kept("args", value) for value in error.args)
    data = encode((args, {name: kept(name, value) for name, value in held.items()}), names)
    kinds = [f"{k.__module__}:{k.__qualname__}" for k in type(error).__mro__ if issubclass(k, BaseException)]
    return Failure(job, kinds, data), lost


def rebuild_failure(failure: Failure, names: Names) -> BaseException:
    """Return the error, as the nearest of its classes that is the game's own or is loaded already."""
    parts = decode(failure.data, names)
    if type(parts) is not tuple or [type(part) for part in parts] != [tuple, dict]:
        raise DataError("the data is damaged: it is not that of an error")
    args, held = parts
    for kind in filter(None, (_find(name, names) for name in failure.kinds)):
        base = _built_in_base(kind)
        with contextlib.suppress(Exception):
            error: BaseException = kind(*args) if kind is base else base.__new__(kind, *args)
            BaseException.__init__(error, *args)
            for name, value in held.items():
                if name in _BUILT_IN_PARTS and hasattr(base, name):
                    getattr(base, name).__set__(error, value)
                elif not name.startswith("_"):
                    vars(error)[name] = value
            return error
    return RuntimeError(*args)


def _built_in_base(kind: type) -> Any:
    return next(
        base for base in kind.__mro__ if vars(builtins).get(base.__name__) is base and base is not object
    )


def _find(name: str, names: Names) -> type[BaseException] | None:
    module, _, path = name.partition(":")
    kind = getattr(sys.modules.get(module), "__dict__", {}).get(path)
    if kind is None:
        with contextlib.suppress(DataError):
            kind = names.find(name)
    return kind if isinstance(kind, type) and issubclass(kind, BaseException) else None
