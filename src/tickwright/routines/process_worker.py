"""A worker process of `tw.in_process`: it runs what the game sends until the game is gone."""

import contextlib
import faulthandler
import os
import queue
import sys
import threading
import traceback
from typing import IO

from tickwright.core.child import die_with_parent
from tickwright.folder.modules import GameModules
from tickwright.routines.process_wire import dumps, loads, receive, send


def _take_pipes() -> tuple[IO[bytes], IO[bytes]]:
    """Keep the game's pipes to ourselves: `print` goes to the error stream, and `input` finds nothing."""
    requests, answers = os.fdopen(os.dup(0), "rb"), os.fdopen(os.dup(1), "wb")
    nowhere = os.open(os.devnull, os.O_RDWR)
    os.dup2(nowhere, 0)
    os.dup2(2 if sys.stderr else nowhere, 1)
    sys.stdout = sys.stderr
    return requests, answers


def _listen(requests: IO[bytes], inbox: queue.SimpleQueue[bytes]) -> None:
    while (request := receive(requests)) is not None:
        inbox.put(request)
    os._exit(0)


def _answer(request: bytes) -> bytes:
    """Return (succeeded, pickled result or exception, summary, traceback), pickled."""
    modules = None
    try:
        sys.path[:], folder, work = loads(request, None)
        if folder is not None:
            modules = GameModules.of(folder) or GameModules.open(folder)
        function, args = loads(work, modules)
        result = function(*args)
        try:
            return dumps((True, dumps(result, modules), "", ""), None)
        except Exception as error:
            raise TypeError(f"in_process cannot send the result back to the game: {error}") from None
    except BaseException as error:
        frames = error.__traceback__ and error.__traceback__.tb_next
        trace = "".join(traceback.format_exception(type(error), error, frames)).rstrip()
        payload = b""
        # A `SystemExit` is only described: raised in the game, it would end the game.
        if isinstance(error, Exception):
            with contextlib.suppress(Exception):
                payload = dumps(error, modules)
        return dumps((False, payload, f"{type(error).__name__}: {error}", trace), None)


def main() -> None:
    """Serve the game that started this process."""
    die_with_parent()  # the listening thread cannot end work that holds the interpreter's lock in C
    requests, answers = _take_pipes()
    if sys.stderr:
        faulthandler.enable()
    if sys.platform != "win32":
        os.nice(5)  # background work gives way to the game
    inbox: queue.SimpleQueue[bytes] = queue.SimpleQueue()
    threading.Thread(target=_listen, args=(requests, inbox), daemon=True).start()
    while True:
        answer = _answer(inbox.get())
        try:
            send(answers, answer)
        except OSError:
            os._exit(0)


if __name__ == "__main__":
    main()
