"""The player's flags, for every command that plays a game."""

import inspect
from collections.abc import Callable, Container
from pathlib import Path
from typing import Annotated, Any

import typer

from tickwright.core.errors import suggest
from tickwright.window.player import PlayOptions

_RENDERERS = ("auto", "gpu", "cpu", "vulkan", "skia")


def _renderer(name: str | None) -> str | None:
    if name is not None and name.lower() not in _RENDERERS:
        raise typer.BadParameter(f"{name!r} is not auto, gpu or cpu.{suggest(name, _RENDERERS)}")
    return name and name.lower()


Folder = Annotated[
    Path, typer.Argument(metavar="DIR", help="The game folder, which holds config/ and scripts/.")
]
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


def _player_flags(
    headless: Annotated[
        bool,
        typer.Option(
            "--headless", help="No window or sound: frames of 1/60 s as fast as they go, 600 unless --frames."
        ),
    ] = False,
    frames: Annotated[int | None, typer.Option(min=1, metavar="N", help="End after N frames.")] = None,
    renderer: Renderer = None,
    single_process: SingleProcess = False,
    mute: Mute = False,
    seed: Annotated[
        int | None,
        typer.Option(metavar="N", help="The random seed. Default: 0 if headless, else new."),
    ] = None,
    screenshot: Annotated[Path | None, typer.Option(metavar="F.png", help="Save the last frame.")] = None,
    report: Annotated[
        Path | None, typer.Option(metavar="F.json", help="Save percentiles of the frame's times.")
    ] = None,
    trace: Annotated[
        Path | None, typer.Option(metavar="F.json", help="Save every frame's markers, for Perfetto.")
    ] = None,
    record: Annotated[
        Path | None, typer.Option(metavar="F.twrec", help="Record the play, for 'tickwright replay'.")
    ] = None,
    no_flight_recorder: Annotated[
        bool,
        typer.Option("--no-flight-recorder", help="Keep no play in memory to save on F9 or an error."),
    ] = False,
) -> None:
    """Declares the flags. Each stands for a field of `PlayOptions`."""


def with_player_flags(command: Callable[..., None]) -> Callable[..., None]:
    """Give a command the player's flags in place of its parameter `options`, which gets them together."""
    shared = parameters_of(_player_flags)

    def run(**given: Any) -> None:
        flags = {parameter.name: given.pop(parameter.name) for parameter in shared}
        flags["flight_recorder"] = not flags.pop("no_flight_recorder")
        command(options=PlayOptions(**flags), **given)

    run.__doc__ = command.__doc__
    return with_parameters(run, [*parameters_of(command, without=["options"]), *shared])


def parameters_of(command: Callable[..., None], without: Container[str] = ()) -> list[inspect.Parameter]:
    parameters = inspect.signature(command, eval_str=True).parameters
    return [parameter for name, parameter in parameters.items() if name not in without]


def with_parameters(command: Callable[..., None], parameters: list[inspect.Parameter]) -> Callable[..., None]:
    """Make Typer see these parameters in a function that takes `**options`."""
    command.__signature__ = inspect.Signature(parameters)  # type: ignore[attr-defined]
    command.__annotations__ = {parameter.name: parameter.annotation for parameter in parameters}
    return command
