"""The declared state of a scene's widgets, gathered as it changes, so that a still menu costs nothing."""

from __future__ import annotations

import inspect

from tickwright.gui.fields import Field
from tickwright.gui.widget import Widget
from tickwright.state.declaration import Declaration


class WidgetState:
    """`entries` has each value that is not at its default, under a key such as "Slider 'volume'.value"."""

    def __init__(self) -> None:
        self.entries: dict[str, object] = {}
        self.focused: Widget | None = None
        self.polled: dict[Widget, None] = {}
        """The widgets of the game's own classes that declare plain attributes, whose changes tell nobody."""
        self._labels: dict[Widget, str] = {}
        self._used_labels: set[str] = set()
        self._count = 0
        self._names: dict[type, dict[str, str]] = {}
        self._with_plain_state: set[type] = set()

    def enter(self, widget: Widget) -> None:
        self._count += 1
        label = f"{type(widget).__name__} {widget.name!r}" if widget.name else type(widget).__name__
        if not widget.name or label in self._used_labels:
            label += f" #{self._count}"
        self._labels[widget] = label
        self._used_labels.add(label)
        self._note_all(widget)
        if type(widget) in self._with_plain_state:
            self.polled[widget] = None

    def leave(self, widget: Widget) -> None:
        label = self._labels.pop(widget)
        self._used_labels.remove(label)
        self.polled.pop(widget, None)
        for name in self._names_of(widget).values():
            self.entries.pop(f"{label}.{name}", None)

    def note(self, widget: Widget, attribute: str) -> None:
        """Take in an attribute's value, if it is state."""
        if (name := self._names_of(widget).get(attribute)) and (label := self._labels.get(widget)):
            value, default = getattr(widget, attribute, None), getattr(type(widget), attribute, None)
            if value is default or (isinstance(value, float | str) and value == default):
                self.entries.pop(f"{label}.{name}", None)
            else:
                self.entries[f"{label}.{name}"] = value

    def note_focus(self, widget: Widget | None) -> None:
        self.focused = widget
        if widget is None:
            self.entries.pop("focus", None)
        else:
            self.entries["focus"] = self._labels[widget]

    def poll(self) -> None:
        for widget in self.polled:
            self._note_all(widget)

    def _note_all(self, widget: Widget) -> None:
        for attribute in self._names_of(widget):
            self.note(widget, attribute)

    def _names_of(self, widget: Widget) -> dict[str, str]:
        """Return the names of its state, by attribute."""
        kind = type(widget)
        if kind not in self._names:
            declared = Declaration(kind).named.items()
            self._names[kind] = {attribute: state.name for attribute, state in declared if state.clock}
            members = (inspect.getattr_static(kind, attribute, None) for attribute in self._names[kind])
            if not all(isinstance(member, Field) for member in members):
                self._with_plain_state.add(kind)
        return self._names[kind]
