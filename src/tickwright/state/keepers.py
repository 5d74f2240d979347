"""How each kind of container is copied, and written back in place.

A state refers to the game's own objects, and has a shallow copy of each. Writing those back keeps every
shared reference and cycle as it was. A keeper takes all objects of one class at once, at the speed of C.
"""

from __future__ import annotations

import array
import dataclasses
from collections import OrderedDict, defaultdict, deque
from collections.abc import Callable, Iterable, Iterator
from functools import partial
from itertools import chain, compress, repeat
from operator import attrgetter
from random import Random
from types import BuiltinMethodType, CellType, FunctionType, MappingProxyType, MethodType, ModuleType
from typing import Any

import numpy as np
from numpy.typing import NDArray

from tickwright.core.faults import is_game_code

_ALL = slice(None)
dict_of: Callable[[Any], dict[str, Any]] = vars


def run_all(calls: Iterable[object]) -> None:
    """Make the calls of a `map`."""
    deque(calls, 0)


class Keeper:
    """The base keeps a value that cannot change, and looks into it."""

    def read(self, objects: list[Any]) -> list[Any]:
        """Return a copy of what each object holds."""
        return objects

    def inside(self, copies: list[Any]) -> Iterable[object]:
        """Return the values in the copies, which must be kept in their turn."""
        return chain.from_iterable(copies)

    def write(self, objects: list[Any], copies: list[Any]) -> None:
        """Give the objects what they held. The copies stay as they are."""

    def labelled(self, copy: Any) -> Iterable[tuple[object, object]]:
        """Return the values in one copy, each after its index or key."""
        return enumerate(self.inside([copy]))


class Parts(Keeper):
    """Keeps a value that cannot change, by the parts that a function finds in it."""

    def __init__(self, parts: Callable[[Any], Iterable[object]]) -> None:
        self._parts = parts

    def read(self, objects: list[Any]) -> list[Any]:
        return [tuple(self._parts(each)) for each in objects]

    def labelled(self, copy: Any) -> Iterable[tuple[object, object]]:
        return zip(repeat(None), copy)


class Refilled(Keeper):
    """Keeps a container that is emptied and filled again."""

    def __init__(self, copy: Callable[..., Any], clear: Callable[..., None], fill: Callable[..., None]):
        self._copy, self._clear, self._fill = copy, clear, fill

    def read(self, objects: list[Any]) -> list[Any]:
        return list(map(self._copy, objects))

    def write(self, objects: list[Any], copies: list[Any]) -> None:
        run_all(map(self._clear, objects))
        run_all(map(self._fill, objects, copies))


class Mappings(Refilled):
    def inside(self, copies: list[Any]) -> Iterable[object]:
        return chain(chain.from_iterable(copies), chain.from_iterable(map(dict.values, copies)))

    def labelled(self, copy: Any) -> Iterable[tuple[object, object]]:
        return chain(copy.items(), zip(repeat(None), copy))


class Opaque(Keeper):
    """Keeps an object whose state holds no other objects."""

    def __init__(self, read: Callable[[Any], Any], write: Callable[[Any, Any], object]) -> None:
        self._read, self._write = read, write

    def read(self, objects: list[Any]) -> list[Any]:
        return list(map(self._read, objects))

    def inside(self, copies: list[Any]) -> Iterable[object]:
        return ()

    def write(self, objects: list[Any], copies: list[Any]) -> None:
        run_all(map(self._write, objects, copies))


class Arrays(Keeper):
    """A read-only array is not copied. A copy is a pair: the values, and the array that it is a view of."""

    def read(self, objects: list[Any]) -> list[Any]:
        return [(each.copy(), base_of(each)) if each.flags.writeable else (each, None) for each in objects]

    def inside(self, copies: list[Any]) -> Iterator[object]:
        for copy in copies:
            yield from (value for _, value in self.labelled(copy))

    def write(self, objects: list[Any], copies: list[Any]) -> None:
        for each, (values, _base) in zip(objects, copies, strict=True):
            if each is not values and each.flags.writeable:
                if each.shape != values.shape:
                    each.resize(values.shape, refcheck=False)
                np.copyto(each, values)

    def labelled(self, copy: Any) -> Iterator[tuple[object, object]]:
        values, base = copy
        if base is not None:
            yield None, base
        elif values.dtype == object:
            flat = values.reshape(-1)
            yield from zip(starts := run_starts(flat).tolist(), flat[starts].tolist(), strict=True)


def base_of(view: NDArray[Any]) -> NDArray[Any] | None:
    """Return the array of numbers whose memory a view shares, if it does."""
    base = view.base
    is_whole = type(base) is np.ndarray and base.flags.c_contiguous and base.flags.writeable
    return base if is_whole and not view.dtype.hasobject else None


def run_starts(objects: NDArray[Any]) -> NDArray[np.intp]:
    """Return each index of an array of objects at which another object begins."""
    addresses = np.frombuffer(objects.tobytes(), np.uintp)
    is_start = np.ones(len(addresses), np.bool_)
    np.not_equal(addresses[1:], addresses[:-1], out=is_start[1:])
    return is_start.nonzero()[0]


class Variables(Keeper):
    """Keeps the variables that inner functions share. A copy is empty if its variable has no value."""

    def read(self, objects: list[Any]) -> list[Any]:
        return [() if cell == _UNSET else (cell.cell_contents,) for cell in objects]

    def write(self, objects: list[Any], copies: list[Any]) -> None:
        for cell, copy in zip(objects, copies, strict=True):
            if copy:
                cell.cell_contents = copy[0]

    def labelled(self, copy: Any) -> Iterable[tuple[object, object]]:
        return zip(repeat(None), copy)


_UNSET = CellType()


class Functions(Mappings):
    """Keeps what the game's lambdas and inner functions hold, by name. Other functions hold no state."""

    def __init__(self) -> None:
        super().__init__(_held_by, _nothing, _nothing)


def is_inner(function: FunctionType) -> bool:
    """Tell whether a function was made by a `lambda` or an inner `def`, and stands for no named one."""
    return "<" in function.__qualname__ and "<" in function.__code__.co_qualname


def _held_by(function: FunctionType) -> dict[str, object]:
    code = function.__code__
    if not is_inner(function) or not (is_game_code(code.co_filename) or code.co_filename[0] == "<"):
        return {}
    defaults = zip(
        code.co_varnames[: code.co_argcount][::-1], (function.__defaults__ or ())[::-1], strict=False
    )
    variables = zip(code.co_freevars, function.__closure__ or (), strict=True)
    return {**dict(variables), **dict(defaults), **(function.__kwdefaults__ or {})}


def _nothing(*_arguments: object) -> None:
    pass


def fields_of(value: Any) -> dict[str, Any]:
    """Return the arguments that make a NamedTuple, a dataclass or a msgspec Struct again."""
    if dataclasses.is_dataclass(value):
        return {each.name: getattr(value, each.name) for each in dataclasses.fields(value) if each.init}
    names = value._fields if hasattr(value, "_fields") else value.__struct_fields__
    return {name: getattr(value, name) for name in names}


def _set_state(generator: Any, state: object) -> None:
    getattr(generator, "bit_generator", generator).state = state


def _owner_of(method: BuiltinMethodType) -> Iterable[object]:
    return () if isinstance(method.__self__, ModuleType) else (method.__self__,)


FIXED = Keeper()
LISTS = Refilled(list.copy, list.clear, list.extend)
DEQUES = Refilled(lambda each: list(deque.__iter__(each)), deque.clear, deque.extend)
SETS = Refilled(lambda each: list(set.__iter__(each)), set.clear, set.update)
DICTS = Mappings(dict.copy, dict.clear, dict.update)
ORDERED_DICTS = Mappings(lambda each: dict(OrderedDict.items(each)), OrderedDict.clear, OrderedDict.update)
FACTORIES = Parts(lambda each: (each.default_factory,))
PROXIES = Mappings(dict, _nothing, _nothing)
RECORDS = Mappings(fields_of, _nothing, _nothing)
BUFFERS = Opaque(lambda each: each[:], lambda each, copy: each.__setitem__(_ALL, copy))
ARRAYS = Arrays()
RANDOMS = Opaque(Random.getstate, Random.setstate)
GENERATORS = Opaque(lambda each: getattr(each, "bit_generator", each).state, _set_state)
RANDOM_STATES = Opaque(
    partial(np.random.RandomState.get_state, legacy=False), np.random.RandomState.set_state
)
VARIABLES = Variables()
FUNCTIONS = Functions()
METHODS = Parts(attrgetter("__self__", "__func__"))
BUILT_IN_METHODS = Parts(_owner_of)
PARTIALS = Parts(lambda each: (each.func, *each.args, *each.keywords.values()))

BASES: dict[type, tuple[Keeper, ...]] = {
    tuple: (FIXED,),
    frozenset: (FIXED,),
    list: (LISTS,),
    deque: (DEQUES,),
    set: (SETS,),
    dict: (DICTS,),
    OrderedDict: (ORDERED_DICTS,),
    defaultdict: (DICTS, FACTORIES),
    Random: (RANDOMS,),
}
"""The keepers of the classes that a game's own may derive from."""

EXACT: dict[type, tuple[Keeper, ...]] = BASES | {
    MappingProxyType: (PROXIES,),
    bytearray: (BUFFERS,),
    array.array: (BUFFERS,),
    np.ndarray: (ARRAYS,),
    np.random.Generator: (GENERATORS,),
    np.random.RandomState: (RANDOM_STATES,),
    CellType: (VARIABLES,),
    FunctionType: (FUNCTIONS,),
    MethodType: (METHODS,),
    BuiltinMethodType: (BUILT_IN_METHODS,),
    partial: (PARTIALS,),
}


def picked(values: Iterable[Any], keys: Iterable[Any], test: Callable[[Any], object]) -> list[Any]:
    """Return the values whose keys pass a test."""
    return list(compress(values, map(test, keys)))
