"""A forked child inherits the signal handlers, but its signals are not the game's."""

import subprocess
import sys

import pytest

PROGRAM = """
import os, signal
from tickwright.host.signals import catch_endings

heard = []
with catch_endings(lambda n: heard.append(("first", n)), lambda n: heard.append(("second", n))):
    if not (child := os.fork()):
        signal.raise_signal(signal.SIGTERM)
        os._exit(0)
    os.waitpid(child, 0)
    signal.raise_signal(signal.SIGINT)
print(heard)
"""


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux tells who wrote to a socket")
def test_only_the_games_own_signals_count():
    done = subprocess.run([sys.executable, "-c", PROGRAM], capture_output=True, text=True, timeout=60)
    assert done.stdout.strip() == "[('first', 2)]", done.stderr


LINGERING = """
import os, signal
from tickwright.host.signals import catch_endings

release, hold = os.pipe()
with catch_endings(print, print):
    if not (child := os.fork()):
        signal.alarm(20)
        os.read(release, 1)
        os._exit(0)
os.write(hold, b"!")
print(os.waitpid(child, 0)[1])
"""


@pytest.mark.skipif(sys.platform == "win32", reason="Windows does not fork")
def test_a_child_that_lives_on_does_not_hold_up_the_end():
    done = subprocess.run([sys.executable, "-c", LINGERING], capture_output=True, text=True, timeout=60)
    assert done.stdout.strip() == "0", done.stderr
