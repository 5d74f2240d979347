"""Setting a field of a live entity. An edit may come from a stranger's recording, so none is trusted."""

from __future__ import annotations

import json
import ntpath
import re
from collections.abc import Iterator, Mapping
from contextlib import suppress
from dataclasses import replace
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from tickwright.core.errors import ConfigError, TickwrightError
from tickwright.core.faults import GAME_ERRORS
from tickwright.crossing.edits import FieldEdit
from tickwright.fields import kinds
from tickwright.fields.compound import AnyOf, ListOf, MappingOf, TupleOf
from tickwright.fields.kinds import INTEGER, NUMBER, TEXT, VECTOR, EntityId, Kind, show
from tickwright.fields.objects import FieldInfo, field_named
from tickwright.files.jsonfile import parse_json
from tickwright.files.paths import is_inside
from tickwright.graphics.effect_fields import EffectKind, MaterialKind
from tickwright.logic.bricks import Bricks, FirstValues, retune
from tickwright.world.catalogue import describe
from tickwright.world.entity import Entity, world_of

if TYPE_CHECKING:
    from tickwright.game.runtime import Runtime

MAX_VALUE_LENGTH = 200_000
FIRST_KEPT = "first/kept"
"""Names the first values of the kept properties of a `Bricks`. "kept" is their values now."""
ENTITY_FIELDS = (
    FieldInfo("name", TEXT, ""),
    FieldInfo("position", VECTOR, (0, 0)),
    FieldInfo("rotation", NUMBER, 0),
    FieldInfo("scale", VECTOR, (1, 1)),
    FieldInfo("skipped_ticks", INTEGER, 0),
    FieldInfo("time_scale", NUMBER, 1),
)
_PLAIN = (
    *(kinds.Anything, kinds.Number, kinds.Flag, kinds.Choice, kinds.Text, kinds.FilePath, kinds.Colour),
    *(kinds.Vector, kinds.EntityLink, MaterialKind, EffectKind),
)
_IN_A_RULE = re.compile(r"rules/([0-9]{1,6})/(sensors|actuators)/([0-9]{1,6})/(.*)")
"""Controllers are left out, as they can name a function."""
_CODE = re.compile(r"\s*[^\W\d][\w.]*\s*:\s*[^\W\d][\w.]*\s*")
_PICTURE = re.compile(r"\[img\s*=([^\[\]\n]*)")
_FILE_LIKE = re.compile(r"[/\\].*[/\\.]|^\s*\.\.[/\\]", re.DOTALL)


class Prepared(NamedTuple):
    """An edit whose field has been found and whose value has been read."""

    owner: object
    field: FieldInfo
    value: Any
    spot: tuple[Bricks, int, str, int] | None = None
    """If the owner is a brick: its component, its rule's number, its family and its place in that."""


def is_editable(kind: Kind) -> bool:
    """Tell whether a kind holds only data. Rules, for one, can name code."""
    match kind:
        case ListOf(item) | MappingOf(item):
            return is_editable(item)
        case TupleOf(inner) | AnyOf(inner):
            return all(map(is_editable, inner))
    return isinstance(kind, _PLAIN)


def find_entity(runtime: Runtime, scene: int, id: int) -> Entity | None:
    """Return a live entity by its scene's number and its id."""
    world = next((each.world for each in runtime.scenes.active if each.world.number == scene), None)
    return world.entity_with_id(id) if world else None


def prepare(runtime: Runtime, edit: FieldEdit) -> Prepared:
    """Check an edit, running none of the game's code. Raises `ConfigError`."""
    if (entity := find_entity(runtime, edit.scene, edit.entity)) is None:
        raise ConfigError(f"Entity #{edit.entity} is no longer in the game.")
    owner: object = entity
    fields: tuple[FieldInfo, ...] = ENTITY_FIELDS
    if edit.part:
        same = [part for part in entity.components if type(part).__name__ == edit.part]
        if edit.nth >= len(same):
            raise ConfigError(f"The {entity} has no {show(edit.part)}.")
        owner, fields = same[edit.nth], describe(type(same[edit.nth]), runs_code=False).fields
    name, spot = edit.field, None
    if isinstance(owner, Bricks) and name == FIRST_KEPT:
        owner, name = FirstValues(owner), "kept"
    elif isinstance(owner, Bricks) and (found := _IN_A_RULE.fullmatch(name)):
        spot, name = (owner, int(found[1]), found[2], int(found[3])), found[4]
        try:
            owner = getattr(owner.rules[spot[1]], spot[2])[spot[3]]
        except IndexError:
            raise ConfigError(f"The {entity} has no such brick in the running game.") from None
        fields = describe(type(owner), runs_code=False).fields
    if (field := field_named(fields, name)) is None:
        raise ConfigError(f"{type(owner).__name__} declares no field {show(name)}.")
    return Prepared(
        owner, field, _read(runtime, entity, f"{type(owner).__name__}.{field.name}", field, edit), spot
    )


def _read(runtime: Runtime, entity: Entity, label: str, field: FieldInfo, edit: FieldEdit) -> Any:
    if not is_editable(field.type):
        raise ConfigError(f"{label} cannot be changed in a running game.")
    if len(edit.value) > MAX_VALUE_LENGTH:
        raise ConfigError(f"The value for {label} is longer than {MAX_VALUE_LENGTH:,} characters.")
    data = parse_json(edit.value, f"The value for {label}", max_depth=8)
    try:
        json.dumps(data, allow_nan=False)
    except ValueError:
        raise ConfigError(f"{label} takes only finite numbers.") from None
    for path in _paths_in(data, is_prose=isinstance(field.type, kinds.Text)):
        if _CODE.fullmatch(path):
            raise ConfigError(f"{label} cannot be set to {show(path)} in a running game, as that names code.")
        if _leads_out(runtime.game.folder, path):
            raise ConfigError(f"{label} cannot name {show(path)}, which is outside the game's folder.")
    value = field.type.read(data, label)
    if isinstance(value, EntityId):
        is_id = re.fullmatch(r"[0-9]{1,12}", value.id)
        if (value := is_id and world_of(entity).entity_with_id(int(value.id))) is None:
            raise ConfigError(f"{label} cannot refer to an entity that is not in its scene.")
    return value


def apply(runtime: Runtime, edit: FieldEdit) -> str:
    """Carry out an edit, and return why it is refused, or ""."""
    try:
        owner, field, value, spot = prepare(runtime, edit)
    except ConfigError as error:
        return str(error)
    try:
        if edit.keys:
            value = _merged(getattr(owner, field.name, None), value, edit.keys)
        if spot is not None:
            bricks, number, family, at = spot
            same = list(getattr(bricks.rules[number], family))
            same[at] = replace(same[at], **{field.name: value})
            changes: dict[str, Any] = {family: same}
            retune(bricks, number, replace(bricks.rules[number], **changes))
        elif isinstance(owner, Entity) and field.name == "position":
            owner.teleport(*value)  # or a body would take the move as its velocity
        else:
            setattr(owner, field.name, value)
    except GAME_ERRORS as error:
        is_plain = isinstance(error, TickwrightError | ValueError | TypeError)
        cause = str(error) if is_plain else f"{type(error).__name__}: {error}"
        return f"{type(owner).__name__}.{field.name} is not changed: {cause.removesuffix('.')}."
    return ""


def _merged(old: Any, new: Any, keys: tuple[int | str, ...]) -> Any:
    if isinstance(old, Mapping) and isinstance(new, dict):
        kept = {key: item for key, item in old.items() if key in new or key not in keys}
        return kept | {key: item for key, item in new.items() if key in keys}
    if isinstance(old, tuple | list) and hasattr(new, "_make") and len(old) == len(new):
        return new._make(new[at] if at in keys else old[at] for at in range(len(new)))
    return new


def _paths_in(data: Any, *, is_prose: bool) -> Iterator[str]:
    """Yield every text that the engine or the game might open. Prose counts only if it looks like a file."""
    if isinstance(data, str):
        yield from _PICTURE.findall(data)
        if not is_prose or _FILE_LIKE.search(data):
            yield data
    elif isinstance(data, list | dict):
        for item in data.values() if isinstance(data, dict) else data:
            yield from _paths_in(item, is_prose=is_prose)


def _leads_out(folder: Path, text: str) -> bool:
    """The spelling is judged first, as Windows would read it, so that no other drive or host is asked."""
    path = ntpath.normpath(text.strip().strip("\"'"))
    if path.startswith("\\") or path.partition("\\")[0] == ".." or re.match(r"[A-Za-z]:\S", path):
        return True
    with suppress(OSError, ValueError):  # no file can have such a name
        return not is_inside(folder, folder / path.replace("\\", "/"))
    return False
