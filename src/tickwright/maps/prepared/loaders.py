"""Maps and tilesets as assets."""

from __future__ import annotations

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from tickwright.assets.loader import Loader, Source, register
from tickwright.core.errors import AssetError
from tickwright.maps.prepared.images import Images
from tickwright.maps.prepared.map import PreparedMap
from tickwright.maps.tiled.document import looks_like_map
from tickwright.maps.tiled.limits import MAX_FILE_BYTES
from tickwright.maps.tiled.reader import read_map, read_tileset_file

MAP_EXTENSIONS = (".tmx", ".tmj")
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
    extension = Path(path).suffix.lower()
    try:
        return extension in MAP_EXTENSIONS or (extension == ".json" and looks_like_map(Path(path)))
    except AssetError:
        return False


def _read_map(source: Source) -> PreparedMap:
    with _short_paths(source) as folder:
        data = read_map(source.path, folder)
        source.files += data.files[1:]
        return PreparedMap(source.name, data, Images(source).open)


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
register(Loader(PreparedTileset, "a tileset", (".tsx", ".tsj"), PreparedTileset, max_bytes=MAX_FILE_BYTES))
