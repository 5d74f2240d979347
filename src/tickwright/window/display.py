"""Whether a window can be opened. Asked without Qt, which aborts the process when the answer is no."""

import ctypes
import os
import sys
from pathlib import Path

from tickwright.core.errors import TickwrightError

_ADVICE = "Use --headless to run without a window."
_X11_LIBRARIES = {
    "libxcb-cursor.so.0": "libxcb-cursor0",
    "libxcb-icccm.so.4": "libxcb-icccm4",
    "libxcb-image.so.0": "libxcb-image0",
    "libxcb-keysyms.so.1": "libxcb-keysyms1",
    "libxcb-render-util.so.0": "libxcb-render-util0",
    "libxcb-shape.so.0": "libxcb-shape0",
    "libxkbcommon-x11.so.0": "libxkbcommon-x11-0",
    "libEGL.so.1": "libegl1",
    "libGL.so.1": "libgl1",
}


class NoDisplayError(TickwrightError):
    """There is nowhere to open a window."""


def require_display() -> None:
    """Raise `NoDisplayError`, with the cause and what to do, unless a window can be opened."""
    if problem := display_problem():
        raise NoDisplayError(f"Cannot open a window: {problem}. {_ADVICE}")


def display_problem() -> str | None:
    """Return why no window can be opened, or None if one can."""
    if sys.platform in ("win32", "darwin"):
        return None
    wanted = [name.partition(":")[0] for name in os.environ.get("QT_QPA_PLATFORM", "").split(";") if name]
    if any(not name.startswith(("xcb", "wayland")) for name in wanted):
        return None
    if wanted != ["xcb"] and _has_wayland():
        return None
    if wanted and "xcb" not in wanted:
        return "QT_QPA_PLATFORM asks for Wayland, and there is no Wayland display"
    return _x11_problem()


def _has_wayland() -> bool:
    name = os.environ.get("WAYLAND_DISPLAY")
    return bool(name and Path(os.environ.get("XDG_RUNTIME_DIR", ""), name).exists())


def _load(name: str) -> ctypes.CDLL | None:
    try:
        return ctypes.CDLL(name)
    except OSError:
        return None


def _x11_problem() -> str | None:
    name = os.environ.get("DISPLAY")
    if not name:
        return "there is no display (DISPLAY is not set)"
    xcb = _load("libxcb.so.1")
    if missing := [package for library, package in _X11_LIBRARIES.items() if not _load(library)]:
        return f"Qt needs system libraries (on Debian and Ubuntu: sudo apt install {' '.join(missing)})"
    if xcb is None:
        return None
    xcb.xcb_connect.restype = ctypes.c_void_p
    connection = ctypes.c_void_p(xcb.xcb_connect(None, None))
    failed = xcb.xcb_connection_has_error(connection)
    xcb.xcb_disconnect(connection)
    return f"the display {name} does not answer" if failed else None
