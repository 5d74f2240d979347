"""The rule for setting attributes, on classes made for the purpose."""

import copy
from dataclasses import dataclass
from functools import cached_property

import pytest

from tickwright.core.sealed import Sealed, put, refusal


class Machine(Sealed):
    __module__ = "tickwright.machine"
    _settable = ("label",)
    parts: list

    def __init__(self):
        self.parts, self.label = [], ""
        self._is_paused = False

    @property
    def is_paused(self):
        return self._is_paused

    @is_paused.setter
    def is_paused(self, value):
        self._is_paused = value

    @property
    def age(self):
        return 3

    @cached_property
    def serial(self):
        return 7

    def start(self):
        pass


@dataclass(slots=True)
class Reading(Sealed):
    __module__ = "tickwright.machine"
    value: float = 0.0


def test_setters_listed_attributes_and_private_names_can_be_set():
    machine = Machine()
    machine.is_paused, machine.label, machine._note = True, "mill", 1
    assert (machine.is_paused, machine.label, machine._note) == (True, "mill", 1)
    assert [refusal(Machine, name) for name in ("is_paused", "label", "_note")] == [None] * 3


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("paused", "Machine has no attribute 'paused' to set. Did you mean 'is_paused'?"),
        ("lable", "Did you mean 'label'?"),
        ("hp", "Keep your own values in a script"),
        ("parts", "Machine.parts is read-only."),
        ("age", "Machine.age is read-only."),
        ("serial", "Machine.serial is read-only."),
        ("start", "Machine.start is a method"),
    ],
)
def test_any_other_name_is_refused_with_the_message_that_refusal_gives(name, message):
    machine = Machine()
    before = dict(vars(machine))
    with pytest.raises(AttributeError) as raised:
        setattr(machine, name, 1)
    assert message in str(raised.value)
    assert str(raised.value) == refusal(Machine, name)
    assert vars(machine) == before


def test_only_the_engine_changes_a_read_only_slot():
    reading = Reading(2.0)
    with pytest.raises(AttributeError, match="read-only"):
        reading.value = 3.0
    put(reading, "value", 4.0)
    assert copy.copy(reading).value == 4.0


def test_a_games_subclass_stays_open_without_opening_its_base():
    class Mine(Machine):
        pass

    mine = Mine()
    mine.paused = True
    assert mine.paused and refusal(Mine, "paused") is None
    with pytest.raises(AttributeError):
        Machine().paused = True
