"""The process that exports a game for the editor. It tells of its work in lines of JSON.

It stops, and cleans up, when its standard input closes: the editor has cancelled it, has quit or is dead.
"""

from __future__ import annotations

import _thread
import contextlib
import json
import logging
import os
import signal
import sys
import threading
import time
from pathlib import Path
from typing import Any

from tickwright.core.errors import TickwrightError
from tickwright.core.faults import logger
from tickwright.export.downloads import WATCHER
from tickwright.export.processes import exit_on_signal
from tickwright.export.targets import Target
from tickwright.host.logs import LogHandler

_SECONDS_BETWEEN_BYTES = 0.05


class _Line:
    """Takes standard input and output, so that no library blocks on one or writes into the other."""

    def __init__(self) -> None:
        self._in, self._out, self._last = os.dup(0), os.dup(1), 0.0
        with open(os.devnull, "r+b") as nothing:
            os.dup2(nothing.fileno(), 0)
            os.dup2(nothing.fileno(), 1)

    def tell(self, **message: Any) -> None:
        with contextlib.suppress(OSError), open(self._out, "wb", closefd=False) as out:
            out.write(json.dumps(message).encode() + b"\n")

    def tell_of_download(self, name: str, arrived: int, size: int | None) -> None:
        if arrived == size or time.monotonic() > self._last + _SECONDS_BETWEEN_BYTES:
            self._last = time.monotonic()
            self.tell(download=name, arrived=arrived, size=size)

    def stop_at_its_end(self) -> None:
        with contextlib.suppress(OSError):
            os.read(self._in, 1)
        if sys.platform == "win32":
            _thread.interrupt_main(signal.SIGTERM)
        else:
            signal.pthread_kill(threading.main_thread().ident or 0, signal.SIGTERM)


def main() -> None:
    """The argument is a JSON object of what `export_game` takes."""
    line, order = _Line(), json.loads(sys.argv[1])
    if sys.platform != "win32":
        with contextlib.suppress(OSError):
            os.setsid()  # so that it still cleans up when the editor's whole group is killed
    logger.addHandler(LogHandler(lambda text, level: line.tell(text=text, level=level)))
    logger.setLevel(logging.INFO)
    logger.propagate = False
    WATCHER.set(line.tell_of_download)
    with exit_on_signal() as ignore_signals:
        threading.Thread(target=line.stop_at_its_end, daemon=True).start()
        from tickwright.export.build import export_game, outcome_of

        folder, output = Path(order.pop("folder")), order.pop("output")
        order["target"] = Target(order["target"])
        try:
            program = export_game(
                folder, output and Path(output), say=lambda text: line.tell(said=text), **order
            )
            ignore_signals()
            line.tell(
                made=program and str(program), outcome=list(outcome_of(program, zipped=order["zipped"]))
            )
        except TickwrightError as error:
            line.tell(failed=str(error))


if __name__ == "__main__":
    main()
