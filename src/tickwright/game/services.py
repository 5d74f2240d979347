"""What outlives a scene, and the two services that every game has."""

import math
from typing import TypeVar

from tickwright.core.errors import suggest
from tickwright.core.sealed import Sealed

_T = TypeVar("_T")


class Services:
    """Objects found by their class. An exact class wins, then the first that was added."""

    def __init__(self) -> None:
        self.all: dict[type, object] = {}

    def add(self, service: object) -> None:
        if isinstance(service, type):
            raise TypeError(f"give an instance, {service.__name__}(), not the class {service.__name__}")
        if type(service) in self.all:
            raise ValueError(f"the game already has a {type(service).__name__} service")
        self.all[type(service)] = service

    def find(self, service_type: type[_T]) -> _T | None:
        for service in (self.all.get(service_type), *self.all.values()):
            if isinstance(service, service_type):
                return service
        return None

    def get(self, service_type: type[_T]) -> _T:
        service = self.find(service_type)
        if service is None:
            name = service_type.__name__
            hint = suggest(name, [known.__name__ for known in self.all])
            raise LookupError(f"the game has no {name} service; add one with game.add_service(...).{hint}")
        return service


class FramePacing(Sealed):
    """How often frames run in a window. A change acts from the next frame. It is `game.pacing`."""

    _settable = ("vsync",)

    def __init__(self, vsync: bool, max_frames_per_second: float) -> None:
        self.vsync = vsync
        """Whether frames follow the display's refreshes."""
        self.max_frames_per_second = max_frames_per_second

    @property
    def max_frames_per_second(self) -> float:
        """The frame limit, or 0 for none."""
        return self._limit

    @max_frames_per_second.setter
    def max_frames_per_second(self, limit: float) -> None:
        if isinstance(limit, bool) or not (limit == 0 or 1 <= limit < math.inf):
            raise ValueError(f"max_frames_per_second is 0 for no limit, or at least 1, not {limit!r}")
        self._limit = limit


class GameLifetime(Sealed):
    """The way to end a game, for code that is given services and not the game."""

    def __init__(self) -> None:
        self._is_quitting = False

    @property
    def is_quitting(self) -> bool:
        """Whether `quit` has been called."""
        return self._is_quitting

    def quit(self) -> None:
        """End the game after this frame. Safe from any thread, and more than once."""
        self._is_quitting = True
