"""The files that a run leaves when asked to: a screenshot, a report and a trace."""

from __future__ import annotations

import json
import logging
from contextlib import ExitStack
from pathlib import Path
from typing import TYPE_CHECKING

from tickwright.core.errors import TickwrightError
from tickwright.core.faults import logger
from tickwright.files.outputs import Output
from tickwright.files.picture_files import PictureOutput
from tickwright.frame.packet import Packet
from tickwright.host.report import REPORT, FrameReport
from tickwright.host.session import Session
from tickwright.host.trace import TRACE, Trace

if TYPE_CHECKING:
    from PIL import Image

_SCREENSHOT_ENDINGS = (".png", ".jpg", ".jpeg", ".webp", ".bmp")


class Outputs:
    """Writes those files. It checks their paths first, so that a long run is not lost to a typing mistake."""

    def __init__(
        self,
        screenshot: Path | None,
        report: Path | None,
        trace: Path | None,
        game_folder: Path | None = None,
    ) -> None:
        if screenshot is not None and screenshot.suffix.lower() not in _SCREENSHOT_ENDINGS:
            raise TickwrightError(f"{screenshot}: a screenshot's name ends in .png, .jpg, .webp or .bmp.")
        self._screenshot = PictureOutput(screenshot, game_folder=game_folder) if screenshot else None
        self._report_file = Output(report, REPORT) if report else None
        self._trace_file = Output(trace, TRACE) if trace else None
        files = (self._screenshot, self._report_file, self._trace_file)
        self.real_paths = [file.real_path for file in files if file]
        if len(set(self.real_paths)) < len(self.real_paths):
            raise TickwrightError("The screenshot, the report and the trace each need a file of their own.")
        self._report = FrameReport()
        self._trace: Trace | None = None
        self._art: list[Path] = []
        self._loaded = False

    def follow(self, session: Session) -> None:
        """Begin to take in a session's frames. Nothing is touched before the game has loaded."""
        self._loaded = True
        if self._screenshot is not None:
            session.on_finish.append(lambda: self._art.extend(session.runtime.assets.files()))
        if self._report_file is not None:
            session.loop.after_frame.append(self._report.add)
        if self._trace_file is not None:
            self._trace = Trace(self._trace_file.path, session.game.settings.title)
            session.loop.after_frame.append(self._trace.add)

    def write(self, session: Session, renderer: str) -> None:
        """Finish every file after the run. One that fails does not cost the others."""
        with ExitStack() as then:
            then.callback(self._save_screenshot, session, renderer)
            if self._trace is not None:
                then.callback(self._trace.close)
            if self._report_file is not None and self._loaded:
                summary = self._report.summary() | {"errors": session.runtime.faults.count}
                self._report_file.write(json.dumps(summary, indent=2) + "\n")

    def _save_screenshot(self, session: Session, renderer: str) -> None:
        packet = session.runtime.presenter.frames.latest
        if self._screenshot is not None and packet is not None:
            picture = _draw(packet, renderer, quiet=session.link is not None)
            self._screenshot.save(picture, in_use=self._art)
        elif self._screenshot is not None and self._loaded:
            logger.warning("No frame was drawn, so %s was not written.", self._screenshot.path)


def _draw(packet: Packet, renderer_name: str, *, quiet: bool) -> Image.Image:
    from PIL import Image

    from tickwright.renderers import create_renderer

    level = logger.level
    if quiet:  # the window has said already which renderer it had to take
        logger.setLevel(logging.ERROR)
    try:
        renderer = create_renderer(renderer_name)
    finally:
        logger.setLevel(level)
    with renderer:
        return Image.fromarray(renderer.render(packet))
