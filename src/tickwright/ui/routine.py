"""Coroutines on the UI thread."""

from __future__ import annotations

from collections.abc import Coroutine, Generator
from concurrent.futures import Future
from typing import Any, Generic, TypeVar

from tickwright.core.errors import Cancelled, GameClosedError
from tickwright.core.faults import Faults, name_of

T = TypeVar("T")


class Pending(Generic[T]):
    """A result that will arrive on the UI thread. An overlay's routines can await it."""

    def __init__(self, future: Future[T]) -> None:
        self._future = future

    def done(self) -> bool:
        """Tell whether it has a result, has failed or was cancelled."""
        return self._future.done()

    def result(self) -> T:
        """Return the result or raise the error. Raises `RuntimeError` before it is done: it never waits."""
        if self._future.cancelled():
            raise Cancelled
        if not self._future.done():
            raise RuntimeError("there is no result yet: await it in a coroutine given to start_routine")
        return self._future.result()

    def __await__(self) -> Generator[Pending[T], None, T]:
        if not self.done():
            yield self
        return self.result()


class OverlayRoutine(Pending[T]):
    """A running coroutine of an overlay. What it raises is logged; the game's end stops it quietly."""

    def __init__(self, coroutine: Coroutine[Any, Any, T], faults: Faults) -> None:
        super().__init__(Future())
        self._coroutine = coroutine
        self._faults = faults
        self._awaited: Pending[Any] | None = None
        self._running = False
        self._cancelling = False

    def cancel(self) -> None:
        """Throw `Cancelled` into the coroutine, so that its `finally` blocks run."""
        self._cancelling = True
        if not self._running and not self.done():
            self._step(Cancelled())

    def _step(self, thrown: BaseException | None = None) -> None:
        self._awaited = None
        self._running = True
        try:
            awaited = self._coroutine.send(None) if thrown is None else self._coroutine.throw(thrown)
            while not isinstance(awaited, Pending):
                awaited = self._coroutine.throw(
                    TypeError(
                        "an overlay's routine can await only self.invoke_async(...) and other routines of "
                        "overlays; use a QTimer to wait"
                    )
                )
            if self._cancelling and not isinstance(thrown, Cancelled):
                self._coroutine.throw(Cancelled())
            if self._cancelling:
                self._coroutine.close()
                raise Cancelled
        except StopIteration as stop:
            self._future.set_result(stop.value)
        except (Cancelled, GameClosedError):
            self._future.cancel()
        except Exception as error:
            self._faults.report(error, f"The overlay routine {name_of(self._coroutine)}")
            self._future.set_exception(error)
        else:
            self._awaited = awaited
            awaited._future.add_done_callback(lambda _: self._step() if self._awaited is awaited else None)
        finally:
            self._running = False
