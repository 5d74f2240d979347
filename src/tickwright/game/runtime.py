"""The inside of a game."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, TypeVar

from tickwright.assets.store import AssetStore
from tickwright.audio.engine import AudioEngine
from tickwright.core.faults import Faults
from tickwright.crossing.access import Access
from tickwright.crossing.inbox import Inbox
from tickwright.crossing.invoke import Invocation, Invoker
from tickwright.folder.game_folder import GameFolder
from tickwright.game.services import Services
from tickwright.graphics.presenter import Presenter
from tickwright.routines.jobs import Jobs
from tickwright.routines.scheduler import Scheduler
from tickwright.time.clock import Clock

if TYPE_CHECKING:
    from tickwright.game.game import Game
    from tickwright.game.scene_build import Build

_T = TypeVar("_T")


class Runtime:
    """What a game's frame and its host share. `Game` is the part of it that game code sees."""

    def __init__(self, game: Game, folder: GameFolder | None) -> None:
        settings = game.settings
        self.game = game
        self.folder = folder
        self.is_paused = self.wants_one_step = False
        self.time_scale = 1.0
        self.access = Access()
        self.faults = Faults()
        self.inbox = Inbox(self.access)
        self.invoker = Invoker(self.inbox, self.access, self.faults)
        self.clock = Clock(
            settings.fixed_update_rate,
            settings.max_fixed_steps_per_frame,
            is_by_ticks=settings.loop_mode == "ticks",
        )
        self.jobs = Jobs(self.inbox, folder.path if folder else None)
        self.scheduler = Scheduler(self.clock, self.access, self.faults, self.jobs, self.invoker.post)
        self.services = Services()
        self.assets = AssetStore(game.folder, self.access)
        self.audio = AudioEngine()
        self.presenter = Presenter(settings, self.assets)

    def build_start(self, build: Build | None = None) -> None:
        """Fill the first scene, by default as the game folder says."""
        game = self.game
        with self.running_game_code():
            if build is None:
                assert self.folder is not None
                build = self.folder.start_scene(game.settings.start_scene)
            game.scenes._fill(game.scene, build)

    @contextmanager
    def running_game_code(self) -> Iterator[None]:
        """Between frames, run game code as a frame would, and then make the scene changes it asked for."""
        if self.inbox.is_game_code_running:
            yield
            return
        if self.folder is not None:
            self.folder.activate()
        self.inbox.is_game_code_running = True
        try:
            yield
            while self.game.scenes._changes:
                self.game.scenes._apply()
        finally:
            self.inbox.is_game_code_running = False
            self.game.storage._commit()

    def command(self, function: Callable[..., _T], data: tuple[object, ...]) -> Invocation[_T]:
        """Queue `function(game, *data)` for the next Continuations step, from any thread."""
        return self.invoker.queue_command(function, (self.game, *data))


def runtime_of(game: Game) -> Runtime:
    """Return the inside of a game, for a host or a tool."""
    return game._runtime
