"""A cache with a budget in bytes, which forgets what was used longest ago."""

from collections import OrderedDict
from collections.abc import Callable, Hashable
from typing import Generic, TypeVar

K = TypeVar("K", bound=Hashable)
V = TypeVar("V")

_OVERHEAD = 512  # what an entry costs beside its pixels


class Cache(Generic[K, V]):
    """Holds at most `budget` bytes, and always its newest entry."""

    def __init__(self, budget: int) -> None:
        self.budget = budget
        self.size = 0
        self._entries: OrderedDict[K, tuple[V, int]] = OrderedDict()

    def __len__(self) -> int:
        return len(self._entries)

    def get(self, key: K) -> V | None:
        """Return an entry, which then counts as just used, or None."""
        entry = self._entries.get(key)
        if entry is None:
            return None
        self._entries.move_to_end(key)
        return entry[0]

    def put(self, key: K, value: V, size: int) -> V:
        """Add an entry under a key that is not there, and return it."""
        self._entries[key] = value, size + _OVERHEAD
        self.size += size + _OVERHEAD
        while self.size > self.budget and len(self._entries) > 1:
            self.size -= self._entries.popitem(last=False)[1][1]
        return value

    def drop(self, unwanted: Callable[[K], bool]) -> None:
        """Forget the entries whose keys are unwanted."""
        for key in [key for key in self._entries if unwanted(key)]:
            self.size -= self._entries.pop(key)[1]
