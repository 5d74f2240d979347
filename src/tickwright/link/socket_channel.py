"""The line between two processes, over a connected socket."""

from __future__ import annotations

import contextlib
import socket
import struct
import threading
from collections import deque
from collections.abc import Callable
from queue import Empty, SimpleQueue
from time import perf_counter

import msgspec
import numpy as np

from tickwright.core.faults import logger
from tickwright.crossing.names import Names
from tickwright.frame.compare import looks_the_same
from tickwright.frame.packet import Packet
from tickwright.frame.wire import FrameDecoder, FrameEncoder
from tickwright.link.channel import CLOSED, Channel, Mailbox, Message

FRAMES_IN_FLIGHT = 3
FLUSH_SECONDS = 0.25
STILL_SECONDS = 0.1
"""A frame that looks like the last one sent waits this long, which lets an idle window sleep."""

_HEADER = struct.Struct("<BQ")
_MESSAGES, _PICTURE, _RECEIPT = range(3)
_JOIN_BELOW = 64 * 1024
_BUFFER_BYTES = 1024 * 1024


class SocketChannel(Channel):
    """An end whose other end is in another process. One thread writes and one reads; callers never wait.

    Each frame is answered with a receipt, and nothing more is written while three lack theirs. So when
    the other process is stopped, what is new waits here, where the newest wins, and not in the socket.
    """

    def __init__(self, connection: socket.socket) -> None:
        super().__init__(Names(trusted=True))
        connection.setblocking(True)
        with contextlib.suppress(OSError):
            connection.setsockopt(socket.SOL_SOCKET, socket.SO_SNDBUF, _BUFFER_BYTES)
        self.disconnected = threading.Event()
        """Set once nothing more can arrive."""
        self._socket = connection
        self._mail = Mailbox()
        self._frame: deque[Packet] = deque(maxlen=1)
        self._held_back: Packet | None = None
        self._last_sent: Packet | None = None
        self._last_sent_at = 0.0
        self._wakeups: SimpleQueue[None] = SimpleQueue()
        self._closing = False
        # Each counter is written by one thread only.
        self._frames_sent = self._receipts_sent = 0
        self._frames_received = self._receipts_received = 0
        self._reader: threading.Thread | None = None
        self._writer = threading.Thread(target=self._write, name="tickwright-link-writer", daemon=True)
        self._writer.start()

    def open(self, receive: Callable[[Message], None]) -> None:
        self._reader = threading.Thread(
            target=self._read, args=(receive,), name="tickwright-link-reader", daemon=True
        )
        self._reader.start()

    def send(self, name: str, data: object = None, key: str | None = None) -> None:
        payload = self.pack(data)
        if not self._closing:
            self._mail.put(Message(name, payload, key))
            self._wake_writer()

    def send_frame(self, packet: Packet) -> None:
        self._frame.append(packet)
        self._wake_writer()

    def close(self) -> None:
        self._closing = True
        self._wakeups.put(None)
        self._writer.join(FLUSH_SECONDS)
        if self._reader is not None and self._reader is not threading.current_thread():
            # Closing with unread bytes resets the line, which can lose what was just written.
            self._reader.join(FLUSH_SECONDS)
        self._shut_down(socket.SHUT_RDWR)
        self._writer.join()
        self._socket.close()

    def _wake_writer(self) -> None:
        if self._wakeups.empty():
            self._wakeups.put(None)

    def _shut_down(self, how: int) -> None:
        with contextlib.suppress(OSError):
            self._socket.shutdown(how)

    def _write(self) -> None:
        encoder = FrameEncoder()
        try:
            while not self._closing:
                with contextlib.suppress(Empty):
                    self._wakeups.get(timeout=None if self._held_back is None else STILL_SECONDS)
                self._send_parts(self._gather(encoder))
            self._send_parts(self._messages())
        except OSError:
            pass
        except Exception:
            logger.exception("The link to the other process failed")
        self._closing = True
        self._shut_down(socket.SHUT_WR)

    def _gather(self, encoder: FrameEncoder) -> list[bytes | memoryview]:
        owed = self._frames_received - self._receipts_sent
        self._receipts_sent += owed
        parts: list[bytes | memoryview] = [_HEADER.pack(_RECEIPT, 0) * owed]
        if self._frames_sent - self._receipts_received >= FRAMES_IN_FLIGHT:
            return parts
        parts += self._messages()
        if (packet := self._next_frame()) is not None:
            self._frames_sent += 1
            for message in encoder.encode(packet):
                parts += [_HEADER.pack(_PICTURE, sum(map(len, message))), *message]
        return parts

    def _next_frame(self) -> Packet | None:
        packet, self._held_back = self._frame.pop() if self._frame else self._held_back, None
        if packet is None:
            return None
        now = perf_counter()
        if now - self._last_sent_at < STILL_SECONDS and looks_the_same(packet, self._last_sent):
            self._held_back = packet
            return None
        self._last_sent, self._last_sent_at = packet, now
        return packet

    def _messages(self) -> list[bytes | memoryview]:
        if not self._mail:
            return []
        body = msgspec.msgpack.encode(self._mail.take())
        return [_HEADER.pack(_MESSAGES, len(body)), body]

    def _send_parts(self, parts: list[bytes | memoryview]) -> None:
        """Write small parts together, and large ones without copying them."""
        small = bytearray()
        for part in parts:
            if len(part) < _JOIN_BELOW:
                small += part
                continue
            self._socket.sendall(small)
            self._socket.sendall(part)
            small.clear()
        if small:
            self._socket.sendall(small)

    def _read(self, receive: Callable[[Message], None]) -> None:
        decoder = FrameDecoder()
        try:
            with self._socket.makefile("rb", _JOIN_BELOW) as stream:
                while len(header := stream.read(_HEADER.size)) == _HEADER.size:
                    kind, size = _HEADER.unpack(header)
                    body = np.empty(size, np.uint8).data
                    if stream.readinto(body) < size:
                        break
                    self._accept(kind, body, decoder, receive)
        except OSError:
            pass
        except Exception:
            logger.exception("The link to the other process failed")
        self._closing = True
        self._wakeups.put(None)
        self.disconnected.set()
        receive(Message(CLOSED, key=CLOSED))
        self.frames.close()

    def _accept(
        self, kind: int, body: memoryview, decoder: FrameDecoder, receive: Callable[[Message], None]
    ) -> None:
        if kind == _MESSAGES:
            for message in msgspec.msgpack.decode(body, type=list[Message]):
                receive(message)
        elif kind == _RECEIPT:
            self._receipts_received += 1
            if self._frame or self._mail:
                self._wake_writer()
        elif (packet := decoder.decode(body)) is not None:
            self.frames.publish(packet)
            self._frames_received += 1
            # A single receipt can wait for the next refresh report, which saves waking two threads.
            if self._frames_received - self._receipts_sent > 1:
                self._wake_writer()
