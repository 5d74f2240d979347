"""Checking that files are where the game says, and those that maps and sprite sheets name too."""

from __future__ import annotations

import html
import json
import os
import re
import unicodedata
from pathlib import Path

from tickwright.analyzer.json_places import Lines, open_json, report_unreadable
from tickwright.analyzer.report import Place, Report
from tickwright.assets.files import MAX_FILE_BYTES, check_file
from tickwright.core.errors import AssetError, ConfigError
from tickwright.core.paths import locate
from tickwright.core.textfile import read_text
from tickwright.maps.tiled.document import looks_like_map
from tickwright.maps.tiled.reader import read_map

MAPS = (".tmx", ".tmj")
_TILED = (*MAPS, ".tsx", ".tsj", ".tx", ".tj", ".json", ".xml")
_IN_XML = re.compile(
    r"""<!--.*?-->|<(?:tileset|image|object)\b[^>]*?\s(?:source|template)\s*=\s*(["'])(.*?)\1""", re.S
)
_IN_JSON = re.compile(
    r'"properties"\s*:\s*[\[{](?:[^"\]}]++|"(?:[^"\\]|\\.)*+"|}\s*,\s*(?={))*+'
    r'|"(?:image|source|template)"\s*:\s*(")((?:[^"\\]|\\.)*+)"'
)


def _folded(name: str) -> str:
    return unicodedata.normalize("NFC", name).casefold()


class AssetFiles:
    def __init__(self, report: Report) -> None:
        self._report = report
        self._folder = report.folder
        self._listings: dict[Path, list[str]] = {}
        self._opened: dict[Path, bool] = {}

    def find(self, path: str, place: Place, base: Path | None = None) -> Path | None:
        """Return the file that a path names from `base` or the game folder, or report it and return None."""
        try:
            file = locate(base or self._folder, path)
            spelled = self._as_spelled(file)
            if unicodedata.normalize("NFC", str(spelled)) != unicodedata.normalize("NFC", str(file)):
                right = Path(os.path.relpath(spelled, base or self._folder)).as_posix()
                message = (
                    f"{path!r} is not in the file's letter case, so Linux will not find it. Write {right!r}."
                )
                self._report.add(place, "TW506", message, path)
                return None
            check_file(self._folder, file)
        except (AssetError, ValueError) as error:
            message = str(error).replace(f"Paths start from {self._folder}", "Add it, or correct the path.")
            self._report.add(place, "TW505", message, path)
            return None
        return file

    def check(self, path: str, place: Place) -> None:
        """Check an asset, with all the files that it needs."""
        path = path.rpartition("#")[0] if ".json#" in path.lower() else path
        file = self.find(path, place)
        if file is not None and self.is_map(file):
            self.check_map(file)
        elif file is not None and file.suffix.lower() == ".json" and file not in self._opened:
            self._opened[file] = True
            self._check_sheet(file)

    def is_map(self, file: Path) -> bool:
        try:
            return file.suffix.lower() in MAPS or (file.suffix.lower() == ".json" and looks_like_map(file))
        except AssetError:
            return False

    def check_map(self, file: Path) -> None:
        if file not in self._opened and self._check_names_in(file, 0):
            try:
                read_map(file, self._folder)
            except (AssetError, ConfigError) as error:
                report_unreadable(file, error, "TW507", self._report)

    def _as_spelled(self, file: Path) -> Path:
        """Return the path in the letter case that it has on the disk, or as it is if no file has it."""
        if not file.is_relative_to(self._folder):
            return file
        found = self._folder
        for part in file.relative_to(self._folder).parts:
            if found not in self._listings:
                try:
                    self._listings[found] = sorted(os.listdir(found))
                except OSError:
                    return file
            names = self._listings[found]
            same = (
                part
                if part in names
                else next((each for each in names if _folded(each) == _folded(part)), "")
            )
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
            text = read_text(file, max_bytes=MAX_FILE_BYTES, error=AssetError)
        except AssetError as error:
            report_unreadable(file, error, "TW507", self._report)
            self._opened[file] = False
            return False
        self._report.comments(file, text)
        lines, is_xml = Lines(file, text), text.lstrip().startswith("<")
        for match in (_IN_XML if is_xml else _IN_JSON).finditer(text):
            path = html.unescape(match[2] or "") if is_xml else _unescaped(match[2] or "")
            if path and not path.startswith(("data:", "file:", ":", "qrc:")):
                needed = self.find(path, lines.place(match.start(1)), file.parent)
                if needed is None or (
                    needed.suffix.lower() in _TILED and not self._check_names_in(needed, depth + 1)
                ):
                    self._opened[file] = False
        return self._opened[file]

    def _check_sheet(self, file: Path) -> None:
        opened = open_json(file, "TW507", self._report, MAX_FILE_BYTES)
        meta = opened.root.get("meta") if opened else None
        if opened is None or meta is None or opened.root.get("frames") is None:
            return
        written = meta.text("image").replace("\\", "/") or f"{file.stem}.png"
        beside = written.rpartition("/")[2]
        # As in the engine, the image may lie beside the sheet, wherever the artist's machine had it.
        is_absolute = re.match(r"/|[A-Za-z]:", written)
        use_beside = is_absolute or (
            os.path.isfile(file.parent / beside) and not os.path.isfile(file.parent / written)
        )
        self.find(
            beside if use_beside else written, opened.place((meta.get("image") or meta).offset), file.parent
        )


def _unescaped(text: str) -> str:
    try:
        return str(json.loads(f'"{text}"'))
    except ValueError:
        return text
