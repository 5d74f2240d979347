"""Checking that files are where the game says, and those that maps and sprite sheets name too."""

from __future__ import annotations

import glob
import os
import unicodedata
from collections.abc import Callable, Iterable
from pathlib import Path

from tickwright.analyzer.json_files import open_json, report_unreadable
from tickwright.analyzer.ldtk_files import LdtkNames
from tickwright.analyzer.report import Place, Report
from tickwright.analyzer.tiled_files import Name, names_in
from tickwright.assets.aseprite_file import EXTENSIONS as ASEPRITE
from tickwright.assets.aseprite_file import Document
from tickwright.assets.files import MAX_FILE_BYTES, check_file, split_frame
from tickwright.assets.font import MAX_FONT_BYTES
from tickwright.assets.sheet_file import image_path
from tickwright.core.errors import AssetError, ConfigError
from tickwright.files.paths import locate, split_level
from tickwright.files.textfile import read_bytes
from tickwright.maps.ldtk.project import Project, is_backup, project_of
from tickwright.maps.ldtk.reader import read_level
from tickwright.maps.prepared.loaders import LDTK_EXTENSIONS, TILESET_EXTENSIONS, is_map
from tickwright.maps.tiled.model import LayerData
from tickwright.maps.tiled.reader import read_map
from tickwright.text.fonts import load_font

_TILED = (".tmx", ".tmj", ".tsx", ".tsj", ".tx", ".tj", ".json", ".xml")


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


class AssetFiles:
    def __init__(self, report: Report, on_map: Callable[[Path, Iterable[LayerData]], None]) -> None:
        self._report, self._on_map = report, on_map
        self._folder = report.folder
        self._listings: dict[Path, tuple[set[str], dict[str, str]]] = {}
        self._opened: dict[Path, bool] = {}
        self._projects: dict[Path, Project] = {}
        self.object_names: set[str] = set()
        """The names of the objects in all maps, which their entities get."""

    def find(self, path: str, place: Place, base: Path | None = None) -> Path | None:
        """Return the file that a path names from `base` or the game folder, or report it and return None."""
        try:
            file, level = split_level(locate(base or self._folder, path))
            self._report.named.append((path, file, place))
            spelled = self._as_spelled(file)
            if unicodedata.normalize("NFC", str(spelled)) != unicodedata.normalize("NFC", str(file)):
                right = Path(os.path.relpath(spelled, base or self._folder)).as_posix()
                message = (
                    f"{path!r} is not in the file's letter case, so Linux will not find it. Write {right!r}."
                )
                self._report.add(place, "TW506", message, path, breaks=True)
                return None
            if not os.path.lexists(file) and not self._report.may_hint():
                raise AssetError(f"{self._report.name(file)}: there is no such file.")
            check_file(self._folder, file)
            if level and file.suffix.lower() in ASEPRITE:
                Document(
                    read_bytes(file, max_bytes=MAX_FILE_BYTES, error=AssetError),
                    self._report.name(file),
                    level,
                )
            elif level:
                self.check_map(file)
                if file in self._projects:
                    self._projects[file].level(level)
        except (AssetError, ValueError) as error:
            message = str(error).replace(f"Paths start from {self._folder}", "Add it, or correct the path.")
            message = message.removeprefix(f"{self._folder}{os.sep}")
            self._report.add(place, "TW505", message, path, breaks=True)
            return None
        return file

    def check(self, path: str, place: Place) -> None:
        """Check an asset, with all the files that it needs."""
        file = self.find(split_frame(path)[0], place)
        if file is not None and is_map(file):
            self.check_map(file)
        elif file is not None and file.suffix.lower() == ".json":
            self.check_sheet(file)
        elif file is not None and file.suffix.lower() in (".ttf", ".otf"):
            self._check_font(file, place)

    def check_tileset(self, path: str, place: Place) -> None:
        """Check the image or the Tiled tileset that a map is made from."""
        if (file := self.find(path, place)) is not None and file.suffix.lower() in TILESET_EXTENSIONS:
            self._check_names_in(file, 0)

    def _check_font(self, file: Path, place: Place) -> None:
        if file not in self._opened:
            self._opened[file] = True
            try:
                load_font(read_bytes(file, max_bytes=MAX_FONT_BYTES, error=ValueError))
            except ValueError as error:
                cause = str(error).removeprefix(f"{file}: ")
                self._report.add(place, "TW701", f"{self._report.name(file)}: {cause}.", breaks=True)

    def check_map(self, file: Path) -> None:
        if file.suffix.lower() in LDTK_EXTENSIONS:
            self._check_project(file if file.suffix.lower() == ".ldtk" else project_of(file))
        elif file not in self._opened and self._check_names_in(file, 0):
            try:
                layers = read_map(file, self._folder).layers
                self.object_names.update(each.name for layer in layers for each in layer.objects)
                self._on_map(file, layers)
            except (AssetError, ConfigError) as error:
                report_unreadable(file, error, "TW507", self._report)

    def _check_project(self, file: Path) -> None:
        """Check each level of an LDtk project. A tileset that no level uses need not be there."""
        if file in self._opened or is_backup(file):
            return None
        self._opened[file] = True
        try:
            project, names = Project(file, self._folder), LdtkNames(file)
        except AssetError as error:
            return report_unreadable(file, error, "TW507", self._report)
        self._projects[file] = project
        for level in project.levels.values():
            own = None
            try:
                if (own := project.file_of(level)) is None or self._note(file, names.of_file(own), 0):
                    data = read_level(project, level)
                    self.object_names.update(each.name for layer in data.layers for each in layer.objects)
                    for name in names.in_level(data):
                        self._note(file, name, 0)
            except AssetError as error:
                report_unreadable(own or file, error, "TW507", self._report)
        return None

    def _as_spelled(self, file: Path) -> Path:
        """Return the path in the letter case that it has on the disk, or as it is if no file has it."""
        if not file.is_relative_to(self._folder):
            return file
        found = self._folder
        for part in file.relative_to(self._folder).parts:
            if found not in self._listings:
                try:
                    listed = sorted(os.listdir(found), reverse=True)
                except OSError:
                    return file
                self._listings[found] = set(listed), {_folded(name): name for name in listed}
            exact, by_folded = self._listings[found]
            same = part if part in exact else by_folded.get(_folded(part))
            if not same:
                return file
            found /= same
        return found

    def _check_names_in(self, file: Path, depth: int) -> bool:
        """Check the files that a map, a tileset or a template names. Returns whether all are there."""
        if file in self._opened or depth > 8:
            return self._opened.get(file, True)
        self._opened[file] = True
        try:
            names = names_in(file, self._report)
        except AssetError as error:
            report_unreadable(file, error, "TW507", self._report)
            self._opened[file] = False
            return False
        for name in names:
            if not self._note(file, name, depth):
                self._opened[file] = False
        return self._opened[file]

    def _note(self, file: Path, name: Name, depth: int) -> bool:
        """Take note of what a file names. Returns False if that is a file that cannot be used."""
        kind, text, place = name
        if kind == "class":
            self._report.map_classes.setdefault(text, []).append(place)
        elif kind == "value" and "." in text:
            self._report.maybe_named.append((glob.escape(text), place))
        elif kind == "file" and text and not text.startswith(("data:", "file:", ":", "qrc:")):
            needed = self.find(text, place, file.parent)
            return needed is not None and (
                needed.suffix.lower() not in _TILED or self._check_names_in(needed, depth + 1)
            )
        return True

    def check_sheet(self, file: Path) -> None:
        if file in self._opened:
            return
        self._opened[file] = True
        if opened := open_json(file, "TW507", self._report, MAX_FILE_BYTES):
            root = opened.root
            about = [root.get("meta")] if root.get("frames") else root.items("textures")
            for each in about:
                if each and (each.key or each.get("frames")):
                    place = opened.place(each.get("image") or each)
                    self.find(image_path(file, each.text("image")), place, file.parent)
