"""Serving a web export to this computer's own browser."""

import functools
import os
from http import HTTPStatus
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from pathlib import Path
from typing import Any, BinaryIO

ADDRESS = "127.0.0.1"
USUAL_PORT = 8642
"""A browser keeps saves by port, so the same one is used whenever it is free."""
_TYPES = {".js": "text/javascript", ".css": "text/css", ".html": "text/html"}
"""Windows would take these from its registry, where scripts are often plain text."""


class ExportHandler(SimpleHTTPRequestHandler):
    """Serves files as a plain static host does."""

    extensions_map = _TYPES

    def send_head(self) -> BinaryIO | None:
        # Another site can point its own name at this computer, and would then read the game.
        if self.headers.get("Host", "").rsplit(":", 1)[0] not in (ADDRESS, "localhost"):
            self.send_error(HTTPStatus.FORBIDDEN, f"Ask for this page as {ADDRESS} or localhost")
            return None
        del self.headers["If-Modified-Since"]
        return super().send_head()

    def end_headers(self) -> None:
        self.send_header("Cache-Control", "no-cache")  # the next game has the same address
        super().end_headers()

    def log_message(self, format: str, *args: Any) -> None:
        pass


class _Server(ThreadingHTTPServer):
    allow_reuse_address = os.name != "nt"  # there it would share the port with a running server


def open_server(folder: Path) -> ThreadingHTTPServer:
    """Return a server of a folder that listens on loopback. Call its `serve_forever`."""
    handler = functools.partial(ExportHandler, directory=str(folder))
    try:
        return _Server((ADDRESS, USUAL_PORT), handler)
    except OSError:
        return _Server((ADDRESS, 0), handler)
