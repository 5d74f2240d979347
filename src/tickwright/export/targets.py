"""The systems that a game is exported for, and what the builder of each is given."""

from __future__ import annotations

import sys
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import StrEnum
from pathlib import Path
from typing import TYPE_CHECKING

from tickwright.core.errors import TickwrightError

if TYPE_CHECKING:  # the command line needs the targets' names, and should start quickly
    from tickwright.export.game_files import GameFiles
    from tickwright.export.imports import Import


class Target(StrEnum):
    WEB = "web"
    WINDOWS = "windows"
    LINUX = "linux"
    MACOS = "macos"


THIS_SYSTEM = {"win32": Target.WINDOWS, "darwin": Target.MACOS}.get(sys.platform, Target.LINUX)


@dataclass(frozen=True)
class Order:
    """A game that has passed its trial, to be built. The same files are shipped on every target."""

    title: str
    files: GameFiles
    copy: Path
    """A fresh folder of the shipped files, which the builder may move or change."""
    imports: Sequence[Import]
    """What its code imports from outside, and its plug-ins."""
    include: Sequence[str]
    """Modules to ship whole, although no import names them."""
    work: Path
    """A folder that goes when the export ends."""
    say: Callable[[str], object]


Builder = Callable[[Order], Path]
"""Makes a folder below `work` with all that the player gets, and returns its program or its page."""


def builder_for(target: Target) -> Builder:
    """Return a target's builder, or raise `TickwrightError` if it cannot run here."""
    if target == Target.WEB:
        from tickwright.export.web.build import build_web

        return build_web
    if target == Target.WINDOWS:
        from tickwright.export.windows.build import build_windows

        return build_windows
    if target != THIS_SYSTEM:
        raise TickwrightError(
            f"An export for {target} is made only there. This system makes {THIS_SYSTEM}, windows and web."
        )
    from tickwright.export.frozen.build import build_frozen, require_tools

    require_tools()
    return build_frozen
