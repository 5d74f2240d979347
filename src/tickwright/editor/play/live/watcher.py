"""The game's side of the live tree and inspector. It all runs on the game thread, between frames."""

from __future__ import annotations

import json
from collections import deque
from collections.abc import Callable
from time import perf_counter
from typing import Any

from tickwright.core.errors import ConfigError
from tickwright.crossing.edits import FieldEdit
from tickwright.editor.play.live import wire
from tickwright.editor.play.live.outlines import entities_at, outline_of
from tickwright.editor.play.live.rows import TreeRows, leaving_no_trace
from tickwright.editor.play.live.values import Values, counterparts, turned_round
from tickwright.editor.play.live.wire import Change, Origin, Watch
from tickwright.game.edits import FIRST_KEPT, find_entity, prepare
from tickwright.game.runtime import Runtime
from tickwright.logic.bricks import Bricks
from tickwright.physics.characters.walker import mirrored_fields
from tickwright.scene_files.model import reference_in
from tickwright.world.entity import Entity, world_of
from tickwright.world.world import World

TIME_SHARE = 0.02
"""The tree is looked at less often when it would take more than this share of the game's time."""


class Watcher:
    """`send` takes a message's name and its data."""

    def __init__(self, runtime: Runtime, send: Callable[[str, Any], object]) -> None:
        self.values = Values(runtime)
        self.of_files = wire.FileChanges()
        self._runtime, self._send = runtime, send
        self._watch = Watch()
        self._rows = TreeRows()
        self._page = ""
        self._listed: object = None
        self._next_listing = 0.0
        self._step = 0
        self._waiting: deque[Change | None] = deque()
        """For each edit in the inbox, the change that waits for an answer."""
        self._serial = 0
        self._active: object = None
        self._ready: set[int] | None = None
        self._counted: set[str] = set()
        """The kept properties that the game had before its newest scenes."""
        runtime.inbox.on_edited = self._on_edited

    @property
    def _worlds(self) -> list[World]:
        return [scene.world for scene in self._runtime.scenes.active]

    def watch(self, watch: Watch) -> None:
        if watch.span != self._watch.span:
            self._next_listing, self._listed = 0.0, None
        self._watch = watch

    def report(self, *, is_paused: bool) -> tuple[str, str]:
        """Return the tree's page and the selected entity's details as JSON, or "" for what is not shown."""
        watch, worlds = self._watch, self._worlds
        with leaving_no_trace(worlds):
            page = self._page_of(worlds, watch.span, is_paused) if watch.span else ""
            return page, json.dumps(self._details(worlds, is_paused)) if watch.entity or watch.origin else ""

    def change(self, change: Change) -> None:
        """Put an edit into the inbox, unless it is plain already that it cannot be made."""
        self._serial = change.serial
        self.of_files.add([change])
        for each in _steps(change, set()):
            self._queue(each, self._worlds, is_asked=True)

    def follow_scenes(self) -> None:
        """Give the changes in its file to a scene that has just been loaded. Call it before each frame."""
        if (active := self._runtime.scenes.active) is self._active:
            self._counted = set(self._runtime.game.properties)
            return
        ready = [scene.world for scene in active if scene.is_ready]
        if new := [world for world in ready if self._ready is not None and world.number not in self._ready]:
            for change in self.of_files.all.values():
                for each in _steps(change, self._counted):
                    self._queue(each, new, is_asked=False)
        self._ready = {world.number for world in ready}
        self._active = active if len(ready) == len(active) else None

    def _queue(self, change: Change, worlds: list[World], *, is_asked: bool) -> None:
        with leaving_no_trace(worlds):
            if isinstance(target := change.target, Origin):
                edits = [self._from_file(each, target, change) for each in counterparts(worlds, target)]
            else:
                edits = [_edit(target, change, change.value)]
            for edit in edits:
                try:
                    prepare(self._runtime, edit)
                except ConfigError as error:
                    if is_asked:
                        self._send(wire.REFUSED, (change.serial, str(error)))
                else:
                    self._waiting.append(change if is_asked else None)
                    self._runtime.inbox.edits.put(edit)

    def pick(self, share: tuple[float, float]) -> None:
        """Say which entity is at a point of the picture. Another click there gives the one behind."""
        with leaving_no_trace(worlds := self._worlds):
            keys = [
                _key(each) for each in entities_at(worlds, self._runtime.presenter.packet.viewport, share)
            ]
        at = keys.index(self._watch.entity) + 1 if self._watch.entity in keys else 0
        self._send(wire.PICKED, keys[at % len(keys)] if keys else None)

    def _from_file(self, entity: Entity, origin: Origin, change: Change) -> FieldEdit:
        value = change.value
        if (change.part, change.field) in mirrored_fields(entity):
            value = turned_round(value)
        if (id := reference_in(value)) is not None:
            found = counterparts([world_of(entity)], origin._replace(id=id))
            value = {"entity": str(found[0].id if found else 0)}
        return _edit(_key(entity), change, value)

    def _on_edited(self, refusal: str) -> None:
        change = self._waiting.popleft() if self._waiting else None  # a rewind's edits have none
        self._listed = None
        if change and refusal:
            self._send(wire.REFUSED, (change.serial, refusal))

    def _page_of(self, worlds: list[World], span: wire.Span, is_paused: bool) -> str:
        shape = [(world.number, world.version, world.scene.is_suspended) for world in worlds]
        began = perf_counter()
        if shape != self._listed and (is_paused or began >= self._next_listing):
            self._listed = shape
            self._page = json.dumps(self._rows.page(worlds, span))
            self._next_listing = began + (perf_counter() - began) / TIME_SHARE
        return self._page

    def _details(self, worlds: list[World], is_paused: bool) -> dict[str, Any]:
        watch, runtime = self._watch, self._runtime
        entity = find_entity(runtime, *watch.entity) if watch.entity else None
        is_open = watch.entity is not None and any(world.number == watch.entity[0] for world in worlds)
        if entity is None and watch.origin and not is_open:
            entity = next(iter(counterparts(worlds, watch.origin)), None)
        step = runtime.clock.time.step_count
        ticks, self._step = max(step - self._step, 1), step
        done = next((change.serial - 1 for change in self._waiting if change), self._serial)
        details = {"asked": watch.subject, "done": done}
        if entity is None:
            return details
        return details | {
            "key": _key(entity),
            "values": self.values.read(entity, is_full=watch.is_full),
            "activity": entity.get(Bricks).activity(ticks) if entity.has(Bricks) else (),
            "outline": outline_of(entity, runtime.presenter.packet.viewport) if is_paused else (),
        }


def _steps(change: Change, counted: set[str]) -> list[Change]:
    """A file has the first values of kept properties. Those that are `counted` go on from where they are."""
    if not isinstance(change.target, Origin) or (change.part, change.field) != ("Bricks", "kept"):
        return [change]
    fresh = tuple(key for key in change.keys or change.value or () if key not in counted)
    return [change._replace(field=FIRST_KEPT), *[change._replace(keys=fresh)] * bool(fresh)]


def _key(entity: Entity) -> wire.Key:
    return world_of(entity).number, entity.id


def _edit(key: wire.Key, change: Change, value: Any) -> FieldEdit:
    return FieldEdit(*key, change.part, change.nth, change.field, json.dumps(value), change.keys)
