"""`tickwright view`: look at a Tiled map or an LDtk level, or save a picture of it."""

from pathlib import Path
from typing import Annotated

import typer

from tickwright.core.errors import TickwrightError
from tickwright.core.terminal import say
from tickwright.window.player import PlayOptions, play


def view(
    map_file: Annotated[Path, typer.Argument(metavar="MAP", help="A .tmx, .tmj, .json or .ldtk file.")],
    level: Annotated[
        str | None, typer.Option(metavar="NAME", help="The LDtk level to show, if not the first.")
    ] = None,
    screenshot: Annotated[
        Path | None, typer.Option(metavar="F.png", help="Save all of the map at 1:1, and open no window.")
    ] = None,
    background: Annotated[
        bool, typer.Option("--background", help="Put the map's background colour behind the screenshot.")
    ] = False,
) -> None:
    """Show a map. Drag or use the arrow keys to pan, and the wheel to zoom."""
    from tickwright.cli import map_picture, map_viewer
    from tickwright.maps.prepared.loaders import with_level

    map_file = Path(with_level(map_file, level))
    if screenshot is not None:
        width, height = map_picture.save_picture(map_file, screenshot, background)
        say(f"Saved {screenshot} ({width}x{height})")
        return
    try:
        status = play(map_viewer.viewer_of(map_file), PlayOptions(mute=True))
    except TickwrightError as error:
        advice = "--screenshot F.png to save a picture"
        raise TickwrightError(str(error).replace("--headless to run", advice)) from None
    raise typer.Exit(status)
