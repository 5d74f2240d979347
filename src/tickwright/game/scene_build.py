"""Filling a scene from whatever `scenes.add` and `scenes.replace` were given."""

from __future__ import annotations

import inspect
import os
from collections.abc import Callable, Iterator
from contextlib import closing, contextmanager
from functools import partial
from pathlib import Path
from types import GeneratorType
from typing import TYPE_CHECKING, Any, TypeAlias

from tickwright.core.errors import AssetError, ConfigError
from tickwright.core.work import Effort, Work, finish
from tickwright.files.paths import locate
from tickwright.game.scene import Scene
from tickwright.game.scene_runner import SceneRunner
from tickwright.maps.load import build_map_scene, is_map
from tickwright.routines.task import Task
from tickwright.scene_files import prepared  # noqa: F401  (it lets `game.assets` read scene files)
from tickwright.world.entity import world_of
from tickwright.world.world import World

if TYPE_CHECKING:
    from tickwright.game.runtime import Runtime

Build: TypeAlias = Callable[[Scene], object] | str | os.PathLike[str]
"""What fills a scene: a function that takes it, "module:function", a scene file or a Tiled map."""


def fill(runner: SceneRunner, build: Build) -> None:
    """Fill a scene at once."""
    runner.world.build = build
    if (work := begin_build(runner, build)) is not None:
        finish(work)


def begin_build(runner: SceneRunner, build: Build) -> Work[None] | None:
    """Fill a scene. For a generator function, return the work that will instead."""
    scene, folder = runner.scene, runner.world.folder
    with _building(runner):
        if _names_function(build):
            if folder is None:
                raise ConfigError(f"{build!r} names a function in a game folder, but this game has none")
            build = folder.resolve(str(build))
        if isinstance(build, str | os.PathLike):
            _load_file(scene, build)
        elif isinstance(result := build(scene), GeneratorType):
            return _as_build(runner, result)
        elif inspect.iscoroutine(result):
            scene.start_routine(result)
    return None


def read_ahead(runtime: Runtime, build: Build) -> tuple[Build, Task[Any] | None]:
    """Begin to read a file in the background, and return a function that gradually builds from it.

    A map comes with the task that reads it. What is not a file is returned as it is.
    """
    if not isinstance(build, str | os.PathLike) or _names_function(build):
        return build, None
    try:
        file = locate(runtime.game.folder, build)
    except AssetError:
        return build, None  # the error comes up again when the scene is built
    if is_map(file):
        return lambda scene: build_map_scene(world_of(scene), build), runtime.public_assets.load_async(build)
    result = runtime.jobs.head_start(partial(_read_scene_file, runtime, file))
    return lambda scene: result()(world_of(scene)), None


def _read_scene_file(runtime: Runtime, file: Path) -> Callable[[World], Work[None]]:
    from tickwright.scene_files.spawn import read_scene_ahead  # slow enough to delay a frame

    return read_scene_ahead(runtime.assets, runtime.folder, file)


def _names_function(build: Build) -> bool:
    return isinstance(build, str) and ":" in build and not Path(build).is_absolute()


def _load_file(scene: Scene, path: str | os.PathLike[str]) -> None:
    if is_map(locate(scene.game.folder, path)):
        finish(build_map_scene(world_of(scene), path))
    else:
        from tickwright.scene_files.spawn import load_scene

        load_scene(world_of(scene), path)


def _as_build(runner: SceneRunner, work: Work[Any]) -> Work[None]:
    with closing(work):
        while True:
            try:
                with _building(runner):
                    request = next(work)
            except StopIteration:
                return
            if not (request is None or isinstance(request, Effort | Task)):
                raise TypeError(
                    f"a function that builds a scene yields nothing, or a task to wait for, not {request!r}. "
                    "To load a map, write: level = yield from scene.load_map_gradually(path)"
                )
            yield request


@contextmanager
def _building(runner: SceneRunner) -> Iterator[None]:
    """Let the scene keep the assets that are loaded meanwhile. Building is the same at any frame rate."""
    assets, clock = runner.runtime.assets, runner.world.clock
    outer = assets.building, clock.is_frame_code
    assets.building, clock.is_frame_code = runner.assets, False
    try:
        yield
    finally:
        assets.building, clock.is_frame_code = outer
