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
from tickwright.scene_files.model import ComponentData, EntityData
from tickwright.scene_files.types import engine_types

Implied = Callable[[str | None, str, str], Sequence[float] | None]
"""Takes an entity, a type and one of its fields. Returns what is in force while that is unset."""

_ENTITY_FIELDS = ("target", "toward", "to", "name")
_WORD_FIELDS = ("property", "state", "states", "subject")
_ALL_FILES = ("image", "sheet", "sound", "map", "font", "shader", "prefab", "scene", "other")


def has_suggestions(owner: str, field: str) -> bool:
    """Tell whether a text field names something that `Project.suggestions` can list."""
    is_brick = any(owner in engine_types(role) for role in ("sensor", "controller", "actuator"))
    is_named = field in (*_ENTITY_FIELDS, *_WORD_FIELDS, "function") and (owner, field) != ("Scene", "name")
    return ":" not in owner and (field == "action" or field.endswith("animation") or (is_brick and is_named))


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

    def code_notice(self) -> str:
        """Return what to say of an empty scene in a game that starts from code."""
        start = self.session.settings.start_scene
        file = self.catalogue.files.get(start.partition(":")[0])
        if self.session.path or not file:
            return ""
        notice = f"This game has no start scene to show: {start} in {file} builds it.\nPress Play to see it."
        return notice + " To paint one of its maps, drag that here." * bool(self.library.paths("map"))

    def sheet(self, path: str) -> SpriteSheet:
        """Read a sprite sheet as the game does, or raise `AssetError`."""
        sheet: SpriteSheet = Cache(self.folder).get(locate(self.folder, path), SpriteSheet).value
        return sheet

    def suggestions(self, owner: str, field: str) -> list[str]:
        """Return what a text field of a component or a brick is likely to hold."""
        entities = self.session.outline.entities
        if ":" in owner:
            return []
        if field in _ENTITY_FIELDS and owner != "Scene":
            special = {"target": ["@other"], "toward": ["@other", "@pointer"]}.get(field, [])
            names = {entity.name for entity in entities.values()}
            return special + sorted(names.union(Path(p).stem for p in self.library.paths("prefab")) - {""})
        if field == "function":
            return self.catalogue.functions
        with contextlib.suppress(TickwrightError, AttributeError, LookupError, TypeError):
            if field == "action":
                return list(read_input_profile(self.folder, self.session.settings).to_data()["actions"])
            if field.endswith("animation"):
                sheets = list(self._sheets_of(entities[self.session.current or ""].components))
                if not sheets:  # the brick is for another entity
                    sheets = [
                        sheet for each in entities.values() for sheet in self._sheets_of(each.components)
                    ]
                return list(
                    {name: 0 for sheet in dict.fromkeys(sheets) for name in self.sheet(sheet).animations}
                )
        words: set[str] = set()
        if field in _WORD_FIELDS:
            # Kept properties and messages reach from one file to another.
            elsewhere = self.entities_in_files() if field in ("property", "subject") else ()
            for entity in (*entities.values(), *elsewhere):
                for part in entity.components:
                    if fold(part.type) == "bricks":
                        _collect(freeze(part.fields), field.removesuffix("s"), words)
        return sorted(words - {""})

    def entities_in_files(self) -> Iterator[EntityData]:
        """Yield the entities of the scenes and prefabs that are not in front, as they are written."""
        for path in self.library.paths("scene", "prefab"):
            with contextlib.suppress(TickwrightError):
                yield from self.session.read_prefab(path).walk() if path != self.session.path else ()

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
            if name in ("properties", "kept") and key == "property" and isinstance(item, dict):
                words.update(item)
            _collect(item, key, words, name in (key, key + "s"))
