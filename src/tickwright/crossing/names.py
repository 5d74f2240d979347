"""Classes and functions by module and name, and which of them a name may lead to."""

import importlib
import importlib.util
import sys
from pathlib import Path
from types import ModuleType

from tickwright.core.errors import TickwrightError
from tickwright.core.faults import is_game_code, name_of


class NotDataError(TickwrightError, TypeError):
    """A value cannot be sent to another process or recorded. Says which part, and why."""


class DataError(TickwrightError, ValueError):
    """Bytes are damaged, too large, or name something that they may not."""


class Names:
    """Turns classes and functions into "module:name" and back.

    `Names(folder)` is for bytes from a stranger: a name leads only into the game's own modules, or into
    engine modules that are loaded already, and nothing else is ever imported. `Names(trusted=True)` is
    for the two processes of one game, and leads wherever both can import.
    """

    def __init__(self, folder: Path | None = None, *, trusted: bool = False) -> None:
        self._folder = folder.resolve() if folder else None
        self._trusted = trusted
        self._verdicts: dict[str, bool] = {}

    def name(self, thing: object) -> str:
        """Return the name under which `find` gives `thing` back, or raise `NotDataError`."""
        module_name = getattr(thing, "__module__", None) or ""
        path = getattr(thing, "__qualname__", "")
        module = sys.modules.get(module_name)
        if module is None or _look_up(module, path) is not thing:
            raise NotDataError(f"{name_of(thing)} is not defined at the top level of a module")
        if self._trusted and module_name == "__main__":
            raise NotDataError(
                f"{path} is defined in the main script, which the other process does not run; "
                "move it into a module"
            )
        if not self._allows(module_name, vars(module).get("__file__")):
            raise NotDataError(f"{module_name}.{path} is neither the game's own nor the engine's")
        return f"{module_name}:{path}"

    def find(self, name: str) -> object:
        """Return what a name stands for, or raise `DataError`."""
        module_name, _, path = name.partition(":")
        if not all(part.isidentifier() for part in (*module_name.split("."), *path.split("."))):
            raise DataError(f"{name[:80]!r} is not the name of a class or a function")
        thing = _look_up(self._module(module_name), path)
        if thing is None:
            raise DataError(f"the module {module_name!r} has no {path!r}")
        if not self._trusted and getattr(thing, "__module__", None) != module_name:
            raise DataError(f"{name!r} is not defined in that module, only imported by it")
        return thing

    def _module(self, name: str) -> ModuleType:
        module = sys.modules.get(name)
        if module is not None:
            allowed = self._allows(name, getattr(module, "__file__", None))
        else:
            allowed = self._trusted or self._is_own_package(name.partition(".")[0])
        if not allowed:
            raise DataError(f"the module {name!r} is not one of the game's own")
        try:
            return importlib.import_module(name)
        except Exception as error:
            raise DataError(f"the module {name!r} cannot be imported: {error}") from error

    def _is_own_package(self, name: str) -> bool:
        """Tell where a top-level name would be imported from, without importing it."""
        try:
            spec = importlib.util.find_spec(name)
        except (ImportError, ValueError):
            return False
        if spec is None or name == "tickwright":
            return False
        places = [spec.origin] if spec.has_location else list(spec.submodule_search_locations or ())
        return bool(places) and all(self._is_own_file(place) for place in places)

    def _allows(self, module_name: str, file: str | None) -> bool:
        return self._trusted or module_name.startswith("tickwright.") or self._is_own_file(file)

    def _is_own_file(self, file: str | None) -> bool:
        if file is None or self._folder is None:
            return False
        if file not in self._verdicts:
            self._verdicts[file] = is_game_code(file) and Path(file).resolve().is_relative_to(self._folder)
        return self._verdicts[file]


def _look_up(module: ModuleType, path: str) -> object:
    """Follow a dotted path through classes only, running no `__getattr__` and no descriptor."""
    first, *rest = path.split(".")
    thing = vars(module).get(first)
    for part in rest:
        thing = vars(thing).get(part) if isinstance(thing, type) else None
    return thing
