"""What lies where in a stand-alone build."""

import re
import unicodedata
from pathlib import Path

ENGINE = Path(__file__).parent.parent
AUTHORS_TOOLS = ("editor", "analyzer", "demo", "reload")
"""The parts of the engine that only a game's author uses."""
AUTHORS_LIBRARIES = frozenset({"babel", "packaging", "pathspec", "rich", "watchfiles"})
"""What the engine requires only for those."""

GAME = "_game"
"""The game folder. It is apart from the libraries, so that errors can tell whose code a file is."""
LIBRARIES = "_internal"
LICENSES = "licenses"
MANIFEST = ".tickwright-export.json"
"""Lists the files that the export wrote, which are the only ones that the next export may remove."""

_MAX_NAME = 50
_TAKEN = re.compile(rf"{LICENSES}|con|prn|aux|nul|(com|lpt)\d")


def program_name(title: str) -> str:
    """Return the file name of a game's program: "Night Run!" gives "night-run"."""
    words = re.findall(r"[^\W_]+", unicodedata.normalize("NFC", title).lower())
    name = "-".join(words)[:_MAX_NAME].rstrip("-") or "game"
    return name + ("-game" if _TAKEN.fullmatch(name) else "")
