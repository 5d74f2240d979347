"""The game's side of the replay window."""

from __future__ import annotations

import dataclasses
import os
from typing import TYPE_CHECKING

import msgspec

from tickwright.core.faults import logger
from tickwright.folder.game_folder import GameFolder
from tickwright.frame.packet import Packet
from tickwright.frame.viewport import MAX_PICTURE_SIDE
from tickwright.game.game import Game, open_game
from tickwright.game.runtime import runtime_of
from tickwright.host.session import Session
from tickwright.input.events import Resized
from tickwright.pacing.pacer import DueFrame
from tickwright.recording.model import Recording
from tickwright.recording.playback import Playback, PlaybackState
from tickwright.recording.replay import recorded_settings
from tickwright.recording.verdict import explain
from tickwright.window.player import GAME_FAILED, PlayOptions, play

if TYPE_CHECKING:
    from tickwright.devices.audio import Output

_FIRST_FRAMES = 60


def watch_recording(
    folder: str | os.PathLike[str], recording: Recording, options: PlayOptions, start: float = 0.0
) -> int:
    """Show a recording in a window, from a second on, until that is closed. Return the exit status."""
    recorded, _ = recorded_settings(recording)
    width, height = _first_size(recording) or (recorded.window_width, recorded.window_height)
    opened = GameFolder(folder)
    settings = dataclasses.replace(
        opened.settings,
        window_width=width,
        window_height=height,
        loop_mode="frames",
        vsync=True,
        max_frames_per_second=0,
    )
    # The window belongs to a game that never runs, since going back replaces the one that does.
    shell = open_game(opened, settings=settings)
    shell.ui.title = f"{settings.title} - replay of {recording.path.name}"
    host = _ReplayHost(shell, recording, start, options.mute)
    options = dataclasses.replace(
        options,
        mute=True,
        keep_saves=False,
        flight_recorder=False,
        decorate="tickwright.window.replay_bar:add_replay_bar",
    )
    status = play(shell, options, host.attach)
    return status or (GAME_FAILED if host.went_wrong else 0)


def _first_size(recording: Recording) -> tuple[int, int] | None:
    for frame in recording.frames[:_FIRST_FRAMES]:
        for event in frame.extras.input if frame.extras else ():
            if isinstance(event, Resized) and all(64 <= side <= 8192 for side in (event.width, event.height)):
                return event.width, event.height
    return None


def fitted(packet: Packet, width: float, height: float) -> Packet:
    """Return the same picture, as large as fits into a size in physical pixels."""
    old = packet.viewport
    zoom = min(
        min(width, MAX_PICTURE_SIDE) / old.pixel_width, min(height, MAX_PICTURE_SIDE) / old.pixel_height
    )
    viewport = msgspec.structs.replace(
        old,
        pixel_width=max(round(old.pixel_width * zoom), 1),
        pixel_height=max(round(old.pixel_height * zoom), 1),
        ratio=old.ratio * zoom,
        scale=old.scale * zoom,
        left=round(old.left * zoom),
        top=round(old.top * zoom),
    )
    return msgspec.structs.replace(packet, viewport=viewport)


class _ReplayHost:
    """Drives a deck by the window's beats and controls, and shows its game's frames on the stage."""

    def __init__(self, shell: Game, recording: Recording, start: float, mute: bool) -> None:
        self._shell = shell
        self._recording = recording
        self._start = start
        self._mute = mute
        self._playback: Playback | None = None
        self._output: Output | None = None
        self._size = (shell.settings.window_width * 1.0, shell.settings.window_height * 1.0)
        self._shown: tuple[Packet | None, tuple[float, float]] = (None, self._size)
        self._state: PlaybackState | None = None

    @property
    def went_wrong(self) -> bool:
        return self._playback is not None and (
            self._playback.divergence is not None or self._playback.has_failed
        )

    def attach(self, session: Session) -> None:
        link = session.link
        assert link is not None
        self._playback = playback = Playback(self._shell.folder, self._recording, window=link)
        playback.on_game.append(lambda _game: self._close_audio())
        if self._start:
            playback.seek(playback.times.frame_at(self._start))
        link.on("replay play", playback.play)
        link.on("replay speed", playback.set_speed)
        link.on("replay seek", playback.seek)
        link.on("replay step", playback.step)
        link.on("replay skip", playback.skip)
        session.on_load.append(playback.start)
        session.on_finish += [self._close_audio, playback.close, self._report]
        session.loop.on_due = lambda due: self._on_due(session, playback, due)

    def _on_due(self, session: Session, playback: Playback, due: DueFrame) -> None:
        assert session.link is not None
        self._drain_shell()
        self._sound(playback)
        session.loop.frames += 1
        before = playback.replay.frame
        playback.advance(due.seconds)
        game = playback.replay.game
        if playback.replay.frame != before and game.profiler.frames:
            for listener in session.loop.after_frame:
                listener(game.profiler.frames[-1])
        packet = runtime_of(game).presenter.frames.latest
        if playback.target is None and packet is not None:
            self._show(packet)
        if playback.state != self._state:
            self._state = playback.state
            session.link.send("replay state", tuple(self._state), newest_only=True)

    def _drain_shell(self) -> None:
        """The viewer's input and the overlays' commands go no further. The window's size is for `_show`."""
        inbox = runtime_of(self._shell).inbox
        inbox.events.take()
        inbox.continuations.take()
        for event in inbox.input.take():
            if isinstance(event, Resized) and event.width > 0 and event.height > 0:
                self._size = event.width * event.ratio, event.height * event.ratio

    def _show(self, packet: Packet) -> None:
        if packet is not self._shown[0] or self._size != self._shown[1]:
            self._shown = packet, self._size
            presenter = runtime_of(self._shell).presenter
            presenter.frames.publish(fitted(packet, *self._size))
            for callback in presenter.on_publish:
                callback()

    def _sound(self, playback: Playback) -> None:
        """Sound plays only at the speed at which it was heard."""
        is_audible = (
            playback.is_playing and playback.speed == 1 and playback.target is None and not self._mute
        )
        if is_audible and self._output is None:
            from tickwright.devices.audio import open_output

            self._output = open_output(runtime_of(playback.replay.game).audio.cues)
        if self._output is not None:
            self._output.mute(not is_audible)

    def _close_audio(self) -> None:
        if self._output is not None:
            self._output.close()
            self._output = None

    def _report(self) -> None:
        if self._playback is not None and self._playback.divergence is not None:
            logger.error("%s", explain(self._playback.divergence, self._recording, self._shell.folder))
