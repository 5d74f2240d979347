"""The clock of the previews. It runs only while something moves and the view is being drawn."""

from __future__ import annotations

import time
from typing import TYPE_CHECKING

from PySide6.QtCore import QObject, QTimer

if TYPE_CHECKING:
    from tickwright.editor.viewport.canvas import Canvas

MODES = {"selection": "Preview the selection", "all": "Preview everything", "none": "Preview nothing"}
_FRAME, _LONGEST = 1 / 40, 0.1


class Playback(QObject):
    """Each picture asks for the next, so the previews stop by themselves in a view that is not shown."""

    def __init__(self, canvas: Canvas) -> None:
        super().__init__(canvas)
        self._canvas, self.mode = canvas, "selection"
        self.timer = QTimer(self, singleShot=True)
        self.timer.timeout.connect(self._tick)
        self._since = 0.0

    def choose(self) -> None:
        """Tell the preview what is to move."""
        canvas, session = self._canvas, self._canvas.session
        canvas.preview.sync()
        ids, chosen = canvas.preview.motion.ids if self.mode != "none" else (), set(session.selection)
        if self.mode == "selection":
            ids = [id for id in ids if id in chosen or not chosen.isdisjoint(session.outline.ancestors(id))]
        canvas.preview.play([id for id in ids if not canvas.locks.has("hidden", id)])

    def go_on(self, cost: float = 0) -> None:
        """Ask for the next frame. It waits as long as the last took to draw, to leave time for the user."""
        if not self._canvas.preview.motion.playing:
            self.timer.stop()
        elif not self.timer.isActive():
            self._since = time.monotonic() - cost
            self.timer.start(round(1000 * max(_FRAME - cost, cost)))

    def _tick(self) -> None:
        if not self._canvas.isVisible():
            return
        if self._canvas.preview.advance(min(time.monotonic() - self._since, _LONGEST)):
            self._canvas.update()
        else:
            self.go_on()
