"""Behaviour for a whole scene."""

from __future__ import annotations

import enum
from collections.abc import Sequence
from typing import Any, TypeAlias

from tickwright.graphics import Frame
from tickwright.graphics.presenter import Presenter
from tickwright.routines.owner import Owner
from tickwright.scripts.participant import Participant, refuse_async
from tickwright.scripts.script import Script
from tickwright.state.holds import Count
from tickwright.state.kept import Kept
from tickwright.world.entity import world_of


class Phase(enum.Enum):
    """The step of the frame in which a system runs."""

    PRE_UPDATE = "PreUpdate"
    FIXED_UPDATE = "FixedUpdate"
    UPDATE = "Update"
    LATE_UPDATE = "LateUpdate"
    PRE_RENDER = "PreRender"

    __hash__ = object.__hash__  # An enum's own is Python code, and every frame looks each phase up.


class System(Participant):
    """Code that runs once in its phase, usually over a batch. Add it with `scene.add_system`.

    Systems run after the phase's scripts, in the order in which they were added, unless `before` and
    `after` say otherwise. An error is logged and the frame goes on; three running disable the system.
    A subclass may have its own `__init__`, which need not call this one.
    """

    phase: Phase = Phase.UPDATE
    """When it runs. It is read when the system is added."""
    enabled: bool = True
    """While False, `update` is not called."""
    before: Order = ()
    """The systems, by class or instance, that it precedes. `tw.Script` stands for the phase's scripts."""
    after: Order = ()
    """The systems that it follows."""

    declared_state = (
        Kept("tasks", "_system_owner", Owner | None, clock="steps"),
        Kept("number", "_system_number", Count),
    )

    _system_owner: Owner | None = None
    _system_number = 0

    def __init_subclass__(cls, **options: Any) -> None:
        super().__init_subclass__(**options)
        refuse_async(cls, ("on_start", "update", "on_destroy", "on_restore"))

    @property
    def frame(self) -> Frame:
        """What a `PRE_RENDER` system draws into."""
        return world_of(self.scene).resource(Presenter).frame

    def on_start(self) -> None:
        """Called once, just before its first `update`."""

    def update(self) -> None:
        """Called once in each run of its phase."""

    def on_destroy(self) -> None:
        """Called when it is removed, or its scene is, if it had started."""

    def _task_owner(self) -> Owner:
        if self._system_owner is None:
            raise RuntimeError(f"this {type(self).__name__} is not in a scene yet; do this in on_start")
        return self._system_owner

    def _random_name(self) -> str:
        return f"system {self._system_number}"


Other: TypeAlias = System | type[System] | type[Script]
Order: TypeAlias = Other | Sequence[Other]
