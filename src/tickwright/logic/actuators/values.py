"""Actuators for properties, states and messages."""

from __future__ import annotations

from dataclasses import dataclass
from typing import TYPE_CHECKING, Any

from tickwright.core.errors import suggest
from tickwright.logic import mail
from tickwright.logic.actuators.targeted import Targeted
from tickwright.logic.brick import Actuator
from tickwright.logic.expression import calculate, checked_value, compile_expression
from tickwright.logic.wiring import Wiring
from tickwright.world.entity import Entity

if TYPE_CHECKING:
    from tickwright.logic.bricks import Bricks


def _bricks(entity: Entity, wiring: Wiring) -> Bricks:
    bricks = wiring.bricks if entity is wiring.entity else wiring.runner.bricks_of(entity)
    if bricks is None:
        raise LookupError(f"{entity} has no Bricks, and so no properties and no state")
    return bricks


def _home(entity: Entity, wiring: Wiring, name: str) -> dict[str, Any]:
    """Return where a property is, or is to be made: on the entity, unless only the game has it."""
    is_kept = name in wiring.scene.game.properties
    return wiring.home_of(name, wiring.runner.bricks_of(entity) if is_kept else _bricks(entity, wiring))


def _holding(entity: Entity, wiring: Wiring, name: str) -> dict[str, Any]:
    properties = _home(entity, wiring, name)
    if name not in properties:
        known = [*properties, *wiring.scene.game.properties]
        hint = suggest(name, known) or " Give it a first value in the Bricks' properties."
        raise LookupError(f"{entity} has no property {name!r}.{hint}")
    return properties


@dataclass(frozen=True)
class SetProperty(Targeted, needs="Bricks"):
    """Gives a property a value, making it if there is none."""

    property: str
    value: bool | int | float | str = True

    def check(self) -> None:
        checked_value(self.value)

    def _act_on(self, entity: Entity, wiring: Wiring) -> None:
        _home(entity, wiring, self.property)[self.property] = self.value


@dataclass(frozen=True)
class AddToProperty(Targeted):
    """Adds to a property."""

    property: str
    amount: int | float = 1

    def _act_on(self, entity: Entity, wiring: Wiring) -> None:
        properties = _holding(entity, wiring, self.property)
        properties[self.property] = calculate("+", properties[self.property], self.amount)


@dataclass(frozen=True)
class ToggleProperty(Targeted):
    """Turns a property from true to false, or from false to true."""

    property: str

    def _act_on(self, entity: Entity, wiring: Wiring) -> None:
        properties = _holding(entity, wiring, self.property)
        properties[self.property] = not properties[self.property]


@dataclass(frozen=True)
class ComputeProperty(Targeted, needs="Bricks"):
    """Gives a property the value of an expression, such as "max(best, score)"."""

    property: str
    expression: str

    def check(self) -> None:
        compile_expression(self.expression)

    def _act_on(self, entity: Entity, wiring: Wiring) -> None:
        value = checked_value(compile_expression(self.expression)(wiring.value))
        _home(entity, wiring, self.property)[self.property] = value


@dataclass(frozen=True)
class ResetProperties(Actuator):
    """Gives every kept property its first value again, as a new game needs."""

    def act(self, wiring: Wiring) -> None:
        wiring.scene.game.reset_properties()


@dataclass(frozen=True)
class State(Targeted, needs="Bricks"):
    """Changes the state, and so which rules are live from the next tick on."""

    state: str

    def _act_on(self, entity: Entity, wiring: Wiring) -> None:
        _bricks(entity, wiring).state = self.state


@dataclass(frozen=True)
class Message(Actuator):
    """Sends a message to the entities named `to` ("": all) in every scene that is not suspended."""

    subject: str
    to: str = ""

    def act(self, wiring: Wiring) -> None:
        wiring.scene.game.events.publish(mail.Message(self.subject, self.to, wiring.entity))
