"""Finding the class or function that a data file names."""

from __future__ import annotations

import inspect
from typing import Any

from tickwright.core.errors import ConfigError
from tickwright.folder.game_folder import GameFolder


def resolve_own(folder: GameFolder | None, reference: str, where: str) -> Any:
    """Return a class or function that the game's own modules define, or raise `ConfigError`.

    What they merely import is refused, so "main:os.system" gives a file no way into a library.
    """
    if folder is None:
        raise ConfigError(f"{where}: {reference!r} needs a game folder with scripts, and this game has none.")
    found = folder.resolve(reference, where=where)
    if not (inspect.isclass(found) or inspect.isfunction(found)) or not folder.modules.provides(
        found.__module__ or ""
    ):
        raise ConfigError(
            f"{where}: {reference!r} is not a class or function that the game's scripts define."
        )
    return found
