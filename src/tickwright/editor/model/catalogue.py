"""The classes that a scene can name. Those of the game and its plug-ins are described by a child process."""

from __future__ import annotations

from collections.abc import Container
from pathlib import Path
from typing import Any, NamedTuple

from PySide6.QtCore import QObject, Signal

from tickwright.core.errors import suggest
from tickwright.editor.model.inspection_process import InspectionProcess
from tickwright.editor.model.library import Library
from tickwright.fields import compound, kinds
from tickwright.fields.frozen import Frozen, freeze
from tickwright.fields.objects import FieldInfo
from tickwright.folder.game_folder import SETTINGS_FILE
from tickwright.folder.plugins import Plugins
from tickwright.graphics import effect_fields
from tickwright.scene_files.model import ComponentData
from tickwright.scene_files.types import ROLES, Role, engine_type, engine_types
from tickwright.world.catalogue import TypeInfo

IMPORT_SECONDS = 10.0


class ImportFailure(NamedTuple):
    """A module that cannot be imported."""

    cause: str
    file: str
    line: int


def module_of(path: str, roots: Container[str] = ("scripts",)) -> str | None:
    """Return the name under which a file is imported, if it is one of the game's scripts."""
    root, *parts = path.removesuffix(".py").removesuffix("/__init__").split("/")
    is_script = root in roots and path.endswith(".py") and parts and all(map(str.isidentifier, parts))
    return ".".join(parts) if is_script else None


class Catalogue(QObject):
    """The classes by name. If a module hangs or ends the child process, a new one goes on with the next."""

    changed = Signal()

    def __init__(self, library: Library) -> None:
        super().__init__()
        self._library = library
        self.own: dict[Role, dict[str, TypeInfo]] = {role: {} for role in ROLES}
        self.plugins = Plugins()
        self.functions: list[str] = []
        self.failures: dict[str, ImportFailure] = {}
        self.files: dict[str, str] = {}
        """Each module's path."""
        self._bases: dict[str, str] = {}
        self._waiting: list[str] = []
        self._importing: str | None = None
        self._heard: list[dict[str, Any]] = []
        self.inspection = InspectionProcess(self, IMPORT_SECONDS)
        self.inspection.heard.connect(self._hear)
        self.inspection.ended.connect(self._go_on)

    @property
    def is_ready(self) -> bool:
        return not self.inspection.is_running

    def refresh(self) -> None:
        """Read the game's scripts and plug-ins again. What is known stays until that is done."""
        self.files = {name: path for path in self._library.paths("script") if (name := module_of(path))}
        self._waiting = list(dict.fromkeys([*self.plugins.names, *self.files]))
        self._importing, self._heard = None, []
        self._start()

    def offered(self, role: Role) -> dict[str, TypeInfo]:
        """Return every class of a role: the engine's, then the plug-ins', then the game's."""
        return engine_types(role) | self.own[role]

    def find(self, name: str, role: Role = "component") -> TypeInfo | None:
        return self.own[role].get(name) if ":" in name else engine_type(name, role)

    def base_of(self, name: str) -> str:
        """Return the engine's component from which one of the game's derives. Any other name stays."""
        return self._bases.get(name) or name

    def engine_part(self, part: ComponentData, *, whole: bool = False) -> ComponentData:
        """Return a subclass of an engine's component as its base, with the fields that the two share.

        Any other component stays as it is. With `whole`, so does a subclass that lacks some of the fields.
        """
        if not (self._bases.get(part.type) and (own := self.find(part.type))):
            return part
        base = engine_types()[self._bases[part.type]]
        shared = [field for field in own.fields if base.field(field.name)]
        if whole and len(shared) < len(base.fields):
            return part
        values = {field.name: part.fields.lookup(field.name, field.default) for field in shared}
        return ComponentData(base.name, Frozen(values))

    def icon_of(self, name: str) -> str:
        """Return the icon of a type of component, found or not."""
        return info.icon if (info := self.find(name)) else "script" if ":" in name else "warning"

    def classes_in(self, path: str, role: Role = "component") -> list[TypeInfo]:
        return [info for name, info in self.own[role].items() if name.partition(":")[0] == module_of(path)]

    def why_missing(self, name: str, role: Role = "component") -> str:
        """Say why `find` has nothing."""
        module, colon, cls = name.partition(":")
        if not colon:
            return f"There is no {role} {name!r}.{suggest(name[:60], engine_types(role))}"
        if module not in self.files and module not in self.plugins.names:
            return f"There is no scripts/{module.replace('.', '/')}.py.{self.plugins.advice(name)}"
        source = self.files.get(module, module)
        if not self.is_ready:
            return f"Reading {source}..."
        if module in self.failures:
            return f"{source} cannot be imported: {self.failures[module].cause.removesuffix('.')}."
        return f"{source} has no {role} {cls!r}.{suggest(name[:60], self.own[role])}"

    def _start(self) -> None:
        if self._waiting:
            self.inspection.start(str(self._library.folder), ["describe", *self._waiting])
        else:
            self.inspection.stop()
            self._publish()

    def _hear(self, message: dict[str, Any]) -> None:
        if "begin" in message or "done" in message:
            self._importing = message.get("begin")
            self._waiting = [name for name in self._waiting if name != self._importing]
        else:
            self._heard.append(message)

    def _go_on(self, was_silent: bool) -> None:
        slow = f"importing it takes more than {self.inspection.patience:g} seconds"
        if self._importing is not None:
            cause = slow if was_silent else "it ends the process when it is imported"
            self._heard.append({"failed": self._importing, "cause": cause})
        else:
            self._heard += [{"failed": name, "cause": "Python did not start"} for name in self._waiting]
            self._waiting = []
        self._importing = None
        self._start()

    def _publish(self) -> None:
        self.own, self.functions, self.failures = {role: {} for role in ROLES}, [], {}
        self._bases = {message["type"]: message["base"] for message in self._heard if "type" in message}
        for message in self._heard:
            if name := message.get("type"):
                fields = [FieldInfo(n, kind_from(k), freeze(d), r) for n, k, d, r in message["fields"]]
                stand_in = type(name, (), {"__doc__": message["summary"]})
                self.own[message["role"]][name] = TypeInfo(name, stand_in, tuple(fields), *message["looks"])
            elif name := message.get("function"):
                self.functions.append(name)
            elif name := message.get("failed"):
                file = Path(message.get("file") or self.files.get(name, SETTINGS_FILE))
                if file.is_relative_to(self._library.folder):
                    file = file.relative_to(self._library.folder)
                self.failures[name] = ImportFailure(
                    message["cause"], file.as_posix(), message.get("line") or 1
                )
        self.changed.emit()


def kind_from(data: Any) -> Any:
    """Rebuild a kind, or one of its attributes, from what the inspection wrote."""
    if isinstance(data, list):
        return tuple(map(kind_from, data))
    if not isinstance(data, dict):
        return data
    cls = (vars(kinds) | vars(compound) | vars(effect_fields)).get(data["kind"], kinds.Anything)
    return cls(
        **{key: each if key == "aliases" else kind_from(each) for key, each in data.items() if key != "kind"}
    )
