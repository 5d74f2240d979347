"""What a scene file can name: settings, and the classes of the engine, of plug-ins and of the game."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import Literal

from tickwright import audio, graphics, gui, logic, navigation, physics
from tickwright.core.errors import ConfigError, suggest
from tickwright.fields.compound import ListOf, MappingOf
from tickwright.fields.declared import declared_fields
from tickwright.fields.kinds import ANY, COLOR, VECTOR, FilePath
from tickwright.fields.objects import FieldInfo
from tickwright.files.spelling import fold
from tickwright.folder.game_folder import GameFolder
from tickwright.folder.own_code import resolve_own
from tickwright.folder.plugins import Plugins, offered_by
from tickwright.graphics.cameras import MAX_CAMERAS
from tickwright.logic.brick import Actuator, Brick, Controller, Sensor, engine_bricks
from tickwright.scripts.system import System
from tickwright.world.catalogue import TypeInfo, describe
from tickwright.world.component import Component
from tickwright.world.declaration import traits_of

Role = Literal["component", "system", "sensor", "controller", "actuator"]
ROLES: dict[Role, type] = {
    "component": Component,
    "system": System,
    "sensor": Sensor,
    "controller": Controller,
    "actuator": Actuator,
}
_BUILT_IN_PLUGINS = (graphics, physics, navigation, audio, logic, gui)

SCENE_FIELDS = (
    FieldInfo("camera", MappingOf(ANY), {}),
    FieldInfo("cameras", ListOf(MappingOf(ANY), MAX_CAMERAS - 1), ()),
    FieldInfo("gravity", VECTOR, (0, 980)),
    FieldInfo("ambient_light", COLOR, "#ffffff"),
    FieldInfo("map", FilePath("map"), ""),
    FieldInfo("music", FilePath("sound"), ""),
)


def role_of(cls: type) -> Role | None:
    """Return what a file can use a class as, if anything."""
    roles = (role for role, base in ROLES.items() if issubclass(cls, base))
    return None if traits_of(cls).abstract else next(roles, None)


def types_among(classes: Mapping[str, type], role: Role) -> dict[str, TypeInfo]:
    """Describe those of some classes that have a role, under the same names."""
    return {name: describe(cls, name) for name, cls in classes.items() if role_of(cls) == role}


@cache
def engine_types(role: Role = "component") -> dict[str, TypeInfo]:
    """Return the engine's components, or one family of its bricks, by name."""
    if issubclass(base := ROLES[role], Brick):
        return types_among(engine_bricks(base), role)
    return types_among({k: c for each in _BUILT_IN_PLUGINS for k, c in offered_by(each).items()}, role)


def engine_type(name: str, role: Role = "component") -> TypeInfo | None:
    """Return one of them by any spelling of its name."""
    known = engine_types(role)
    return known.get(name) or next((info for key, info in known.items() if fold(key) == fold(name)), None)


def find_class(name: str, folder: GameFolder | None, plugins: Plugins | None = None) -> object:
    """Return what "module:Class" names in a plug-in or in the game. `plugins` default to the folder's."""
    plugins = plugins or (folder.plugins if folder else Plugins())
    return plugins.find(name) if plugins.allows(name) else resolve_own(folder, name, repr(name))


def find_type(
    name: str, folder: GameFolder | None, role: Role = "component", plugins: Plugins | None = None
) -> TypeInfo:
    """Describe "Sprite" or "module:Class". Raises `ConfigError` if there is none or it has another role.

    The module is imported, and whatever it raises passes through.
    """
    if ":" not in name:
        if found := engine_type(name, role):
            return found
        hint = suggest(name[:60], engine_types(role)) or ' The game\'s own are written "module:Class".'
        raise ConfigError(f"there is no {role} {name[:60]!r}.{hint}")
    cls = find_class(name, folder, plugins)
    if not isinstance(cls, type) or not issubclass(cls, ROLES[role]):
        bases = {"component": "tw.Script or tw.Component", "system": "tw.System"}
        base = bases.get(role, f"tickwright.extend.{role.title()}")
        raise ConfigError(f"{name!r} is not a subclass of {base}.")
    if traits_of(cls).abstract:
        raise ConfigError(f"{name!r} is only a base of other classes. Name one of those.")
    if issubclass(cls, Brick) and declared_fields(cls).keys() - cls.__dataclass_fields__.keys():
        raise ConfigError(f"{name!r} has fields, so its class needs @dataclass(frozen=True).")
    return describe(cls, name)
