"""Running an export's helper processes, so that none outlives an export that is stopped."""

import contextlib
import math
import os
import re
import signal
import subprocess
import sys
import threading
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from pathlib import Path
from typing import NoReturn

from tickwright.core.child import die_with_parent
from tickwright.core.errors import TickwrightError

TRIAL = "tickwright.export.trial"
TRIAL_SECONDS = 300
NOT_AS_BUILT = (
    "Nothing was exported, as the build does not start. If a module is missing, name it with --include."
)
_ENDINGS = [
    getattr(signal, name) for name in ("SIGINT", "SIGTERM", "SIGHUP", "SIGBREAK") if hasattr(signal, name)
]


class GameFailedError(TickwrightError):
    """The game's own code failed when it was tried."""


@contextlib.contextmanager
def exit_on_signal() -> Iterator[Callable[[], None]]:
    """Turn the first Ctrl+C, SIGTERM or SIGHUP into `SystemExit`, so that `finally` blocks run.

    It gives a function after which signals are ignored, for work that must not stop half done.
    """
    is_main = threading.current_thread() is threading.main_thread()
    numbers = [each for each in _ENDINGS if is_main and signal.getsignal(each) not in (signal.SIG_IGN, None)]

    def ignore() -> None:
        for number in numbers:
            signal.signal(number, signal.SIG_IGN)

    def end(number: int, _frame: object) -> NoReturn:
        ignore()
        sys.exit(128 + number)

    earlier = {number: signal.signal(number, end) for number in numbers}
    try:
        yield ignore
    finally:
        for number, handler in earlier.items():
            signal.signal(number, handler)


def run_helper(
    command: Sequence[str], cwd: Path, env: Mapping[str, str], timeout: float | None = None
) -> tuple[int, str]:
    """Return a command's status and its error output. However this ends, so does all that it started."""
    paths = [os.path.abspath(entry) for entry in os.environ.get("PYTHONPATH", "").split(os.pathsep) if entry]
    log = cwd / "errors.log"
    with log.open("wb") as errors:
        process = subprocess.Popen(
            command,
            cwd=cwd,
            env={**os.environ, "PYTHONPATH": os.pathsep.join(paths), "PYTHONIOENCODING": "utf-8", **env},
            stdin=subprocess.DEVNULL,
            stdout=subprocess.DEVNULL,
            stderr=errors,
            start_new_session=True,
            preexec_fn=die_with_parent if sys.platform == "linux" else None,
        )
        try:
            status = _wait(process, timeout)
        finally:
            _kill_with_children(process)
            process.wait()
    return status, log.read_text("utf-8", "replace").strip()


def try_game(command: list[str], copy: Path, folder: Path, advice: str) -> None:
    """Run the trial on a copy of the game. Messages name the author's own files."""
    try:
        status, log = run_helper([*command, str(copy)], copy.parent, {}, TRIAL_SECONDS)
    except subprocess.TimeoutExpired:
        raise GameFailedError(f"The game's first frame had not ended after {TRIAL_SECONDS} s.") from None
    if status:
        said = re.sub(r"(?m)^error: ", "", log.replace(str(copy), str(folder)))
        raise (TickwrightError if status == 2 else GameFailedError)(f"{said}\n{advice}".strip())


def _wait(process: subprocess.Popen[bytes], timeout: float | None) -> int:
    """Wait in short spells, as Windows runs no signal's handler during a wait."""
    end = time.monotonic() + (math.inf if timeout is None else timeout)
    while time.monotonic() < end:
        with contextlib.suppress(subprocess.TimeoutExpired):
            return process.wait(0.2)
    return process.wait(0)


def _kill_with_children(process: subprocess.Popen[bytes]) -> None:
    if sys.platform == "win32":
        if process.poll() is None:
            subprocess.run(
                ["taskkill", "/T", "/F", "/PID", str(process.pid)], capture_output=True, check=False
            )
    else:
        with contextlib.suppress(ProcessLookupError, PermissionError):
            os.killpg(process.pid, signal.SIGKILL)
