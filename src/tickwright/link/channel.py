"""A two-way line between a game and its window: named messages each way, and frames one way."""

from __future__ import annotations

import itertools
import threading
from abc import ABC, abstractmethod
from collections.abc import Callable, Hashable
from typing import Any, NamedTuple

from tickwright.core.faults import logger
from tickwright.crossing.data import decode, encode
from tickwright.crossing.names import Names
from tickwright.frame.packet import Packet
from tickwright.frame.triple_buffer import TripleBuffer

MAX_WAITING = 10_000
MAX_WAITING_BYTES = 128 * 1024 * 1024

CLOSED = "closed"
"""The last message that a receiver gets: the other end has closed, or died."""


class Message(NamedTuple):
    """`payload` is what `Channel.unpack` takes. Of the waiting messages with one `key`, the newest wins."""

    name: str
    payload: Any = None
    key: str | None = None


class Mailbox:
    """Messages that wait for a thread, in order. It is bounded, however long that thread stays away."""

    def __init__(self) -> None:
        self._messages: dict[Hashable, Message] = {}
        self._serial = itertools.count()
        self._count = 0
        self._bytes = 0
        self._dropping = False
        self._lock = threading.Lock()

    def __len__(self) -> int:
        return len(self._messages)

    def put(self, message: Message) -> bool:
        """Add a message, unless it has no key and the box is full. Tell whether the box was empty."""
        with self._lock:
            was_empty = not self._messages
            if message.key is not None:
                self._messages.pop(message.key, None)
                self._messages[message.key] = message
                return was_empty
            if self._count < MAX_WAITING and self._bytes < MAX_WAITING_BYTES:
                self._count += 1
                self._bytes += len(message.payload) if isinstance(message.payload, bytes) else 0
                self._messages[next(self._serial)] = message
                return was_empty
            warn, self._dropping = not self._dropping, True
        if warn:
            logger.warning(
                "%d messages wait between the game and its window; newer ones are dropped until those "
                "are read. For what changes often, use a ViewState.",
                self._count,
            )
        return False

    def take(self) -> list[Message]:
        """Remove and return all that waits."""
        with self._lock:
            messages, self._messages = self._messages, {}
            self._count = self._bytes = 0
            self._dropping = False
        return list(messages.values())


class Channel(ABC):
    """One end of the line. It does not matter which end started the other. Only `close` may wait.

    Between processes, `names` turns all that is sent into bytes. Without it, objects pass as they are.
    """

    def __init__(self, names: Names | None = None) -> None:
        self.is_local = names is None
        self._names = names
        self.frames: TripleBuffer[Packet] = TripleBuffer()
        """The frames that the other end sent."""

    @abstractmethod
    def open(self, receive: Callable[[Message], None]) -> None:
        """Start delivering messages, earlier ones first. `receive` is called on any thread: keep it quick."""

    @abstractmethod
    def send(self, name: str, data: object = None, key: str | None = None) -> None:
        """Send a message from any thread. Between processes, what is not data raises `NotDataError`."""

    @abstractmethod
    def send_frame(self, packet: Packet) -> None:
        """Offer a frame. One that has not left yet is dropped."""

    @abstractmethod
    def close(self) -> None:
        """Deliver what waits, if that is possible within a moment, and end the line for both ends."""

    def pack(self, data: object) -> Any:
        """Return the payload of a message, or raise `NotDataError`."""
        return data if self._names is None else encode(data, self._names)

    def unpack(self, payload: Any) -> Any:
        """Return the data of a message. This may import the game's modules, or raise `DataError`."""
        return payload if self._names is None else decode(payload, self._names)

    def refer(self, thing: object) -> object:
        """Return data that stands for a class or a function, or raise `NotDataError`."""
        return thing if self._names is None else self._names.name(thing)

    def find(self, reference: object) -> Any:
        """Return the class or function for what `refer` gave at the other end."""
        return reference if self._names is None else self._names.find(str(reference))


class LocalChannel(Channel):
    """An end whose other end is in this process. Objects pass as they are, or with `names` as copies."""

    _other: LocalChannel

    def __init__(self, names: Names | None = None) -> None:
        super().__init__(names)
        self._early = Mailbox()
        self._receive: Callable[[Message], object] = self._early.put
        self._lock = threading.RLock()
        self._closed = False

    @classmethod
    def pair(cls, names: Names | None = None) -> tuple[LocalChannel, LocalChannel]:
        """Return the two ends of a new line."""
        one, two = cls(names), cls(names)
        one._other, two._other = two, one
        return one, two

    def open(self, receive: Callable[[Message], None]) -> None:
        with self._lock:
            self._receive = receive
            for message in self._early.take():
                receive(message)

    def send(self, name: str, data: object = None, key: str | None = None) -> None:
        self._other._deliver(Message(name, self.pack(data), key))

    def send_frame(self, packet: Packet) -> None:
        self._other.frames.publish(packet)

    def close(self) -> None:
        for end in (self._other, self):
            end._deliver(Message(CLOSED, key=CLOSED))
            end.frames.close()

    def _deliver(self, message: Message) -> None:
        with self._lock:
            if self._closed:
                return
            self._closed = message.name == CLOSED
            receive = self._receive
            if receive == self._early.put:
                receive(message)
                return
        receive(message)
