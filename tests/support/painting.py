"""Working the Tiles panel as a person does."""

import json

import numpy as np
from PySide6.QtCore import QPoint, Qt
from PySide6.QtTest import QTest
from PySide6.QtWidgets import QApplication, QComboBox, QLineEdit, QSpinBox, QWidget
from support.game_folders import write_folder

import tickwright as tw

LEFT, PLAIN = Qt.MouseButton.LeftButton, Qt.KeyboardModifier.NoModifier
SHIFT, CONTROL = Qt.KeyboardModifier.ShiftModifier, Qt.KeyboardModifier.ControlModifier


def write_scene(folder, map=None):
    scene = {"entities": [{"id": "hero", "name": "hero", "position": [-90, -90]}]}
    scene |= {"map": map} if map else {}
    settings = {"title": "Moth", "startScene": "scenes/main.json"}
    return write_folder(
        folder, {"scenes/main.json": json.dumps(scene), "config/game.json": json.dumps(settings)}
    )


def files_in(folder):
    return {
        path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()
    }


def gids_of(layer, block=None):
    """The cells of an engine's layer, with their flips."""
    x, y, columns, rows = block or layer.map.cells
    tiles = [[layer[x + i, y + j] for i in range(columns)] for j in range(rows)]
    return [[tile._cell if tile else 0 for tile in row] for row in tiles]


def saved_gids(path, layer="Ground", block=None):
    with tw.Game() as game:
        return gids_of(game.scene.load_map(path, spawn=False).layer(layer), block)


class Hand:
    def __init__(self, window):
        self.window, self.session = window, window.session
        self.panel, self.bench, self.view = window.tiles, window.tiles.bench, window.viewport.scene_view
        self.said = []
        self.session.refused.connect(self.said.append)
        window.show_panel(self.panel)
        self.view.look(tw.Vec2(24, 16), 3)

    def find(self, name):
        return next(each for each in reversed(self.window.findChildren(QWidget, name)) if each.isVisible())

    def click(self, name):
        QTest.mouseClick(self.find(name), LEFT)

    def fill_in(self, verb, **fields):
        for name, value in fields.items():
            widget = self.find(name.replace("_", " "))
            if isinstance(widget, QComboBox):
                assert widget.findData(value) >= 0
                widget.setCurrentIndex(widget.findData(value))
            elif isinstance(widget, QSpinBox | QLineEdit):
                widget.selectAll()
                QTest.keyClicks(widget, str(value))
            else:
                widget.setChecked(value)
        self.click(verb)

    def press(self, key, held=PLAIN):
        QTest.keyClick(self.view, Qt.Key[f"Key_{key}"], held)

    def pick(self, one, other=None):
        palette = self.panel.palette_view
        self._drag(palette.viewport(), [palette.place_of(*at).center() for at in (one, other or one)], PLAIN)

    def drag(self, *cells, **how):
        layer = self.bench.shown[self.bench.layer]
        self.drag_in_world(*map(layer.cell_center, cells), **how)

    def drag_in_world(self, *points, **how):
        places = [QPoint(*map(round, self.view.to_widget(tw.Vec2(*point)))) for point in points]
        self._drag(self.view, places, **how)

    def shown(self, layer="Ground", block=None):
        self.view.repaint()
        return gids_of(self.view.preview.map.layer(layer), block)

    def ids(self, layer="Ground"):
        return np.array(self.shown(layer)) - 1

    def _drag(self, widget, places, held=PLAIN, release=True, draws=False):
        QTest.mousePress(widget, LEFT, held, places[0])
        for place in places[1:]:
            QTest.mouseMove(widget, place)
            if draws:
                QApplication.processEvents()
        widget.repaint()
        if release:
            QTest.mouseRelease(widget, LEFT, held, places[-1])
        QApplication.processEvents()
