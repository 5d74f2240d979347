"""Rebuilding the bricks that a game's code writes out, so that they are checked like those of a file."""

from __future__ import annotations

import ast
import contextlib
from typing import Any

from tickwright.analyzer.bricks import BrickOwner, Contents
from tickwright.analyzer.inference import MAX_DEPTH, Inference
from tickwright.analyzer.library import engine_object
from tickwright.analyzer.origins import UNKNOWN, literal, origin
from tickwright.analyzer.provided import BRICKS
from tickwright.analyzer.report import Place
from tickwright.analyzer.values import Activation, Instance, path_of
from tickwright.analyzer.visit import argument
from tickwright.logic.brick import Brick
from tickwright.logic.rule import Rule


class BricksInCode:
    """Rebuilds the rules whose arguments are all constants, without running the game's code."""

    def __init__(self, inference: Inference) -> None:
        self._inference = inference
        self.holders: list[BrickOwner] = []
        self._places: dict[int, tuple[object, Place]] = {}
        """By the id of each brick that was made, which is kept so that the id stays its own."""

    def check(self, node: ast.AST, at: Activation) -> None:
        if not isinstance(node, ast.Call) or path_of(self._inference.value(node.func, at)) != BRICKS:
            return
        listed, given = argument(node, 0, "rules"), argument(node, 1, "properties")
        made = self._made(listed, at) if listed else []
        rules = [each for each in made if isinstance(each, Rule)] if isinstance(made, list) else []
        parts = self._beside(node, at)
        match origin(self._inference, given, at) if given else None:
            case ast.Dict(keys), home if all(keys):
                parts.properties = {str(literal(self._inference, key, home)) for key in keys if key}
            case _, _:
                parts.is_whole = False
        own = at.scope.module.source.place(node)

        def place_of(_number: int, brick: Brick, _key: str) -> Place:
            return self._places.get(id(brick), (None, own))[1]

        self.holders.append(BrickOwner("", parts, rules, place_of))

    def _beside(self, bricks: ast.Call, at: Activation) -> Contents:
        """Return the components of the `spawn` call that the bricks are in."""
        spawn = at.scope.module.parents[bricks]
        if not isinstance(spawn, ast.Call) or getattr(spawn.func, "attr", "") != "spawn":
            return Contents(is_whole=False)
        parts = Contents()
        for node in spawn.args:
            value = self._inference.value(node, at)
            path = path_of(value)
            parts.components.add(path.removesuffix("()").rpartition(".")[2])
            parts.is_whole &= isinstance(value, Instance) or (
                path.endswith("()") and bool(engine_object(path))
            )
            if (
                path == "tw.Animator()"
                and isinstance(node, ast.Call)
                and (given := argument(node, 0, "sheet"))
            ):
                sheet = literal(self._inference, given, at)
                parts.sheets.update([sheet] if isinstance(sheet, str) else [])
        return parts

    def _made(self, node: ast.expr, at: Activation, depth: int = 0) -> Any:
        node, at = origin(self._inference, node, at)
        if depth > MAX_DEPTH // 8:
            return UNKNOWN
        if isinstance(node, ast.List | ast.Tuple):
            return [self._made(each, at, depth + 1) for each in node.elts]
        if not isinstance(node, ast.Call):
            return literal(self._inference, node, at)
        path = path_of(self._inference.value(node.func, at))
        cls = None if path.endswith("()") else engine_object(path)
        if isinstance(cls, type) and issubclass(cls, Brick | Rule):
            given = [self._made(each, at, depth + 1) for each in node.args]
            named = {each.arg or "": self._made(each.value, at, depth + 1) for each in node.keywords}
            with contextlib.suppress(TypeError, ValueError):
                made = cls(*given, **named)
                self._places[id(made)] = made, at.scope.module.source.place(node)
                return made
        return UNKNOWN
