"""Turns a snapshot into data. It reads only the snapshot and what never changes, so any thread may run it."""

from __future__ import annotations

import array
import enum
import sys
from collections import defaultdict
from collections.abc import Callable
from functools import cache, cached_property
from itertools import chain
from pathlib import Path, PurePath
from types import BuiltinMethodType, FunctionType, MethodType
from typing import Any

import numpy as np

from tickwright.assets.cache import Cache
from tickwright.audio import Bus
from tickwright.core.faults import name_of
from tickwright.game.scene import Scene
from tickwright.game.states import names
from tickwright.game.states.arrays import dtype_as_data, packed
from tickwright.game.states.classes import BATCH_ARRAYS, TASKS, Classes, is_record, part_name
from tickwright.game.states.functions import InnerFunctions, plain_name
from tickwright.game.states.pictures import ASSETS, AssetWriter
from tickwright.game.states.scalars import SCALARS, float_as_data, int_as_data
from tickwright.input import Gamepad
from tickwright.state import keepers
from tickwright.state.declaration import is_engine_class
from tickwright.state.keepers import Keeper
from tickwright.state.kept import InMemory, Plain
from tickwright.state.layout import Layout
from tickwright.state.snapshot import Snapshot, Timeless, Unkeepable
from tickwright.translation.translator import Translated, request_of
from tickwright.world.entity import Entity, world_of
from tickwright.world.kept import Table

Node = dict[str, Any]
_AS_THEY_ARE = (type(None), bool, str)
_SHORT_TUPLE = 8
_DOUBTFUL = (keepers.FUNCTIONS, keepers.METHODS, keepers.BUILT_IN_METHODS)
_NAMES = {
    keepers.PROXIES: "mapping",
    keepers.VARIABLES: "variable",
    TASKS: "Task",
    BATCH_ARRAYS: "batch array",
}
_WRAP_IT = "Wrap it in one of the game's own functions or methods"


class Writer:
    """Each object is one node, and values refer to it by its number. Raises `Unkeepable`."""

    def __init__(self, snapshot: Snapshot, classes: Classes, cache_of_assets: Cache, outside: list[object]):
        self._snapshot, self._classes, self._folder = snapshot, classes, cache_of_assets.folder
        self._outside = {id(service) for service in outside}
        self._assets = AssetWriter(cache_of_assets, self.value)
        self._numbers: dict[int, int] = {}
        self._objects: list[object] = []
        self._named: dict[str, type] = {}
        self._inner: dict[int, InnerFunctions] = {}
        self._way: Callable[[type], Callable[[Any], Any]] = cache(self._way_for)

    def data(self) -> dict[str, Any]:
        self._refer(self._snapshot.groups[0].objects[0])
        nodes = [self._node(each) for each in self._objects]  # which grows meanwhile
        outlines = {name: self._classes.outlines.get(kind) for name, kind in self._named.items()}
        classes = {
            name: {
                "version": outline.version,
                "fields": list(outline.fields),
                "defaults": {field: self.value(value) for field, value in outline.defaults.items()},
                "set up": list(outline.set_up),
            }
            for name, outline in outlines.items()
            if outline
        }
        return {"classes": classes, "objects": nodes}

    def check(self) -> None:
        """Raise for what `data` would, by looking only at the few values that could be the cause."""
        for value in self._snapshot.rare:
            self.value(value)
        groups = self._snapshot.groups
        of_methods = {
            id(copy[1]) for group in groups if group.keeper is keepers.METHODS for copy in group.copies
        }
        for keeper, objects, copies in groups:
            if keeper in _DOUBTFUL:
                for each, copy in zip(objects, copies, strict=True):
                    if id(each) not in of_methods and self.value(each)[0] == "@":
                        self._function(each, copy)
            elif isinstance(keeper, Layout) or is_record(type(objects[0])):
                self._name(objects[0], type(objects[0]))

    def value(self, value: Any) -> Any:
        kind = type(value)
        return value if kind in _AS_THEY_ARE else self._way(kind)(value)

    def _values(self, values: Any) -> list[Any]:
        return list(map(self.value, values))

    def _way_for(self, kind: type) -> Callable[[Any], Any]:
        ways: dict[type, Callable[[Any], Any]] = {
            int: int_as_data,
            float: float_as_data,
            tuple: self._tuple,
            Plain: self._tuple,
            FunctionType: self._named_function,
            MethodType: self._method,
            BuiltinMethodType: self._method,
            Translated: lambda text: ["translated", *self._values(request_of(text))],
            Bus: lambda bus: ["Bus", bus.name],
            Gamepad: lambda pad: ["Gamepad", pad.number],
        }
        if kind in ways:
            return ways[kind]
        if issubclass(kind, InMemory | Timeless) or kind.__name__ == "ViewSubscription":
            return lambda _value: None
        if name := part_name(kind):
            return lambda _part: ["game", name]
        if issubclass(kind, type):
            return self._class
        if issubclass(kind, enum.Enum):
            return self._member
        if issubclass(kind, PurePath):
            return self._path
        scalar = next((each for each in SCALARS if issubclass(kind, each.kind)), None)
        if scalar and not self._classes.is_own(kind) and not issubclass(kind, np.void | np.object_):
            return lambda value: [scalar.tag, *self._values(scalar.parts(value))]
        return self._refer if kind in (object, Entity, Scene, *ASSETS.values()) else self._object

    def _refer(self, value: object) -> list[Any]:
        if id(value) not in self._numbers:
            self._numbers[id(value)] = len(self._objects)
            self._objects.append(value)
        return ["@", self._numbers[id(value)]]

    def _object(self, value: object) -> Any:
        kind = type(value)
        if id(value) in self._outside:
            return ["service", f"{kind.__module__}:{kind.__qualname__}"]
        if self._classes.keepers_of(kind):
            is_held = is_record(kind) or id(value) in self._copies  # what is of a removed scene is not
            return self._refer(value) if is_held else None
        if hasattr(kind, "declared_state"):
            return ["out"]
        if hasattr(kind, "cache_clear"):
            return self._named_function(value)
        raise Unkeepable(value, f"is a {kind.__name__}, which memory can keep and data cannot")

    def _tuple(self, value: tuple[Any, ...]) -> list[Any]:
        if len(value) > _SHORT_TUPLE or tuple in map(type, value):
            return self._refer(value)
        return ["tuple", *self._values(value)]

    def _class(self, kind: type) -> list[Any]:
        if is_engine_class(kind) and not names.can_be_value(kind):
            raise Unkeepable(kind, f"is the engine's class {kind.__name__}, which a save may not name")
        if not is_engine_class(kind) and self._classes.is_own(kind):
            self._classes.layout_of(kind)
        return ["class", self._name(kind, kind)]

    def _member(self, member: enum.Enum) -> list[Any]:
        key = member.value if isinstance(member, enum.Flag) else member.name
        return ["member", self._name(member, type(member)), self.value(key)]

    def _path(self, path: PurePath) -> list[Any]:
        if path.is_absolute() and path.is_relative_to(self._folder):
            return ["game path", path.relative_to(self._folder).as_posix()]
        return ["path" if isinstance(path, Path) else "pure path", path.as_posix()]

    def _name(self, value: object, kind: type) -> str:
        name = names.name_of_class(kind, self._classes)
        if name is None:
            raise Unkeepable(value, f"names {kind.__module__}.{kind.__name__}, which is not the game's own")
        if self._named.setdefault(name, kind) is not kind:
            raise Unkeepable(value, f"is of one of several classes that are all called {name}")
        return name

    def _named_function(self, function: Any) -> list[Any]:
        for name, known in names.engine_functions().items():
            if known is function:
                return ["function", name]
        namespace = getattr(function, "__wrapped__", function).__globals__
        if not self._classes.is_own_module(namespace["__name__"]):
            raise Unkeepable(function, f"is {name_of(function)}, which is not the game's own. {_WRAP_IT}")
        if names.follow(namespace, path := function.__qualname__) is function:
            return ["function", f"{namespace['__name__']}:{path}"]
        if type(function) is FunctionType and keepers.is_inner(function):
            return self._refer(function)
        raise Unkeepable(function, f"is {name_of(function)}, and that name does not lead to it")

    def _method(self, method: Any) -> list[Any]:
        owner, function = method.__self__, getattr(method, "__func__", None)
        for base in (owner if isinstance(owner, type) else type(owner)).__mro__:
            for name in (method.__name__, f"_{base.__name__.lstrip('_')}{method.__name__}"):
                if names.allows_method(owner, name, self._classes) and (
                    function is None or getattr(getattr(owner, name), "__func__", None) is function
                ):
                    return ["method", self.value(owner), name]
        if type(function) is not FunctionType or not self._classes.is_own_module(function.__module__):
            raise Unkeepable(method, f"is {name_of(method)}, which a save may not name. {_WRAP_IT}")
        return ["bound", self.value(function), self.value(owner)]

    @cached_property
    def _copies(self) -> dict[int, list[tuple[Keeper, Any]]]:
        found = defaultdict(list)
        for keeper, objects, copies in self._snapshot.groups:
            for each, copy in zip(objects, copies, strict=True):
                found[id(each)].append((keeper, copy))
        return dict(found)

    @cached_property
    def _living(self) -> set[Entity]:
        tables = [
            each for _, objects, _ in self._snapshot.groups if type(objects[0]) is Table for each in objects
        ]
        return set(chain.from_iterable(table.entities for table in tables))

    @cached_property
    def _globals(self) -> dict[int, str]:
        """The objects that the game's modules hold by name, which stay the same objects after a load."""
        kinds, of_looks = self._classes.outlines.copy(), {}
        if any(isinstance(group.objects[0], names.LOOKS) for group in self._snapshot.groups):
            of_looks = names.named_in_classes(kinds, self._classes, names.LOOKS)
            of_looks |= names.named_in_modules(sys.modules.copy(), self._classes, names.LOOKS)
        return of_looks | names.named_in_modules({kind.__module__ for kind in kinds}, self._classes)

    def _node(self, value: Any) -> Node:
        kind = type(value)
        if kind is Entity:
            name = {} if value in self._living else {"name": value.name}
            return {"class": "Entity", "scene": self.value(world_of(value).scene), "id": value.id} | name
        if kind in ASSETS.values():
            return {"class": kind.__name__} | self._assets.node(value)
        if kind is Scene and id(value) not in self._copies:
            return {"class": "removed scene", "name": value.name}
        if is_record(kind):
            fields = keepers.fields_of(value)
            node = {
                "class": self._name(value, kind),
                "fields": dict(zip(fields, self._values(fields.values()), strict=True)),
            }
        elif kind in (tuple, Plain):
            node = {"class": "tuple", "items": self._values(value)}
        else:
            node = {"class": "object"}
            for keeper, copy in self._copies.get(id(value), ()):
                node |= self._content(value, keeper, copy)
        if names.may_be_global(kind, self._classes) and id(value) in self._globals:
            node["global"] = self._globals[id(value)]
        return node

    def _content(self, value: Any, keeper: Keeper, copy: Any) -> Node:
        kind = type(value)
        if isinstance(keeper, Layout):
            return {"class": self._name(value, kind)} | self._attributes(value, keeper, copy)
        if keeper is keepers.FUNCTIONS:
            return self._function(value, copy)
        if keeper is keepers.ARRAYS:
            return {"class": "array", "writeable": copy[0] is not value} | self._array(value, *copy)
        if keeper is keepers.BUFFERS:
            code = value.typecode if kind is array.array else ""
            return {"class": "buffer", "type": code} | packed(np.array(copy, code or np.uint8))
        if keeper is keepers.RANDOMS:
            words = packed(np.array(copy[1], np.uint32))
            return {"class": self._name(value, kind), "words": words, "gauss": self.value(copy[2])}
        if keeper in (keepers.GENERATORS, keepers.RANDOM_STATES):
            return {"class": kind.__name__, "state": self._generator_state(copy)}
        if keeper is keepers.FACTORIES:
            return {"factory": self.value(copy[0])}
        if keeper is keepers.PARTIALS:
            keywords = {name: self.value(item) for name, item in value.keywords.items()}
            return {
                "class": "partial",
                "items": self._values((value.func, *value.args)),
                "keywords": keywords,
            }
        items = self._values(chain.from_iterable(copy.items()) if isinstance(copy, dict) else copy)
        node = {"class": _NAMES.get(keeper) or self._name(value, kind), "items": items}
        if keeper is keepers.PROXIES and isinstance(value, dict):
            node["class"] = "frozen mapping"
        return node | ({"maxlen": value.maxlen} if keeper is keepers.DEQUES else {})

    def _attributes(self, value: object, layout: Layout, copy: dict[str, Any]) -> Node:
        state = {
            layout.engine[key].name: self.value(item) for key, item in copy.items() if key in layout.engine
        }
        fields = {layout.names.get(key, key): item for key, item in copy.items() if layout.is_field(key)}
        if not all(isinstance(name, str) and name[:1] != "=" for name in fields):
            raise Unkeepable(value, "has an attribute whose name is not a word")
        written = {"state": state, "fields": dict(zip(fields, self._values(fields.values()), strict=True))}
        return {key: values for key, values in written.items() if values}

    def _function(self, function: FunctionType, held: dict[str, object]) -> Node:
        namespace, code = function.__globals__, function.__code__
        if id(namespace) not in self._inner:
            self._inner[id(namespace)] = InnerFunctions(namespace)
        if (place := self._inner[id(namespace)].place_of(code)) is None:
            raise Unkeepable(function, f"is {name_of(function)}, which is not in the file of its module")
        values = {name: self.value(item) for name, item in held.items()}
        name = f"{namespace['__name__']}:{plain_name(code)}"
        return {"class": "function", "name": name, "place": place, "holds": values}

    def _array(self, value: Any, values: Any, base: Any) -> Node:
        if values.dtype == object:
            flat, starts = values.reshape(-1), keepers.run_starts(values.reshape(-1))
            items = self._values(flat[starts].tolist())
            return {"shape": list(values.shape), "starts": starts.tolist(), "items": items}
        if (dtype := dtype_as_data(values.dtype)) is None:
            raise Unkeepable(value, f"is an array of {values.dtype}, which memory can keep and data cannot")
        if base is None or not values.size or value.dtype.names:
            return packed(values)
        offset = value.ctypes.data - base.ctypes.data
        shape = {"shape": list(values.shape), "strides": list(value.strides)}
        return {"dtype": dtype, "view of": self.value(base), "offset": offset} | shape

    def _generator_state(self, state: Any) -> Any:
        if isinstance(state, dict):
            return {"entries": {key: self._generator_state(item) for key, item in state.items()}}
        return packed(state) if isinstance(state, np.ndarray) else self.value(state)
