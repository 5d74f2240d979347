"""The script inside an exported game's .exe. It runs the game, keeps its log, and shows a failure.

The game has a process of its own with a hidden console, so its output, that of its workers and the news of a
crash all come here. This imports nothing of the engine, which may be what fails.
"""

import contextlib
import ctypes
import json
import os
import queue
import struct
import subprocess
import sys
import threading
import zipfile
from collections.abc import Iterable
from typing import BinaryIO

MAX_LOG_BYTES = 5_000_000
_KEPT_BYTES, _SHOWN_LINES, _SHOWN_WIDTH = 20_000, 14, 300
_NO_WINDOW, _ERROR_IN_FRONT = 0x08000000, 0x10010
_JOB_LIMITS, _END_WITH_JOB, _CHILDREN_STAY_OUT = 9, 0x2000, 0x1000
_MAY_LIMIT_AND_END, _GONE_WHEN_CLOSED = 0x0101, 0x40
_NOBODY_LOOKS = {"--headless", "--gif"}


def open_log(path: str) -> BinaryIO | None:
    """Start a log, and keep the one before it. While another copy of the game runs, add to its log."""
    with contextlib.suppress(OSError):
        os.replace(path, path.removesuffix(".txt") + "-previous.txt")
    with contextlib.suppress(OSError):
        os.makedirs(os.path.dirname(path), exist_ok=True)
        return open(path, "ab", buffering=0)
    return None


def pass_on(blocks: Iterable[bytes], log: BinaryIO | None, output: BinaryIO | None) -> str:
    """Write a game's output to the log and to whoever reads ours. Return its end."""
    end, size = b"", 0
    for block in blocks:
        end, size = (end + block)[-_KEPT_BYTES:], size + len(block)
        _write(output, block)
        if size <= MAX_LOG_BYTES:
            _write(log, block)
    if size > MAX_LOG_BYTES:
        _write(log, b"\r\n[The log was full. This is how it ended.]\r\n" + end)
    return end.decode(errors="replace")


def _write(file: BinaryIO | None, data: bytes) -> None:
    if file is not None:
        with contextlib.suppress(OSError):  # a full disk or a closed pipe must not stop the game
            file.write(data)
            file.flush()


def failure_message(title: str, status: int, said: str, log: str) -> str:
    """Return what to tell the player of a game that has ended badly."""
    how = "ended with an error" if 0 < status < 256 else f"crashed ({status & 0xFFFFFFFF:#010x})"
    lines = said.strip().splitlines()
    errors = [number for number, line in enumerate(lines) if line.startswith("error: ")]
    lines = (
        lines[errors[-1] :][:_SHOWN_LINES]
        if errors and status in (1, 2) and "Traceback (" not in said
        else lines
    )
    last = "\n".join(line[:_SHOWN_WIDTH] for line in lines[-_SHOWN_LINES:])
    advice = f"To report it, send the game's author this file:\n{log}" if log else ""
    return "\n\n".join(filter(None, (f"{title} has {how}.", last.replace("\0", ""), advice)))


def main() -> int:
    program, arguments = os.path.abspath(sys.argv[0]), sys.argv[1:]
    with zipfile.ZipFile(program) as own:
        facts = json.loads(own.read("facts.json"))
    data = os.environ.get("LOCALAPPDATA") or os.path.expanduser(r"~\AppData\Local")
    path, inside = os.path.join(data, *facts["log"]), os.path.dirname(sys.executable)
    environment = {
        name: value for name, value in os.environ.items() if not name.startswith(("PYTHON", "QT_PLUGIN"))
    }
    environment |= {facts["variable"]: program, "PYTHONUTF8": "1", "PYTHONUNBUFFERED": "1"}
    try:
        os.close(os.open(os.path.join(inside, f"{os.getpid()}.tmp"), os.O_CREAT | _GONE_WHEN_CLOSED))
    except OSError:  # as in Program Files, where each start would otherwise compile everything again
        environment["PYTHONPYCACHEPREFIX"] = os.path.join(os.path.dirname(path), "cache")

    _prefer_own_runtime(facts["player"])
    log, output = open_log(path), sys.stdout.buffer if sys.stdout else None
    try:
        game = subprocess.Popen(
            [os.path.join(inside, facts["player"]), "-X", "faulthandler", "-m", facts["module"], *arguments],
            stdin=subprocess.DEVNULL,
            stdout=subprocess.PIPE,
            stderr=subprocess.STDOUT,
            env=environment,
            creationflags=_NO_WINDOW,
        )
    except OSError as error:
        status, said = 2, f"{facts['player']} could not be started: {error.strerror}"
        pass_on([said.encode()], log, output)
    else:
        _end_with_this_process(game.pid)
        said = pass_on(_output_of(game), log, output)
        status = game.returncode
    if status:
        _write(log, f"\r\nThe exit status was {status}.\r\n".encode())
        if sys.platform == "win32" and _NOBODY_LOOKS.isdisjoint(word.partition("=")[0] for word in arguments):
            message = failure_message(facts["title"], status, said, path if log else "")
            ctypes.windll.user32.MessageBoxW(None, message, facts["title"], _ERROR_IN_FRONT)
    return ctypes.c_int32(status).value


def _output_of(game: subprocess.Popen[bytes]) -> Iterable[bytes]:
    """Yield its output until it ends. A program that it has started may hold the pipe for longer."""
    blocks: queue.Queue[bytes] = queue.Queue(64)

    def read() -> None:
        assert game.stdout is not None
        while block := os.read(game.stdout.fileno(), 65536):
            blocks.put(block)
        blocks.put(b"")

    threading.Thread(target=read, daemon=True).start()
    while True:
        try:
            if not (block := blocks.get(timeout=0.5)):
                game.wait()
                return
            yield block
        except queue.Empty:
            if game.poll() is not None:
                return


def _prefer_own_runtime(player: str) -> None:
    """Have Wine and Proton use the C runtime beside the game. Theirs lacks functions that NumPy calls."""
    if sys.platform == "win32" and hasattr(ctypes.windll.ntdll, "wine_get_version"):
        import winreg

        with winreg.CreateKey(
            winreg.HKEY_CURRENT_USER, rf"Software\Wine\AppDefaults\{player}\DllOverrides"
        ) as key:
            winreg.SetValueEx(key, "ucrtbase", 0, winreg.REG_SZ, "native,builtin")


def _end_with_this_process(pid: int) -> None:
    """Have Windows end the game if this process is killed, as from the Task Manager."""
    if sys.platform == "win32":
        kernel = ctypes.windll.kernel32
        job = kernel.CreateJobObjectW(None, None)
        limits = struct.pack("<16xI124x", _END_WITH_JOB | _CHILDREN_STAY_OUT)
        kernel.SetInformationJobObject(job, _JOB_LIMITS, limits, len(limits))
        kernel.AssignProcessToJobObject(job, kernel.OpenProcess(_MAY_LIMIT_AND_END, False, pid))


if __name__ == "__main__":
    os._exit(main())
