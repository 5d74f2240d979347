"""Naming and writing a new script."""

from __future__ import annotations

import keyword
import re
import unicodedata
from typing import NamedTuple

from tickwright.core.errors import ConfigError
from tickwright.editor.model import parts
from tickwright.editor.model.config_files import replaced
from tickwright.editor.model.history import Write
from tickwright.editor.model.library import listing
from tickwright.editor.model.project import Project
from tickwright.files.file_names import avoid_devices
from tickwright.folder.modules import ROOTS, hidden_by
from tickwright.scene_files.model import ComponentData

MAX_NAME = 60
_SOURCE = '''\
import tickwright as tw


class {name}(tw.Script):
    speed: float = 100.0  # a field with a type shows in the inspector

    def on_start(self) -> None:
        """Runs once, before the first step."""

    def fixed_update(self) -> None:
        """Runs at a steady rate on every machine, so this is the place for the game's rules."""
        # self.entity.move(self.speed * self.time.delta_time, 0)
'''


class ScriptName(NamedTuple):
    module: str
    cls: str

    @property
    def path(self) -> str:
        return f"scripts/{self.module}.py"


def script_name(project: Project, typed: str) -> ScriptName:
    """Return the names for "EnemyBat", "enemy bat" or "enemy_bat.py", or raise `ConfigError`."""
    text = re.sub(r"(?i)\.py$", "", unicodedata.normalize("NFKC", typed).strip())
    words = re.sub(r"(?<=[^\W_A-Z])(?=[A-Z])|(?<=[A-Z])(?=[A-Z][a-z])|[_-]", " ", text).split()
    name = ScriptName("_".join(words).lower(), "".join(word[0].upper() + word[1:] for word in words))
    if not words or len(text) > MAX_NAME:
        raise ConfigError(f"Give a name of 1 to {MAX_NAME} characters, such as Patrol.")
    if not all(each.isidentifier() and unicodedata.is_normalized("NFKC", each) for each in name):
        raise ConfigError("A name begins with a letter, and has only letters, digits and spaces.")
    for each in filter(keyword.iskeyword, name):
        raise ConfigError(f"{each!r} is a word of Python itself.")
    if owner := hidden_by(name.module):
        raise ConfigError(f"{name.module}.py would hide {owner}. Try Game{name.cls}.")
    if name.module in (each.partition(".")[0] for each in project.session.settings.plugins):
        raise ConfigError(f"{name.module}.py would hide one of the game's plug-ins.")
    if avoid_devices(name.module) != name.module:
        raise ConfigError(f"Windows allows no file named {name.module}.py.")
    for path in (path for root in ROOTS for path in listing(project.folder, f"{root}/")):
        stem = unicodedata.normalize("NFKC", path.split("/")[1]).casefold().removesuffix(".py")
        if stem == name.module.casefold():
            raise ConfigError(f"There is already a {path}.")
    return name


def make_script(project: Project, typed: str, *, attach: bool) -> ScriptName:
    """Write a script, and add it to the selected entities if wanted, in one step. Raises `ConfigError`."""
    session, name = project.session, script_name(project, typed)
    part = ComponentData(f"{name.module}:{name.cls}")
    document = parts.add(session.outline, session.selection, part) if attach and session.selection else None
    written = replaced(project.folder, name.path, _SOURCE.format(name=name.cls).encode())
    session.record_write(f"New script {name.cls}", Write(written), document)
    return name
