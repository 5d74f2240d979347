"""The form that makes a terrain of a plain autotile sheet."""

from __future__ import annotations

import contextlib
from collections.abc import Sequence

import numpy as np
from PySide6.QtWidgets import QCheckBox, QComboBox, QLineEdit, QWidget

from tickwright.editor.tiles import pictures, tileset_edits
from tickwright.editor.tiles.dialogs import Form
from tickwright.editor.tiles.names import named
from tickwright.editor.tiles.tilesets import Tileset
from tickwright.editor.tiles.tree import Node
from tickwright.editor.tiles.workbench import Workbench
from tickwright.maps.autotile.autotiler import Autotiler
from tickwright.maps.autotile.layouts import LAYOUTS
from tickwright.maps.tiled.model import CellRect

_LAYOUTS = {"block9": tuple(line[:3] for line in LAYOUTS["sides16"][:3]), **LAYOUTS}
_LAYOUT_TITLES = {
    "block9": "A block of corners, edges and a middle",
    "sides16": "A block with a column, a row and a lone tile",
    "godot16": "Godot's, by sides",
    "binary16": "Binary order, by sides",
    "corners16": "By corners, or dual grid",
    "godot47": "Godot's 47 tiles",
    "tilesetter47": "Tilesetter's 47 tiles",
    "gamemaker47": "GameMaker's 47 tiles",
    "blob47": "The blob of 47 tiles",
}
_SAMPLE = (
    "............",
    ".#####..###.",
    ".######.#.#.",
    ".######.###.",
    ".###........",
    ".###..###.#.",
    "............",
)


class TerrainForm(Form):
    """Tries layouts on the sheet, from the top left of the chosen tiles, and shows what each would paint."""

    def __init__(self, parent: QWidget, bench: Workbench, tileset: Tileset, block: CellRect) -> None:
        super().__init__(parent, "New terrain", "Create")
        self._bench, self._tileset = bench, tileset
        self._first = block[1] * tileset.columns + block[0]
        taken = {each.set_name for each in tileset.terrains}
        names = (f"Terrain {number}" for number in range(1, len(taken) + 2))
        self._name = named(QLineEdit(next(name for name in names if name not in taken)), "Terrain name")
        self._layout, self._solid = (
            named(QComboBox(), "Layout"),
            named(QCheckBox("Its tiles are solid"), "Solid terrain"),
        )
        self._solid.setChecked(True)
        sizes = {name: (len(layout[0]), len(layout)) for name, layout in _LAYOUTS.items()}
        for name in sorted(sizes, key=lambda name: sizes[name] != block[2:]):
            columns, rows = sizes[name]
            if block[0] + columns <= tileset.columns and block[1] + rows <= tileset.rows:
                self._layout.addItem(f"{columns} by {rows}: {_LAYOUT_TITLES[name]}", name)
        for title, widget in (("Name", self._name), ("Layout", self._layout), ("", self._solid)):
            self.rows.addRow(title, widget)
        self._layout.currentIndexChanged.connect(self._draw)
        with contextlib.suppress(ValueError):
            self._draw()

    def apply(self) -> None:
        tileset, name = self._tileset, self._name.text().strip()
        if any(each.set_name == name for each in tileset.terrains):
            raise ValueError(f"The tileset has a terrain set {name!r} already.")
        masks = tileset_edits.layout_masks(self._chosen(), self._first, tileset.columns)
        solid = [id for id in masks if self._solid.isChecked() and not tileset.has(id, "solid")]

        def change(node: Node) -> None:
            tileset_edits.mark_tiles(node, "solid", dict.fromkeys(solid, True))
            tileset_edits.add_terrain(node, name, masks)

        self._bench.edit_tileset("New terrain", tileset, change)
        terrains = self._bench.tileset.terrains if self._bench.tileset else []
        self._bench.choose(ink=next((each for each in terrains if each.set_name == name), None))

    def _chosen(self) -> Sequence[Sequence[int]]:
        if not self._layout.count():
            self.problem.setText(
                text := "Choose a block of at least 3 by 3 tiles of a sheet in the palette first."
            )
            raise ValueError(text)
        return _LAYOUTS[self._layout.currentData()]

    def _draw(self) -> None:
        autotiler = Autotiler.from_sheet(self._chosen(), first=self._first, columns=self._tileset.columns)
        ids = autotiler.tiles(np.array([list(line) for line in _SAMPLE]) == "#")
        gids = np.where(ids < 0, 0, ids + self._tileset.first).astype(np.uint32)
        self.picture.setPixmap(pictures.sample(self._tileset.palette, gids, 32))
