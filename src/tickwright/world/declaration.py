"""What a component or a brick tells the tools about itself, in the keywords of its class statement."""

from __future__ import annotations

import re
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any, Literal, TypeAlias, get_args

from tickwright.core.errors import suggest
from tickwright.fields.declared import declared_fields, parameters_of
from tickwright.world.subsystem import Subsystem

AssetKind: TypeAlias = Literal["image", "sheet", "font", "sound", "map", "prefab", "scene", "file"]
ASSET_KINDS: tuple[AssetKind, ...] = get_args(AssetKind)

_ICON = re.compile(r"[a-z]+|M[A-Za-z\d\s,.+-]+")


@dataclass(frozen=True)
class Traits:
    """Scene files, maps, the editor, `check`, the schemas and export know a class by this and its fields."""

    assets: Mapping[str, AssetKind] = field(default_factory=dict)
    """The fields that name files, with the kind of file that each takes."""
    icon: str = "script"
    """The name of one of the editor's icons, or an SVG path on a grid of 24 units."""
    group: str = ""
    """The submenu in which the editor offers it."""
    subsystem: type[Subsystem] | None = None
    """Is made when a scene first has the component."""
    needs: str = ""
    """The component that a brick's entity must have, named as in a file."""
    abstract: bool = False
    """It is only a base of other classes. Subclasses do not inherit this."""


_PLAIN = Traits()


def traits_of(cls: type) -> Traits:
    """Return what a class and its bases have declared."""
    return getattr(cls, "_traits", _PLAIN)


def declare(cls: type, assets: Mapping[str, AssetKind] | None, **keywords: Any) -> None:
    """Check the keywords of a class statement, and add those that are not None to what the bases declare."""
    inherited = traits_of(cls)
    given = {key: value for key, value in keywords.items() if value is not None}
    if assets is not None:
        _check_assets(cls, assets)
        given["assets"] = {**inherited.assets, **assets}
    made = replace(inherited, **given)
    if not (isinstance(made.icon, str) and _ICON.fullmatch(made.icon)):
        raise TypeError(f'{cls.__name__}: icon is a name such as "sound", or an SVG path such as "M4 4h16".')
    if not (isinstance(made.group, str) and isinstance(made.needs, str)):
        raise TypeError(f'{cls.__name__}: group and needs are text, as in needs="RigidBody".')
    if made.subsystem and not (isinstance(made.subsystem, type) and issubclass(made.subsystem, Subsystem)):
        raise TypeError(f"{cls.__name__}: subsystem is a subclass of Subsystem, not {made.subsystem!r}.")
    setattr(cls, "_traits", made)  # noqa: B010


def _check_assets(cls: type, assets: Mapping[str, AssetKind]) -> None:
    if not isinstance(assets, Mapping):
        raise TypeError(f'{cls.__name__}: assets gives each field\'s kind, as in {{"picture": "image"}}.')
    fields = [*declared_fields(cls), *(each.name for each in parameters_of(cls))]
    for name, kind in assets.items():
        if name not in fields:
            raise TypeError(f"{cls.__name__} has no field {name!r} for its assets.{suggest(name, fields)}")
        if kind not in ASSET_KINDS:
            raise TypeError(
                f"{cls.__name__}.{name}: the kinds of asset are {', '.join(ASSET_KINDS)}, and not {kind!r}."
            )
