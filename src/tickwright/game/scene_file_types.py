"""What a scene file can name: engine components, bricks, settings, and the game's own classes."""

from __future__ import annotations

from functools import cache
from typing import TYPE_CHECKING, Literal

from tickwright import audio, graphics, physics
from tickwright.core.errors import ConfigError, suggest
from tickwright.core.fields import fold
from tickwright.logic.brick import Actuator, Brick, Controller, Sensor
from tickwright.logic.bricks import Bricks
from tickwright.logic.catalogue import FieldInfo, TypeInfo, describe
from tickwright.logic.own_code import resolve_own
from tickwright.logic.values import ANY, COLOR, FLAG, NUMBER, PATH, RECT, VECTOR, ValueType
from tickwright.scripts.system import System
from tickwright.world.component import Component

if TYPE_CHECKING:
    from tickwright.game.folder import GameFolder

Role = Literal["component", "system"]

SCENE_FIELDS = (
    FieldInfo("camera", ValueType("mapping", options=(ANY,)), {}),
    FieldInfo("gravity", VECTOR, (0, 980)),
    FieldInfo("ambient_light", COLOR, "#ffffff"),
    FieldInfo("map", PATH, ""),
    FieldInfo("music", PATH, ""),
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
_BASES: dict[Role, type] = {"component": Component, "system": System}


@cache
def engine_components() -> dict[str, TypeInfo]:
    """Return the engine's components by name."""
    classes = [getattr(package, name) for package in (graphics, physics, audio) for name in package.__all__]
    usable = [c for c in (*classes, Bricks) if isinstance(c, type) and issubclass(c, Component)]
    return {c.__name__: describe(c) for c in usable if c not in (physics.Collider, physics.Joint)}


@cache
def brick_types() -> dict[str, dict[str, TypeInfo]]:
    """Return the bricks by name, under "sensors", "controllers" and "actuators"."""
    families: dict[str, type[Brick]] = {"sensors": Sensor, "controllers": Controller, "actuators": Actuator}
    return {key: {name: describe(c) for name, c in family._kinds.items()} for key, family in families.items()}


def find_type(name: str, folder: GameFolder | None, role: Role = "component") -> TypeInfo:
    """Describe "Sprite" or "module:Class". Raises `ConfigError` if there is none or it has another role.

    The game's module is imported, and whatever it raises passes through.
    """
    if ":" in name:
        cls = resolve_own(folder, name, repr(name))
        if not isinstance(cls, type) or not issubclass(cls, _BASES[role]):
            bases = "tw.System" if role == "system" else "tw.Script or tw.Component"
            raise ConfigError(f"{name!r} is not a subclass of {bases}.")
        return describe(cls, name)
    known = engine_components() if role == "component" else {}
    found = known.get(name) or next((info for key, info in known.items() if fold(key) == fold(name)), None)
    if found is None:
        hint = suggest(name[:60], known) or ' The game\'s own are written "module:Class".'
        raise ConfigError(f"there is no {role} {name[:60]!r}.{hint}")
    return found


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
                and issubclass(cls, _BASES[role])
                and cls.__module__ == name
                and key[0] != "_"
            ):
                found[f"{name}:{key}"] = describe(cls, f"{name}:{key}")
    return found, failed
