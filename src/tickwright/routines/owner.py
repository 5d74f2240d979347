"""Who routines, timers, tweens and subscriptions belong to."""

from __future__ import annotations

from typing import TYPE_CHECKING, Any, Protocol, TypeVar

from tickwright.core.errors import DestroyedError

if TYPE_CHECKING:
    from tickwright.routines.scheduler import Scheduler
    from tickwright.routines.scope import Scope
    from tickwright.routines.task import Task

_K = TypeVar("_K", bound="Task[Any]")


class Cancellable(Protocol):
    def cancel(self) -> None: ...


class Owner:
    """A script, system, scene or game, as the holder of things that end when it does."""

    __slots__ = ("held", "is_closed", "label", "scheduler", "scope")

    def __init__(self, scheduler: Scheduler, scope: Scope, label: str) -> None:
        self.scheduler = scheduler
        self.scope = scope
        self.label = label
        self.held: dict[Cancellable, None] = {}
        self.is_closed = False

    def __str__(self) -> str:
        return self.label

    def verify(self, what: str) -> None:
        self.scheduler.access.verify(what)
        if self.is_closed:
            raise DestroyedError(
                f"{what} is not possible for {self.label}, which has ended; "
                "what should outlive it belongs to the game, as in game.start_routine(...)"
            )

    def hold(self, task: _K) -> _K:
        task._owner = self
        self.held[task] = None
        return task

    def close(self) -> None:
        """Cancel all that it holds, oldest first."""
        self.is_closed = True
        held, self.held = self.held, {}
        for item in held:
            item.cancel()
