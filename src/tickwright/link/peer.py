"""Starting the other process of a game, be it the window or the game itself, and joining the one that did.

The two share a socket pair. It has no name and no listening port, so nobody else can reach it and no file
is left behind. The child learns of its end, and gets a greeting, through its standard input.
"""

from __future__ import annotations

import contextlib
import os
import socket
import subprocess
import sys
from typing import Any

from tickwright.core.child import child_command, die_with_parent
from tickwright.core.errors import TickwrightError
from tickwright.crossing.data import decode, encode
from tickwright.crossing.names import DataError, Names
from tickwright.link.socket_channel import SocketChannel


class Peer:
    """A child process that runs an engine module's `main()`, which calls `join_parent`.

    It has its own process group, so Ctrl+C in the terminal reaches only the parent. `options` go to
    `subprocess.Popen`.
    """

    def __init__(self, module: str, greeting: object, **options: Any) -> None:
        ours, theirs = _socket_pair()
        handle: int | bytes
        with theirs:
            if sys.platform == "win32":
                options["creationflags"] = subprocess.CREATE_NEW_PROCESS_GROUP
                command = child_command(module)
                if sys.prefix != sys.base_prefix:
                    # A virtual environment's python.exe only launches the real one, and a socket is
                    # shared with one process id. This is how multiprocessing gets round it.
                    options["env"] = {**options.get("env", os.environ), "__PYVENV_LAUNCHER__": command[0]}
                    command[0] = getattr(sys, "_base_executable", command[0])
                self.process = subprocess.Popen(command, stdin=subprocess.PIPE, **options)
                handle = theirs.share(self.process.pid)
            else:
                handle = theirs.fileno()
                options |= {"pass_fds": [handle], "process_group": 0}
                self.process = subprocess.Popen(child_command(module), stdin=subprocess.PIPE, **options)
            assert self.process.stdin is not None
            with contextlib.suppress(OSError), self.process.stdin as pipe:
                pipe.write(encode((os.getpid(), handle, greeting), Names(trusted=True)))
        self.channel = SocketChannel(ours)

    def close(self, timeout: float = 1.0) -> int | None:
        """End the link and the process. Return its exit status, or None if it had to be killed."""
        self.channel.close()
        try:
            return self.process.wait(timeout)
        except subprocess.TimeoutExpired:
            self.kill()
            return None

    def kill(self) -> None:
        """End the process at once, even if it is stopped."""
        self.process.kill()
        self.process.wait()


def join_parent() -> tuple[SocketChannel, Any]:
    """In a child that `Peer` started, return its end of the link and the greeting."""
    die_with_parent()
    orphaned = SystemExit("This process is started by the engine, and its parent has gone.")
    try:
        with open(0, "rb", closefd=False) as pipe:
            parent, handle, greeting = decode(pipe.read(), Names(trusted=True))
    except DataError:
        raise orphaned from None
    if sys.platform == "linux" and os.getppid() != parent:
        raise orphaned
    if sys.platform == "win32":
        connection = socket.fromshare(handle)
    else:
        connection = socket.socket(fileno=handle)
    connection.set_inheritable(False)
    return SocketChannel(connection), greeting


def _socket_pair() -> tuple[socket.socket, socket.socket]:
    one, two = socket.socketpair()
    if one.family in (socket.AF_INET, socket.AF_INET6):
        # Windows makes the pair through a loopback port that listens for an instant.
        if one.getsockname() != two.getpeername() or two.getsockname() != one.getpeername():
            one.close()
            two.close()
            raise TickwrightError("Another program broke into the link to the game's window. Try again.")
        for end in (one, two):
            end.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return one, two
