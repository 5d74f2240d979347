"""The process that mixes and plays a game's sound, so that nothing the game does can hold the mixer up.

Cues come in on standard input, and reports go out on standard output, one line of JSON each. The arguments
name miniaudio backends. It ends when its input does, or its parent.
"""

from __future__ import annotations

import gc
import logging
import os
import signal
import sys
import threading
import time
from collections import deque
from contextlib import suppress
from typing import TYPE_CHECKING, NoReturn

import msgspec

from tickwright.audio.wire import CueReader, Muting
from tickwright.core.child import die_with_parent, exit_now
from tickwright.core.faults import logger
from tickwright.host.tuning import short_switch_interval

if TYPE_CHECKING:
    from tickwright.devices.speaker import Speaker

REPORT_SECONDS = 0.25


class Report(msgspec.Struct):
    """How the sound is doing. The counts are totals since the process began."""

    is_open: bool
    has_played: bool
    """A device has asked for sound, so the process is ready for cues."""
    underruns: int
    seconds_heard: float
    log: list[tuple[int, str]]
    """The level and the text of what was logged since the last report."""


class _Reporter(logging.Handler):
    """Tells the game how the speaker is doing. Logging only queues, so it never holds up the mixer."""

    def __init__(self) -> None:
        super().__init__()
        self._log: deque[tuple[int, str]] = deque(maxlen=100)
        self._parent = os.getppid()

    def emit(self, record: logging.LogRecord) -> None:
        self._log.append((record.levelno, self.format(record)))

    def report(self, speaker: Speaker) -> None:
        log = []
        with suppress(IndexError):
            while True:
                log.append(self._log.popleft())
        has_played = speaker.has_played.is_set()
        report = Report(speaker.is_open, has_played, speaker.underruns, speaker.seconds_heard, log)
        with suppress(OSError):  # a driver may have left a line of its own unfinished
            os.write(1, b"\n" + msgspec.json.encode(report) + b"\n")

    def keep_reporting(self, speaker: Speaker) -> NoReturn:
        # A process that the game forked keeps this one's input open after the game itself was killed.
        while os.getppid() == self._parent:
            if speaker.has_played.is_set():
                time.sleep(REPORT_SECONDS)
            else:
                speaker.has_played.wait(REPORT_SECONDS)
            self.report(speaker)
        exit_now(0)


def main() -> NoReturn:
    """Play until the game closes this process's input."""
    from tickwright.devices.speaker import Speaker

    die_with_parent()
    signal.signal(signal.SIGINT, signal.SIG_IGN)  # Ctrl+C is for the game, which then ends this process
    reporter = _Reporter()
    logger.addHandler(reporter)
    gc.freeze()
    with short_switch_interval():
        reader = CueReader(sys.stdin.buffer)
        speaker = Speaker(reader.cues, sys.argv[1:] or None)
        threading.Thread(target=reporter.keep_reporting, args=(speaker,), daemon=True).start()
        was = Muting()
        with suppress(EOFError):
            while True:
                muting = reader.read()
                if muting.times != was.times:
                    speaker.mute(True)
                if muting != was:
                    speaker.mute(muting.is_muted)
                was = muting
        speaker.close()
        reporter.report(speaker)
    exit_now(0)


if __name__ == "__main__":
    main()
