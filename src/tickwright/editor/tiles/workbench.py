"""The map that is being painted, and the layer, the tool and the ink that are chosen."""

from __future__ import annotations

import contextlib
from collections.abc import Callable, Hashable, Iterator
from pathlib import Path

import numpy as np
from PySide6.QtCore import QObject, Signal

from tickwright.assets.cache import Cache
from tickwright.assets.image import Image
from tickwright.core.errors import TickwrightError
from tickwright.editor.model.session import EditSession
from tickwright.editor.tiles import inks, map_edits, tileset_edits
from tickwright.editor.tiles.file import MAP, TILESET, Layer, TiledFile, layers_in, path_from
from tickwright.editor.tiles.inks import Area, Ink, Stamp, Terrain
from tickwright.editor.tiles.shown import map_path, shown_layers
from tickwright.editor.tiles.tileset_edits import Cut
from tickwright.editor.tiles.tilesets import Tileset
from tickwright.editor.tiles.tree import Node
from tickwright.editor.viewport.preview import Preview
from tickwright.files.paths import locate
from tickwright.files.revisions import holding
from tickwright.maps import MapLayer, TileMap
from tickwright.maps.arrays import Cell
from tickwright.maps.load import palette_of
from tickwright.maps.prepared.loaders import PreparedTileset
from tickwright.maps.tiled.model import GID_MASK


class Workbench(QObject):
    """Every edit is a step of the scene's history. One that cannot be made says why, as the scene's do."""

    changed = Signal()
    """Anything has changed but the cells of the map."""

    def __init__(self, session: EditSession, preview: Preview) -> None:
        super().__init__()
        self.session, self._preview = session, preview
        self.path = self.notice = ""
        """The map, and why it cannot be painted."""
        self.file: TiledFile | None = None
        self.map: TileMap | None = None
        self.layers: dict[int, Layer] = {}
        self.shown: dict[int, MapLayer] = {}
        self.tilesets: list[Tileset] = []
        self.tool, self.layer, self.first = "brush", 0, 0
        """The layer is a key, and `first` is the first gid of the tileset in the palette."""
        self.ink: Ink | None = None

    @property
    def tileset(self) -> Tileset | None:
        return next((each for each in self.tilesets if each.first == self.first), None)

    def refresh(self) -> None:
        """Catch up with the session."""
        self._preview.sync()
        before = self.path, self.notice, self.map, self.file and self.file.root
        self.map, self.file, self.notice = self._preview.map, None, self._preview.failures.get(None, "")
        try:
            self.path = map_path(self.session)
            if self.map is not None and self.map.level is not None:
                self.notice = f"{self.path} is edited in LDtk. The scene shows it anew whenever it is saved."
            elif self.map is not None:
                self.file = self._open(self.path, MAP)
        except (TickwrightError, ValueError) as error:
            self.notice = str(error)
        if before != (self.path, self.notice, self.map, self.file and self.file.root):
            if self.path != before[0]:
                self.layer, self.first, self.ink = 0, 0, None
            self._take_stock()
            self.changed.emit()

    def choose(self, *, tool: str | None = None, ink: Ink | None = None, layer: int | None = None) -> None:
        """An ink, or a layer, brings a tool that can use it. The tool "" leaves the pointer to the scene."""
        self.tool = self.tool if tool is None else tool
        self.ink, self.layer = ink or self.ink, layer or self.layer
        kind = self.shown[self.layer].kind if self.layer in self.shown else ""
        if ink is not None and self.tool not in ("rectangle", "fill"):
            self.tool = "brush"
        elif layer and kind == "objects":
            self.tool = "objects"
        elif layer and kind == "tiles" and self.tool in ("objects", ""):
            self.tool = "brush"
        if self.tool:
            self.session.select(())
        self.changed.emit()

    @contextlib.contextmanager
    def refusing(self) -> Iterator[None]:
        """Show the cause of an edit's failure, in place of raising it."""
        try:
            yield
        except (TickwrightError, ValueError) as error:
            self.session.refused.emit(str(error))

    def edit(self, label: str, change: Callable[[TiledFile], TiledFile], merge: Hashable = None) -> None:
        with self.refusing():
            if self.file is not None:
                self._commit(label, {self.path: change(self.file)}, merge)

    def check_layer(self) -> None:
        """Raise `ValueError` unless the chosen layer can be painted."""
        if self.file is None or self.layer not in self.file.cells:
            raise ValueError("Choose a layer of tiles to paint on, or add one.")
        layer = self.layers[self.layer]
        if not self.shown[self.layer].visible:
            raise ValueError(f"The layer {layer.name!r} is hidden. Show it to paint on it.")
        if any(each.flag("locked") for each in (layer.node, *layer.groups)):
            raise ValueError(f"The layer {layer.name!r} is locked.")

    def paint(
        self,
        label: str,
        area: Area,
        anchor: Cell,
        *,
        erases: bool,
        grows: bool = False,
        merge: Hashable = None,
    ) -> None:
        """Paint or erase an area of the chosen layer. Raises `ValueError`."""
        self.check_layer()
        if self.ink is None and not erases:
            raise ValueError(
                "Choose a tile in the palette first." if self.tilesets else "Add a tileset first."
            )
        file = old = self._open(self.path, MAP)
        if grows and not erases and file.limits:
            x, y, columns, rows = area.block
            size = max(file.size[0], x + columns), max(file.size[1], y + rows)
            file = map_edits.resize(file, size, min(x, y) < 0)
        cells = inks.painted(file.cells[self.layer], file.limits, area, self.ink, anchor, erases)
        if cells is not file.cells[self.layer]:
            self._commit(label, {self.path: file.changed(cells={**file.cells, self.layer: cells})}, merge)
            if old.limits and not file.limits:
                self.session.refused.emit(f"{self.path} is now infinite, so as to reach up and to the left.")

    def add_layer(self) -> None:
        with self.refusing():
            file, key = map_edits.add_layer(self._open(self.path, MAP), self.layer)
            self._commit("Add layer", {self.path: file})
            self.choose(layer=key)

    def new_map(self, path: str, size: tuple[int, int], is_infinite: bool, source: str, cut: Cut) -> None:
        """Give the scene a map, with tiles from an image or a tileset if one is named. Raises its refusal."""
        folder = self.session.folder
        file = locate(
            folder, path if Path(path).suffix.lower() in (".tmx", ".tmj", ".json") else path + ".tmx"
        )
        path = path_from(folder, file)
        if not file.resolve().is_relative_to(folder.resolve()) or not path.isprintable():
            raise ValueError(f"{path} is not a path inside the game folder.")
        if self.session.files.is_taken(path):
            raise ValueError(f"{path} exists. Choose another name.")
        changes = self._with_tileset(
            path, map_edits.new_map(file, size, cut[:2], is_infinite), 1, source, cut
        )
        self.session.edit_files("New map", changes, document=self.session.document.with_setting("map", path))
        self.refresh()
        self.choose(tool="brush")

    def add_tileset(self, source: str, cut: Cut) -> None:
        """Raises its refusal."""
        file = self._open(self.path, MAP)
        known = [
            each.first for each in self.tilesets if each.data.path == locate(self.session.folder, source)
        ]
        first = known[0] if known else max((each.end for each in self.tilesets), default=1)
        if not known:
            self._commit("Add tileset", self._with_tileset(self.path, file, first, source, cut))
        self.show_tileset(first)

    def show_tileset(self, first: int) -> None:
        self.first = first
        self.choose(ink=self.tileset.first_ink if self.tileset else None)

    def edit_tileset(self, label: str, tileset: Tileset, change: Callable[[Node], None]) -> None:
        """Change a tileset where it lies: in its own file, or in the map. Raises its refusal."""
        path = path_from(self.session.folder, tileset.data.path)
        file = self._open(path, MAP if path == self.path else TILESET)
        root = file.root.copy()
        change(tileset_edits.entry_of(root, tileset.first) if path == self.path else root)
        self._commit(label, {path: file.changed(root)})

    def chosen_ids(self) -> list[int]:
        """Return the tiles of the palette's tileset that the ink has."""
        if self.ink is None or self.tileset is None:
            return []
        gids = (
            self.ink.cells & GID_MASK
            if isinstance(self.ink, Stamp)
            else np.add(self.ink.autotiler.ids_of(self.ink.number), 1)
        )
        return [int(gid) - self.first for gid in np.unique(gids) if self.first <= gid < self.tileset.end]

    def mark(self, name: str, value: bool) -> None:
        """Turn the property "solid" or "one_way" on or off for the chosen tiles."""
        if tileset := self.tileset:
            flag = name.replace("_", "")
            values = {
                id: None if tileset.has_by_default(id, flag) == value else value for id in self.chosen_ids()
            }
            with self.refusing():
                label = f"{'Mark' if value else 'Unmark'} tiles as {name.replace('_', '-')}"
                self.edit_tileset(label, tileset, lambda node: tileset_edits.mark_tiles(node, name, values))
        self.changed.emit()

    def read_source(self, path: str) -> Image | PreparedTileset:
        """Read an image or a tileset as the game would. Raises `AssetError`."""
        folder, files = self.session.folder, self.session.files
        is_tileset = path.lower().endswith((".tsx", ".tsj", ".json"))
        file, held = locate(folder, path), files.unsaved().get(path)
        with holding({file: held.encoded()} if held else {}):
            found: Image | PreparedTileset = (
                Cache(folder).get(file, PreparedTileset if is_tileset else Image).value
            )
        return found

    def _with_tileset(
        self, path: str, map: TiledFile, first: int, source: str, cut: Cut
    ) -> dict[str, TiledFile]:
        """An image gets a tileset file beside the map, so that other maps can share what is marked."""
        if not source:
            return {path: map}
        folder, made = self.session.folder, {}
        if isinstance(image := self.read_source(source), Image):
            picture, source = (
                source,
                self.session.files.free_path(Path(path).with_name(f"{Path(source).stem}.tsx").as_posix()),
            )
            size = image.width, image.height
            made[source] = tileset_edits.new_tileset(
                locate(folder, source), locate(folder, picture), size, cut
            )
        written = path_from(locate(folder, path).parent, locate(folder, source))
        return {path: tileset_edits.add_tileset(map, written, first), **made}

    def _commit(self, label: str, changes: dict[str, TiledFile], merge: Hashable = None) -> None:
        self.session.edit_files(label, changes, merge=merge)
        self.refresh()

    def _open(self, path: str, kind: str) -> TiledFile:
        file = self.session.files.open(path, kind)
        assert isinstance(file, TiledFile)
        return file

    def _take_stock(self) -> None:
        """List the layers and the tilesets, and keep the choices that still make sense."""
        self.layers, self.shown, self.tilesets = {}, {}, []
        if self.file is None or self.map is None:
            return
        palette = palette_of(self.map)
        firsts = {each.whole("firstgid") for each in self.file.root.children("tilesets")}
        self.tilesets = [Tileset(palette, first, data) for first, data in palette.tilesets if first in firsts]
        self.layers = {layer.key: layer for layer in layers_in(self.file.root)}
        self.shown = shown_layers(self.file, self.map)
        if self.layer not in self.layers:
            self.layer = next(
                reversed([key for key in self.layers if key in self.file.cells] or list(self.layers)), 0
            )
        if self.tileset is None:
            self.first = self.tilesets[0].first if self.tilesets else 0
        if isinstance(ink := self.ink, Terrain):
            self.ink = next(
                (new for each in self.tilesets for new in each.terrains if new[:3] == ink[:3]), None
            )
        elif ink and not all(palette.has(gid) for gid in np.unique(ink.cells & GID_MASK).tolist() if gid):
            self.ink = None
        if self.ink is None and self.tileset is not None:
            self.ink = self.tileset.first_ink
