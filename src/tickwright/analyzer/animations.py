"""Checking the names of animations against the game's sprite sheets."""

from __future__ import annotations

import ast
from collections.abc import Collection
from pathlib import Path

from tickwright.analyzer.game_code import files_below, holds
from tickwright.analyzer.harmless import is_optional
from tickwright.analyzer.inference import Inference
from tickwright.analyzer.origins import literal, origin
from tickwright.analyzer.provided import Provided
from tickwright.analyzer.report import Place, Report
from tickwright.analyzer.values import Activation, Text, path_of
from tickwright.analyzer.visit import argument
from tickwright.assets.aseprite_file import EXTENSIONS
from tickwright.assets.cache import Cache
from tickwright.assets.sheet import SpriteSheet
from tickwright.core.errors import AssetError
from tickwright.files.paths import locate

_ANIMATOR = "tw.Animator"


class Animations:
    def __init__(self, inference: Inference, report: Report, provided: Provided) -> None:
        self._inference = inference
        self._report = report
        self._provided = provided
        self._wanted: list[tuple[str, Collection[str], Place, bool]] = []
        self._sheets: dict[str, frozenset[str] | None] = {}

    def want(self, name: str, sheets: Collection[str], place: Place, *, at_once: bool = False) -> None:
        """Note that an animation is played from one of some sheets, or with none given, from any sheet.

        `at_once` is for the one that an `Animator` is made with, before code can change its sheet.
        """
        if name:
            self._wanted.append((name, sheets, place, at_once))

    def check(self, node: ast.AST, at: Activation) -> None:
        value = self._inference.value
        match node:
            case ast.Call(called) if path_of(value(called, at)) == _ANIMATOR:
                self._in_code(argument(node, 1, "animation"), node, at, at_once=True)
            case ast.Call(ast.Attribute(owner, "play")) if path_of(value(owner, at)) == f"{_ANIMATOR}()":
                self._in_code(argument(node, 0, "name"), owner, at)
            case ast.Assign([ast.Attribute(owner, "animation")], name):
                if path_of(value(owner, at)) == f"{_ANIMATOR}()":
                    self._in_code(name, owner, at)

    def _in_code(
        self, name: ast.expr | None, animator: ast.expr, at: Activation, at_once: bool = False
    ) -> None:
        names = self._inference.value(name, at)
        if (
            name is None
            or not isinstance(names, Text)
            or is_optional(name, at, ("ValueError",), ("animations",))
        ):
            return
        made, home = origin(self._inference, animator, at)
        sheet = None
        if isinstance(made, ast.Call) and path_of(self._inference.value(made.func, home)) == _ANIMATOR:
            given = argument(made, 0, "sheet")
            sheet = given and literal(self._inference, given, home)
        for text, place in names.options:
            self.want(text, [sheet] if isinstance(sheet, str) else [], place, at_once=at_once)

    def finish(self) -> None:
        """Report the animations that their sheets lack. Nothing is said where a sheet cannot be read."""
        found = files_below(self._report.folder, ".json") if self._wanted else ()
        every = [self._report.name(file) for file in found if holds(file, b"frames")]
        every += map(self._report.name, files_below(self._report.folder, *EXTENSIONS) if self._wanted else ())
        for name, sheets, place, at_once in self._wanted:
            is_sure = bool(sheets) and (at_once or not self._provided.changes_sheets)
            known = set() if is_sure else set(self._provided.animations.known)
            for sheet in sheets if is_sure else every:
                names = self._names_in(sheet)
                if names is None or name in names:
                    break
                known |= names
            else:
                if known and (is_sure or name not in self._provided.animations):
                    where = f"{' or '.join(sorted(sheets))} has no" if is_sure else "No sprite sheet has the"
                    hint = (
                        self._report.suggest(name, known) or f" There are: {', '.join(sorted(known)[:12])}."
                    )
                    self._report.add(place, "TW509", f"{where} animation {name!r}.{hint}", name)

    def _names_in(self, sheet: str) -> frozenset[str] | None:
        if sheet not in self._sheets:
            folder: Path = self._report.folder
            try:
                read = Cache(folder).get(locate(folder, sheet), SpriteSheet).value
                self._sheets[sheet] = frozenset(read.animations)
            except AssetError:
                self._sheets[sheet] = None
        return self._sheets[sheet]
