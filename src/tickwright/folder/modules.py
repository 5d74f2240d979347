"""Imports a game folder's `scripts/` and `ui/` by bare names, for several folders in one process.

Python has one table of modules, and two games may each have a `main`. So each folder keeps its own modules,
and those of the active folder are the ones in `sys.modules`.
"""

from __future__ import annotations

import importlib
import linecache
import sys
import threading
from collections.abc import Callable, Sequence
from importlib.abc import Loader, MetaPathFinder
from importlib.machinery import ModuleSpec, PathFinder, SourceFileLoader
from importlib.util import spec_from_file_location
from pathlib import Path
from types import CodeType, ModuleType
from typing import ClassVar

from tickwright.core.errors import ConfigError
from tickwright.files.mistakes import Mistake
from tickwright.files.revisions import revised

ROOTS = ("scripts", "ui")

_ENGINE_NEEDS = frozenset(
    {"tickwright", "numpy", "PIL", "PySide6", "cffi", "cloudpickle", "miniaudio", "msgspec", "platformdirs"}
    | {"pyjson5", "pymunk", "rich", "sdl2", "typer", "watchfiles", "wgpu", "zstandard"}
)
_lock = threading.RLock()


def hidden_by(name: str) -> str:
    """Say what a game's module of this name would hide, or return ""."""
    if name in _ENGINE_NEEDS:
        return "a package that the engine uses"
    return "a standard module" if name in sys.stdlib_module_names else ""


def _locate(parent: Path, name: str) -> Path | None:
    """Return the source file of a module in a directory, or the directory of a package without one."""
    for file in (parent / name / "__init__.py", parent / f"{name}.py"):
        if file.is_file():
            return file
    return parent / name if (parent / name).is_dir() and any((parent / name).rglob("*.py")) else None


def _contents(file: Path) -> bytes | None:
    try:
        return file.read_bytes()
    except OSError:
        return None


def _place_of(module: object) -> Path | None:
    attributes = getattr(module, "__dict__", {})
    place = attributes.get("__file__") or next(iter(attributes.get("__path__") or ()), None)
    return Path(place) if isinstance(place, str) else None


def split_reference(reference: str, is_own: Callable[[str], bool]) -> tuple[str, str]:
    """Return the two halves of "module:name", or raise `ConfigError` that says how to write it."""
    module, _, name = (part.strip() for part in reference.partition(":"))
    bare = module.removesuffix(".py").replace("/", ".")
    if not is_own(bare) and bare.partition(".")[0] in ROOTS:
        bare = bare.partition(".")[2]
    if not name or not all(bare.split(".")):
        raise ConfigError('write the module and a name in it, such as "main:build".')
    if bare != module:
        raise ConfigError(f'modules go without their folder and ".py". Write "{bare}:{name}".')
    return module, name


class GameModules:
    """The modules of one game folder, shared by all games that are loaded from it.

    They are kept after the last game closes, so that a test that has imported them still has the game's
    classes in its next run. If a source file has changed by then, all are imported afresh.
    """

    _by_folder: ClassVar[dict[Path, GameModules]] = {}
    _in_use: ClassVar[list[GameModules]] = []
    _active: ClassVar[GameModules | None] = None
    _resting: ClassVar[GameModules | None] = None

    def __init__(self, folder: Path) -> None:
        self.folder = folder
        self.names: dict[str, Path] = {}
        """The top-level modules that the folder offers, and the root that holds each."""
        self.sources: dict[Path, bytes | None] = {}
        """Each file that has been imported, and what it held then."""
        self._modules: dict[str, ModuleType] = {}
        self._outside: dict[str, ModuleType] = {}  # what `sys.modules` held under our names before

    @classmethod
    def open(cls, folder: Path) -> GameModules:
        """Return a resolved folder's modules, made active. Each `open` needs a `close`."""
        with _lock:
            modules = cls._by_folder.get(folder) or cls(folder)
            first = modules not in cls._in_use
            modules.scan()
            cls._by_folder[folder] = modules
            cls._in_use.append(modules)
            modules.activate()
            if first and modules.has_changed():
                modules.forget()
            return modules

    @classmethod
    def of(cls, folder: Path) -> GameModules | None:
        """Return the modules of a resolved folder that has been opened."""
        return cls._by_folder.get(folder)

    def close(self) -> None:
        """Give the names back, to another open folder or to whatever had them before."""
        with _lock:
            self._in_use.remove(self)
            if GameModules._active is self and self not in self._in_use:
                self._deactivate()
                GameModules._resting = self
                if self._in_use:
                    self._in_use[-1].activate()

    def scan(self) -> None:
        """List the folder's modules again. Raises `ConfigError` for a name that cannot be used."""
        names: dict[str, Path] = {}
        for root in (self.folder / name for name in ROOTS):
            try:
                stems = sorted({entry.name.removesuffix(".py") for entry in root.iterdir()})
            except (FileNotFoundError, NotADirectoryError):
                continue
            except OSError as error:
                raise Mistake(str(root), "", f": cannot be read: {error.strerror}").error() from None
            for name in stems:
                if "." in name or name.startswith("__") or not (place := _locate(root, name)):
                    continue
                if owner := hidden_by(name):
                    cause = (
                        f": {name!r} is the name of {owner}, which this would hide. "
                        f"Rename it, for example to game_{name}{'.py' if place.parent == root else ''}."
                    )
                    raise Mistake(str(place), "", cause).error()
                if name in names:
                    cause = (
                        f" and {_locate(names[name], name)} are both the module {name!r}, as modules "
                        "are named without scripts/ and ui/. Rename one of them."
                    )
                    raise Mistake(str(place), "", cause).error()
                names[name] = root
        with _lock:
            active = GameModules._active is self and names != self.names
            if active:
                self._deactivate()
            self.names = names
            if active:
                self.activate()

    def provides(self, name: str) -> bool:
        """Tell whether a module's name, dotted or not, belongs to this folder."""
        return name.partition(".")[0] in self.names

    def activate(self) -> None:
        """Make this folder's modules the ones that `import` finds. Free when they already are."""
        if GameModules._active is self:
            return
        with _lock:
            if GameModules._active is not None:
                GameModules._active._deactivate()
            if _FINDER not in sys.meta_path:
                sys.meta_path.insert(0, _FINDER)
            self._outside = self._take_out()
            self._adopt()
            sys.modules.update(self._modules)
            GameModules._active = self

    def loaded(self, name: str) -> ModuleType | None:
        """Return one of this folder's modules if it has been imported, whichever folder is active."""
        with _lock:
            if GameModules._active is self and self.provides(name):
                return sys.modules.get(name)
            return self._modules.get(name)

    def load(self, name: str) -> ModuleType:
        """Import one of this folder's modules, making the folder active."""
        self.activate()
        return importlib.import_module(name)

    def forget(self) -> None:
        """Drop all of the folder's modules, so that the next import of each runs its file again."""
        with _lock:
            self.activate()
            self._take_out()
            for file in self.sources:
                linecache.cache.pop(str(file), None)
            self._outside = {name: m for name, m in self._outside.items() if not self._holds(name, m)}
            self._modules.clear()
            self.sources.clear()

    def has_changed(self) -> bool:
        """Tell whether a file that has been imported differs from what it was then."""
        return any(_contents(file) != text for file, text in self.sources.items())

    def _take_out(self) -> dict[str, ModuleType]:
        return {name: sys.modules.pop(name) for name in list(sys.modules) if self.provides(name)}

    def _deactivate(self) -> None:
        self._modules.update(self._take_out())
        sys.modules.update(self._outside)
        self._outside = {}
        GameModules._active = None

    def _holds(self, name: str, module: ModuleType) -> bool:
        if self._modules.get(name) is module:
            return True
        place = _place_of(module)
        return place is not None and any(
            place.resolve().is_relative_to((self.folder / root).resolve()) for root in ROOTS
        )

    def _adopt(self) -> None:
        """Take over those of the folder's files that a test has already imported by itself."""
        found = {name: module for name, module in self._outside.items() if self._holds(name, module)}
        if any(self._modules.get(name, module) is not module for name, module in found.items()):
            self._modules.clear()
            self.sources.clear()
        for name, module in found.items():
            place = _place_of(module)
            if name not in self._modules and place is not None:
                self.sources.setdefault(place, _contents(place))
            self._modules[name] = module

    def _find(self, name: str, reloading: bool) -> ModuleSpec | None:
        *packages, last = name.split(".")
        place = _locate(self.names[name.partition(".")[0]].joinpath(*packages), last)
        if place is None:
            return None
        kept = self._modules.get(name)
        if kept is not None and not reloading and self.sources.get(place) == _contents(place):
            return ModuleSpec(name, _Kept(kept))
        if place.is_dir():
            spec = ModuleSpec(name, None, is_package=True)
            spec.submodule_search_locations = [str(place)]
            return spec
        return spec_from_file_location(name, place, loader=_Source(name, place, self))


class _Source(SourceFileLoader):
    """Compiles the file every time: a .pyc is judged by size and whole seconds, and misses quick edits."""

    def __init__(self, name: str, file: Path, owner: GameModules) -> None:
        super().__init__(name, str(file))
        self._sources = owner.sources

    def get_code(self, fullname: str) -> CodeType:
        source = self._sources[Path(self.path)] = revised(self.path, self.get_data(self.path))
        return compile(source, self.path, "exec", dont_inherit=True)


class _Kept(Loader):
    """Answers an import with a module that already exists."""

    def __init__(self, module: ModuleType) -> None:
        self._module = module

    def exec_module(self, module: ModuleType) -> None:
        sys.modules[module.__name__] = self._module


class _Finder(MetaPathFinder):
    """Finds the active folder's modules. With none active, the last one's, unless the path has others."""

    def find_spec(
        self, name: str, path: Sequence[str] | None = None, target: ModuleType | None = None
    ) -> ModuleSpec | None:
        modules = GameModules._active or GameModules._resting
        if modules is None or not modules.provides(name):
            return None
        if modules is not GameModules._active:
            other = PathFinder.find_spec(name, path)
            if other and not (other.origin and Path(other.origin).resolve().is_relative_to(modules.folder)):
                return None
            if modules.has_changed() and not any(map(modules.provides, list(sys.modules))):
                modules._modules.clear()
                modules.sources.clear()
        return modules._find(name, target is not None)


_FINDER = _Finder()
