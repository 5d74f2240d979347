"""Taking a game's snapshot, and saying where a value is that cannot be kept."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np

from tickwright.core.errors import StateError
from tickwright.crossing.inbox import Enqueued, Post
from tickwright.events.bus import Subscription, is_outside
from tickwright.game.states.classes import Classes
from tickwright.game.states.writer import Writer
from tickwright.routines.scheduler import Scheduler
from tickwright.routines.task import Task
from tickwright.scripts.system import System
from tickwright.state.declaration import is_engine_class
from tickwright.state.keepers import FUNCTIONS
from tickwright.state.kept import Kept, Saved, Stage, kept_as, restores
from tickwright.state.layout import Layout
from tickwright.state.snapshot import Snapshot, Trail, Unkeepable
from tickwright.time.clock import Reading
from tickwright.world.component import Component, entity_of
from tickwright.world.kept import Fields, Table, entity_in_row
from tickwright.world.subsystem import Subsystem
from tickwright.world.world import home_of

if TYPE_CHECKING:
    from tickwright.game.runtime import Runtime

_CURE = "Keep plain data there, or leave it out with declared_state = (State({name!r}, clock=None),)"


kept_as("clock")(Reading)


@kept_as("state")
class Root:
    """Where a capture begins."""

    declared_state = (
        Kept("game", "_runtime.game", is_part=True),
        Kept("clock", "_clock", Reading),
        Kept("scenes", "_runtime.scenes", is_part=True),
        Kept("services", "_services", tuple[object, ...]),
        Kept("posts", "_posts", tuple[tuple[Callable[..., object], tuple[object, ...]], ...]),
        Kept("events", "_events", tuple[object, ...]),
    )

    def __init__(self, runtime: Runtime, classes: Classes) -> None:
        self._runtime, self._classes = runtime, classes

    @property
    def outside(self) -> list[object]:
        """The services that no state holds."""
        return [each for each in self._runtime.services.all.values() if not self._classes.is_state(each)]

    @property
    def _clock(self) -> Reading:
        return self._runtime.clock.reading()

    @property
    def _services(self) -> tuple[object, ...]:
        return tuple(filter(self._classes.is_state, self._runtime.services.all.values()))

    @property
    def _posts(self) -> tuple[tuple[object, object], ...]:
        inbox = self._runtime.inbox
        posts = [each for each in (*inbox.taken, *inbox.continuations.peek()) if _is_own_post(each)]
        return tuple((post.function, post.args) for post in posts if isinstance(post, Post))

    @property
    def _events(self) -> tuple[object, ...]:
        return tuple(item.event for item in self._runtime.inbox.events.peek() if item.is_internal)

    @restores(Stage.GAME)
    def _put_back(self, saved: Saved) -> None:
        """What game code has posted or enqueued is part of its state. What came from outside stays."""
        runtime, reading = self._runtime, saved["_clock"]
        if (
            not reading.rate > 0
            or not 0 <= reading.interpolation <= 1
            or min(reading[1:3] + reading[4:9]) < 0
        ):
            raise ValueError("its clock shows a time that cannot be")
        runtime.clock.set(reading)
        runtime.scheduler.start_afresh()
        runtime.services.all = {type(each): each for each in (*self.outside, *saved["_services"])}
        posts = [Post(function, args, is_internal=True) for function, args in saved["_posts"]]
        runtime.inbox.continuations.exchange(_is_own_post, posts)
        runtime.inbox.events.exchange(_is_internal, [Enqueued(event, True) for event in saved["_events"]])


def _is_own_post(item: object) -> bool:
    if not (isinstance(item, Post) and item.is_internal):
        return False
    return item.future is None and not isinstance(getattr(item.function, "__self__", None), Scheduler)


def _is_internal(item: Enqueued) -> bool:
    return item.is_internal


class Capture:
    """A snapshot, with what is needed to restore it later or to write it."""

    def __init__(self, runtime: Runtime, classes: Classes) -> None:
        self.runtime, self.classes = runtime, classes
        self.step = runtime.clock.time.step_count
        self.asset_reloads = runtime.assets.reloads
        self.snapshot = Snapshot()
        root = Root(runtime, classes)
        self._outside = root.outside
        self._worlds = {runner.world for runner in runtime.scenes.kept}
        with self._explained("capture"):
            self.snapshot.take(root, classes.keepers_of, self._chosen, self._outside)

    def data(self) -> dict[str, Any]:
        with self._explained("write"):
            return self._writer().data()

    def check(self) -> None:
        """Raise now for what `data` cannot write."""
        with self._explained("write"):
            self._writer().check()

    def _writer(self) -> Writer:
        return Writer(self.snapshot, self.classes, self.runtime.assets.cache, self._outside)

    def _chosen(self, objects: list[Any]) -> list[Any]:
        """Leave out what is of a removed scene, and the subscriptions of whoever watches from outside."""
        first = objects[0]
        if type(first) is Subscription:
            return [each for each in objects if not is_outside(each)]
        is_engines = is_engine_class(type(first)) and not isinstance(first, Component | Task)
        if is_engines or isinstance(first, Subsystem):
            return [each for each in objects if (home := home_of(each)) is None or home in self._worlds]
        return objects

    @contextmanager
    def _explained(self, verb: str) -> Iterator[None]:
        try:
            yield
        except Unkeepable as error:
            place, name = _place_of(self.snapshot.trail_to(error.value), self.runtime)
            cure = f" {_CURE.format(name=name)}." if name else ""
            raise StateError(f"Cannot {verb} the state: {place} {error}.{cure}") from None


def _place_of(trail: Trail, runtime: Runtime) -> tuple[str, str]:
    """Return words such as "Hero.bag[2] of entity 'hero'", and the attribute that leads there."""
    services = {id(each) for each in runtime.services.all.values()}
    owners = [
        at
        for at, (holder, _keeper, _key) in enumerate(trail)
        if isinstance(holder, Component | System | Fields) or id(holder) in services
    ]
    owners = owners or [at for at, step in enumerate(trail) if isinstance(step[0], Subsystem)]
    if not owners:
        return f"the game's {_path(trail[1:]).lstrip('.')}", ""
    holder, keeper, key = trail[owners[-1]]
    rest = trail[owners[-1] :]
    if isinstance(holder, Fields):
        table = next(step[0] for step in trail if isinstance(step[0], Table))
        at = next(at for at, step in enumerate(rest) if isinstance(step[0], np.ndarray))
        name, called = rest[at - 1][0][0], entity_in_row(table, rest[at][2])
        return f"{holder.kind.__name__}.{name}{_path(rest[at + 1 :])} of {called}", name
    entity = entity_of(holder) if isinstance(holder, Component) else None
    is_field = isinstance(keeper, Layout) and keeper.is_field(str(key)) and not is_engine_class(type(holder))
    return f"{type(holder).__name__}{_path(rest)}{f' of {entity}' if entity else ''}", str(key) * is_field


def _path(trail: Trail) -> str:
    steps = []
    for _holder, keeper, key in trail:
        if isinstance(keeper, Layout):
            steps.append(f".{keeper.engine[key].name if key in keeper.engine else key}")
        elif key is not None:
            steps.append(f".<its variable {key}>" if keeper is FUNCTIONS else f"[{key!r:.40}]")
    return "".join(steps)
