"""All that a window sees of its game, whether that runs in this process or in another."""

from __future__ import annotations

import itertools
import threading
from collections.abc import Callable
from concurrent.futures import Future
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec

from tickwright.core.errors import GameClosedError, TickwrightError
from tickwright.core.faults import Faults, name_of
from tickwright.core.profiler import FrameProfile
from tickwright.crossing.commands import require_command
from tickwright.crossing.data import WHAT_IS_DATA
from tickwright.crossing.names import DataError, NotDataError
from tickwright.input.events import InputEvent
from tickwright.link.channel import CLOSED, Channel, Mailbox, Message
from tickwright.settings import Settings

T = TypeVar("T")


class WindowState(NamedTuple):
    """What the game wants of its window, and how it is paced."""

    title: str
    fullscreen: bool
    vsync: bool
    max_frames_per_second: float


class CommandError(TickwrightError):
    """A command raised something that could not be rebuilt in the window's process."""


class Port:
    """The window's end of the link to a game. Nothing here waits for the game.

    Make it, add listeners, and call `start`. Every listener, handler and future is then served inside
    `pump`, so on the UI thread. Methods that send may be called from any thread.
    """

    def __init__(self, channel: Channel, settings: Settings, folder: Path | None) -> None:
        self.settings = settings
        self.folder = folder
        """The game folder, whose modules are importable in this process; None for a bare game."""
        self.frames = channel.frames
        """The newest frame with its resources, for the render thread alone. Closed when the game ends."""
        self.state = WindowState(settings.title, False, settings.vsync, settings.max_frames_per_second)
        self.ended = False
        """Whether the game has ended or died, as of the last `pump`."""
        self.faults = Faults()
        """Where errors of overlays go: they are logged, and count towards the game's exit status."""
        self.on_state: list[Callable[[WindowState], None]] = []
        self.on_profiles: list[Callable[[list[FrameProfile]], None]] = []
        self.on_ended: list[Callable[[], None]] = []

        self.is_local = channel.is_local
        """Whether the game runs in this process."""
        self._channel = channel
        self._mail = Mailbox()
        self._wake: Callable[[], None] = lambda: None
        self._handlers: dict[str, Callable[[Any], object]] = {}
        self._payloads: dict[str, Any] = {}
        self._snapshots: dict[str, Any] = {}
        self._watchers: dict[str, list[Callable[[Any], object]]] = {}
        self._invokes: dict[int, Future[Any]] = {}
        self._serial = itertools.count()
        self._lock = threading.Lock()
        self.faults.listeners.append(lambda _: channel.send("fault", key="fault"))

    def start(self, wake: Callable[[], None]) -> None:
        """Begin to receive. `wake` is called, on any thread, when `pump` has work: make it queue a call."""
        self._wake = wake
        self._channel.open(self._receive)

    def ready(self) -> None:
        """Say that the window is up and has sent its size. The game's first frame waits for this."""
        self._channel.send("ready", key="ready")

    def pump(self) -> None:
        """Do one UI update: run what the game posted, and tell handlers and watchers what is newest."""
        for message in self._mail.take():
            try:
                self._dispatch(message)
            except Exception as error:
                self.faults.report(error, f"Handling the game's {message.name!r} message")

    def quit(self) -> None:
        """Ask the game to end after its present frame. `on_ended` tells when it has."""
        self._channel.send("quit", key="quit")

    def close(self) -> None:
        """End the link, as a dying window would. The game then ends in order."""
        self._channel.close()

    def send_input(self, event: InputEvent) -> None:
        """Hand a device or window event to the game's next frame."""
        self._channel.send("input", event)

    def report_refresh(self, rate: float) -> None:
        """Say that the display has just refreshed. `rate` is its nominal rate in Hz."""
        self._channel.send("refresh", float(rate), key="refresh")

    def want_profiles(self, wanted: bool) -> None:
        """Start or stop the profiles that `on_profiles` gets, oldest first, recent history included."""
        self._channel.send("want_profiles", wanted, key="want_profiles")

    def post(self, command: Callable[..., object], *data: object) -> None:
        """Have the game call `command(game, *data)` in its next Continuations step."""
        self._send_command(command, data, None)

    def invoke(self, command: Callable[..., T], *data: object) -> Future[T]:
        """Like `post`, with a future that `pump` completes. It fails if the game ends first."""
        future: Future[T] = Future()
        number = next(self._serial)
        with self._lock:
            self._send_command(command, data, number)
            if self.ended:
                future.set_exception(GameClosedError("the game has ended"))
            else:
                self._invokes[number] = future
        return future

    def enqueue(self, event: object) -> None:
        """Have the game deliver an event in its next Events step."""
        try:
            self._channel.send("enqueue", event)
        except NotDataError as error:
            raise NotDataError(
                f"The game has its own process, so an event must be data, but {error}. {WHAT_IS_DATA}"
            ) from None

    def value(self, kind: type[T]) -> T | None:
        """Return the newest snapshot of exactly this type from any ViewState, or None."""
        snapshot: T | None = self._snapshot(snapshot_key(kind))
        return snapshot

    def watch(self, kind: type[T], handler: Callable[[T], object]) -> Callable[[], None]:
        """Call `handler` with the current snapshot of a type and with newer ones. Return what cancels."""
        key = snapshot_key(kind)
        watchers = self._watchers.setdefault(key, [])
        watchers.append(handler)
        if key in self._payloads:
            self.faults.call(handler, self._snapshot(key))
        return lambda: watchers.remove(handler) if handler in watchers else None

    def send(self, name: str, data: object = None, *, newest_only: bool = False) -> None:
        """Send data to the handler that the game's host set with `WindowLink.on(name, ...)`."""
        self._channel.send(f"+{name}", data, f"+{name}" if newest_only else None)

    def on(self, name: str, handler: Callable[[Any], object]) -> None:
        """Set the handler of what the game's host sends with `WindowLink.send(name, ...)`."""
        self._handlers[f"+{name}"] = handler

    def _send_command(self, command: Callable[..., object], data: object, number: int | None) -> None:
        require_command(command)
        try:
            key = None if number is None else f"invoke {number}"
            self._channel.send("command", (self._channel.refer(command), data, number), key)
        except NotDataError as error:
            raise NotDataError(
                f"The game has its own process, so {name_of(command)} can be given only data, but {error}. "
                + WHAT_IS_DATA
            ) from None

    def _receive(self, message: Message) -> None:
        if self._mail.put(message):
            self._wake()

    def _dispatch(self, message: Message) -> None:
        name, payload, key = message
        if name == CLOSED:
            self._end()
        elif name == "snapshot":
            assert key is not None
            self._update_snapshot(key, payload)
        elif name == "call":
            function, args = self._channel.unpack(payload)
            self.faults.call(self._channel.find(function), *args)
        elif name == "result":
            assert key is not None
            self._complete(int(key.removeprefix("result ")), payload)
        elif name == "state":
            self.state = self._channel.unpack(payload)
            for state_listener in self.on_state:
                state_listener(self.state)
        elif name == "profiles":
            profiles = msgspec.msgpack.decode(self._channel.unpack(payload), type=list[FrameProfile])
            for listener in self.on_profiles:
                listener(profiles)
        elif name in self._handlers:
            self.faults.call(self._handlers[name], self._channel.unpack(payload))

    def _snapshot(self, key: str) -> Any:
        # Unpacked on demand, so that a snapshot which nobody watches imports nothing here.
        if key not in self._snapshots and key in self._payloads:
            self._snapshots[key] = self._channel.unpack(self._payloads[key])
        return self._snapshots.get(key)

    def _update_snapshot(self, key: str, payload: Any) -> None:
        self._payloads[key] = payload
        self._snapshots.pop(key, None)
        watchers = self._watchers.get(key, [])
        for handler in tuple(watchers):
            if handler in watchers:
                self.faults.call(handler, self._snapshot(key))

    def _complete(self, number: int, payload: Any) -> None:
        with self._lock:
            future = self._invokes.pop(number, None)
        if future is None or not future.set_running_or_notify_cancel():
            return
        try:
            outcome, value = self._channel.unpack(payload)
        except DataError as error:
            outcome, value = "error", error
        if outcome == "value":
            future.set_result(value)
        else:
            future.set_exception(value if outcome == "error" else self._rebuild_error(*value))

    def _rebuild_error(self, kind: object, args: tuple[object, ...], text: str) -> BaseException:
        try:
            error: BaseException = self._channel.find(kind)(*args)
        except Exception:
            return CommandError(text)
        return error

    def _end(self) -> None:
        with self._lock:
            self.ended = True
            pending, self._invokes = self._invokes, {}
        for future in pending.values():
            if future.set_running_or_notify_cancel():
                future.set_exception(GameClosedError("the game ended before it could answer"))
        for listener in self.on_ended:
            listener()


def snapshot_key(kind: type) -> str:
    """Return the message key under which snapshots of a type travel."""
    return f"snapshot {kind.__module__}:{kind.__qualname__}"
