"""The game: everything that one play of it owns."""

from __future__ import annotations

import operator
import os
from collections.abc import Callable, Mapping
from functools import cached_property
from numbers import Integral
from pathlib import Path
from random import Random
from typing import Any, Self, TypeVar, TypeVarTuple

from tickwright.assets.assets import Assets
from tickwright.audio.audio import Audio
from tickwright.core.profiler import Profiler
from tickwright.core.sealed import Sealed, put
from tickwright.crossing.invoke import Invocation
from tickwright.crossing.ui import Ui
from tickwright.events.bus import Events
from tickwright.folder.game_folder import GameFolder
from tickwright.game.runtime import Runtime
from tickwright.game.scene import Scene
from tickwright.game.scenes import Scenes
from tickwright.game.services import FramePacing, GameLifetime
from tickwright.game.state import state_hash
from tickwright.game.states.slots import Slots
from tickwright.game.states.state import GameState
from tickwright.graphics.cursor import Cursor
from tickwright.input.input import Input
from tickwright.logic.expression import checked_value
from tickwright.routines.owner import Owner
from tickwright.routines.starter import Starter
from tickwright.routines.workers import ThreadWorkers, Workers
from tickwright.saves.storage import Storage
from tickwright.settings import Settings
from tickwright.state.counting_random import CountingRandom
from tickwright.state.declaration import State
from tickwright.state.kept import Kept, Saved, Stage, kept_as, restores
from tickwright.time.clock import MAX_TIME_SCALE
from tickwright.time.game_time import GameTime
from tickwright.translation.translator import DEFAULT_LOCALE

_T = TypeVar("_T")
_Args = TypeVarTuple("_Args")
_DEFAULT_SETTINGS = Settings()


@kept_as("Game")
class Game(Starter, Sealed):
    """One play of a game. It starts with one empty scene and opens no window, thread or device.

    Something outside calls `tick`: the player, a test, a replay. The same seed and the same ticks and
    input give the same play. Close it, or use it in a `with` block.
    """

    settings: Settings
    seed: int
    folder: Path
    """What paths are relative to: the game folder, or the working directory when the game was made."""
    time: GameTime
    input: Input
    cursor: Cursor
    scenes: Scenes
    events: Events
    assets: Assets
    audio: Audio
    storage: Storage
    slots: Slots
    ui: Ui
    pacing: FramePacing
    profiler: Profiler

    declared_state = (
        State("step_count", "_step_count"),
        State("is_paused", clock="frames"),
        State("time_scale", clock="frames"),
        State("locale", default=DEFAULT_LOCALE),
        Kept("properties", "_properties", dict[str, object], clock="steps", has_entries=True),
        Kept("first properties", "_first_properties", dict[str, object], default={}),
        Kept("random", clock="steps", is_part=True),
        Kept("tasks", "_tasks", clock="steps", is_part=True),
        Kept("seed", holds=Integral),
        Kept("timeline", "_runtime.timeline", is_part=True),
        *(Kept(name, is_part=True) for name in ("events", "audio", "cursor")),
    )

    def __init__(self, settings: Settings = _DEFAULT_SETTINGS, *, seed: int = 0) -> None:
        if not isinstance(settings, Settings):
            raise TypeError(f"Game takes a tw.Settings, not {settings!r}; a folder is read by Game.load")
        self._set_up(settings, seed, None, None)

    @classmethod
    def load(cls, folder: str | os.PathLike[str], *, seed: int = 0) -> Self:
        """Read a game folder and build its start scene. A bad folder or file raises `ConfigError`."""
        game = cls.__new__(cls)
        opened = GameFolder(folder)
        game._set_up(opened.settings, seed, opened, None)
        try:
            game._runtime.build_start()
        except BaseException:
            game.close()
            raise
        return game

    def _set_up(
        self, settings: Settings, seed: int, folder: GameFolder | None, workers: Workers | None
    ) -> None:
        self.settings = settings
        self.seed = operator.index(seed)
        self._properties: dict[str, Any] = {}
        self._first_properties: dict[str, Any] = {}
        self.folder = folder.path if folder else Path.cwd()
        workers = workers or ThreadWorkers(folder.path if folder else None)
        self._runtime = runtime = Runtime(self, folder, workers)
        self._tasks = runtime.owner
        self._lifetime = self.add_service(GameLifetime())
        self.pacing = self.add_service(FramePacing(settings.vsync, settings.max_frames_per_second))
        self.time, self.input, self.events = runtime.clock.time, runtime.input, runtime.events
        self.assets, self.audio = runtime.public_assets, runtime.public_audio
        self.cursor = Cursor(runtime.assets, settings.texture_filter == "nearest")
        self.profiler = Profiler(runtime.profiler)
        self.ui = Ui(runtime.ui, settings.title)
        self.storage = Storage(runtime.saves)
        self.slots = Slots(runtime)
        self.scenes = Scenes(runtime)

    def __enter__(self) -> Self:
        return self

    def __exit__(self, *_details: object) -> None:
        self.close()

    def tick(self, seconds: float, *, render: bool = True) -> None:
        """Run one frame that comes `seconds` after the last. Errors of game code are logged, not raised.

        Without `render`, PreRender and Publish are left out. With `loopMode: "ticks"` a frame is one
        fixed step long, whatever `seconds` is.
        """
        self._runtime.tick(seconds, render)

    def close(self) -> None:
        """Destroy every scene, cancel what is pending, and finish saving. A second call does nothing."""
        self._runtime.close()

    def quit(self) -> None:
        """End the game after this frame. Safe from any thread, and more than once."""
        self._lifetime.quit()

    @property
    def is_quitting(self) -> bool:
        """Whether `quit` has been called. Whatever ticks the game stops when it is."""
        return self._lifetime.is_quitting

    @property
    def scene(self) -> Scene:
        """The start scene, or the one that replaced it."""
        return self._runtime.scenes.main.scene

    @cached_property
    def random(self) -> Random:
        """A generator seeded from `seed`. Scripts, systems and scenes each have their own."""
        return CountingRandom(f"{self.seed}", self._runtime.clock)

    @property
    def time_scale(self) -> float:
        """Game seconds for each real second, from 0 to 1,000. A change acts on the next frame."""
        return self._runtime.clock.time_scale

    @time_scale.setter
    def time_scale(self, scale: float) -> None:
        self._runtime.access.verify("Setting time_scale")
        if not 0 <= scale <= MAX_TIME_SCALE:
            raise ValueError(f"time_scale must be a number from 0 to {MAX_TIME_SCALE:,}, not {scale!r}")
        self._runtime.clock.time_scale = float(scale)

    @property
    def is_paused(self) -> bool:
        """While True no fixed step runs and `delta_time` is 0. A change acts on the next frame."""
        return self._runtime.clock.is_paused

    @is_paused.setter
    def is_paused(self, paused: bool) -> None:
        self._runtime.access.verify("Setting is_paused")
        self._runtime.clock.is_paused = bool(paused)

    def step_once(self) -> None:
        """Make the next frame of a paused game advance by exactly one fixed step."""
        self._runtime.access.verify("step_once")
        self._runtime.clock.wants_one_step = True

    @property
    def locale(self) -> str:
        """The language, such as "de" for `locale/de.po`. "pt_BR" falls back on "pt". It starts as "en"."""
        return self._runtime.translator.locale

    @locale.setter
    def locale(self, locale: str) -> None:
        self._runtime.access.verify("Setting locale")
        self._runtime.translator.choose(locale)

    @property
    def locales(self) -> list[str]:
        """The languages that have a file in the folder `locale`, in the order of their names."""
        return self._runtime.translator.locales

    def translate(
        self, text: str, plural: str | None = None, n: float | None = None, **values: object
    ) -> str:
        """Return a text in the game's language, or else as it is given, with `{name}` and `{n}` filled in.

        With a `plural`, `n` chooses the form. Values show as they are, and are never markup. A value named
        `context` tells apart the senses of one text, as a `msgctxt` does.
        """
        self._runtime.access.verify("translate")
        return self._runtime.translator.translate(text, plural, n, values)

    @property
    def properties(self) -> dict[str, Any]:
        """Named numbers, text and truths that outlive scenes, which bricks read and write by their names."""
        return self._properties

    def keep_properties(self, first_values: Mapping[str, bool | int | float | str]) -> None:
        """Declare some of `properties`, as `Bricks.kept` does. One that is there already keeps its value."""
        self._runtime.access.verify("keep_properties")
        checked = {name: checked_value(value) for name, value in first_values.items()}
        self._first_properties.update(checked)
        for name, value in checked.items():
            self._properties.setdefault(name, value)

    def reset_properties(self) -> None:
        """Give the declared `properties` their first values again, and drop the others."""
        self._runtime.access.verify("reset_properties")
        self._properties.clear()
        self._properties.update(self._first_properties)

    def add_service(self, service: _T) -> _T:
        """Keep an object for as long as the game lives, and return it. There is one of each class."""
        self._runtime.services.add(service)
        return service

    def get_service(self, service_type: type[_T]) -> _T:
        """Return the service of this class or a subclass. Raises `LookupError` if there is none."""
        return self._runtime.services.get(service_type)

    def has_service(self, service_type: type) -> bool:
        """Tell whether `get_service` would find one."""
        return self._runtime.services.find(service_type) is not None

    @property
    def is_game_thread(self) -> bool:
        """Whether the caller is on the thread that runs this game."""
        return self._runtime.access.is_game_thread

    def verify_access(self) -> None:
        """Raise `WrongThreadError` anywhere but on the game thread."""
        self._runtime.access.verify("This game")

    def post(self, function: Callable[[*_Args], object], /, *args: *_Args) -> None:
        """Call `function(*args)` in the next Continuations step, in order. Safe from any thread."""
        self._runtime.invoker.post(function, args)

    def invoke_async(self, function: Callable[[*_Args], _T], /, *args: *_Args) -> Invocation[_T]:
        """Like `post`, but return a future of the result. On the game thread it runs at once.

        If the game closes first, the future fails with `GameClosedError`.
        """
        return self._runtime.invoker.invoke(function, args)

    def state_hash(self) -> str:
        """Return a digest of the simulated state: equal plays give equal digests at any frame rate."""
        self._runtime.access.verify("state_hash")
        return state_hash(self)

    def capture(self) -> GameState:
        """Return the whole state of the game as it is now. Capturing changes nothing.

        What cannot be kept, such as an open file in a script's attribute, raises `StateError`.
        """
        self._runtime.verify_open("game.capture")
        return self._runtime.states.capture()

    def restore(self, state: GameState, *, music: bool = True) -> None:
        """Make the game as it was in a state: at once between frames, and else when the frame ends.

        Routines are cancelled, and scripts then get `on_restore`. With `music=False` the music plays on.
        A state that cannot be restored raises `StateError` now, and the game stays as it was.
        """
        self._runtime.verify_open("game.restore")
        self._runtime.states.restore(state, bool(music))

    @restores(Stage.GAME)
    def _take_seed(self, saved: Saved) -> None:
        put(self, "seed", saved["seed"])

    @property
    def _step_count(self) -> int:
        return self.time.step_count

    def _task_owner(self) -> Owner:
        return self._tasks


def open_game(
    folder: GameFolder, *, seed: int = 0, settings: Settings | None = None, workers: Workers | None = None
) -> Game:
    """Make a game that owns a folder and has built nothing, so that a host can attach to it first.

    Its background work runs on `workers`, by default in threads and processes.
    """
    game = Game.__new__(Game)
    game._set_up(settings or folder.settings, seed, folder, workers)
    return game
