"""The one way in which the engine starts another interpreter."""

import contextlib
import os
import sys
from typing import NoReturn

CHILD_FLAG = "--tickwright-child"


def child_command(module: str) -> list[str]:
    """Return the command line that runs an engine module's `main()` in a new process.

    Arguments may be appended; the child finds them in `sys.argv[1:]`. The working directory is kept off
    the child's import path, so a `random.py` lying there cannot break it. A stand-alone build has no
    interpreter to call, so it starts itself with a flag that its entry point looks for.
    """
    if getattr(sys, "frozen", False):
        return [sys.executable, CHILD_FLAG, module]
    return [sys.executable, "-P", "-m", module]


def exit_now(status: int) -> NoReturn:
    """End this process without waiting for threads or taking libraries apart. Output is flushed."""
    for stream in (sys.stdout, sys.stderr):
        with contextlib.suppress(Exception):
            stream.flush()
    os._exit(status)
