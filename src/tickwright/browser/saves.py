"""Saves in the browser's database. `worker/saves.js` reads them all before the game starts, and writes."""

import itertools
from collections.abc import Mapping
from concurrent.futures import Future

from tickwright.browser.bridge import Bridge
from tickwright.core.errors import ConfigError
from tickwright.core.faults import logger
from tickwright.crossing.access import Access
from tickwright.saves.format import checked_text


class BrowserSaves:
    """A `SaveKeeper`. Changes that could not be written are tried again with the next."""

    def __init__(self, bridge: Bridge, access: Access, stored: Mapping[str, str]) -> None:
        self._bridge, self._access = bridge, access
        self._stored = stored
        self._numbers = itertools.count()
        self._waiting: dict[int, tuple[list[str], Future[str]]] = {}

    def read(self, name: str) -> str | None:
        if name not in self._stored:
            return None
        try:
            return checked_text(self._stored[name].encode(errors="replace"), f"the save {name!r}")
        except ConfigError as damage:
            logger.warning("A save is damaged. %s", damage)
            self._bridge.send("distrust_save", name)
            return None

    def write(self, changes: Mapping[str, str | None]) -> Future[str]:
        number, outcome = next(self._numbers), Future[str]()
        if self._access.is_game_thread:
            self._waiting[number] = list(changes), outcome
        else:  # `in_thread` would wait for the answer, which cannot come until it has returned
            outcome.set_result("")
        self._bridge.send("save", {"number": number, "changes": list(changes.items())})
        return outcome

    def flush(self) -> str:
        return ""

    def settle(self, number: int, cause: str) -> None:
        """Take the outcome of a write. Without a `cause` it has succeeded."""
        if number in self._waiting:
            names, outcome = self._waiting.pop(number)
            listed = ", ".join(map(repr, names[:5])) + ", ..." * (len(names) > 5)
            outcome.set_result(cause and f"The save of {listed} could not be written: {cause}")
        elif cause:
            logger.warning("A save could not be written: %s. It will be tried again.", cause)
