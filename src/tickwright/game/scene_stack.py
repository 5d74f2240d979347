"""The inside of `game.scenes`: which scenes are active, and the changes that wait their turn."""

from __future__ import annotations

from collections.abc import Callable, Iterator
from contextlib import ExitStack, closing, contextmanager
from functools import partial
from typing import TYPE_CHECKING, Any

from tickwright.core.errors import Cancelled, DestroyedError
from tickwright.core.faults import call_site
from tickwright.core.work import COMPONENT, Effort, Slicer, Work
from tickwright.game.scene import Scene
from tickwright.game.scene_build import Build, begin_build, fill, read_ahead
from tickwright.game.scene_runner import SceneRunner
from tickwright.game.states.builds import build_from
from tickwright.routines.task import Task, fail_task, finish_task, when_done
from tickwright.state.holds import Count
from tickwright.state.kept import Kept, Saved, Stage, kept_as, restores

if TYPE_CHECKING:
    from tickwright.game.runtime import Runtime


@kept_as("scenes")
class SceneStack:
    """Adds, removes and replaces scenes, at the end of the fixed step or the frame that asked."""

    declared_state = (
        Kept("count", "_count", Count),
        Kept("active", "_kept_scenes", tuple[Scene, ...]),
        Kept("main", "main.scene", Scene),
        Kept("removing", "_removals", tuple[Scene, ...]),
        Kept("replacing", "_replacements", tuple[tuple[Scene, object, float], ...]),
    )

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime
        self._count = 1
        self.main = SceneRunner(runtime, "main", 0)
        self.active: tuple[SceneRunner, ...] = (self.main,)
        self.changes: list[Callable[[], None]] = []
        self.gradual: dict[Slicer, bool] = {}
        """The replacements that are spread out, and whether each goes on with steps rather than frames."""
        self.fades: list[_Fade] = []
        self._is_in_step = False
        self._replacing: dict[SceneRunner, _Replacement] = {}

    @property
    def alive(self) -> tuple[Scene, ...]:
        """Every scene that has entities, active or not, oldest first."""
        return tuple(world.scene for world in self._runtime.open_worlds)

    @property
    def runners(self) -> list[SceneRunner]:
        return [scene._runner for scene in self.alive]

    @property
    def kept(self) -> list[SceneRunner]:
        """The scenes that a state holds: the active ones, and those that are about to be added."""
        scenes = list(self.active)
        for scene, background in self._asked_of(self._insert):
            if not scene.world.is_closed:
                scenes.insert(0 if background else len(scenes), scene)
        return scenes

    @property
    def is_changing(self) -> bool:
        """Whether a replacement is under way that is spread over several frames."""
        return bool(self.gradual)

    @property
    def darkness(self) -> float:
        return max((fade.darkness for fade in self.fades), default=0.0)

    def add(self, name: str, build: Build | None, background: bool) -> SceneRunner:
        with self._making(name) as scene:
            if build is not None:
                fill(scene, build)
        self.changes.append(partial(self._insert, scene, background))
        return scene

    def remove(self, scene: SceneRunner) -> None:
        self.changes.append(partial(self._remove, scene))

    def replace(self, old: SceneRunner, build: Build, fade: float) -> Task[Scene]:
        self._replacing = {scene: task for scene, task in self._replacing.items() if not task.done()}
        if old in self._replacing:
            return self._replacing[old]
        task = self._replacing[old] = self._runtime.owner.hold(_Replacement(call_site()))
        task.request = build, fade
        if fade:
            self._runtime.game.start_routine(self._replace_with_fade(task, old, build, fade))
        else:
            self.changes.append(partial(self._begin, self._swap(task, old, build, build)))
        return task

    async def _replace_with_fade(
        self, task: _Replacement, old: SceneRunner, build: Build, seconds: float
    ) -> None:
        game, fade = self._runtime.game, _Fade()
        self.fades.append(fade)
        swapped = task.swap = _Replacement(task.site)
        try:
            filler, loading = read_ahead(self._runtime, build)
            loaded = _ended(loading) if loading else None  # an error comes up again when the scene is built
            await game.tween(fade, "darkness", to=1.0, duration=seconds / 2, unscaled=True)
            if loaded is not None:
                await loaded
            self.changes.append(
                partial(self._begin, self._with_all_waiting(self._swap(swapped, old, build, filler)))
            )
            await _ended(swapped)
            await game.tween(fade, "darkness", to=0.0, duration=seconds / 2, unscaled=True)
            finish_task(task, swapped.result())
        except Exception as error:
            self._fail(task, old, error)
        finally:
            self.fades.remove(fade)
            task.cancel()

    def _with_all_waiting(self, work: Work[None]) -> Work[None]:
        """Keep every scene waiting, so that none plays on unseen or meets one that is half made."""
        with ExitStack() as stack:
            for scene in self.active:
                stack.enter_context(scene.waiting())
            yield from work

    def _swap(self, task: _Replacement, old: SceneRunner, build: Build, filler: Build) -> Work[None]:
        """Replace a scene. It yields only if `filler`, which stands for `build`, returns a generator."""
        try:
            self._verify_wanted(task, old)
            with self._making(old.scene.name) as new, new.getting_ready():
                new.world.build = build
                if (work := begin_build(new, filler)) is not None:
                    yield from self._while_wanted(work, task, old, new)
        except Cancelled:
            task.cancel()
            return
        except Exception as error:
            self._fail(task, old, error)
            return
        self.active = tuple(new if scene is old else scene for scene in self.active)
        if old is self.main:
            self.main = new
        self._replacing.pop(old, None)
        if work is None:
            old.close()
        else:
            with new.getting_ready():
                with old.waiting():
                    yield from old.close_gradually()
                yield from new.start_gradually()
        finish_task(task, new.scene)

    def _while_wanted(
        self, work: Work[None], task: _Replacement, old: SceneRunner, new: SceneRunner
    ) -> Work[None]:
        with closing(work):
            for request in work:
                yield request
                self._verify_wanted(task, old)
                while isinstance(request, Task) and not request.done():
                    yield None
                    self._verify_wanted(task, old)
        yield Effort(COMPONENT * len(new.world.handles))  # a recording hashes all of it when it is active
        self._verify_wanted(task, old)
        new.world.verify_open("Replacing a scene")

    def _verify_wanted(self, task: _Replacement, old: SceneRunner) -> None:
        if task.done():
            raise Cancelled
        if old not in self.active:
            raise DestroyedError(f"the scene {old.scene.name!r} was removed, so it cannot be replaced")

    def _fail(self, task: _Replacement, old: SceneRunner, error: Exception) -> None:
        if not fail_task(task, error):
            self._runtime.faults.report(error, f"Replacing the scene {old.scene.name!r}", task.site)

    def _insert(self, scene: SceneRunner, background: bool) -> None:
        if not scene.world.is_closed:  # a fixed step may remove it before the frame's end adds it
            self.active = (scene, *self.active) if background else (*self.active, scene)

    def _remove(self, scene: SceneRunner) -> None:
        self.active = tuple(other for other in self.active if other is not scene)
        scene.close()

    @contextmanager
    def _making(self, name: str) -> Iterator[SceneRunner]:
        scene = SceneRunner(self._runtime, name, self._count)
        self._count += 1
        try:
            yield scene
        except BaseException:
            scene.close()
            raise

    def apply(self, start: int = 0) -> None:
        """Make the changes that were asked for since there were `start` of them."""
        changes = self.changes[start:]
        del self.changes[start:]
        for change in changes:
            change()

    def end_step(self, start: int) -> None:
        """Advance the replacements that steps began, and make the changes that this step asked for."""
        self._is_in_step = True
        try:
            self._advance(by_steps=True)
            self.apply(start)
        finally:
            self._is_in_step = False

    def end_frame(self) -> None:
        self._advance(by_steps=False)
        if not self._runtime.clock.time.delta_time:  # no step will come, and waiting scenes cannot unpause
            self._advance(by_steps=True)
        self.apply()

    def _begin(self, work: Work[None]) -> None:
        if (slicer := Slicer(work)).advance():
            self.gradual[slicer] = self._is_in_step

    def _advance(self, *, by_steps: bool) -> None:
        for slicer in [each for each, is_by_steps in self.gradual.items() if is_by_steps == by_steps]:
            if not slicer.advance():
                del self.gradual[slicer]

    def abandon_changes(self) -> None:
        self.changes.clear()
        while self.gradual:
            self.gradual.popitem()[0].work.close()

    def removed_scene(self, name: str) -> Scene:
        """Return an empty scene that has been removed, which a restore may then bring back."""
        runner = SceneRunner(self._runtime, name, -1)
        runner.close()
        return runner.scene

    def _asked_of(self, method: Callable[..., None]) -> list[tuple[Any, ...]]:
        return [each.args for each in self.changes if isinstance(each, partial) and each.func == method]

    @property
    def _kept_scenes(self) -> tuple[Scene, ...]:
        return tuple(runner.scene for runner in self.kept)

    @property
    def _removals(self) -> tuple[Scene, ...]:
        return tuple(runner.scene for (runner,) in self._asked_of(self._remove))

    @property
    def _replacements(self) -> tuple[tuple[Scene, Build, float], ...]:
        """A replacement that is under way begins again after a restore."""
        waiting = (old for old, task in self._replacing.items() if not task.done() and old in self.active)
        return tuple((old.scene, *self._replacing[old].request) for old in waiting)

    @restores(Stage.LAST)
    def _put_back(self, saved: Saved) -> None:
        self.active = tuple(scene._runner for scene in saved["_kept_scenes"])
        if sorted(self.active, key=lambda each: each.world.number) != self.runners:
            raise ValueError("its scenes are not those that it lists")
        if len({each.world.number for each in self.active if each.world.number < self._count}) < len(
            self.active
        ):
            raise ValueError("two of its scenes have one number")
        self.main, self._replacing = saved["main.scene"]._runner, {}
        later = saved.restoring.later
        later += [partial(self.remove, scene._runner) for scene in saved["_removals"]]
        for scene, given, fade in saved["_replacements"]:
            build = build_from(given, scene._world) if saved.restoring.is_loaded else given
            if build is None or fade < 0:
                raise ValueError(f"a scene is being replaced by {given!r:.80}, which is not the game's own")
            later.append(partial(self.replace, scene._runner, build, fade))

    def close(self) -> None:
        self.abandon_changes()
        for scene in (*self.active, *(scene._runner for scene in self.alive)):
            scene.close()
        self.active = ()


class _Replacement(Task[Scene]):
    """Keeps the line that asked for it: a file that fails to load leaves no game code in the traceback."""

    def __init__(self, site: str) -> None:
        super().__init__()
        self.site = site
        self.request: tuple[Build, float] = "", 0
        self.swap: _Replacement | None = None
        """The swap itself, which happens while the picture is black, if there is a fade."""

    def _release(self) -> None:
        if self.swap is not None:
            self.swap.cancel()


@kept_as("fade")
class _Fade:
    declared_state = (Kept("darkness", holds=float),)

    darkness = 0.0


def _ended(task: Task[object]) -> Task[None]:
    """Return a task that finishes when another ends, however it does."""
    ended: Task[None] = Task()
    when_done(task, lambda _task: finish_task(ended, None))
    return ended
