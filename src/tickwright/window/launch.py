"""What a window is told when it is started, in this process or in its own."""

from __future__ import annotations

from pathlib import Path
from typing import Any, NamedTuple

from tickwright.core.settings import Settings
from tickwright.crossing.names import Names
from tickwright.host.channel import Channel
from tickwright.host.port import Port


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
