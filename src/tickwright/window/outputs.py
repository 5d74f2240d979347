"""The files that a run leaves when asked to: a screenshot, a report and a trace."""

from __future__ import annotations

import io
import json
import logging
import os
from pathlib import Path

from tickwright.core.atomic import write_atomically
from tickwright.core.errors import TickwrightError
from tickwright.core.faults import logger
from tickwright.frame.packet import Packet
from tickwright.host.report import Report
from tickwright.host.session import Session
from tickwright.host.trace import Trace

_PICTURE_FORMATS = {".png": "PNG", ".jpg": "JPEG", ".jpeg": "JPEG", ".webp": "WEBP", ".bmp": "BMP"}


class Outputs:
    """Checks its paths when it is made, so that a long run is not lost to a typing mistake."""

    def __init__(self, screenshot: Path | None, report: Path | None, trace: Path | None) -> None:
        self._screenshot = screenshot and writable(screenshot, "screenshot")
        self._report_path = report and writable(report, "report")
        self._trace_path = trace and writable(trace, "trace")
        if screenshot is not None and screenshot.suffix.lower() not in _PICTURE_FORMATS:
            raise TickwrightError(f"{screenshot}: a screenshot's name ends in .png, .jpg, .webp or .bmp.")
        paths = [path for path in (self._screenshot, self._report_path, self._trace_path) if path]
        if len(set(paths)) < len(paths):
            raise TickwrightError("The screenshot, the report and the trace each need a file of their own.")
        self._report = Report()
        self._trace: Trace | None = None
        self._loaded = False

    def follow(self, session: Session) -> None:
        """Begin to take in a session's frames. Nothing is touched before the game has loaded."""
        self._loaded = True
        if self._report_path is not None:
            session.loop.after_frame.append(self._report.add)
        if self._trace_path is not None:
            self._trace = Trace(self._trace_path, session.game.settings.title)
            session.loop.after_frame.append(self._trace.add)

    def write(self, session: Session, renderer: str) -> None:
        """Finish every file after the run. One that fails does not cost the others."""
        game = session.game
        try:
            if self._report_path is not None and self._loaded:
                summary = self._report.summary() | {"errors": game._faults.count}
                _write(self._report_path, json.dumps(summary, indent=2) + "\n", "report")
        finally:
            try:
                if self._trace is not None:
                    self._trace.close()
            finally:
                if self._screenshot is not None and (packet := game._presenter.frames.latest) is not None:
                    _save_picture(self._screenshot, packet, renderer, quiet=session.link is not None)
                elif self._screenshot is not None and self._loaded:
                    logger.warning("No frame was drawn, so %s was not written.", self._screenshot)


def writable(path: Path, what: str) -> Path:
    """Return the absolute path of a file to write later, or raise if it plainly cannot be written."""
    full = path.absolute()
    if os.path.isdir(full):
        problem = "it is a folder"
    elif not os.path.isdir(full.parent):
        problem = f"there is no folder {path.parent}"
    elif not os.access(full if os.path.exists(full) else full.parent, os.W_OK):
        problem = "permission is denied"
    else:
        return full
    raise TickwrightError(f"{path}: the {what} cannot be written: {problem}.")


def _write(path: Path, data: bytes | str, what: str) -> None:
    try:
        if os.path.exists(path) and not os.path.isfile(path):  # a pipe or a device must not be replaced
            path.write_bytes(data.encode() if isinstance(data, str) else data)
        else:
            write_atomically(path, data)
    except OSError as error:
        raise TickwrightError(f"{path}: the {what} cannot be written: {error.strerror}.") from None


def _save_picture(path: Path, packet: Packet, renderer_name: str, *, quiet: bool) -> None:
    from PIL import Image

    from tickwright.renderers import create_renderer

    level = logger.level
    if quiet:  # the window has said already which renderer it had to take
        logger.setLevel(logging.ERROR)
    try:
        renderer = create_renderer(renderer_name)
    finally:
        logger.setLevel(level)
    try:
        picture = Image.fromarray(renderer.render(packet))
    finally:
        renderer.close()
    kind = _PICTURE_FORMATS[path.suffix.lower()]
    data = io.BytesIO()
    (picture if kind == "PNG" else picture.convert("RGB")).save(data, kind)
    _write(path, data.getvalue(), "screenshot")
