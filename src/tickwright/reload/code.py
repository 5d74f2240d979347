"""Reloads a game folder's changed modules: all of them, or if one fails, none."""

from __future__ import annotations

import importlib
import linecache
import sys
from pathlib import Path
from types import ModuleType

from tickwright.files.revisions import revised
from tickwright.folder.modules import GameModules
from tickwright.reload.heap import update_closures, update_registries
from tickwright.reload.outline import ModuleOutline
from tickwright.reload.rerun import Definitions, Rerun


class CodeReloader:
    """Reloads modules. It needs no game, so the window's process uses it for overlays too."""

    def __init__(self, modules: GameModules) -> None:
        self._modules = modules
        self._known: Definitions = {}
        """Also what a module no longer defines, whose objects may live until it is defined again."""
        self._outlines: dict[Path, ModuleOutline] = {}

    def changed(self) -> dict[Path, bytes]:
        """Return the imported files that differ from the code that runs. A missing file is no change."""
        found = {}
        for file in self._loaded():
            try:
                source = revised(file, file.read_bytes())
            except OSError:
                continue
            if source != self._modules.sources[file]:
                found[file] = source
        return found

    def reload(self, changed: dict[Path, bytes]) -> Rerun:
        """Run the changed modules again, and after them those that import them.

        What compiling or running them raises passes through, with all the old code back in place.
        """
        modules = self._modules
        modules.activate()
        modules.scan()
        importlib.invalidate_caches()
        loaded, sources = self._loaded(), dict(modules.sources)
        old = {file: self._outline(file, module, sources[file] or b"") for file, module in loaded.items()}
        for file in changed:
            linecache.cache.pop(str(file), None)
        new = old | {file: self._outline(file, loaded[file], source) for file, source in changed.items()}
        rerun = Rerun(self._known, modules.provides)
        try:
            for file in _in_import_order(loaded, new, changed):
                rerun.run(loaded[file], old[file], new[file])
        except BaseException:
            rerun.undo()
            for file, module in self._loaded().items():
                if file not in loaded:
                    _unload(module.__name__)
            modules.sources.clear()
            modules.sources.update(sources)
            raise
        modules.sources.update(changed)
        self._known = rerun.known
        update_closures(rerun)
        update_registries(rerun, self._loaded().values())
        return rerun

    def _loaded(self) -> dict[Path, ModuleType]:
        self._modules.activate()
        own = [module for name, module in list(sys.modules.items()) if self._modules.provides(name)]
        files = {Path(file): module for module in own if (file := getattr(module, "__file__", None))}
        return {file: files[file] for file in list(self._modules.sources) if file in files}

    def _outline(self, file: Path, module: ModuleType, source: bytes) -> ModuleOutline:
        if file not in self._outlines or self._outlines[file].source != source:
            self._outlines[file] = ModuleOutline(source, str(file), module.__package__ or "")
        return self._outlines[file]


def _unload(name: str) -> None:
    del sys.modules[name]
    package, _, last = name.rpartition(".")
    if package in sys.modules:
        vars(sys.modules[package]).pop(last, None)


def _in_import_order(
    loaded: dict[Path, ModuleType], outlines: dict[Path, ModuleOutline], changed: dict[Path, bytes]
) -> list[Path]:
    """Return the changed files and all that import them, each after those that it imports."""
    files = {module.__name__: file for file, module in loaded.items()}
    needs = {}
    for file, module in loaded.items():
        # A package is always imported before its modules, which says nothing of who uses whom.
        names = [n for n in outlines[file].imports if n in files and n != module.__name__]
        inside = [n for n in names if module.__name__.startswith(f"{n}.")]
        taken = {n.rpartition(".")[0] for n in outlines[file].imports if n not in files}
        needs[file] = [files[n] for n in names if n not in inside or n in taken]
    due = set(changed)
    while more := [file for file in loaded if file not in due and not due.isdisjoint(needs[file])]:
        due.update(more)
    order: list[Path] = []

    def place(file: Path) -> None:
        if file in due:
            due.remove(file)
            for other in needs[file]:
                place(other)
            order.append(file)

    for file in loaded:
        place(file)
    return order
