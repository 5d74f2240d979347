"""State that the game publishes and the UI shows."""

from __future__ import annotations

import dataclasses
import datetime
import enum
import numbers
import threading
from collections.abc import Callable
from functools import partial
from pathlib import PurePath
from typing import Any, Generic, TypeVar

import msgspec
import numpy as np

from tickwright.core.sealed import Sealed
from tickwright.crossing.data import MAX_DEPTH
from tickwright.crossing.data.parts import field_names
from tickwright.crossing.ui import Ui
from tickwright.state.kept import Kept, Saved, Stage, kept_as, restores

T = TypeVar("T")

_PLAIN = frozenset({int, float, bool, str, bytes, type(None)})
_SCALARS = (
    *(str, bytes, numbers.Number, np.bool_, enum.Enum, range, PurePath),
    *(datetime.date, datetime.time, datetime.timedelta),
)


@kept_as("ViewState")
class ViewState(Sealed, Generic[T]):
    """The newest snapshot of something that the UI shows, such as a score.

    A snapshot cannot change in place: it is a number, text, an enum, or a tuple, frozenset, NamedTuple,
    frozen dataclass or frozen msgspec Struct of those. Anything else raises `TypeError`. Overlays follow
    snapshots by their type, with `watch`.
    """

    declared_state = (Kept("value"),)

    def __init__(self, ui: Ui, initial: T) -> None:
        if not isinstance(ui, Ui):
            raise TypeError(f"a ViewState takes game.ui and then the first snapshot, not {ui!r}")
        _require_frozen(initial, type(initial).__name__, 0)
        self._ui = ui._link
        self._value = initial
        self._handlers: dict[int, Callable[[T], object]] = {}
        self._lock = threading.RLock()
        self._ui.show(initial)

    @property
    def value(self) -> T:
        """The snapshot that was published last."""
        return self._value

    def publish(self, snapshot: T) -> None:
        """Make `snapshot` the current one. One that equals the current one does nothing."""
        _require_frozen(snapshot, type(snapshot).__name__, 0)
        with self._lock:
            if _same(snapshot, self._value):
                return
            self._value = snapshot
            self._ui.show(snapshot)
            for key, handler in tuple(self._handlers.items()):
                # With no UI a handler runs right here, and may cancel others or publish something newer.
                if key in self._handlers and self._value is snapshot:
                    self._ui.call(handler, (snapshot,), key)

    def subscribe(self, handler: Callable[[T], object]) -> ViewSubscription:
        """Call `handler(snapshot)` on the UI thread after changes, or at once where there is no UI.

        However many snapshots are published between two UI updates, it is told once, with the newest.
        When the window has its own process, `handler` must be a module-level function.
        """
        if not callable(handler):
            raise TypeError(f"subscribe takes a function, not {handler!r}")
        if self._ui.thread is not None:
            self._ui.thread.check(handler)
        with self._lock:
            key = next(self._ui.keys)
            self._handlers[key] = handler
        return ViewSubscription(self, key)

    @restores(Stage.RENEW)
    def _renew(self, saved: Saved) -> None:
        if hasattr(self, "_ui"):
            saved.restoring.later.append(partial(self.publish, saved["value"]))
        else:
            ViewState.__init__(self, saved.restoring.resource(Ui), saved["value"])


class ViewSubscription(Sealed):
    """What `ViewState.subscribe` returns."""

    def __init__(self, state: ViewState[Any], key: int) -> None:
        self._state = state
        self._key = key

    def cancel(self) -> None:
        """Tell the handler nothing more. Cancelling twice does nothing."""
        with self._state._lock:
            thread = self._state._ui.thread
            if self._state._handlers.pop(self._key, None) is not None and thread is not None:
                thread.forget(self._key)


def _same(new: object, old: object) -> bool:
    # Two kinds of NamedTuple compare as plain tuples, yet Won(3) is news after Lost(3).
    if type(new) is not type(old) and hasattr(new, "_fields") and hasattr(old, "_fields"):
        return False
    return bool(new == old)


def _require_frozen(value: Any, place: str, depth: int) -> None:
    kind: type = type(value)
    if kind in _PLAIN:
        return
    if depth >= MAX_DEPTH:
        raise TypeError(f"a snapshot may be nested at most {MAX_DEPTH} deep")
    if isinstance(value, enum.Enum):
        return
    fields = field_names(kind)
    if fields is not None and _is_frozen(value):
        for field in fields:
            if type(item := getattr(value, field)) not in _PLAIN:
                _require_frozen(item, f"{place}.{field}", depth + 1)
    elif isinstance(value, tuple | frozenset):
        for index, item in enumerate(value):
            if type(item) not in _PLAIN:
                _require_frozen(item, f"{place}[{index}]", depth + 1)
    elif not isinstance(value, _SCALARS):
        subject = f"the {kind.__name__} at {place}" if depth else f"this {kind.__name__}"
        advice = "declare it with frozen=True" if fields is not None else "use a tuple or a frozen dataclass"
        raise TypeError(f"a snapshot must not be able to change in place, but {subject} can: {advice}")


def _is_frozen(record: Any) -> bool:
    if dataclasses.is_dataclass(record):
        return bool(getattr(record, "__dataclass_params__").frozen)  # noqa: B009
    return record.__struct_config__.frozen if isinstance(record, msgspec.Struct) else True
