"""The inside of a scene, and its share of each step of the frame."""

from __future__ import annotations

from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from tickwright.assets.store import SceneAssets
from tickwright.core.work import ENTITY, SLICE, Work
from tickwright.game.scene import Scene
from tickwright.graphics import Frame
from tickwright.graphics.cameras import Cameras
from tickwright.physics.bodies.loading import drop_shapes, effort_to_make_shapes, make_shapes
from tickwright.physics.space import physics_if_used
from tickwright.routines.owner import Owner
from tickwright.routines.timeline import Timeline
from tickwright.scripts.runner import ScriptRunner
from tickwright.scripts.system import Phase
from tickwright.scripts.systems import SystemRunner
from tickwright.world.world import World

if TYPE_CHECKING:
    from tickwright.game.runtime import Runtime


class SceneRunner:
    """Runs one scene. `scene` is what game code sees of it."""

    def __init__(self, runtime: Runtime, name: str, number: int) -> None:
        self.runtime = runtime
        self.is_ready = True
        self.is_suspended = self._is_closing = False
        self._waits = 0
        """How many changes of scene it is waiting for."""
        self.timeline = Timeline()
        self.owner = Owner(runtime.scheduler, self.timeline, f"the scene {name!r}")
        self.scene = scene = Scene(self, runtime.game, name)
        self.world = scene._world = world = World(
            scene, number, runtime.game.seed, runtime.access, runtime.faults, runtime.clock, runtime.profiler
        )
        self.timeline.local = world.times
        world.folder, world.open_worlds = runtime.folder, runtime.open_worlds
        world.provide(
            runtime.settings, runtime.input, runtime.events, runtime.public_assets, runtime.public_audio
        )
        world.provide(runtime.scheduler, runtime.jobs, runtime.presenter, runtime.audio, self.timeline)
        self.assets = SceneAssets(runtime.assets)
        world.provide(runtime.presenter.new_typesetter(self.assets))
        self.scripts = world.scripts = ScriptRunner(world)
        self.systems = SystemRunner(world)
        self.cameras = Cameras(world, runtime.presenter, runtime.game.seed)
        scene.camera = self.cameras.all[0]
        world.provide(self.scripts, self.systems, self.cameras, scene.camera, self.assets, runtime.router)
        runtime.open_worlds.append(world)

    def pre_update(self) -> None:
        for entries in self.systems.order[Phase.PRE_UPDATE]:
            if entries:
                self.systems.run(entries)

    def begin_steps(self) -> None:
        """Run once in a frame that has fixed steps, before the first."""
        if physics := physics_if_used(self.world):
            self.world.faults.call(physics.begin_frame)

    def step(self) -> None:
        """Run one fixed step: logic, then physics, then sound."""
        timeline, world = self.timeline, self.world
        timeline.steps += 1
        if world.times.clocks:
            world.times.begin_step()
        self.scripts.prepare(start=True, in_step=True)
        if physics := physics_if_used(world):
            world.faults.call(physics.begin_scripts)
        timeline.run_step()
        self._run_hooks("logic")
        self._run(Phase.FIXED_UPDATE, "fixed_update")
        self._run_hooks("physics")
        self._run_hooks("sound")

    def update(self) -> None:
        self.scripts.prepare(start=True)
        if physics := physics_if_used(self.world):
            self.world.faults.call(physics.begin_scripts)
        self._run(Phase.UPDATE, "update")

    def late_update(self) -> None:
        self.scripts.prepare(start=False)
        self._run(Phase.LATE_UPDATE, "late_update")
        self._run_hooks("animate")

    def update_camera(self) -> None:
        self.world.faults.call(self.cameras.advance)

    def draw(self) -> None:
        presenter = self.runtime.presenter
        presenter.begin_scene(self.world)
        for hook in self.world.hooks["draw" if presenter.is_seen else "unseen"]:
            self.world.faults.call(hook, presenter.frame)
        self._run(Phase.PRE_RENDER, "draw", presenter.frame)

    def _run(self, phase: Phase, method: str, frame: Frame | None = None) -> None:
        early, late = self.systems.order[phase]
        if early:
            self.systems.run(early)
        self.scripts.run(method, frame)
        if late:
            self.systems.run(late)

    def _run_hooks(self, name: str) -> None:
        for hook in self.world.hooks[name]:
            if not self.timeline.is_frozen:
                self.world.faults.call(hook)

    def set_suspended(self, suspended: bool) -> None:
        self.world.verify_open("Suspending or resuming")
        if suspended != self.is_suspended:
            self.is_suspended = suspended
            self._update_freeze()
            for hook in self.world.hooks["suspend" if suspended else "resume"]:
                self.world.faults.call(hook)

    @contextmanager
    def waiting(self) -> Iterator[None]:
        """Stop its time without suspending it: its sounds go on, and `resume` cannot start it."""
        self._waits += 1
        self._update_freeze()
        try:
            yield
        finally:
            self._waits -= 1
            self._update_freeze()

    @contextmanager
    def getting_ready(self) -> Iterator[None]:
        """Keep it waiting and unseen. If the block fails, it never becomes ready."""
        self.is_ready = False
        with self.waiting():
            yield
        self.is_ready = True

    def _update_freeze(self) -> None:
        is_frozen = (self.is_suspended or self._waits > 0) and not self.world.is_closed
        self.runtime.scheduler.set_frozen(self.timeline, is_frozen)

    def start_gradually(self) -> Work[None]:
        """Start its scripts and make its colliders over several frames, if that is too much for one step."""
        if self.scripts.effort_to_prepare() + effort_to_make_shapes(self.world) > SLICE:
            yield from self.scripts.prepare_gradually()
            yield from make_shapes(self.world)

    def owners(self) -> list[Owner]:
        return [self.owner, *self.systems.owners(), *self.scripts.owners()]

    def set_aside(self, *, stays: bool) -> None:
        """Prepare for a restore. Unless it `stays`, it is closed. No game code runs."""
        self.owner.close()
        self.systems.set_aside()
        self.scripts.set_aside()
        self.world.set_aside(stays=stays)
        self.assets.on_reload.clear()
        if not stays:
            self._is_closing = True
            self._leave()

    def put_back(self, number: int, is_suspended: bool) -> None:
        """Open it again if it was closed, for a restore to fill."""
        world, open_worlds = self.world, self.runtime.open_worlds
        if self._is_closing:
            open_worlds.append(world)
            self.runtime.assets.scenes.append(self.assets)
        world.number, world.seed, world.is_closed = number, f"{self.runtime.game.seed}/{number}", False
        open_worlds.sort(key=lambda each: each.number)
        self.is_ready, self.is_suspended, self._is_closing = True, is_suspended, False
        self._update_freeze()

    def announce_restore(self) -> None:
        """Call the `on_restore` of its subsystems, then of its scripts, then of its systems."""
        for subsystem in sorted(self.world.subsystems.values(), key=lambda each: each.order):
            self.world.faults.call(subsystem.on_restore)
        self.scripts.announce_restore()
        self.systems.announce_restore()

    def close_gradually(self) -> Work[None]:
        """Do what `close` does, in the same order."""
        try:
            self.owner.close()
            self.systems.close()
            for _row, entity in sorted(self.world.handles.items()):
                yield ENTITY
                entity.destroy()
            yield from drop_shapes(self.world)
        finally:
            self.close()

    def close(self) -> None:
        if self._is_closing:
            return
        self._is_closing = True
        self.owner.close()
        self.systems.close()
        self.world.close()
        self._leave()

    def _leave(self) -> None:
        self.is_suspended = False
        self._update_freeze()
        self.runtime.open_worlds.remove(self.world)
        self.assets.close()
