"""Runs PyInstaller, in a process of its own."""

import importlib.util
import json
import shutil
import sys
from collections.abc import Sequence
from pathlib import Path

import msgspec

from tickwright.core.child import CHILD_FLAG
from tickwright.core.errors import TickwrightError
from tickwright.export.frozen.recipe import Recipe, make_recipe
from tickwright.export.frozen.shrink import shrink
from tickwright.export.home import mask_home
from tickwright.export.imports import Import
from tickwright.export.layout import ENTRY, GAME, LIBRARIES, LICENSES, program_name
from tickwright.export.licenses import find_parts, write_licenses
from tickwright.export.processes import NOT_AS_BUILT, TRIAL, run_helper, try_game
from tickwright.export.targets import Order

RECIPE = "recipe.json"
SOURCES = "sources.json"
SCRIPT = "start.py"
GAME_IMPORTS = "tickwright_game_imports"
"""A module that is never run. It makes the game's imports, for PyInstaller to follow."""
PROGRAM = "program"
BUILD = "build"

_SPEC = """\
from pathlib import Path
from tickwright.export.frozen.spec import assemble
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


def build_frozen(order: Order) -> Path:
    """Build the game for this system, try it, and return its program."""
    order.say("Bundling Python, the engine and the libraries, which takes a minute or so...")
    build, sources = freeze(make_recipe(order.imports, order.include), order.imports, order.work)
    program = (build / PROGRAM).rename(build / program_name(order.title))
    if sys.platform == "linux":
        shrink(build / LIBRARIES, order.copy)
    order.say("Collecting licences...")
    write_licenses(find_parts(sources), order.title, build / LICENSES)
    order.say("Trying the build...")
    shutil.copytree(order.copy, build / GAME)  # before the trial, which may write files
    try_game([str(program), CHILD_FLAG, TRIAL], order.copy, order.files.folder, NOT_AS_BUILT)
    return program


def freeze(recipe: Recipe, imports: Sequence[Import], work: Path) -> tuple[Path, list[Path]]:
    """Build the player below `work`. Return its folder, and the source of each file that is in it."""
    (work / RECIPE).write_bytes(msgspec.json.encode(recipe))
    (work / SCRIPT).write_text(f"from {ENTRY} import main\n\nmain()\n", "utf-8")
    statements = dict.fromkeys(wanted.statement for wanted in imports)
    (work / f"{GAME_IMPORTS}.py").write_text("\n".join(statements) + "\n", "utf-8")
    (work / "game.spec").write_text(_SPEC, "utf-8")
    options = ["--noconfirm", "--log-level=WARN", "--distpath=dist", "--workpath=steps"]
    command = [sys.executable, "-P", "-m", "PyInstaller", *options, "game.spec"]
    variables = {"PYINSTALLER_CONFIG_DIR": str(work / "cache"), "TMPDIR": str(work)}
    # Bundled modules have no source to point into, and the columns of their code are a sixth of it.
    status, log = run_helper(command, work, variables | {"PYTHONNODEBUGRANGES": "1"})
    if status:
        said = "\n".join(f"  {line}" for line in log.splitlines()[-_LOG_LINES:])
        raise TickwrightError(f"PyInstaller failed with status {status}. Its last words:\n{said}")
    mask_home(work / "dist" / BUILD / LIBRARIES)
    return work / "dist" / BUILD, list(map(Path, json.loads((work / SOURCES).read_text("utf-8"))))
