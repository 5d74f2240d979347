"""The one way in which the engine starts another interpreter."""

import contextlib
import os
import signal
import sys
from typing import NoReturn

CHILD_FLAG = "--tickwright-child"
PROGRAM_VARIABLE = "TICKWRIGHT_PROGRAM"
"""Here the .exe of a Windows export leaves its path for the Python that it starts."""
_PR_SET_PDEATHSIG = 1


def exported_program() -> str | None:
    """Return the program that the player started, if this is an exported game."""
    return sys.executable if getattr(sys, "frozen", False) else os.environ.get(PROGRAM_VARIABLE)


def child_command(module: str) -> list[str]:
    """Return the command line that runs an engine module's `main()` in a new process.

    Arguments may be appended; the child finds them in `sys.argv[1:]`. The working directory is kept off
    the child's import path, so a `random.py` lying there cannot break it. A stand-alone build has no
    interpreter to call, so it starts itself with a flag that its entry point looks for.
    """
    if getattr(sys, "frozen", False):
        return [sys.executable, CHILD_FLAG, module]
    return [sys.executable, "-P", "-m", module]


def die_with_parent() -> None:
    """In a child, have Linux kill this process when the thread that started it ends.

    That works while the child is stopped, or while native code holds its interpreter for good. The child
    must still watch its link to the parent, which may have died already, and for other systems.
    """
    if sys.platform == "linux":
        import ctypes

        ctypes.CDLL(None).prctl(_PR_SET_PDEATHSIG, int(signal.SIGKILL))


def exit_now(status: int) -> NoReturn:
    """End this process without waiting for threads or taking libraries apart. Output is flushed."""
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(Exception):
            stream.flush()
    os._exit(status)
