"""Putting a snapshot back into a game."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING, Any, TypeVar

from tickwright.game.scene import Scene
from tickwright.routines.routine import Routine
from tickwright.state.kept import Saved, Stage
from tickwright.state.layout import Layout
from tickwright.state.snapshot import Group, Snapshot
from tickwright.world.component import Component

if TYPE_CHECKING:
    from tickwright.game.runtime import Runtime

_T = TypeVar("_T")
_MOST_ROUNDS = 8
"""A routine that is cancelled may start another."""


def end_routines(runtime: Runtime) -> None:
    """Cancel every routine and change of scene. That runs game code, so it comes before all else."""
    for _ in range(_MOST_ROUNDS):
        owners = [runtime.owner, *(each for scene in runtime.scenes.runners for each in scene.owners())]
        routines = [task for owner in owners for task in owner.held if isinstance(task, Routine)]
        for routine in routines:
            routine.cancel()
        runtime.scenes.abandon_changes()
        if not routines:
            break


def set_aside(runtime: Runtime, staying: list[Scene]) -> None:
    """Stop all that is going on, and remove the scenes that do not stay. No game code runs."""
    runtime.owner.close()
    for runner in runtime.scenes.runners:
        runner.set_aside(stays=runner.scene in staying)
    runtime.router.let_go()


class Restore:
    """One restore. `adapt` fits the objects of one class to that class as it is now."""

    def __init__(self, runtime: Runtime, snapshot: Snapshot, *, is_loaded: bool, has_music: bool) -> None:
        self.is_loaded, self.has_music, self.has_same_code = is_loaded, has_music, not is_loaded
        self.later: list[Callable[[], object]] = []
        self._runtime, self._snapshot = runtime, snapshot
        parts = (runtime.scheduler, runtime.clock, runtime.audio, runtime.presenter, runtime.assets)
        self._resources: dict[type, Any] = {
            type(each): each for each in (*parts, runtime.game.ui, runtime.events)
        }

    def resource(self, cls: type[_T]) -> _T:
        return self._resources[cls]  # type: ignore[no-any-return]

    def all(self, cls: type[_T]) -> list[_T]:
        groups = (group for group in self._snapshot.groups if isinstance(group.keeper, Layout))
        return [each for _, objects, _ in groups if isinstance(objects[0], cls) for each in objects]

    def run(self, adapt: Callable[[Group], Group] | None = None) -> None:
        self.has_same_code &= adapt is None
        set_aside(self._runtime, self.all(Scene))
        groups = []
        for group in self._snapshot.groups:
            if isinstance(group.keeper, Layout):
                groups.append(group)
            else:
                group.keeper.write(group.objects, group.copies)
        due: dict[Stage, list[tuple[str, list[Any], list[Any]]]] = {stage: [] for stage in Stage}
        layouts = [self._prepared(adapt(group) if adapt else group, due) for group in groups]
        for stage in Stage:
            if stage is Stage.RENEW:
                for layout, objects, _copies in layouts:
                    if stage in layout.hooks and isinstance(objects[0], Component):
                        layout.empty(objects)
            for method, objects, copies in due[stage]:
                for each, saved in zip(objects, copies, strict=True):
                    getattr(each, method)(saved)
            if stage is Stage.RENEW:
                self._put(layouts)

    def _prepared(
        self, group: Group, due: dict[Stage, list[tuple[str, list[Any], list[Any]]]]
    ) -> tuple[Layout, list[Any], list[Any]]:
        layout, objects, copies = group
        assert isinstance(layout, Layout)
        stages = [stage for stage in layout.hooks if self.is_loaded or stage is not Stage.LOADED]
        if stages:
            copies = list(map(Saved, copies))
            for saved in copies:
                saved.restoring = self
        for stage in stages:
            due[stage] += [(method, objects, copies) for method in layout.hooks[stage]]
        return layout, objects, copies

    @staticmethod
    def _put(layouts: list[tuple[Layout, list[Any], list[Any]]]) -> None:
        for layout, objects, copies in layouts:
            layout.put(objects, copies)
        for layout, objects, copies in layouts:
            for name in layout.setters:
                for each, copy in zip(objects, copies, strict=True):
                    if name in copy:
                        setattr(each, name, copy[name])
