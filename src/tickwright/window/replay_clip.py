"""A stretch of a recording as an animated GIF."""

from __future__ import annotations

import math
from collections.abc import Iterator
from pathlib import Path

from PIL import Image

from tickwright.core.errors import TickwrightError
from tickwright.files.picture_files import PictureOutput
from tickwright.recording.model import Recording
from tickwright.recording.replay import Replay
from tickwright.renderers import Renderer, create_renderer
from tickwright.window.replay import fitted

DEFAULT_SECONDS = 10.0
LONGEST_SECONDS = 60.0
PICTURES_A_SECOND = 20
LONGEST_SIDE = 640
_LAST_PICTURE_MILLISECONDS = 1000


class Clip:
    """Checks its arguments when it is made. Without times it is the recording's last ten seconds."""

    def __init__(
        self, path: Path, recording: Recording, start: float | None, end: float | None, renderer: str | None
    ) -> None:
        if path.suffix.lower() != ".gif":
            raise TickwrightError(f"{path}: a clip's name ends in .gif.")
        self._path = PictureOutput(path).path
        self._renderer = renderer
        length = recording.times[-1]
        if start is not None and start >= length:
            raise TickwrightError(f"--from {start:g} is past the end: the play lasts {length:.2f} s.")
        if end is None:
            end = math.inf if start is None else start + DEFAULT_SECONDS
        self._end = min(end, length)
        self._start = max(self._end - DEFAULT_SECONDS, 0.0) if start is None else start
        if self._end < self._start:
            raise TickwrightError("--to must not come before --from.")
        if self._end - self._start > LONGEST_SECONDS:
            raise TickwrightError(f"A clip can last {LONGEST_SECONDS:g} seconds at most.")

    def save_clip(self, replay: Replay) -> str:
        """Run a started replay to the clip's end, save the clip, and return what to say of it."""
        file = PictureOutput(self._path, game_folder=replay.game.folder)
        with create_renderer(self._renderer or replay.game.settings.renderer) as renderer:
            pictures = list(self._pictures(replay, renderer))
        if not pictures:
            raise TickwrightError(f"No frame was drawn by {self._end:.2f} s, so there is no clip.")
        durations = [1000 // PICTURES_A_SECOND] * (len(pictures) - 1) + [_LAST_PICTURE_MILLISECONDS]
        in_use = replay.runtime.assets.files()
        file.save(
            pictures[0], in_use=in_use, save_all=True, append_images=pictures[1:], duration=durations, loop=0
        )
        return f"Saved {file.path}: the play from {self._start:.2f} s to {self._end:.2f} s."

    def _pictures(self, replay: Replay, renderer: Renderer) -> Iterator[Image.Image]:
        size: tuple[int, int] | None = None
        count = math.floor((self._end - self._start) * PICTURES_A_SECOND + 1e-6)
        for before_end in range(count, -1, -1):
            replay.run_to(replay.recording.frame_at(self._end - before_end / PICTURES_A_SECOND))
            packet = replay.runtime.presenter.frames.latest
            if packet is None:
                continue
            if size is None:
                width, height = packet.viewport.pixel_width, packet.viewport.pixel_height
                shrink = min(LONGEST_SIDE / max(width, height), 1)
                size = max(round(width * shrink), 1), max(round(height * shrink), 1)
            drawn = Image.fromarray(renderer.render(fitted(packet, *size))).convert("RGB")
            picture = Image.new("RGB", size)  # the window may have changed its shape
            picture.paste(drawn, ((size[0] - drawn.width) // 2, (size[1] - drawn.height) // 2))
            yield picture.quantize(method=Image.Quantize.FASTOCTREE, dither=Image.Dither.NONE)
