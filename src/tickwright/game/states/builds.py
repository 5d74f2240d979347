"""What filled a scene, which the brick that restarts it needs."""

from __future__ import annotations

import os
from typing import Any

from tickwright.assets.store import SceneAssets
from tickwright.core.errors import TickwrightError
from tickwright.files.paths import locate
from tickwright.folder.own_code import resolve_own
from tickwright.logic.runner import BrickRunner
from tickwright.state.kept import InMemory
from tickwright.world.world import World


def kept_build(world: World) -> object:
    """A function goes into data only where there are bricks, so that renaming it breaks no other save."""
    is_needed = isinstance(world.build, str | os.PathLike) or BrickRunner in world.subsystems
    return world.build if is_needed else InMemory(world.build)


def build_from(saved: Any, world: World) -> Any:
    """Return a saved build, or None if it names a file or a function that is not the game's own."""
    if isinstance(saved, InMemory):
        return saved.value
    if not isinstance(saved, str | os.PathLike):
        return saved if callable(saved) else None
    folder = world.resource(SceneAssets).store.cache.folder
    try:
        if isinstance(saved, str) and ":" in saved and not os.path.isabs(saved):
            resolve_own(world.folder, saved, "")
        elif saved != world.build and not locate(folder, saved).is_relative_to(os.path.abspath(folder)):
            return None
    except TickwrightError:
        return None
    return saved
