"""What lies where in a stand-alone build, and what is left out of it."""

import re
import unicodedata
from collections.abc import Iterable, Sequence
from pathlib import Path

ENGINE = Path(__file__).parent.parent
ENTRY = "tickwright.cli.standalone"
AUTHORS_TOOLS = ("editor", "analyzer", "demo", "reload")
"""The parts of the engine that only a game's author uses."""
AUTHORS_LIBRARIES = frozenset({"babel", "packaging", "pathspec", "pydantic", "rich", "watchfiles"})
"""What the engine requires only for those, and for the command line of its tools."""
QT_OF_THE_ENGINE = frozenset({"QtCore", "QtGui", "QtWidgets", "QtOpenGLWidgets"})
OPENGL_STAND_IN = b'"""QtOpenGLWidgets imports this module, but takes nothing from it."""\n'
"""What is shipped as PySide6.QtOpenGL, which packs to 2 MB, unless the game or its libraries use that."""

GAME = "_game"
"""The game folder. It is apart from the libraries, so that errors can tell whose code a file is."""
LIBRARIES = "_internal"
LICENSES = "licenses"
MANIFEST = ".tickwright-export.json"
"""Lists the files that the export wrote, which are the only ones that the next export may remove."""

_MAX_NAME = 50
_TAKEN = re.compile(rf"{LICENSES}|con|prn|aux|nul|(com|lpt)\d")

_UNUSED = re.compile(
    r"""
      PySide6/(Qt/)?translations/
    | PySide6/(Qt/)?plugins/(
          egldeviceintegrations/ | generic/ | wayland-graphics-integration-server/
        | platforms/(?!(lib)?q(xcb|wayland|offscreen|windows|cocoa))
        | platformthemes/libqgtk
        | platforminputcontexts/.*virtualkeyboard
        | imageformats/(lib)?q(pdf|tiff|tga|wbmp|icns)
      )
    | sdl2dll/dll/(?!(lib)?SDL2[-.])
    | PySide6/(Qt/)?plugins/(designer/ | wayland-shell-integration/(?!libxdg))
    | PIL/_(avif|imagingcms|imagingft|imagingtk)
    | uniseg/docs/ | budoux/models/(?!th)
    | [^/]+\.dist-info/(?!METADATA$|entry_points\.txt$)
    """,
    re.VERBOSE,
)


def whole_packages(imported: Iterable[str], has_libraries: bool) -> list[str]:
    """Return the engine's libraries that are not trimmed, as the game or its libraries use them too."""
    packages = {"sdl2dll" if name == "sdl2" else name for name in imported} | (
        {"PIL"} if has_libraries else set()
    )
    return sorted(packages & {"sdl2dll", "PIL", "budoux"})


def is_unused(place: str, kept_packages: Sequence[str] = ()) -> bool:
    """Tell whether a library's file serves no game, as Qt's translations and plugins for other machines."""
    return place.partition("/")[0] not in kept_packages and bool(_UNUSED.match(place))


def program_name(title: str) -> str:
    """Return the file name of a game's program: "Night Run!" gives "night-run"."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", title).lower())
    name = "-".join(words)[:_MAX_NAME].rstrip("-") or "game"
    return name + ("-game" if _TAKEN.fullmatch(name) else "")
