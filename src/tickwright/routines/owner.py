"""Who routines, timers, tweens and subscriptions belong to."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, TypeVar

from tickwright.core.errors import DestroyedError
from tickwright.events.bus import Subscription
from tickwright.routines.task import OwnedTask, Task
from tickwright.routines.timeline import Timeline
from tickwright.state.declaration import Revised, State
from tickwright.state.kept import KEPT_NAMES, Kept, Saved, Stage, kept_as, restores
from tickwright.world.entity import Entity

if TYPE_CHECKING:
    from tickwright.routines.scheduler import Scheduler

_K = TypeVar("_K", bound=Task[Any])


@kept_as("owner")
class Owner(Revised):
    """Holds the tasks and subscriptions of a script, a system, a scene or the game, and ends them with it."""

    __slots__ = ("entity", "held", "is_closed", "label", "revision", "scheduler", "timeline")

    declared_state = (
        State("tasks", clock="frames", default=()),
        State("step_timers", default=()),
        Kept("label", holds=str),
        Kept("entity", holds=Entity | None),
        Kept("timeline", "_open_timeline", Timeline | None),
        Kept("held", "_lasting", tuple[OwnedTask[Any] | Subscription, ...]),
    )

    def __init__(
        self, scheduler: Scheduler, timeline: Timeline, label: str, entity: Entity | None = None
    ) -> None:
        self.scheduler = scheduler
        self.timeline = timeline
        self.label = label
        self.entity = entity
        """The entity by whose time its tasks go, unless they go by the timeline's."""
        self.held: dict[Any, None] = {}
        """Its tasks and subscriptions, oldest first."""
        self.is_closed = False
        self.revision = 0

    def __str__(self) -> str:
        return self.label

    def __repr__(self) -> str:
        names = [str(task) for task in self.tasks]
        return f"{len(names)} under way, last {names[-1]}" if names else "no timer, tween or routine"

    @property
    def tasks(self) -> list[OwnedTask[Any]]:
        """Its timers, tweens and routines, oldest first."""
        return [task for task in self.held if isinstance(task, OwnedTask)]

    @property
    def step_timers(self) -> list[tuple[int, int]]:
        """The first step and the interval of each `every_steps` timer, unless frame code started it."""
        return [task.steps for task in self.tasks if task.steps]

    def verified(self, what: str) -> Owner:
        self.scheduler.access.verify(what)
        if self.is_closed:
            raise DestroyedError(
                f"{what} is not possible for {self.label}, which has ended; "
                "what should outlive it belongs to the game, as in game.start_routine(...)"
            )
        return self

    def hold(self, task: _K) -> _K:
        task._owner = self
        self.held[task] = None
        self.revision += 1
        return task

    def close(self) -> None:
        """Cancel all that it holds, oldest first."""
        self.is_closed = True
        held, self.held = self.held, {}
        for item in held:
            item.cancel()

    @property
    def _open_timeline(self) -> Timeline | None:
        return None if self.is_closed else self.timeline

    @property
    def _lasting(self) -> tuple[object, ...]:
        """What outlasts a restore: all but routines and other work that is under way."""
        return tuple(each for each in self.held if type(each) in KEPT_NAMES)

    @restores(Stage.RENEW)
    def _renew(self, saved: Saved) -> None:
        from tickwright.routines.scheduler import Scheduler

        timeline = saved["_open_timeline"]
        Owner.__init__(self, saved.restoring.resource(Scheduler), timeline or Timeline(), "")
        self.is_closed, self.held = timeline is None, dict.fromkeys(saved["_lasting"])
