"""The game's classes: their bases across modules, their methods and their attributes."""

from __future__ import annotations

import ast
from dataclasses import replace
from typing import TYPE_CHECKING

from tickwright.analyzer.library import CALLBACK_PARAMETERS, COMPONENT, SCRIPT, SYSTEM, external
from tickwright.analyzer.scopes import Binding, Scope
from tickwright.analyzer.values import Activation, Class, Function, Instance, Super, Text, Value, path_of

if TYPE_CHECKING:
    from tickwright.analyzer.inference import Inference

MAX_BASES = 64

PROPERTIES = frozenset({"property", "functools.cached_property"})
CACHES = frozenset({"functools.cache", "functools.lru_cache", "functools.cached_property"})
_PLAIN_DECORATORS = PROPERTIES | CACHES | {"staticmethod", "classmethod", "tw.command", "abc.abstractmethod"}
_NO_MEMBERS = ("object", "abc.ABC", "typing.Generic", "typing.Protocol")


class Classes:
    def __init__(self, inference: Inference) -> None:
        self._inference = inference
        self._lineages: dict[Scope, list[Scope | str]] = {}
        self._attributes: dict[tuple[Value, str], Value] = {}
        self._depth = 0

    def all(self) -> list[Scope]:
        """Return every class of the game."""
        return [scope for module in self._inference.project.modules for scope in module.classes]

    def lineage(self, cls: Scope) -> list[Scope | str]:
        """Return a class and its bases in the order of look-up: a library's by path, an unknown one as ""."""
        if cls not in self._lineages and isinstance(cls.node, ast.ClassDef) and cls.parent:
            if self._depth > MAX_BASES:
                return [cls, ""]
            found: list[Scope | str] = [cls]
            self._lineages[cls] = [cls]
            self._depth += 1
            for node in cls.node.bases:
                base = self._inference.value(node, self._inference.activation(cls.parent))
                found += self.lineage(base.scope) if isinstance(base, Class) else [path_of(base)]
            self._depth -= 1
            shared_last = reversed(dict.fromkeys(reversed(found)))
            self._lineages[cls] = [each for each in shared_last if each not in _NO_MEMBERS]
        return self._lineages.get(cls, [cls])

    def own_lineage(self, cls: Scope) -> list[Scope]:
        return [each for each in self.lineage(cls) if isinstance(each, Scope)]

    def library_bases(self, cls: Scope) -> list[str]:
        return [each for each in self.lineage(cls) if isinstance(each, str)]

    def is_game_object(self, cls: Scope) -> bool:
        """Tell whether a scope is the class of a script, a system or a component."""
        return any(base in (SCRIPT, SYSTEM, COMPONENT) for base in self.library_bases(cls))

    def has_subclasses(self, cls: Scope) -> bool:
        return any(other is not cls and cls in self.lineage(other) for other in self.all())

    def decorators(self, function: Scope) -> list[str]:
        """Return the paths of a function's decorators, with "" for the game's own."""
        nodes = getattr(function.node, "decorator_list", ())
        at = self._inference.activation(function.parent or function)
        return [path_of(self._inference.value(getattr(node, "func", node), at)) for node in nodes]

    def is_wrapped(self, function: Scope) -> bool:
        """Tell whether a decorator may have changed what a function gives."""
        paths = self.decorators(function)
        return any(path not in _PLAIN_DECORATORS and not path.startswith("typing") for path in paths)

    def implied(self, function: Scope, parameter: str) -> Value:
        """Return what a parameter is, going only by where its function stands."""
        at = function.parameters.index(parameter) if parameter in function.parameters else -1
        decorators = self.decorators(function) if at == 0 else []
        if "tw.command" in decorators:
            return external("tw.Game()")
        if at == 0 and parameter == "scene" and function.name.startswith("build"):
            return external("tw.Scene()")
        if not function.is_method or not function.parent or "staticmethod" in decorators:
            return None
        if at == 0:
            return Class(function.parent) if "classmethod" in decorators else Instance(function.parent)
        name = getattr(function.node, "name", "")
        if at == 1 and name in CALLBACK_PARAMETERS and SCRIPT in self.lineage(function.parent):
            return external(CALLBACK_PARAMETERS[name])
        return None

    def super_in(self, at: Activation) -> Value:
        scope = at.scope
        if scope.is_method and scope.parent and scope.parameters:
            instance = self._inference.lookup(scope.parameters[0], at)
            return Super(instance, scope.parent) if isinstance(instance, Instance) else None
        return None

    def method(self, owner: Class | Instance | Super, name: str, *, setter: bool = False) -> Function | None:
        """Return a method or a property's function, bound as Python would bind it."""
        instance = owner.instance if isinstance(owner, Super) else owner
        for cls in self._searched(owner):
            if bindings := cls.names.get(name):
                scopes = [
                    cls.module.scopes[each.node] for each in bindings if each.how == "define" and each.node
                ]
                if not scopes or not scopes[-1].is_function:
                    return None
                is_property = bool(PROPERTIES.intersection(self.decorators(scopes[0])))
                if setter and not (is_property and len(scopes) > 1):
                    return None
                scope = scopes[int(setter)] if is_property else scopes[-1]
                decorators = self.decorators(scope)
                bound: tuple[Value, ...] = () if isinstance(instance, Class) else (instance,)
                if "classmethod" in decorators:
                    bound = (Class(instance.scope),)
                return Function(scope, None, () if "staticmethod" in decorators else bound)
        return None

    def is_property(self, function: Function) -> bool:
        return bool(PROPERTIES.intersection(self.decorators(function.scope)))

    def defines(self, cls: Scope, name: str) -> bool:
        """Tell whether the game's own code gives a class or its objects an attribute."""
        return bool(self.bindings(Instance(cls), name))

    def attribute(self, owner: Class | Instance | Super, name: str) -> Value:
        if (owner, name) not in self._attributes:
            self._attributes[owner, name] = None
            self._attributes[owner, name] = self._attribute(owner, name)
        return self._attributes[owner, name]

    def _attribute(self, owner: Class | Instance | Super, name: str) -> Value:
        instance = owner.instance if isinstance(owner, Super) else owner
        if method := self.method(owner, name):
            if not self.is_property(method):
                return method
            return self._inference.result(self._inference.enter(method)) if method.bound else None
        if not isinstance(owner, Super) and (bindings := self.bindings(owner, name)):
            found = self._inference.combined(bindings)
            # A base class may hold a stand-in for the text that each subclass gives.
            return None if isinstance(found, Text) and self.has_subclasses(owner.scope) else found
        bases = self.library_bases(instance.scope)
        base = next((base for base in bases if base.startswith("tw.")), bases[0] if bases else "")
        if not base:
            return None
        if isinstance(owner, Class):
            return external(f"{base}.{name}")
        return self._inference.attribute(external(f"{base}()"), name)

    def _searched(self, owner: Class | Instance | Super) -> list[Scope]:
        if not isinstance(owner, Super):
            return self.own_lineage(owner.scope)
        lineage = self.own_lineage(owner.instance.scope)
        return lineage[lineage.index(owner.after) + 1 :] if owner.after in lineage else []

    def bindings(self, owner: Class | Instance, name: str) -> list[tuple[Binding, Activation]]:
        """Return all that sets an attribute: in the nearest class body that has it, and in any function."""
        inference = self._inference
        lineage = self.own_lineage(owner.scope)
        holder = next((cls for cls in lineage if name in cls.names), None)
        found = [(each, inference.activation(holder)) for each in holder.names[name]] if holder else []
        for store in inference.project.stores.get(name, ()):
            at = inference.activation(store.scope)
            receiver = inference.value(store.receiver, at)
            if not isinstance(receiver, Class | Instance) or receiver.scope not in lineage:
                continue
            own = (
                store.scope.parameters[0] if store.scope.parent in lineage and store.scope.parameters else ""
            )
            if isinstance(owner, Instance) and owner.made and owner.made.scope is store.scope:
                at = owner.made
            elif isinstance(owner, Instance) and own and inference.lookup(own, at) == receiver:
                at = inference.activation(store.scope, {own: replace(owner, made=None)})
            found.append((store, at))
        # `self.entity.add(...)` looks like filling a set, but gives no attribute its value.
        return found if any(each.how != "append" for each, _ in found) else []
