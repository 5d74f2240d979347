"""A stand-in for wgpu's objects that notes their calls, for `worker/gpu_calls.js` to make a frame at a time.

A call from Python into JavaScript costs more than most of them do, so a frame has only one.
"""

from __future__ import annotations

import itertools
from functools import partial
from typing import Any

import msgspec
import numpy as np

from tickwright.browser.bridge import Bridge

_MAKERS = ("create_", "begin_", "finish", "get_")


class Handle:
    """An object of WebGPU. Its attributes are what it was made with, and any other name is a method."""

    def __init__(self, calls: GpuCalls, number: int, /, **attributes: Any) -> None:
        self._calls, self._number = calls, number
        vars(self).update(attributes)

    def __getattr__(self, name: str) -> Any:
        return partial(self._calls.note, self, name)

    def __del__(self) -> None:
        self._calls.dropped.append(self._number)


class GpuCalls:
    """The calls on one device. Its `screen` has the method `get_texture(size=, format=)`."""

    def __init__(self, bridge: Bridge, largest_texture: int) -> None:
        self._bridge = bridge
        self._numbers = itertools.count(3)
        self._noted: list[tuple[object, ...]] = []
        self._data = bytearray()
        self._encoder = msgspec.json.Encoder(enc_hook=_plain)
        self.dropped: list[int] = []
        limits = {"max-texture-dimension-2d": largest_texture}
        self.device: Any = Handle(self, 0, queue=Handle(self, 1), limits=limits)
        self.screen: Any = Handle(self, 2)

    def note(self, owner: Handle, method: str, /, *arguments: Any, **descriptor: Any) -> Handle | None:
        """Queue a call, and return what it makes. The data of a write is copied at once, as in WebGPU."""
        if method == "create_buffer_with_data":
            data, usage = descriptor["data"], f"{descriptor['usage']}|COPY_DST"
            buffer = self.device.create_buffer(size=memoryview(data).nbytes, usage=usage)
            self.device.queue.write_buffer(buffer, 0, data)
            return buffer  # type: ignore[no-any-return]
        if method.startswith("write_"):
            at = 2 if method == "write_buffer" else 1
            arguments = (*arguments[:at], self._keep(arguments[at]), *arguments[at + 1 :])
        if descriptor:
            arguments = (*arguments, descriptor)
        if not method.startswith(_MAKERS):
            self._noted.append((owner._number, method, arguments, 0))
            return None
        attributes = descriptor | {"texture": owner} if method == "create_view" else descriptor
        made = Handle(self, next(self._numbers), **attributes)
        self._noted.append((owner._number, method, arguments, made._number))
        return made

    def flush(self) -> None:
        """Send the calls, and then the numbers of the objects that Python no longer has."""
        noted, data, self._noted, self._data = self._noted, self._data, [], bytearray()
        calls = msgspec.Raw(self._encoder.encode(noted))
        dropped, self.dropped[:] = self.dropped[:], []
        self._bridge.send("gpu", (calls, dropped), data)

    def _keep(self, data: Any) -> dict[str, tuple[int, int]]:
        start = len(self._data)
        self._data += np.ascontiguousarray(data).tobytes() if isinstance(data, np.ndarray) else data
        end = len(self._data)
        self._data += bytes(-end % 4)  # so that JavaScript can read the next as floats
        return {"#": (start, end)}


def _plain(value: object) -> object:
    if isinstance(value, Handle):
        return {"@": value._number}
    if isinstance(value, np.generic | np.ndarray):
        return value.tolist()
    raise TypeError(f"{value!r} cannot be sent to the graphics card")
