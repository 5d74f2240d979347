"""Sensors of properties and messages."""

from __future__ import annotations

from dataclasses import dataclass
from typing import Literal

from tickwright.logic.brick import Sensor
from tickwright.logic.expression import COMPARISONS
from tickwright.logic.wiring import Probe, Wiring


@dataclass(frozen=True)
class Property(Sensor):
    """On while a property passes a test, or with "changed" in each tick in which it differs from the last.

    "score" is the entity's own property or else a kept one, and "boss.health" that of the entity "boss".
    """

    property: str
    test: Literal["==", "!=", "<", "<=", ">", ">=", "changed"] = "=="
    value: bool | int | float | str = True

    def sense(self, wiring: Wiring, probe: Probe) -> bool:
        owner, _, name = self.property.rpartition(".")
        value = wiring.value(owner, name)
        if self.test != "changed":
            if isinstance(value, str) != isinstance(self.value, str):
                raise TypeError(
                    f"{self.property} is {value!r:.40}, and only one of it and {self.value!r} is text"
                )
            return bool(COMPARISONS[self.test](value, self.value))
        changed = probe.memory is not None and probe.memory != value
        probe.memory = value
        probe.events = [None] * changed
        return changed


@dataclass(frozen=True)
class Message(Sensor):
    """Sends a pulse for each message with this subject ("": any), in the tick after it was sent.

    The sender is the rule's "@other".
    """

    subject: str = ""

    def sense(self, wiring: Wiring, probe: Probe) -> bool:
        probe.events = wiring.runner.mail.senders(self.subject, wiring.entity.name)
        return bool(probe.events)
