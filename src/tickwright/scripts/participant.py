"""What scripts and systems have in common."""

from __future__ import annotations

import inspect
from collections.abc import Callable
from functools import cached_property
from random import Random
from typing import TYPE_CHECKING, ClassVar, TypeVar

from tickwright.events.bus import Subscription, subscribe_for
from tickwright.input.input import Input
from tickwright.routines.owner import Owner
from tickwright.routines.scheduler import Scheduler
from tickwright.routines.starter import Starter
from tickwright.routines.timeline import Timeline
from tickwright.state.counting_random import CountingRandom
from tickwright.state.declaration import Attributes, DeclaredState, State
from tickwright.state.kept import Kept, Saved, Stage, restores
from tickwright.time.game_time import GameTime
from tickwright.world.entity import Entity, world_of

if TYPE_CHECKING:
    from tickwright.game.game import Game
    from tickwright.game.scene import Scene

_T = TypeVar("_T")

GIVEN_NAMES = ("entity", "scene", "game", "time", "input", "random")


class Participant(Starter):
    """Game code that lives in a scene. Its `scene`, `game`, `time` and `input` are set when it joins one."""

    _hides_fields = True  # the annotations below are not fields that a file can set

    scene: Scene
    game: Game
    time: GameTime
    input: Input

    declared_state: ClassVar[DeclaredState] = (
        Attributes(),
        *(State(name, clock=None) for name in ("game", "time", "input")),
        Kept("scene"),
    )

    @cached_property
    def random(self) -> Random:
        """Its own generator, seeded from the game's seed, so that other code cannot disturb its numbers."""
        world = world_of(self.scene)
        return CountingRandom(f"{world.seed}/{self._random_name()}", world.clock)

    def get_service(self, service_type: type[_T]) -> _T:
        """Return the game's service of this class."""
        return self.game.get_service(service_type)

    def subscribe(self, event_type: type[_T], handler: Callable[[_T], object]) -> Subscription:
        """Call `handler(event)` for each event of this class, for as long as this lives."""
        owner = self._task_owner().verified("Subscribing")
        return subscribe_for(owner, self.game.events, event_type, handler)

    def on_restore(self) -> None:
        """Called in the place of `on_start` after `game.restore`. Start its routines again here."""

    @restores(Stage.LOADED)
    def _link(self, saved: Saved) -> None:
        if "scene" in saved:
            self._join_scene(saved["scene"], saved.get("entity"))

    def _new_owner(self, label: str, entity: Entity | None = None) -> Owner:
        world = world_of(self.scene)
        return Owner(world.resource(Scheduler), world.resource(Timeline), label, entity)

    def _random_name(self) -> str:
        raise NotImplementedError

    def _join_scene(self, scene: Scene, entity: Entity | None = None) -> None:
        self.scene = scene
        self.game = game = scene.game
        times = world_of(scene).times
        self.time = times.of(entity) if times.clocks or times.column else game.time
        self.input = game.input


def refuse_async(cls: type, methods: tuple[str, ...]) -> None:
    """Raise for a callback that would return a coroutine or a generator, and so do nothing."""
    for name in methods:
        method = vars(cls).get(name)
        if inspect.iscoroutinefunction(method) or inspect.isgeneratorfunction(method):
            raise TypeError(
                f"{cls.__name__}.{name} cannot be async or yield. Put what waits in an async method "
                "of another name, and start it with self.start_routine(self.that_method())"
            )
