import contextlib

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tickwright.logic.expression import compile_expression, compile_template

VALUES = {("", "n"): 7, ("", "größe"): 2, ("game", "title"): "Hi"}


def get(owner, name):
    return VALUES[owner, name]


@pytest.mark.parametrize(
    ("text", "value"),
    [
        ("1 + 2 * 3 - 4 / 8", 6.5),
        ("10 - 3 - 2", 5),
        ("-(n % 4) * größe", -6),
        ("1 < n <= 7 != 8", True),
        ("not n = 7 OR False", False),
        ("!(n > 9) && (true || missing)", True),
        ("false and 1 / 0", False),
        ("game.title + '!' == \"Hi!\"", True),
        ("clamp(n, 0, 5) + min(3, 1, 2) + abs(-1) + round(2.5) + floor(1.9) + sqrt(4) + sin(90)", 14),
        (" .5e1 ", 5),
        ("+".join(["1"] * 500), 500),
        ("(" * 32 + "1" + ")" * 32, 1),
    ],
)
def test_values(text, value):
    assert compile_expression(text)(get) == value


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "expected a value, but found the end"),
        ("n n", "column 3: expected an operator"),
        ("(n", r"expected '\)'"),
        ("9 ** 9", r"found '\*\*'"),
        ("n[0]", r"found '\['"),
        ("n.a.b", "found '.'"),
        ("__import__('os')", "no function '__import__'"),
        ("flor(1)", "Did you mean 'floor'"),
        ("abs(1, 2)", "abs takes 1"),
        ("1e999", "finite"),
        ("(" * 33 + "1" + ")" * 33, "limit of 32"),
        ("-" * 40 + "1", "limit of 32"),
        ("1" * 1001, "limit of 1000"),
    ],
)
def test_mistakes_are_refused_before_anything_runs(text, message):
    with pytest.raises(ValueError, match=message):
        compile_expression(text)


@pytest.mark.parametrize("text", ["'a' * 1000000000", "'%9999999999d' % 1", "1e200 * 1e200", "n + 'a'"])
def test_results_cannot_grow_without_bound(text):
    with pytest.raises((TypeError, ValueError), match=r"text can only|finite"):
        compile_expression(text)(get)


@given(
    st.lists(st.sampled_from([*"()+-*/%<=.,'n1 ", "and", "not", "min", "1.5", "²"]), max_size=12).map("".join)
)
def test_any_text_is_refused_or_gives_a_plain_value(text):
    try:
        program = compile_expression(text)
    except ValueError as error:
        assert "column" in str(error)
        return
    with contextlib.suppress(KeyError, TypeError, ZeroDivisionError):
        assert isinstance(program(get), int | float | str)


@given(
    st.recursive(
        st.integers(0, 99).map(str),
        lambda s: st.tuples(s, st.sampled_from("+-*"), s, st.booleans()).map(
            lambda t: ("({}{}{})" if t[3] else "{}{}{}").format(*t)
        ),
        max_leaves=8,
    )
)
def test_arithmetic_agrees_with_python(text):
    assert compile_expression(text)(get) == eval(text)


def test_templates():
    template = "{{{game.title}}} {n:03d} {n / 2} {n / 7} {n / 3:.1f} {n * 1000:,} {0.1 + 0.2} {n > 1}"
    assert compile_template(template)(get) == "{Hi} 007 3.5 1 2.3 7,000 0.3 true"
    for bad in ("{n", "{n:999999999d}", "{}"):
        with pytest.raises(ValueError, match=r"lone|expected"):
            compile_template(bad)
