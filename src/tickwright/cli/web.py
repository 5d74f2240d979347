"""`tickwright run --web`."""

import sys
import tempfile
import threading
import webbrowser
from pathlib import Path
from urllib.parse import urlencode

import typer

from tickwright.core.faults import logger
from tickwright.core.terminal import say
from tickwright.export.build import export_game
from tickwright.export.processes import GameFailedError, exit_on_signal
from tickwright.export.targets import Target
from tickwright.export.web.serve import ADDRESS, open_server


def run_in_browser(folder: Path, seed: int | None, renderer: str | None) -> None:
    """Export a game to a folder of its own, and serve that until Ctrl+C."""
    asked = {"seed": seed, "renderer": renderer and ("webgl" if renderer in ("cpu", "skia") else "auto")}
    query = urlencode({name: value for name, value in asked.items() if value is not None})
    with exit_on_signal(), tempfile.TemporaryDirectory(prefix="tickwright-web-") as site:
        try:
            export_game(folder, Path(site), target=Target.WEB, say=_say_steps)
        except GameFailedError as error:
            logger.error("%s", error)
            raise typer.Exit(1) from None
        with open_server(Path(site)) as server:
            address = f"http://{ADDRESS}:{server.server_port}/{query and '?'}{query}"
            say(f"The game is at {address} until you press Ctrl+C.")
            if sys.stdout.isatty():  # some browsers do not return until they are closed
                threading.Thread(target=webbrowser.open, args=(address,), daemon=True).start()
            server.serve_forever()


def _say_steps(line: str) -> None:
    """Leave out the list of the game's files."""
    if line.endswith("..."):
        say(line)
