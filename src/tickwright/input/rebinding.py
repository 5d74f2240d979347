"""What a player has changed of a game's actions, and the data that it is saved as."""

from collections.abc import Mapping
from typing import Any, NamedTuple

from tickwright.core.errors import ConfigError
from tickwright.fields.kinds import Choice, Number, show
from tickwright.fields.objects import read_object
from tickwright.fields.where import Where
from tickwright.input.binding import Binding
from tickwright.input.keys import Key, MouseButton, Place
from tickwright.input.profile import MAX_BINDINGS, Action, InputProfile

VERSION = 2
"""Version 1 carries no number. It lists every action, whether or not the player changed it."""

_DEVICE = Choice(("keyboard", "mouse", "gamepad"))
_SOURCE = "saved bindings"


def _device(binding: Binding) -> str:
    control = binding.controls[0]
    if isinstance(control, Key | Place):
        return "keyboard"
    return "mouse" if isinstance(control, MouseButton) else "gamepad"


def _on(device: str, action: Action) -> list[Binding]:
    return [binding for binding in action.bindings if _device(binding) == device]


class Change(NamedTuple):
    """An action as the player bound it, and the devices on which it is still as the game had it."""

    action: Action
    untouched: tuple[str, ...]

    @classmethod
    def between(cls, default: Action, action: Action) -> "Change":
        return cls(action, tuple(name for name in _DEVICE.choices if _on(name, default) == _on(name, action)))

    def over(self, default: Action) -> Action:
        """Return the player's action, with today's defaults on the devices that they left alone."""
        if default.kind != self.action.kind:
            return default
        outdated = [name for name in self.untouched if _on(name, default) != _on(name, self.action)]
        kept = [binding for binding in self.action.bindings if _device(binding) not in outdated]
        renewed = [binding for binding in default.bindings if _device(binding) in outdated]
        return Action(default.kind, (*kept, *renewed)[:MAX_BINDINGS])


def write_changes(changes: Mapping[str, Change]) -> dict[str, Any]:
    """Return changes as plain data."""
    profile = InputProfile({name: change.action for name, change in changes.items()})
    untouched = {name: list(change.untouched) for name, change in changes.items()}
    return {"version": VERSION, **profile.to_data(), "untouched": untouched}


def read_changes(data: object) -> tuple[int, dict[str, Change]]:
    """Return the version and the changes of saved data, or raise `ConfigError`."""
    given = read_object(data, ("version", "actions", "untouched"), Where(_SOURCE))
    version = Number(1, 10**6, whole=True).read(given.get("version", 1), f"{_SOURCE}: version")
    if version > VERSION:
        raise ConfigError(
            f"The {_SOURCE} have version {version}, from a newer Tickwright. This one reads up to {VERSION}."
        )
    untouched = given.get("untouched", {})
    if not isinstance(untouched, Mapping) or not all(isinstance(v, list | tuple) for v in untouched.values()):
        raise ConfigError(f"{_SOURCE}: untouched must list devices by action, but is {show(untouched)}.")
    changes = {}
    for name, action in InputProfile.from_data(
        {"actions": given.get("actions", {})}, _SOURCE
    ).actions.items():
        where = f"{_SOURCE}: a device of {show(name)}"
        changes[name] = Change(action, tuple(_DEVICE.read(d, where) for d in untouched.get(name, ())))
    return version, changes
