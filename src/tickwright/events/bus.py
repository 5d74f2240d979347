"""Events: any object, delivered by its type."""

from __future__ import annotations

import inspect
import itertools
from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from tickwright.core.faults import Faults, site_for
from tickwright.core.sealed import Sealed
from tickwright.crossing.access import Access

_E = TypeVar("_E")


class Holder(Protocol):
    held: dict[Any, None]


class Subscription:
    """A handler's place in a list of subscribers."""

    __slots__ = ("_handler", "_on_cancel", "_owner", "_site")

    def __init__(self, handler: Callable[[Any], object], on_cancel: Callable[[], object]) -> None:
        self._handler: Callable[[Any], object] | None = handler
        self._on_cancel = [on_cancel]
        self._owner: object = None
        self._site = site_for(handler)

    def cancel(self) -> None:
        """Stop calling the handler, even for an event that is being delivered. A second call does nothing."""
        self._handler = self._owner = None
        while self._on_cancel:
            self._on_cancel.pop()()


class Events(Sealed):
    """Delivers events to the handlers of their class and of its bases, in order of subscription.

    It is `game.events`. A handler that fails is logged, and the others still run.
    """

    def __init__(self, access: Access, faults: Faults, enqueue: Callable[[object], None]) -> None:
        self._access = access
        self._faults = faults
        self._enqueue = enqueue
        self._numbers = itertools.count()
        self._by_type: dict[type, dict[int, Subscription]] = {}

    def subscribe(self, event_type: type[_E], handler: Callable[[_E], object]) -> Subscription:
        """Call `handler(event)` for each later event of this class."""
        self._access.verify("Subscribing")
        if not isinstance(event_type, type) or not callable(handler):
            raise TypeError(f"subscribe takes a class and a function, not {event_type!r} and {handler!r}")
        if inspect.iscoroutinefunction(handler):
            raise TypeError("an event handler cannot be async; call start_routine from a plain function")
        subscribers, number = self._by_type.setdefault(event_type, {}), next(self._numbers)
        subscribers[number] = Subscription(handler, lambda: subscribers.pop(number))
        return subscribers[number]

    def publish(self, event: object) -> None:
        """Deliver an event now. Only on the game thread."""
        self._access.verify("events.publish")
        found = [item for cls in type(event).__mro__ for item in self._by_type.get(cls, {}).items()]
        for _number, subscription in sorted(found):
            if subscription._handler is not None:
                self._faults.call(
                    subscription._handler, event, owner=subscription._owner, site=subscription._site
                )

    def enqueue(self, event: object) -> None:
        """Deliver an event in the next Events step, in order. Safe from any thread."""
        self._enqueue(event)


def subscribe_for(
    owner: Holder, events: Events, event_type: type[_E], handler: Callable[[_E], object]
) -> Subscription:
    """Subscribe for as long as a script or a system lives. Errors of the handler name it."""
    subscription = events.subscribe(event_type, handler)
    subscription._owner = owner
    subscription._on_cancel.append(lambda: owner.held.pop(subscription, None))
    owner.held[subscription] = None
    return subscription


def hand_over(events: Events, old: type, new: type) -> None:
    """Give a class that was reloaded the subscribers of the class that it replaces."""
    if old in events._by_type:
        events._by_type[new] = events._by_type[old]


def close_events(events: Events) -> None:
    for subscribers in events._by_type.values():
        for subscription in tuple(subscribers.values()):
            subscription.cancel()
