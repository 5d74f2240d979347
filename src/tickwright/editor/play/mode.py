"""Play mode in the editor's window: its controls, and the panels that follow the game."""

from __future__ import annotations

import secrets
from contextlib import ExitStack

from PySide6.QtCore import QObject, Qt, Signal
from PySide6.QtWidgets import QComboBox

from tickwright.core.errors import ConfigError
from tickwright.core.faults import logger
from tickwright.editor.look import theme
from tickwright.editor.look.widgets import action
from tickwright.editor.play.game_panel import GamePanel
from tickwright.editor.play.live.panels import LivePanels
from tickwright.editor.play.messages import PlayControl, PlayRequest
from tickwright.editor.play.play import Play, PlayPhase
from tickwright.editor.play.profiler_panel import ProfilerPanel
from tickwright.editor.play.scratch import sweep
from tickwright.editor.window import EditorWindow
from tickwright.folder.game_folder import read_settings
from tickwright.folder.modules import GameModules
from tickwright.host.logs import LogHandler
from tickwright.host.tuning import short_switch_interval
from tickwright.link.port import Port
from tickwright.scene_files.writer import dump_scene
from tickwright.ui.painting import faded
from tickwright.ui.reloading import ReloadNotice
from tickwright.ui.seek_bar import Band
from tickwright.ui.view import GameView

SPEEDS = (0.1, 0.25, 0.5, 1.0, 2.0, 4.0)
REWIND_FRAMES = 120
_HINT = "Press F5 to play the scene as it is now, saved or not."


class PlayMode(QObject):
    """Adds play mode to a window. It reads the open scene when a play starts."""

    _logged = Signal(str, str)

    def __init__(self, window: EditorWindow) -> None:
        super().__init__(window)
        self.play: Play | None = None
        self.live: LivePanels | None = None
        self.panel = GamePanel()
        self.profiler = ProfilerPanel()
        self._window = window
        self._modules: GameModules | None = None
        self._was_paused = False
        self._has_shown_error = False
        self._while_playing = ExitStack()
        self._log = LogHandler(self._logged.emit)  # overlays and the renderer log in this process
        self._logged.connect(self._say)
        sweep()
        self._add_controls()
        window.add_panel(self.panel, "Game", "game", "center")
        window.add_panel(self.profiler, "Profiler", "profiler", "bottom")
        window.closing.connect(self.close)
        self.panel.timeline.grabbed.connect(self._on_grabbed)
        self.panel.timeline.dragged.connect(self._refresh)
        self.panel.timeline.released.connect(self._on_released)
        self.panel.show_hint(_HINT)
        self._refresh()

    def start(self) -> None:
        """Start a play, or go on with one that is paused."""
        if self.play is not None:
            self._change(is_paused=False)
            self._show_game()
            return
        if not self._window.documents.sources.save_all():
            return
        session, console = self._window.session, self._window.console
        is_own_start = session.path is None and not session.document.entities
        request = PlayRequest(
            str(session.folder),
            secrets.randbits(32),
            None if is_own_start else dump_scene(session.document),
            session.path or "the unsaved scene",
            mute=self.mute_action.isChecked(),
            control=PlayControl(False, self.speed.currentData()),
            files=tuple(session.unsaved_files().items()),
        )
        try:
            settings = read_settings(session.folder)
            self._modules = self._modules or GameModules.open(session.folder)
            self._modules.scan()
            if self._modules.has_changed():
                self._modules.forget()
            self.play = play = Play(request, settings, self._show_port, self)
        except (ConfigError, OSError) as error:
            console.write(f"The game cannot be started: {error}", "error")
            self._window.show_panel(console)
            return
        console.write(f"Playing {settings.start_scene if is_own_start else request.scene_name}.", "note")
        self._has_shown_error = False
        self.live = LivePanels(self._window, request.scene_name)
        self._while_playing.callback(self.live.close)
        play.changed.connect(self._refresh)
        play.said.connect(self._say)
        play.ended.connect(self._on_ended)
        play.gone.connect(play.deleteLater)
        logger.addHandler(self._log)
        self._while_playing.callback(logger.removeHandler, self._log)
        self._while_playing.enter_context(short_switch_interval())  # or the render thread waits for the UI
        play.start()

    def toggle_pause(self) -> None:
        if self.play is not None:
            self._change(is_paused=not self.play.control.is_paused)
            self._show_game()

    def step(self) -> None:
        if self.play is not None:
            self.play.step()

    def rewind(self, frame: int) -> None:
        """Go back to a frame of the timeline, and go on from there unless the game is paused."""
        if self.play is not None:
            self.play.rewind(frame)

    def stop(self) -> None:
        if self.play is not None:
            self.play.stop("Stopped.")

    def close(self) -> None:
        """End every process, as the editor is closing."""
        for play in self.findChildren(Play):
            play.kill()
        if self._modules is not None:
            self._modules.close()
            self._modules = None

    def _add_controls(self) -> None:
        bar, menu = self._window.play_bar, self._window.play_menu
        self.play_action = action(menu, "Play", self.start, "F5", "play", theme.GOOD)
        self.pause_action = action(menu, "Pause", self.toggle_pause, "F6", "pause")
        self.pause_action.setCheckable(True)
        self.step_action = action(menu, "Step", self.step, "F7", "step")
        self.stop_action = action(menu, "Stop", self.stop, "F8", "stop", theme.BAD)
        self.rewind_action = action(menu, f"Rewind {REWIND_FRAMES} frames", self._go_back, "F9", "rewind")
        menu.addSeparator()
        action(menu, "Play or stop", lambda: self.stop() if self.play else self.start(), "Ctrl+P")
        self.mute_action = action(menu, "Start without sound", lambda: None)
        self.mute_action.setCheckable(True)
        self.speed = QComboBox()
        self.speed.setAccessibleName("Time scale")
        self.speed.setToolTip("Time scale")
        self.speed.setFocusPolicy(Qt.FocusPolicy.TabFocus)
        for speed in SPEEDS:
            self.speed.addItem(f"{speed:g}\N{MULTIPLICATION SIGN}", speed)
        self.speed.setCurrentIndex(SPEEDS.index(1))
        self.speed.currentIndexChanged.connect(lambda: self._change(speed=self.speed.currentData()))
        bar.addActions([self.play_action, self.pause_action, self.step_action, self.stop_action])
        bar.addSeparator()
        bar.addAction(self.rewind_action)
        bar.addWidget(self.speed)

    def _change(self, **changes: object) -> None:
        if self.play is not None:
            self.play.set_control(self.play.control._replace(**changes))  # type: ignore[arg-type]

    def _go_back(self) -> None:
        if self.play is not None:
            self.rewind(self.play.timeline.frame - REWIND_FRAMES)

    def _show_port(self, port: Port) -> None:
        assert self._modules is not None
        self._modules.activate()
        view = GameView(port)
        ReloadNotice(view)
        view.ended.connect(self._on_view_ended)
        port.on_profiles.append(self.profiler.add)
        self.profiler.begin(port.settings)
        self.panel.show_view(view)
        assert self.live is not None and self.play is not None
        self.live.attach(view, self.play.timeline.frame)
        self._show_game()
        view.start()

    def _show_game(self) -> None:
        self._window.show_panel(self.panel)
        view = self.panel.view
        if view is not None and not view.isAncestorOf(self._window.focusWidget() or self.panel):
            view.setFocus()

    def _on_view_ended(self) -> None:
        view = self.panel.view
        if self.play is not None and view is not None and view.failure is not None:
            self.play.stop(f"The game cannot be shown: {view.failure}", "error")

    def _on_grabbed(self) -> None:
        self._was_paused = self.play is not None and self.play.control.is_paused
        self._change(is_paused=True)

    def _on_released(self, frame: int) -> None:
        play = self.play
        if play is not None:
            if frame != play.timeline.frame:
                play.rewind(frame)
            self._change(is_paused=self._was_paused)

    def _say(self, text: str, level: str) -> None:
        """Only a play's first error brings the console forward, so that another panel can stay in front."""
        self._window.console.write(text, level)
        if level == "error" and not self._has_shown_error:
            self._has_shown_error = True
            self._window.show_panel(self._window.console)

    def _on_ended(self, has_failed: bool) -> None:
        window = self._window
        self.play = self.live = None
        self._while_playing.close()
        was_shown = self.panel.isVisible()
        self.panel.show_hint(_HINT)
        if was_shown:
            window.show_panel(window.viewport)
            window.viewport.setFocus()
        if has_failed:
            window.show_panel(window.console)
        self._refresh()

    def _refresh(self) -> None:
        play, panel = self.play, self.panel
        is_paused = play is not None and play.control.is_paused
        self.play_action.setEnabled(play is None or is_paused)
        self.pause_action.setChecked(is_paused)
        for control in (self.pause_action, self.step_action, self.stop_action, self.rewind_action):
            control.setEnabled(play is not None)
        panel.timeline.setEnabled(play is not None and play.timeline.last > 0)
        if play is None or play.phase is PlayPhase.STARTING:
            panel.show_state(*(("Starting", theme.WARNING) if play else ("Stopped", theme.FAINT)))
            panel.timeline.show_span(0, 0, 0)
            panel.position.clear()
            return
        line, held = play.timeline, panel.timeline.held
        bands = [Band(line.first, line.frame if held is None else held, theme.ACCENT)]
        if play.phase is PlayPhase.REWINDING:
            replayed = play.replayed / max(line.frame, 1)
            done = Band(line.first, line.first + (line.frame - line.first) * replayed, theme.WARNING)
            bands = [bands[0]._replace(color=faded(theme.WARNING, 70)), done]
            panel.show_state("Rewinding", theme.WARNING)
            panel.position.setText(f"{replayed:.0%} of {line.frame} frames")
        else:
            panel.show_state(*(("Paused", theme.ACCENT) if is_paused else ("Playing", theme.GOOD)))
            self._show_status(play)
        panel.timeline.show_span(line.first, line.frame, line.last, bands)
        if held is not None:
            panel.position.setText(f"frame {held} of {line.last}")

    def _show_status(self, play: Play) -> None:
        status, view = play.status, self.panel.view
        if status is None or view is None:
            return
        minutes, seconds = divmod(status.seconds, 60)
        self.panel.position.setText(f"{minutes:.0f}:{seconds:05.2f}  frame {status.frame}")
        digest = f", state hash {status.state_hash}" if status.state_hash else ""
        self.panel.position.setToolTip(f"Game time and frame. Fixed step {status.step}{digest}")
        view.port.want_profiles(self.profiler.isVisible() or view.performance.isVisible())
        if self.live is not None:
            self.live.show_status(status, is_paused=play.control.is_paused)
