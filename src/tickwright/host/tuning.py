"""What the game thread asks of the interpreter and the system. Whatever is refused is done without."""

import contextlib
import ctypes
import os
import sys
import threading
from collections.abc import Iterator

SWITCH_INTERVAL = 0.0002

_NICENESS = -5
_THREAD_PRIORITY_ABOVE_NORMAL = 1
_QOS_CLASS_USER_INTERACTIVE = 0x21


@contextlib.contextmanager
def short_switch_interval() -> Iterator[None]:
    """Make threads hand over the interpreter quickly, so that a busy one cannot hold up a frame."""
    before = sys.getswitchinterval()
    sys.setswitchinterval(SWITCH_INTERVAL)
    if sys.platform == "win32":
        ctypes.windll.winmm.timeBeginPeriod(1)
    try:
        yield
    finally:
        if sys.platform == "win32":
            ctypes.windll.winmm.timeEndPeriod(1)
        sys.setswitchinterval(before)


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
