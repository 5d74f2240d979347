"""Turns data into a snapshot. The data is a stranger's: only what is named here can be made from it."""

from __future__ import annotations

import inspect
from collections import defaultdict, deque
from functools import cache
from itertools import chain
from random import Random
from typing import TYPE_CHECKING, Any, get_type_hints

from tickwright.game.scene import Scene
from tickwright.game.states.classes import Classes, is_record
from tickwright.game.states.names import ClassFinder, may_be_global
from tickwright.game.states.values import OUT, ValueReader
from tickwright.state import keepers
from tickwright.state.declaration import NO_DEFAULT, is_engine_class
from tickwright.state.holds import fits
from tickwright.state.kept import KEPT_NAMES, Kept
from tickwright.state.layout import Layout
from tickwright.state.patches import Outline, Patch
from tickwright.state.snapshot import Group, Snapshot
from tickwright.world.component import Component, stored_fields_of

if TYPE_CHECKING:
    from tickwright.game.runtime import Runtime

MAX_SCENES = 1000
_hints_of = cache(get_type_hints)


class Reader(ValueReader):
    """Makes new objects, and changes none that exist: the snapshot says what those in `bound` are to hold.

    `bound` has the objects that some nodes stand for, by number. The first node is always among them.
    """

    def __init__(
        self,
        data: dict[str, Any],
        runtime: Runtime,
        classes: Classes,
        finder: ClassFinder,
        bound: dict[int, object],
        outside: list[object],
        *,
        is_rehearsal: bool,
    ) -> None:
        super().__init__(data["objects"], runtime, classes, finder, outside)
        self.outlines = {finder.find(name): self._outline(each) for name, each in data["classes"].items()}
        self._bound = dict(bound)
        self._is_rehearsal = is_rehearsal
        self._attributes: dict[int, tuple[dict[str, Any], dict[str, Any]]] = {}
        self._scenes = 0
        self._patches: dict[type, Patch] = {}

    def snapshot(self) -> Snapshot:
        for number, node in enumerate(self.nodes):
            if node["class"] == "Scene" and number not in self._bound:
                self._bound[number] = self.new_scene("")
        for number in list(self._bound):
            self._bind_parts(number)
        for number in reversed(range(len(self.nodes))):  # what a tuple holds comes after it
            self.object(number)
        kinds = {n: type(each) for n, each in sorted(self.made.items()) if self._is_filled(n)}
        layouts = {n: layout for n, kind in kinds.items() if (layout := self._layout_of(kind))}
        for number, layout in layouts.items():
            self._read_attributes(number, layout)
        snapshot = Snapshot()
        self.fill_others()
        for number, kind in kinds.items():
            self._fill(number, kind, snapshot)
        groups: dict[Layout, Group] = {}
        for number, layout in layouts.items():
            group = groups.setdefault(layout, Group(layout, [], []))
            group.objects.append(self.made[number])
            group.copies.append(self._adopted(number, layout))
        snapshot.groups += groups.values()
        return snapshot

    def new_scene(self, name: str) -> Scene:
        self._scenes += 1
        if self._scenes > MAX_SCENES:
            raise ValueError(f"it has more than {MAX_SCENES:,} scenes, which is the limit")
        return self.runtime.scenes.removed_scene(name)

    def _outline(self, data: dict[str, Any]) -> Outline:
        defaults = {name: self.value(value) for name, value in data["defaults"].items()}
        outline = Outline(data["version"], tuple(data["fields"]), defaults, tuple(data["set up"]))
        if not fits(
            outline,
            tuple[int, tuple[str, ...], dict[str, object], tuple[str, ...]],
        ):
            raise ValueError("the outline of a class is damaged")
        return outline

    def _layout_of(self, kind: type) -> Layout | None:
        return next((each for each in self.classes.keepers_of(kind) or () if isinstance(each, Layout)), None)

    def _is_filled(self, number: int) -> bool:
        """Tell whether a node is of a class whose objects are made empty."""
        return number in self._bound or number in self.empty

    def _bind_parts(self, number: int) -> None:
        owner, node = self._bound[number], self.nodes[number]
        if node["class"] == "Entity":
            return
        if self.finder.find(node["class"]) is not type(owner):
            raise ValueError(f"it has a {node['class']!r:.60} in the place of a {type(owner).__name__}")
        layout = self._layout_of(type(owner))
        for attribute, state in layout.engine.items() if layout else ():
            if isinstance(state, Kept) and state.is_part and state.name in node.get("state", {}):
                tag, part = node["state"][state.name]
                if tag != "@" or part in self._bound:
                    raise ValueError(f"the {state.name} of a {node['class']} is not its own")
                self._bound[self.checked(part)] = _follow(owner, attribute)
                self._bind_parts(part)

    def make(self, number: int, node: dict[str, Any]) -> Any:
        if number in self._bound:
            return self._bound[number]
        if (found := self._global(number, node)) is not None:
            return found
        if (maker := self.makers.get(node["class"])) is not None:
            return maker(number, node)
        kind = self.finder.find(node["class"])
        if is_record(kind):
            return self._record(kind, {name: self.value(item) for name, item in node["fields"].items()})
        found = self.classes.keepers_of(kind)
        if not found or not all(isinstance(each, Layout) or each in _CONTENTS for each in found):
            raise ValueError(f"it holds a {node['class'][:80]}, which no state can")
        base: Any = next(base for base in kind.__mro__ if base in keepers.BASES or base is object)
        if base in (tuple, frozenset):
            made = base.__new__(kind, self.values(node["items"]))
        else:
            allocator: Any = base if kind.__module__ != "types" else kind
            made = allocator.__new__(kind)
        if base is deque:
            deque.__init__(made, (), node["maxlen"])
        self.made[number] = made
        self.empty.add(number)
        if _is_frozen(kind) and (layout := self._layout_of(kind)):  # it may be a key, and must have its hash
            self._read_attributes(number, layout)
        return made

    def _global(self, number: int, node: dict[str, Any]) -> Any:
        """Return the object of the same class that a module has under the same name, if there is one."""
        if "global" not in node:
            return None
        kind = self.finder.find(node["class"])
        try:
            found = self.finder.look_up(node["global"]) if may_be_global(kind, self.classes) else None
        except ValueError:  # a patch has removed the module that named it
            return None
        if type(found) is not kind or isinstance(found, Component):
            return None
        if kind is object or is_record(kind) or _is_frozen(kind):
            return found
        if self._is_rehearsal or any(found is each for each in self._bound.values()):
            return None
        self._bound[number] = found
        return found

    def _record(self, kind: type, fields: dict[str, Any]) -> Any:
        if kind in self.outlines:
            fields = self._patch(kind).apply(fields)
        if kind in KEPT_NAMES:
            hints = _hints_of(kind, include_extras=True)
            for name in fields.keys() & hints.keys():
                if not fits(fields[name], hints[name]):
                    raise ValueError(f"the {name} of its {KEPT_NAMES[kind]} cannot be {fields[name]!r:.60}")
        known = getattr(kind, "_fields", None) or getattr(kind, "__dataclass_fields__", fields)
        return kind(**{name: item for name, item in fields.items() if name in known})

    def _patch(self, kind: type) -> Patch:
        if kind not in self._patches:
            is_in_columns = issubclass(kind, Component) and bool(stored_fields_of(kind))
            self._patches[kind] = Patch(kind, self.outlines[kind], migrates=not is_in_columns)
        return self._patches[kind]

    def _read_attributes(self, number: int, layout: Layout) -> None:
        if number in self._attributes:
            return
        node, made = self.nodes[number], self.made[number]
        state, fields = self._attributes[number] = {}, {}
        state.update((name, self.value(item)) for name, item in node.get("state", {}).items())
        for name, item in node.get("fields", {}).items():
            attribute = layout.attribute_of(name)
            if not layout.may_load(attribute):
                raise ValueError(f"it sets {name[:60]!r} of a {layout.kind.__name__}, which is the engine's")
            is_out = item == [OUT] and number in self._bound
            fields[name] = getattr(made, attribute, None) if is_out else self.value(item)
        if number not in self._bound and not is_engine_class(layout.kind):
            layout.put([made], [layout.attributes_from(fields)])

    def _fill(self, number: int, kind: type, snapshot: Snapshot) -> None:
        node, made = self.nodes[number], self.made[number]
        for keeper in self.classes.keepers_of(kind) or ():
            if keeper is keepers.FACTORIES:
                factory = self.value(node["factory"])
                if number not in self._bound:
                    defaultdict.__init__(made, factory)
            elif keeper in _CONTENTS and keeper is not keepers.FIXED:
                if keeper is keepers.RANDOMS:
                    copy: Any = (
                        3,
                        tuple(self.arrays.unpacked(node["words"]).tolist()),
                        self.value(node["gauss"]),
                    )
                    Random.setstate(Random(0), copy)
                else:
                    items = self.values(node["items"])
                    copy = self.entries(items) if isinstance(keeper, keepers.Mappings) else items
                if number in self._bound:
                    snapshot.groups.append(Group(keeper, [made], [copy]))
                else:
                    keeper.write([made], [copy])

    def _adopted(self, number: int, layout: Layout) -> dict[str, Any]:
        """Return an object's values by attribute, as its class wants them now."""
        (state, fields), kind = self._attributes[number], layout.kind
        if kind in self.outlines:
            fields = self._patch(kind).apply(fields)
        values = layout.attributes_from(fields)
        for attribute, declared in layout.engine.items():
            what = f"the {declared.name} of a {self.nodes[number]['class']}"
            if declared.name in state:
                values[attribute] = value = state[declared.name]
                if isinstance(declared, Kept) and not fits(value, declared.holds):
                    raise ValueError(f"{what} cannot be {value!r:.60}")
            elif declared.default is not NO_DEFAULT and not layout.is_optional(attribute):
                values[attribute] = _fresh(declared.default)
            elif not layout.is_optional(attribute):
                raise ValueError(f"it lacks {what}")
        return values


_CONTENTS = set(chain.from_iterable(keepers.BASES.values()))


def _follow(owner: object, path: str) -> object:
    for name in path.split("."):
        owner = getattr(owner, name)
    return owner


def _fresh(default: object) -> object:
    return default.copy() if isinstance(default, list | dict) else default


def _is_frozen(kind: type) -> bool:
    return bool(getattr(inspect.getattr_static(kind, "__dataclass_params__", None), "frozen", False))
