"""What a window is told when it is started, in this process or in its own."""

from __future__ import annotations

import contextlib
import importlib
import re
from pathlib import Path
from typing import Any, NamedTuple

from tickwright.crossing.names import Names
from tickwright.link.channel import Channel
from tickwright.link.port import Port
from tickwright.settings import Settings

_DEFINES_COMMAND = re.compile(rb"^@(\w+\.)?command\b", re.MULTILINE)


class Launch(NamedTuple):
    """`decorate` names an engine function ("module:name") that adds to the window before it is shown."""

    settings: Settings
    folder: Path | None
    import_path: Path | None = None
    decorate: str | None = None


def show_window(channel: Channel, launch: Launch) -> None:
    """Show the game at the other end of a channel until it ends. This is where Qt is loaded."""
    from tickwright.window.app import run_window

    decorate: Any = launch.decorate and Names(trusted=True).find(launch.decorate)
    run_window(Port(channel, launch.settings, launch.folder), decorate)


def import_ui_commands(folder: Path) -> None:
    """Import, in the game's process, the modules in `ui/` that define commands.

    Otherwise the first click would import them, and Qt with them, in the middle of play.
    """
    root = folder / "ui"
    for file in sorted(root.rglob("*.py")):
        with contextlib.suppress(Exception):  # the window imports the module too, and reports its errors
            if _DEFINES_COMMAND.search(file.read_bytes()):
                name = ".".join(file.relative_to(root).with_suffix("").parts)
                importlib.import_module(name.removesuffix(".__init__"))
