"""Which of a folder's Python files are the game, and what each import leads to."""

from __future__ import annotations

import ast
import contextlib
import os
import sys
from collections.abc import Iterator
from pathlib import Path

from tickwright.analyzer.report import Place, Report
from tickwright.analyzer.scopes import Binding, ModuleCode
from tickwright.analyzer.source import MAX_SOURCE_BYTES, read_source
from tickwright.core.errors import ConfigError
from tickwright.files.mistakes import mistake_in
from tickwright.folder.modules import ROOTS, GameModules

_NOT_THE_GAME = frozenset({"tests", "test", "tools", "build", "dist", "venv", "node_modules", "__pycache__"})
_OTHER_FOLDERS = ("pyvenv.cfg", ".tickwright-export.json")
_TESTING = ("pytest.", "unittest.", "tickwright.testing.")


def files_below(folder: Path, *suffixes: str, everywhere: bool = False) -> Iterator[Path]:
    """Yield files in order of name. Tests, tools and builds are passed over unless `everywhere`."""
    for parent, folders, names in os.walk(folder):
        folders[:] = sorted(
            name
            for name in folders
            if not name.startswith(".")
            and (everywhere or name not in _NOT_THE_GAME)
            and not any(os.path.exists(Path(parent, name, mark)) for mark in _OTHER_FOLDERS)
        )
        for name in sorted(names):
            if name.lower().endswith(suffixes) and name[0] != "." and os.path.isfile(Path(parent, name)):
                yield Path(parent, name)


def holds(file: Path, *words: bytes) -> bool:
    """Tell, without parsing it, whether all of some words are in the first megabytes of a file."""
    with contextlib.suppress(OSError), file.open("rb") as opened:
        head = opened.read(MAX_SOURCE_BYTES).replace(b"\0", b"")
        return all(word in head for word in words)
    return False


def _is_test_or_tool(name: str) -> bool:
    *packages, last = name.split(".")
    named_so = last.startswith("test_") or last.endswith("_test") or last == "conftest"
    return named_so or any(package in ("tests", "test", "tools") for package in packages)


class GameCode:
    """The modules in `scripts/` and `ui/`, or at the top of the folder for a game that calls `tw.run`.

    Tests and tools are read only if the game imports them.
    """

    def __init__(self, report: Report) -> None:
        self._report = report
        self.files: dict[str, Path] = {}
        self.modules: list[ModuleCode] = []
        """The game's code: all but tests and tools, and whatever it imports."""
        self.stores: dict[str, list[Binding]] = {}
        self._read: dict[str, ModuleCode | None] = {}
        folder = report.folder
        for root in ROOTS:
            self._add(folder / root, files_below(folder / root, ".py", everywhere=True))
        self.is_standalone = not self.files and not os.path.exists(folder / "config")
        """Whether it has no start scene of its own, since a script calls `tw.run`."""
        if self.is_standalone:
            self._add(folder, files_below(folder, ".py"))
        else:
            self._check_names()
        self._packages = {name.rsplit(".", up)[0] for name in self.files for up in range(name.count(".") + 1)}
        for name, file in self.files.items():
            if _is_test_or_tool(name) or (self.is_standalone and not self._is_entry(file)):
                continue
            module = self._parse(name)
            if module and not any(f"{each}.".startswith(_TESTING) for each in module.imports):
                self.load(name)

    @property
    def has_unreadable_code(self) -> bool:
        return any(module is None for name, module in self._read.items() if name in self.files)

    def has(self, name: str) -> bool:
        """Tell whether a module or package is the game's own."""
        return name in self._packages

    def load(self, name: str) -> ModuleCode | None:
        """Return a module, which from now on is game code with all that it imports. None if unreadable."""
        pending = [name]
        while pending:
            module = self._parse(pending.pop())
            if module is not None and module not in self.modules:
                self.modules.append(module)
                for attribute, stores in module.stores.items():
                    self.stores.setdefault(attribute, []).extend(stores)
                for node in module.parents:
                    if isinstance(node, ast.Import | ast.ImportFrom):
                        pending += self.imported_by(node, module)
        return self._parse(name)

    def origin(self, node: ast.ImportFrom, module: ModuleCode) -> str:
        """Return the full name of the module that a `from` import reads."""
        if not node.level:
            return node.module or ""
        parts = module.name.split(".") + (["__init__"] if module.source.file.stem == "__init__" else [])
        return ".".join(filter(None, [*parts[: -node.level], node.module]))

    def imported_by(self, node: ast.Import | ast.ImportFrom, module: ModuleCode) -> list[str]:
        """Return the game's modules that an import statement runs."""
        prefix = f"{self.origin(node, module)}." if isinstance(node, ast.ImportFrom) else ""
        paths = [(prefix + alias.name).split(".") for alias in node.names]
        names = (".".join(path[: at + 1]) for path in paths for at in range(len(path)))
        return [name for name in names if name in self.files]

    def _add(self, root: Path, files: Iterator[Path]) -> None:
        for file in files:
            parts = [part for part in file.relative_to(root).with_suffix("").parts if part != "__init__"]
            if parts and parts[0] not in sys.stdlib_module_names and parts[0] != "tickwright":
                self.files.setdefault(".".join(parts), file)

    def _is_entry(self, file: Path) -> bool:
        return file.parent == self._report.folder and holds(file, b"tickwright")

    def _parse(self, name: str) -> ModuleCode | None:
        if name not in self._read:
            source = read_source(self.files[name], self._report) if name in self.files else None
            self._read[name] = ModuleCode(name, source) if source else None
        return self._read[name]

    def _check_names(self) -> None:
        try:
            GameModules(self._report.folder).scan()
        except ConfigError as error:
            mistake = mistake_in(error)
            self._report.add(Place(Path(mistake.file)), "TW001", mistake.cause)
