"""The frame: the same steps in the same order, every time."""

from __future__ import annotations

from collections.abc import Callable
from time import perf_counter
from typing import TYPE_CHECKING

from tickwright.crossing.inbox import FrameStart, Post
from tickwright.game import edits
from tickwright.game.scene_runner import SceneRunner
from tickwright.input.events import FocusChanged, Resized
from tickwright.input.input import apply_events, last_device_of, presses_of, rumble_of

if TYPE_CHECKING:
    from tickwright.game.runtime import Runtime


class GameLoop:
    """Runs a game's frames. It reads a real clock only for the profiler."""

    def __init__(self, runtime: Runtime) -> None:
        self._inbox, self._invoker, self._jobs = runtime.inbox, runtime.invoker, runtime.jobs
        self._clock, self._scheduler, self._timeline = runtime.clock, runtime.scheduler, runtime.timeline
        self._input, self._events, self._audio = runtime.input, runtime.events, runtime.audio
        self._scenes, self._presenter, self._profiler = runtime.scenes, runtime.presenter, runtime.profiler
        self._router, self._runtime = runtime.router, runtime
        self._presses = presses_of(runtime.input)
        self._last_device, self._rumble = last_device_of(runtime.input), rumble_of(runtime.input)
        self._pauses_when_inactive = runtime.settings.pause_when_inactive
        self._fixed_steps = 0
        self._updates: tuple[tuple[str, Callable[[], None]], ...] = (
            ("Continuations", self._run_continuations),
            ("Input", self._apply_input),
            ("Events", self._publish_events),
            ("Audio", self._update_audio),
            ("Scheduling", self._scheduler.run_frame),
            ("PreUpdate", lambda: self._in_each_scene(SceneRunner.pre_update)),
            ("FixedUpdate", self._fixed_update),
            ("Update", lambda: self._in_each_scene(SceneRunner.update)),
            ("LateUpdate", self._late_update),
        )
        self._all = (*self._updates, ("PreRender", self._pre_render), ("Publish", self._presenter.publish))

    def run_frame(self, seconds: float, render: bool) -> None:
        time = self._clock.time
        profile, dropped = self._profiler.begin_frame(), time.dropped_time
        try:
            inbox = self._inbox
            start = inbox.tap.begin_frame(
                FrameStart(seconds, render, self._has_focus(), inbox.edits.take(), inbox.is_still)
            )
            for edit in start.edits:
                refusal = edits.apply(self._runtime, edit)
                inbox.tap.edited(edit, refusal)
                inbox.on_edited(refusal)
            if start.is_still:
                self._run_still_frame()
                profile.frame = self._clock.frames_run
                return
            is_held = self._pauses_when_inactive and not start.is_focused
            self._fixed_steps = self._clock.begin_frame(start.seconds, is_held)
            fastest = 1.0
            for scene in self._scenes.active:
                if scene.world.times.clocks and not scene.timeline.is_frozen:
                    fastest = max(fastest, scene.world.times.begin_frame())
            self._scheduler.begin_frame(fastest)
            profile.frame, profile.fixed_steps = self._clock.frames_run, self._fixed_steps
            profile.dropped_time, profile.rendered = time.dropped_time - dropped, start.render
            since = perf_counter()
            for name, step in self._all if start.render else self._updates:
                step()
                now = perf_counter()
                profile.spans.append((name, since, now))
                since = now
            if self._scenes.changes or self._scenes.gradual:
                self._scenes.end_frame()
                self._profiler.record("SceneChanges", since)
            if self._runtime.restoring or self._runtime.saving:
                since = perf_counter()
                self._runtime.finish_restore()
                self._profiler.record("SavedStates", since)
            self._inbox.tap.end_frame()
        finally:
            self._profiler.end_frame()

    def _run_still_frame(self) -> None:
        self._clock.begin_still_frame()
        self._pre_render()
        self._presenter.publish()
        self._inbox.tap.end_frame()

    def _has_focus(self) -> bool:
        """Look ahead in the input, as the frame's time depends on the focus and is decided first."""
        if self._inbox.input:
            for event in reversed(self._inbox.input.peek()):
                if isinstance(event, FocusChanged):
                    return event.focused
        return self._input.has_focus

    def _run_continuations(self) -> None:
        inbox = self._inbox
        inbox.taken.extend(inbox.tap.continuations(inbox.continuations.take()))
        while inbox.taken:
            item = inbox.taken.popleft()
            if isinstance(item, Post):
                self._invoker.run(item)
            else:
                self._jobs.deliver(item)
            self._scheduler.run_woken()

    def _apply_input(self) -> None:
        events = self._inbox.tap.input(self._inbox.input.take())
        for event in events:
            if isinstance(event, Resized):
                self._presenter.resize(event)
        if self._rumble.effects:
            self._rumble.advance(self._clock.time.unscaled_delta_time)
        is_needed = events or self._router.is_busy
        left = self._router.route(self._last_device.follow(events)) if is_needed else events
        apply_events(self._input, left, self._clock.is_stopped)

    def _publish_events(self) -> None:
        for item in self._inbox.tap.events(self._inbox.events.take()):
            self._events.publish(item.event)

    def _update_audio(self) -> None:
        self._audio.advance(self._clock.time.unscaled_delta_time)

    def _fixed_update(self) -> None:
        if self._fixed_steps:
            try:
                self._in_each_scene(SceneRunner.begin_steps)
                for _ in range(self._fixed_steps):
                    self._step()
            finally:
                self._clock.end_steps()
                self._presses.end_steps()
        for scene in self._scenes.active:
            if not scene.timeline.is_frozen:
                scene.world.poses.alpha = self._clock.time.interpolation

    def _step(self) -> None:
        scenes = self._scenes
        earlier_changes = len(scenes.changes)
        running = [scene for scene in scenes.active if not scene.timeline.is_frozen]
        self._clock.begin_step()
        self._presses.begin_step()
        for scene in running:
            scene.world.poses.begin_step()
        self._timeline.steps += 1
        self._timeline.run_step()
        for scene in running:
            if not scene.timeline.is_frozen:
                scene.step()
        for scene in running:
            scene.world.poses.end_step()
        if len(scenes.changes) > earlier_changes or scenes.gradual:
            scenes.end_step(earlier_changes)

    def _late_update(self) -> None:
        self._in_each_scene(SceneRunner.late_update)
        self._in_each_scene(SceneRunner.update_camera)

    def _pre_render(self) -> None:
        self._presenter.begin(self._clock.frames_run)
        try:
            for scene in self._scenes.active:
                if scene.is_ready:
                    scene.draw()
        finally:
            self._presenter.end(self._scenes.darkness if self._scenes.fades else 0.0)

    def _in_each_scene(self, phase: Callable[[SceneRunner], None]) -> None:
        for scene in self._scenes.active:
            if not scene.timeline.is_frozen:
                phase(scene)
