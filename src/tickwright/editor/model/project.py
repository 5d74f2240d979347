"""A game folder as the panels see it: the open scene, the files and the classes."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Iterator, Sequence
from pathlib import Path

from PySide6.QtCore import QObject

from tickwright.assets.cache import Cache
from tickwright.assets.sheet import SpriteSheet
from tickwright.core.errors import TickwrightError
from tickwright.editor.model.catalogue import Catalogue
from tickwright.editor.model.library import Library
from tickwright.editor.model.session import EditSession
from tickwright.fields.frozen import freeze
from tickwright.files.paths import locate
from tickwright.files.spelling import fold
from tickwright.folder.game_folder import SETTINGS_FILE, read_input_profile
from tickwright.folder.plugins import Plugins
from tickwright.scene_files.model import ComponentData

Implied = Callable[[str | None, str, str], Sequence[float] | None]
"""Takes an entity, a type and one of its fields. Returns what is in force while that is unset."""

_ALL_FILES = ("image", "sheet", "sound", "map", "font", "shader", "prefab", "scene", "other")


def file_kinds(asset: str) -> tuple[str, ...]:
    """Return the kinds of file that suit a field, given the kind of asset that it has declared."""
    return (asset,) if asset in _ALL_FILES else _ALL_FILES


class Project(QObject):
    """Holds the open scene, the list of files and the known classes, and updates them as files change."""

    def __init__(self, folder: Path) -> None:
        super().__init__()
        self.session = EditSession(folder)
        self.folder = self.session.folder
        self.library = Library(self.folder)
        self.catalogue = Catalogue(self.library)
        self.implied: Implied = lambda _id, _owner, _field: None
        self.library.changed.connect(self._follow)
        self._read_classes()

    def close(self) -> None:
        self.library.close()
        self.catalogue.inspection.stop()

    def sheet(self, path: str) -> SpriteSheet:
        """Read a sprite sheet as the game does, or raise `AssetError`."""
        sheet: SpriteSheet = Cache(self.folder).get(locate(self.folder, path), SpriteSheet).value
        return sheet

    def suggestions(self, owner: str, field: str) -> list[str]:
        """Return what a text field of a component or a brick is likely to hold."""
        entities = self.session.outline.entities
        if ":" in owner:
            return []
        if field in ("target", "toward", "to", "name") and owner != "Scene":
            special = {"target": ["@other"], "toward": ["@other", "@pointer"]}.get(field, [])
            names = {entity.name for entity in entities.values()}
            return special + sorted(names.union(Path(p).stem for p in self.library.paths("prefab")) - {""})
        if field == "function":
            return self.catalogue.functions
        with contextlib.suppress(TickwrightError, AttributeError, LookupError, TypeError):
            if field == "action":
                return list(read_input_profile(self.folder, self.session.settings).to_data()["actions"])
            if field == "animation":
                parts = entities[self.session.current or ""].components
                return [name for sheet in self._sheets_of(parts) for name in self.sheet(sheet).animations]
        words: set[str] = set()
        if field in ("property", "state", "states", "subject"):
            for entity in entities.values():
                for part in entity.components:
                    if fold(part.type) == "bricks":
                        _collect(freeze(part.fields), field.removesuffix("s"), words)
        return sorted(words - {""})

    def _sheets_of(self, parts: Sequence[ComponentData]) -> Iterator[str]:
        for part in parts:
            for field in info.fields if (info := self.catalogue.find(part.type)) else ():
                if getattr(field.type, "asset", "") == "sheet" and (path := part.fields.lookup(field.name)):
                    yield path

    def _read_classes(self) -> None:
        self.catalogue.plugins = Plugins(self.session.settings.plugins)
        self.catalogue.refresh()

    def _follow(self, paths: list[str]) -> None:
        if SETTINGS_FILE in paths:
            self.session.reload_settings()
        if any(path.endswith(".py") or path == SETTINGS_FILE for path in paths):
            self._read_classes()
        if any(path.lower().endswith(".json") and path != self.session.path for path in paths):
            self.session.reload_prefabs()


def _collect(data: object, key: str, words: set[str], is_wanted: bool = False) -> None:
    """Gather the words that bricks use under a key or its plural."""
    if isinstance(data, str) and is_wanted:
        words.add(data)
    elif isinstance(data, tuple):
        for item in data:
            _collect(item, key, words, is_wanted)
    elif isinstance(data, dict):
        for name, item in data.items():
            if name == "properties" and key == "property" and isinstance(item, dict):
                words.update(item)
            _collect(item, key, words, name in (key, key + "s"))
