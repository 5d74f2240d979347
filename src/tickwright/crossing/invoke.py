"""Calls that other threads hand to the game thread."""

from __future__ import annotations

import sys
import threading
from collections.abc import Callable, Generator
from concurrent.futures import Future
from typing import Any, TypeVar

from tickwright.core.errors import GameClosedError
from tickwright.core.faults import GAME_ERRORS, Faults, call_site, name_of, site_for
from tickwright.crossing.commands import is_command
from tickwright.crossing.data.sets import with_ordered_sets
from tickwright.crossing.inbox import Inbox, Post

_T = TypeVar("_T")


class Invocation(Future[_T]):
    """A `concurrent.futures.Future` that routines and asyncio can also `await`."""

    def __await__(self) -> Generator[Any, None, _T]:
        if self.done():
            return self.result()
        asyncio = sys.modules.get("asyncio")
        if asyncio is not None and asyncio._get_running_loop() is not None:
            # A game may itself be ticked from an asyncio task, so this must suit either kind of awaiter.
            waiter = asyncio.wrap_future(self)
            waiter._tickwright_future = self
            waiter._asyncio_future_blocking = True
            yield waiter
        else:
            yield self
        return self.result()


class Invoker:
    """Queues posts and invocations, runs them, and fails those that are left when the game closes."""

    def __init__(self, inbox: Inbox, faults: Faults) -> None:
        self._inbox = inbox
        self._faults = faults
        self._lock = threading.Lock()

    def post(self, function: Callable[..., object], args: tuple[Any, ...]) -> None:
        self._queue(Post(function, args, self._inbox.is_caller_internal))

    def invoke(
        self, function: Callable[..., _T], args: tuple[Any, ...], *, queued: bool = False
    ) -> Invocation[_T]:
        """Return the future of a call. On the game thread it is made at once, unless it must be `queued`."""
        future: Invocation[_T] = Invocation()
        is_now = self._inbox.access.is_game_thread and not (queued or self._inbox.is_closed)
        (self.run if is_now else self._queue)(Post(function, args, future=future))
        return future

    def run(self, post: Post) -> None:
        """Make a call. An invocation's error goes to its future; a post's is logged."""
        if post.future is None:
            self._faults.call(post.function, *post.args, site=post.site)
        elif post.future.set_running_or_notify_cancel():
            try:
                result = post.function(*post.args)
            except BaseException as error:
                post.future.set_exception(error)
                if not isinstance(error, GAME_ERRORS):
                    raise
            else:
                post.future.set_result(result)

    def refuse(self, post: Post) -> None:
        if post.future is not None and not post.future.done() and post.future.set_running_or_notify_cancel():
            post.future.set_exception(GameClosedError(f"the game closed before {name_of(post.function)} ran"))

    def close(self) -> None:
        with self._lock:
            self._inbox.is_closed = True
        for item in (*self._inbox.taken, *self._inbox.continuations.take()):
            if isinstance(item, Post):
                self.refuse(item)

    def _queue(self, post: Post) -> None:
        if not callable(post.function):
            raise TypeError(f"give the function itself and then its arguments, not {post.function!r}")
        if not post.is_internal and is_command(post.function):
            post.args = with_ordered_sets(post.args)
        is_wanted = not post.is_internal and self._inbox.tap.wants_sites
        post.site = call_site() if is_wanted else site_for(post.function)
        with self._lock:
            if not self._inbox.is_closed:
                self._inbox.continuations.put(post)
                return
        self.refuse(post)
