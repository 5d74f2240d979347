"""WGSL wants parentheses between some operators. Browsers insist on them, and wgpu does not."""

import re

_TEMPLATE = re.compile(r"\b(vec[234]|mat\dx\d|array|ptr|var|bitcast|atomic|texture_\w+)\s*<[^<>;()[\]]*>")
_MOST_NESTED = 8
_TOKEN = re.compile(r"\.?\d(?:[eEpP][-+]|[\w.])*|\w+|(?:<<|>>|[-+*/%&|^<>=!])=|&&|\|\||<<|>>|->|\S")
_KEYWORDS = frozenset({"return", "if", "while", "switch", "case", "const_assert"})
_LOGIC, _BITS, _SHIFTS = {"&&", "||"}, {"&", "|", "^"}, {"<<", ">>"}
_COMPARISONS = {"<", ">", "<=", ">=", "==", "!="}
_OPERATORS = {*_LOGIC, *_BITS, *_SHIFTS, *_COMPARISONS, *"+-*/%"}


def find_mixed_operators(code: str) -> tuple[int, str] | None:
    """Return the offset of the first operator that needs parentheses, and why. The brackets must match."""
    for _ in range(_MOST_NESTED):
        code = _TEMPLATE.sub(lambda found: "T".ljust(len(found[0])), code)
    chains: list[list[str]] = [[]]  # the operators of each open bracket's expression, none twice
    follows_value = False
    for token in _TOKEN.finditer(code):
        text = token[0]
        if text in _OPERATORS and follows_value:
            if other := _clash(chains[-1], text):
                return token.start(), f"{other!r} and {text!r} need parentheses, which say what comes first"
            chains[-1] = [*(each for each in chains[-1] if each != text), text]
        elif text in "([":
            chains.append([])
        elif text in ")]":
            chains.pop()
        elif text in ";,:{}" or text.endswith("="):
            chains[-1] = []
        follows_value = (text[-1].isalnum() or text[-1] in "_.)]") and text not in _KEYWORDS
    return None


def _clash(earlier: list[str], operator: str) -> str:
    """Return an earlier operator of an expression that this one may not follow, or ""."""
    is_past_comparison = is_past_logic = False
    for other in reversed(earlier):
        pair = {other, operator}
        is_past_logic |= bool(pair & _LOGIC)
        is_past_comparison |= bool(pair & _COMPARISONS)
        if len(pair) == 2 and (pair & _BITS or pair == _LOGIC):
            return other
        if not is_past_logic and (pair <= _COMPARISONS or (pair & _SHIFTS and not is_past_comparison)):
            return other
    return ""
