"""Which attributes of a class a saved state holds, as its declaration says, and how they are put back."""

from __future__ import annotations

import contextlib
import dis
import inspect
from collections.abc import Callable, Collection, Iterable
from functools import cache
from itertools import chain, compress
from operator import attrgetter, ne
from typing import Any

from tickwright.state.declaration import Attributes, State, declared_by, is_engine_class
from tickwright.state.keepers import Keeper, dict_of, run_all
from tickwright.state.kept import Stage

_STORE_ATTR = dis.opmap["STORE_ATTR"]


class Layout(Keeper):
    """Keeps the objects of one class. A copy is a dict of values by attribute.

    A class of the game's keeps every attribute but those that it declares out. An engine class keeps those
    that it declares, and its public ones too if it is `is_open`. `neutral` are the engine's base classes
    which leave an object's attributes to the game, such as `Script`.
    """

    def __init__(self, kind: type, neutral: Collection[type], *, is_open: bool = False) -> None:
        self.kind = kind
        features = [base for base in kind.__mro__ if is_engine_class(base) and base not in neutral]
        self._has_features, self._is_open = bool(features), is_open or not is_engine_class(kind)
        self.engine: dict[str, State] = {}
        """What the engine's classes declare and keep, by attribute."""
        self.names: dict[str, str] = {}
        """The names that the game's classes give to attributes."""
        self.links: set[str] = set()
        """What the engine sets on the game's objects. Memory keeps these, and data does not."""
        self.hooks = _hooks_of(kind, is_feature=bool(features))
        self._out: set[str] = set()
        self._keeps = {False: is_open, True: is_open and Stage.RENEW not in self.hooks}
        """Whether it keeps undeclared attributes, by whether they are private."""
        if not is_engine_class(kind):
            self._keeps = {False: True, True: True}
        self._hidden = frozenset(
            name for base in features for name in stored_by(base) if name[0] == "_" or not is_open
        )
        """What the engine's features set on a subclass of the game's, and rebuild."""
        self._read_declaration()
        self.keeps: Callable[[str], bool] = cache(self._is_kept)
        self._find_members()
        self._is_whole = all(self._keeps.values()) and not self._out
        self._is_whole &= not self._hidden or (is_open and Stage.RENEW not in self.hooks)
        self.is_out = not (any(self._keeps.values()) or self.names or features)
        """Whether the game has declared the whole class out."""

    def _read_declaration(self) -> None:
        named: dict[str, tuple[State, bool]] = {}
        for base, item in declared_by(self.kind):
            if isinstance(item, State):
                named[item.attribute] = item, is_engine_class(base)
            elif isinstance(item, Attributes) and (item.kept or not is_engine_class(base)):
                clocks = {False: item.public, True: item.private}
                self._keeps = {
                    key: bool(on if item.kept is None else item.kept) for key, on in clocks.items()
                }
                if is_engine_class(base):  # it asks for its own public attributes to be kept
                    self._hidden = frozenset(name for name in self._hidden if name[0] == "_")
        for attribute, (state, is_engines) in named.items():
            member = inspect.getattr_static(self.kind, attribute, None)
            is_derived = isinstance(member, property) and (
                member.fset is None or (self._keeps[True] and not is_engines)
            )
            is_kept = bool(state.clock) and not is_derived if state.kept is None else state.kept
            if is_kept and is_engines:
                self.engine[attribute] = state
            elif is_kept:
                self.names[attribute] = state.name
            elif not isinstance(member, property):
                (self.links if is_engines else self._out).add(attribute)

    def _find_members(self) -> None:
        """Sort out what is not in an object's `__dict__`."""
        members = {name: member for base in self.kind.__mro__[::-1] for name, member in vars(base).items()}
        self._slots = [
            name
            for name, member in members.items()
            if inspect.ismemberdescriptor(member) and self.keeps(name)
        ]
        declared = (*self.engine, *self.names)
        self._computed = [name for name in declared if "." in name or isinstance(members.get(name), property)]
        self.setters = [name for name in self._computed if getattr(members.get(name), "fset", None)]
        self._getters = [(name, attrgetter(name)) for name in self._computed]
        self._has_dict = bool(self.kind.__dictoffset__)

    def _is_kept(self, attribute: str) -> bool:
        if attribute in self.engine or attribute in self.names:
            return True
        if attribute in self.links:
            return not self._has_features
        if attribute in self._out or attribute in self._hidden:
            return False
        return self._keeps[str(attribute).startswith("_")] and not str(attribute).endswith("__")

    def is_field(self, attribute: str) -> bool:
        """Tell whether an attribute is kept, and is not one that the engine declares."""
        return self.keeps(attribute) and attribute not in self.engine and attribute not in self.links

    def attribute_of(self, name: str) -> str:
        """Return the attribute that holds the field of this name."""
        return next((attribute for attribute, own in self.names.items() if own == name), name)

    def attributes_from(self, fields: dict[str, Any]) -> dict[str, Any]:
        """Return fields by attribute, without those that are not kept."""
        attributes = (
            {self.attribute_of(name): value for name, value in fields.items()} if self.names else fields
        )
        return {name: value for name, value in attributes.items() if self.is_field(name)}

    def may_load(self, attribute: str) -> bool:
        """Tell whether a save may have this attribute: not if it would hide one of the engine's."""
        bases = filter(is_engine_class, self.kind.__mro__)
        return attribute[:1] != "_" or not any(attribute in vars(base) for base in (*bases, object))

    def is_optional(self, attribute: str) -> bool:
        """Tell whether an object may lack an attribute that the engine declares."""
        if attribute in self._computed:
            return False
        return self._is_open or (attribute not in self._slots and hasattr(self.kind, attribute))

    def read(self, objects: list[Any]) -> list[Any]:
        if not self._has_dict:
            copies: list[dict[str, Any]] = [{} for _ in objects]
        elif self._is_whole:
            copies = list(map(dict.copy, map(dict_of, objects)))
        else:
            keeps = self.keeps
            copies = [dict(compress(held.items(), map(keeps, held))) for held in map(dict_of, objects)]
        for name in self._slots:
            for each, copy in zip(objects, copies, strict=True):
                try:  # noqa: SIM105  (`suppress` takes several times as long)
                    copy[name] = getattr(each, name)
                except AttributeError:
                    pass
        for name, getter in self._getters:
            for each, copy in zip(objects, copies, strict=True):
                copy[name] = getter(each)
        return copies

    def inside(self, copies: list[Any]) -> Iterable[object]:
        return chain.from_iterable(map(dict.values, copies))

    def labelled(self, copy: Any) -> Iterable[tuple[object, object]]:
        return copy.items()  # type: ignore[no-any-return]

    def empty(self, objects: list[Any]) -> None:
        """Take every attribute from objects that are to be made as new, but those declared out."""
        for held in map(dict_of, objects) if self._has_dict else ():
            out = {name: held[name] for name in self._out if name in held}
            held.clear()
            held.update(out)

    def put(self, objects: list[Any], copies: list[Any]) -> None:
        """Give objects their attributes, without telling them. What is kept and was set since goes."""
        is_renewed = Stage.RENEW in self.hooks
        for name in self._slots:
            for each, copy in zip(objects, copies, strict=True):
                if name in copy:
                    object.__setattr__(each, name, copy[name])
                elif not is_renewed:
                    with contextlib.suppress(AttributeError):
                        object.__delattr__(each, name)
        if not self._has_dict:
            return
        if apart := {*self._slots, *self._computed}:
            copies = [{name: value for name, value in copy.items() if name not in apart} for copy in copies]
        dicts = list(map(dict_of, objects))
        run_all(map(dict.update, dicts, copies))
        if not is_renewed:
            has_more = map(ne, map(len, dicts), map(len, copies))
            for held, copy in compress(zip(dicts, copies, strict=True), has_more):
                for name in [name for name in held if name not in copy and self.keeps(name)]:
                    del held[name]


def _hooks_of(kind: type, *, is_feature: bool) -> dict[Stage, list[str]]:
    hooks: dict[Stage, list[str]] = {}
    for base in filter(is_engine_class, kind.__mro__[::-1]):
        for name, member in vars(base).items():
            stage = vars(member).get("stage") if inspect.isfunction(member) else None
            if stage and (is_feature or stage is not Stage.RENEW) and name not in hooks.get(stage, ()):
                hooks.setdefault(stage, []).append(name)
    return hooks


def stored_in(function: Any) -> set[str]:
    """Return the attributes that a function assigns, on whichever object."""
    if not inspect.isfunction(function):
        return set()
    # `dis.get_instructions` would make a game's first capture take several frames.
    code, names = function.__code__.co_code, set()
    steps, at = code[::2], -1
    while (at := steps.find(_STORE_ATTR, at + 1)) >= 0:
        high = code[2 * at - 1] if steps[at - 1] == dis.EXTENDED_ARG else 0
        names.add(function.__code__.co_names[high << 8 | code[2 * at + 1]])
    return names


@cache
def stored_by(base: type) -> frozenset[str]:
    """Return the names of an engine class's own attributes."""
    members = vars(base).values()
    functions = [*members, *(member.fset for member in members if isinstance(member, property))]
    return frozenset(vars(base)).union(*map(stored_in, functions))
