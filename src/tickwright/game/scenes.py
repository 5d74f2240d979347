"""The list of active scenes, as game code sees it."""

from __future__ import annotations

from collections.abc import Iterator, Sequence
from typing import overload

from tickwright.core.sealed import Sealed
from tickwright.game.runtime import Runtime
from tickwright.game.scene import Scene
from tickwright.game.scene_build import Build
from tickwright.game.scene_runner import SceneRunner
from tickwright.routines.task import Task
from tickwright.time.units import checked_duration


class Scenes(Sealed, Sequence[Scene]):
    """The active scenes, from the bottom one up. It is `game.scenes`, and reads like a list.

    A change asked for in a fixed step acts at that step's end, any other at the frame's end, or at once
    between frames.
    """

    def __init__(self, runtime: Runtime) -> None:
        self._runtime = runtime

    def __repr__(self) -> str:
        return repr(list(self))

    def __len__(self) -> int:
        return len(self._runtime.scenes.active)

    def __iter__(self) -> Iterator[Scene]:
        return iter([runner.scene for runner in self._runtime.scenes.active])

    def __eq__(self, other: object) -> bool:
        return list(self) == list(other) if isinstance(other, list | tuple) else self is other

    @overload
    def __getitem__(self, index: int) -> Scene: ...

    @overload
    def __getitem__(self, index: slice) -> list[Scene]: ...

    def __getitem__(self, index: int | slice) -> Scene | list[Scene]:
        return list(self)[index]

    def find(self, name: str) -> Scene | None:
        """Return the lowest active scene of this name, or None."""
        return next((scene for scene in self if scene.name == name), None)

    def add(self, name: str, build: Build | None = None, *, background: bool = False) -> Scene:
        """Build a scene now and return it; it goes on top, or at the bottom with `background`.

        If building raises, nothing is added.
        """
        self._runtime.verify_open("Adding a scene")
        if not isinstance(name, str):
            raise TypeError(f"a scene's name comes first, as in scenes.add('menu', build), not {name!r}")
        with self._runtime.running_game_code():
            return self._runtime.scenes.add(name, build, background).scene

    def remove(self, scene: Scene) -> None:
        """Destroy a scene and everything in it. A second call does nothing."""
        runner = self._runner_of(scene, "Removing a scene")
        with self._runtime.running_game_code():
            self._runtime.scenes.remove(runner)

    def replace(self, scene: Scene, build: Build, *, fade: float = 0) -> Task[Scene]:
        """Put a new scene in the place of another, and give the new one to whoever awaits this.

        With `fade`, the picture goes to black and back in that many unscaled seconds, changing halfway.
        A generator function is spread over several frames, and so is a file when there is a fade.

        The change belongs to the game, so it outlives the script that asked. If building fails, the old
        scene goes on and the error is raised where this is awaited, or else logged. Asking again while a
        scene is being replaced gives the change that is under way.
        """
        runner = self._runner_of(scene, "Replacing a scene")
        seconds = fade if checked_duration(fade, "A fade") else 0
        with self._runtime.running_game_code():
            return self._runtime.scenes.replace(runner, build, seconds)

    def _runner_of(self, scene: Scene, what: str) -> SceneRunner:
        self._runtime.verify_open(what)
        if not isinstance(scene, Scene) or scene.game is not self._runtime.game:
            raise TypeError(f"{what} takes a scene of this game, not {scene!r}")
        return scene._runner
