"""The names that classes and functions have in data, and the few that a name can lead to."""

from __future__ import annotations

import enum
import importlib
import inspect
import sys
from collections import Counter, OrderedDict, defaultdict, deque
from collections.abc import Iterable, Iterator
from functools import cache
from random import Random
from types import ModuleType, SimpleNamespace
from typing import Any

from tickwright.audio import Audio, Bus, Voice
from tickwright.core.color import Color
from tickwright.core.rect import Rect
from tickwright.core.vec2 import Vec2
from tickwright.events.bus import Events, Subscription
from tickwright.folder.game_folder import GameFolder
from tickwright.game.scene import Scene
from tickwright.game.services import GameLifetime
from tickwright.game.states.classes import EXTENDED, Classes, is_record
from tickwright.graphics.camera import Camera
from tickwright.graphics.camera_effects import Effect
from tickwright.graphics.material import Material
from tickwright.gui import Gui
from tickwright.logic.brick import Brick
from tickwright.logic.runner import BrickRunner
from tickwright.routines.starter import Starter
from tickwright.routines.task import Task
from tickwright.scripts.participant import Participant
from tickwright.settings import Settings
from tickwright.state.declaration import is_engine_class
from tickwright.state.kept import KEPT_NAMES
from tickwright.world.component import Component
from tickwright.world.entity import Entity
from tickwright.world.subsystem import Subsystem

_PUBLIC_MODULES = (
    "",
    "gui.",
    "logic.",
    "logic.sensors.",
    "logic.controllers.",
    "logic.actuators.",
    "effects.",
)
_FUNCTION_MODULES = ("easing", "math")
_PLAIN_CLASSES = (object, bool, int, float, str, list, dict, set, frozenset, tuple)
CONTAINERS = (
    list,
    dict,
    set,
    frozenset,
    tuple,
    deque,
    OrderedDict,
    defaultdict,
    Counter,
    SimpleNamespace,
    Random,
)
LOOKS = (Material, Effect)
"""The engine's classes whose objects a module can make before there is a game, and change later."""

_OPEN_METHODS = (Entity, Component, Camera, Gui, Task, Voice, Bus, Audio, Subscription, GameLifetime, Vec2)
"""A save may hold the public methods of these, and of containers. None of them calls what it is given."""
_SOME_METHODS: dict[object, tuple[str, ...]] = {
    Scene: ("suspend", "resume"),
    Events: ("publish", "enqueue"),
    BrickRunner: ("receive",),
    "Game": ("quit", "step_once"),
    "Slots": ("save", "load"),
}


def subclasses_of(kind: type) -> Iterator[type]:
    each: type
    for each in type.__subclasses__(kind):
        yield each
        yield from subclasses_of(each)


def _public(prefix: str) -> dict[str, Any]:
    module: Any = sys.modules["tickwright"]
    for part in prefix.split(".")[:-1]:
        module = getattr(module, part)
    names = getattr(module, "__all__", None) or [name for name in vars(module) if name[0] != "_"]
    return {prefix + name: getattr(module, name) for name in names}


@cache
def engine_classes() -> dict[type, str]:
    """Return the name of each of the engine's state classes: the public one, or else the declared one."""
    names = {
        each: each.__name__.lstrip("_") for base in (Component, Subsystem) for each in subclasses_of(base)
    }
    names = {
        kind: name
        for kind, name in names.items()
        if is_engine_class(kind) and not issubclass(kind, Participant)
    }
    for prefix in reversed(_PUBLIC_MODULES):
        for name, kind in _public(prefix).items():
            home = f"{getattr(kind, '__module__', '')}."
            is_foreign = prefix.count(".") > 1 and not home.startswith(f"tickwright.{prefix}")
            is_state = isinstance(kind, type) and (
                is_record(kind) or issubclass(kind, (*EXTENDED, enum.Enum))
            )
            if is_state and is_engine_class(kind) and not is_foreign and kind is not Settings:
                names[kind] = name
    return names | KEPT_NAMES


@cache
def engine_functions() -> dict[str, Any]:
    found = {name: each for module in _FUNCTION_MODULES for name, each in _public(f"{module}.").items()}
    return {name: each for name, each in found.items() if inspect.isfunction(each)}


@cache
def can_be_value(kind: type) -> bool:
    """Tell whether data may hold one of the engine's classes itself, which whoever has it could call."""
    is_public = any(kind in _public(prefix).values() for prefix in _PUBLIC_MODULES)
    is_state = is_record(kind) or issubclass(kind, Participant | Brick | enum.Enum)
    return issubclass(kind, Component) or (is_public and is_state)


def may_be_global(kind: type, classes: Classes) -> bool:
    """Tell whether an object that a module names is still that object after a load."""
    return kind is object or issubclass(kind, LOOKS) or classes.is_own(kind)


def allows_method(owner: object, name: str, classes: Classes) -> bool:
    """Tell whether data may hold an object's method."""
    kind = owner if isinstance(owner, type) else type(owner)
    home = next((base for base in kind.__mro__ if name in vars(base)), None)
    if home is None or not (inspect.isroutine(vars(home)[name]) or isinstance(vars(home)[name], classmethod)):
        return False
    if classes.is_own(home):
        return not name.endswith("__")
    if name.startswith("_") or isinstance(owner, type) or home in (Starter, Participant):
        return False
    if is_engine_class(home):
        allowed = _SOME_METHODS.get(kind) or _SOME_METHODS.get(kind.__name__ if kind is home else "", ())
        return name in allowed or isinstance(owner, _OPEN_METHODS)
    return isinstance(owner, CONTAINERS)


class ClassFinder:
    """Finds the game's own modules and classes by name. It imports only what the game's folder offers."""

    def __init__(self, classes: Classes, folder: GameFolder | None, in_use: set[type]) -> None:
        self._classes, self._folder, self._in_use = classes, folder, in_use
        self._known: dict[str, type] = {kind.__name__: kind for kind in (*_PLAIN_CLASSES, *CONTAINERS)}
        self._known |= {"Vec2": Vec2, "Color": Color, "Rect": Rect}
        importlib.import_module("tickwright.scene_files.spawn")  # which only some games have loaded
        self._known |= {name: kind for kind, name in (engine_classes() | KEPT_NAMES).items()}

    def find(self, name: str) -> type:
        if name not in self._known:
            if ":" not in name:
                raise ValueError(f"it names {name[:80]!r}, which is none of the engine's state classes")
            self._known[name] = self._own_class(name)
        return self._known[name]

    def as_value(self, name: str) -> type:
        kind = self.find(name)
        if is_engine_class(kind) and not can_be_value(kind):
            raise ValueError(f"it holds the engine's class {name!r} as a value")
        return kind

    def module(self, name: str) -> ModuleType:
        if all(part.isidentifier() for part in name.split(".")) and self._folder is not None:
            try:
                if self._folder.modules.provides(name):
                    return self._folder.modules.load(name)
            except ModuleNotFoundError as error:
                raise ValueError(f"the game has no module {name[:80]!r} any more") from error
        if name in self._classes.plugins:
            return importlib.import_module(name)
        if name not in sys.modules or not self._classes.is_own_module(name):
            raise ValueError(f"it names the module {name[:80]!r}, which is not one of the game's own")
        return sys.modules[name]

    def look_up(self, name: str) -> object:
        """Follow "module:name" through classes only, running no descriptor. None if it leads nowhere."""
        module, _, path = name.partition(":")
        if package := next((each for each in self._classes.plugins if module.startswith(f"{each}.")), None):
            self.module(package)
        return follow(vars(self.module(module)), path)

    def _own_class(self, name: str) -> type:
        module, _, path = name.partition(":")
        if "<locals>" in path or not (self._folder and self._folder.modules.provides(module)):
            # Such a class is found only where it is loaded already, as that of a plug-in which no file lists.
            bases = (object,) if "<locals>" in path else EXTENDED
            loaded = (each for base in bases for each in subclasses_of(base))
            alike = [each for each in loaded if (each.__module__, each.__qualname__) == (module, path)]
            alike = [each for each in alike if self._classes.is_own(each)]
            if "<locals>" not in path:
                alike = [
                    each
                    for each in alike
                    if each is follow(getattr(sys.modules.get(module), "__dict__", {}), path)
                ]
            if alike:
                return next((each for each in alike if each in self._in_use), alike[-1])
        kind = self.look_up(name)
        if not isinstance(kind, type):
            raise ValueError(f"the game has no class {name[:80]!r}. If it was renamed, keep the old name too")
        if not self._classes.is_own(kind):
            raise ValueError(f"it names {name[:80]!r}, which is not one of the game's own classes")
        return kind


def follow(namespace: dict[str, Any], path: str) -> object:
    first, *rest = path.split(".")
    thing = namespace.get(first)
    for part in rest:
        thing = inspect.getattr_static(thing, part, None) if isinstance(thing, type) else None
    return thing.__func__ if isinstance(thing, staticmethod) else thing


def name_of_class(kind: type, classes: Classes) -> str | None:
    """Return what data calls a class, or None if it cannot name it."""
    if kind in _PLAIN_CLASSES or kind in CONTAINERS:
        return kind.__name__
    if is_engine_class(kind):
        return KEPT_NAMES.get(kind) or engine_classes().get(kind)
    return f"{kind.__module__}:{kind.__qualname__}" if classes.is_own(kind) else None


def namespace_of(module: str) -> dict[str, Any]:
    """Return a copy of what a module holds, or nothing if it is not loaded."""
    return dict(getattr(sys.modules.get(module), "__dict__", {}))


def named_in_modules(
    modules: Iterable[str], classes: Classes, kinds: tuple[type, ...] = (object,)
) -> dict[int, str]:
    """Return, by id, the names that objects of some kinds have in those modules that are the game's."""
    return {
        id(value): f"{module}:{name}"
        for module in sorted(filter(classes.is_own_module, modules), reverse=True)
        for name, value in namespace_of(module).items()
        if issubclass(type(value), kinds) and (module != "__main__" or name.isupper())
    }


def named_in_classes(owners: Iterable[type], classes: Classes, kinds: tuple[type, ...]) -> dict[int, str]:
    """Do the same for the attributes of some classes and their bases."""
    return {
        id(value): f"{base.__module__}:{base.__qualname__}.{name}"
        for owner in owners
        for base in filter(classes.is_own, owner.__mro__)
        for name, value in vars(base).copy().items()
        if issubclass(type(value), kinds)
    }
