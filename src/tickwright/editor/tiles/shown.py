"""The scene's map in the preview, as it is in the editor. Only the chunks of a stroke are drawn anew."""

from __future__ import annotations

from typing import Any

import numpy as np

from tickwright.core.errors import TickwrightError
from tickwright.editor.model.session import EditSession
from tickwright.editor.tiles import chunks
from tickwright.editor.tiles.file import TILESET, TiledFile, layers_in, path_from
from tickwright.editor.tiles.inks import overlap
from tickwright.fields.kinds import PATH
from tickwright.files.paths import locate
from tickwright.files.revisions import holding
from tickwright.game.scene import Scene
from tickwright.maps import MapLayer, TileMap
from tickwright.maps.tiled.model import CHUNK, GID_MASK


def map_path(session: EditSession) -> str:
    """Return the scene's map from the game folder, or "". Raises `TickwrightError` if that is no path."""
    if not (written := session.document.settings.lookup("map")):
        return ""
    return path_from(session.folder, locate(session.folder, PATH.read(written, "map")))


def shown_layers(file: TiledFile, map: TileMap) -> dict[int, MapLayer]:
    """Return the engine's layer for each key. Groups have none."""
    keys = [layer.key for layer in layers_in(file.root) if layer.node.layer_kind != "group"]
    return dict(zip(keys, map.layers, strict=False))


class ShownMap:
    """Any change but one of cells has the engine read the map again, from the editor's unsaved files."""

    def __init__(self, session: EditSession, scene: Scene) -> None:
        self._session, self._scene = session, scene
        self._source: tuple[Any, ...] = ()
        self._file: TiledFile | None = None
        """None while the map has been read only by the engine."""
        self.map: TileMap | None = None
        self.failure = ""

    def sync(self) -> None:
        files = self._session.files
        source, self._source = self._source, ()
        try:
            path = map_path(self._session)
            file = found if isinstance(found := files.get(path), TiledFile) else None
            old, self._file = self._file or (file and file.first), file
            self._source = (path, files, [each for each in files.now.values() if each.kind == TILESET])
            if source != self._source:
                self._load(path)
            elif old and file and old.root is file.root and self.map is not None:
                self._paint(old, file)
            elif old is not file:
                self._load(path)
        except (TickwrightError, ValueError, LookupError) as error:
            self._unload()
            self.failure = str(error)

    def _unload(self) -> None:
        if self.map is not None:
            self.map.unload()
        self.map, self.failure = None, ""

    def _load(self, path: str) -> None:
        self._unload()
        if path:
            folder, unsaved = self._session.folder, self._session.files.unsaved()
            with holding({locate(folder, name): content.encoded() for name, content in unsaved.items()}):
                self._scene.game.assets.reload(path)
                self.map = self._scene.load_map(path, spawn=False)

    def _paint(self, old: TiledFile, new: TiledFile) -> None:
        assert self.map is not None
        for key, layer in shown_layers(new, self.map).items():
            before, after = old.cells.get(key, {}), new.cells.get(key, {})
            for (column, row), _ in chunks.differences(before, after):
                block = (column * CHUNK, row * CHUNK, CHUNK, CHUNK)
                block = overlap(block, (0, 0, *new.size)) if new.limits else block
                was, cells = chunks.read(before, block), chunks.read(after, block)
                if not (changed := was != cells).any():
                    continue
                layer.paste((cells & GID_MASK).astype(np.int32) - 1, block[:2], where=changed)
                for y, x in np.argwhere(changed & ((was | cells) > GID_MASK)).tolist():  # ids have no flips
                    layer[block[0] + x, block[1] + y] = int(cells[y, x])
