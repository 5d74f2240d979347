"""A game's actions: what `config/input.json` holds."""

from __future__ import annotations

import os
import unicodedata
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from typing import Any, Literal, NamedTuple, TypeAlias

from tickwright.fields.kinds import Choice, show
from tickwright.fields.objects import read_object
from tickwright.fields.where import Where
from tickwright.files.jsonfile import read_json
from tickwright.files.spelling import is_comment_key
from tickwright.input.binding import Binding, read_binding
from tickwright.settings import MAX_CONFIG_BYTES

MAX_ACTIONS = 1000
MAX_BINDINGS = 64
MAX_NAME_LENGTH = 100

ActionKind: TypeAlias = Literal["button", "axis", "vector"]
KIND = Choice(("button", "axis", "vector"))

_NATURAL_KIND = {"axis": "axis", "gamepadAxis": "axis", "vector": "vector", "gamepadStick": "vector"}


class Action(NamedTuple):
    """What an action gives, and the bindings that drive it."""

    kind: ActionKind
    bindings: tuple[Binding, ...]


def _where_is(action: object, file: str) -> Where:
    return Where(file, f"action {show(action)}", ("actions", str(action)))


def make_action(name: object, kind: object, bindings: Sequence[object], file: str = "") -> Action:
    """Check an action. With `kind` None it follows from the bindings. `file` begins any error."""
    where = _where_is(name, file)
    if not isinstance(name, str) or not name.strip() or len(name) > MAX_NAME_LENGTH:
        raise where.error(f": a name must be text of 1 to {MAX_NAME_LENGTH} characters.")
    if len(bindings) > MAX_BINDINGS:
        raise where.error(f" has {len(bindings)} bindings. The limit is {MAX_BINDINGS}.")
    places = [where.then(f", binding {index + 1}", "bindings", index) for index in range(len(bindings))]
    read = tuple(map(read_binding, bindings, places))
    natural = [_NATURAL_KIND.get(binding.type, "button") for binding in read]
    if kind is None:
        kind = max(natural, key=KIND.choices.index, default="button")
    action = Action(KIND.read(kind, where.at("kind")), read)
    for place, binding, gives in zip(places, read, natural, strict=True):
        if action.kind != "button" and (action.kind == "vector") != (gives == "vector"):
            fitting = '"vector" or "gamepadStick"' if action.kind == "vector" else '"axis" or "gamepadAxis"'
            raise place.error(
                f': the type "{binding.type}" cannot drive an action of the kind '
                f'"{action.kind}". Use {fitting}.'
            )
    return action


@dataclass(frozen=True)
class InputProfile:
    """Actions by name, in the order in which they were written."""

    actions: Mapping[str, Action] = field(default_factory=dict)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> InputProfile:
        """Read an `input.json`, or raise `ConfigError` with the file, the action and the cause."""
        return cls.from_data(read_json(path, empty={}, max_bytes=MAX_CONFIG_BYTES), os.fspath(path))

    @classmethod
    def from_data(cls, data: Any, source: str = "bindings") -> InputProfile:
        """Read what an `input.json` holds. `source` names it in messages."""
        where = Where(source)
        written = read_object(data, ("actions",), where).get("actions", {})
        if not isinstance(written, Mapping):
            raise where.at("actions").error(f' must be an object, {{"Jump": ...}}, but is {show(written)}.')
        if len(written) > MAX_ACTIONS:
            raise where.error(f" has {len(written)} actions. The limit is {MAX_ACTIONS}.", "actions")
        actions = {}
        for name, entry in written.items():
            if is_comment_key(str(name)) and isinstance(entry, str):
                continue
            kind, bindings = None, entry
            if isinstance(entry, Mapping):
                found = read_object(entry, ("kind", "bindings"), _where_is(name, source))
                kind, bindings = found.get("kind"), found.get("bindings", [])
            listed = bindings if isinstance(bindings, list | tuple) else [bindings]
            action = make_action(name, kind, listed, source)
            actions[unicodedata.normalize("NFC", name)] = action
        return cls(actions)

    def to_data(self) -> dict[str, Any]:
        """Return the actions as an `input.json` holds them. `from_data` gives them back."""
        return {
            "actions": {
                name: {"kind": kind, "bindings": [binding._to_data() for binding in bindings]}
                for name, (kind, bindings) in self.actions.items()
            }
        }
