"""The picture of the scene: where it looks, what it shows and what lies under a point."""

from __future__ import annotations

import math
import time
from collections.abc import Callable
from functools import lru_cache

from PySide6.QtCore import QPointF, QRectF, Qt, Signal
from PySide6.QtGui import QImage, QPainter, QPaintEvent, QPolygonF, QTransform
from PySide6.QtWidgets import QWidget

from tickwright.core.vec2 import Vec2
from tickwright.editor.look import theme
from tickwright.editor.model.locks import Locks
from tickwright.editor.model.project import Project
from tickwright.editor.viewport import marks
from tickwright.editor.viewport.handles.table import collider_path
from tickwright.editor.viewport.playback import Playback
from tickwright.editor.viewport.preview import Preview
from tickwright.editor.viewport.shapes import camera_frames, point, transform_of

MIN_ZOOM, MAX_ZOOM = 0.02, 64.0
_FAR = 1e9


class Canvas(QWidget):
    """Shows the scene. The engine draws it again only when the scene or the view has changed."""

    view_changed = Signal()
    grid_changed = Signal(int)
    """The grid has taken the size of a map's tiles."""

    def __init__(self, project: Project) -> None:
        super().__init__()
        self.session, self.catalogue = project.session, project.catalogue
        self.locks = Locks(self.session)
        self.preview = Preview(project, self.locks)
        self.playback = Playback(self)
        self.center, self.zoom, self.grid = Vec2(), 1.0, 16.0
        self._tile = 16
        self.shows_grid = self.shows_colliders = self.shows_light = True
        self.collider = lru_cache(4096)(collider_path)
        self.hint = ""
        """Shown while the scene is empty."""
        self.overlays: list[Callable[[QPainter], None]] = []
        """Each draws over the scene and under the marks of entities."""
        self._picture = QImage()
        self._drawn: tuple[object, ...] = ()
        self.is_framed = False
        self.setMinimumSize(240, 160)
        for signal in (self.session.changed, self.session.selection_changed, self.catalogue.changed):
            signal.connect(self.update)
        self.locks.changed.connect(self.update)
        self.session.opened.connect(self.frame_all)
        self.session.settings_changed.connect(self._reload)
        project.library.changed.connect(self._files_changed)

    def view(self) -> QTransform:
        """Return the mapping from the world to the widget."""
        middle = QTransform.fromTranslate(self.width() / 2, self.height() / 2)
        return middle.scale(self.zoom, self.zoom).translate(-self.center.x, -self.center.y)

    def to_world(self, at: QPointF) -> Vec2:
        return self.center + Vec2(at.x() - self.width() / 2, at.y() - self.height() / 2) / self.zoom

    def to_widget(self, at: Vec2) -> Vec2:
        return (at - self.center) * self.zoom + Vec2(self.width() / 2, self.height() / 2)

    def look(self, center: Vec2, zoom: float) -> None:
        self.center = Vec2(*(min(max(each, -_FAR), _FAR) if each == each else 0 for each in center))
        self.zoom, self.is_framed = min(max(MIN_ZOOM, zoom), MAX_ZOOM), False
        self.view_changed.emit()
        self.update()

    def zoom_about(self, at: QPointF, factor: float) -> None:
        held, zoom = self.to_world(at), min(max(self.zoom * factor, MIN_ZOOM), MAX_ZOOM)
        self.look(held + (self.center - held) * (self.zoom / zoom), zoom)

    def frame_all(self) -> None:
        """Show what the camera shows, or all of a prefab, and keep to that as the widget is resized."""
        outline = self.session.outline
        if self.session.is_prefab and outline.entities:
            self._frame(self._bounds(list(outline.entities)), 0.4)
        else:
            frame, _ = camera_frames(outline, self.preview.screen(), self.preview.map_edges())[0]
            self._frame(frame.boundingRect(), 0.88)
        self.is_framed = True

    def frame_selection(self) -> None:
        outline = self.session.outline
        ids = [each.id for id in self.session.selection for each in outline.entities[id].walk()]
        if ids:
            self._frame(self._bounds(ids), 0.6)
        else:
            self.frame_all()

    def shape_of(self, id: str) -> QPolygonF:
        """Return what an entity covers in the world: its picture, or else its icon."""
        self.preview.sync()
        pose = self.session.outline.pose(id)
        if id in self.preview.widgets.rects:
            return QPolygonF(QRectF(*self.preview.widgets.rects[id]))
        if id in self.preview.boxes:
            return transform_of(pose).map(QPolygonF(QRectF(*self.preview.boxes[id][0])))
        half = 12 / self.zoom
        return QPolygonF(QRectF(pose.position.x - half, pose.position.y - half, 2 * half, 2 * half))

    def is_icon_hidden(self, id: str) -> bool:
        """Tell whether an entity's icon would hide its parent's small picture, and so is left out."""
        parent = self.session.outline.parents[id]
        if parent is None or parent not in self.preview.boxes or id in self.session.selection:
            return False
        covered = self.shape_of(parent).boundingRect()
        is_small = max(covered.width(), covered.height()) * self.zoom < 72
        return is_small and covered.intersects(self.shape_of(id).boundingRect())

    def entities_at(self, at: Vec2) -> list[str]:
        """Return the entities under a point, the one in front first. An instance stands for its parts."""
        ids = filter(self.locks.is_free, reversed(self.session.outline.entities))
        hits = [id for id in ids if self.shape_of(id).containsPoint(point(at), Qt.FillRule.OddEvenFill)]
        hits = [id for id in hits if id in self.preview.boxes or not self.is_icon_hidden(id)]
        hits.sort(key=lambda id: -self.preview.boxes[id][1] if id in self.preview.boxes else -_FAR)
        return list(
            dict.fromkeys(id if id in self.session.selection else id.partition("/")[0] for id in hits)
        )

    def entities_in(self, area: QRectF) -> list[str]:
        """Return those that lie wholly in a rectangle of the world."""
        ids = filter(self.locks.is_free, self.session.outline.written)
        return [id for id in ids if area.contains(self.shape_of(id).boundingRect())]

    def paint_tools(self, painter: QPainter) -> None:
        """Draw on top of everything."""

    def paintEvent(self, event: QPaintEvent) -> None:
        ratio, outline, start = self.devicePixelRatioF(), self.session.outline, time.monotonic()
        self.playback.choose()
        how = (self.width(), self.height(), ratio, self.center, self.zoom, self.shows_light)
        if self._drawn != (self.preview.revision, *how):
            pixels = self.preview.render(*how)
            height, width = pixels.shape[:2]
            self._picture = QImage(pixels.tobytes(), width, height, QImage.Format.Format_RGBA8888).copy()
            self._picture.setDevicePixelRatio(ratio)
            self._drawn = (self.preview.revision, *how)
            self._follow_tiles()
        with QPainter(self) as painter:
            painter.drawImage(0, 0, self._picture)
            if self.shows_grid:
                marks.paint_grid(painter, self)
            painter.setRenderHints(
                QPainter.RenderHint.Antialiasing | QPainter.RenderHint.SmoothPixmapTransform
            )
            if not self.session.is_prefab:
                marks.paint_camera(painter, self)
            for overlay in self.overlays:
                painter.save()
                overlay(painter)
                painter.restore()
            marks.paint_entities(painter, self)
            marks.paint_selection(painter, self)
            if not outline.entities and self.preview.map is None:
                area = QRectF(self.rect()).adjusted(30, 0, -30, 0)
                marks.paint_words(painter, area, Qt.AlignmentFlag.AlignCenter, self.hint, theme.MUTED)
            self.paint_tools(painter)
        self.playback.go_on(time.monotonic() - start)

    def resizeEvent(self, event: object) -> None:
        if self.is_framed:
            self.frame_all()

    def _follow_tiles(self) -> None:
        """A typed size holds until a map has other tiles. Oblong ones get one that fits both ways."""
        tile = math.gcd(*map(round, self.preview.map.tile_size)) if self.preview.map else 0
        if tile not in (0, self._tile):
            self.grid = self._tile = tile
            self.grid_changed.emit(tile)
            self.view_changed.emit()

    def _bounds(self, ids: list[str]) -> QRectF:
        bounds = QRectF()
        for id in ids:
            bounds = bounds.united(self.shape_of(id).boundingRect())
        return bounds

    def _frame(self, area: QRectF, share: float) -> None:
        zoom = share * min(self.width() / max(area.width(), 40), self.height() / max(area.height(), 40))
        self.look(Vec2(area.center().x(), area.center().y()), zoom)

    def _files_changed(self, paths: list[str]) -> None:
        if any(path != self.session.path and not path.endswith(".py") for path in paths):
            self._reload()

    def _reload(self) -> None:
        self.preview.reset()
        self._drawn = ()
        self.update()
