"""The names, properties, components and animations that a game's code gives its entities."""

from __future__ import annotations

import ast
import glob
from dataclasses import dataclass, field
from fnmatch import fnmatchcase

from tickwright.analyzer.inference import Inference
from tickwright.analyzer.origins import origin
from tickwright.analyzer.values import Activation, Text, path_of
from tickwright.analyzer.visit import argument

BRICKS = "tw.logic.Bricks"
_GAME = "tw.Game()"
_SET_PROPERTIES = ("tw.logic.actuators.SetProperty", "tw.logic.actuators.ComputeProperty")


@dataclass
class Words:
    """Words that are written out, and patterns for those that are computed."""

    known: set[str] = field(default_factory=set)
    patterns: set[str] = field(default_factory=set)

    def __contains__(self, word: str) -> bool:
        return word in self.known or any(fnmatchcase(word, pattern) for pattern in self.patterns)


class Provided:
    """Code can reach any entity, so whatever it gives to one entity is taken to be on all of them."""

    def __init__(self, inference: Inference) -> None:
        self._inference = inference
        self.names = Words()
        self.properties = Words()
        """Those that are set on `Bricks` that exist already."""
        self.first_properties = Words()
        """Those of the `Bricks` that the code makes."""
        self.kept = Words()
        """Those of the game, which outlive scenes."""
        self.components: set[str] = set()
        """The classes of what is added to entities that exist already, such as "tw.RigidBody"."""
        self.animations = Words()
        """Those of the sheets that the code makes."""
        self.changes_sheets = False

    def check(self, node: ast.AST, at: Activation) -> None:
        match node:
            case ast.Call():
                self._call(node, at)
            case ast.Subscript(whole, key, ast.Store()) if self._is_properties(whole, at):
                self._add(self._words_for(whole, at), key, at)
            case ast.Attribute(owner, "name" | "properties" | "sheet" as name, ast.Store()):
                value = getattr(at.scope.module.parents[node], "value", None)
                if name == "name" and self._may_be(owner, "tw.Entity()", at):
                    self._add(self.names, value, at)
                elif name == "properties" and self._may_be(owner, f"{BRICKS}()", at):
                    self._add_keys(self.properties, value, at)
                elif name == "sheet":
                    self.changes_sheets |= self._may_be(owner, "tw.Animator()", at)

    def _call(self, call: ast.Call, at: Activation) -> None:
        path = path_of(self._inference.value(call.func, at))
        match call.func:
            case ast.Attribute(owner, "spawn") if self._may_be(owner, "tw.Scene()", at):
                for given in call.keywords:
                    if given.arg in ("name", None):
                        self._add(self.names, given.value, at)
            case ast.Attribute(owner, "add") if self._may_be(owner, "tw.Entity()", at):
                added = (path_of(self._inference.value(each, at)) for each in call.args)
                self.components.update(each.removesuffix("()") for each in added)
            case ast.Attribute(owner, "setdefault") if self._is_properties(owner, at):
                self._add(self._words_for(owner, at), argument(call, 0), at)
            case ast.Attribute(owner, "update") if self._is_properties(owner, at):
                self._add_keys(self._words_for(owner, at), call, at, is_dict_call=True)
            case ast.Attribute(owner, "keep_properties") if self._may_be(owner, _GAME, at):
                self._add_keys(self.kept, argument(call, 0, "first_values"), at)
        if path == BRICKS and (kept := argument(call, 3, "kept")):
            self._add_keys(self.kept, kept, at)
        if path in _SET_PROPERTIES:
            self._add(self.properties, argument(call, 0, "property"), at)
        elif path == BRICKS and (first := argument(call, 1, "properties")):
            self._add_keys(self.first_properties, first, at)
        elif path in ("tw.SpriteSheet", "tw.SpriteSheet.from_grid"):
            self.animations.known.add("default")
            if named := argument(call, 2 if path.endswith("grid") else 1, "animations"):
                self._add_keys(self.animations, named, at)

    def _may_be(self, node: ast.expr, path: str, at: Activation) -> bool:
        value = self._inference.value(node, at)
        found = path_of(value)
        return (
            value is None or found == path or (found.startswith("tw.") and found.count(".") > path.count("."))
        )

    def _is_properties(self, node: ast.expr, at: Activation) -> bool:
        if path_of(self._inference.value(node, at)) in (f"{BRICKS}().properties", f"{_GAME}.properties"):
            return True
        match origin(self._inference, node, at):
            case ast.Attribute(owner, "properties"), home:
                return self._may_be(owner, f"{BRICKS}()", home)
        return False

    def _words_for(self, properties: ast.expr, at: Activation) -> Words:
        is_games = path_of(self._inference.value(properties, at)) == f"{_GAME}.properties"
        return self.kept if is_games else self.properties

    def _add(self, words: Words, node: ast.expr | None, at: Activation) -> None:
        if isinstance(value := self._inference.value(node, at), Text):
            words.known.update(text for text, _ in value.options)
        elif node and isinstance(joined := origin(self._inference, node, at)[0], ast.JoinedStr):
            parts = (glob.escape(str(p.value)) if isinstance(p, ast.Constant) else "*" for p in joined.values)
            words.patterns.add("".join(parts))
        else:
            words.patterns.add("*")

    def _add_keys(
        self, words: Words, node: ast.expr | None, at: Activation, is_dict_call: bool = False
    ) -> None:
        node, at = origin(self._inference, node, at) if node else (None, at)
        if isinstance(node, ast.Dict):
            for key in node.keys:
                self._add(words, key, at)
        elif isinstance(node, ast.Call) and is_dict_call and all(each.arg for each in node.keywords):
            words.known.update(each.arg or "" for each in node.keywords)
            for given in node.args:
                self._add_keys(words, given, at)
        else:
            words.patterns.add("*")
