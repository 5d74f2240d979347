"""Trying a game on the Python that will ship, which also compiles the modules that it uses.

Compiling them in the player's browser would take longer than all the rest of starting, and only that Python
can write its own bytecode. Deno runs it, with no network and no files but those of the trial.
"""

import json
import subprocess
from collections.abc import Sequence
from contextlib import suppress
from pathlib import Path
from typing import Any, NamedTuple

from tickwright.core.errors import TickwrightError
from tickwright.export.imports import Import
from tickwright.export.processes import run_helper
from tickwright.export.web import parts
from tickwright.export.web.packs import Files, fingerprint, pack, write_folder
from tickwright.export.web.runtime import ENGINE_FOLDER, Runtime
from tickwright.files.atomic import write_atomically

SECONDS = 600


class Outcome(NamedTuple):
    errors: list[str]
    """What the game logged while it loaded and ran its first frame."""
    failed_imports: list[str]
    bytecode: Files
    """By the path of its source."""


def try_on_pyodide(
    runtime: Runtime, game: Files, manifest: dict[str, Any], imports: Sequence[Import], work: Path
) -> Outcome:
    """`work` is a new folder. Bytecode is kept in the cache, which makes the next trial quick."""
    sources = {path: content for path, content in runtime.modules.items() if path.endswith(".py")}
    scripts = {name: Path(__file__).with_name(name).read_bytes() for name in ("trial.js", "compiler.py")}
    cache = parts.own_cache() / f"bytecode-{parts.PYODIDE_VERSION}-{fingerprint(*scripts.values())}"
    places = {path: cache / fingerprint(path.encode(), source, length=32) for path, source in sources.items()}
    bytecode = {path: place.read_bytes() for path, place in places.items() if place.is_file()}
    request = {
        "manifest": manifest,
        "imports": [(wanted.module, wanted.place) for wanted in imports],
        "uncompiled": [path for path in sources if path not in bytecode],
        "alsoCompile": [path for path in sources if path.startswith(ENGINE_FOLDER)],
    }
    python, libraries = runtime.files_with(bytecode)
    write_folder(
        scripts | runtime.scripts | {f"pyodide/{name}": content for name, content in python.items()}, work
    )
    (work / "files.pack").write_bytes(pack(libraries | game))
    (work / "request.json").write_text(json.dumps(request))

    answer = _run(work)
    for number, path in enumerate(answer["compiled"]):
        bytecode[path] = (work / f"{number}.pyc").read_bytes()
        with suppress(OSError):  # then the next export compiles it again
            write_atomically(places[path], bytecode[path])
    used = {path: bytecode[path] for path in answer["used"] if path in bytecode}
    return Outcome(answer["errors"], answer["failedImports"], used)


def _run(work: Path) -> Any:
    alone = ["--no-config", "--no-lock", "--no-remote", "--no-npm", "--no-prompt"]
    command = [str(parts.deno()), "run", *alone, "--allow-read=.", "--allow-write=.", "trial.js"]
    settings = {"DENO_DIR": str(work / ".deno"), "DENO_NO_UPDATE_CHECK": "1", "NO_COLOR": "1"}
    try:
        status, log = run_helper(command, work, settings, SECONDS)
    except subprocess.TimeoutExpired:
        raise TickwrightError(
            f"On a browser's Python, the first frame had not ended after {SECONDS} s."
        ) from None
    if status:
        raise TickwrightError(f"{log[-3000:]}\nNothing was exported, as the browser's Python failed.")
    return json.loads((work / "answer.json").read_bytes())
