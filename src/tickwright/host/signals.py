"""Ctrl+C and its kin: the first asks the game to end, the second ends it."""

from __future__ import annotations

import contextlib
import ctypes
import os
import signal
import socket
import struct
import sys
import threading
from collections.abc import Callable, Iterator

_ENDINGS = [getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGBREAK") if hasattr(signal, name)]
_HANG_UP = getattr(signal, "SIGHUP", None)
_SENDER = struct.Struct("3i")
"""A process's id, user and group."""


@contextlib.contextmanager
def catch_endings(first: Callable[[int], None], second: Callable[[int], None]) -> Iterator[None]:
    """Call `first`, and then `second`, with the number of each signal that asks the process to end.

    They run on a thread of their own, so they work while the main thread is inside Qt. Anywhere but on
    the main thread this does nothing, as signals there are somebody else's business.

    A terminal that is closed may send SIGHUP twice, so that signal only ever calls `first`. Under `nohup`
    it stays ignored.
    """
    if threading.current_thread() is not threading.main_thread():
        yield
        return
    reader, writer = socket.socketpair()
    writer.setblocking(False)
    if sys.platform == "linux":
        reader.setsockopt(socket.SOL_SOCKET, socket.SO_PASSCRED, True)

    hang_ups = [_HANG_UP] if _HANG_UP and signal.getsignal(_HANG_UP) != signal.SIG_IGN else []
    terminals = [output for output in (1, 2) if os.isatty(output)]

    def listen() -> None:
        handler = first
        for number in _own_signals(reader):
            if number in hang_ups:
                _discard_if_gone(terminals)
                first(number)
            elif number in _ENDINGS:
                handler(number)
                handler = second

    def rearm(number: int, _frame: object) -> None:
        signal.signal(number, rearm)

    listener = threading.Thread(target=listen, name="tickwright-signals", daemon=True)
    listener.start()
    old_wakeup = signal.set_wakeup_fd(writer.fileno(), warn_on_full_buffer=False)
    old_handlers = {number: signal.signal(number, rearm) for number in _ENDINGS + hang_ups}
    _catch_only_once(signal.SIGINT)
    try:
        yield
    finally:
        for number, old in old_handlers.items():
            signal.signal(number, signal.SIG_DFL if old is None else old)
        signal.set_wakeup_fd(old_wakeup)
        writer.shutdown(socket.SHUT_WR)  # closing is not enough while a forked child has a copy
        writer.close()
        listener.join()
        reader.close()


def _discard_if_gone(terminals: list[int]) -> None:
    """Writing to a closed terminal raises, so a `print` in `on_destroy` would cost the save after it."""
    with open(os.devnull, "wb") as nowhere:
        for output in terminals:
            if not os.isatty(output):
                os.dup2(nowhere.fileno(), output)


def _own_signals(reader: socket.socket) -> Iterator[int]:
    """Yield the numbers that Python's handler writes, until the socket is closed.

    A forked child inherits the handler and the socket, and would make one Ctrl+C count as two. Libraries
    fork too, as they start. Only Linux tells who wrote.
    """
    if sys.platform != "linux":
        while number := reader.recv(1):
            yield number[0]
        return
    while True:
        number, details, _, _ = reader.recvmsg(1, socket.CMSG_SPACE(_SENDER.size))
        if not number:
            return
        if all(_SENDER.unpack(sender)[0] in (os.getpid(), 0) for _, _, sender in details):  # 0 is unknown
            yield number[0]


def _catch_only_once(number: int) -> None:
    """Have the system put back its own, fatal handler as it delivers the signal.

    Python's handler undoes that at once. It cannot while native code holds the interpreter for good, as
    `sum(range(10**15))` does, and then the second Ctrl+C still ends the process.
    """
    libc = ctypes.CDLL(None) if sys.platform == "linux" else None
    if libc is not None and hasattr(libc, "sysv_signal"):
        current = ctypes.PYFUNCTYPE(ctypes.c_void_p, ctypes.c_int)(("PyOS_getsig", ctypes.pythonapi))
        libc.sysv_signal(int(number), ctypes.c_void_p(current(number)))
