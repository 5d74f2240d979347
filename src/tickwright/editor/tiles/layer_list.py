"""The map's layers, the highest first."""

from __future__ import annotations

from functools import partial

from PySide6.QtCore import QSize, Qt
from PySide6.QtGui import QColor
from PySide6.QtWidgets import QListWidget, QListWidgetItem, QMenu, QWidget

from tickwright.editor.look import theme
from tickwright.editor.look.icons import icon
from tickwright.editor.look.widgets import action, column, label, plain_tip, row, tool, with_menu
from tickwright.editor.look.wrapping import Wrapping
from tickwright.editor.tiles import map_edits
from tickwright.editor.tiles.names import named
from tickwright.editor.tiles.workbench import Workbench
from tickwright.maps.prepared.options import read_options
from tickwright.maps.tiled.properties import plain_name

_SYMBOLS = {"tilelayer": "grid", "objectgroup": "entity", "imagelayer": "sprite", "group": "folder"}
_KEY = Qt.ItemDataRole.UserRole


class LayerList(QWidget):
    def __init__(self, bench: Workbench) -> None:
        super().__init__()
        self._bench = bench
        self.view = named(QListWidget(), "Map layers")
        self.view.setStyleSheet("QListView::item { padding: 3px 2px }")
        self.view.setIconSize(QSize(16, 16))
        Wrapping(self.view, taken=54)
        self.view.setMinimumHeight(60)
        self.view.currentItemChanged.connect(lambda item, _: bench.choose(layer=item and item.data(_KEY)))
        self.view.itemChanged.connect(self._edited)
        self._of_layer = [
            named(tool("up", "Raise the layer", partial(self._move, 1))),
            named(tool("down", "Lower the layer", partial(self._move, -1))),
            named(tool("delete", "Delete the layer", self._delete)),
            named(with_menu(tool("more", "More for the layer"), self._offer)),
        ]
        adder = named(tool("add", "Add a layer", bench.add_layer))
        column(
            row(label("Layers", "heading"), None, adder, *self._of_layer, spacing=1),
            self.view,
            on=self,
            spacing=2,
        )
        action(self.view, "Delete the layer", self._delete, "Del").setShortcutContext(
            Qt.ShortcutContext.WidgetShortcut
        )
        bench.changed.connect(self._refresh)

    def _refresh(self) -> None:
        """Rows are kept and rewritten, since this may run inside a signal of one of them."""
        bench, view = self._bench, self.view
        view.blockSignals(True)
        while view.count() > len(bench.layers):
            view.takeItem(view.count() - 1)
        for at, layer in enumerate(reversed(bench.layers.values())):
            item = view.item(at) or QListWidgetItem(view)
            item.setFlags(item.flags() | Qt.ItemFlag.ItemIsEditable | Qt.ItemFlag.ItemIsUserCheckable)
            item.setData(_KEY, layer.key)
            item.setText(_indent(len(layer.groups)) + layer.name)
            item.setToolTip(plain_tip(f"{layer.name}\nUntick it to hide it, and double-click to rename it."))
            item.setIcon(
                icon(
                    _SYMBOLS[layer.node.layer_kind], theme.GOOD if self._is_solid(layer.key) else theme.MUTED
                )
            )
            item.setCheckState(
                Qt.CheckState.Checked if layer.node.flag("visible", True) else Qt.CheckState.Unchecked
            )
            is_shown = all(each.flag("visible", True) for each in (layer.node, *layer.groups))
            item.setForeground(QColor(theme.TEXT if is_shown else theme.FAINT))
            if layer.key == bench.layer:
                view.setCurrentItem(item)
        view.blockSignals(False)
        for each in self._of_layer:
            each.setEnabled(bench.layer in bench.layers)

    def _is_solid(self, key: int) -> bool:
        layer = self._bench.shown.get(key)
        return layer is not None and read_options(layer.properties).get("solid", _is_named_solid(layer.name))

    def _edited(self, item: QListWidgetItem) -> None:
        layer = self._bench.layers[item.data(_KEY)]
        name, is_visible = (
            item.text().removeprefix(_indent(len(layer.groups))),
            item.checkState() == Qt.CheckState.Checked,
        )
        if is_visible != layer.node.flag("visible", True):
            self._set("Show layer" if is_visible else "Hide layer", layer.key, visible=is_visible)
        elif name != layer.name and name.strip():
            self._set("Rename layer", layer.key, name=name.strip())
        self._refresh()

    def _set(self, text: str, key: int, **values: object) -> None:
        self._bench.edit(text, lambda map: map_edits.set_layer(map, key, **values))

    def _move(self, by: int) -> None:
        self._bench.edit("Move layer", lambda map: map_edits.move_layer(map, self._bench.layer, by))

    def _delete(self) -> None:
        if self._bench.layer in self._bench.layers:
            self._bench.edit("Delete layer", lambda map: map_edits.remove_layer(map, self._bench.layer))

    def _offer(self, menu: QMenu) -> None:
        bench, key = self._bench, self._bench.layer
        layer, is_solid = bench.layers[key], self._is_solid(key)
        is_locked = layer.node.flag("locked")
        action(menu, "Rename", lambda: self.view.editItem(self.view.currentItem()))
        action(
            menu,
            "Unlock" if is_locked else "Lock",
            partial(self._set, "Lock or unlock layer", key, locked=not is_locked or None),
        )
        if key in bench.shown and bench.shown[key].kind != "image":
            text = "Make it not all solid" if is_solid else "Make all of it solid"
            change = partial(
                map_edits.set_layer_solid,
                key=key,
                is_solid=not is_solid,
                is_solid_anyway=_is_named_solid(layer.name),
            )
            action(menu, text, partial(bench.edit, "Set the layer's solidity", change))


def _is_named_solid(name: str) -> bool:
    return plain_name(name) in ("collision", "collisions")


def _indent(depth: int) -> str:
    return "\N{EM SPACE}" * depth
