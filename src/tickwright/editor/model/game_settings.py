"""What the editor may write into `game.json`."""

from __future__ import annotations

import os
from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any

from tickwright.core.errors import ConfigError
from tickwright.editor.model.json_edits import node_at, with_value, without
from tickwright.editor.model.parts import UNSET
from tickwright.editor.model.project import Project
from tickwright.fields.kinds import to_data
from tickwright.fields.where import QUIETLY
from tickwright.files.paths import locate, split_level
from tickwright.files.spelling import fold
from tickwright.folder.game_folder import SETTINGS_FILE, read_input_profile
from tickwright.folder.modules import GameModules, split_reference
from tickwright.folder.plugins import why_unusable
from tickwright.settings import Setting, Settings

Keys = tuple[str, ...]


def given(data: Any, keys: Keys) -> Any:
    """Return what a file's data has for a setting, in any spelling, or `UNSET`."""
    for key in keys:
        items = data.items() if isinstance(data, Mapping) else ()
        data = next((value for name, value in items if fold(name) == fold(key)), UNSET)
    return data


def with_settings(text: str, values: Mapping[Keys, Any]) -> str:
    """Return the file's text with settings changed. `UNSET` removes one."""
    for keys, value in values.items():
        while value is UNSET and node_at(text, keys) is not None:
            text = without(text, keys)
        if value is not UNSET:
            text = with_value(text, keys, value)
    return text


def checked(project: Project, setting: Setting, value: Any) -> Any:
    """Return a value as the file is to have it. `ConfigError` says why the game could not start with it."""
    value = setting.kind.read(value, QUIETLY.then("It"))
    if setting.key == "inputProfile":
        value = _own_path(project, value, ("other",), "a file of input actions")
        read_input_profile(project.folder, replace(Settings(), input_profile=value))
    elif setting.key == "startScene" and ":" not in value:
        file = locate(project.folder, value, error=ConfigError)
        if file.suffix == ".py":
            raise ConfigError(f'Name the function too, as in "{file.stem}:build".')
        if not os.path.isfile(split_level(file)[0]):
            raise ConfigError(f"There is no file {value}.")
        kinds = ("scene", "prefab", "map") + ("other",) * (file.suffix.lower() == ".json")
        value = _own_path(project, value, kinds, "a scene or a map")
    elif setting.key in ("startScene", "overlays", "plugins"):
        (modules := GameModules(project.folder)).scan()
        for name in [value] if isinstance(value, str) else value:
            if setting.key == "plugins":
                if not modules.provides(name) and (problem := why_unusable(name)):
                    raise ConfigError(problem)
            elif not modules.provides(module := split_reference(name, modules.provides)[0]):
                raise ConfigError(f"There is no module {module!r} in scripts/ or ui/.")
    return to_data(value)


def _own_path(project: Project, typed: str, kinds: Sequence[str], what: str) -> str:
    """Return a path as it holds on any computer. Raises `ConfigError` for a file of another kind."""
    file = locate(project.folder, typed, error=ConfigError)
    path = file.relative_to(project.folder).as_posix() if file.is_relative_to(project.folder) else typed
    if path == SETTINGS_FILE or (
        path in project.library.files and project.library.kind_of(path) not in kinds
    ):
        raise ConfigError(f"{path} is not {what}.")
    return path


def saves_left_under(old: Any, new: Any) -> str:
    """Return the name under which saves are kept, if a change of the file's data would leave them behind."""
    (old_id, old_title), (new_id, new_title) = (
        [
            "" if (value := given(data, (key,))) in (UNSET, None) else str(value).strip()
            for key in ("id", "title")
        ]
        for data in (old, new)
    )
    name = old_id or old_title
    return "" if name in (new_id, new_title) and not (old_id and new_id not in ("", name)) else name
