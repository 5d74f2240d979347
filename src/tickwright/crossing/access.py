"""Which thread owns a game."""

import threading
from collections.abc import Iterator
from contextlib import contextmanager

from tickwright.core.errors import WrongThreadError


class Access:
    """Remembers the game thread: the one that made the game, until a host takes it over."""

    __slots__ = ("thread",)

    def __init__(self) -> None:
        self.thread = threading.get_ident()

    @property
    def is_game_thread(self) -> bool:
        return threading.get_ident() == self.thread

    def take_over(self) -> None:
        """Make the calling thread the game thread."""
        self.thread = threading.get_ident()

    @contextmanager
    def released(self) -> Iterator[None]:
        """Let no thread own the game meanwhile, so that work done on the spot counts as a worker's."""
        thread, self.thread = self.thread, 0
        try:
            yield
        finally:
            self.thread = thread

    def verify(self, what: str = "This") -> None:
        """Raise `WrongThreadError` anywhere but on the game thread."""
        if threading.get_ident() != self.thread:
            raise WrongThreadError(
                f"{what} belongs to the game thread, but was used on {threading.current_thread().name!r}. "
                "Hand it over with game.post(...) or game.invoke_async(...)."
            )
