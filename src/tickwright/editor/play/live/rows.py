"""The rows of the live tree that are in view. The whole tree is only ever a few arrays."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import PurePosixPath
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from tickwright.editor.play.live.wire import MARGIN, Key, Page, Row, Span
from tickwright.graphics import Sprite
from tickwright.scene_files.spawn import SceneFiles
from tickwright.world.component import Component
from tickwright.world.declaration import traits_of
from tickwright.world.entity import Entity, row_of
from tickwright.world.world import World

MAX_NAME = 120
_SCENE = -1


@contextmanager
def leaving_no_trace(worlds: list[World]) -> Iterator[None]:
    """Drop the objects that reading makes for a batch's entities: a scene with more takes longer to close."""
    counts = [len(world.handles) for world in worlds]
    try:
        yield
    finally:
        for world, count in zip(worlds, counts, strict=True):
            while len(world.handles) > count:
                world.handles.popitem()


def _main_part(entity: Entity) -> Component | None:
    """Return the component that says most about an entity: the game's own, or else the first."""
    parts = entity.components
    for part in parts:
        if not type(part).__module__.startswith("tickwright."):
            return part
    return parts[0] if parts else None


def name_of(entity: Entity) -> str:
    """Return an entity's name, or else its script's, its picture's or its first component's."""
    part = _main_part(entity)
    if entity.name or part is None:
        return entity.name[:MAX_NAME] or "Entity"
    if type(part) is Sprite and isinstance(part.image, str):
        return PurePosixPath(part.image).stem[:MAX_NAME]
    return type(part).__name__


def title_of(world: World) -> str:
    """Return a scene's name, with that of the file that filled it."""
    files, name = world.subsystems.get(SceneFiles), world.scene.name
    sources = files.sources if isinstance(files, SceneFiles) else {}
    stem = PurePosixPath(next(iter(sources), name)).stem
    return (name if stem in name else f"{name}: {stem}")[:MAX_NAME] or "Scene"


class _Listing(NamedTuple):
    """The rows of one world in the order of the tree, after a `_SCENE` for the scene itself."""

    world: World
    rows: NDArray[Any]
    depths: NDArray[Any]
    children: NDArray[Any] | None
    alive: int
    title: str


class TreeRows:
    """Keeps the same entities in view while others come and go."""

    def __init__(self) -> None:
        self._serial = -1
        self._top = 0
        self._anchors: list[tuple[Key, int]] = []

    def page(self, worlds: list[World], span: Span) -> Page:
        listings = [_listing(world, span) for world in worlds]
        if span.serial != self._serial:
            self._serial, self._top = span.serial, span.top
            self._anchors = [span.anchor] if span.anchor else []
        for key, offset in self._anchors:
            if (at := _index_of(listings, key)) is not None:
                self._top = at - offset
                break
        total = sum(len(each.rows) for each in listings)
        top = self._top = max(min(self._top, total - span.height), 0)
        first = start = max(top - MARGIN, 0)
        rows: list[Row] = []
        for listing in listings:
            room = top + span.height + MARGIN - first - len(rows)
            rows += [_row(listing, at) for at in range(start, min(start + room, len(listing.rows)))]
            start = max(start - len(listing.rows), 0)
        seen = rows[top - first : top - first + span.height] if top else []
        self._anchors = [(row.key, offset) for offset, row in enumerate(seen)]
        return Page(span.serial, top, first, total, sum(each.alive for each in listings), tuple(rows))


def _row_with_id(world: World, id: int) -> int | None:
    row = int(world.ids.array[: world.used].searchsorted(id))
    return row if row < world.used and world.ids.view[row] == id and world.archetype_ids.view[row] else None


def _index_of(listings: list[_Listing], key: Key) -> int | None:
    before = 0
    for listing in listings:
        if listing.world.number == key[0]:
            row = _row_with_id(listing.world, key[1]) if key[1] else _SCENE
            found = [] if row is None else np.flatnonzero(listing.rows == row).tolist()
            return before + found[0] if found else None
        before += len(listing.rows)
    return None


def _listing(world: World, span: Span) -> _Listing:
    alive, parents = world.archetype_ids.array[: world.used] != 0, world.parents.array[: world.used]
    title = title_of(world)
    toggled = [id for scene, id in span.toggled if scene == title]
    runs: list[tuple[NDArray[Any], int]] = [(np.array([_SCENE]), 0)]
    children = None
    if span.filter:
        runs.append((_matching(world, span.filter), 1))
    elif 0 not in toggled:
        below = np.flatnonzero(parents >= 0)
        children = np.bincount(parents[below], minlength=world.used) if len(below) else None
        found = (_row_with_id(world, id) for id in toggled)
        opened = np.array(sorted(row for row in found if row is not None), np.intp)
        below = below[np.isin(parents[below], opened)]
        below = below[parents[below].argsort(kind="stable")]
        above = parents[below]

        def add(rows: NDArray[Any], depth: int) -> None:
            start = 0
            for at in np.flatnonzero(np.isin(rows, opened)).tolist() if len(below) else ():
                runs.append((rows[start : at + 1], depth))
                add(below[above.searchsorted(rows[at]) : above.searchsorted(rows[at], "right")], depth + 1)
                start = at + 1
            runs.append((rows[start:], depth))

        add(np.flatnonzero(alive & (parents < 0)), 1)
    depths = np.repeat(np.array([depth for _, depth in runs], np.int8), [len(rows) for rows, _ in runs])
    rows = np.concatenate([rows for rows, _ in runs])
    return _Listing(world, rows, depths, children, int(np.count_nonzero(alive)), title)


def _matching(world: World, wanted: str) -> NDArray[Any]:
    """Return the rows that have a text in their name or in a component's, or that have the id "#12"."""
    by_type = [any(wanted in cls.__name__.casefold() for cls in each.types) for each in world.archetypes.all]
    matches = np.array(by_type).take(world.archetype_ids.array[: world.used])
    for name, namesakes in world.names.items():
        if wanted in name.casefold():
            matches[list(map(row_of, namesakes.values()))] = True
    digits = wanted.removeprefix("#")
    if digits.isdecimal() and len(digits) < 13 and (row := _row_with_id(world, int(digits))) is not None:
        matches[row] = True
    return np.flatnonzero(matches)


def _row(listing: _Listing, at: int) -> Row:
    world, row = listing.world, int(listing.rows[at])
    if row == _SCENE:
        note = f"{listing.alive:,}" + ", suspended" * world.scene.is_suspended
        return Row((world.number, 0), (listing.title, 0), 0, listing.title, note, "scene", listing.alive)
    entity = world.entity_at(row)
    children = 0 if listing.children is None else int(listing.children[row])
    kinds = [(traits_of(type(part)).icon, type(part).__module__) for part in entity.components]
    icons = [icon for icon, home in kinds if icon not in ("", "script") or not home.startswith("tickwright.")]
    icon = icons[0] if icons else "group" if children else "entity"
    key, fold, depth = (world.number, entity.id), (listing.title, entity.id), int(listing.depths[at])
    return Row(key, fold, depth, name_of(entity), f"#{entity.id}", icon, children, bool(entity.name))
