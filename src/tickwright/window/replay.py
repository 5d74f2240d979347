"""The game's side of the replay window."""

from __future__ import annotations

import dataclasses
import os
from functools import partial

import msgspec

from tickwright.core.faults import logger
from tickwright.devices.audio import Output, open_output
from tickwright.folder.game_folder import GameFolder
from tickwright.frame.packet import Packet
from tickwright.frame.viewport import MAX_PICTURE_SIDE
from tickwright.game.game import Game, open_game
from tickwright.game.runtime import runtime_of
from tickwright.host.frame_runner import FrameRunner
from tickwright.host.session import Session
from tickwright.host.window_link import WindowLink
from tickwright.input.events import Resized
from tickwright.pacing.pacer import DueFrame
from tickwright.recording.model import Recording
from tickwright.recording.playback import Playback, PlaybackState
from tickwright.recording.replay import recorded_settings
from tickwright.recording.verdict import explain
from tickwright.window.player import GAME_FAILED, PlayOptions, play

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
    return status or (GAME_FAILED if host.playback.divergence or host.playback.has_failed else 0)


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
    """Advances a playback at each of the window's refreshes, and publishes its frames through `shell`."""

    def __init__(self, shell: Game, recording: Recording, start: float, mute: bool) -> None:
        self.playback = Playback(shell.folder, recording)
        if start:
            self.playback.seek(recording.frame_at(start))
        self._shell = runtime_of(shell)
        self._mute = mute
        self._output: Output | None = None
        self._size = (float(shell.settings.window_width), float(shell.settings.window_height))
        self._shown: tuple[Packet | None, tuple[float, float]] = (None, self._size)
        self._state: PlaybackState | None = None

    def attach(self, session: Session) -> None:
        link, playback = session.link, self.playback
        assert link is not None
        playback.window = link
        link.on("replay play", playback.play)
        link.on("replay speed", playback.set_speed)
        link.on("replay seek", playback.seek)
        link.on("replay step", playback.step)
        link.on("replay skip", playback.skip)
        session.on_load.append(playback.start)
        session.on_finish += [self._close_audio, playback.close, self._report]
        session.loop.on_due = partial(self._advance, session.loop, link)

    def _advance(self, loop: FrameRunner, link: WindowLink, due: DueFrame) -> None:
        playback = self.playback
        self._drain_shell()
        self._follow_sound()
        loop.frames += 1
        before, frame = playback.replay, playback.replay.frame
        playback.advance(due.seconds)
        replay = playback.replay
        if replay is not before:
            self._close_audio()
        if replay.frame != frame and replay.game.profiler.frames:
            for listener in loop.after_frame:
                listener(replay.game.profiler.frames[-1])
        if playback.target is None and (packet := replay.runtime.presenter.frames.latest) is not None:
            self._show(packet)
        if playback.state != self._state:
            self._state = playback.state
            link.send("replay state", tuple(self._state), newest_only=True)

    def _drain_shell(self) -> None:
        """Drop the viewer's input and the overlays' commands, and keep only the window's size."""
        inbox = self._shell.inbox
        inbox.events.take()
        inbox.continuations.take()
        for event in inbox.input.take():
            if isinstance(event, Resized) and event.width > 0 and event.height > 0:
                self._size = event.width * event.ratio, event.height * event.ratio

    def _show(self, packet: Packet) -> None:
        if packet is not self._shown[0] or self._size != self._shown[1]:
            self._shown = packet, self._size
            self._shell.presenter.frames.publish(fitted(packet, *self._size))
            for callback in self._shell.presenter.on_publish:
                callback()

    def _follow_sound(self) -> None:
        """Sound plays only at the speed at which it was heard."""
        playback = self.playback
        is_audible = playback.is_playing and playback.speed == 1 and playback.target is None
        if is_audible and self._output is None and not self._mute:
            self._output = open_output(playback.replay.runtime.audio.cues)
        if self._output is not None:
            self._output.mute(not is_audible)

    def _close_audio(self) -> None:
        if self._output is not None:
            self._output.close()
            self._output = None

    def _report(self) -> None:
        if divergence := self.playback.divergence:
            logger.error("%s", explain(divergence, self.playback.recording, self._shell.game.folder))
