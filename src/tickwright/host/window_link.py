"""The game's end of the link to its window."""

from __future__ import annotations

import functools
import threading
from collections.abc import Callable
from concurrent.futures import Future
from typing import Any

import msgspec

from tickwright.core.errors import GameClosedError
from tickwright.core.faults import GAME_ERRORS, logger, name_of
from tickwright.core.profiler import FrameProfile
from tickwright.crossing.commands import require_command
from tickwright.crossing.data import WHAT_IS_DATA
from tickwright.crossing.names import NotDataError
from tickwright.graphics.cursor import look_of
from tickwright.host.frame_runner import FrameRunner
from tickwright.input.input import reads_of, rumble_of
from tickwright.link.channel import CLOSED, Channel, Message
from tickwright.link.port import WindowState, snapshot_key

PROFILE_PERIOD = 0.05
_PROFILE_BATCHES = 80


class WindowLink:
    """Joins a loop's game to the `Port` at the other end of a channel. It is what `game.ui` sends through.

    Make it before the start scene is built, set handlers with `on`, and call `open`.
    """

    def __init__(self, loop: FrameRunner, channel: Channel) -> None:
        self.ready = threading.Event()
        """Set when the window is up."""
        self.window_failed = False
        """Whether the game's code raised an error in the window, where it was logged."""
        self.is_local = channel.is_local
        self._loop = loop
        self._runtime, self._game = loop.runtime, loop.game
        self._channel = channel
        self._on_end: Callable[[], None] = loop.stop
        self._handlers: dict[str, Callable[[Any], object]] = {}
        self._state: tuple[str, bool, bool, float] | None = None
        self._profiles: list[FrameProfile] | None = None
        self._batches = 0
        self._is_typing = False
        self._caret: object = None
        self._cursor: object = None
        self._was_rumbling = False
        self._unsendable: set[type] = set()
        self._thumbnails: list[Future[Any]] = []
        loop.runtime.take_thumbnail = self._ask_for_thumbnail
        loop.runtime.ui.attach(self)
        loop.runtime.presenter.on_publish.append(self._send_frame)
        loop.after_frame.append(self._after_frame)

    def open(self, on_end: Callable[[], None]) -> None:
        """Begin to receive. `on_end` is called, on any thread, when the window quits or dies."""
        self._on_end = on_end
        self._channel.open(self._receive)

    def close(self) -> None:
        """Deliver what waits and tell the window that the game has ended."""
        self._channel.close()

    def send(self, name: str, data: object = None, *, newest_only: bool = False) -> None:
        """Send data to the handler that the window set with `Port.on(name, ...)`."""
        self._channel.send(f"+{name}", data, f"+{name}" if newest_only else None)

    def on(self, name: str, handler: Callable[[Any], object]) -> None:
        """Set the handler of what `Port.send(name, ...)` sends. It runs on the game thread between frames."""
        self._handlers[f"+{name}"] = handler

    def send_state(self) -> None:
        """Tell the window what the game wants of it, if that has changed. The first means "loaded"."""
        ui, pacing = self._game.ui, self._game.pacing
        state = (ui.title, ui.fullscreen, bool(pacing.vsync), pacing.max_frames_per_second)
        if state != self._state:
            self._state = state
            self._channel.send("state", WindowState(*state), "state")

    def check(self, function: Callable[..., object]) -> None:
        self._refer(function)

    def call(self, function: Callable[..., object], args: tuple[object, ...], key: int | None = None) -> None:
        reference = self._refer(function)
        try:
            self._channel.send("call", (reference, args), None if key is None else f"call {key}")
        except NotDataError:
            raise self._explain(function, args) from None

    def forget(self, key: int) -> None:
        self._channel.send("nothing", key=f"call {key}")

    def show(self, snapshot: object) -> None:
        kind = type(snapshot)
        try:
            self._channel.send("snapshot", snapshot, snapshot_key(kind))
        except NotDataError as error:
            if self._game.settings.overlays and kind not in self._unsendable:
                self._unsendable.add(kind)
                logger.warning("Overlays cannot watch %s snapshots: %s.", kind.__qualname__, error)

    def _refer(self, function: Callable[..., object]) -> object:
        try:
            return self._channel.refer(function)
        except NotDataError as error:
            raise NotDataError(
                "The window has its own process, so what runs on the UI thread must be a module-level "
                f"function, but {error}. With --single-process anything can be called."
            ) from None

    def _explain(self, function: Callable[..., object], args: tuple[object, ...]) -> NotDataError:
        reason = "they are too large together"
        for number, argument in enumerate(args, 1):
            try:
                self._channel.pack(argument)
            except NotDataError as error:
                reason = f"in argument {number}, {error}"
                break
        return NotDataError(
            f"The window has its own process, so the arguments of {name_of(function)} must be data, "
            f"but {reason}. {WHAT_IS_DATA}"
        )

    def _ask_for_thumbnail(self) -> Future[Any]:
        self._thumbnails.append(future := Future[Any]())
        self.send("thumbnail", newest_only=True)
        return future

    def _send_frame(self) -> None:
        packet = self._runtime.presenter.frames.take()
        if packet is not None:
            self._channel.send_frame(packet)

    def _after_frame(self, profile: FrameProfile) -> None:
        self.send_state()
        self._send_typing(profile.start)
        self._send_cursor()
        self._send_rumble()
        if self._profiles is not None:
            self._profiles.append(profile)
            if profile.start - self._profiles[0].start >= PROFILE_PERIOD:
                self._send_profiles(self._profiles)

    def _send_typing(self, now: float) -> None:
        """Tell the window what its input method and its clipboard need to know."""
        router = self._runtime.router
        if (is_typing := reads_of(self._game.input).is_typing(now) or bool(router.caret)) != self._is_typing:
            self._is_typing = is_typing
            self.send("typing", is_typing, newest_only=True)
        if router.caret != self._caret:
            self._caret = router.caret
            self.send("caret", router.caret and tuple(router.caret), newest_only=True)
        if router.copied is not None:
            self.send("copy", router.copied, newest_only=True)
            router.copied = None

    def _send_cursor(self) -> None:
        if (look := look_of(self._game.cursor, self._runtime.presenter.viewport)) is not self._cursor:
            self._cursor = look
            self.send("cursor", look, newest_only=True)

    def _send_rumble(self) -> None:
        """Say it in every frame while a pad shakes: the window stops the motors when it hears no more."""
        motors = rumble_of(self._game.input).motors()
        if motors or self._was_rumbling:
            self._was_rumbling = bool(motors)
            self.send("rumble", motors, newest_only=True)

    def _want_profiles(self, wanted: bool) -> None:
        if not wanted:
            self._profiles = None
        elif self._profiles is None:
            self._send_profiles(list(self._game.profiler.frames))

    def _send_profiles(self, profiles: list[FrameProfile]) -> None:
        self._profiles = []
        if profiles:
            # Keys that come round again let new batches push out old ones that nobody has read.
            self._batches += 1
            key = f"profiles {self._batches % _PROFILE_BATCHES}"
            self._channel.send("profiles", msgspec.msgpack.encode(profiles), key)

    def _receive(self, message: Message) -> None:
        try:
            self._dispatch(message)
        except Exception as error:
            if message.name == "command" and message.key is not None:
                self._fail(int(message.key.removeprefix("invoke ")), error)
            elif not isinstance(error, GameClosedError):
                self._loop.call_soon(
                    self._runtime.faults.report, error, f"The window's {message.name!r} message"
                )

    def _dispatch(self, message: Message) -> None:
        name = message.name
        if name in (CLOSED, "quit"):
            self._on_end()
            return
        data = self._channel.unpack(message.payload)
        if name == "refresh":
            self._loop.report_refresh(data)
        elif name == "input":
            self._runtime.inbox.input.put(data)
        elif name == "enqueue":
            self._game.events.enqueue(data)
        elif name == "command":
            self._command(*data)
        elif name == "+thumbnail":  # the game thread may be the one that waits for it
            while self._thumbnails:
                self._thumbnails.pop(0).set_result(data)
        elif name == "ready":
            self.ready.set()
        elif name == "fault":
            self.window_failed = True
        elif name == "want_profiles":
            self._loop.call_soon(self._want_profiles, data)
        elif name in self._handlers:
            self._loop.call_soon(self._handlers[name], data)

    def _command(self, reference: object, data: tuple[object, ...], number: int | None) -> None:
        command = self._channel.find(reference)
        require_command(command)
        future = self._runtime.command(command, data)
        future.add_done_callback(functools.partial(self._answer, command, number))

    def _answer(self, command: Callable[..., object], number: int | None, future: Future[Any]) -> None:
        error = GameClosedError("the game ended first") if future.cancelled() else future.exception()
        if number is None:
            if isinstance(error, GAME_ERRORS) and not isinstance(error, GameClosedError):
                self._runtime.faults.report(error, f"The command {name_of(command)}")
        elif error is not None:
            self._fail(number, error)
        else:
            try:
                self._channel.send("result", ("value", future.result()), f"result {number}")
            except NotDataError as cause:
                text = f"The window has its own process, so {name_of(command)} must return data, but {cause}."
                self._fail(number, NotDataError(text))

    def _fail(self, number: int, error: BaseException) -> None:
        key, text = f"result {number}", f"{type(error).__name__}: {error}"
        try:
            self._channel.send("result", ("error", error), key)
        except NotDataError:
            try:
                kind = self._channel.refer(type(error))
                self._channel.send("result", ("described", (kind, error.args, text)), key)
            except NotDataError:
                self._channel.send("result", ("described", ("", (), text)), key)
