"""What a game's code does that no browser can, found without running it."""

import ast
from collections.abc import Iterator, Sequence
from pathlib import Path, PurePosixPath

from tickwright.folder.game_folder import SETTINGS_FILE, read_settings
from tickwright.folder.modules import ROOTS

GUARD = 'Code under an `if` that tests sys.platform for "emscripten" is not checked.'

_USE_GUI = "Build the menus with tickwright.gui, whose widgets work everywhere."
_SLICES = "Do the work in a routine, a slice in each frame, or with tw.in_thread, which runs it on the spot."
_QT = f"needs Qt, which no browser has. {_USE_GUI}"
_PROCESSES = f"needs another process, which a browser cannot start. {_SLICES}"
_THREADS = f"needs a thread, which a browser cannot start. {_SLICES}"
_SOCKETS = "needs a socket, which a browser cannot open. Await pyodide.http.pyfetch through tw.in_asyncio."
_IMPOSSIBLE = {
    "tickwright.in_process": _PROCESSES,
    "multiprocessing": _PROCESSES,
    "concurrent.futures.ProcessPoolExecutor": _PROCESSES,
    "subprocess": "starts a program, which a browser cannot do. Leave it out there.",
    "webbrowser": "needs the page's window, which a game cannot reach. Show the address there instead.",
    **dict.fromkeys(
        ("threading.Thread", "threading.Timer", "concurrent.futures.ThreadPoolExecutor"), _THREADS
    ),
    **dict.fromkeys(("socket.socket", "socket.create_connection", "urllib.request.urlopen"), _SOCKETS),
    **dict.fromkeys(("PySide6", "shiboken6", "tickwright.ui"), _QT),
}


def find_web_obstacles(folder: Path, shipped: Sequence[PurePosixPath]) -> list[str]:
    """Return a line for each thing that cannot work, with its place and its cure."""
    overlays = read_settings(folder).overlays
    found = [f"{folder / SETTINGS_FILE}: the overlay {name!r} {_QT}" for name in overlays]
    for file, tree in _sources(folder, shipped):
        # `ui/` is for overlays. Its Qt counts only if a script imports it, which the trial shows.
        is_overlay = file.is_relative_to(folder / "ui")
        first_lines: dict[str, int] = {}
        for name, line in sorted(_names_used(tree), key=lambda use: use[1]):
            if (known := _known(name)) and not (is_overlay and is_qt(name)):
                first_lines.setdefault(known, line)
        for known, line in first_lines.items():
            found.append(f"{file}:{line}: {known.replace('tickwright.in_', 'tw.in_')} {_IMPOSSIBLE[known]}")
    return found


def is_qt(module: str) -> bool:
    return _IMPOSSIBLE.get(_known(module)) is _QT


def guarded_places(folder: Path, shipped: Sequence[PurePosixPath]) -> set[str]:
    """Return "file:line" of each line whose author has thought of browsers."""
    return {
        f"{file}:{line}"
        for file, tree in _sources(folder, shipped)
        for node in ast.walk(tree)
        if _is_guard(node)
        for line in range(node.lineno, (node.end_lineno or node.lineno) + 1)  # type: ignore[attr-defined]
    }


def _known(name: str) -> str:
    return next((each for each in _IMPOSSIBLE if f"{name}.".startswith(f"{each}.")), "")


def _sources(folder: Path, shipped: Sequence[PurePosixPath]) -> Iterator[tuple[Path, ast.AST]]:
    for path in shipped:
        if path.parts[0] in ROOTS and path.suffix == ".py":
            yield folder / path, ast.parse((folder / path).read_bytes())


def _is_guard(node: ast.AST) -> bool:
    return isinstance(node, ast.If | ast.IfExp) and "emscripten" in ast.unparse(node.test).lower()


def _names_used(tree: ast.AST) -> Iterator[tuple[str, int]]:
    """Yield the full name of each imported thing where it is used outside a guard, and the line."""
    imported: dict[str, str] = {}
    for node in ast.walk(tree):
        if isinstance(node, ast.Import):
            for alias in node.names:
                top = alias.name.partition(".")[0]
                imported[alias.asname or top] = alias.name if alias.asname else top
        elif isinstance(node, ast.ImportFrom) and not node.level:
            imported |= {alias.asname or alias.name: f"{node.module}.{alias.name}" for alias in node.names}
    pending = [tree]
    while pending:
        node = pending.pop()
        if isinstance(node, ast.Name | ast.Attribute):
            first, dot, rest = ast.unparse(node).partition(".")
            if first in imported:
                yield imported[first] + dot + rest, node.lineno
        if not _is_guard(node):
            annotations = getattr(node, "annotation", None), getattr(node, "returns", None)
            pending += [child for child in ast.iter_child_nodes(node) if child not in annotations]
