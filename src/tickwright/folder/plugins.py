"""The installed packages whose classes a game's files may name."""

from __future__ import annotations

import importlib
import importlib.util
import sys
from collections.abc import Iterable
from types import ModuleType

from tickwright.core.errors import ConfigError, suggest


class Plugins:
    """What one `game.json` allows. No other package is ever imported on a file's word."""

    def __init__(self, names: Iterable[str] = ()) -> None:
        self.names = tuple(dict.fromkeys(names))

    def allows(self, reference: str) -> bool:
        """Tell whether "package:Class" names one of the packages."""
        package, colon, _ = reference.partition(":")
        return bool(colon) and package.strip() in self.names

    def find(self, reference: str) -> type:
        """Return the class for a reference that it allows, or raise `ConfigError`."""
        package, _, name = (part.strip() for part in reference.partition(":"))
        classes = load_plugin(package)
        if name not in classes:
            hint = suggest(name[:60], classes)
            raise ConfigError(f"the plug-in {package} has no class {name[:60]!r}.{hint}")
        return classes[name]

    def classes(self) -> dict[str, type]:
        """Import every package, and return their classes by reference."""
        return {f"{each}:{name}": cls for each in self.names for name, cls in load_plugin(each).items()}

    def name_of(self, cls: type) -> str | None:
        """Return the reference to a class, if one of the packages offers it."""
        homes = (each for each in self.names if getattr(sys.modules.get(each), cls.__name__, None) is cls)
        return next((f"{home}:{cls.__name__}" for home in homes), None)

    def advice(self, reference: str) -> str:
        """Return a sentence for a reference that led nowhere, if it looks like a plug-in's class."""
        module, _, name = (part.strip() for part in reference.partition(":"))
        package = module.partition(".")[0]
        if not name[:1].isupper():
            return ""
        if package in self.names and package != module:
            return f' A plug-in\'s classes are written "{package}:Class".'
        if package not in self.names and package.isidentifier() and not why_unusable(package):
            return f' To use the installed package, add "plugins": ["{package}"] to config/game.json.'
        return ""


def why_unusable(name: str) -> str:
    """Say why a package cannot be a plug-in, or return "". Nothing is imported."""
    top = name.partition(".")[0]
    if top in sys.stdlib_module_names or top in ("tickwright", "__main__"):
        return f"plugins names {name!r}, which is part of Python or of the engine, and no plug-in."
    if top not in sys.modules and importlib.util.find_spec(top) is None:
        return f"plugins names {name!r}, which is not installed. Install it beside Tickwright, with pip."
    return ""


def load_plugin(name: str) -> dict[str, type]:
    """Import a package and return the classes that it offers. What it raises passes through."""
    if problem := why_unusable(name):
        raise ConfigError(problem)
    return offered_by(importlib.import_module(name))


def offered_by(package: ModuleType) -> dict[str, type]:
    """Return the classes that a package exports and defines. Those that it merely imports are left out."""
    names = getattr(package, "__all__", None) or [name for name in vars(package) if name[0] != "_"]
    found = {name: getattr(package, name, None) for name in names}
    return {
        name: cls
        for name, cls in found.items()
        if isinstance(cls, type) and f"{cls.__module__}.".startswith(f"{package.__name__}.")
    }
