"""`tw.run`: plays a game that is written in one file."""

from __future__ import annotations

import contextlib
import dataclasses
import os
import sys
from collections.abc import Callable
from pathlib import Path

from tickwright.core.errors import TickwrightError
from tickwright.core.faults import logger
from tickwright.folder.identity import Identity
from tickwright.game.game import Game
from tickwright.game.runtime import runtime_of
from tickwright.game.scene import Scene
from tickwright.settings import Settings


def run(
    build: Callable[[Scene], object],
    settings: Settings | None = None,
    *,
    seed: int | None = None,
    headless: bool = False,
    frames: int | None = None,
    screenshot: str | os.PathLike[str] | None = None,
    single_process: bool = False,
    mute: bool = False,
) -> None:
    """Play the game whose start scene `build` fills, as `tickwright run` plays a folder.

    Paths are relative to the folder of the file that defines `build`, and the title is its name unless the
    settings give one. It returns when the game has ended well, and otherwise raises `SystemExit` with the
    command's exit status. With an overlay from the script itself ("__main__:Hud") the window stays in this
    process.
    """
    from tickwright.window.player import BAD_INPUT, PlayOptions, play

    if not callable(build):
        raise TypeError(f"give tw.run the function that builds the scene, as in tw.run(build), not {build!r}")
    if frames is not None and frames < 1:
        raise ValueError(f"frames must be at least 1, not {frames!r}")
    game_settings = Settings() if settings is None else settings
    if not isinstance(game_settings, Settings):
        raise TypeError(f"settings must be a tw.Settings, not {settings!r}")
    script = _script_of(build)
    has_title = game_settings.title != Settings.title
    if script is not None and not has_title:
        game_settings = dataclasses.replace(game_settings, title=script.stem)
    folder = Path.cwd() if script is None else script.parent
    options = PlayOptions(
        headless=headless,
        frames=frames,
        seed=seed,
        screenshot=None if screenshot is None else Path(screenshot),
        single_process=single_process or any(name.startswith("__main__:") for name in game_settings.overlays),
        mute=mute,
        import_path=folder,
    )
    with contextlib.chdir(folder):
        game = Game(game_settings, seed=options.pick_seed())
    runtime_of(game).saves.identity = Identity(game_settings, script or folder, has_title=has_title)
    try:
        status = play(game, options, load=lambda: runtime_of(game).build_start(build))
    except TickwrightError as error:
        logger.error("%s", error)
        status = BAD_INPUT
    if status:
        raise SystemExit(status)


def _script_of(build: Callable[[Scene], object]) -> Path | None:
    file = getattr(sys.modules.get(getattr(build, "__module__", "")), "__file__", None)
    return Path(file).resolve() if file and os.path.isfile(file) else None
