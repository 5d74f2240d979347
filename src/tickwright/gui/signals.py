"""Widgets as bricks see them: on entities, and from fixed steps."""

from __future__ import annotations

from collections import Counter

from tickwright.gui.subsystem import Gui
from tickwright.gui.tree import Signal
from tickwright.gui.widget import Widget
from tickwright.state.kept import Kept, Saved, Stage, restores
from tickwright.world.entity import Entity
from tickwright.world.subsystem import Subsystem


def widget_on(entity: Entity) -> Widget:
    """Return an entity's widget, or raise `LookupError`."""
    if not entity.has(Widget):
        raise LookupError(f"{entity} has no widget")
    return entity.get(Widget)


def value_field(widget: Widget) -> str:
    """Return the name of the field that holds a widget's value."""
    return "value" if hasattr(widget, "value") else "text"


class Signals(Subsystem):
    """Like a press, a signal shows in one fixed step, and one that came during a pause shows in none."""

    declared_state = (
        Kept("waiting", "_waiting", Counter),
        Kept("awaiting back", "_awaiting", tuple[Widget, ...]),
    )

    order = -1

    def on_open(self) -> None:
        self._tree = self._world.subsystem(Gui)._tree
        self._tree.listeners.append(self._note)
        self._waiting: Counter[tuple[Widget, Signal]] = Counter()
        self._shown = self._waiting.copy()

    def count(self, widget: Widget, signal: Signal) -> int:
        """Return how often a widget gave a signal before this step."""
        if signal == "back":
            self._tree.awaiting_back.add(widget)
        return self._shown[widget, signal]

    def on_logic(self) -> None:
        self._tree.awaiting_back.clear()
        if self._waiting or self._shown:
            self._shown, self._waiting = self._waiting, Counter()

    @property
    def _awaiting(self) -> tuple[Widget, ...]:
        return tuple(each for each in self._tree.screen._walk() if each in self._tree.awaiting_back)

    @restores(Stage.RESUME)
    def _resume(self, saved: Saved) -> None:
        self._tree.awaiting_back = set(saved["_awaiting"])

    def _note(self, widget: Widget, signal: Signal) -> None:
        if not self._world.clock.is_paused:
            self._waiting[widget, signal] += 1
