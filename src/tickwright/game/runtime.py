"""The inside of a game."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from concurrent.futures import Future
from contextlib import contextmanager
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeVar

from tickwright.assets.assets import Assets
from tickwright.assets.store import AssetStore
from tickwright.audio.audio import Audio
from tickwright.audio.engine import AudioEngine
from tickwright.core.errors import GameClosedError
from tickwright.core.faults import Faults
from tickwright.core.profiler import FrameTimer
from tickwright.core.vec2 import Vec2
from tickwright.crossing.access import Access
from tickwright.crossing.inbox import Inbox
from tickwright.crossing.invoke import Invocation, Invoker
from tickwright.crossing.ui import UiLink
from tickwright.events.bus import Events, close_events
from tickwright.folder.game_folder import GameFolder
from tickwright.game.loop import GameLoop
from tickwright.game.scene_build import Build, fill
from tickwright.game.scene_stack import SceneStack
from tickwright.game.services import Services
from tickwright.graphics.presenter import Presenter
from tickwright.gui.router import Router
from tickwright.gui.subsystem import Gui, tree_of
from tickwright.gui.tree import Tree
from tickwright.input.input import Input, rumble_of
from tickwright.input.profile import InputProfile
from tickwright.routines.jobs import Jobs
from tickwright.routines.owner import Owner
from tickwright.routines.scheduler import Scheduler
from tickwright.routines.timeline import Timeline
from tickwright.routines.workers import Workers
from tickwright.saves.store import SaveStore
from tickwright.time.clock import Clock
from tickwright.translation.translator import Translator
from tickwright.world.world import World

if TYPE_CHECKING:
    from tickwright.game.game import Game
    from tickwright.game.states.keeper import States

_T = TypeVar("_T")


class Runtime:
    """The parts of a game, for its frame, its host and tools. `Game` is what game code sees of them."""

    def __init__(self, game: Game, folder: GameFolder | None, workers: Workers) -> None:
        self.game = game
        self.settings = settings = game.settings
        self.folder = folder
        self.open_worlds: list[World] = []
        self.on_close: list[Callable[[], object]] = []
        """Called as the game closes, when the last of its code has run."""
        self.access = Access()
        self.faults = Faults()
        self.profiler = FrameTimer()
        self.services = Services()
        self.inbox = Inbox(self.access)
        self.invoker = Invoker(self.inbox, self.faults)
        self.clock = Clock(
            settings.fixed_update_rate,
            settings.max_fixed_steps_per_frame,
            is_by_ticks=settings.loop_mode == "ticks",
        )
        self.jobs = Jobs(self.inbox, workers)
        self.scheduler = Scheduler(self.clock, self.access, self.faults, self.jobs, self.invoker.post)
        self.timeline = Timeline()
        self.owner = Owner(self.scheduler, self.timeline, "the game")
        self.events = Events(self.access, self.faults, self.inbox)
        self.ui = UiLink(self.faults)
        self.saves = SaveStore(settings, folder, self.inbox, self.jobs, self.events, self.faults)
        self.assets = AssetStore(game.folder, self.access)
        self.audio = AudioEngine()
        self.translator = Translator(self.assets)
        self.presenter = Presenter(settings, self.assets, self.translator, self.clock.time)
        self.public_assets = Assets(self.assets, self.jobs, game.start_routine)
        self.public_audio = Audio(self.audio, self.assets)
        profile = folder.input_profile if folder else InputProfile()
        self.input = Input(profile, self._to_screen, self._to_world, self.translator.name_of_key)
        self.router = Router(self.input, self.clock.time, self._running_widgets)
        self.scenes = SceneStack(self)
        self.restoring: Callable[[], None] | None = None
        """The restore that game code has asked for, until its frame ends."""
        self.restores = 0
        self.saving: list[tuple[str, Callable[[], None]]] = []
        """The slots that game code has asked to save, likewise."""
        self.take_thumbnail: Callable[[], Future[Any]] | None = None
        """Set by a host that has a picture. The future gives what `thumbnail_of` does, or None."""
        self._loop = GameLoop(self)
        self._is_ticking = self._is_closing = self._is_closed = False

    def build_start(self, build: Build | None = None) -> None:
        """Fill the first scene, by default as the game folder says."""
        with self.running_game_code():
            if build is None:
                assert self.folder is not None
                build = self.folder.start_scene(self.settings.start_scene)
            fill(self.scenes.main, build)

    def tick(self, seconds: float, render: bool) -> None:
        self.verify_open("game.tick")
        if self._is_ticking:
            raise RuntimeError("game.tick was called from inside a frame; a frame cannot run another")
        if math.isnan(seconds):
            raise ValueError("the seconds of a frame cannot be NaN")
        self._enter_game_code()
        self._is_ticking = True
        try:
            self._loop.run_frame(float(seconds), render)
        except KeyboardInterrupt:
            self.saves.roll_back()
            raise
        finally:
            self._is_ticking = self.inbox.is_game_code_running = self.clock.is_frame_code = False
            self.saves.commit()

    @contextmanager
    def running_game_code(self) -> Iterator[None]:
        """Between frames, run game code as a frame would, and then make the scene changes it asked for."""
        if self.inbox.is_game_code_running:
            yield
            return
        self._enter_game_code()
        try:
            yield
            while self.scenes.changes:
                self.scenes.apply()
            self.finish_restore()
        finally:
            self.inbox.is_game_code_running, self.restoring = False, None
            self.saves.commit()

    @cached_property
    def states(self) -> States:
        from tickwright.game.states.keeper import States  # most games never need it

        return States(self)

    def finish_saves(self) -> None:
        while self.saving:
            self.saving.pop(0)[1]()

    def finish_restore(self) -> None:
        """Carry out the restore that was asked for, and the changes of scene that were under way in it."""
        self.finish_saves()
        restore, self.restoring = self.restoring, None
        if restore is not None:
            restore()
            self.scenes.apply()

    def spare(self) -> Runtime:
        """Return an empty game like this one, to try something in. It must not be closed."""
        game = object.__new__(type(self.game))
        game._set_up(self.settings, self.game.seed, self.folder, Workers())
        return game._runtime

    def command(self, function: Callable[..., _T], data: tuple[object, ...]) -> Invocation[_T]:
        """Queue `function(game, *data)` for the next Continuations step, from any thread."""
        return self.invoker.invoke(function, (self.game, *data), queued=True)

    @property
    def is_closing(self) -> bool:
        return self._is_closing

    def verify_open(self, what: str) -> None:
        if self._is_closed:
            raise GameClosedError(f"{what} is not possible, as the game is closed")
        self.access.verify(what)

    def close(self) -> None:
        if self._is_closing:
            return
        if self._is_ticking:
            raise RuntimeError("a game cannot be closed during a frame; call game.quit() to end it")
        self.access.take_over()
        self._is_closing = True
        try:
            self._enter_game_code()
            self.scenes.close()
            self.owner.close()
            self.scenes.close()  # a routine that was cancelled may have added one
            for listener in self.on_close:
                listener()
        finally:
            self._is_closed = True
            self.invoker.close()
            close_events(self.events)
            rumble_of(self.input).stop()
            self.audio.close()
            self.saves.close()
            self.assets.close()
            self.jobs.close()
            if self.folder is not None:
                self.folder.close()

    def _enter_game_code(self) -> None:
        if self.folder is not None:
            self.folder.activate()
        self.inbox.is_game_code_running = True

    def _running_widgets(self) -> list[Tree]:
        running = (scene for scene in reversed(self.scenes.active) if not scene.timeline.is_frozen)
        return [tree_of(scene.scene.gui) for scene in running if Gui in scene.world.subsystems]

    def _to_screen(self, point: Vec2) -> Vec2:
        return self.presenter.viewport.to_screen(point)

    def _to_world(self, point: Vec2) -> Vec2:
        return self.scenes.main.cameras.to_world(self._to_screen(point))


def runtime_of(game: Game) -> Runtime:
    """Return the inside of a game, for a host or a tool."""
    return game._runtime
