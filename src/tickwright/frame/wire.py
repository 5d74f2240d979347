"""Packets and their resources as bytes, for a window in another process. Data only: decoding runs no code.

Use one `FrameEncoder` and one `FrameDecoder` for each connection. Drop frames before encoding or after
decoding: every message that is encoded must be decoded, in order. The transport keeps messages apart.

A message is the length of its head (4 bytes, little-endian), the head (MessagePack), and the bytes of its
arrays, each on a multiple of 16. Arrays are not copied on either side.
"""

from __future__ import annotations

import math
import struct
import weakref
from collections import deque
from typing import Any, TypeAlias, get_origin

import msgspec
import numpy as np
from numpy.typing import NDArray

from tickwright.core.errors import TickwrightError
from tickwright.frame.looks import LOOK
from tickwright.frame.packet import Packet
from tickwright.frame.resources import Chunk, FontData, Resource, Shader, Texture

Message: TypeAlias = list[bytes | memoryview]
"""The parts of one message, to be written one after another. `len` of each part is its size in bytes."""

_DTYPES: list[np.dtype[Any]] = [np.dtype("<f4"), np.dtype("u1"), LOOK, np.dtype("<u4")]
_LENGTH = struct.Struct("<I")
_ALIGN = 16


class WireError(TickwrightError):
    """A message is damaged, or names a resource that never arrived."""


class _Head(msgspec.Struct, tag=True, array_like=True):
    pass


class _Texture(_Head):
    id: int
    pixels: NDArray[np.uint8]
    nearest: bool | None


class _Font(_Head):
    id: int
    data: NDArray[np.uint8]


class _Shader(_Head):
    id: int
    path: str
    source: str
    uniforms: tuple[tuple[str, str], ...]


class _Chunk(_Head):
    id: int
    positions: NDArray[np.float32]
    looks: NDArray[np.void]
    textures: tuple[Texture, ...]
    rotations: NDArray[np.float32] | None


class _Release(_Head):
    ids: list[int]


class _Frame(_Head):
    packet: Packet


class FrameEncoder:
    """Turns packets into messages, remembering which resources the other side holds."""

    def __init__(self) -> None:
        self._sent: dict[int, weakref.ref[Resource]] = {}
        self._dead: deque[int] = deque()
        self._constant: dict[int, tuple[int, NDArray[Any]]] = {}

    def encode(self, packet: Packet) -> list[Message]:
        """Return the messages for a frame: releases, then resources not sent before, and last the packet."""
        messages: list[Message] = []
        if released := [self._dead.popleft() for _ in range(len(self._dead))]:
            for key in released:
                self._sent.pop(key, None)
            self._add(_Release(released), messages)
        self._add(_Frame(packet), messages)
        return messages

    def _add(self, head: _Head, messages: list[Message]) -> None:
        """Append a message, after those for the resources that it is the first to name."""
        parts: Message = []
        named: dict[int, Resource] = {}
        constant: dict[int, tuple[int, NDArray[Any]]] = {}
        is_frame = isinstance(head, _Frame)
        size = count = 0

        def describe(value: object) -> object:
            nonlocal size, count
            if isinstance(value, Resource):
                named[value.id] = value
                return value.id
            if isinstance(value, np.generic):
                return value.item()
            if not isinstance(value, np.ndarray):
                raise TypeError(f"a frame cannot hold a {type(value).__name__}")
            count += 1
            if is_frame and not value.flags.writeable:
                constant[id(value)] = (count - 1, value)
                if id(value) in self._constant:
                    return self._constant[id(value)][0]
            kind = _DTYPES.index(value.dtype) if value.dtype in _DTYPES else 0
            data = np.ascontiguousarray(value, _DTYPES[kind]).reshape(-1).view(np.uint8).data
            start, padding = size, -len(data) % _ALIGN
            parts.extend(part for part in (data, bytes(padding)) if len(part))
            size += len(data) + padding
            return kind, start, value.shape

        encoded = msgspec.msgpack.encode(head, enc_hook=describe)
        for resource in named.values():
            if resource.id not in self._sent:
                self._send(resource, messages)
        if is_frame:
            self._constant = constant
        padding = bytes(-(_LENGTH.size + len(encoded)) % _ALIGN)
        messages.append([_LENGTH.pack(len(encoded)) + encoded + padding, *parts])

    def _send(self, resource: Resource, messages: list[Message]) -> None:
        key, dead = resource.id, self._dead
        head: _Head
        if isinstance(resource, Texture):
            head = _Texture(key, resource.pixels, resource.nearest)
        elif isinstance(resource, Chunk):
            head = _Chunk(key, resource.positions, resource.looks, resource.textures, resource.rotations)
        elif isinstance(resource, Shader):
            head = _Shader(key, resource.path, resource.source, resource.uniforms)
        else:
            assert isinstance(resource, FontData)
            head = _Font(key, np.frombuffer(resource.data, np.uint8))
        self._add(head, messages)
        self._sent[key] = weakref.ref(resource, lambda _: dead.append(key))


class FrameDecoder:
    """Turns messages back into packets, and holds their resources until they are released."""

    def __init__(self) -> None:
        self.resources: dict[int, Resource] = {}
        self._previous: list[NDArray[Any]] = []

    def decode(self, message: bytes | bytearray | memoryview) -> Packet | None:
        """Read one whole message. Return its packet, or None when it brought or released resources.

        Arrays in the result are views of `message`, so its memory must not be used again.
        """
        try:
            return self._decode(memoryview(message).toreadonly())
        except (msgspec.MsgspecError, struct.error, ValueError, LookupError, OverflowError) as error:
            raise WireError(f"A frame from the game cannot be read: {error}") from error

    def _decode(self, data: memoryview) -> Packet | None:
        end = _LENGTH.size + _LENGTH.unpack_from(data)[0]
        body = data[end + -end % _ALIGN :]
        arrays: list[NDArray[Any]] = []

        def restore(wanted: Any, value: Any) -> object:
            if get_origin(wanted) is None and issubclass(wanted, Resource):
                if value not in self.resources:
                    raise ValueError(f"resource {value} never arrived")
                return self.resources[value]
            if isinstance(value, int):
                arrays.append(self._previous[value])
            else:
                kind, start, shape = value
                arrays.append(np.frombuffer(body, _DTYPES[kind], math.prod(shape), start).reshape(shape))
            return arrays[-1]

        head = msgspec.msgpack.decode(data[_LENGTH.size : end], type=_Any, dec_hook=restore)
        if isinstance(head, _Frame):
            self._previous = arrays
            return head.packet
        if isinstance(head, _Release):
            for key in head.ids:
                self.resources.pop(key, None)
        elif isinstance(head, _Texture):
            self.resources[head.id] = Texture(head.pixels, head.nearest, id=head.id)
        elif isinstance(head, _Font):
            self.resources[head.id] = FontData(head.data.tobytes(), id=head.id)
        elif isinstance(head, _Shader):
            self.resources[head.id] = Shader(head.path, head.source, head.uniforms, id=head.id)
        else:
            self.resources[head.id] = Chunk(
                head.positions, head.looks, head.textures, head.rotations, id=head.id
            )
        return None


_Any: Any = _Frame | _Release | _Texture | _Font | _Shader | _Chunk
