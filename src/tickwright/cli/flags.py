"""The player's flags, for every command that plays a game."""

from pathlib import Path
from typing import Annotated

import typer

from tickwright.core.errors import suggest

_RENDERERS = ("auto", "gpu", "cpu", "vulkan", "skia")


def _renderer(name: str | None) -> str | None:
    if name is not None and name.lower() not in _RENDERERS:
        raise typer.BadParameter(f"{name!r} is not auto, gpu or cpu.{suggest(name, _RENDERERS)}")
    return name and name.lower()


Folder = Annotated[
    Path, typer.Argument(metavar="DIR", help="The game folder, which holds config/ and scripts/.")
]
Headless = Annotated[
    bool,
    typer.Option(
        "--headless", help="No window or sound: frames of 1/60 s as fast as they go, 600 unless --frames."
    ),
]
Frames = Annotated[int | None, typer.Option("--frames", min=1, metavar="N", help="End after N frames.")]
Renderer = Annotated[
    str | None,
    typer.Option(
        "--renderer", metavar="auto|gpu|cpu", callback=_renderer, help="Override the renderer setting."
    ),
]
SingleProcess = Annotated[
    bool, typer.Option("--single-process", help="Keep the window in the game's process.")
]
Mute = Annotated[bool, typer.Option("--mute", help="Open no audio device.")]
Seed = Annotated[
    int | None,
    typer.Option("--seed", metavar="N", help="The random seed. By default 0 when headless, else a new one."),
]
Screenshot = Annotated[
    Path | None, typer.Option("--screenshot", metavar="F.png", help="Save the last frame.")
]
Report = Annotated[
    Path | None, typer.Option("--report", metavar="F.json", help="Save percentiles of the frame's times.")
]
Trace = Annotated[
    Path | None, typer.Option("--trace", metavar="F.json", help="Save every frame's markers, for Perfetto.")
]
Record = Annotated[
    Path | None, typer.Option("--record", metavar="F.twrec", help="Record the play, for 'tickwright replay'.")
]
NoFlightRecorder = Annotated[
    bool,
    typer.Option("--no-flight-recorder", help="Do not keep the play in memory to save on F9 or an error."),
]
