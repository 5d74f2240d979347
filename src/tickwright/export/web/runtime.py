"""All that a web export has besides the game: Pyodide, the libraries, the engine and its scripts."""

import re
import sys
from dataclasses import dataclass
from pathlib import PurePosixPath

from tickwright.export.layout import AUTHORS_TOOLS, ENGINE
from tickwright.export.web.packs import Files, read_folder, unzipped, zipped

SITE = "/lib/python3.14/site-packages/"
ENGINE_FOLDER = f"{SITE}tickwright/"
STANDARD_LIBRARY = "/lib/python314.zip/"
BROWSER = ENGINE / "browser"

_ENGINE_LEFT_OUT = (
    *(f"{folder}/" for folder in (*AUTHORS_TOOLS, "cli", "devices", "export", "ui", "window")),
    *("renderers/cpu/", "browser/page/", "browser/stand_ins/", "browser/worker/", "__main__.py"),
)
_SELDOM_USED = (
    "_pyrepl wsgiref xmlrpc pdb bdb doctest pydoc pickletools mailbox imaplib smtplib ftplib poplib optparse "
    "unittest multiprocessing tarfile cProfile profile pstats trace modulefinder plistlib"
).split()
"""Standard modules that ship only with a game that names them, or that has libraries of its own."""
_FOR_BUILDING = {".pyi", ".pxd", ".pyx", ".h", ".c", ".cpp", ".a", ".pc", ".typed"}


@dataclass
class Runtime:
    """`modules` has Python's files by their paths in Pyodide, and `scripts` the player's JavaScript."""

    modules: Files
    scripts: Files
    wasm: bytes

    def files_with(self, bytecode: Files) -> tuple[Files, Files]:
        """Return Pyodide's own files and the libraries', with bytecode in place of its sources."""
        files = {path: content for path, content in self.modules.items() if path not in bytecode}
        files |= {f"{path}c": content for path, content in bytecode.items()}
        standard = {
            path.removeprefix(STANDARD_LIBRARY): files.pop(path)
            for path in list(files)
            if path.startswith(STANDARD_LIBRARY)
        }
        return {"pyodide.asm.wasm": self.wasm, "python_stdlib.zip": zipped(standard)}, files


def assemble(pyodide: Files, libraries: Files, imported: set[str]) -> Runtime:
    """Join Pyodide's package and the libraries' files to the engine's. The game imports those packages."""
    is_plain = imported <= {*sys.stdlib_module_names, "tickwright", "numpy"} - {*_SELDOM_USED}
    modules = {
        STANDARD_LIBRARY + path: content
        for path, content in unzipped(pyodide["python_stdlib.zip"]).items()
        if not (is_plain and re.split(r"[./]", path)[0] in _SELDOM_USED)
    }
    modules |= {SITE + path: content for path, content in libraries.items() if _is_for_running(path)}
    for path, content in read_folder(ENGINE, leave_out=_ENGINE_LEFT_OUT).items():
        modules[ENGINE_FOLDER + path] = content
    for path in ("window/__init__.py", "window/run.py"):  # `tickwright` itself imports `tw.run`
        modules[ENGINE_FOLDER + path] = (ENGINE / path).read_bytes()
    scripts = read_folder(BROWSER / "page", "page/", leave_out=("index.html",))
    scripts |= read_folder(BROWSER / "worker", "worker/")
    # Some servers do not know that .mjs is JavaScript.
    scripts |= {f"pyodide/{name}.js": pyodide[f"{name}.mjs"] for name in ("pyodide", "pyodide.asm")}
    return Runtime(modules, scripts, pyodide["pyodide.asm.wasm"])


def _is_for_running(name: str) -> bool:
    path = PurePosixPath(name)
    if path.parts[0].endswith(".dist-info"):
        return path.name in ("METADATA", "entry_points.txt")
    return path.suffix not in _FOR_BUILDING
