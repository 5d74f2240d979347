"""The list of active scenes, and the changes that wait their turn."""

from __future__ import annotations

import inspect
import itertools
import os
from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, TypeAlias, overload

from tickwright.core.errors import ConfigError, DestroyedError
from tickwright.core.faults import call_site
from tickwright.game.scene import Scene
from tickwright.maps.load import build_map_scene, is_map
from tickwright.routines.task import Task
from tickwright.time.units import checked_duration

if TYPE_CHECKING:
    from tickwright.game.game import Game

Build: TypeAlias = Callable[[Scene], object] | str | os.PathLike[str]
"""What fills a scene: a function that takes it, "module:function", a scene file or a Tiled map."""


class Scenes(Sequence[Scene]):
    """The active scenes, from the bottom one up. It is `game.scenes`, and reads like a list.

    A change asked for in a fixed step acts at that step's end, any other at the frame's end, or at once
    between frames.
    """

    def __init__(self, game: Game) -> None:
        self._game = game
        self._numbers = itertools.count()
        self._main = Scene(game, "main", next(self._numbers))
        self._active: tuple[Scene, ...] = (self._main,)
        self._arriving: list[Scene] = []
        self._changes: list[Callable[[], None]] = []
        self._replacing: dict[Scene, Task[Scene]] = {}
        self._fades: list[_Fade] = []

    def __repr__(self) -> str:
        return repr(list(self._active))

    def __len__(self) -> int:
        return len(self._active)

    def __iter__(self) -> Iterator[Scene]:
        return iter(self._active)

    def __eq__(self, other: object) -> bool:
        return self._active == tuple(other) if isinstance(other, list | tuple) else self is other

    @overload
    def __getitem__(self, index: int) -> Scene: ...

    @overload
    def __getitem__(self, index: slice) -> list[Scene]: ...

    def __getitem__(self, index: int | slice) -> Scene | list[Scene]:
        return list(self._active[index]) if isinstance(index, slice) else self._active[index]

    def find(self, name: str) -> Scene | None:
        """Return the lowest active scene of this name, or None."""
        return next((scene for scene in self._active if scene.name == name), None)

    def add(self, name: str, build: Build | None = None, *, background: bool = False) -> Scene:
        """Build a scene now and return it; it goes on top, or at the bottom with `background`.

        If building raises, nothing is added.
        """
        self._game._verify_open("Adding a scene")
        if not isinstance(name, str):
            raise TypeError(f"a scene's name comes first, as in scenes.add('menu', build), not {name!r}")
        with self._game._running_game_code():
            scene = self._make(name, build)
            self._arriving.append(scene)
            self._changes.append(partial(self._insert, scene, background))
        return scene

    def remove(self, scene: Scene) -> None:
        """Destroy a scene and everything in it. A second call does nothing."""
        self._check(scene, "Removing a scene")
        with self._game._running_game_code():
            self._changes.append(partial(self._remove, scene))

    def replace(self, scene: Scene, build: Build, *, fade: float = 0) -> Task[Scene]:
        """Put a new scene in the place of another, and give the new one to whoever awaits this.

        With `fade`, the picture goes to black and back in that many unscaled seconds, changing halfway.
        The change belongs to the game, so it outlives the script that asked. If building fails, the old
        scene goes on and the error is raised where this is awaited, or else logged. Asking again while a
        scene is being replaced gives the change that is under way.
        """
        self._check(scene, "Replacing a scene")
        is_faded = checked_duration(fade, "A fade") > 0
        self._replacing = {old: task for old, task in self._replacing.items() if not task.done()}
        if scene in self._replacing:
            return self._replacing[scene]
        with self._game._running_game_code():
            task = _Replacement(call_site())
            self._replacing[scene] = self._game._owner.hold(task)
            if is_faded:
                self._game.start_routine(self._replace_with_fade(task, scene, build, fade))
            else:
                self._changes.append(partial(self._swap, task, scene, build))
        return task

    @property
    def _darkness(self) -> float:
        return max((fade.darkness for fade in self._fades), default=0.0)

    async def _replace_with_fade(self, task: _Replacement, old: Scene, build: Build, seconds: float) -> None:
        game, fade = self._game, _Fade()
        self._fades.append(fade)
        swapped = _Replacement(task.site)
        try:
            is_map_file = isinstance(build, str | os.PathLike) and is_map(game.folder / build)
            loading = game.assets.load_async(build) if is_map_file else None  # type: ignore[arg-type]
            loaded = _ended(loading) if loading else None  # an error comes up again when the scene is built
            await game.tween(fade, "darkness", to=1.0, duration=seconds / 2, unscaled=True)
            if loaded is not None:
                await loaded
            self._changes.append(
                partial(self._swap, swapped, old, build) if not task.done() else swapped.cancel
            )
            await _ended(swapped)
            await game.tween(fade, "darkness", to=0.0, duration=seconds / 2, unscaled=True)
            task._finish(swapped.result())
        except Exception as error:
            self._fail(task, old, error)
        finally:
            self._fades.remove(fade)
            task.cancel()

    def _swap(self, task: _Replacement, old: Scene, build: Build) -> None:
        if task.done():
            return
        try:
            if old not in self._active:
                raise DestroyedError(f"the scene {old.name!r} was removed, so it cannot be replaced")
            new = self._make(old.name, build)
        except Exception as error:
            self._fail(task, old, error)
            return
        self._active = tuple(new if scene is old else scene for scene in self._active)
        if old is self._main:
            self._main = new
        self._replacing.pop(old, None)
        old._close()
        task._finish(new)

    def _fail(self, task: _Replacement, old: Scene, error: Exception) -> None:
        if not task._fail(error):
            self._game._faults.report(error, f"Replacing the scene {old.name!r}", task.site)

    def _insert(self, scene: Scene, background: bool) -> None:
        self._arriving.remove(scene)
        if not scene._world.is_closed:  # a fixed step may remove it before the frame's end adds it
            self._active = (scene, *self._active) if background else (*self._active, scene)

    def _remove(self, scene: Scene) -> None:
        self._active = tuple(other for other in self._active if other is not scene)
        scene._close()

    def _make(self, name: str, build: Build | None) -> Scene:
        scene = Scene(self._game, name, next(self._numbers))
        try:
            if build is not None:
                self._fill(scene, build)
        except BaseException:
            scene._close()
            raise
        return scene

    def _fill(self, scene: Scene, build: Build) -> None:
        game = self._game
        scene._build = build
        outer, game._building = game._building, scene
        try:
            if isinstance(build, str) and ":" in build and not Path(build).is_absolute():
                if game._folder is None:
                    raise ConfigError(f"{build!r} names a function in a game folder, but this game has none")
                build = game._folder.resolve(build)
            if isinstance(build, str | os.PathLike):
                _load_file(scene, build)
            elif inspect.iscoroutine(result := build(scene)):
                scene.start_routine(result)
        finally:
            game._building = outer

    def _check(self, scene: Scene, what: str) -> None:
        self._game._verify_open(what)
        if not isinstance(scene, Scene) or scene.game is not self._game:
            raise TypeError(f"{what} takes a scene of this game, not {scene!r}")

    def _apply(self, start: int = 0) -> None:
        """Make the changes that were asked for since there were `start` of them."""
        changes = self._changes[start:]
        del self._changes[start:]
        for change in changes:
            change()

    def _close(self) -> None:
        self._changes.clear()
        for scene in (*self._active, *self._arriving):
            scene._close()
        self._active = ()


class _Replacement(Task[Scene]):
    """Knows which line asked for it, since a file that fails to load leaves no game code in the traceback."""

    def __init__(self, site: str) -> None:
        super().__init__()
        self.site = site


class _Fade:
    darkness = 0.0


def _ended(task: Task[object]) -> Task[None]:
    """Return a task that finishes when another ends, however it does."""
    ended: Task[None] = Task()
    task._on_done(lambda _task: ended._finish(None))
    return ended


def _load_file(scene: Scene, path: str | os.PathLike[str]) -> None:
    if is_map(scene.game.folder / path):
        build_map_scene(scene, path)
    else:
        from tickwright.game.scene_file import load_scene

        load_scene(scene, path)
