"""Finding the script that an object's class names."""

from __future__ import annotations

import re
from collections.abc import Callable, Iterable, Mapping
from importlib.util import decode_source
from typing import Any, TypeAlias

from tickwright.core.errors import ConfigError
from tickwright.core.faults import logger
from tickwright.core.work import COMPONENT, GLANCE, SLICE, Effort
from tickwright.files.textfile import read_bytes
from tickwright.folder.game_folder import GameFolder
from tickwright.folder.plugins import Plugins
from tickwright.maps.map_object import MapObject
from tickwright.maps.scene.script_fields import Mismatch
from tickwright.maps.tiled.properties import plain_name
from tickwright.world.component import Component
from tickwright.world.declaration import traits_of

Factory: TypeAlias = type[Component] | Callable[[MapObject], Component | Iterable[Component] | None]

_DEFINITION = re.compile(r"^class[ \t]+(\w+)", re.MULTILINE)


def _plugin_class(plugins: Plugins, name: str) -> type[Component]:
    try:
        cls = plugins.find(name)
    except ConfigError as error:
        raise Mismatch(str(error)) from None
    if not issubclass(cls, Component) or traits_of(cls).abstract:
        raise Mismatch(f"its class {name!r} is not a component that an entity can have")
    return cls


class ClassFinder:
    """Looks a name up among the given classes, and then among the game's plug-ins and its scripts.

    Letter case, spaces and underscores do not matter. Only a module that defines a class of the name is
    imported.
    """

    def __init__(self, folder: GameFolder | None, given: Mapping[str, Factory | None]) -> None:
        self._folder = folder
        self._given = {plain_name(name): factory for name, factory in given.items()}
        self._found: dict[str, Factory | None] = dict(given)
        self._definitions: dict[str, list[str]] | None = None

    def effort_to_find(self, name: str) -> Effort:
        """Return what `find` would cost. The first search reads every script."""
        if not name or name in self._found or plain_name(name) in self._given or self._folder is None:
            return GLANCE
        return SLICE if self._definitions is None else COMPONENT

    def find(self, name: str) -> Factory | None:
        """Return what makes the script for a class of object, or None if nothing does."""
        if name not in self._found:
            plain = plain_name(name)
            self._found[name] = self._given[plain] if plain in self._given else self._search(name)
        return self._found[name]

    def _search(self, name: str) -> Factory | None:
        if self._folder is None:
            return None
        plugins = self._folder.plugins
        if plugins.allows(name):
            return _plugin_class(plugins, name)
        references = self._defined().get(plain_name(name), [])
        if not references and (advice := plugins.advice(name)):
            logger.warning("A map's class %r names no script.%s", name[:100], advice)
        classes: dict[Any, str] = {}
        for reference in references:
            value = self._folder.resolve(reference)
            if isinstance(value, type) and issubclass(value, Component):
                classes.setdefault(value, reference)
        if len(classes) > 1:
            choices = " or ".join(classes.values())
            raise Mismatch(f"its class {name!r} could be {choices}; write one of those as its class")
        return next(iter(classes), None)

    def _defined(self) -> dict[str, list[str]]:
        """Return "module:Class" for each class in the scripts, under its own plain name and that of both."""
        if self._definitions is None:
            assert self._folder is not None
            self._definitions = {}
            scripts = self._folder.path / "scripts"
            for path in sorted(scripts.rglob("*.py")):
                parts = [
                    part for part in path.relative_to(scripts).with_suffix("").parts if part != "__init__"
                ]
                if not parts or not all(part.isidentifier() for part in parts):
                    continue
                try:
                    names = _DEFINITION.findall(decode_source(read_bytes(path)))
                except (ConfigError, SyntaxError, UnicodeError, LookupError):
                    continue  # a broken link, or not text: nothing could import it either
                for name in dict.fromkeys(names):
                    reference = f"{'.'.join(parts)}:{name}"
                    for key in (name, reference):
                        self._definitions.setdefault(plain_name(key), []).append(reference)
        return self._definitions
