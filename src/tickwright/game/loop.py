"""The frame: the same steps in the same order, every time."""

from __future__ import annotations

from collections import deque
from collections.abc import Callable
from time import perf_counter
from typing import TYPE_CHECKING

from tickwright.crossing.inbox import Continuation, FrameStart, Post
from tickwright.game.scene import Scene
from tickwright.graphics.camera import advance_camera
from tickwright.input.events import FocusChanged, Resized

if TYPE_CHECKING:
    from tickwright.game.game import Game


class Loop:
    """Runs a game's frames. It reads a real clock only for the profiler."""

    def __init__(self, game: Game) -> None:
        self._game = game
        self._is_focused = True
        self._is_stopped = False
        self._steps = 0
        self.taken: deque[Continuation] = deque()
        """Continuations of this frame that have yet to run."""
        self._updates: tuple[tuple[str, Callable[[], None]], ...] = (
            ("Continuations", self._continuations),
            ("Input", self._input),
            ("Events", self._events),
            ("Audio", self._audio),
            ("Scheduling", game._runtime.scheduler.run_frame),
            ("PreUpdate", lambda: self._in_each_scene(Scene._pre_update)),
            ("FixedUpdate", self._fixed_update),
            ("Update", lambda: self._in_each_scene(Scene._update)),
            ("LateUpdate", self._late_update),
        )
        self._all = (
            *self._updates,
            ("PreRender", self._pre_render),
            ("Publish", game._runtime.presenter.publish),
        )

    def run_frame(self, seconds: float, render: bool) -> None:
        game = self._game
        profile, dropped = game.profiler._begin_frame(), game.time.dropped_time
        try:
            start = game._runtime.inbox.tap.begin_frame(FrameStart(seconds, render, self._newest_focus()))
            self._advance_time(start)
            profile.frame, profile.fixed_steps = game.time.frame_count, self._steps
            profile.dropped_time, profile.rendered = game.time.dropped_time - dropped, start.render
            since = perf_counter()
            for name, step in self._all if start.render else self._updates:
                step()
                now = perf_counter()
                profile.spans.append((name, since, now))
                since = now
            if game.scenes._changes or game.scenes._slicers:
                game.scenes._end_frame()
                game.profiler._record("SceneChanges", since)
            game._runtime.inbox.tap.end_frame()
        finally:
            game.profiler._end_frame()

    def _newest_focus(self) -> bool:
        if self._game._runtime.inbox.input:
            for event in reversed(self._game._runtime.inbox.input.peek()):
                if isinstance(event, FocusChanged):
                    return event.focused
        return self._is_focused

    def _advance_time(self, start: FrameStart) -> None:
        game = self._game
        is_held = game._runtime.is_paused or (game.settings.pause_when_inactive and not start.is_focused)
        single_step = game._runtime.wants_one_step and is_held
        if game._runtime.wants_one_step:
            game._runtime.wants_one_step = False
        self._steps = game._runtime.clock.advance(
            start.seconds, 0.0 if is_held else game._runtime.time_scale, forced_step=single_step
        )
        self._is_stopped = is_held and not single_step
        game._runtime.scheduler.begin_frame()

    def _continuations(self) -> None:
        game = self._game
        self.taken.extend(game._runtime.inbox.tap.continuations(game._runtime.inbox.continuations.take()))
        while self.taken:
            item = self.taken.popleft()
            if isinstance(item, Post):
                game._runtime.invoker.run(item)
            else:
                game._runtime.jobs.deliver(item)
            game._runtime.scheduler.run_woken()

    def _input(self) -> None:
        game = self._game
        events = game._runtime.inbox.tap.input(game._runtime.inbox.input.take())
        for event in events:
            if isinstance(event, Resized):
                game._runtime.presenter.resize(event)
            elif isinstance(event, FocusChanged):
                self._is_focused = event.focused
        game.input._begin_frame(events, self._is_stopped)

    def _events(self) -> None:
        game = self._game
        for item in game._runtime.inbox.tap.events(game._runtime.inbox.events.take()):
            game.events.publish(item.event)

    def _audio(self) -> None:
        self._game._runtime.audio.advance(self._game.time.unscaled_delta_time)

    def _fixed_update(self) -> None:
        game = self._game
        if self._steps:
            try:
                for _ in range(self._steps):
                    self._step()
            finally:
                game._runtime.clock.end_steps()
                game.input._end_steps()
        for scene in game.scenes._active:
            if not scene._scope.is_frozen:
                scene._world.poses.alpha = game.time.interpolation

    def _step(self) -> None:
        game = self._game
        earlier_changes = len(game.scenes._changes)
        running = [scene for scene in game.scenes._active if not scene._scope.is_frozen]
        game._runtime.clock.begin_step()
        game.input._begin_step()
        for scene in running:
            scene._world.poses.begin_step()
        game._scope.steps += 1
        game._runtime.scheduler.run_step(game._scope)
        for scene in running:
            if not scene._scope.is_frozen:
                scene._step()
        for scene in running:
            scene._world.poses.end_step()
        if len(game.scenes._changes) > earlier_changes or game.scenes._slicers:
            game.scenes._end_step(earlier_changes)

    def _late_update(self) -> None:
        self._in_each_scene(Scene._late_update)
        for scene in self._game.scenes._active:
            if not scene._scope.is_frozen:
                self._game._runtime.faults.call(advance_camera, scene.camera, self._game.time)

    def _pre_render(self) -> None:
        game = self._game
        presenter = game._runtime.presenter
        presenter.begin(game.time.frame_count)
        try:
            for scene in game.scenes._active:
                if scene._is_ready:
                    presenter.begin_scene(scene._world)
                    scene._draw(presenter.frame)
        finally:
            presenter.end(game.scenes._darkness if game.scenes._fades else 0.0)

    def _in_each_scene(self, phase: Callable[[Scene], None]) -> None:
        for scene in self._game.scenes._active:
            if not scene._scope.is_frozen:
                phase(scene)
