"""What a scene file can name: settings, and the classes of the engine, of plug-ins and of the game."""

from __future__ import annotations

from collections.abc import Mapping
from functools import cache
from typing import TYPE_CHECKING, Literal

from tickwright import audio, graphics, logic, physics
from tickwright.core.errors import ConfigError, suggest
from tickwright.fields.declared import declared_fields
from tickwright.fields.kinds import fold
from tickwright.folder.own_code import resolve_own
from tickwright.folder.plugins import Plugins, offered_by
from tickwright.logic.brick import Actuator, Brick, Controller, Sensor
from tickwright.logic.catalogue import FieldInfo, TypeInfo, describe
from tickwright.logic.values import ANY, COLOR, FLAG, NUMBER, RECT, VECTOR, ValueType
from tickwright.scripts.system import System
from tickwright.world.component import Component
from tickwright.world.declaration import traits_of

if TYPE_CHECKING:
    from tickwright.folder.game_folder import GameFolder

Role = Literal["component", "system", "sensor", "controller", "actuator"]
ROLES: dict[Role, type] = {
    "component": Component,
    "system": System,
    "sensor": Sensor,
    "controller": Controller,
    "actuator": Actuator,
}
_BUILT_IN_PLUGINS = (graphics, physics, audio, logic)

SCENE_FIELDS = (
    FieldInfo("camera", ValueType("mapping", options=(ANY,)), {}),
    FieldInfo("gravity", VECTOR, (0, 980)),
    FieldInfo("ambient_light", COLOR, "#ffffff"),
    FieldInfo("map", ValueType("path", asset="map"), ""),
    FieldInfo("music", ValueType("path", asset="sound"), ""),
)
CAMERA_FIELDS = (
    FieldInfo("position", ValueType("vector", optional=True)),
    FieldInfo("zoom", NUMBER, 1),
    FieldInfo("rotation", NUMBER, 0),
    FieldInfo("bounds", ValueType(RECT.kind, optional=True)),
    FieldInfo("follow", ValueType("entity", optional=True)),
    FieldInfo("smoothing", NUMBER, 0),
    FieldInfo("offset", VECTOR, (0, 0)),
    FieldInfo("dead_zone", VECTOR, (0, 0)),
    FieldInfo("unscaled", FLAG, False),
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
        return types_among(base._kinds, role)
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


def game_types(
    folder: GameFolder, role: Role = "component"
) -> tuple[dict[str, TypeInfo], dict[str, Exception]]:
    """Import every module in `scripts/`. Return the classes that they define, and the modules that failed."""
    found: dict[str, TypeInfo] = {}
    failed: dict[str, Exception] = {}
    folder.modules.scan()
    root = folder.path / "scripts"
    for file in sorted(root.rglob("*.py")):
        parts = [part for part in file.relative_to(root).with_suffix("").parts if part != "__init__"]
        name = ".".join(parts)
        if not parts or not all(part.isidentifier() for part in parts) or not folder.modules.provides(name):
            continue
        try:
            module = folder.modules.load(name)
        except (Exception, SystemExit) as error:
            failed[name] = error if isinstance(error, Exception) else RuntimeError("it exits when imported")
            continue
        for key, cls in vars(module).items():
            if (
                isinstance(cls, type)
                and issubclass(cls, ROLES[role])
                and cls.__module__ == name
                and key[0] != "_"
            ):
                found[f"{name}:{key}"] = describe(cls, f"{name}:{key}")
    return found, failed
