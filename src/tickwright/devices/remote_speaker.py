"""The game's side of the sound process: starting it, keeping it up to date, and starting it again."""

from __future__ import annotations

import os
import subprocess
import threading
from collections.abc import Sequence
from contextlib import suppress
from time import monotonic
from typing import IO

import msgspec

from tickwright.audio.cue import Cues
from tickwright.audio.wire import CueWriter, Muting
from tickwright.core.child import child_command
from tickwright.core.faults import logger
from tickwright.devices import sound_process
from tickwright.devices.sound_process import Report

LOOK_SECONDS = 0.005
"""How often the cues are looked at. Nothing is sent while they stay the same."""
CLOSE_SECONDS = 0.3
"""How long the process gets to ease the sound out before it is killed."""
FIRST_PAUSE, LONGEST_PAUSE = 0.25, 30.0
"""Seconds before a process that died is replaced. The pause doubles while each dies as soon as the last."""


class RemoteSpeaker:
    """Does what a `Speaker` does, through a process of its own.

    Two threads talk to the process, so the game's own never waits for it, even when it is stopped or dead.
    Unlike a `Peer`, it stays in the game's process group, so that Ctrl+Z stops the music with the game.
    """

    def __init__(self, cues: Cues, backends: Sequence[str] | None = None) -> None:
        self.is_open = True
        self.underruns = 0
        self.seconds_heard = 0.0
        self.process: subprocess.Popen[bytes] | None = None
        self._cues = cues
        self._command = [*child_command(sound_process.__name__), *(backends or ())]
        self._muting = Muting()
        self._is_playing = False
        self._closing = threading.Event()
        self._starting = threading.Lock()
        self._thread = threading.Thread(target=self._supervise, name="tickwright-sound", daemon=True)
        self._thread.start()

    def mute(self, muted: bool = True) -> None:
        if muted != self._muting.is_muted:
            self._muting = Muting(muted, self._muting.times + muted)

    def close(self) -> None:
        with self._starting:
            self._closing.set()
        if self._is_playing:
            self._thread.join(CLOSE_SECONDS)
        if self.process is not None:
            self.process.kill()
        self._thread.join(CLOSE_SECONDS)
        self.is_open = False

    def _supervise(self) -> None:
        pause, has_warned = FIRST_PAUSE, False
        while True:
            began = monotonic()
            try:
                cause = self._run_process()
            except OSError as error:
                cause = str(error)
            self.is_open = self._is_playing = False
            if monotonic() - began > LONGEST_PAUSE:
                pause = FIRST_PAUSE
            if self._closing.wait(pause):  # a signal to the whole group may reach the process first
                return
            if not has_warned:
                logger.warning("The process that plays sound failed (%s), so it is started again.", cause)
            pause, has_warned = min(2 * pause, LONGEST_PAUSE), True

    def _run_process(self) -> str:
        """Start a process and listen to it. Once it has ended, return why."""
        with self._starting:
            if self._closing.is_set():
                return ""
            self.process = process = subprocess.Popen(
                self._command,
                stdin=subprocess.PIPE,
                stdout=subprocess.PIPE,
                stderr=subprocess.STDOUT,
                env={**os.environ, "OPENBLAS_NUM_THREADS": "1"},  # NumPy then starts no threads of its own
                creationflags=getattr(subprocess, "CREATE_NO_WINDOW", 0),
            )
        assert process.stdin is not None and process.stdout is not None
        ready, ended = threading.Event(), threading.Event()
        sender = threading.Thread(
            target=self._send, args=(process.stdin, ready, ended), name="tickwright-sound-cues", daemon=True
        )
        sender.start()
        with process.stdout:
            last_words = self._listen(process.stdout, ready)
        status = process.wait()
        ended.set()
        ready.set()
        sender.join()
        return f"status {status}: {last_words}" if last_words and status > 0 else f"status {status}"

    def _listen(self, output: IO[bytes], ready: threading.Event) -> str:
        """Take in reports until there are no more. Return the last line that was none."""
        underruns, seconds_heard, last_words = self.underruns, self.seconds_heard, b""
        for line in output:
            try:
                report = msgspec.json.decode(line, type=Report)
            except (msgspec.DecodeError, UnicodeDecodeError):
                last_words = line.strip() or last_words
                continue
            for level, text in report.log:
                logger.log(level, "%s", text)
            self.is_open = report.is_open
            self.underruns = underruns + report.underruns
            self.seconds_heard = seconds_heard + report.seconds_heard
            self._is_playing = report.is_open and report.has_played
            if report.has_played:
                ready.set()
        return last_words.decode(errors="replace")

    def _send(self, pipe: IO[bytes], ready: threading.Event, ended: threading.Event) -> None:
        writer = CueWriter(self._cues)
        with suppress(OSError), pipe:
            ready.wait()
            while not (ended.is_set() or self._closing.is_set()):
                pipe.write(writer.update(self._muting))
                pipe.flush()
                ended.wait(LOOK_SECONDS)
