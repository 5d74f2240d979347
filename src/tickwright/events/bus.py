"""Events: any object, delivered by its type."""

from __future__ import annotations

import inspect
import itertools
from collections.abc import Callable
from typing import Any, Protocol, TypeVar

from tickwright.core.faults import Faults, site_for
from tickwright.core.sealed import Sealed
from tickwright.crossing.access import Access
from tickwright.crossing.inbox import Inbox
from tickwright.state.kept import Kept, Saved, Stage, kept_as, restores

_E = TypeVar("_E")


class Holder(Protocol):
    held: dict[Any, None]


@kept_as("Subscription")
class Subscription:
    """A handler's place in a list of subscribers."""

    __slots__ = ("_handler", "_is_outside", "_on_cancel", "_owner", "_site")

    declared_state = (Kept("handler", "_handler", Callable[..., object] | None), Kept("owner", "_owner"))

    def __init__(self, handler: Callable[[Any], object]) -> None:
        self._handler: Callable[[Any], object] | None = handler
        self._on_cancel: list[Callable[[], object]] = []
        self._owner: Holder | None = None
        self._site = site_for(handler)
        self._is_outside = False

    def cancel(self) -> None:
        """Stop calling the handler, even for an event that is being delivered. A second call does nothing."""
        self._handler = self._owner = None
        while self._on_cancel:
            self._on_cancel.pop()()

    @restores(Stage.RENEW)
    def _renew(self, saved: Saved) -> None:
        self._on_cancel, self._site, self._is_outside = [], getattr(self, "_site", ""), False


@kept_as("Events")
class Events(Sealed):
    """Delivers events to the handlers of their class and of its bases, in order of subscription.

    It is `game.events`. A handler that fails is logged, and the others still run.
    """

    declared_state = (Kept("subscriptions", "_subscriptions", tuple[tuple[type, Subscription], ...]),)

    def __init__(self, access: Access, faults: Faults, inbox: Inbox) -> None:
        self._access = access
        self._faults = faults
        self._inbox = inbox
        self._numbers = itertools.count()
        self._by_type: dict[type, dict[int, Subscription]] = {}

    def subscribe(self, event_type: type[_E], handler: Callable[[_E], object]) -> Subscription:
        """Call `handler(event)` for each later event of this class."""
        self._access.verify("Subscribing")
        if not isinstance(event_type, type) or not callable(handler):
            raise TypeError(f"subscribe takes a class and a function, not {event_type!r} and {handler!r}")
        if inspect.iscoroutinefunction(handler):
            raise TypeError("an event handler cannot be async; call start_routine from a plain function")
        subscription = Subscription(handler)
        is_owned = hasattr(type(getattr(handler, "__self__", None)), "declared_state")
        subscription._is_outside = not (self._inbox.is_game_code_running or is_owned)
        self._enlist(event_type, subscription)
        return subscription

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
        self._inbox.enqueue(event)

    def _enlist(self, event_type: type, subscription: Subscription) -> None:
        subscribers, number = self._by_type.setdefault(event_type, {}), next(self._numbers)
        subscribers[number] = subscription
        subscription._on_cancel.append(lambda: subscribers.pop(number))

    @property
    def _subscriptions(self) -> tuple[tuple[type, Subscription], ...]:
        """Those that are part of the game's state, oldest first."""
        by_number = {n: (kind, each) for kind, found in self._by_type.items() for n, each in found.items()}
        return tuple(by_number[n] for n in sorted(by_number) if not by_number[n][1]._is_outside)

    @restores(Stage.GAME)
    def _let_go(self, _saved: Saved) -> None:
        for _kind, subscription in self._subscriptions:
            subscription.cancel()

    @restores(Stage.RESUME)
    def _put_back(self, saved: Saved) -> None:
        for event_type, subscription in saved["_subscriptions"]:
            if subscription._on_cancel:
                raise ValueError("a subscription is listed twice")
            self._enlist(event_type, subscription)
            if (owner := subscription._owner) is not None:
                if not isinstance(getattr(owner, "held", None), dict):
                    raise ValueError(f"a subscription's owner cannot be {owner!r:.60}")
                _leave_on_cancel(subscription, owner)


def subscribe_for(
    owner: Holder, events: Events, event_type: type[_E], handler: Callable[[_E], object]
) -> Subscription:
    """Subscribe for as long as a script or a system lives. Errors of the handler name it."""
    subscription = events.subscribe(event_type, handler)
    subscription._owner, subscription._is_outside = owner, False
    _leave_on_cancel(subscription, owner)
    owner.held[subscription] = None
    return subscription


def _leave_on_cancel(subscription: Subscription, owner: Holder) -> None:
    subscription._on_cancel.append(lambda: owner.held.pop(subscription, None))


def is_outside(subscription: Subscription) -> bool:
    """Tell whether a host or a test has subscribed, between frames. That is no part of the game's state."""
    return subscription._is_outside


def hand_over(events: Events, old: type, new: type) -> None:
    """Give a class that was reloaded the subscribers of the class that it replaces."""
    if old in events._by_type:
        events._by_type[new] = events._by_type[old]


def close_events(events: Events) -> None:
    for subscribers in events._by_type.values():
        for subscription in tuple(subscribers.values()):
            subscription.cancel()
