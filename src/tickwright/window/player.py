"""The player: a game on its thread, with a window, sound, saves and reports around it."""

from __future__ import annotations

import contextlib
import dataclasses
import importlib
import os
import secrets
import signal
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import NoReturn

from tickwright.core.child import exit_now
from tickwright.core.errors import AssetError, ConfigError, TickwrightError
from tickwright.core.faults import logger, origin_of
from tickwright.files.outputs import Output
from tickwright.folder.game_folder import GameFolder
from tickwright.folder.workdir import working_in
from tickwright.game.game import Game, open_game
from tickwright.game.runtime import runtime_of
from tickwright.host.flight_recorder import record_session
from tickwright.host.logs import log_to_terminal
from tickwright.host.session import Session
from tickwright.host.signals import catch_endings
from tickwright.link.channel import Channel, LocalChannel
from tickwright.link.peer import Peer
from tickwright.recording.model import RECORDING
from tickwright.window.display import require_display
from tickwright.window.launch import Launch, import_ui_commands, show_window
from tickwright.window.outputs import Outputs

HEADLESS_FRAMES = 600
SIGNAL_PATIENCE = 0.5
"""How long a frame may go on after Ctrl+C before it is interrupted."""

OK, GAME_FAILED, BAD_INPUT = 0, 1, 2

Hook = Callable[[Session], object]


@dataclass(frozen=True, kw_only=True)
class PlayOptions:
    """The flags of `tickwright run`, and below them what other hosts change."""

    headless: bool = False
    frames: int | None = None
    renderer: str | None = None
    single_process: bool = False
    mute: bool = False
    seed: int | None = None
    screenshot: Path | None = None
    report: Path | None = None
    trace: Path | None = None
    record: Path | None = None
    flight_recorder: bool = True

    keep_saves: bool = True
    """Whether a run with a window keeps saves in the user's folder, not in memory."""
    decorate: str | None = None
    """An engine function ("module:name") that is given the window before it is shown, in its process."""
    import_path: Path | None = None
    """Where the window's process finds the modules of a game that has no game folder."""

    def pick_seed(self) -> int:
        """Return the seed that was asked for; else 0 when headless, and a fresh one for a player."""
        if self.seed is not None:
            return self.seed
        return 0 if self.headless else secrets.randbits(32)


def play_folder(path: str | os.PathLike[str], options: PlayOptions, *hooks: Hook) -> int:
    """Load a game folder and `play` it."""
    log_to_terminal()
    game = open_game(GameFolder(path), seed=options.pick_seed())
    return play(game, options, *hooks, load=runtime_of(game).build_start)


def play(game: Game, options: PlayOptions, *hooks: Hook, load: Callable[[], object] | None = None) -> int:
    """Run a game to its end, close it, and return the exit status. Call it on the main thread.

    Each hook is given the session before it starts. `load` then builds the game on the game thread, while
    the window opens. A bad option or file, or the lack of a display, raises a `TickwrightError`.
    """
    log_to_terminal()
    with game:
        return _Player(game, options).run(hooks, load)


def _wait_for(session: Session) -> None:
    while not session.join(0.25):  # Windows runs signal handlers only between waits
        pass


class _Player:
    def __init__(self, game: Game, options: PlayOptions) -> None:
        self._game = game
        self._options = options
        renderer = options.renderer or game.settings.renderer
        settings = dataclasses.replace(game.settings, renderer=renderer)  # type: ignore[arg-type]
        folder = None if runtime_of(game).folder is None else game.folder
        self._launch = Launch(settings, folder, options.import_path, options.decorate)
        self._outputs = Outputs(options.screenshot, options.report, options.trace, game.folder)
        self._record = Output(options.record, RECORDING) if options.record else None
        if self._record is not None and self._record.real_path in self._outputs.real_paths:
            raise TickwrightError(f"{options.record}: the recording needs a file of its own.")
        self._cleanup = contextlib.ExitStack()
        self._peer: Peer | None = None
        self._window_end: Channel | None = None
        self._window_status: int | None = OK
        self._signal = 0

    def run(self, hooks: Sequence[Hook], load: Callable[[], object] | None) -> int:
        with self._cleanup:
            session = self._assemble(hooks, load)
            self._cleanup.enter_context(working_in(self._game.folder))
            with catch_endings(lambda number: self._interrupt(session, number), self._abandon):
                session.start()
                try:
                    if self._window_end is not None:
                        self._show_window(self._window_end, session)
                except BaseException:
                    session.stop()
                    raise
                finally:
                    _wait_for(session)
                if (
                    self._peer is not None
                    and isinstance(session.error, Exception)
                    and not session.loop.frames
                ):
                    self._peer.kill()  # the game did not load, so its window need not finish opening
                    self._peer = None
                self._cleanup.close()
                self._outputs.write(session, self._launch.settings.renderer)
        return self._status(session)

    def _assemble(self, hooks: Sequence[Hook], load: Callable[[], object] | None) -> Session:
        game, options = self._game, self._options
        frames = HEADLESS_FRAMES if options.headless and options.frames is None else options.frames
        session = Session(game, None if options.headless else self._open_window(), max_frames=frames)
        session.on_stuck = self._abandon
        if not options.headless and options.keep_saves:
            session.runtime.saves.keep()
        if load is not None:
            session.on_load.append(load)
        if self._peer is not None and session.runtime.folder is not None:
            session.on_load.append(lambda: import_ui_commands(game.folder))
        if not options.headless and not options.mute:
            session.on_load.append(lambda: self._open_audio(session))
        session.on_load.append(lambda: self._outputs.follow(session))
        record_session(session, self._record.path if self._record else None, flight=options.flight_recorder)
        for hook in hooks:
            hook(session)
        return session

    def _open_window(self) -> Channel:
        require_display()
        if self._options.single_process:
            # Importing Qt patches the import system, which can crash beside a game thread that is loading.
            importlib.import_module("tickwright.window.app")
            game_end, self._window_end = LocalChannel.pair()
            return game_end
        try:
            self._peer = Peer("tickwright.window.child", self._launch)
        except OSError as error:
            raise TickwrightError(
                f"The window's process cannot be started: {error}. Try --single-process."
            ) from None
        self._cleanup.callback(self._close_window, self._peer)
        return self._peer.channel

    def _show_window(self, channel: Channel, session: Session) -> None:
        from tickwright.window.app import on_fatal_error

        def close_in_order(cause: str) -> NoReturn:
            try:
                logger.error("The window is lost, so the game ends. %s", cause)
                session.stop()
                _wait_for(session)
                self._cleanup.close()
                self._outputs.write(session, "cpu")
            finally:
                self._abandon()

        with on_fatal_error(close_in_order):
            show_window(channel, self._launch)

    def _close_window(self, peer: Peer) -> None:
        status = peer.close()
        if self._peer is not None:
            self._window_status = status

    def _open_audio(self, session: Session) -> None:
        from tickwright.devices.audio import open_output

        self._cleanup.callback(open_output(session.runtime.audio.cues).close)

    def _interrupt(self, session: Session, number: int) -> None:
        self._signal = number
        session.stop(SIGNAL_PATIENCE)

    def _abandon(self, _number: int = 0) -> NoReturn:
        """End the process now, as the game will not."""
        if self._peer is not None:
            self._peer.kill()
        exit_now(128 + self._signal if self._signal else GAME_FAILED)

    def _status(self, session: Session) -> int:
        if self._signal:
            return 128 + self._signal
        error, faults, link = session.error, session.runtime.faults, session.link
        if isinstance(error, ConfigError | AssetError) or type(error) is TickwrightError:
            raise error
        if isinstance(error, SystemExit) and error.code not in (None, 0):
            if isinstance(error.code, int):
                return error.code
            logger.error("%s", error.code)
            return GAME_FAILED
        if isinstance(error, KeyboardInterrupt) and not session.loop.stopping:
            return 128 + signal.SIGINT
        if isinstance(error, KeyboardInterrupt) and session.loop.frames:  # the window closed on a stuck frame
            return GAME_FAILED
        if error is not None and not isinstance(error, SystemExit | KeyboardInterrupt):
            stage = "Loading the game" if not session.loop.frames else "The game"
            faults.report(error, stage if origin_of(error) or not session.loop.frames else "The engine")
        if self._window_status in (GAME_FAILED, BAD_INPUT):
            return self._window_status
        if link is not None and self._window_status not in (OK, None):
            if not link.ready.is_set():
                raise TickwrightError(
                    f"The window's process ended as it started (status {self._window_status}). "
                    "Try --renderer cpu or --single-process."
                )
            logger.warning("The window's process died (status %s), so the game ended.", self._window_status)
        return GAME_FAILED if faults.count or (link is not None and link.window_failed) else OK
