"""The files and classes that the levels of an LDtk project name, each with its place."""

from __future__ import annotations

import os
from collections.abc import Iterator
from pathlib import Path

from tickwright.analyzer.report import Place
from tickwright.analyzer.tiled_files import Name
from tickwright.core.errors import AssetError
from tickwright.files.textfile import read_text
from tickwright.maps.tiled.limits import MAX_FILE_BYTES
from tickwright.maps.tiled.model import MapData
from tickwright.maps.tiled.properties import all_values


class LdtkNames:
    """Gives each name once, at the first place where the project's file has its text."""

    def __init__(self, file: Path) -> None:
        self._file, self._text = file, read_text(file, max_bytes=MAX_FILE_BYTES, error=AssetError)
        self._given: set[tuple[str, str]] = set()

    def of_file(self, path: Path) -> Name:
        """Return a file by its path from the project's folder."""
        try:
            text = Path(os.path.relpath(path, self._file.parent)).as_posix()
        except ValueError:  # on another drive
            text = path.as_posix()
        return Name("file", text, self._place(path.name))

    def in_level(self, level: MapData) -> Iterator[Name]:
        """Yield the images that a level shows, the classes of its entities and the text of its fields."""
        tilesets = [each for layer in level.layers if layer.own_map for _, each in layer.own_map.tilesets]
        images = [layer.image for layer in level.layers] + [each.image for each in tilesets]
        images += [tile.image for each in tilesets for tile in each.tiles.values()]
        for path in (image.path for image in images if image and image.color is None):
            if self._is_new("file", str(path)):
                yield self.of_file(path)
        objects = [each for layer in level.layers for each in layer.objects]
        for name in (each.class_name for each in objects):
            if self._is_new("class", name):
                yield Name("class", name, self._place(f'"{name}'))
        for properties in (level.properties, *(each.properties for each in objects)):
            for value in all_values(properties):
                if isinstance(value, str) and "." in value and self._is_new("value", value):
                    yield Name("value", value, self._place(value.rpartition("/")[2]))

    def _is_new(self, kind: str, text: str) -> bool:
        count = len(self._given)
        self._given.add((kind, text))
        return len(self._given) > count

    def _place(self, ending: str) -> Place:
        offset = max(0, self._text.find(f'{ending}"'))
        return Place(
            self._file, self._text.count("\n", 0, offset) + 1, offset - self._text.rfind("\n", 0, offset)
        )
