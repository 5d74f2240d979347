"""Reading and changing the rules of a `Bricks` component, however loosely a file has written them."""

from __future__ import annotations

from typing import Any, NamedTuple

from tickwright.core.errors import ConfigError
from tickwright.editor.model.catalogue import Catalogue
from tickwright.editor.model.parts import UNSET
from tickwright.editor.model.starters import blank
from tickwright.fields.frozen import Frozen, freeze
from tickwright.fields.objects import read_fields
from tickwright.fields.where import Where
from tickwright.files import mistakes
from tickwright.logic.actuators.flow import LOADING
from tickwright.logic.brick import Brick, read_brick
from tickwright.logic.rule import MAX_BRICKS
from tickwright.scene_files.rule_changes import ID, as_object, listed
from tickwright.scene_files.types import ROLES, Role
from tickwright.world.catalogue import TypeInfo

FAMILIES: dict[str, Role] = {"sensors": "sensor", "controller": "controller", "actuators": "actuator"}
Rules = tuple[Any, ...]


class Spot(NamedTuple):
    """Where a brick is."""

    rule: int
    family: str
    at: int = 0


def bricks_of(rule: Any, family: str) -> tuple[Any, ...]:
    given = as_object(rule).lookup(family)
    return (given or "And",) if family == "controller" else listed(given)


def info_of(catalogue: Catalogue, family: str, brick: Any) -> TypeInfo | None:
    return catalogue.find(str(as_object(brick).lookup("type")), FAMILIES[family])


def new_brick(info: TypeInfo) -> Frozen:
    made: Frozen = freeze({"type": info.name} | {f.name: blank(f.type) for f in info.fields if f.required})
    return made


def mistake_in(catalogue: Catalogue, family: str, brick: Any) -> str:
    """Return what the game would say of a brick, or nothing."""
    said: list[mistakes.Mistake] = []
    name, base = str(as_object(brick).lookup("type")), ROLES[FAMILIES[family]]
    assert issubclass(base, Brick)
    try:
        if ":" not in name:
            read_brick(base, brick, Where(warn_to=said.append))
        elif info := info_of(catalogue, family, brick):
            read_fields(
                info.fields, as_object(brick).without("type"), Where(subject="It", warn_to=said.append)
            )
        else:
            return catalogue.why_missing(name, FAMILIES[family])
    except ConfigError as error:
        said = [mistakes.mistake_in(error)]
    text = said[0].message.removeprefix(f" ({as_object(brick).lookup('type')})").lstrip(": ") if said else ""
    return text[:1].upper() + text[1:]


def with_key(rules: Rules, at: int, key: str, value: Any) -> Rules:
    """Set a key of a rule. An empty value leaves the key out."""
    rule = as_object(rules[at])
    return (*rules[:at], rule.with_item(key, value) if value else rule.without(key), *rules[at + 1 :])


def spliced(rules: Rules, spot: Spot, removed: int, *added: Any) -> Rules:
    """Take bricks out at a spot and put others in."""
    if spot.family == "controller":
        return with_key(rules, spot.rule, spot.family, added[0] if added else None)
    bricks = bricks_of(rules[spot.rule], spot.family)
    bricks = (*bricks[: spot.at], *added, *bricks[spot.at + removed :])
    if added and len(bricks) > MAX_BRICKS:
        raise ValueError(f"A rule has at most {MAX_BRICKS} {spot.family}.")
    return with_key(rules, spot.rule, spot.family, bricks)


def with_field(rules: Rules, spot: Spot, name: str, value: Any) -> Rules:
    """Set a field of a brick, or leave it out if the value is `UNSET`."""
    brick = as_object(bricks_of(rules[spot.rule], spot.family)[spot.at])
    brick = brick.without(name) if value is UNSET else brick.with_item(name, value)
    if brick.lookup("type") == "Scene" and brick.lookup("path") and brick.lookup("action") not in LOADING:
        # Only some of its actions take a path, so the field that was just set decides the other.
        brick = brick.with_item("action", "replace") if name == "path" else brick.without("path")
    return spliced(rules, spot, 1, brick)


def rewired(rules: Rules, source: Spot, target: Spot, *, copy: bool = False) -> Rules:
    """Move or copy a brick to stand before another, in any rule."""
    brick = bricks_of(rules[source.rule], source.family)[source.at]
    if isinstance(brick, Frozen) and (copy or source.rule != target.rule):
        brick = brick.without(ID)
    if not copy:
        rules = spliced(rules, source, 1)
        if source.rule == target.rule and source.at < target.at:
            target = target._replace(at=target.at - 1)
    return spliced(rules, target, 0, brick)
