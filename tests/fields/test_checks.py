"""Code is held to a value's type, where a file may write it loosely."""

import math

import numpy as np
import pytest

from tickwright.core.errors import ConfigError
from tickwright.fields import checks, kinds
from tickwright.fields.compound import ListOf, MappingOf
from tickwright.fields.where import Where
from tickwright.files.mistakes import mistake_in


@pytest.mark.parametrize(
    ("kind", "check", "loose", "proper"),
    [
        (kinds.NUMBER, checks.to_number, " 2.5", 2.5),
        (kinds.INTEGER, checks.to_whole, "3", 3),
        (kinds.FLAG, checks.to_flag, "Yes", True),
        (kinds.VECTOR, checks.to_vector, {"X": 1, "y": "2"}, (1, 2)),
    ],
)
def test_a_file_may_write_what_code_may_not(kind, check, loose, proper):
    assert kind.read(loose, "it") == check(proper, "it") == proper
    with pytest.raises(TypeError, match=r"^it must be"):
        check(loose, "it")


@pytest.mark.parametrize("value", [math.nan, math.inf, 10**400, None, [1]], ids=lambda v: str(v)[:9])
def test_neither_takes_what_is_no_finite_number(value):
    assert not kinds.NUMBER.accepts(value)
    with pytest.raises((TypeError, ValueError), match=r"^speed must be a number"):
        checks.to_number(value, "speed")


def test_code_may_give_a_truth_for_a_number():
    assert (checks.to_number(True, "volume"), kinds.NUMBER.accepts(True)) == (1.0, False)


def test_numpys_numbers_become_pythons():
    assert [type(checks.to_number(np.float32(1), "it")), type(checks.to_whole(np.int8(1), "it"))] == [
        float,
        int,
    ]


def test_an_error_carries_the_path_to_its_value():
    with pytest.raises(ConfigError, match=r"^a\.json: bag\.keys\[1\] is 'x', but must be a whole") as caught:
        MappingOf(ListOf(kinds.INTEGER)).read({"keys": [1, "x"]}, Where("a.json").at("bag"))
    assert mistake_in(caught.value).path == ("bag", "keys", 1)
