"""The small language of expression controllers. It can read values and compute, and nothing else."""

from __future__ import annotations

import math
import operator
import re
from collections.abc import Callable
from functools import lru_cache
from typing import Any, TypeAlias

from tickwright.core.errors import suggest
from tickwright.core.math import direction
from tickwright.text.markup import join_with_values

MAX_LENGTH = 1000
MAX_DEPTH = 32
MAX_TEXT = 10_000
MAX_NUMBER = 1e300

Value: TypeAlias = bool | int | float | str
Lookup: TypeAlias = Callable[[str, str], Any]
"""Takes an entity's name ("" for the brick's own) and the name of a value."""
Program: TypeAlias = Callable[[Lookup], Any]

_TOKEN = re.compile(
    r"""\s*(?:(?P<number>(?:[0-9]+\.?[0-9]*|\.[0-9]+)(?:[eE][+-]?[0-9]+)?)|(?P<text>"[^"]*"|'[^']*')"""
    r"""|(?P<name>[^\W\d]\w*)|(?P<sign>[<>=!]=|&&|\|\||\*\*|\S))"""
)
_SYNONYMS = {"&&": "and", "||": "or", "!": "not", "=": "=="}
_KEYWORDS = ("and", "or", "not", "true", "false")
COMPARISONS = {
    "==": operator.eq,
    "!=": operator.ne,
    "<": operator.lt,
    "<=": operator.le,
    ">": operator.gt,
    ">=": operator.ge,
}
_ARITHMETIC = {
    "+": operator.add,
    "-": operator.sub,
    "*": operator.mul,
    "/": operator.truediv,
    "%": operator.mod,
}
_FUNCTIONS: dict[str, tuple[Callable[..., Any], int, int]] = {
    "abs": (abs, 1, 1),
    "min": (min, 2, 16),
    "max": (max, 2, 16),
    "clamp": (lambda value, low, high: min(max(value, low), high), 3, 3),
    "round": (lambda value: math.floor(value + 0.5), 1, 1),
    "floor": (math.floor, 1, 1),
    "ceil": (math.ceil, 1, 1),
    "sqrt": (math.sqrt, 1, 1),
    "sin": (lambda degrees: direction(degrees)[1], 1, 1),
    "cos": (lambda degrees: direction(degrees)[0], 1, 1),
}
_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([^{}]*?)(?::(0?[0-9]{0,2},?(?:\.[0-9])?[df%]?))?\}|[{}]")


def checked_value(value: object) -> Value:
    """Return a value that a property may hold, or raise `ValueError`."""
    if isinstance(value, str):
        if len(value) > MAX_TEXT:
            raise ValueError(f"the text is longer than the limit of {MAX_TEXT:,} characters")
    elif not isinstance(value, (int, float)):
        raise ValueError(f"a property is a number, text, true or false, not {value!r}")
    elif not -MAX_NUMBER <= value <= MAX_NUMBER:
        raise ValueError(f"a number must be finite and within {MAX_NUMBER:g}")
    return value


def calculate(sign: str, left: Any, right: Any) -> Value:
    """Do one step of arithmetic. Text can only be added to text."""
    if isinstance(left, str) != isinstance(right, str) or (isinstance(left, str) and sign != "+"):
        raise TypeError(
            f"{left!r:.40} {sign} {right!r:.40} cannot be worked out: text can only be added to text"
        )
    return checked_value(_ARITHMETIC[sign](left, right))


@lru_cache(maxsize=1024)
def compile_expression(text: str) -> Program:
    """Parse an expression, or raise `ValueError` that says where it goes wrong."""
    if len(text) > MAX_LENGTH:
        raise ValueError(f"the expression is longer than the limit of {MAX_LENGTH} characters")
    return _Parser(text).whole()


@lru_cache(maxsize=1024)
def compile_template(text: str, markup: bool = False) -> Program:
    """Parse text with expressions in braces, such as "Time {left / 60:.1f}". No value becomes `markup`."""
    if len(text) > MAX_LENGTH:
        raise ValueError(f"the text is longer than the limit of {MAX_LENGTH} characters")
    pieces: list[str | tuple[Program, str]] = []
    plain = ""
    end = 0
    for match in _PLACEHOLDER.finditer(text):
        if match[0] in ("{", "}"):
            raise ValueError(f"{text!r} has a lone {match[0]!r}; write it twice to show it")
        plain += text[end : match.start()] + (match[0][0] if match[1] is None else "")
        if match[1] is not None:
            pieces += [plain, (compile_expression(match[1]), match[2] or "")]
            plain = ""
        end = match.end()
    pieces.append(plain + text[end:])
    join = join_with_values if markup else "".join
    return lambda get: join([p if isinstance(p, str) else _shown(p[0](get), p[1]) for p in pieces])


def names_in_expression(text: str) -> list[tuple[str, str]]:
    """Return what a valid expression reads, each as the arguments of a `Lookup`."""
    parser = _Parser(text)
    parser.whole()
    return parser.names


def names_in_template(text: str) -> list[tuple[str, str]]:
    """Return what the expressions in a valid text read."""
    inside = (match[1] for match in _PLACEHOLDER.finditer(text) if match[1] is not None)
    return [name for expression in inside for name in names_in_expression(expression)]


def _shown(value: Value, style: str) -> str:
    if isinstance(value, bool):
        return "true" if value else "false"
    if isinstance(value, float):
        if style.endswith("d") or (value.is_integer() and abs(value) < 1e15 and "." not in style):
            value = round(value)
        elif not style:
            style = ".10g"
    return format(value, style)


class _Parser:
    """Recursive descent. Chains such as a + b + c become loops, so only brackets and signs nest."""

    def __init__(self, text: str) -> None:
        self._text = text
        self._tokens: list[tuple[str, str, int]] = []
        for match in _TOKEN.finditer(text.rstrip()):
            kind = match.lastgroup or ""
            word = _SYNONYMS.get(match[kind], match[kind])
            if kind == "name" and word.lower() in _KEYWORDS:
                kind, word = "sign", word.lower()
            self._tokens.append((kind, word, match.start(match.lastgroup or 0)))
        self._tokens.append(("end", "", len(text)))
        self._at = 0
        self._depth = 0
        self.names: list[tuple[str, str]] = []

    def whole(self) -> Program:
        program = self._either()
        if self._tokens[self._at][0] != "end":
            raise self._expected("an operator or the end")
        return program

    def _mistake(self, cause: str, back: int = 0) -> ValueError:
        return ValueError(f"in {self._text!r:.80}, at column {self._tokens[self._at - back][2] + 1}: {cause}")

    def _expected(self, what: str) -> ValueError:
        word = self._tokens[self._at][1]
        return self._mistake(f"expected {what}, but found {repr(word) if word else 'the end'}")

    def _take(self, *signs: str) -> str:
        kind, word, _ = self._tokens[self._at]
        if kind != "sign" or word not in signs:
            return ""
        self._at += 1
        return word

    def _nested(self, rule: Callable[[], Program]) -> Program:
        self._depth += 1
        if self._depth > MAX_DEPTH:
            raise self._mistake(f"it is nested deeper than the limit of {MAX_DEPTH}")
        program = rule()
        self._depth -= 1
        return program

    def _chain(self, rule: Callable[[], Program], *signs: str) -> tuple[Program, list[tuple[str, Program]]]:
        first, rest = rule(), []
        while sign := self._take(*signs):
            rest.append((sign, rule()))
        return first, rest

    def _either(self) -> Program:
        first, rest = self._chain(self._both, "or")
        return (lambda get: bool(first(get)) or any(term(get) for _, term in rest)) if rest else first

    def _both(self) -> Program:
        first, rest = self._chain(self._negation, "and")
        return (lambda get: bool(first(get)) and all(term(get) for _, term in rest)) if rest else first

    def _negation(self) -> Program:
        if not self._take("not"):
            return self._comparison()
        inner = self._nested(self._negation)
        return lambda get: not inner(get)

    def _comparison(self) -> Program:
        first, rest = self._chain(self._sum, *COMPARISONS)

        def compare(get: Lookup) -> bool:
            left = first(get)
            for sign, term in rest:
                right = term(get)
                if not COMPARISONS[sign](left, right):
                    return False
                left = right
            return True

        return compare if rest else first

    def _sum(self) -> Program:
        return self._arithmetic(lambda: self._arithmetic(self._signed, "*", "/", "%"), "+", "-")

    def _arithmetic(self, rule: Callable[[], Program], *signs: str) -> Program:
        first, rest = self._chain(rule, *signs)

        def work_out(get: Lookup) -> Any:
            value = first(get)
            for sign, term in rest:
                value = calculate(sign, value, term(get))
            return value

        return work_out if rest else first

    def _signed(self) -> Program:
        sign = self._take("-", "+")
        if not sign:
            return self._atom()
        inner = self._nested(self._signed)
        return lambda get: calculate(sign, 0, inner(get))

    def _atom(self) -> Program:
        if self._take("("):
            inner = self._nested(self._either)
            if not self._take(")"):
                raise self._expected("')'")
            return inner
        if truth := self._take("true", "false"):
            return lambda get: truth == "true"
        kind, word, _ = self._tokens[self._at]
        if kind not in ("number", "text", "name"):
            raise self._expected("a value")
        self._at += 1
        if kind == "name":
            return self._call(word) if self._take("(") else self._name(word)
        value = checked_value(word[1:-1] if kind == "text" else int(word) if word.isdigit() else float(word))
        return lambda get: value

    def _name(self, word: str) -> Program:
        if not self._take("."):
            self.names.append(("", word))
            return lambda get: get("", word)
        kind, member, _ = self._tokens[self._at]
        if kind != "name":
            raise self._expected("the name of a property")
        self._at += 1
        self.names.append((word, member))
        return lambda get: get(word, member)

    def _call(self, name: str) -> Program:
        if name not in _FUNCTIONS:
            raise self._mistake(f"there is no function {name!r}.{suggest(name, _FUNCTIONS)}", 2)
        function, fewest, most = _FUNCTIONS[name]
        first, rest = self._chain(lambda: self._nested(self._either), ",")
        arguments = [first, *(argument for _, argument in rest)]
        if not fewest <= len(arguments) <= most:
            raise self._mistake(f"{name} takes {fewest if fewest == most else f'{fewest} to {most}'} values")
        if not self._take(")"):
            raise self._expected("')'")
        return lambda get: function(*[argument(get) for argument in arguments])
