"""A game's actions: as the game defined them, and as the player has bound them."""

from collections.abc import Callable, Iterable, Mapping
from typing import Any

from tickwright.core.errors import ConfigError
from tickwright.input.held import Chord
from tickwright.input.profile import MAX_ACTIONS, Action, InputProfile
from tickwright.input.rebinding import Change, read_changes, write_changes


class ActionMap:
    """`on_bound` is given the names of the actions whose bindings have been set."""

    def __init__(self, profile: InputProfile, on_bound: Callable[[Iterable[str]], None]) -> None:
        self.bound = dict(profile.actions)
        self._defaults = dict(profile.actions)
        self._on_bound = on_bound
        self._for_later: dict[str, Change] = {}  # imported before their actions are defined
        self._chords: dict[object, set[Chord]] | None = None

    def define(self, name: str, action: Action) -> None:
        if name not in self._defaults and len(self._defaults) >= MAX_ACTIONS:
            raise ConfigError(f"Cannot define {name!r}: the limit is {MAX_ACTIONS} actions.")
        if self._defaults.get(name) != action:
            change = self._for_later.pop(name, None) or self._change(name)
            self._defaults[name] = action
            self.bind({name: change.over(action) if change else action})

    def bind(self, actions: Mapping[str, Action]) -> None:
        self.bound.update(actions)
        self._chords = None
        self._on_bound(actions)

    def reset(self) -> None:
        self._for_later.clear()
        self.bind(self._defaults)

    def export_changes(self) -> dict[str, Any]:
        changes = {name: change for name in self.bound if (change := self._change(name))}
        return write_changes(self._for_later | changes)

    def import_changes(self, data: Mapping[str, Any]) -> None:
        version, changes = read_changes(data)
        if version > 1:
            self.reset()
        self._for_later |= {name: change for name, change in changes.items() if name not in self._defaults}
        self.bind({name: changes[name].over(old) for name, old in self._defaults.items() if name in changes})

    def chords(self) -> dict[object, set[Chord]]:
        """Return the modifiers with which each key and mouse button is bound."""
        if self._chords is None:
            self._chords = {}
            for action in self.bound.values():
                for binding in action.bindings:
                    self._chords.setdefault(binding.controls[0], set()).add(binding.modifiers)
        return self._chords

    def _change(self, name: str) -> Change | None:
        if self.bound.get(name) == self._defaults.get(name):
            return None
        return Change.between(self._defaults[name], self.bound[name])
