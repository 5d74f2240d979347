"""The host: it ticks a game when the browser has an animation frame, and joins it to the page."""

from __future__ import annotations

import gc
import json
import logging
import os
import time
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

import msgspec
import numpy as np

from tickwright.browser import plain_png
from tickwright.browser.bridge import GAME_FOLDER, Bridge
from tickwright.browser.drawing import Drawing
from tickwright.browser.keyboard import Keyboard
from tickwright.browser.refresh_rate import RefreshRate
from tickwright.browser.saves import BrowserSaves
from tickwright.browser.speaker import Speaker
from tickwright.browser.workers import BrowserWorkers
from tickwright.core.errors import AssetError, ConfigError
from tickwright.core.faults import logger
from tickwright.crossing.ui import set_fullscreen
from tickwright.folder.game_folder import GameFolder
from tickwright.frame.thumbnail import THUMBNAIL_SHAPE
from tickwright.game.game import open_game
from tickwright.graphics.cursor import CursorLook
from tickwright.host.collector import Collector
from tickwright.host.frame_runner import FrameRunner
from tickwright.host.logs import LogHandler
from tickwright.host.window_link import WindowLink
from tickwright.input.events import FocusChanged, InputEvent
from tickwright.link.channel import LocalChannel, Message
from tickwright.pacing.pacer import Pacer
from tickwright.pacing.wall_clock import WallClock
from tickwright.recording.model import LIGHT, SUFFIX
from tickwright.recording.recorder import Recorder
from tickwright.recording.writer import RecordingWriter

_RECORDING_BYTES = 32 << 20


class Start(msgspec.Struct, rename="camel"):
    """What the export has noted of a game, and what the browser adds."""

    seed: int
    saves: list[tuple[str, str]]
    sound_lengths: dict[str, tuple[int, int]]
    has_pillow: bool
    folder: str = GAME_FOLDER


def start(post: Callable[[str, str, bytes | bytearray | None], object], description: str) -> Host | None:
    """Load the game that the JSON of a `Start` describes. If that fails, log why and return None."""
    bridge = Bridge(post)
    logger.handlers[:] = [LogHandler(bridge.log)]
    logger.setLevel(logging.INFO)
    logger.propagate = False
    try:
        host = Host(bridge, msgspec.json.decode(description, type=Start))
    except (ConfigError, AssetError) as error:
        logger.error("%s", error)
        return None
    return host if host.load() else None


class Host:
    """One play. `worker/main.js` calls `receive` with the page's messages, and `frame`."""

    def __init__(self, bridge: Bridge, start: Start) -> None:
        self._bridge = bridge
        self._speaker = Speaker(bridge, start.sound_lengths)
        if not start.has_pillow:
            plain_png.use_for_images()
        os.chdir(start.folder)
        self.game = game = open_game(GameFolder(start.folder), seed=start.seed, workers=BrowserWorkers())
        self._loop = FrameRunner(game, Pacer(game.settings, game.pacing), WallClock())
        self._runtime = self._loop.runtime
        self._saves = BrowserSaves(bridge, self._runtime.access, dict(start.saves))
        self._runtime.saves.use(self._saves)
        game_end, self._window = LocalChannel.pair()
        self._link = WindowLink(self._loop, game_end)
        self._runtime.take_thumbnail = self._take_thumbnail
        self._writer = RecordingWriter(at_once=True, max_bytes=_RECORDING_BYTES)
        self._recorder = Recorder(game, self._writer, coverage=LIGHT, ui="thread", rounds=True)
        self._keyboard = Keyboard(self._runtime.inbox.input.put)
        self._rate = RefreshRate()
        self._drawing: Drawing | None = None
        self._messages: list[Message] = []
        self._is_over = False
        self._handlers: dict[str, Callable[..., object]] = {
            "input": self._input,
            "key_down": self._keyboard.press,
            "key_up": self._keyboard.release,
            "layout": self._keyboard.learn,
            "fullscreen": lambda is_on: self._runtime.command(set_fullscreen, (is_on,)),
            "saved": self._saves.settle,
            "screen": self._open_screen,
            "shader_failed": self._reject_shader,
            "download_recording": self._download_recording,
        }

    def load(self) -> bool:
        """Build the start scene, and tell whether that went well."""
        self._link.open(self._loop.stop)
        self._window.open(self._messages.append)
        self._attempt(self._runtime.build_start, "Loading the game")
        self._link.send_state()
        gc.enable()
        self._loop.collector = Collector()
        self._loop.collector.start()
        if self._is_over:
            self._close()
        return not self._is_over

    def receive(self, messages: str) -> None:
        """Take the JSON of a list of messages, each its name and its arguments."""
        for name, *arguments in json.loads(messages):
            self._handlers[name](*arguments)

    def frame(self, now: float, may_draw: bool) -> bool:
        """Run the frames that are due at an animation frame's time, and tell whether the game goes on.

        Without `may_draw` the graphics card is still busy, and the picture is left to a later call.
        """
        self._attempt(lambda: self._run_due(now), "The game")
        self._speaker.follow(self._runtime.audio.cues)
        self._pass_messages_on()
        if may_draw and self._drawing is not None and (packet := self._window.frames.latest) is not None:
            self._drawing.show(packet)
        if self._is_over or self._loop.finished:
            self._close()
        return not self._is_over

    def _run_due(self, now: float) -> None:
        schedule = self._loop.schedule
        schedule.report_refresh(now, self._rate.note(now))
        self._loop.run_calls()
        while not self._loop.finished and (due := schedule.poll(now)) is not None:
            self._loop.tick(*due)
            if due.render:
                break

    def _attempt(self, step: Callable[[], object], what: str) -> None:
        """An error that comes this far ends the game."""
        try:
            step()
            return
        except (ConfigError, AssetError) as error:
            logger.error("%s", error)
        except SystemExit as error:
            if error.code not in (None, 0):
                logger.error("The game ended with: %s", error.code)
        except BaseException as error:
            self._runtime.faults.report(error, what)
        self._is_over = True

    def _close(self) -> None:
        self._is_over = True
        self._attempt(self._recorder.close, "The recorder")
        self._attempt(self.game.close, "Closing the game")
        self._speaker.follow({})

    def _input(self, *data: object) -> None:
        event: InputEvent = msgspec.convert(data, InputEvent)
        if isinstance(event, FocusChanged):
            self._keyboard.release_all()
        self._runtime.inbox.input.put(event)

    def _open_screen(self, facts: dict[str, Any]) -> None:
        self._drawing = Drawing(self._bridge, self._runtime.faults, **facts)

    def _pass_messages_on(self) -> None:
        """Do for the game what a window would."""
        messages, self._messages[:] = self._messages[:], []
        for name, data, _ in messages:
            if name == "call":
                self._runtime.faults.call(data[0], *data[1])
            elif name == "state":
                self._bridge.send("state", {"title": data.title, "fullscreen": data.fullscreen})
            elif name == "+cursor":
                self._send_cursor(data)
            elif name.startswith("+"):
                self._bridge.send(name[1:], data)

    def _send_cursor(self, look: CursorLook) -> None:
        facts = look._asdict() | {"pixels": None if look.pixels is None else look.pixels.shape[1::-1]}
        self._bridge.send("cursor", facts, None if look.pixels is None else look.pixels.tobytes())

    def _take_thumbnail(self) -> Future[Any]:
        """A save waits for it, and nothing can arrive meanwhile, so the worker fills these bytes at once."""
        if self._drawing:
            self._drawing.show_again()
        height, width, _ = THUMBNAIL_SHAPE
        self._bridge.send("thumbnail", (width, height), data := bytearray(height * width * 4))
        pixels, taken = np.frombuffer(data, np.uint8).reshape(height, width, 4), Future[Any]()
        taken.set_result(pixels[..., :3].copy() if pixels[..., 3].any() else None)
        return taken

    def _reject_shader(self, label: str, line: int, message: str) -> None:
        if self._drawing:
            self._drawing.reject_shader(label, line, message)

    def _download_recording(self) -> None:
        facts = {
            "name": f"play-{time.strftime('%Y%m%d-%H%M%S')}{SUFFIX}",
            "frames": self._writer.frames - 1,
            "isWhole": not self._writer.is_stopped,
        }
        self._writer.copy(
            self._recorder.ending(), lambda data: self._bridge.send("recording", facts, bytes(data))
        )
