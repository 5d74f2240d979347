"""A private X server with a window manager, real key presses and screenshots.

    from support.x11 import desktop, x11  # the fixtures; a test asks for `desktop`

    def test_it_moves(desktop):
        program = desktop.tickwright("run", folder)
        window = desktop.window("My game", program)
        window.tap("Right")
        window.wait_for(lambda picture: tuple(picture[10, 50]) == (255, 0, 0))
        window.close()
        assert program.wait() == 0

Nothing here sleeps and hopes: each wait polls a condition, and fails with the programs' output.
"""

import ast
import contextlib
import os
import re
import shutil
import signal
import struct
import subprocess
import sys
import tempfile
import time
import uuid
from pathlib import Path

import numpy as np
import pytest
from PIL import Image, ImageGrab

TIMEOUT = float(os.environ.get("X11_TEST_TIMEOUT", 45))
_TOOLS = ("Xvfb", "openbox", "xdotool", "wmctrl")
_MARK = "TICKWRIGHT_TEST_PROGRAM"

# No frames, animations or shortcuts: a window's position is its picture's, and every key reaches it.
_OPENBOX = """<openbox_config xmlns="http://openbox.org/3.4/rc">
<focus><focusNew>yes</focusNew></focus>
<theme><keepBorder>no</keepBorder><animateIconify>no</animateIconify></theme>
<desktops><number>1</number></desktops>
<keyboard></keyboard>
<mouse><context name="Client"><mousebind button="Left" action="Press">
<action name="Focus"/><action name="Raise"/></mousebind></context></mouse>
<applications><application class="*"><decor>no</decor></application></applications>
</openbox_config>"""


_READ_CURSOR = """
from ctypes import *
class Cursor(Structure):
    _fields_ = [("place", c_short * 2), ("size", c_ushort * 2), ("hotspot", c_ushort * 2),
                ("serial", c_ulong), ("pixels", POINTER(c_ulong))]
xlib, fixes = CDLL("libX11.so.6"), CDLL("libXfixes.so.3")
xlib.XOpenDisplay.restype, fixes.XFixesGetCursorImage.restype = c_void_p, POINTER(Cursor)
cursor = fixes.XFixesGetCursorImage(c_void_p(xlib.XOpenDisplay(None)))[0]
pixels = cursor.pixels[: cursor.size[0] * cursor.size[1]]
print(([pixel & 0xFFFFFFFF for pixel in pixels], tuple(cursor.hotspot)))
"""


def available():
    """Tell whether this machine has the programs that a `Desktop` needs."""
    return sys.platform == "linux" and all(map(shutil.which, _TOOLS))


def wait_until(condition, what="a condition", timeout=TIMEOUT, every=0.02):
    """Return the first true value of `condition()`. `what` is text, or a function that gives it."""
    deadline = time.monotonic() + timeout
    while not (value := condition()):
        if time.monotonic() > deadline:
            raise AssertionError(f"Timed out waiting for {what() if callable(what) else what}")
        time.sleep(every)
    return value


def find_color(picture, color, tolerance=8):
    """Return (left, top, right, bottom) around the pixels of an RGB colour, or None if there are none."""
    mask = np.ones(picture.shape[:2], bool)
    for channel, value in enumerate(color):
        plane = picture[:, :, channel]
        mask &= (plane >= max(0, value - tolerance)) & (plane <= min(255, value + tolerance))
    rows, columns = np.flatnonzero(mask.any(axis=1)), np.flatnonzero(mask.any(axis=0))
    return (int(columns[0]), int(rows[0]), int(columns[-1]) + 1, int(rows[-1]) + 1) if len(rows) else None


class Program:
    """A process in a group of its own, as a shell starts it. Both output streams go to `output`."""

    def __init__(self, command, log, cwd, env):
        self._log = log
        self._mark = uuid.uuid4().hex
        with open(log, "wb") as file:
            self.process = subprocess.Popen(
                [str(part) for part in command],
                cwd=cwd,
                env={**env, _MARK: self._mark, "PYTHONUNBUFFERED": "1"},
                stdin=subprocess.DEVNULL,
                stdout=file,
                stderr=subprocess.STDOUT,
                start_new_session=True,
                # A test run started in the background ignores SIGINT, and children inherit that.
                preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),
            )
        self.pid = self.process.pid

    @property
    def output(self):
        return self._log.read_text(errors="replace")

    def wait_until(self, condition, what="a condition", timeout=TIMEOUT):
        """Like `wait_until`, but gives up as soon as the program has ended."""

        def check():
            ended = self.process.poll() is not None
            try:
                value = condition()
            except AssertionError as error:
                raise AssertionError(f"{error}\nOutput:\n{self.output[-4000:]}") from None
            assert value or not ended, (
                f"Exit {self.process.returncode} while waiting for {what}. Output:\n{self.output}"
            )
            return value

        return wait_until(check, lambda: f"{what}. Output:\n{self.output[-4000:]}", timeout)

    def wait_for_output(self, pattern, count=1):
        """Wait until a regular expression has matched the output `count` times; return that match."""

        def match():
            found = list(re.finditer(pattern, self.output, re.MULTILINE))
            return found[count - 1] if len(found) >= count else None

        return self.wait_until(match, f"output {pattern!r} x{count}")

    def wait(self, timeout=TIMEOUT):
        """Wait for the end and return the exit status."""
        wait_until(lambda: self.process.poll() is not None, lambda: f"exit. Output:\n{self.output}", timeout)
        return self.process.returncode

    def interrupt(self):
        """Press Ctrl+C in the program's terminal."""
        os.killpg(self.pid, signal.SIGINT)

    def family(self):
        """Return the ids of the living processes that this program is or started, orphans included."""
        found = []
        for folder in Path("/proc").glob("[0-9]*"):
            with contextlib.suppress(OSError):
                if self._mark.encode() in (folder / "environ").read_bytes():
                    found.append(int(folder.name))
        return sorted(found)

    def wait_until_all_gone(self):
        wait_until(lambda: not self.family(), lambda: f"processes {self.family()} to end")

    def kill(self):
        for pid in self.family():
            with contextlib.suppress(ProcessLookupError):
                os.kill(pid, signal.SIGKILL)
        self.process.kill()
        self.process.wait()


class Window:
    """A top-level window. Coordinates are device pixels from its top left; keys have X names ("Escape")."""

    def __init__(self, desktop, identity, program=None):
        self.desktop = desktop
        self.id = identity
        self.program = program

    def wait_until(self, condition, what="a condition"):
        return (self.program.wait_until if self.program else wait_until)(condition, what)

    @property
    def title(self):
        return self.desktop.xdotool("getwindowname", self.id)

    @property
    def pid(self):
        return int(self.desktop.xdotool("getwindowpid", self.id))

    @property
    def geometry(self):
        """(x, y, width, height) on the screen."""
        shell = self.desktop.xdotool("getwindowgeometry", "--shell", self.id)
        values = dict(line.split("=") for line in shell.splitlines())
        return tuple(int(values[name]) for name in ("X", "Y", "WIDTH", "HEIGHT"))

    def focus(self):
        self.desktop.xdotool("windowactivate", self.id)
        self.wait_until(lambda: self.desktop.xdotool("getwindowfocus", check=False) == self.id, "focus")

    def minimize(self):
        self.desktop.xdotool("windowminimize", "--sync", self.id)

    def resize(self, width, height):
        self.desktop.xdotool("windowsize", self.id, width, height)
        self.wait_until(lambda: self.geometry[2:] == (width, height), f"size {width}x{height}")

    def close(self):
        """Press the window's close button."""
        self.desktop.run("wmctrl", "-i", "-c", hex(int(self.id)))

    def tap(self, *keys):
        self.desktop.xdotool("key", *keys)

    def press(self, key):
        self.desktop.held.add(key)
        self.desktop.xdotool("keydown", key)

    def release(self, key):
        self.desktop.held.discard(key)
        self.desktop.xdotool("keyup", key)

    def type(self, text):
        self.desktop.xdotool("type", "--", text)

    def move_pointer(self, x, y):
        self.desktop.xdotool("mousemove", "--window", self.id, x, y)

    def click(self, x, y, button=1):
        """Buttons: 1 left, 2 middle, 3 right, 4 and 5 the wheel up and down."""
        self.desktop.xdotool("mousemove", "--window", self.id, x, y, "click", button)

    def drag(self, start, end, button=1):
        middle = [(a + b) // 2 for a, b in zip(start, end, strict=True)]
        self.desktop.xdotool("mousemove", "--window", self.id, *start, "mousedown", button)
        self.move_pointer(*middle)
        self.desktop.xdotool("mousemove", "--window", self.id, *end, "mouseup", button)

    def screenshot(self):
        """Return what the window shows, as a (height, width, 3) RGB array."""
        return self.desktop.screenshot(self.geometry)

    def save(self, path):
        Image.fromarray(self.screenshot()).save(path)

    def wait_for(self, test, what="a picture"):
        """Take screenshots until `test(picture)` is true, and return its value."""
        return self.wait_until(lambda: test(self.screenshot()), what)

    def wait_for_color(self, color):
        """Wait until an RGB colour shows, and return (left, top, right, bottom) around it."""
        return self.wait_for(lambda picture: find_color(picture, color), f"the colour {color}")


class Desktop:
    """Xvfb and Openbox on a display number of their own choosing, so any number can run at once."""

    def __init__(self, width=2048, height=1280):
        self._folder = tempfile.TemporaryDirectory(prefix="x11-")
        self._path = Path(self._folder.name)
        self._servers = []
        self._programs = []
        self.held = set()
        self.size = (width, height)
        self.name = ""
        try:
            self._start()
        except BaseException:
            self.close()
            raise

    def _start(self):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        read, write = os.pipe()
        screen = "{}x{}x24".format(*self.size)
        options = f"-displayfd {write} -screen 0 {screen} -dpi 96 -nolisten tcp -nocursor -noreset"
        with open(read) as pipe:
            command = ["Xvfb", *options.split(), "-fbdir", self._path]
            self._servers.append(subprocess.Popen(command, pass_fds=[write], **quiet))
            os.close(write)
            number = pipe.readline().strip()
        assert number, "Xvfb did not start"
        self.name = f":{number}"
        config, ready = self._path / "rc.xml", self._path / "ready"
        config.write_text(_OPENBOX)
        command = ["openbox", "--sm-disable", "--config-file", config, "--startup", f"touch {ready}"]
        self._servers.append(subprocess.Popen(command, env=self.env, **quiet))
        wait_until(ready.exists, "Openbox to start")

    @property
    def pid(self):
        """The X server's."""
        return self._servers[0].pid

    @property
    def env(self):
        """The environment in which a program opens its windows here."""
        env = {**os.environ, "DISPLAY": self.name, "QT_QPA_PLATFORM": "xcb"}
        env.pop("WAYLAND_DISPLAY", None)
        env["DBUS_SESSION_BUS_ADDRESS"] = "disabled:"  # or Qt starts a bus, which outlives the program
        if env.pop("PYTHONDONTWRITEBYTECODE", None):
            # Compiling every library anew would be most of a test's time. The source tree stays clean.
            env["PYTHONPYCACHEPREFIX"] = os.path.join(tempfile.gettempdir(), f"tickwright-pyc-{os.getuid()}")
        return env

    def run(self, *command, check=True):
        """Run a short command on this display and return its output."""
        done = subprocess.run(
            list(map(str, command)), env=self.env, capture_output=True, text=True, timeout=TIMEOUT
        )
        assert not check or done.returncode == 0, f"{command} failed: {done.stderr}"
        return done.stdout.strip()

    def xdotool(self, *arguments, check=True):
        return self.run("xdotool", *arguments, check=check)

    def launch(self, *command, cwd=None, env=None):
        """Start a program. `reset` and `close` kill whatever is left of it."""
        log = self._path / f"{uuid.uuid4().hex}.log"
        self._programs.append(Program(command, log, cwd, {**self.env, **(env or {})}))
        return self._programs[-1]

    def tickwright(self, *arguments, cwd=None, env=None):
        return self.launch(sys.executable, "-m", "tickwright", *arguments, cwd=cwd, env=env)

    def windows(self, title=""):
        """Return the ids of the managed windows whose title contains `title`."""
        lines = [line.split(None, 3) for line in self.run("wmctrl", "-l", check=False).splitlines()]
        return [str(int(line[0], 16)) for line in lines if title in "".join(line[3:])]

    def window(self, title="", program=None):
        """Wait for a window whose title contains `title`, and give it the keyboard."""
        wait = program.wait_until if program else wait_until
        window = Window(self, wait(lambda: self.windows(title), f"a window {title!r}")[0], program)
        window.focus()
        return window

    def screenshot(self, area=None):
        """Return the screen, or an (x, y, width, height) area of it, as an RGB array.

        The server takes it, between two of its clients' requests. Its memory, read directly, can hold
        the top of one picture and the bottom of another.
        """
        x, y, width, height = area or (0, 0, *self.size)
        box = max(x, 0), max(y, 0), min(x + width, self.size[0]), min(y + height, self.size[1])
        return np.array(ImageGrab.grab(box, xdisplay=self.name))

    def pixel(self, x, y):
        """Return one RGB pixel from the server's memory, which costs the programs being timed nothing."""
        memory = np.memmap(self._path / "Xvfb_screen0", np.uint8, "r")
        header = struct.unpack(">25I", memory[:100].tobytes())  # the XWD format
        start = header[0] + header[19] * 12 + y * header[12] + x * 4
        return tuple(memory[start : start + 3].tolist())[::-1]

    def cursor(self):
        """Return the ARGB pixels and the hotspot of the cursor that the server has."""
        return ast.literal_eval(self.run(sys.executable, "-S", "-c", _READ_CURSOR))

    def reset(self):
        """Kill the programs, let go of keys and wait for the windows to go."""
        while self._programs:
            self._programs.pop().kill()
        while self.held:
            self.xdotool("keyup", self.held.pop())
        self.xdotool("mousemove", 0, 0)
        wait_until(lambda: not self.windows(), "the windows to close")

    def close(self):
        for program in self._programs:
            program.kill()
        for server in reversed(self._servers):
            server.terminate()
            server.wait()
        self._folder.cleanup()

    def __enter__(self):
        return self

    def __exit__(self, *_):
        self.close()


@pytest.fixture(scope="module")
def x11():
    """A desktop for a whole test module, for fixtures that share one program between tests."""
    if not available():
        pytest.skip(f"needs {', '.join(_TOOLS)}")
    with Desktop() as desktop:
        yield desktop


@pytest.fixture
def desktop(x11):
    """The module's desktop, cleared after the test."""
    yield x11
    x11.reset()
