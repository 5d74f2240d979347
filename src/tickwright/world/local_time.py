"""The time of a scene, and of those of its entities that run slower or faster than it."""

from __future__ import annotations

from collections.abc import Callable
from operator import attrgetter
from typing import TYPE_CHECKING

import numpy as np
from numpy.typing import ArrayLike, NDArray

from tickwright.state.declaration import State
from tickwright.state.kept import Kept, Saved, Stage, kept_as, restores
from tickwright.time.clock import MAX_TIME_SCALE, Clock
from tickwright.time.game_time import GameTime
from tickwright.time.units import SECOND, to_units
from tickwright.world.column import Column, Rows, count_of, gather, indices_of
from tickwright.world.entity import Entity

if TYPE_CHECKING:
    from tickwright.world.world import World

COLUMN = "time_scale"


@kept_as("local time")
class LocalTime(GameTime):
    """The game's time, but for `delta_time` and `total_time`, which follow a scene's or an entity's scale."""

    __slots__ = ("_entity", "_game", "_times", "lag", "step_lag")

    _settable = ("lag", "step_lag")
    declared_state = (
        Kept("times", "_times"),
        Kept("entity", "_entity", Entity | None),
        Kept("lag", holds=int),
        Kept("step lag", "step_lag", float),
    )

    def __init__(self, times: LocalTimes, entity: Entity | None, lag: int, step_lag: float) -> None:
        self._times, self._entity, self._game = times, entity, times.clock.time
        self.lag = lag
        """How far its frames are behind the game's, in the units of `time.units`."""
        self.step_lag = step_lag
        """How far its fixed steps are behind the game's, in steps."""

    @property
    def delta_time(self) -> float:  # type: ignore[override]
        return self._game.delta_time * self._times.scale_of(self._entity)

    @property
    def total_time(self) -> float:  # type: ignore[override]
        clock = self._times.clock
        if clock.is_in_step:
            return (self._game.step_count - self.step_lag) / clock.rate
        return (clock.scaled - self.lag) / SECOND

    @restores(Stage.LOADED)
    def _link(self, saved: Saved) -> None:
        self._game = saved.restoring.resource(Clock).time


for _name in GameTime.__annotations__.keys() - vars(LocalTime).keys():
    setattr(LocalTime, _name, property(attrgetter(f"_game.{_name}")))


@kept_as("local times")
class LocalTimes:
    """Until a scale is set, all of a scene has the game's own `GameTime`, and this costs nothing.

    Scales are a column, so a batch needs no objects. An entity gets a `LocalTime` only once its time differs
    from the scene's and something keeps time by it, and keeps that for life, so that its clock never jumps.
    """

    declared_state = (
        Kept("time_scale", "scale", float, clock="steps", default=1.0),
        State("lags", clock="frames", has_entries=True),
        Kept("clocks", holds=dict[Entity | None, LocalTime]),
    )

    def __init__(self, world: World) -> None:
        self._world = world
        self.clock = world.clock
        self.scale = 1.0
        """The scene's own."""
        self.clocks: dict[Entity | None, LocalTime] = {}
        """By entity, and the scene's under None."""
        self.on_new_clocks: list[Callable[[], None]] = []
        """Called when anything in the scene may have another object for its time."""

    @property
    def column(self) -> Column | None:
        """Each entity's own scale, once any has been set."""
        return self._world.columns.get(COLUMN)

    @property
    def is_scaled(self) -> bool:
        """Whether any scale may differ from 1."""
        return self.scale != 1 or COLUMN in self._world.columns

    @property
    def lags(self) -> dict[int, tuple[int, float]]:
        """The lags of each clock, by its entity's id. The scene's id is 0."""
        return {key.id if key else 0: (time.lag, time.step_lag) for key, time in self.clocks.items()}

    @restores(Stage.LOADED)
    def _check(self, _saved: Saved) -> None:
        scales = np.append(self.column.array if self.column else (), self.scale)
        is_own = all(time._times is self and time._entity is key for key, time in self.clocks.items())
        if not (is_own and ((scales >= 0) & (scales <= MAX_TIME_SCALE)).all()):
            raise ValueError("a time scale is out of range, or a clock is of another scene")

    def of(self, entity: Entity | None) -> GameTime:
        """Return the time of an entity, or with None that of the scene."""
        if entity not in self.clocks and entity is not None and self._chain(entity) != 1:
            shared = self.clocks.get(None)
            lags = (shared.lag, shared.step_lag) if shared else (0, 0.0)
            self.clocks[entity] = LocalTime(self, entity, *lags)
        return self.clocks.get(entity) or self.clocks.get(None) or self.clock.time

    def lag_of(self, entity: Entity | None) -> int:
        time = self.clocks.get(entity) or self.clocks.get(None)
        return time.lag if time else 0

    def scale_of(self, entity: Entity | None) -> float:
        """Return the product of an entity's own scale, its ancestors' and the scene's."""
        scale = self.scale if entity is None else self.scale * self._chain(entity)
        return scale if scale <= 1 else min(scale, self._limit())

    def scales_of(self, rows: Rows) -> NDArray[np.float64]:
        """Do what `scale_of` does for many."""
        world, column = self._world, self.column
        scales = gather(column.array, rows).copy() if column else np.ones(count_of(rows))
        if column and world.child_count:
            below, above = np.arange(len(scales)), gather(world.parents.array, rows)
            while len(below := below[above >= 0]):
                above = above[above >= 0]
                scales[below] *= column.array[above]
                above = world.parents.array[above]
        return np.minimum(self.scale * scales, self._limit())

    def set_scene_scale(self, scale: float) -> None:
        self.scale = scale
        if scale != 1 and None not in self.clocks:
            self.clocks[None] = LocalTime(self, None, 0, 0.0)
            self._hand_out()

    def set_scales(self, rows: Rows, scales: ArrayLike) -> None:
        world = self._world
        world.column(COLUMN, np.float64, (), 1.0).array[rows] = scales
        world.version += 1
        for row in indices_of(rows).tolist() if world.handles else ():
            if row in world.handles:
                self.follow(world.handles[row])

    def follow(self, entity: Entity) -> None:
        """Hear that an entity has another scale or parent, which its descendants share."""
        if (
            entity not in self.clocks
            and self._chain(entity) != 1
            and (entity._extras or entity._archetype.runs_code)
        ):
            self.of(entity)
            self._world.scripts.hand_out_time(entity)
        for child in entity.children:
            self.follow(child)

    def begin_frame(self) -> float:
        """Let the frame's time pass, and return the highest scale that was in effect."""
        self.clocks = {key: time for key, time in self.clocks.items() if key is None or key.is_alive}
        seconds, fastest = self.clock.frame_delta, 1.0
        for entity, time in self.clocks.items():
            scale = self.scale_of(entity)
            time.lag += to_units(seconds) - to_units(seconds * scale)
            fastest = max(fastest, scale)
        return fastest

    def begin_step(self) -> None:
        for entity, time in self.clocks.items():
            time.step_lag += 1 - self.scale_of(entity)

    def _hand_out(self) -> None:
        for listener in self.on_new_clocks:
            listener()

    def _limit(self) -> float:
        """Together with the game's, a scale stays within the limit that keeps a frame finite."""
        return MAX_TIME_SCALE / max(self.clock.time_scale, 1.0)

    def _chain(self, entity: Entity | None) -> float:
        scale, column = 1.0, self.column
        row = entity._row if column and entity is not None and entity.is_alive else -1
        while column and row >= 0:
            scale *= column.view[row]
            row = self._world.parents.view[row]
        return scale
