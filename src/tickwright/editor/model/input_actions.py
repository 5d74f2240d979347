"""Changing the actions of `input.json`, in whichever form each is written."""

from __future__ import annotations

import unicodedata
from collections.abc import Callable, Iterator, Mapping
from typing import Any

from tickwright.core.errors import ConfigError
from tickwright.editor.model.config_files import ConfigFile
from tickwright.editor.model.json_edits import Keys, node_at, with_key, with_value, without, wrapped
from tickwright.editor.model.mending.actions import ActionRenames
from tickwright.editor.model.project import Project
from tickwright.files.spelling import fold, is_comment_key
from tickwright.input.binding import Binding, name_of, read_binding
from tickwright.input.keys import EITHER_SIDE, GamepadAxis, GamepadButton, Key, Place
from tickwright.input.layout import US_KEYS
from tickwright.input.profile import Action, InputProfile, make_action


def data_of(binding: Binding) -> dict[str, Any]:
    """Return a binding in the file's long form."""
    written = InputProfile({"": Action("button", (binding,))}).to_data()["actions"][""]["bindings"]
    return dict(written[0])


class InputActions:
    """The actions as the disk has them now. Each change is a step of undo, or raises `ConfigError`."""

    def __init__(self, project: Project) -> None:
        self._project, self._session = project, project.session
        self.file = ConfigFile(project.folder, project.session.settings.input_profile)
        self.actions = self._read(self.file.held)

    def add(self, name: str) -> str:
        """Add an action, and return its name as the game will know it."""
        name, entry = self._free(name), {"kind": "button", "bindings": []}
        self._write(f"Add the action {name}", lambda text: with_value(text, ["actions", name], entry))
        return name

    def remove(self, name: str) -> None:
        self._write(f"Remove the action {name}", lambda text: without(text, self._keys(text, name)))
        ActionRenames(self._project).tell_of_users(name)

    def rename(self, old: str, new: str) -> str:
        if (new := self._free(new, old)) != old:
            content = self.file.changed(lambda text: with_key(text, self._keys(text, old), new))
            self._read(content)
            if not ActionRenames(self._project).rename(old, new, self.file.path, (self.file.held, content)):
                raise ConfigError(f"{old} cannot be renamed. The console says why.")
        return new

    def set_kind(self, name: str, kind: str) -> None:
        if kind != self._action(name).kind:
            self._write(f"Set the kind of {name}", lambda text: self._with_kind(text, name, kind))

    def bind(self, name: str, at: int | None, binding: Binding | None) -> None:
        """Replace one of an action's bindings. With no place it is added, and with no binding removed."""
        kind, old = self._action(name)
        place = len(old) if at is None else at
        if at is not None and at >= len(old):
            raise ConfigError(f"{self.file.path} has been changed by another program.")
        if binding in old[:place] + old[place + 1 :]:
            raise ConfigError(f"{name} has that binding already.")
        bindings = [*old[:place], *filter(None, [binding]), *old[place + 1 :]]
        make_action(name, kind, bindings)

        def change(text: str) -> str:
            text, keys = self._listed(text, name)
            if binding is None:
                text = without(text, [*keys, place])
            else:
                text = _with_binding(text, [*keys, place], old[place] if old[place:] else None, binding)
            is_implied = make_action(name, None, bindings).kind == kind
            return text if is_implied else self._with_kind(text, name, kind)

        self._write(f"{'Unbind' if binding is None else 'Bind'} {name}", change)

    def _action(self, name: str) -> Action:
        if name not in self.actions:
            raise ConfigError(f"{self.file.path} no longer has the action {name!r}.")
        return self.actions[name]

    def _read(self, content: bytes) -> Mapping[str, Action]:
        return InputProfile.from_data(self.file.parse(content), self.file.path).actions

    def _write(self, label: str, change: Callable[[str], str]) -> None:
        self._read(content := self.file.changed(change))
        self.file.write(self._session, label, content)

    def _free(self, name: str, own: str = "") -> str:
        name = unicodedata.normalize("NFC", name.strip())
        make_action(name, None, ())
        if is_comment_key(name) or not name.isprintable() or not fold(name):
            raise ConfigError(f"{name!r} cannot name an action. Use a word such as Jump.")
        for other in self.actions:
            if other != own and fold(other) == fold(name):
                raise ConfigError(f"There is already an action {other!r}.")
        return name

    def _keys(self, text: str, name: str) -> Keys:
        self._action(name)
        listed = node_at(text, ["actions"])
        written = (each.key for each in (listed.children if listed else ()))
        return ["actions", next(key for key in written if unicodedata.normalize("NFC", key) == name)]

    def _listed(self, text: str, name: str) -> tuple[str, Keys]:
        """Return the text with the action's bindings in brackets, and what leads to those."""
        keys = self._keys(text, name)
        if (node := node_at(text, keys)) and node.is_object:
            node = node_at(text, keys := [*keys, "bindings"])
        if node is None:
            return with_value(text, keys, []), keys
        return text if node.is_list else wrapped(text, keys, "[", "]"), keys

    def _with_kind(self, text: str, name: str, kind: str) -> str:
        node = node_at(text, keys := self._keys(text, name))
        if node is None or not node.is_object:
            return wrapped(text, keys, f'{{"kind": "{kind}", "bindings": ', "}")
        written = node.get("kind")
        return text if written and fold(written.string) == kind else with_value(text, [*keys, "kind"], kind)


def _with_binding(text: str, keys: Keys, old: Binding | None, new: Binding) -> str:
    """A long form changes only where it must. The short form is kept for as long as it can say all."""
    node, first = node_at(text, keys), node_at(text, [*keys[:-1], 0])
    data = data_of(new)
    if old is not None and node is not None and node.is_object:
        before = data_of(old)
        for key in {**before, **data}:
            if key not in data:
                text = without(text, [*keys, key])
            elif data[key] != before.get(key):
                text = with_value(text, [*keys, key], data[key])
        return text
    is_short = (model := node or first) is not None and not model.is_object
    is_simple = new.type in ("key", "mouse", "gamepadButton") and read_binding(str(new), "") == new
    return with_value(text, keys, str(new) if is_short and is_simple else data)


def conflicts(actions: Mapping[str, Action]) -> dict[tuple[str, int], list[str]]:
    """Return, by action and place, the other actions that the same press of a binding also drives."""
    users: dict[object, list[tuple[str, int, int | None]]] = {}
    for name, (kind, bindings) in actions.items():
        for at, binding in enumerate(bindings):
            for press in set(_presses(kind, binding)):
                users.setdefault(press, []).append((name, at, binding.pad))
    found: dict[tuple[str, int], set[str]] = {}
    for sharers in users.values():
        for name, at, pad in sharers:
            others = (each for each, _, its in sharers if each != name and (None in (pad, its) or pad == its))
            found.setdefault((name, at), set()).update(others)
    return {place: sorted(names) for place, names in found.items() if names}


def _presses(kind: str, binding: Binding) -> Iterator[object]:
    """A place counts as the key that a US keyboard has there, and a modifier as that of either side."""
    modifiers = frozenset(EITHER_SIDE.get(key, key) for key in binding.modifiers)
    for control in binding.controls:
        if isinstance(control, GamepadAxis) and control.name not in GamepadButton.__members__:
            is_one_way = kind == "button" and binding.type == "gamepadAxis"
            yield from ((control, way) for way in ([binding.invert] if is_one_way else [False, True]))
        elif isinstance(control, Place):
            yield name_of(US_KEYS[control]), modifiers
        else:
            yield (
                name_of(EITHER_SIDE.get(control, control) if isinstance(control, Key) else control),
                modifiers,
            )
