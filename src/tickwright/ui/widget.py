"""A game inside someone's own Qt application."""

from __future__ import annotations

import atexit
import os
import secrets
from contextlib import ExitStack

from PySide6.QtCore import QCoreApplication, Signal
from PySide6.QtGui import QCloseEvent, QShowEvent
from PySide6.QtWidgets import QVBoxLayout, QWidget

from tickwright.core.faults import logger
from tickwright.devices.audio import open_output
from tickwright.folder.game_folder import GameFolder
from tickwright.game.game import Game, open_game
from tickwright.game.runtime import runtime_of
from tickwright.host.session import Session
from tickwright.ui.view import GameView

_PATIENCE = 15.0


class _Run:
    """What must be ended however the widget goes. It does not refer to the widget."""

    def __init__(self, session: Session, view: GameView, mute: bool) -> None:
        self.session = session
        self.view = view
        self.started = False
        self.stopped = False
        self._devices = ExitStack()
        if not mute:
            session.on_load.append(
                lambda: self._devices.callback(open_output(session.runtime.audio.cues).close)
            )

    def start(self) -> None:
        if not self.started and not self.stopped:
            self.started = True
            atexit.register(self.stop)
            self.view.start()
            self.session.start()

    def stop(self) -> None:
        if self.stopped:
            return
        self.stopped = True
        if not self.started:
            self.session.game.close()
            return
        atexit.unregister(self.stop)
        self.session.stop()
        self.session.join(_PATIENCE)
        self._devices.close()
        self.view.stop()


class GameWidget(QWidget):
    """Plays a game, or the game folder at a path, inside a Qt application.

    The game starts when the widget is first shown, on a thread of its own. From then on reach it only with
    `game.post`, `game.invoke_async` and `game.events.enqueue`. The widget closes the game when the game
    quits, on `stop()`, and when the widget is closed or deleted or the application ends.

    A folder is played as `tickwright run` plays it, with a fresh seed; a `Game` keeps its seed. Saves go
    to the user's folder. A folder that cannot be loaded, or a wrong overlay name, raises `ConfigError`.
    """

    finished = Signal()
    """Emitted once, on the UI thread, when the game has quit or was stopped, and is closed."""

    def __init__(
        self, game: Game | str | os.PathLike[str], parent: QWidget | None = None, *, mute: bool = False
    ) -> None:
        super().__init__(parent)
        self._game = (
            game if isinstance(game, Game) else open_game(GameFolder(game), seed=secrets.randbits(32))
        )
        runtime = runtime_of(self._game)
        try:
            self._game.verify_access()
            if self._game is game:
                runtime.saves.keep_for_program()
            else:
                runtime.saves.keep()
                runtime.build_start()
            if runtime.folder:
                runtime.folder.activate()
            session, port = Session.in_process(self._game)
            self._view = GameView(port, self)
        except BaseException:
            if self._game is not game:
                self._game.close()
            raise
        self._run = run = _Run(session, self._view, mute)
        box = QVBoxLayout(self)
        box.setContentsMargins(0, 0, 0, 0)
        box.addWidget(self._view)
        self.setFocusProxy(self._view)
        self._view.ended.connect(self.stop)
        self.destroyed.connect(lambda: run.stop())
        if application := QCoreApplication.instance():
            application.aboutToQuit.connect(self.stop)

    @property
    def game(self) -> Game:
        """The game that it plays."""
        return self._game

    @property
    def error(self) -> BaseException | None:
        """What ended the game, such as a renderer that cannot start, or None if it ended in order."""
        return self._view.failure or self._run.session.error

    def stop(self) -> None:
        """End the game after its present frame, and wait until it is closed. The last picture stays."""
        if self._run.stopped:
            return
        self._run.stop()
        if self.error is not None:
            logger.error("The game has ended: %s", self.error)
        self.finished.emit()

    def showEvent(self, event: QShowEvent) -> None:
        self._run.start()

    def closeEvent(self, event: QCloseEvent) -> None:
        self.stop()
