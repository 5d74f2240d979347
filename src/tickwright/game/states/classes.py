"""Which classes a state may hold, and how each is kept."""

from __future__ import annotations

import dataclasses
import datetime
import enum
import logging
import re
import sys
from collections import Counter
from collections.abc import Callable, Iterable
from decimal import Decimal
from fractions import Fraction
from functools import cache
from pathlib import PurePath
from random import Random, SystemRandom
from types import ModuleType, SimpleNamespace
from typing import Any

import msgspec
import numpy as np

from tickwright.assets import Assets, Font, Image, SpriteSheet
from tickwright.audio import Bus, Sound
from tickwright.core.color import Color
from tickwright.core.faults import is_game_code
from tickwright.core.profiler import Profiler
from tickwright.core.rect import Rect
from tickwright.core.sealed import Sealed
from tickwright.core.vec2 import Vec2
from tickwright.crossing.ui import Ui
from tickwright.crossing.view_state import ViewSubscription
from tickwright.fields.frozen import Frozen
from tickwright.game.services import FramePacing, GameLifetime
from tickwright.input import Gamepad, Input
from tickwright.logic.brick import Brick
from tickwright.routines.starter import Starter
from tickwright.routines.task import Task, outcome_of, undo_ending
from tickwright.saves.storage import Storage
from tickwright.scripts.participant import Participant
from tickwright.scripts.record import ScriptRecord
from tickwright.scripts.script import Script
from tickwright.scripts.system import System
from tickwright.settings import Settings
from tickwright.state import keepers
from tickwright.state.declaration import is_engine_class
from tickwright.state.keepers import Keeper, Opaque
from tickwright.state.kept import KEPT_NAMES, InMemory, Plain
from tickwright.state.layout import Layout
from tickwright.state.patches import Outline, outline_of
from tickwright.state.snapshot import Timeless, Unkeepable
from tickwright.time.game_time import GameTime
from tickwright.world.batch_array import BatchArray
from tickwright.world.component import Component, ObjectComponent
from tickwright.world.entity import Entity
from tickwright.world.kept_arrays import describe_array
from tickwright.world.subsystem import Subsystem

EXTENDED = (Component, Participant, Subsystem, Brick)
"""The classes that games and plug-ins build on."""
_NEUTRAL = (Component, ObjectComponent, Participant, Script, System, Subsystem, Starter, Sealed)

GAME_PARTS: dict[type, Callable[[Any], object]] = {
    GameTime: lambda game: game.time,
    Input: lambda game: game.input,
    Assets: lambda game: game.assets,
    Storage: lambda game: game.storage,
    Ui: lambda game: game.ui,
    Profiler: lambda game: game.profiler,
    Settings: lambda game: game.settings,
    FramePacing: lambda game: game.pacing,
    GameLifetime: lambda game: game.get_service(GameLifetime),
}
"""What a game has one of, and is no part of its state. Data names it by its class."""
_OTHER_PARTS = {"Scenes": "scenes", "Slots": "slots"}

_COMMON = {
    *(type(None), bool, int, float, complex, str, bytes, range, Vec2, Color, Rect, Plain, InMemory),
    *(Entity, ScriptRecord, Image, SpriteSheet, Font, Sound, Bus, Gamepad, ViewSubscription, *GAME_PARTS),
}
_UNCHANGING = (
    *(type, enum.Enum, int, float, str, np.generic, np.dtype, np.ufunc, Decimal, Fraction, PurePath, slice),
    *(datetime.date, datetime.time, datetime.timedelta, re.Pattern, ModuleType, logging.Logger, SystemRandom),
    *(Timeless, type(cache(print)), type(list[int]), type(list.append)),
)
_HARMLESS_BASES = {object, SimpleNamespace, Counter, *keepers.BASES}
_HARMLESS_MODULES = ("abc", "collections.abc", "typing", "_random")

TASKS = Opaque(outcome_of, undo_ending)
BATCH_ARRAYS = keepers.Parts(describe_array)


class _Refusal(Keeper):
    def __init__(self, cause: str) -> None:
        self._cause = cause

    def read(self, objects: list[Any]) -> list[Any]:
        raise Unkeepable(objects[0], self._cause)


def part_name(kind: type) -> str | None:
    """Return the name of a class whose one object belongs to the game."""
    is_part = kind in GAME_PARTS or (is_engine_class(kind) and kind.__name__ in _OTHER_PARTS)
    return kind.__name__ if is_part else None


def part_of(game: object, name: str) -> object:
    if name in _OTHER_PARTS:
        return getattr(game, _OTHER_PARTS[name])
    return {kind.__name__: find for kind, find in GAME_PARTS.items()}[name](game)


def is_record(kind: type) -> bool:
    """Tell whether a class's objects never change, and are made again from their fields."""
    if issubclass(kind, tuple):
        return hasattr(kind, "_fields")
    is_frozen = dataclasses.is_dataclass(kind) and getattr(kind, "__dataclass_params__").frozen  # noqa: B009
    return issubclass(kind, Brick) or (
        is_engine_class(kind) and (is_frozen or issubclass(kind, msgspec.Struct))
    )


class Classes:
    """What has been learned of the classes as they are now. A hot reload calls for a new one."""

    def __init__(self, plugins: Iterable[str]) -> None:
        self.plugins = tuple(plugins)
        self.outlines: dict[type, Outline] = {}
        """Those of the classes that are not the engine's, as they were when a state first held one."""
        self.layout_of: Callable[[type], Layout] = cache(self._new_layout)
        self.keepers_of: Callable[[type], tuple[Keeper, ...] | None] = cache(self._keepers_of)

    def is_own_module(self, name: str) -> bool:
        """Tell whether a module that is loaded is the game's, or that of one of its plug-ins."""
        if any(f"{name}.".startswith(f"{package}.") for package in self.plugins):
            return True
        file = getattr(sys.modules.get(name), "__file__", None)
        return is_game_code(file) if isinstance(file, str) else name == "__main__"

    def is_own(self, kind: type) -> bool:
        if is_engine_class(kind):
            return False
        return issubclass(kind, EXTENDED) or self.is_own_module(kind.__module__)

    def is_state(self, service: object) -> bool:
        """Tell whether a service is kept. One of a library's class, or that stays out, is left as it is."""
        kind = type(service)
        return bool(self.keepers_of(kind)) and (self.is_own(kind) or not self._why_not(kind))

    def _new_layout(self, kind: type) -> Layout:
        if not is_engine_class(kind):
            self.outlines[kind] = outline_of(kind)
        return Layout(kind, _NEUTRAL, is_open=issubclass(kind, Component))

    def _keepers_of(self, kind: type) -> tuple[Keeper, ...] | None:
        if kind in _COMMON:
            return None
        if kind in keepers.EXACT:
            return keepers.EXACT[kind]
        if kind in (Counter, Frozen, BatchArray):
            return {Counter: (keepers.DICTS,), Frozen: (keepers.PROXIES,), BatchArray: (BATCH_ARRAYS,)}[kind]
        if kind is object or issubclass(kind, _UNCHANGING) or kind.__module__ == "typing" or part_name(kind):
            return ()
        if issubclass(kind, Task) and kind not in KEPT_NAMES:
            return (TASKS,)
        if is_record(kind):
            return (keepers.FIXED if issubclass(kind, tuple) else keepers.RECORDS,)
        if not is_engine_class(kind) and hasattr(kind, "declared_state") and self.layout_of(kind).is_out:
            return ()
        if cause := self._why_not(kind):
            return (_Refusal(cause),)
        base = next((keepers.BASES[base] for base in kind.__mro__ if base in keepers.BASES), ())
        return *base, self.layout_of(kind)

    def _why_not(self, kind: type) -> str:
        """Say why the objects of a class cannot be kept by their attributes, or return ""."""
        if kind in keepers.EXACT or kind in (SimpleNamespace, Counter) or is_record(kind):
            return ""
        named = f"{'an' if kind.__name__[0] in 'AEIOUaeio' else 'a'} {kind.__name__}"
        if is_engine_class(kind):
            return "" if kind in KEPT_NAMES or issubclass(kind, EXTENDED) else f"is {named} of the engine's"
        if not self.is_own(kind):
            module = kind.__module__
            return f"is {named}" if module == "builtins" else f"is {named}, from the module {module}"
        for base in kind.__mro__:
            is_harmless = base in _HARMLESS_BASES or base.__module__ in _HARMLESS_MODULES
            if not (is_harmless or is_engine_class(base) or self.is_own(base)):
                return f"is {named}, which derives from {base.__module__}.{base.__name__}"
            if is_engine_class(base) and issubclass(base, Task | Random):
                return f"is {named}, which derives from the engine's {base.__name__}"
        return ""
