"""A game's overlays in a test: made as a window makes them, but unseen, and on the test's own thread."""

from __future__ import annotations

from collections.abc import Callable

import numpy as np
from numpy.typing import NDArray
from PySide6.QtCore import QEvent, QPoint, QPointF, Qt
from PySide6.QtGui import QImage, QInputMethodEvent, QMouseEvent, QPainter, QRegion
from PySide6.QtWidgets import QAbstractButton, QApplication, QCheckBox, QRadioButton, QWidget

from tickwright.core.vec2 import VecLike
from tickwright.crossing.names import Names
from tickwright.game.game import Game
from tickwright.game.runtime import runtime_of
from tickwright.host.frame_runner import FrameRunner
from tickwright.host.window_link import WindowLink
from tickwright.input.keys import MouseButton
from tickwright.link.channel import LocalChannel
from tickwright.link.port import Port
from tickwright.pacing.pacer import Unpaced
from tickwright.pacing.wall_clock import WallClock
from tickwright.ui.controls import QT_BUTTONS
from tickwright.ui.layer import OverlayLayer
from tickwright.ui.qt_types import load_qt_types


class OverlayHost:
    """Holds the overlays until the game closes. All that crosses is copied, as it is between processes."""

    def __init__(self, game: Game, on_error: Callable[[BaseException], None]) -> None:
        self._application = QApplication.instance() or QApplication(["tickwright", "-platform", "offscreen"])
        self._runtime = runtime = runtime_of(game)
        load_qt_types()
        if runtime.folder is not None:
            runtime.folder.activate()
        game_end, window_end = LocalChannel.pair(Names(trusted=True))
        self._port = Port(window_end, game.settings, game.folder if runtime.folder else None)
        self._port.faults.listeners.append(on_error)
        self._window = QWidget()
        self._window.setAttribute(Qt.WidgetAttribute.WA_DontShowOnScreen)
        self.layer = OverlayLayer(self._window, self._port)
        classes = self.layer.find_classes()

        self._loop = FrameRunner(game, Unpaced(game.settings), WallClock())
        self._link = WindowLink(self._loop, game_end)
        self._link.open(game.quit)
        self._port.start(lambda: None)
        runtime.on_close.append(self._close)
        self.update()
        for kind in classes:
            self.layer.add(kind)
        self._window.show()
        self.update()

    def update(self) -> None:
        """Let the overlays catch up with the game."""
        self._loop.run_calls()
        viewport = self._runtime.presenter.viewport
        size = round(viewport.pixel_width / viewport.ratio), round(viewport.pixel_height / viewport.ratio)
        self._window.resize(*size)
        self.layer.resize(*size)
        self._port.pump()
        self._application.processEvents()

    def point_to_click(self, name: str) -> tuple[int, int] | None:
        """Return where to click the widget with an object name or a button's text, or None if there is none.

        Raises `LookupError` if a player could not click it.
        """
        reason = ""
        for widget in self.layer.findChildren(QWidget):
            if not name or name not in _names_of(widget):
                continue
            point = widget.mapTo(self.layer, _aim(widget))
            if not (widget.isVisible() and widget.isEnabled()):
                reason = "it is disabled" if widget.isVisible() else reason or "it is hidden"
            elif (found := self._control_at(point)) and (found is widget or widget.isAncestorOf(found)):
                return point.x(), point.y()
            else:
                reason = "it is out of view, behind another widget, or no control"
        if reason:
            raise LookupError(f"{name!r} cannot be clicked: {reason}.")
        return None

    def covers(self, place: VecLike) -> bool:
        """Tell whether an overlay has a control or a panel at a place in the window."""
        return self.layer.wants_mouse(QPoint(round(place[0]), round(place[1])))

    def click(self, place: VecLike, button: MouseButton) -> bool:
        """Click at a place in the window, and tell whether an overlay took the click."""
        point = QPoint(round(place[0]), round(place[1]))
        if (widget := self._control_at(point)) is None:
            if focused := self._window.focusWidget():
                focused.clearFocus()
            return False
        is_taken, pressed = self.layer.is_solid_at(point), QT_BUTTONS[button]
        if widget.isEnabled() and widget.focusPolicy() & Qt.FocusPolicy.ClickFocus:
            widget.setFocus(Qt.FocusReason.MouseFocusReason)
        local, whole = QPointF(widget.mapFrom(self.layer, point)), QPointF(self.layer.mapToGlobal(point))
        strokes = (
            (QEvent.Type.MouseButtonPress, pressed),
            (QEvent.Type.MouseButtonRelease, Qt.MouseButton.NoButton),
        )
        for kind, held in strokes:
            event = QMouseEvent(kind, local, whole, pressed, held, Qt.KeyboardModifier.NoModifier)
            QApplication.sendEvent(widget, event)
            is_taken |= event.isAccepted()
        self.update()
        return is_taken

    def type_text(self, text: str) -> bool:
        """Type into the text box that has the keyboard, and tell whether there is one."""
        box = self._window.focusWidget()
        if not (box and box.isVisible() and box.testAttribute(Qt.WidgetAttribute.WA_InputMethodEnabled)):
            return False
        event = QInputMethodEvent()
        event.setCommitString(text)
        QApplication.sendEvent(box, event)
        self.update()
        return True

    def over(self, picture: NDArray[np.uint8]) -> NDArray[np.uint8]:
        """Return a picture of the game with the overlays on it."""
        picture = np.array(picture, order="C")
        height, width, _ = picture.shape
        image = QImage(picture.data, width, height, 4 * width, QImage.Format.Format_RGBA8888)
        image.setDevicePixelRatio(self._runtime.presenter.viewport.ratio)
        with QPainter(image) as painter:
            self.layer.render(painter, QPoint(), QRegion(), QWidget.RenderFlag.DrawChildren)
        return picture

    def _control_at(self, point: QPoint) -> QWidget | None:
        self.layer.aim(point)
        return self.layer.childAt(point) if self.layer.wants_mouse(point) else None

    def _close(self) -> None:
        self._link.close()
        self._port.pump()
        self.layer.end()
        self._window.close()
        self._window.deleteLater()
        QApplication.sendPostedEvents(self._window, QEvent.Type.DeferredDelete)


def _names_of(widget: QWidget) -> tuple[str, str]:
    """Return its object name, and a button's text as the player reads it."""
    text = widget.text() if isinstance(widget, QAbstractButton) else ""
    return widget.objectName(), "&".join(part.replace("&", "") for part in text.split("&&"))


def _aim(widget: QWidget) -> QPoint:
    """Return the middle, or the box of a check box, which ignores clicks beyond its text."""
    middle = widget.rect().center()
    if isinstance(widget, QCheckBox | QRadioButton):
        middle.setX(widget.width() - 8 if widget.isRightToLeft() else 8)
    return middle
