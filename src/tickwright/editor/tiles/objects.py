"""Showing a map's objects in the scene view, and selecting and moving them."""

from __future__ import annotations

import numpy as np
from PySide6.QtCore import QPointF, QRectF, Qt
from PySide6.QtGui import QColor, QPainter, QPainterPath, QPainterPathStroker, QPen, QPolygonF

from tickwright.core.vec2 import Vec2
from tickwright.editor.look import theme
from tickwright.editor.tiles import map_edits
from tickwright.editor.tiles.workbench import Workbench
from tickwright.editor.viewport.canvas import Canvas
from tickwright.maps import MapObject, TileMap
from tickwright.maps.load import is_visible
from tickwright.ui.painting import faded

MAX_SHOWN = 600
_MAX_NAMED = 80
_COLOR = "#56d4dd"
_REACH = 6


class MapObjects:
    """A drag moves their outlines, and the map changes when it ends."""

    def __init__(self, bench: Workbench, canvas: Canvas) -> None:
        self._bench, self._canvas = bench, canvas
        self.selection: set[int] = set()
        self.offset = Vec2()
        self._map: TileMap | None = None
        self._all: list[MapObject] = []
        self._boxes = np.zeros((0, 4))

    def at(self, place: QPointF) -> MapObject | None:
        """Return the object under a point of the widget: a selected one, or else the smallest."""
        stroker = QPainterPathStroker(QPen(QColor(), 2 * _REACH))
        hits = []
        for each in reversed(self._touching(QRectF(place, place))):
            path = self._outline(each)
            if (each.shape != "polyline" and path.contains(place)) or stroker.createStroke(path).contains(
                place
            ):
                hits.append(each)
        return min(
            hits, key=lambda each: (each.id not in self.selection, each.size.x * each.size.y), default=None
        )

    def inside(self, area: QRectF) -> set[int]:
        return {each.id for each in self._touching(area) if area.contains(self._outline(each).boundingRect())}

    def move(self, by: Vec2, merge: str | None = None) -> None:
        if self.selection:
            self._bench.edit(
                "Move objects", lambda map: map_edits.move_objects(map, self.selection, by), merge
            )

    def delete(self) -> None:
        if self.selection:
            self._bench.edit("Delete objects", lambda map: map_edits.remove_objects(map, self.selection))

    def paint(self, painter: QPainter, is_chosen: bool) -> None:
        """Outline them. Tiles and text, which the engine draws, get an outline only from their own tool."""
        shown = self._touching(QRectF(self._canvas.rect()))[-MAX_SHOWN:]
        for each in shown:
            is_selected, is_drawn = is_chosen and each.id in self.selection, each.shape in ("tile", "text")
            if is_drawn and not is_chosen:
                continue
            color, path = theme.ACCENT if is_selected else _COLOR, self._outline(each)
            if is_selected:
                path.translate(*self.offset * self._canvas.zoom)
            painter.setPen(
                QPen(faded(color, 255 if is_selected else 190 if is_chosen else 120), 1 + is_selected)
            )
            is_hollow = each.shape == "polyline" or (is_drawn and not is_selected)
            painter.setBrush(faded(color, 0 if is_hollow else 60 if is_selected else 20))
            painter.drawPath(path)
            if (name := (each.name or each.class_name)[:40]) and (is_selected or len(shown) <= _MAX_NAMED):
                box, width = path.boundingRect(), painter.fontMetrics().horizontalAdvance(name) + 8
                tag = QRectF(box.center().x() - width / 2, box.top() - 19, width, 16)
                painter.fillRect(tag, faded(theme.GROUND, 170))
                painter.setPen(QColor(color))
                painter.drawText(tag, Qt.AlignmentFlag.AlignCenter, name)

    def _outline(self, each: MapObject) -> QPainterPath:
        points, path = [QPointF(*self._canvas.to_widget(point)) for point in each.points], QPainterPath()
        if each.bounds.size == (0, 0):
            path.addEllipse(QPointF(*self._canvas.to_widget(each.position)), 5, 5)
        else:
            path.addPolygon(QPolygonF(points if each.shape == "polyline" else points + points[:1]))
        return path

    def _touching(self, area: QRectF) -> list[MapObject]:
        """Return those whose boxes come near a part of the widget."""
        if (map := self._canvas.preview.map) is not self._map:
            self._map, self._all = map, [each for each in map.objects if is_visible(each)] if map else []
            self._boxes = np.array([tuple(each.bounds) for each in self._all]).reshape(-1, 4)
            self.selection &= {each.id for each in self._all}
        area = area.adjusted(-2 * _REACH, -2 * _REACH, 2 * _REACH, 2 * _REACH)
        low, high = (tuple(self._canvas.to_world(corner)) for corner in (area.topLeft(), area.bottomRight()))
        corners, sizes = self._boxes[:, :2], self._boxes[:, 2:]
        return [self._all[n] for n in np.flatnonzero(((corners <= high) & (corners + sizes >= low)).all(1))]
