"""Learning the classes of a game's plug-ins, which are installed libraries and so are imported."""

from __future__ import annotations

import sys
from importlib.machinery import PathFinder
from pathlib import Path

from tickwright.analyzer.library import engine_object
from tickwright.analyzer.report import Place, Report
from tickwright.core.errors import ConfigError
from tickwright.folder.plugins import Plugins, load_plugin
from tickwright.scene_files.types import Role, find_type


class PluginClasses:
    """The plug-ins' classes. A plug-in that cannot be imported is reported once, and not at each use."""

    def __init__(self, report: Report, listed: list[tuple[str, Place]]) -> None:
        self._report = report
        self.listed = Plugins(name for name, _ in listed)
        self.working = Plugins(name for name, place in listed if self._imports(name, place))
        self._by_path = {name.replace(":", "."): cls for name, cls in self.working.classes().items()}

    def _imports(self, name: str, place: Place) -> bool:
        try:
            if self._is_beside_the_game(name.partition(".")[0]):
                raise ConfigError(
                    f"plugins names {name!r}, which is not installed. Install it, or move it to scripts/."
                )
            load_plugin(name)
        except ConfigError as error:
            self._report.add(place, "TW501", str(error), breaks=True)
        except (Exception, SystemExit) as error:
            message = f"The plug-in {name} cannot be imported: {type(error).__name__}: {error}"
            self._report.add(place, "TW501", message, breaks=True)
        else:
            return True
        return False

    def _is_beside_the_game(self, package: str) -> bool:
        """Under `python -m`, the working directory can be imported from, and its code must not run."""
        folder = self._report.folder
        is_searched = any(Path(entry).resolve() == folder for entry in sys.path)
        return is_searched and PathFinder.find_spec(package, [str(folder)]) is not None

    def named(self, reference: str, role: Role, place: Place, code: str) -> type | None:
        """Check a file's reference to a listed plug-in, and return the class if there is one."""
        try:
            if self.working.allows(reference):
                return find_type(reference, None, role, self.working).cls
        except ConfigError as error:
            self._report.add(place, code, f"{reference!r}: {error}", breaks=True)
        return None

    def at(self, path: str) -> type | None:
        """Return the class of the engine or of a plug-in that a path in code leads to, or is an object of."""
        found = self._by_path.get(path.removesuffix("()")) or engine_object(path)
        return found if isinstance(found, type) else None
