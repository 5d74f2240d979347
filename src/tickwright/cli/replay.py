"""`tickwright replay`."""

from __future__ import annotations

import math
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Annotated

import typer

from tickwright.cli import flags
from tickwright.core.errors import AssetError, ConfigError, TickwrightError
from tickwright.core.faults import GAME_ERRORS, logger
from tickwright.core.terminal import say
from tickwright.files.outputs import Output
from tickwright.folder.workdir import working_in
from tickwright.recording.model import RECORDING, Recording
from tickwright.recording.reader import read_recording
from tickwright.recording.replay import Replay, open_recorded, warnings_for
from tickwright.recording.update import update as update_hashes
from tickwright.recording.verdict import verdict
from tickwright.window.player import PlayOptions


def replay(
    folder: flags.Folder,
    file: Annotated[Path, typer.Argument(metavar="FILE", help="A recording of that game.")],
    headless: Annotated[
        bool, typer.Option("--headless", help="No window: check every frame against the recording.")
    ] = False,
    update: Annotated[
        bool, typer.Option("--update", help="With --headless: write today's hashes for the same input.")
    ] = False,
    gif: Annotated[
        Path | None, typer.Option("--gif", metavar="F.gif", help="No window: save a clip of the play.")
    ] = None,
    start: Annotated[
        float | None,
        typer.Option("--from", min=0, metavar="S", help="The second at which the window or the clip starts."),
    ] = None,
    end: Annotated[
        float | None, typer.Option("--to", min=0, metavar="S", help="The second at which the clip ends.")
    ] = None,
    renderer: flags.Renderer = None,
    single_process: flags.SingleProcess = False,
    mute: flags.Mute = False,
) -> None:
    """Watch a recording, or check that it still plays the same."""
    if update and (gif is not None or not headless):
        raise TickwrightError("--update goes with --headless alone.")
    if end is not None and gif is None:
        raise TickwrightError("--to says where a clip ends, so it needs --gif.")
    if start is not None and gif is None and headless:
        raise TickwrightError("--headless checks the whole recording, so --from does not go with it.")
    if any(second is not None and math.isnan(second) for second in (start, end)):
        raise TickwrightError("--from and --to take a number of seconds.")
    if folder.is_file() and file.is_dir():
        raise TickwrightError(f"The game folder comes first: tickwright replay {file} {folder}")
    recording = read_recording(file)
    if update:
        raise typer.Exit(_update(folder, recording))
    for warning in warnings_for(recording):
        logger.warning("%s", warning)
    if gif is not None:
        from tickwright.window.replay_clip import Clip

        raise typer.Exit(_check(folder, recording, Clip(gif, recording, start, end, renderer).save_clip))
    if headless:
        raise typer.Exit(_check(folder, recording, None))
    from tickwright.window.replay import watch_recording

    options = PlayOptions(renderer=renderer, single_process=single_process, mute=mute)
    raise typer.Exit(watch_recording(folder, recording, options, start or 0.0))


def _check(folder: Path, recording: Recording, save_clip: Callable[[Replay], str] | None) -> int:
    """Replay without a window, say how it went, and return the exit status."""
    with _started(folder, recording) as played:
        if save_clip is not None:
            say(save_clip(played))
        if save_clip is None or played.divergence is not None:
            played.verify()
        say(verdict(played))
    return 1 if played.divergence is not None or played.runtime.faults.count else 0


def _update(folder: Path, recording: Recording) -> int:
    file = Output(recording.path, RECORDING)
    with _started(folder, recording) as played:
        say(update_hashes(played, file))
    return 1 if played.runtime.faults.count else 0


@contextmanager
def _started(folder: Path, recording: Recording) -> Iterator[Replay]:
    game = open_recorded(folder, recording)
    with working_in(game.folder), game:
        played = Replay(game, recording)
        try:
            played.start()
        except (ConfigError, AssetError):
            raise
        except GAME_ERRORS as error:
            played.runtime.faults.report(error, "Loading the game")
            raise typer.Exit(1) from None
        yield played
