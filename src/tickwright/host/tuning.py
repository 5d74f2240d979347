"""What the game thread asks of the interpreter and the system. Whatever is refused is done without."""

import contextlib
import ctypes
import gc
import os
import struct
import sys
import threading
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager

SWITCH_INTERVAL = 0.001 if sys.platform == "win32" else 0.0002
"""Windows waits for whole milliseconds, so with less a thread would spin until it has the interpreter."""

_OLDEST_THRESHOLD = 3
_NICENESS = -5
_WINDOW_NICENESS = 5
_THREAD_PRIORITY_ABOVE_NORMAL = 1
_QOS_CLASS_USER_INTERACTIVE = 0x21
_POWER_THROTTLING, _SLOW_CORES, _COARSE_TIMERS = 4, 1, 4


class _Shared:
    """A change to the whole process that lasts from the first `with` to the end of the last."""

    def __init__(self, change: Callable[[], AbstractContextManager[None]]) -> None:
        self._change = change
        self._undo = contextlib.ExitStack()
        self._users = 0
        self._lock = threading.Lock()

    @contextlib.contextmanager
    def __call__(self) -> Iterator[None]:
        with self._lock:
            if not self._users:
                self._undo.enter_context(self._change())
            self._users += 1
        try:
            yield
        finally:
            with self._lock:
                self._users -= 1
                if not self._users:
                    self._undo.close()


@_Shared
@contextlib.contextmanager
def short_switch_interval() -> Iterator[None]:
    """Make threads hand over the interpreter quickly, so that a busy one cannot hold up a frame."""
    before = sys.getswitchinterval()
    sys.setswitchinterval(SWITCH_INTERVAL)
    if sys.platform == "win32":
        ctypes.windll.winmm.timeBeginPeriod(1)
        _forbid_throttling(_SLOW_CORES | _COARSE_TIMERS)
    try:
        yield
    finally:
        if sys.platform == "win32":
            _forbid_throttling(0)
            ctypes.windll.winmm.timeEndPeriod(1)
        sys.setswitchinterval(before)


def _forbid_throttling(kinds: int) -> None:
    """Windows 11 takes a process without a window, as the game's is, for one in the background."""
    if sys.platform == "win32" and (ask := getattr(ctypes.windll.kernel32, "SetProcessInformation", None)):
        # Windows 10 knows only the first kind, and refuses a request that has the second.
        for known in (kinds, kinds & _SLOW_CORES):
            wish = struct.pack("3I", 1, known, 0)
            if ask(ctypes.c_void_p(-1), _POWER_THROTTLING, wish, len(wish)):  # -1 is this process
                return


@_Shared
@contextlib.contextmanager
def small_collections() -> Iterator[None]:
    """Make full garbage collections come early, while they are short, and unfreeze everything at the end."""
    before = gc.get_threshold()
    gc.set_threshold(before[0], before[1], _OLDEST_THRESHOLD)
    try:
        yield
    finally:
        gc.set_threshold(*before)
        gc.unfreeze()


def give_way_to_game() -> None:
    """Lower the priority of the window's process, so that drawing on every core does not delay a frame.

    It is for Linux, which lets few users raise the game's. Threads that start later inherit it.
    """
    if sys.platform == "linux":
        os.nice(_WINDOW_NICENESS)


def raise_thread_priority() -> bool:
    """Put the calling thread above normal priority, and tell whether the system allowed it."""
    if sys.platform == "win32":
        kernel = ctypes.windll.kernel32
        thread = ctypes.c_void_p(kernel.GetCurrentThread())
        return bool(kernel.SetThreadPriority(thread, _THREAD_PRIORITY_ABOVE_NORMAL))
    if sys.platform == "darwin":
        return bool(ctypes.CDLL(None).pthread_set_qos_class_self_np(_QOS_CLASS_USER_INTERACTIVE, 0) == 0)
    if sys.platform != "linux":
        return False
    try:
        thread_id = threading.get_native_id()
        # Without the flag, the workers that this thread starts would inherit its priority.
        os.sched_setscheduler(0, os.sched_getscheduler(0) | os.SCHED_RESET_ON_FORK, os.sched_getparam(0))
        os.setpriority(os.PRIO_PROCESS, thread_id, os.getpriority(os.PRIO_PROCESS, thread_id) + _NICENESS)
    except OSError:
        return False
    return True
