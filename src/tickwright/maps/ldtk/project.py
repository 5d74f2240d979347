"""An LDtk project: its definitions, and where its levels lie."""

from __future__ import annotations

import re
from collections.abc import Iterator
from pathlib import Path
from typing import Any

from tickwright.assets.files import display_name
from tickwright.core.errors import AssetError, suggest
from tickwright.core.rect import Rect
from tickwright.files.jsonfile import parse_json, parse_large_json
from tickwright.files.paths import is_inside
from tickwright.files.textfile import read_text
from tickwright.maps.tiled.cells import Csv
from tickwright.maps.tiled.fields import Element
from tickwright.maps.tiled.limits import MAX_FILE_BYTES, MAX_PIXEL
from tickwright.maps.tiled.model import MapLevel

MAX_LEVELS = 16_384
_DIRECTIONS = {"<": "below", ">": "above", "o": "overlap"}
_LINES = {"LinearHorizontal": ("w", "e"), "LinearVertical": ("n", "s")}


class Project:
    """A project's file in memory. Its levels are read from it, or from their own files, one at a time."""

    def __init__(self, path: Path, root: Path) -> None:
        self.path, self.root = path, root
        self.fields = fields = read_file(path, root)
        if "defs" not in fields:
            raise fields.error("this is not an LDtk project: it has no 'defs'")
        if re.match(r"0\.", version := fields.text("jsonVersion")):
            raise fields.error(f"it is from LDtk {version:.20}. Open and save it with LDtk 1.0 or later")
        defs = fields.child(fields.get("defs"), "defs")
        self.layers, self.entities, self.tilesets = (
            {each.integer("uid", None): each for each in named(defs, key, kind, "identifier")}
            for key, kind in (("layers", "layer"), ("entities", "entity"), ("tilesets", "tileset"))
        )
        self.levels: dict[str, MapLevel] = {}
        """By IID, in the project's order."""
        self._written: dict[str, Element] = {}
        self._in_line: dict[str, list[MapLevel]] = {}
        worlds = list(named(fields, "worlds", "world", "identifier"))
        for world in worlds or [fields]:
            self._add_world(world, world.name("identifier") if worlds else "", len(worlds) > 1)
        if not self.levels:
            raise fields.error("it has no levels")

    def level(self, name: str) -> MapLevel:
        """Return the level of a name, a "world/name" or an IID. No name, or a world's, gives the first."""
        levels = list(self.levels.values())
        found = [each for each in levels if name in (each.name, f"{each.world}/{each.name}", each.iid)]
        if len(found) > 1:
            choices = " or ".join(repr(f"{each.world}/{each.name}") for each in found[:8])
            raise self.fields.error(f"several worlds have a level {name!r}; write {choices}")
        for each in found or [each for each in levels if name in ("", each.world)]:
            return each
        names = [each.path.rpartition("#")[2] for each in levels]
        hint = suggest(name, names[:1000]) or f" It has: {', '.join(names[:12])}{', ...' * (len(names) > 12)}"
        raise self.fields.error(f"there is no level {name!r}.{hint}")

    def level_in(self, file: Path) -> MapLevel:
        """Return the level that has a file of its own."""
        for level in self.levels.values():
            if self.file_of(level) == file:
                return level
        raise self.fields.error(f"none of its levels is in {file.name}")

    def file_of(self, level: MapLevel) -> Path | None:
        """Return a level's own file, if it has one."""
        written = self._written[level.iid]
        is_apart = "layerInstances" not in written and written.text("externalRelPath")
        return written.path("externalRelPath") if is_apart else None

    def content_of(self, level: MapLevel) -> Element:
        """Return all that is written about a level. Paths in it start from the project's folder."""
        if (file := self.file_of(level)) is None:
            return self._written[level.iid]
        try:
            return read_file(file, self.root)
        except AssetError as error:
            raise AssetError(f"{error} (a level of {self.path})") from None

    def neighbors_of(self, level: MapLevel) -> tuple[MapLevel, ...]:
        found, written = list(self._in_line.get(level.iid, ())), self._written[level.iid]
        for values in () if found else written.items("__neighbours"):
            entry = written.child(values, "a neighbour")
            if (other := self.levels.get(entry.text("levelIid"))) is not None:
                found.append(other._replace(direction=_DIRECTIONS.get(entry.text("dir"), entry.text("dir"))))
        return tuple(found)

    def locate(self, holder: Element, key: str) -> Path:
        """Read a path. It starts from the project's folder, also in a level's own file."""
        return Element(holder.values, self.path, holder.where).path(key)

    def _add_world(self, world: Element, world_name: str, is_one_of_many: bool) -> None:
        """In a linear layout LDtk saves no places and no neighbours, so the levels are laid edge to edge."""
        sides, before = _LINES.get(world.text("worldLayout")), None
        prefix = f"{display_name(self.root, self.path)}#{f'{world_name}/' * is_one_of_many}"
        for fields in named(world, "levels", "level", "identifier", MAX_LEVELS - len(self.levels)):
            name, (x, y) = fields.name("identifier", None), fields.point("worldX", "worldY")
            if sides:
                edge = before.bounds if before else Rect(0, 0, 0, 0)
                x, y = (edge.right, 0) if sides[0] == "w" else (0, edge.bottom)
            size = (fields.integer(key, None, 1, int(MAX_PIXEL)) for key in ("pxWid", "pxHei"))
            iid, depth = fields.text("iid") or prefix + name, fields.integer("worldDepth", 0, -(2**31))
            level = MapLevel(name, prefix + name, iid, world_name, Rect(x, y, *size), depth)
            if sides and before:
                self._in_line.setdefault(before.iid, []).append(level._replace(direction=sides[1]))
                self._in_line[iid] = [before._replace(direction=sides[0])]
            self.levels[iid], self._written[iid], before = level, fields, level


def named(
    owner: Element, key: str, kind: str, name_key: str = "__identifier", limit: int | None = None
) -> Iterator[Element]:
    """Yield the objects of a list, wrapped so that errors call each by its kind and its name."""
    for values in owner.items(key, limit):
        yield owner.child(values, f"{kind} {owner.child(values, kind).name(name_key)!r}")


def numbers(holder: Element, key: str, default: tuple[float, ...]) -> tuple[float, ...]:
    """Read a list of as many numbers as `default` has. A missing or an empty one gives that."""
    written = holder.items(key) or default
    if len(written) != len(default):
        raise holder.refusal(key, f"{len(default)} numbers")
    return tuple(Element({key: each}, holder.file, holder.where).number(key, None) for each in written)


def read_file(path: Path, root: Path) -> Element:
    """Read a project or a level. IntGrid values are decoded later, and in pieces."""
    text = read_text(path, max_bytes=MAX_FILE_BYTES, error=AssetError)
    data: Any
    try:
        data = parse_large_json(text, "intGridCsv", lambda _, start, end: Csv(text, start, end))
    except ValueError:
        data = parse_json(text, str(path), error=AssetError, quotes=is_inside(root, path))
    return Element(data, path, "")


def project_of(level_file: Path) -> Path:
    """Return the project that a level's own file belongs to, which has the name of that file's folder."""
    folder = level_file.parent
    namesakes = (
        each for each in sorted(folder.parent.glob("*.[lL][dD][tT][kK]")) if each.stem == folder.name
    )
    return next(namesakes, folder.parent / f"{folder.name}.ldtk")


def is_backup(path: Path) -> bool:
    """Tell whether a file or a folder is among the copies that LDtk keeps of a project."""
    folders = (each for each in (path, *path.parents) if each.name == "backups")
    return path.name.endswith(".backup.ldtk") or any(project_of(each).is_file() for each in folders)
