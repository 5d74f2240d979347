"""Controllers: how a rule's sensors are combined."""

from __future__ import annotations

from collections.abc import Callable
from dataclasses import dataclass

from tickwright.folder.own_code import resolve_own
from tickwright.logic.brick import Controller
from tickwright.logic.expression import compile_expression
from tickwright.logic.wiring import Wiring
from tickwright.world.entity import Entity, world_of

__all__ = ["And", "Controller", "Expression", "Nand", "Nor", "Or", "Python", "Xnor", "Xor"]


@dataclass(frozen=True)
class And(Controller):
    """On while every sensor is on."""

    def decide(self, wiring: Wiring, levels: list[bool], stirred: bool) -> bool:
        return all(levels)


@dataclass(frozen=True)
class Or(Controller):
    """On while any sensor is on."""

    def decide(self, wiring: Wiring, levels: list[bool], stirred: bool) -> bool:
        return any(levels)


@dataclass(frozen=True)
class Nand(Controller):
    """On unless every sensor is on."""

    def decide(self, wiring: Wiring, levels: list[bool], stirred: bool) -> bool:
        return not all(levels)


@dataclass(frozen=True)
class Nor(Controller):
    """On while no sensor is on."""

    def decide(self, wiring: Wiring, levels: list[bool], stirred: bool) -> bool:
        return not any(levels)


@dataclass(frozen=True)
class Xor(Controller):
    """On while exactly one sensor is on."""

    def decide(self, wiring: Wiring, levels: list[bool], stirred: bool) -> bool:
        return sum(levels) == 1


@dataclass(frozen=True)
class Xnor(Controller):
    """On unless exactly one sensor is on."""

    def decide(self, wiring: Wiring, levels: list[bool], stirred: bool) -> bool:
        return sum(levels) != 1


@dataclass(frozen=True)
class Expression(Controller):
    """On while an expression such as "lives > 0" is true and every sensor without a label is on.

    A sensor with a label is left to the expression, which reads it by that label.
    """

    expression: str

    def check(self) -> None:
        compile_expression(self.expression)

    def decide(self, wiring: Wiring, levels: list[bool], stirred: bool) -> bool:
        for sensor, level in zip(wiring.rule.sensors, levels, strict=True):
            if not level and not sensor.label:
                return False
        return bool(compile_expression(self.expression)(wiring.value))


@dataclass(frozen=True)
class Python(Controller):
    """On when `function(entity, levels)` last returned true. In a file it is named as "module:function".

    `levels` has a bool for each sensor. It is called when the rule becomes live, and when a sensor changes
    or sends a pulse.
    """

    function: str | Callable[[Entity, tuple[bool, ...]], object]

    def decide(self, wiring: Wiring, levels: list[bool], stirred: bool) -> bool:
        if not stirred:
            return wiring.is_on
        function = self.function
        if isinstance(function, str):
            function = resolve_own(world_of(wiring.entity).folder, function, "the Python controller")
        assert not isinstance(function, str)
        return bool(function(wiring.entity, tuple(levels)))
