"""Reads the values in data, and the nodes that are not objects with attributes."""

from __future__ import annotations

import array
import enum
from collections.abc import Callable
from functools import partial
from pathlib import Path, PurePosixPath
from types import CellType, FunctionType, MappingProxyType, MethodType
from typing import TYPE_CHECKING, Any

import numpy as np

from tickwright.audio import Audio
from tickwright.fields.frozen import Frozen
from tickwright.game.scene import Scene
from tickwright.game.states import names
from tickwright.game.states.arrays import Unpacker
from tickwright.game.states.classes import Classes, part_of
from tickwright.game.states.functions import InnerFunctions
from tickwright.game.states.pictures import ASSETS, AssetReader
from tickwright.game.states.rehearsal import verify_inside
from tickwright.game.states.scalars import SCALARS
from tickwright.routines.task import ended_task
from tickwright.world.entity import gone_entity, world_of
from tickwright.world.kept_arrays import array_from

if TYPE_CHECKING:
    from tickwright.game.runtime import Runtime

OUT = "out"
MAX_WEIGHT = 100_000_000
"""Items in tuples, counted once for each way to them. A few shared tuples can stand for more than any
hash or comparison would get through."""
_BIT_GENERATORS = ("PCG64", "PCG64DXSM", "MT19937", "Philox", "SFC64")
_Node = dict[str, Any]


class ValueReader:
    def __init__(
        self,
        nodes: list[_Node],
        runtime: Runtime,
        classes: Classes,
        finder: names.ClassFinder,
        outside: list[object],
    ) -> None:
        self.nodes, self.runtime, self.classes, self.finder = nodes, runtime, classes, finder
        self.made: dict[int, Any] = {}
        self.empty: set[int] = set()
        """The nodes whose objects were made without their attributes and items."""
        self.arrays = Unpacker()
        self.assets = AssetReader(runtime.assets, self.arrays, self.value)
        self._outside = {f"{type(each).__module__}:{type(each).__qualname__}": each for each in outside}
        self._unfilled: list[Callable[[], object]] = []
        self._inner: dict[str, InnerFunctions] = {}
        self._weights: dict[int, int] = {}
        self._weight = self._total_weight = 0
        game = runtime.game
        self._tags: dict[str, Callable[..., Any]] = {each.tag: each.make for each in SCALARS} | {
            "tuple": lambda *items: items,
            "class": finder.as_value,
            "member": self._member,
            "function": self._named_function,
            "method": self._method,
            "bound": self._bound_function,
            "game": partial(part_of, game),
            "service": self._outside.get,
            "translated": lambda text, plural, n, values: runtime.translator.translate(
                text, plural, n, dict(values)
            ),
            "Bus": self._bus,
            "Gamepad": game.input.gamepad,
            "game path": game.folder.joinpath,
            "path": Path,
            "pure path": PurePosixPath,
            OUT: lambda: None,
        }
        self.makers: dict[str, Callable[[int, _Node], Any]] = {
            name: partial(self._asset, kind) for name, kind in ASSETS.items()
        } | {
            "object": lambda _number, _node: object(),
            "Entity": self._entity,
            "removed scene": lambda _number, node: self.new_scene(str(node["name"])),
            "array": self._array,
            "buffer": self._buffer,
            "batch array": lambda _number, node: array_from(
                self.arrays.room_for, *self.values(node["items"])
            ),
            "Generator": self._generator,
            "RandomState": self._generator,
            "function": self._inner_function,
            "variable": self._variable,
            "partial": self._partial,
            "mapping": self._mapping,
            "frozen mapping": lambda _number, node: Frozen(self.entries(self.values(node["items"]))),
            "Task": lambda _number, node: ended_task(*self.values(node["items"])),
        }

    def make(self, number: int, node: _Node) -> Any:
        raise NotImplementedError

    def new_scene(self, name: str) -> Scene:
        raise NotImplementedError

    def value(self, data: Any) -> Any:
        self._weight += 1
        if type(data) is not list:
            if type(data) is dict:
                raise ValueError("a value is an object, and not a list that begins with a tag")
            return data
        tag, *parts = data
        if tag == "@":
            found = self.object(*parts)
            self._weight += self._weights.get(parts[0], 0)
            self._total_weight += self._weights.get(parts[0], 0)
            if self._total_weight > MAX_WEIGHT:
                raise ValueError(f"its tuples stand for more than {MAX_WEIGHT:,} items, which is the limit")
            return found
        if tag not in self._tags:
            raise ValueError(f"{tag!r:.60} is not a kind of value")
        return self._tags[tag](*self.values(parts))

    def values(self, items: list[Any]) -> list[Any]:
        return list(map(self.value, items))

    def checked(self, number: int) -> int:
        if type(number) is not int or not 0 <= number < len(self.nodes):
            raise ValueError(f"it refers to the object {number!r:.60}, which it does not have")
        return number

    def object(self, number: int) -> Any:
        if number not in self.made:
            outer, self._weight = self._weight, 0
            self.made[number] = self.make(self.checked(number), self.nodes[number])
            self._weights[number], self._weight = self._weight, outer
        return self.made[number]

    @staticmethod
    def entries(items: list[Any]) -> dict[Any, Any]:
        return dict(zip(items[::2], items[1::2], strict=True))

    def fill_others(self) -> None:
        for fill in self._unfilled:
            fill()

    def _member(self, name: str, key: Any) -> enum.Enum:
        kind = self.finder.find(name)
        if issubclass(kind, enum.Flag):
            return kind(key)
        if not issubclass(kind, enum.Enum) or key not in kind.__members__:
            raise ValueError(f"{name[:80]} has no member {key!r:.60}")
        return kind[key]

    def _bus(self, name: str) -> Any:
        return self.runtime.game.audio.add_bus(str(name))

    def _named_function(self, name: str) -> Any:
        if ":" not in name:
            return names.engine_functions()[name]
        found: Any = self.finder.look_up(name)
        function = getattr(found, "__wrapped__", found)
        if type(function) is not FunctionType:
            raise ValueError(
                f"the game has no function {name[:80]!r}. If it was renamed, keep the old name too"
            )
        if not self.classes.is_own_module(function.__globals__["__name__"]):
            raise ValueError(f"it names {name[:80]!r}, which is not one of the game's own functions")
        return found

    def _method(self, owner: Any, name: str) -> Any:
        if owner is None:
            return None  # it stayed out, or was of a removed scene
        kind = owner if isinstance(owner, type) else type(owner)
        if not names.allows_method(owner, name, self.classes):
            raise ValueError(f"{kind.__name__} has no method {name[:60]!r} that a save may name")
        member = next(vars(base)[name] for base in kind.__mro__ if name in vars(base))
        return member.__get__(None if owner is kind else owner, kind)

    def _bound_function(self, function: Any, owner: Any) -> MethodType:
        if type(function) is not FunctionType:
            raise ValueError("a method is made of something that is no function")
        return MethodType(function, owner)

    def _inner_function(self, _number: int, node: _Node) -> FunctionType:
        module, _, name = node["name"].partition(":")
        if module not in self._inner:
            self._inner[module] = InnerFunctions(vars(self.finder.module(module)))
        code = self._inner[module].find(name, *node["place"])
        if code is None:
            raise ValueError(f"the game no longer has the function {node['name'][:100]!r} that was saved")
        return self._inner[module].make(code, {key: self.value(item) for key, item in node["holds"].items()})

    def _variable(self, _number: int, node: _Node) -> CellType:
        cell = CellType()
        for item in node["items"]:
            self._unfilled.append(lambda item=item: setattr(cell, "cell_contents", self.value(item)))  # type: ignore[misc]
        return cell

    def _partial(self, _number: int, node: _Node) -> partial[Any]:
        function, *args = self.values(node["items"])
        made = partial(function, *args, **{key: self.value(v) for key, v in node["keywords"].items()})
        if isinstance(getattr(made.func, "__self__", None), Audio):
            for path in (*made.args[:1], made.keywords.get("path")):
                verify_inside(self.runtime.assets, path)
        return made

    def _mapping(self, _number: int, node: _Node) -> MappingProxyType[Any, Any]:
        entries: dict[Any, Any] = {}
        self._unfilled.append(lambda: entries.update(self.entries(self.values(node["items"]))))
        return MappingProxyType(entries)

    def _asset(self, kind: type, _number: int, node: _Node) -> Any:
        return self.assets.make(kind, node)

    def _entity(self, _number: int, node: _Node) -> Any:
        scene, number, name = self.value(node["scene"]), node["id"], node.get("name", "")
        if (
            type(scene) is not Scene
            or type(number) is not int
            or not 0 < number < 2**62
            or type(name) is not str
        ):
            raise ValueError("an entity lacks its scene, its id or its name")
        return gone_entity(world_of(scene), number, name)

    def _array(self, _number: int, node: _Node) -> Any:
        if "view of" in node:
            return self.arrays.view(self.value(node["view of"]), node)
        if "starts" not in node:
            made = self.arrays.unpacked(node)
            made.flags.writeable = bool(node["writeable"])
            return made
        self.arrays.room_for(node["shape"], 8)
        made = np.empty(node["shape"], object)

        def fill() -> None:
            flat, starts = made.reshape(-1), node["starts"]
            if starts != sorted(starts) or min(starts, default=0) < 0:
                raise ValueError("the items of an array are out of order")
            for start, stop, item in zip(
                starts, [*starts[1:], len(flat)], self.values(node["items"]), strict=False
            ):
                flat[start:stop].fill(item)
            made.flags.writeable = bool(node["writeable"])

        self._unfilled.append(fill)
        return made

    def _buffer(self, _number: int, node: _Node) -> Any:
        values = self.arrays.unpacked(node)
        return array.array(node["type"], values.tolist()) if node["type"] else bytearray(values.tobytes())

    def _generator(self, _number: int, node: _Node) -> Any:
        state = self._generator_state(node["state"])
        if state["bit_generator"] not in _BIT_GENERATORS:
            raise ValueError(f"{state['bit_generator']!r:.60} is not one of NumPy's generators")
        # NumPy reads its tables at these places without a check.
        places = state["state"].get("pos", 0) / 624, state.get("buffer_pos", 0) / 4
        if not all(0 <= place <= 1 for place in places):
            raise ValueError("a generator is outside its own table")
        bits = getattr(np.random, state["bit_generator"])(0)
        if node["class"] == "Generator":
            bits.state = state
            return np.random.Generator(bits)
        made = np.random.RandomState(bits)
        made.set_state(state)
        return made

    def _generator_state(self, data: Any) -> Any:
        if not isinstance(data, dict):
            return self.value(data)
        if "entries" not in data:
            return self.arrays.unpacked(data)
        return {key: self._generator_state(item) for key, item in data["entries"].items()}
