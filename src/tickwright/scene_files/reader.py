"""From a scene file's text to its document. Whatever is not understood is kept."""

from __future__ import annotations

import itertools
import os
from dataclasses import replace
from pathlib import Path
from typing import Any

from tickwright.core.errors import ConfigError
from tickwright.fields.compound import AnyOf
from tickwright.fields.frozen import EMPTY, Frozen, freeze
from tickwright.fields.kinds import NUMBER, PATH, TEXT, VECTOR, Number, show
from tickwright.fields.objects import match_keys
from tickwright.fields.where import Where
from tickwright.files.jsonfile import keep_comments, parse_json
from tickwright.files.mistakes import Mistake
from tickwright.files.paths import is_inside
from tickwright.files.textfile import decode_text, read_bytes
from tickwright.scene_files.model import (
    FORMAT_VERSION,
    MAX_DEPTH,
    MAX_ENTITIES,
    ComponentData,
    EntityData,
    Override,
    SceneDocument,
)
from tickwright.time.clock import MAX_TIME_SCALE

MAX_BYTES = 32 * 2**20
MAX_COMPONENTS = 256

SCENE_KEYS = ("version", "systems", "entities")
_SHARED_KEYS = ("name", "position", "rotation", "scale", "components")
ENTITY_KEYS = ("id", *_SHARED_KEYS, "skipped_ticks", "time_scale", "prefab", "overrides", "children")
OVERRIDE_KEYS = ("target", *_SHARED_KEYS)

_SCALE = AnyOf((VECTOR, NUMBER))
ENTITY_KINDS = {
    "name": TEXT,
    "position": VECTOR,
    "rotation": NUMBER,
    "scale": _SCALE,
    "prefab": PATH,
    "skipped_ticks": Number(0, 2**31 - 1, whole=True),
    "time_scale": Number(0, MAX_TIME_SCALE),
}
_OTHER_FILES = {"tilesets": "a Tiled map", "frames": "a sprite sheet", "actions": "an input profile"}


def read_scene(
    path: str | os.PathLike[str], source: str | None = None, *, folder: Path | None = None
) -> SceneDocument:
    """Read a scene or prefab file, or raise `ConfigError`. `source` is what messages call the file.

    They do not quote a file that is outside the game's `folder` and is not JSON.
    """
    source = source or os.fspath(path)
    try:
        data = read_bytes(path, max_bytes=MAX_BYTES)
    except ConfigError as error:
        raise ConfigError(str(error).replace(os.fspath(path), source, 1)) from None
    return parse_scene(
        decode_text(data, source), source, quotes=folder is None or is_inside(folder, Path(path))
    )


def parse_scene(text: str, source: str = "the scene", *, quotes: bool = True) -> SceneDocument:
    """Read a scene file's text. `//` comments move to the key "_comments", so that saving keeps them."""
    data = parse_json(text, source, empty={}, max_depth=2 * MAX_DEPTH + 24, quotes=quotes)
    if not quotes and not isinstance(data, dict):  # a file that holds only a PIN is valid JSON
        raise ConfigError(f"{source}: this is not a scene file, which is an object, {{...}}.")
    keep_comments(data, text)
    return scene_from_data(data, source)


def scene_from_data(data: Any, source: str = "the scene") -> SceneDocument:
    """Read parsed JSON. Entities that have no id, or one that is taken, are given the lowest free number."""
    where = Where(source)
    known, settings = _split(data, SCENE_KEYS, where)
    if "entities" not in known:
        for key, what in _OTHER_FILES.items():
            if key in settings:
                raise ConfigError(f"{source}: this is {what}, not a scene file.")
        if settings.lookup("components") is not None:
            raise ConfigError(f'{source}: this is one entity; put it inside {{"entities": [...]}}.')
    version = Number(1, 1e9, whole=True).read(known.get("version", 1), where.at("version"))
    if version > FORMAT_VERSION:
        raise where.error(
            f": this scene was saved by a newer Tickwright, in format {version}. "
            f"This one reads up to format {FORMAT_VERSION}; upgrade it to open the file.",
            "version",
        )
    reader = _Reader()
    entities = reader.entities(known, "entities", where, 1)
    systems = _components(known, "systems", where)
    return SceneDocument(reader.identified(entities), settings, systems, tuple(reader.notices))


class _Reader:
    def __init__(self) -> None:
        self.notices: list[Mistake] = []
        self._count = 0
        self._ids: set[str] = set()

    def entities(self, known: dict[str, Any], key: str, where: Where, depth: int) -> tuple[EntityData, ...]:
        return tuple(
            self._entity(item, here, depth) for item, here in _items(known, key, where, MAX_ENTITIES)
        )

    def identified(self, entities: tuple[EntityData, ...]) -> tuple[EntityData, ...]:
        if len(self._ids) == self._count:
            return entities
        free = (id for id in map(str, itertools.count(1)) if id not in self._ids)

        def fill(entity: EntityData) -> EntityData:
            return replace(entity, id=entity.id or next(free), children=tuple(map(fill, entity.children)))

        return tuple(map(fill, entities))

    def _entity(self, data: Any, where: Where, depth: int) -> EntityData:
        self._count += 1
        if self._count > MAX_ENTITIES:
            raise ConfigError(f"{where.file}: there are more entities than the limit of {MAX_ENTITIES:,}.")
        if depth > MAX_DEPTH:
            raise ConfigError(f"{where.file}: entities are nested deeper than the limit of {MAX_DEPTH}.")
        known, extra = _split(data, ENTITY_KEYS, where)
        id = TEXT.read(known.get("id", ""), where.at("id"))
        if isinstance(label := known.get("name") or id, str) and label:
            where = Where(where.file, f"entity {label[:60]!r}", where.path)
        if "/" in id:
            raise where.error(f": an id cannot contain '/', but this one is {show(id)}.", "id")
        if id in self._ids:
            cause = f": The id {id!r} is used twice; the later entity was given a new one."
            self.notices.append(Mistake(where.file, "", cause, (*where.path, "id")))
            id = ""
        elif id:
            self._ids.add(id)
        overrides = _items(known, "overrides", where, MAX_ENTITIES)
        return EntityData(
            id,
            **_values(known, where),
            overrides=tuple(_override(item, here) for item, here in overrides),
            children=self.entities(known, "children", where, depth + 1),
            extra=extra,
        )


def _override(data: Any, where: Where) -> Override:
    known, extra = _split(data, OVERRIDE_KEYS, where)
    if "target" not in known:
        raise where.error(' needs a "target": the id of an entity in the prefab.')
    return Override(TEXT.read(known["target"], where.at("target")), **_values(known, where), extra=extra)


def _values(known: dict[str, Any], where: Where) -> dict[str, Any]:
    values = {key: kind.read(known[key], where.at(key)) for key, kind in ENTITY_KINDS.items() if key in known}
    for key in {"position", "scale"} & values.keys():
        values[key] = tuple(values[key]) if isinstance(values[key], tuple) else (values[key], values[key])
    return values | {"components": _components(known, "components", where)}


def _components(holder: dict[str, Any], key: str, where: Where) -> tuple[ComponentData, ...]:
    parts = []
    for item, here in _items(holder, key, where, MAX_COMPONENTS):
        known, fields = _split({"type": item} if isinstance(item, str) else item, ("type", "fields"), here)
        kind = TEXT.read(known.get("type", ""), here.at("type")).strip()
        if not kind:
            raise here.error(' needs a "type", such as "Sprite" or "player:Player".')
        if "fields" in known:  # how fields that are themselves named "type" or "fields" are written
            fields = Frozen({**fields, **_split(known["fields"], (), here.at("fields"))[1]})
        parts.append(ComponentData(kind, fields))
    return tuple(parts)


def _items(known: dict[str, Any], key: str, where: Where, limit: int) -> list[tuple[Any, Where]]:
    """Return the items of the list at a key, each with its place. A lone object needs no brackets."""
    if key not in known:
        return []
    items, where = [known[key]] if isinstance(known[key], dict) else known[key], where.at(key)
    if not isinstance(items, list | tuple):
        raise where.error(f" is {show(items)}, but must be a list, [...].")
    if len(items) > limit:
        raise where.error(f" has {len(items):,} items, and the limit is {limit:,}.")
    return [(item, where.at(index)) for index, item in enumerate(items)]


def _split(data: Any, keys: tuple[str, ...], where: Where) -> tuple[dict[str, Any], Frozen]:
    """Return the values under `keys`, however they are spelled and leaving out nulls, and all the rest."""
    found, others = match_keys(data, keys, where)
    known = {key: data[written] for key, written in found.items() if data[written] is not None}
    return known, Frozen({str(key): freeze(data[key]) for key in others}) if others else EMPTY
