"""`tw.math` against exact arithmetic, and against `math` for its special cases."""

import decimal
import itertools
import math
import struct
import zlib
from decimal import Decimal
from fractions import Fraction

import numpy as np
import pytest

import tickwright as tw
from tickwright.core.math import direction, expm1, total

ONE_ARGUMENT = ("sin", "cos", "tan", "exp", "log")
NAMES = (*ONE_ARGUMENT, "atan2", "pow", "hypot")
SPECIAL = [
    0.0,
    5e-324,
    2.2e-308,
    1e-200,
    0.5,
    1.0,
    2.0,
    3.0,
    709.7,
    709.9,
    745.1,
    746.0,
    2.0**53,
    1e200,
    1.7e308,
]
SPECIAL += [math.inf, math.nan]
SPECIAL += [-value for value in SPECIAL]
PINNED = {
    "sin": 2728913239,
    "cos": 3594884603,
    "tan": 1489328894,
    "exp": 4232770222,
    "log": 1647810398,
    "atan2": 1020205021,
    "pow": 2479666430,
    "hypot": 1334113357,
    "direction": 1635542623,
}


def arguments(name, count, seed=7):
    """Columns of everyday, tiny, huge and awkward arguments. They are made without the C library."""
    rng = np.random.Generator(np.random.PCG64(seed))

    def between(low, high):
        return low + (high - low) * rng.random(count)

    def sized(low, high, is_signed=True):
        signs = np.where(rng.random(count) < 0.5 * is_signed, -1, 1)
        return signs * np.ldexp(between(1, 2), np.floor(between(low, high)).astype(np.int32))

    if name in ("sin", "cos", "tan"):
        roots = np.floor(sized(0, 22)) * (math.pi / 2)
        groups = [
            (between(-7, 7),),
            (sized(-30, 24),),
            (sized(-1020, 1023),),
            (roots,),
            (roots + sized(-10, -5),),
        ]
    elif name == "exp":
        groups = [(between(-745, 709.7),), (sized(-60, 4),)]
    elif name == "log":
        groups = [
            (sized(-1020, 1023, False),),
            (1 + sized(-53, -2),),
            (between(0, 1) * 1e-310,),
            (between(0, 9),),
        ]
    elif name == "pow":
        groups = [(between(0, 10), between(-30, 30)), (sized(-1000, 1000, False), between(-1, 1))]
        near = sized(-46, -6)
        groups += [(1 + near, between(-680, 680) / near), (between(-9, 9), np.floor(between(-40, 40)))]
    else:
        groups = [(between(-9, 9), between(-9, 9)), (sized(-12, 0), sized(0, 1))]
        scale = sized(-1010, 1010)
        groups += [(sized(-1020, 1020), sized(-1020, 1020)), (scale * between(0, 2), scale)]
    return [np.concatenate(column) for column in zip(*groups, strict=True)]


def bits(value):
    return struct.pack("<d", value)


def series(x, term, order):
    result = Decimal(0)
    while result + term != result:
        result, term, order = result + term, -term * x * x / ((order + 1) * (order + 2)), order + 2
    return result


def exact_pi():
    with decimal.localcontext(prec=400):
        guess = Decimal(math.pi)
        for _ in range(3):
            guess += series(guess, guess, 1)
        return guess


PI = exact_pi()


def exact(name, x, y=None):
    x, y = Decimal(x), None if y is None else Decimal(y)
    if name in ("sin", "cos", "tan"):
        with decimal.localcontext(prec=400):
            x = x.remainder_near(2 * PI)
        sine, cosine = series(x, x, 1), series(x, Decimal(1), 0)
        return {"sin": sine, "cos": cosine, "tan": sine / cosine}[name]
    if name == "atan2":
        near = Decimal(math.atan2(x, y))
        sine, cosine = series(near, near, 1), series(near, Decimal(1), 0)
        return near + (x * cosine - y * sine) / (y * cosine + x * sine)
    if name == "pow":
        return ((+abs(x)).ln() * y).exp() * (-1 if x < 0 and y % 2 else 1)
    return {"exp": x.exp, "log": (+x).ln, "hypot": lambda: (x * x + y * y).sqrt()}[name]()


def worst_error(name, count):
    columns, worst = arguments(name, count), 0
    with decimal.localcontext(prec=60):
        for got, *given in zip(getattr(tw.math, name)(*columns).tolist(), *map(list, columns), strict=True):
            right = exact(name, *given)
            worst = max(worst, abs(Decimal(got) - right) / Decimal(math.ulp(float(right))))
    return float(worst)


@pytest.mark.parametrize("count", [60, pytest.param(20_000, marks=pytest.mark.soak)])
@pytest.mark.parametrize("name", NAMES)
def test_results_are_within_an_ulp_of_the_exact_ones(name, count):
    assert worst_error(name, count) < (1.25 if name == "hypot" else 1)


@pytest.mark.parametrize(
    "x", [6381956970095103 * 2.0**797, 45.553093477052, 321307.9594422229, 1e22, 2.0**20]
)
@pytest.mark.parametrize("name", ["sin", "cos", "tan"])
def test_the_floats_nearest_to_a_right_angle_lose_nothing(name, x):
    with decimal.localcontext(prec=80):
        right = float(exact(name, x))
    assert abs(getattr(tw.math, name)(x) - right) <= math.ulp(right)


@pytest.mark.parametrize("name", NAMES)
def test_a_number_and_an_element_agree_bit_for_bit(name):
    function, columns = getattr(tw.math, name), arguments(name, 2100)
    singly = np.array(list(map(function, *(column.tolist() for column in columns))))
    assert function(*columns).tobytes() == singly.tobytes()
    assert function(*(column[5:8] for column in columns)).tobytes() == singly[5:8].tobytes()


def test_the_bits_are_those_of_every_other_machine():
    found = {name: zlib.crc32(getattr(tw.math, name)(*arguments(name, 3000)).tobytes()) for name in NAMES}
    found["direction"] = zlib.crc32(np.array(direction(*arguments("sin", 3000))).tobytes())
    assert found == PINNED


@pytest.mark.parametrize("name", NAMES)
def test_special_cases_are_those_of_math_and_arrays_hold_what_would_be_raised(name):
    function = getattr(tw.math, name)
    cases = list(itertools.product(SPECIAL, repeat=1 if name in ONE_ARGUMENT else 2))
    with np.errstate(all="raise"):
        elements = function(*np.array(cases).T).tolist()
    for given, element in zip(cases, elements, strict=True):
        assert bits(function([given[0]], *given[1:])[0]) == bits(element), given
        try:
            expected = getattr(math, name)(*given)
        except (ValueError, OverflowError) as error:
            with pytest.raises(type(error)):
                function(*given)
            assert math.isinf(element) or bits(element) == bits(math.nan), given
            continue
        assert bits(function(*given)) == bits(element), given
        if expected and math.isfinite(expected):
            assert abs(element - expected) <= math.ulp(expected), given
        else:
            assert bits(element) == bits(expected if expected == expected else math.nan), given


def test_results_that_a_float_can_hold_are_exact():
    for base, power in itertools.product(range(-12, 13), range(15)):
        assert tw.math.pow(base, power) == base**power
    assert [tw.math.pow(2, power) for power in range(-1074, 1024)] == [2.0**n for n in range(-1074, 1024)]
    assert [tw.math.pow(n * n, 0.5) for n in range(200)] == list(range(200))
    assert (tw.math.exp(0), tw.math.log(1), tw.math.cos(0), tw.math.hypot(3, 4)) == (1, 0, 1, 5)
    assert (tw.math.atan2(1, 0), tw.math.atan2(0, -1), tw.math.log(8, 2)) == (math.pi / 2, math.pi, 3)
    assert tw.math.log(10**400) == pytest.approx(math.log(10**400), rel=1e-15)


def test_any_real_number_gives_a_float_and_any_array_gives_float64_of_its_shape():
    for number in (2, np.float32(2), np.float64(2), np.int8(2), np.array(2.0), Fraction(2), Decimal(2)):
        assert type(tw.math.sin(number)) is type(tw.math.hypot(number, 1)) is float
        assert tw.math.sin(number) == tw.math.sin(2.0)
    for shape in [(0,), (0, 2), (3,), (40, 2), (2, 3, 9)]:
        given = np.full(shape, 2, np.float32)
        for result in (tw.math.exp(given), tw.math.pow(given, 3), tw.math.atan2(1, given)):
            assert (result.shape, result.dtype) == (shape, np.float64)
    assert tw.math.hypot([[3], [5]], (4, 12)).tolist()[0][0] == 5
    with tw.Game() as game:
        batch = game.scene.spawn_many(np.full((30, 2), (3.0, 4.0)))
        assert tw.math.hypot(batch.positions[:, 0], batch.positions[:, 1]).tolist() == [5] * 30
        assert tw.math.cos(batch.rotations).tolist() == [1] * 30


@pytest.mark.parametrize("wrong", ["1.5", None, 1j, ["1"], [1, None]])
def test_what_is_no_real_number_is_refused(wrong):
    with pytest.raises(TypeError, match="must be a real number"):
        tw.math.sin(wrong)


def test_directions_are_exact_at_right_angles_and_alike_for_arrays():
    assert [direction(turn) for turn in (0, 90, -180, 990)] == [(1, 0), (0, 1), (-1, 0), (0, -1)]
    (degrees,) = arguments("sin", 200)
    singly = np.array([direction(turn) for turn in degrees.tolist()]).T
    assert np.array(direction(degrees)).tobytes() == singly.tobytes()
    assert np.array(direction(degrees[:3])).tobytes() == singly[:, :3].tobytes()
    radians = np.radians(np.fmod(degrees, 360))
    assert np.abs(singly - (np.cos(radians), np.sin(radians))).max() < 1e-15


def test_expm1_keeps_its_digits_near_zero():
    given = np.append(*arguments("exp", 200), 0.0)
    assert expm1(given).tolist() == [expm1(x) for x in given.tolist()]
    assert expm1(given) == pytest.approx(np.expm1(given), rel=3e-14, abs=0)


def test_a_total_is_rounded_after_each_number_on_every_python():
    assert total([1e16, 1.0, -1e16]) == 0


def test_a_star_import_does_not_hide_the_standard_math():
    names = {"math": math}
    exec("from tickwright import *", names)
    assert names["math"] is math
