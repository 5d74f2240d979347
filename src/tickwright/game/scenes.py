"""The list of active scenes, and the changes that wait their turn."""

from __future__ import annotations

import itertools
from collections.abc import Callable, Iterator, Sequence
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from typing import TYPE_CHECKING, overload

from tickwright.core.errors import Cancelled, DestroyedError
from tickwright.core.faults import call_site
from tickwright.core.sealed import Sealed
from tickwright.core.work import COMPONENT, Effort, Slicer, Work, finish
from tickwright.game.scene import Scene
from tickwright.game.scene_build import Build as Build
from tickwright.game.scene_build import begin_build, read_ahead
from tickwright.routines.task import Task
from tickwright.time.units import checked_duration

if TYPE_CHECKING:
    from tickwright.game.game import Game


class Scenes(Sealed, Sequence[Scene]):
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
        self._offstage: list[Scene] = []
        """Scenes that a replacement is building, or is taking apart."""
        self._slicers: dict[Slicer, bool] = {}
        """The replacements that are spread out, and whether each goes on with steps rather than frames."""
        self._is_in_step = False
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
        with self._game._runtime.running_game_code():
            with self._making(name) as scene:
                if build is not None:
                    self._fill(scene, build)
            self._arriving.append(scene)
            self._changes.append(partial(self._insert, scene, background))
        return scene

    def remove(self, scene: Scene) -> None:
        """Destroy a scene and everything in it. A second call does nothing."""
        self._check(scene, "Removing a scene")
        with self._game._runtime.running_game_code():
            self._changes.append(partial(self._remove, scene))

    def replace(self, scene: Scene, build: Build, *, fade: float = 0) -> Task[Scene]:
        """Put a new scene in the place of another, and give the new one to whoever awaits this.

        With `fade`, the picture goes to black and back in that many unscaled seconds, changing halfway.
        A generator function is spread over several frames, and so is a file when there is a fade.

        The change belongs to the game, so it outlives the script that asked. If building fails, the old
        scene goes on and the error is raised where this is awaited, or else logged. Asking again while a
        scene is being replaced gives the change that is under way.
        """
        self._check(scene, "Replacing a scene")
        is_faded = checked_duration(fade, "A fade") > 0
        self._replacing = {old: task for old, task in self._replacing.items() if not task.done()}
        if scene in self._replacing:
            return self._replacing[scene]
        with self._game._runtime.running_game_code():
            task = _Replacement(call_site())
            self._replacing[scene] = self._game._owner.hold(task)
            if is_faded:
                self._game.start_routine(self._replace_with_fade(task, scene, build, fade))
            else:
                self._changes.append(partial(self._begin, self._swap(task, scene, build, build)))
        return task

    @property
    def _alive(self) -> tuple[Scene, ...]:
        """Every scene that has entities, active or not."""
        return (*self._offstage, *self._active, *self._arriving)

    @property
    def _darkness(self) -> float:
        return max((fade.darkness for fade in self._fades), default=0.0)

    async def _replace_with_fade(self, task: _Replacement, old: Scene, build: Build, seconds: float) -> None:
        game, fade = self._game, _Fade()
        self._fades.append(fade)
        swapped = task.swap = _Replacement(task.site)
        try:
            fill, loading = read_ahead(game, build)
            loaded = _ended(loading) if loading else None  # an error comes up again when the scene is built
            await game.tween(fade, "darkness", to=1.0, duration=seconds / 2, unscaled=True)
            if loaded is not None:
                await loaded
            self._changes.append(
                partial(self._begin, self._in_the_dark(self._swap(swapped, old, build, fill)))
            )
            await _ended(swapped)
            await game.tween(fade, "darkness", to=0.0, duration=seconds / 2, unscaled=True)
            task._finish(swapped.result())
        except Exception as error:
            self._fail(task, old, error)
        finally:
            self._fades.remove(fade)
            task.cancel()

    def _in_the_dark(self, work: Work[None]) -> Work[None]:
        """Keep every scene waiting, so that none plays on unseen or meets one that is half made."""
        with ExitStack() as stack:
            for scene in self._active:
                stack.enter_context(scene._waiting())
            yield from work

    def _swap(self, task: _Replacement, old: Scene, build: Build, fill: Build) -> Work[None]:
        """Replace a scene. It yields only if `fill`, which stands for `build`, returns a generator."""
        try:
            self._verify_wanted(task, old)
            with self._making(old.name) as new, self._backstage(new), new._unready():
                new._build = build
                if (work := begin_build(new, fill)) is not None:
                    yield from self._while_wanted(work, task, old, new)
        except Cancelled:
            task.cancel()
            return
        except Exception as error:
            self._fail(task, old, error)
            return
        self._active = tuple(new if scene is old else scene for scene in self._active)
        if old is self._main:
            self._main = new
        self._replacing.pop(old, None)
        if work is None:
            old._close()
        else:
            with new._unready():
                with self._backstage(old), old._waiting():
                    yield from old._close_gradually()
                yield from new._start_gradually()
        task._finish(new)

    def _while_wanted(self, work: Work[None], task: _Replacement, old: Scene, new: Scene) -> Work[None]:
        with closing(work):
            for request in work:
                yield request
                self._verify_wanted(task, old)
                while isinstance(request, Task) and not request.done():
                    yield None
                    self._verify_wanted(task, old)
        yield Effort(COMPONENT * len(new._world.handles))  # a recording hashes all of it when it is active
        self._verify_wanted(task, old)
        new._world.verify_open("Replacing a scene")

    def _verify_wanted(self, task: _Replacement, old: Scene) -> None:
        if task.done():
            raise Cancelled
        if old not in self._active:
            raise DestroyedError(f"the scene {old.name!r} was removed, so it cannot be replaced")

    def _fail(self, task: _Replacement, old: Scene, error: Exception) -> None:
        if not task._fail(error):
            self._game._runtime.faults.report(error, f"Replacing the scene {old.name!r}", task.site)

    def _insert(self, scene: Scene, background: bool) -> None:
        self._arriving.remove(scene)
        if not scene._world.is_closed:  # a fixed step may remove it before the frame's end adds it
            self._active = (scene, *self._active) if background else (*self._active, scene)

    def _remove(self, scene: Scene) -> None:
        self._active = tuple(other for other in self._active if other is not scene)
        scene._close()

    @contextmanager
    def _making(self, name: str) -> Iterator[Scene]:
        scene = Scene(self._game, name, next(self._numbers))
        try:
            yield scene
        except BaseException:
            scene._close()
            raise

    @contextmanager
    def _backstage(self, scene: Scene) -> Iterator[None]:
        self._offstage.append(scene)
        try:
            yield
        finally:
            self._offstage.remove(scene)

    def _fill(self, scene: Scene, build: Build) -> None:
        scene._build = build
        if (work := begin_build(scene, build)) is not None:
            finish(work)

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

    def _end_step(self, start: int) -> None:
        """Go on with what steps have begun, and then make the changes that this one asked for."""
        self._is_in_step = True
        try:
            self._advance(by_steps=True)
            self._apply(start)
        finally:
            self._is_in_step = False

    def _end_frame(self) -> None:
        self._advance(by_steps=False)
        if not self._game.time.delta_time:  # no step will come, and a scene that waits cannot unpause
            self._advance(by_steps=True)
        self._apply()

    def _begin(self, work: Work[None]) -> None:
        if (slicer := Slicer(work)).advance():
            self._slicers[slicer] = self._is_in_step

    def _advance(self, *, by_steps: bool) -> None:
        for slicer in [each for each, is_by_steps in self._slicers.items() if is_by_steps == by_steps]:
            if not slicer.advance():
                del self._slicers[slicer]

    def _close(self) -> None:
        self._changes.clear()
        while self._slicers:
            self._slicers.popitem()[0].work.close()
        for scene in self._alive:
            scene._close()
        self._active = ()


class _Replacement(Task[Scene]):
    """Knows which line asked for it, since a file that fails to load leaves no game code in the traceback."""

    def __init__(self, site: str) -> None:
        super().__init__()
        self.site = site
        self.swap: _Replacement | None = None
        """The part that is done in the dark, if there is a fade."""

    def _release(self) -> None:
        if self.swap is not None:
            self.swap.cancel()


class _Fade:
    darkness = 0.0


def _ended(task: Task[object]) -> Task[None]:
    """Return a task that finishes when another ends, however it does."""
    ended: Task[None] = Task()
    task._on_done(lambda _task: ended._finish(None))
    return ended
