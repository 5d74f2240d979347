"""Takes out of a build the files that PyInstaller collects and a game does not use."""

import re
import subprocess
from collections.abc import Callable, Sequence
from pathlib import PurePath

from tickwright.export.layout import is_unused

Entry = tuple[str, str, str]
"""As PyInstaller lists a file: its place in the build, its source, and its kind."""

# Every Linux desktop has these, and its graphics drivers, fonts and sound need its own versions of them.
_THE_DESKTOPS_OWN = re.compile(
    r"lib(stdc\+\+|gcc_s|mvec|z|zstd|expat|X\w+|X11-xcb|xcb|xcb-(dri\d|glx|present|randr|render|shm|sync|xfixes)"
    r"|drm|gbm|E?GLX?|OpenGL|GLdispatch|vulkan|wayland-\w+|fontconfig|freetype|dbus-1|asound|pulse"
    r"|g(lib|thread|object|io|module)-2\.0)\.so"
)


def without_unused(entries: Sequence[Entry], kept_packages: Sequence[str] = ()) -> list[Entry]:
    """Drop Qt's translations and its plugins for other kinds of machine, and the like."""
    return [entry for entry in entries if not is_unused(PurePath(entry[0]).as_posix(), kept_packages)]


def linked_libraries(file: str) -> list[str]:
    """Return the names of the libraries to which a Linux binary links directly."""
    headers = subprocess.run(["objdump", "-p", file], capture_output=True, errors="replace", check=False)
    return re.findall(r"^\s*NEEDED\s+(\S+)", headers.stdout, re.MULTILINE)


def without_orphans(binaries: Sequence[Entry], links_of: Callable[[str], list[str]]) -> list[Entry]:
    """On Linux, drop the desktop's own libraries, and those of Qt and the system that nothing links to."""
    by_name = {PurePath(place).name: source for place, source, _ in binaries}
    waiting = [
        (place, source)
        for place, source, kind in binaries
        if kind == "EXTENSION" or place.startswith("libpython") or _is_loaded_by_name(place)
    ]
    reached = {PurePath(place).name for place, _ in waiting}
    while waiting:
        for name in links_of(waiting.pop()[1]):
            if name in by_name and name not in reached and not _THE_DESKTOPS_OWN.match(name):
                reached.add(name)
                waiting.append((name, by_name[name]))
    return [entry for entry in binaries if PurePath(entry[0]).name in reached]


def without_dead_links(entries: Sequence[Entry], dropped: Sequence[Entry]) -> list[Entry]:
    """Drop the symbolic links to files that were dropped."""
    gone = {PurePath(place) for place, _, _ in dropped}
    return [e for e in entries if e[2] != "SYMLINK" or PurePath(e[0]).parent / e[1] not in gone]


def without_spare_links(entries: Sequence[Entry]) -> list[Entry]:
    """Drop the links to the engine's libraries, which find each other without. Many archivers break links."""
    own = ("PySide6/", "shiboken6/", "numpy.libs/", "pillow.libs/")
    return [entry for entry in entries if entry[2] != "SYMLINK" or not entry[1].startswith(own)]


def _is_loaded_by_name(place: str) -> bool:
    """Plugins and the libraries inside a package are opened at run time, so no file links to them."""
    return "/" in place and not place.startswith("PySide6/Qt/lib/")
