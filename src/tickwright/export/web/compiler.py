"""The Python of an export's trial, which `trial.js` runs on Pyodide before the engine is imported."""

import functools
import importlib
import importlib.util
import json
import marshal
import re
import sys
import zipfile
from pathlib import Path

_STANDARD_LIBRARY = "/lib/python314.zip/"
_LEAN = re.compile(r"\.zip/(?!_pyodide/|pyodide/)|/site-packages/tickwright/")
"""Modules that need no docstrings or assertions, which are a quarter of their size. NumPy reads its own."""
_UNCHECKED = (1).to_bytes(4, "little") + bytes(8)
"""The rest of a .pyc file's header, for one that is never compared with its source."""


def failed_imports(wanted: str) -> list[str]:
    """Import modules, given as JSON of their names and places. Return a line for each that cannot be."""
    failures = []
    for name, place in json.loads(wanted):
        try:
            importlib.import_module(name)
        except Exception as error:
            cause = f"{type(error).__name__}: {str(error).partition(chr(10))[0]}"
            failures.append(f"{place}: {name} cannot be imported in a browser ({cause}).")
    return failures


def loaded_sources() -> list[str]:
    """Return the source file of each module that has been imported, but for the game's own."""
    files = (
        vars(module).get("__file__") for module in list(sys.modules.values()) if hasattr(module, "__dict__")
    )
    sources = {
        file.removesuffix("c") for file in files if isinstance(file, str) and file.endswith((".py", ".pyc"))
    }
    return sorted(file for file in sources if file.startswith("/lib/"))


def compile_file(path: str) -> bytes:
    """Return the .pyc file of a source file, and put it in that file's place unless it is in the zip file."""
    if path.startswith(_STANDARD_LIBRARY):
        source = _standard_library().read(path.removeprefix(_STANDARD_LIBRARY))
    else:
        source = Path(path).read_bytes()
    code = compile(source, path, "exec", dont_inherit=True, optimize=2 if _LEAN.search(path) else 0)
    bytecode = importlib.util.MAGIC_NUMBER + _UNCHECKED + marshal.dumps(code)
    if not path.startswith(_STANDARD_LIBRARY):
        Path(path).rename(f"{path}c").write_bytes(bytecode)
    return bytecode


@functools.cache
def _standard_library() -> zipfile.ZipFile:
    return zipfile.ZipFile(_STANDARD_LIBRARY.rstrip("/"))
