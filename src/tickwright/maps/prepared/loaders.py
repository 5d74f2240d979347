"""Maps and tilesets as assets."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tickwright.assets.loader import Loader, Source, register
from tickwright.core.errors import AssetError
from tickwright.files.paths import split_level
from tickwright.maps.ldtk.project import Project, project_of
from tickwright.maps.ldtk.reader import read_level
from tickwright.maps.prepared.images import Images
from tickwright.maps.prepared.map import PreparedMap
from tickwright.maps.tiled.document import looks_like_map
from tickwright.maps.tiled.limits import MAX_FILE_BYTES
from tickwright.maps.tiled.model import MapData
from tickwright.maps.tiled.reader import read_map, read_tileset_file

LDTK_EXTENSIONS = (".ldtk", ".ldtkl")
MAP_EXTENSIONS = (".tmx", ".tmj", *LDTK_EXTENSIONS)
TILESET_EXTENSIONS = (".tsx", ".tsj", ".json", ".xml")


class PreparedTileset:
    """A Tiled tileset in memory, with its images, for `scene.create_map`."""

    def __init__(self, source: Source) -> None:
        with _short_paths(source) as folder:
            self.data, files = read_tileset_file(source.path, folder)
            source.files += files[1:]
            self.images = Images(source)
            for image in (self.data.image, *(tile.image for tile in self.data.tiles.values())):
                if image is not None:
                    self.images.open(image)


def is_map(path: str | os.PathLike[str]) -> bool:
    """Tell whether a file is a map. A ".json" file is told by its content, so give its whole path."""
    extension = split_level(Path(os.path.abspath(path)))[0].suffix.lower()
    try:
        return extension in MAP_EXTENSIONS or (extension == ".json" and looks_like_map(Path(path)))
    except AssetError:
        return False


def with_level(path: str | os.PathLike[str], name: str | None) -> str | os.PathLike[str]:
    """Return the path of one level of an LDtk project, or with no name, the path as it is."""
    if name is None:
        return path
    if not isinstance(name, str):
        raise TypeError(f"level is the name of an LDtk level, not {name!r:.60}; see TileMap.levels")
    if not (text := os.fspath(path)).lower().endswith(".ldtk"):
        raise AssetError(f"{text}: a level is named only with the path of an LDtk project, a .ldtk file")
    return f"{text}#{name}"


def _read_map(source: Source) -> PreparedMap:
    with _short_paths(source) as folder:
        is_ldtk = source.path.suffix.lower() in LDTK_EXTENSIONS
        data = _read_level(source) if is_ldtk else read_map(source.path, folder)
        source.files += [file for file in data.files if file != source.path]
        return PreparedMap(source.name, data, Images(source).open)


def _read_level(source: Source) -> MapData:
    """Read an LDtk level. Its project is an asset too, so it is parsed once for all its levels."""
    is_level_file = source.path.suffix.lower() == ".ldtkl"
    try:
        entry = source.cache.get(project_of(source.path) if is_level_file else source.path, Project)
    except AssetError as error:
        raise source.error(f"needs {error}") if is_level_file else error from None
    source.needs.append(entry)
    project: Project = entry.value
    return read_level(
        project, project.level_in(source.path) if is_level_file else project.level(source.level)
    )


def _read_project(source: Source) -> Project:
    with _short_paths(source) as folder:
        return Project(source.path, folder)


@contextmanager
def _short_paths(source: Source) -> Iterator[Path]:
    """Give the game folder, and have the paths in errors start from it, as those of other assets do."""
    folder = Path(os.path.abspath(source.folder))
    try:
        yield folder
    except AssetError as error:
        message = str(error).removesuffix(f" Paths start from {folder}")  # untrue of the paths in a map
        if folder.parent != folder:
            prefix = f"{folder}{os.sep}"
            message = message.removeprefix(prefix).replace(f" of {prefix}", " of ")
        raise AssetError(message) from None


register(
    Loader(
        PreparedMap,
        "a Tiled map",
        (*MAP_EXTENSIONS, ".json"),
        _read_map,
        claims=lambda source: looks_like_map(source.path),
        max_bytes=MAX_FILE_BYTES,
    )
)
register(Loader(Project, "an LDtk project", (), _read_project, max_bytes=MAX_FILE_BYTES))
register(Loader(PreparedTileset, "a tileset", (".tsx", ".tsj"), PreparedTileset, max_bytes=MAX_FILE_BYTES))
