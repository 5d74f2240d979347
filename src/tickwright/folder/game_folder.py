"""A game folder: its settings, its actions and its code."""

import dataclasses
import os
from collections.abc import Callable
from pathlib import Path
from typing import Any

from tickwright.core.errors import ConfigError, suggest
from tickwright.fields.where import Where
from tickwright.files.jsonfile import read_json
from tickwright.files.mistakes import Mistake
from tickwright.files.paths import locate, split_level
from tickwright.folder.identity import Identity
from tickwright.folder.modules import ROOTS, GameModules, split_reference
from tickwright.folder.plugins import Plugins, why_unusable
from tickwright.input.profile import InputProfile
from tickwright.settings import MAX_CONFIG_BYTES, Settings

SETTINGS_FILE = "config/game.json"


def find_folder(path: str | os.PathLike[str]) -> Path:
    """Return the absolute path of a game folder, or raise `ConfigError` if it is missing or is a file."""
    given = Path(path)
    try:
        folder = given.resolve()
        if folder.is_dir():
            return folder
        if folder.exists():
            game = folder.parent.parent if folder.parent.name in (*ROOTS, "config", "scenes") else None
            hint = (
                f" Give the folder: {game}" if game else " Give the folder that holds scripts/ and config/."
            )
            raise ConfigError(f"{given} is a file, not a game folder.{hint}")
        beside = [p.name for p in sorted(folder.parent.glob("*")) if (p / "config").is_dir()]
    except OSError as error:
        raise ConfigError(f"{given}: the game folder cannot be read: {error.strerror}") from None
    raise ConfigError(f"{given}: there is no such game folder.{suggest(folder.name, beside)}")


def read_settings(folder: Path) -> Settings:
    """Read a folder's `config/game.json`, which may be missing. Runs and imports nothing."""
    return _read_settings(folder)[0]


def read_identity(folder: Path) -> Identity:
    """Return which game a folder holds. Runs and imports nothing."""
    settings, has_title = _read_settings(folder)
    return Identity(settings, folder, has_title=has_title)


def _read_settings(folder: Path) -> tuple[Settings, bool]:
    """Return the settings, and whether they give a title or the folder's name stands in for one."""
    file = folder / SETTINGS_FILE
    data = read_json(file, empty={}, max_bytes=MAX_CONFIG_BYTES) if _exists(file) else {}
    settings = Settings.from_data(data, str(file), title="")
    name = "".join(filter(str.isprintable, folder.name)).strip() or Settings.title
    return dataclasses.replace(settings, title=settings.title or name), bool(settings.title)


def read_plugins(folder: Path) -> Plugins:
    """Return the plug-ins that a folder's own `game.json` allows. Runs and imports nothing."""
    return _plugins_in(folder, read_settings(folder))


def _plugins_in(folder: Path, settings: Settings) -> Plugins:
    """Return the listed plug-ins, but for packages in `scripts/`, which are the game's own code."""
    own = GameModules(folder)
    if settings.plugins:
        own.scan()
    plugins = Plugins(name for name in settings.plugins if not own.provides(name))
    for problem in filter(None, map(why_unusable, plugins.names)):
        raise ConfigError(f"{folder / SETTINGS_FILE}: {problem}")
    return plugins


def read_input_profile(folder: Path, settings: Settings) -> InputProfile:
    """Read the file that `inputProfile` names. Only the default one may be missing."""
    file = locate(folder, settings.input_profile, error=ConfigError)
    if settings.input_profile == Settings.input_profile:
        return InputProfile.load(file) if _exists(file) else InputProfile()
    if not os.path.lexists(file):
        raise ConfigError(f"{folder / SETTINGS_FILE}: inputProfile names {file}, but there is no such file.")
    return InputProfile.load(file)


def _exists(file: Path) -> bool:
    """Tell whether an optional file is there, and warn of one that was surely meant to be it."""
    if os.path.lexists(file):
        return True
    names = [file.name + ending for ending in ("", ".txt", "c", "5", ".json")]
    for near in (*sorted(file.parent.glob("*")), file.parent.parent / file.name):
        if near.name.lower() in names and near.is_file():
            Mistake(str(near), "", f" is not read. Move or rename it to {file}.").log()
    return False


class GameFolder:
    """An open game folder. Opening it reads its configuration and runs none of its code.

    A missing folder or a bad file raises `ConfigError`.
    """

    def __init__(self, path: str | os.PathLike[str]) -> None:
        self.path = find_folder(path)
        self.settings, self.has_title = _read_settings(self.path)
        self.input_profile = read_input_profile(self.path, self.settings)
        self.plugins = _plugins_in(self.path, self.settings)
        """From the folder alone, whatever settings a recording brings."""
        self.modules = GameModules.open(self.path)
        self._open = True

    def activate(self) -> None:
        """Make this folder's modules the ones that `import` finds. Free when they already are."""
        if self._open:
            self.modules.activate()

    def resolve(self, reference: str, *, where: str = "") -> Any:
        """Return what "module:name" stands for in `scripts/` or `ui/`, importing the module if need be.

        A bad reference raises `ConfigError`, beginning with `where`. What the module itself raises passes
        through. Only the game's own modules can be named, so data can never call into a library.
        """
        where = where or self._setting_for(reference)
        if not self.modules.provides(reference.partition(":")[0].strip()):
            self.modules.scan()
        with Where(where).blaming():
            name, attributes = split_reference(reference, self.modules.provides)
        absent = f"{where}: there is no scripts/{name.replace('.', '/')}.py in {self.path}."
        if not self.modules.provides(name):
            raise ConfigError(absent + (self.plugins.advice(reference) or suggest(name, self.modules.names)))
        try:
            found: Any = self.modules.load(name)
        except ModuleNotFoundError as error:
            if not f"{name}.".startswith(f"{error.name}."):
                raise
            raise ConfigError(absent) from None
        file = getattr(found, "__file__", None) or name
        for attribute in attributes.split("."):
            if not hasattr(found, attribute):
                known = [known for known in dir(found) if not known.startswith("_")]
                raise ConfigError(f"{where}: {file} has no {attributes!r}.{suggest(attribute, known)}")
            found = getattr(found, attribute)
        return found

    def start_scene(self, reference: str | None = None) -> Callable[..., Any] | Path:
        """Return the function or the file that `startScene` names, or raise `ConfigError`."""
        reference = reference or self.settings.start_scene
        where = f"{self.path / SETTINGS_FILE}: startScene {reference!r}"
        if ":" in reference and not Path(reference).is_absolute():
            build: Callable[..., Any] = self.resolve(reference, where=where)
            if not callable(build):
                raise ConfigError(f"{where} must be a function that takes the scene, but is not callable.")
            return build
        file = locate(self.path, reference, error=ConfigError)
        if file.suffix != ".py" and os.path.isfile(split_level(file)[0]):
            return file
        if file.suffix == ".py" or self.modules.provides(reference):
            module, _, function = Path(reference.removesuffix(".py")).name.partition(".")
            raise ConfigError(f'{where}: name the function too, as in "{module}:{function or "build"}".')
        hint = suggest(file.name, [near.name for near in sorted(file.parent.glob("*.*"))])
        raise ConfigError(f"{where}: there is no file {file}.{hint}")

    def close(self) -> None:
        """Give up the folder's module names. Closing twice does nothing."""
        if self._open:
            self._open = False
            self.modules.close()

    def _setting_for(self, reference: str) -> str:
        if reference == self.settings.start_scene:
            return f"{self.path / SETTINGS_FILE}: startScene {reference!r}"
        if reference in self.settings.overlays:
            return f"{self.path / SETTINGS_FILE}: overlays {reference!r}"
        return repr(reference)
