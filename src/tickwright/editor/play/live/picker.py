"""Picking an entity in the picture of a paused game, and the outline of the selected one."""

from __future__ import annotations

from collections.abc import Callable, Sequence

from PySide6.QtCore import QEvent, QObject, QPointF, QRectF, QSizeF, Qt
from PySide6.QtGui import QColor, QMouseEvent, QPen, QPolygonF
from PySide6.QtWidgets import QWidget

from tickwright.editor.look import theme
from tickwright.editor.play.live.cover import is_shortcut_for_the_scene
from tickwright.ui.painting import smooth_painter
from tickwright.ui.view import GameView

Shapes = Sequence[Sequence[Sequence[float]]]
_PRESSES = (QEvent.Type.MouseButtonPress, QEvent.Type.MouseButtonDblClick)


class Picker(QWidget):
    """While `is_on`, a left click goes to `pick`, as a share of the picture, and not to the game."""

    def __init__(self, view: GameView, pick: Callable[[tuple[float, float]], object]) -> None:
        super().__init__(view)
        self.is_on = False
        self.is_live = True
        """While the scene is out of sight, the keys that would edit it go to the game."""
        self.shapes: Shapes = ()
        self._view, self._pick = view, pick
        self.setAttribute(Qt.WidgetAttribute.WA_TransparentForMouseEvents)
        view.installEventFilter(self)
        self.hide()

    def show_shapes(self, shapes: Shapes) -> None:
        if shapes != self.shapes:
            self.shapes = shapes
            self.setGeometry(self._view.rect())
            self.setVisible(bool(shapes))
            self.update()

    def eventFilter(self, watched: QObject, event: QEvent) -> bool:
        if event.type() == QEvent.Type.Resize:
            self.setGeometry(self._view.rect())
        if self.is_live and is_shortcut_for_the_scene(event):
            event.accept()
            return True
        if not (self.is_on and event.type() in _PRESSES and isinstance(event, QMouseEvent)):
            return False
        if event.button() != Qt.MouseButton.LeftButton:
            return False
        area = self._picture()
        at = event.position() - area.topLeft()
        self._pick((at.x() / area.width(), at.y() / area.height()))
        event.accept()
        return True

    def _picture(self) -> QRectF:
        """A paused game does not follow the view's size, so its picture is fitted in."""
        whole, picture = QRectF(self._view.rect()), self._view.surface.picture
        size = whole.size() if picture is None else QSizeF(picture.size())
        area = QRectF(QPointF(), size.scaled(whole.size(), Qt.AspectRatioMode.KeepAspectRatio))
        area.moveCenter(whole.center())
        return area

    def paintEvent(self, event: object) -> None:
        area = self._picture()
        with smooth_painter(self) as painter:
            painter.setBrush(Qt.BrushStyle.NoBrush)
            for shape in self.shapes:
                points = [area.topLeft() + QPointF(x * area.width(), y * area.height()) for x, y in shape]
                for color, width in ((QColor(0, 0, 0, 150), 4), (QColor(theme.GOOD), 2)):
                    painter.setPen(QPen(color, width))
                    if len(points) > 1:
                        painter.drawPolygon(QPolygonF(points))
                    else:
                        painter.drawEllipse(points[0], 7, 7)
