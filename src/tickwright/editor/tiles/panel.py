"""The Tiles panel: the tools, the palette, the terrains and the layers."""

from __future__ import annotations

from functools import partial

import numpy as np
from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QIcon
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QToolButton, QWidget

from tickwright.editor.look.combo import Combo
from tickwright.editor.look.widgets import action, button, column, label, plain_tip, row, tool, with_menu
from tickwright.editor.look.wrapping import Wrapping
from tickwright.editor.model.project import Project
from tickwright.editor.tiles import dialogs, pictures, tileset_edits
from tickwright.editor.tiles.inks import Stamp, Terrain
from tickwright.editor.tiles.layer_list import LayerList
from tickwright.editor.tiles.names import named
from tickwright.editor.tiles.palette_view import PaletteView
from tickwright.editor.tiles.pictures import ICONS
from tickwright.editor.tiles.pointer import STAMP_KEYS, TOOL_KEYS, Pointer, change_stamp
from tickwright.editor.tiles.terrain_form import TerrainForm
from tickwright.editor.tiles.tilesets import Tileset
from tickwright.editor.tiles.workbench import Workbench
from tickwright.editor.viewport.canvas import Canvas

_TOOL_TIPS = {
    "brush": "Hold Shift for a rectangle, or Ctrl to pick.",
    "rectangle": "Drag from corner to corner.",
    "fill": "Replaces the tiles that are alike and touch.",
    "picker": "Click a tile of the map, or drag for a stamp.",
    "eraser": "Hold Shift for a rectangle.",
    "objects": "Select and move the map's objects. Hold Ctrl to move by whole cells.",
}
_STAMP_TOOLS = {
    "X": (ICONS["flip across"], "Flip sideways"),
    "Y": (ICONS["flip down"], "Flip upside down"),
    "Z": ("rotate", "Turn clockwise"),
}
_NO_MAP = "This scene has no map. Make one to paint on, or drag one from Assets into the scene."
_TERRAIN_ROW = 32


class TilesPanel(QWidget):
    """While it is in front and one of its tools is chosen, the pointer paints in the scene view."""

    def __init__(self, project: Project, canvas: Canvas) -> None:
        super().__init__()
        named(self, "Tiles panel")
        self._project, self._canvas = project, canvas
        bench = self.bench = Workbench(project.session, canvas.preview)
        self.pointer = Pointer(bench, canvas, self)
        self.palette_view, self.layers = PaletteView(bench), LayerList(bench)
        self._listed: Tileset | None = None
        self._notice = label("", "muted", wrap=True)
        self._notice.setAlignment(Qt.AlignmentFlag.AlignHCenter)
        self._maker = named(button("New map", self.new_map, "map"))
        self._empty, self._work = QWidget(), QWidget()
        column(self._notice, row(None, self._maker, None), None, on=self._empty, margin=16, spacing=12)
        self._arrange()
        column(self._empty, self._work, on=self, margin=8)
        for text, key, call in (
            *((name.capitalize(), key, partial(bench.choose, tool=name)) for name, key in TOOL_KEYS.items()),
            *((_STAMP_TOOLS[key][1], key, partial(change_stamp, bench, key)) for key in STAMP_KEYS),
        ):
            action(self._work, text, call, key).setShortcutContext(
                Qt.ShortcutContext.WidgetWithChildrenShortcut
            )
        session = project.session
        for signal in (
            session.changed,
            session.file_changed,
            session.settings_changed,
            project.library.changed,
        ):
            signal.connect(self._follow)
        session.selection_changed.connect(self._yield_to_entities)
        bench.changed.connect(self._show)
        self._show()

    def new_map(self) -> None:
        dialogs.NewMapForm(self, self.bench, self._project.library, self._canvas.preview.screen()).open()

    def showEvent(self, event: object) -> None:
        self.bench.refresh()
        self.bench.choose(tool=(self.bench.tool or "brush") if self.bench.file else "")

    def hideEvent(self, event: object) -> None:
        self._canvas.update()

    def _arrange(self) -> None:
        bench = self.bench
        self._tools = {name: self._tool_button(name, key) for name, key in TOOL_KEYS.items()}
        self._stamp_tools = [
            named(tool(symbol, text, partial(change_stamp, bench, key)))
            for key, (symbol, text) in _STAMP_TOOLS.items()
        ]
        for each, key in zip(self._stamp_tools, _STAMP_TOOLS, strict=True):
            each.setToolTip(f"{each.accessibleName()} ({key})")
        self._tilesets = named(Combo(), "Tileset")
        self._tilesets.activated.connect(lambda at: bench.show_tileset(bench.tilesets[at].first))
        adder = named(
            tool(
                "add", "Add a tileset", lambda: dialogs.TilesetForm(self, bench, self._project.library).open()
            )
        )
        self._more = named(with_menu(tool("more", "More for the tileset"), self._offer))
        self._marks = {
            "solid": self._mark_button("solid", "Solid", "The chosen tiles block whatever meets them."),
            "oneway": self._mark_button(
                "one_way", "One-way", "The chosen tiles block only what comes down on them."
            ),
        }
        self._terrain_maker = named(tool(ICONS["terrain"], "New terrain", self._new_terrain, "Terrain"))
        self._terrain_maker.setToolTip(
            "Make a brush of the chosen block that picks edges and corners by itself."
        )
        self._terrains = named(QListWidget(), "Terrains")
        Wrapping(self._terrains, taken=42, least=_TERRAIN_ROW)
        self._terrains.setIconSize(QSize(26, 26))
        self._terrains.currentRowChanged.connect(self._choose_terrain)
        self._title = label("", "muted", wrap=True)
        self._resizer = named(
            tool("scale", "Resize the map", lambda: dialogs.ResizeForm(self, bench).open(), " ")
        )
        chooser = row(adder, self._more, spacing=1)
        chooser.insertWidget(0, self._tilesets, 1)
        box = column(
            row(*self._tools.values(), None, *self._stamp_tools, spacing=0), chooser, on=self._work, spacing=6
        )
        box.addWidget(self.palette_view, 5)
        box.addLayout(row(*self._marks.values(), None, self._terrain_maker, spacing=1))
        box.addWidget(self._terrains)
        box.addWidget(self.layers, 2)
        foot = row(self._resizer)
        foot.insertWidget(0, self._title, 1)
        box.addLayout(foot)

    def _tool_button(self, name: str, key: str) -> QToolButton:
        made = named(tool(ICONS[name], name.capitalize(), partial(self.bench.choose, tool=name)))
        made.setToolTip(f"{name.capitalize()} ({key})\n{_TOOL_TIPS[name]}")
        made.setCheckable(True)
        made.setIconSize(QSize(18, 18))
        return made

    def _mark_button(self, name: str, text: str, tip: str) -> QToolButton:
        made = named(tool(ICONS[text.lower()], text, None, text))
        made.setToolTip(tip)
        made.setCheckable(True)
        made.clicked.connect(lambda: self.bench.mark(name, made.isChecked()))
        return made

    def _follow(self) -> None:
        if self.isVisible():
            self.bench.refresh()

    def _yield_to_entities(self) -> None:
        if self._project.session.selection:
            self.bench.choose(tool="")

    def _show(self) -> None:
        bench, file, tileset = self.bench, self.bench.file, self.bench.tileset
        self._empty.setVisible(file is None)
        self._work.setVisible(file is not None)
        self._notice.setText(bench.notice or _NO_MAP)
        self._maker.setVisible(not bench.notice)
        if file is None:
            return
        for name, each in self._tools.items():
            each.setChecked(name == bench.tool)
        for each in self._stamp_tools:
            each.setEnabled(isinstance(bench.ink, Stamp))
        self._tilesets.clear()
        self._tilesets.addItems([each.data.name or each.data.path.stem for each in bench.tilesets])
        self._tilesets.setCurrentIndex(bench.tilesets.index(tileset) if tileset else -1)
        ids = bench.chosen_ids()
        for flag, each in self._marks.items():
            each.setEnabled(bool(ids))
            each.setChecked(bool(tileset and ids and all(tileset.has(id, flag) for id in ids)))
        self._more.setEnabled(tileset is not None)
        self._terrain_maker.setEnabled(
            bool(tileset and tileset.columns and not tileset.palette.grid.is_staggered)
        )
        self._title.setText(bench.path)
        self._resizer.setText(
            f"{file.size[0]} \N{MULTIPLICATION SIGN} {file.size[1]}" if file.limits else "Infinite"
        )
        self._show_terrains(tileset)

    def _show_terrains(self, tileset: Tileset | None) -> None:
        view, terrains = self._terrains, tileset.terrains if tileset else []
        view.blockSignals(True)
        if tileset is not self._listed:
            pictures.forget()
            view.clear()
            for terrain in terrains:
                assert tileset is not None
                blob = np.pad(np.full((2, 2), terrain.number), 1)
                gids = (terrain.autotiler.tiles(blob)[1:3, 1:3] + 1).astype(np.uint32)
                item = QListWidgetItem(QIcon(pictures.sample(tileset.palette, gids, 26)), terrain.name, view)
                item.setToolTip(plain_tip(f"Paint with this terrain of the set {terrain.set_name}."))
        self._listed = tileset
        view.setCurrentRow(next((at for at, each in enumerate(terrains) if each is self.bench.ink), -1))
        view.blockSignals(False)
        view.setFixedHeight(_TERRAIN_ROW * min(len(terrains), 3) + 2)
        view.setVisible(bool(terrains))

    def _choose_terrain(self, at: int) -> None:
        if at >= 0 and self.bench.tileset is not None:
            self.bench.choose(ink=self.bench.tileset.terrains[at])

    def _new_terrain(self) -> None:
        if tileset := self.bench.tileset:
            TerrainForm(self, self.bench, tileset, self.palette_view.chosen_block() or (0, 0, 1, 1)).open()

    def _offer(self, menu: QMenu) -> None:
        bench, ink = self.bench, self.bench.ink
        if isinstance(ink, Terrain) and ink.first == bench.first:
            action(
                menu, f"Remove the terrain set {ink.set_name}", partial(self._remove_terrain, ink.set_name)
            )
        change = partial(tileset_edits.remove_tileset, first=bench.first)
        action(menu, "Remove the tileset from the map", partial(bench.edit, "Remove tileset", change))

    def _remove_terrain(self, name: str) -> None:
        if tileset := self.bench.tileset:
            with self.bench.refusing():
                self.bench.edit_tileset(
                    "Remove terrain", tileset, partial(tileset_edits.remove_terrain, name=name)
                )
