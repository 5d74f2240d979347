"""One function as it is reached: with which arguments, in which context and by which calls."""

from __future__ import annotations

import ast
from dataclasses import dataclass, replace

from tickwright.analyzer.contexts import Context
from tickwright.analyzer.values import Activation

_MAX_NAMED = 6


@dataclass(frozen=True, eq=False)
class Visit:
    at: Activation
    context: Context
    name: str
    caller: Visit | None = None

    def moved(self, context: Context) -> Visit:
        """Return the same place, judged as if it ran in another context."""
        return replace(self, context=context)

    def route(self) -> str:
        """Say how the engine gets here, as in "in Player.update -> load"."""
        names: list[str] = []
        visit: Visit | None = self
        while visit is not None:
            is_top = visit.at.scope.parent is None
            names.append(f"the module {visit.name}" if is_top else visit.name)
            visit = visit.caller
        names.reverse()
        if len(names) > _MAX_NAMED:
            names[3:-2] = ["..."]
        return "in " + " -> ".join(names)


def argument(call: ast.Call, position: int | None, keyword: str = "") -> ast.expr | None:
    """Return the argument that a call gives by position or by keyword."""
    if position is not None and position < len(call.args):
        is_shifted = any(isinstance(each, ast.Starred) for each in call.args[: position + 1])
        return None if is_shifted else call.args[position]
    return next((each.value for each in call.keywords if each.arg == keyword), None)
