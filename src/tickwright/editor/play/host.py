"""Runs a game as the editor says: at a speed, paused, a tick at a time, or from an earlier frame."""

from __future__ import annotations

import contextlib
import logging
import os
from collections.abc import Iterator
from functools import partial
from pathlib import Path
from time import perf_counter

from tickwright.core.faults import logger
from tickwright.devices.audio import Output, open_output
from tickwright.editor.play import messages
from tickwright.editor.play.live import wire
from tickwright.editor.play.live.watcher import Watcher
from tickwright.editor.play.messages import PlayControl, PlayRequest, Reload, Status
from tickwright.editor.play.versions import Versions
from tickwright.files.paths import locate
from tickwright.files.revisions import set_reviser, unsaved
from tickwright.folder.game_folder import GameFolder
from tickwright.game.game import open_game
from tickwright.game.scene import Scene
from tickwright.game.scene_build import Build
from tickwright.host.session import Session
from tickwright.input.events import FocusChanged
from tickwright.link.channel import Channel
from tickwright.pacing.pacer import DueFrame
from tickwright.recording.model import LIGHT
from tickwright.recording.reader import read_recording
from tickwright.recording.recorder import Recorder
from tickwright.recording.replay import Replay, open_recorded
from tickwright.recording.writer import RecordingWriter
from tickwright.reload.reloader import RELOAD_MESSAGE, Reloader
from tickwright.reload.watcher import FolderWatcher
from tickwright.scene_files.model import SceneDocument
from tickwright.scene_files.reader import parse_scene
from tickwright.scene_files.spawn import build_scene
from tickwright.window.launch import import_ui_commands
from tickwright.world.entity import world_of

STATUS_PERIOD = 0.1
_LONGEST_FRAME = 0.25


def _build(document: SceneDocument, source: str, scene: Scene) -> None:
    build_scene(world_of(scene), document, source)


def _take_from_disk(paths: list[Path]) -> None:
    """A side file that has been saved since the play began is newer than what the editor sent."""
    for path in paths:
        unsaved.pop(path, None)


class PlayHost:
    """The game's side of play mode. Start `session` to play. A pause runs no frame, so no script notices."""

    def __init__(self, request: PlayRequest, channel: Channel) -> None:
        self._request = request
        self._recording = None if request.source is None else read_recording(request.source)
        if self._recording is None:
            self.game = game = open_game(GameFolder(request.folder), seed=request.seed)
        else:
            self.game = game = open_recorded(request.folder, self._recording)
        self.session = session = Session(game, channel)
        self._runtime = session.runtime
        assert session.link is not None
        self._link = link = session.link
        self._control = request.control
        self._credit = 0.0
        self._next_status = 0.0
        self._hash = (-1, "")
        self._output: Output | None = None
        self._recorder: Recorder | None = None
        self._live = Watcher(session.runtime, link.send)
        self._versions = Versions(request.versions, partial(link.send, messages.VERSION))
        set_reviser(self._versions.revise)
        self._reloader = Reloader(game)
        self._watcher = FolderWatcher(game.folder, partial(session.loop.call_soon, self._reload))
        session.on_load += [self._watcher.start, self._load]
        session.on_finish.append(self._finish)
        session.loop.on_due = self._on_due
        link.on(messages.CONTROL, self._on_control)
        link.on(messages.STEP, lambda _: self._step())
        link.on(wire.WATCH, self._on_watch)
        link.on(wire.CHANGE, self._on_changes)
        link.on(wire.REMEMBER, self._live.of_files.add)
        link.on(wire.PICK, self._live.pick)

    def _load(self) -> None:
        request, game, build = self._request, self.game, None
        unsaved.update({locate(game.folder, path): data for path, data in request.files})
        if request.scene is not None:
            self._versions.unsaved[game.folder / request.scene_name] = request.scene.encode()
            document = parse_scene(request.scene, request.scene_name)
            build = partial(_build, document, request.scene_name)
        if self._recording is None:
            writer = RecordingWriter(request.recording)
            self._recorder = Recorder(game, writer, coverage=LIGHT, ui=self.session.ui_kind, rounds=True)
            self._runtime.build_start(build)
            import_ui_commands(game.folder)
        else:
            self._rewind(Replay(game, self._recording), build)
        self._reloader.listeners.append(partial(self._link.send, RELOAD_MESSAGE))
        if not request.mute:
            self._output = open_output(self._runtime.audio.cues)
        self._on_control(self._control)

    def _rewind(self, replay: Replay, build: Build | None) -> None:
        request, game = self._request, self.game
        reloads, told, shown = list(request.reloads), 0.0, replay.last_picture(request.frame)
        self._versions.is_replaying = True
        with _silence():
            replay.start(build)
            import_ui_commands(game.folder)
            while not self.session.loop.stopping:
                while reloads and reloads[0].frame <= replay.frame:
                    self._versions.reloads += 1
                    paths = [game.folder / path for path in reloads.pop(0).paths]
                    _take_from_disk(paths)
                    self._reloader.apply(paths)
                if replay.frame >= request.frame or replay.is_over:
                    break
                replay.step(is_seen=replay.frame + 1 >= shown)
                if perf_counter() - told > STATUS_PERIOD / 2:
                    told = perf_counter()
                    self._link.send(messages.PROGRESS, replay.frame, newest_only=True)
        self._versions.is_replaying = False
        if replay.divergence is not None:
            logger.warning(
                "The rewind did not come to the state that was first seen. %s\n"
                "Look for what no recording holds, such as a real clock or unseeded random numbers.",
                replay.divergence.headline,
            )
        elif replay.frame < request.frame and not self.session.loop.stopping:
            logger.warning("The recording ends at frame %d, so the play goes on from there.", replay.frame)
        self._recorder = replay.go_live(RecordingWriter(request.recording), rounds=True)
        # The keys that were down then are not down now.
        self._runtime.inbox.input.put(FocusChanged(False))
        self._runtime.inbox.input.put(FocusChanged(True))

    def _finish(self) -> None:
        set_reviser(None)
        unsaved.clear()
        self._watcher.close()
        if self._recorder is not None:
            self._recorder.close(has_loaded=self.session.has_loaded)
        if self._output is not None:
            self._output.close()

    def _on_due(self, due: DueFrame) -> None:
        loop, speed = self.session.loop, self._control.speed
        self._live.follow_scenes()
        if self._control.is_paused:
            self._show_edits()
        elif speed <= 1 and self.game.settings.loop_mode != "ticks":
            loop.tick(due.seconds * speed, due.render)
        else:
            self._credit += speed
            while self._credit >= 1 and not loop.finished:
                self._credit -= 1
                loop.tick(due.seconds, due.render and self._credit < 1)
        if perf_counter() >= self._next_status:
            self._send_status()

    def _on_control(self, control: PlayControl) -> None:
        self._control = control
        if self._output is not None:
            self._output.mute(control.is_paused)
        self._send_status()

    def _on_watch(self, watch: wire.Watch) -> None:
        self._live.watch(watch)
        self._next_status = 0.0

    def _on_changes(self, changes: list[wire.Change]) -> None:
        for change in changes:
            self._live.change(change)

    def _show_edits(self) -> None:
        """While paused, edits get a frame of their own, in which no time passes."""
        inbox = self._runtime.inbox
        if inbox.edits:
            inbox.is_still, self._next_status = True, 0.0
            try:
                self.session.loop.tick(0.0)
            finally:
                inbox.is_still = False

    def _step(self) -> None:
        """Run the one frame in which the next fixed step falls."""
        self._live.follow_scenes()
        game = self.game
        scale, length = game.time_scale, self._runtime.clock.step_length
        is_too_slow = scale * _LONGEST_FRAME < length or (game.settings.loop_mode == "ticks" and scale != 1)
        if is_too_slow:
            game.time_scale = 1.0
        game.step_once()
        self.session.loop.tick(length / game.time_scale)
        if is_too_slow and game.time_scale == 1:
            game.time_scale = scale
        self._send_status()

    def _reload(self, paths: list[Path]) -> None:
        self._versions.begin_reload()
        _take_from_disk(paths)
        outcome = None
        try:
            outcome = self._reloader.apply(paths)
        finally:
            self._versions.end_reload(bool(outcome and outcome.reloaded))
        if outcome.reloaded:
            self._live.values.forget_classes()
            self._hash = (-1, "")
            self._link.send(messages.RELOADED, Reload(self._runtime.clock.frames_run, outcome.reloaded))

    def _send_status(self) -> None:
        if not self._link.ready.is_set():  # no frame runs until the editor's renderer is up
            return
        self._next_status = perf_counter() + STATUS_PERIOD
        time, frame, is_paused = self.game.time, self._runtime.clock.frames_run, self._control.is_paused
        if is_paused and self._hash[0] != frame:
            self._hash = (frame, self.game.state_hash())
        digest = self._hash[1] if is_paused else ""
        try:
            page, details = self._live.report(is_paused=is_paused)
        except Exception as error:  # looking at a game must never be what ends it
            logger.warning("The editor cannot read the running game: %r", error)
            self._live.watch(wire.Watch())
            page = details = ""
        status = Status(frame, time.step_count, time.total_time, digest, page, details)
        self._link.send(messages.STATUS, status, newest_only=True)


@contextlib.contextmanager
def _silence() -> Iterator[None]:
    """Keep a replay from printing and logging all that the console has shown already."""
    logging.disable(logging.CRITICAL)
    try:
        with (
            open(os.devnull, "w", errors="ignore") as void,
            contextlib.redirect_stdout(void),
            contextlib.redirect_stderr(void),
        ):
            yield
    finally:
        logging.disable(logging.NOTSET)
