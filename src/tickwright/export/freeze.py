"""Runs PyInstaller, in a process of its own."""

import importlib.util
import json
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

import msgspec

from tickwright.core.errors import TickwrightError
from tickwright.export.home import mask_home
from tickwright.export.imports import Import
from tickwright.export.layout import LIBRARIES
from tickwright.export.processes import run_helper
from tickwright.export.recipe import ENTRY, Recipe

RECIPE = "recipe.json"
SOURCES = "sources.json"
SCRIPT = "start.py"
GAME_IMPORTS = "tickwright_game_imports"
"""A module that is never run. It makes the game's imports, for PyInstaller to follow."""
PROGRAM = "program"
BUILD = "build"

_SPEC = """\
from pathlib import Path
from tickwright.export.spec import assemble
assemble(Path(SPECPATH))
"""
_LOG_LINES = 15


def require_tools() -> None:
    """Raise `TickwrightError`, with what to install, unless PyInstaller can run."""
    if importlib.util.find_spec("PyInstaller") is None:
        raise TickwrightError(
            "Exporting needs PyInstaller, which Tickwright's 'export' extra brings. "
            "Install it beside Tickwright: pip install pyinstaller"
        )
    if sys.platform == "linux" and not (shutil.which("objdump") and shutil.which("objcopy")):
        raise TickwrightError(
            "Exporting needs objdump and objcopy (on Debian and Ubuntu: sudo apt install binutils)."
        )


def freeze(recipe: Recipe, imports: Sequence[Import], work: Path) -> tuple[Path, list[Path]]:
    """Build the player below `work`. Return its folder, and the source of each file that is in it."""
    (work / RECIPE).write_bytes(msgspec.json.encode(recipe))
    (work / SCRIPT).write_text(f"from {ENTRY} import main\n\nmain()\n", "utf-8")
    statements = dict.fromkeys(wanted.statement for wanted in imports)
    (work / f"{GAME_IMPORTS}.py").write_text("\n".join(statements) + "\n", "utf-8")
    (work / "game.spec").write_text(_SPEC, "utf-8")
    options = ["--noconfirm", "--log-level=WARN", "--distpath=dist", "--workpath=steps"]
    command = [sys.executable, "-P", "-m", "PyInstaller", *options, "game.spec"]
    status, log = run_helper(
        command, work, {"PYINSTALLER_CONFIG_DIR": str(work / "cache"), "TMPDIR": str(work)}
    )
    if status:
        said = "\n".join(f"  {line}" for line in log.splitlines()[-_LOG_LINES:])
        raise TickwrightError(f"PyInstaller failed with status {status}. Its last words:\n{said}")
    mask_home(work / "dist" / BUILD / LIBRARIES)
    return work / "dist" / BUILD, list(map(Path, json.loads((work / SOURCES).read_text("utf-8"))))
