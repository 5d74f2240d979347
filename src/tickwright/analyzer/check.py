"""Checking a whole game folder."""

from __future__ import annotations

import os
from collections.abc import Iterable
from pathlib import Path

from tickwright.analyzer import contexts
from tickwright.analyzer.animations import Animations
from tickwright.analyzer.asset_files import AssetFiles
from tickwright.analyzer.bricks import BrickCheck
from tickwright.analyzer.bricks_in_code import BricksInCode
from tickwright.analyzer.call_walker import CallWalker
from tickwright.analyzer.config import Config, check_config
from tickwright.analyzer.entries import Entries
from tickwright.analyzer.finding import Finding
from tickwright.analyzer.game_code import GameCode, files_below, holds
from tickwright.analyzer.inference import Inference
from tickwright.analyzer.library import OVERLAY
from tickwright.analyzer.map_classes import check_map_classes
from tickwright.analyzer.mentions import FileUse, Mentions
from tickwright.analyzer.plugins import PluginClasses
from tickwright.analyzer.provided import Provided
from tickwright.analyzer.references import References
from tickwright.analyzer.report import Place, Report
from tickwright.analyzer.rules import CodeRules
from tickwright.analyzer.scene_files import SceneCheck
from tickwright.analyzer.setters import Setters
from tickwright.analyzer.shaders import ShaderCheck
from tickwright.analyzer.texts import Texts
from tickwright.analyzer.translations import check_translations
from tickwright.analyzer.written_paths import find_written_paths
from tickwright.core.errors import ConfigError
from tickwright.folder.game_folder import SETTINGS_FILE, find_folder
from tickwright.maps.prepared.loaders import is_map
from tickwright.maps.tiled.model import LayerData
from tickwright.translation.template import SourceText


def check_folder(path: str | os.PathLike[str]) -> list[Finding]:
    """Return the mistakes in a game folder, by file and line. None of its code is run or imported.

    The plug-ins that it lists are imported. Raises `ConfigError` only if there is no game at `path`:
    a file that cannot be read is a finding.
    """
    return _check(path)[1].findings()


def collect_texts(path: str | os.PathLike[str]) -> list[SourceText]:
    """Return the texts that a game translates. Raises `ConfigError` if one of its files is damaged."""
    check, report = _check(path)
    breaking = report.findings(breaking=True)
    for finding in report.findings():
        if finding.code == "TW001" or (finding.code in ("TW503", "TW507") and finding in breaking):
            raise ConfigError(f"The texts cannot be collected until this is mended: {finding}")
    return list(check.texts.found.values())


def _check(path: str | os.PathLike[str]) -> tuple[_Check, Report]:
    report = Report(find_folder(path), Path(path))
    project = GameCode(report)
    is_game = any(os.path.isdir(report.folder / name) for name in ("config", "scripts", "scenes"))
    if not (is_game or project.modules or report.findings()):
        raise ConfigError(
            f"{path}: this is not a game folder. It has no scripts/, no config/ and no call of tw.run."
        )
    check = _Check(project, report)
    check.run()
    return check, report


def survey(copy: Path, folder: Path) -> Report:
    """Check a copy of some of a folder's files, and also gather all that may name a file."""
    report = Report(copy, folder)
    check = _Check(GameCode(report), report)
    check.run()
    find_written_paths(check.inference, report)
    return report


class _Check:
    def __init__(self, project: GameCode, report: Report) -> None:
        self._project = project
        self._report = report
        self.inference = inference = Inference(project)
        self._config = check_config(report)
        installed = [each for each in self._config.plugins if not project.has(each[0].partition(".")[0])]
        plugins = PluginClasses(report, installed)
        self._mentions = Mentions(inference, report, plugins)
        self._provided = Provided(inference)
        self._animations = Animations(inference, report, self._provided)
        self._bricks = BricksInCode(inference)
        self.texts = Texts(inference, report, self._mentions, plugins)
        self._shaders = ShaderCheck(inference, report)
        observers = (
            self._shaders,
            self.texts,
            self._mentions,
            self._provided,
            self._animations,
            self._bricks,
            Setters(inference, report),
        )
        walker = CallWalker(inference, CodeRules(inference, report, [each.check for each in observers]))
        self._entries = Entries(inference, walker, report)
        self._references = References(inference, walker, report, plugins)
        self._assets = AssetFiles(report, self._add_map)
        self._scenes = SceneCheck(
            report, self._assets, self._references, self._mentions, self._animations, self.texts
        )
        self._scenes.on_opened.append(self._shaders.add_json)

    def run(self) -> None:
        folder, config = self._report.folder, self._config
        self._start_scene(config)
        for reference, place in config.overlays:
            self._references.subclass(reference, place, "TW501", OVERLAY)
        for file in (*files_below(folder / "prefabs", ".json"), *files_below(folder / "scenes", ".json")):
            if is_map(file):
                self._assets.check_map(file)
            else:
                self._scenes.check(file, if_a_scene=True)
        for file in files_below(folder, ".json"):  # the game may load these by computed paths
            if holds(file, b'"entities"', b'"components"') or holds(file, b'"entities"', b'"prefab"'):
                self._scenes.check(file, if_a_scene=True)
            elif holds(file, b'"tiledversion"') and is_map(file):
                self._assets.check_map(file)
            elif holds(file, b'"frames"', b'"image"'):
                self._assets.check_sheet(file)
        for file in files_below(folder, ".tmx", ".tmj", ".ldtk"):
            self._assets.check_map(file)
        # Code names files, and files name more code.
        while True:
            while self._mentions.files:
                self._file(*self._mentions.files.pop())
            self._entries.follow()
            if not self._mentions.files:
                break
        self._shaders.finish(self._assets)
        self.texts.finish()
        check_translations(self.texts, self._report)
        while self._mentions.files:  # the pictures in translations
            self._file(*self._mentions.files.pop())
        if not self._project.has_unreadable_code:  # which might provide what seems to be missing
            if config.actions is not None:
                self._mentions.check_actions(config.actions)
            self._check_names()

    def _add_map(self, file: Path, layers: Iterable[LayerData]) -> None:
        layers = list(layers)
        self.texts.add_map(file, layers)
        self._shaders.add_map(file, layers)

    def _check_names(self) -> None:
        classes = self.inference.classes
        self._provided.names.known |= self._assets.object_names
        bases = {base for cls in classes.all() for base in classes.library_bases(cls)}
        self._provided.components |= bases
        if self._scenes.are_all_read:
            holders = [*self._scenes.holders, *self._bricks.holders]
            BrickCheck(holders, self._report, self._provided, self._animations).run()
        self._animations.finish()
        check_map_classes(self.inference, self._references, self._report)

    def _start_scene(self, config: Config) -> None:
        if config.start_scene is None or self._project.is_standalone:
            return
        reference, place = config.start_scene
        if place is None:
            main = self._project.files.get("main")
            if main is None:
                message = (
                    "The game has no start scene. Write build(scene) in scripts/main.py, or set startScene."
                )
                self._report.add(Place(self._report.folder / SETTINGS_FILE), "TW501", message)
                return
            place = Place(main)
        if reference.endswith(".py") or self._project.has(reference):
            module = Path(reference).name.removesuffix(".py")
            self._report.add(
                place, "TW501", f'startScene must name the function too, as in "{module}:build".'
            )
        else:
            self._file("scene", reference, place, "TW501")

    def _file(self, kind: FileUse, path: str, place: Place, code: str = "TW503") -> None:
        if kind == "asset":
            self._assets.check(path, place)
        elif kind == "tileset":
            self._assets.check_tileset(path, place)
        elif kind == "prefab":
            self._scenes.check_prefab(path, place)
        elif kind == "controller":
            self._references.function(path, place, code, contexts.HANDOVERS["tw.logic.controllers.Python"])
        elif ":" in path and not os.path.isabs(path):
            self._references.function(path, place, code, contexts.BUILDS)
        elif (file := self._assets.find(path, place)) is not None:
            if is_map(file):
                self._assets.check_map(file)
            else:
                self._scenes.check(file)
