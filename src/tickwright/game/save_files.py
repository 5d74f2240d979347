"""The files behind `game.storage`, and the thread that writes them."""

import itertools
import json
import os
import re
import threading
from pathlib import Path

from tickwright.core.atomic import write_atomically
from tickwright.core.errors import ConfigError
from tickwright.core.faults import logger
from tickwright.core.jsonfile import parse_json
from tickwright.core.textfile import read_text

MAX_SAVE_BYTES = 64 * 2**20

_WINDOWS_DEVICE = re.compile(r"^(con|prn|aux|nul|com\d|lpt\d)(?= *(\.|$))")


def file_name(name: str) -> str:
    """Return a save's file name, which is its own even on a disk that ignores letter case."""
    marked = "".join(f"^{letter}" if letter != letter.lower() else letter for letter in name)
    return _WINDOWS_DEVICE.sub(r"\1~", marked) + ".json"


class SaveFiles:
    """One folder of saves. Writes are queued, and the newest for each name wins.

    The thread lives only while there is something to write, and the interpreter waits for it at exit.
    """

    def __init__(self, folder: Path) -> None:
        self._folder = folder
        self._lock = threading.Lock()
        self._queue: dict[str, str | None] = {}
        self._failed: dict[str, str | None] = {}
        self._sound: set[str] = set()  # names whose file may be replaced without losing anything unread
        self._idle = threading.Event()
        self._idle.set()
        self._thread: threading.Thread | None = None

    def read(self, name: str) -> str | None:
        """Return a save as strict JSON, or None if it is missing or damaged."""
        try:
            return self._inspect(name)
        except OSError as error:
            logger.error("The save %s cannot be read or moved aside: %s", self._path(name), error.strerror)
            return None

    def write(self, name: str, text: str | None) -> None:
        """Queue a save's new contents, or None to delete it."""
        with self._lock:
            self._queue[name] = text
            if not self._idle.is_set():
                return
            self._idle.clear()
        thread = threading.Thread(target=self._drain, name="tickwright-saves", daemon=False)
        try:
            thread.start()
        except RuntimeError:  # the interpreter is shutting down
            self._drain()
        else:
            self._thread = thread

    def flush(self) -> None:
        """Wait for the queue, then try once more whatever has failed."""
        self._idle.wait()
        for name, text in list(self._failed.items()):
            self.write(name, text)
        self._idle.wait()
        if self._thread is not None:
            self._thread.join()

    def _path(self, name: str) -> Path:
        return self._folder / file_name(name)

    def _inspect(self, name: str) -> str | None:
        """Read a save, moving it aside if it is damaged."""
        path, text = self._path(name), None
        if os.path.lexists(path):
            try:
                text = _strict(read_text(path, max_bytes=MAX_SAVE_BYTES), path)
            except ConfigError as error:
                places = (path.with_name(f"{path.name}.damaged-{n}") for n in itertools.count(1))
                kept = path.rename(next(place for place in places if not os.path.lexists(place)))
                logger.warning("A save is damaged, and has been kept as %s. %s", kept.name, error)
        self._sound.add(name)
        return text

    def _drain(self) -> None:
        while True:
            with self._lock:
                if not self._queue:
                    self._idle.set()
                    return
                name = next(iter(self._queue))
                text = self._queue.pop(name)
            try:
                self._store(name, text)
            except Exception as error:
                if name not in self._failed:
                    cause = getattr(error, "strerror", None) or error
                    logger.error("The save %s could not be written: %s", self._path(name), cause)
                self._failed[name] = text
            else:
                self._failed.pop(name, None)

    def _store(self, name: str, text: str | None) -> None:
        if name not in self._sound:
            self._inspect(name)
        if text is None:
            self._path(name).unlink(missing_ok=True)
        else:
            write_atomically(self._path(name), text)


def _strict(text: str, path: Path) -> str:
    try:
        json.loads(text)
    except (ValueError, RecursionError):  # edited by hand, or damaged
        return json.dumps(parse_json(text, str(path)))
    return text
