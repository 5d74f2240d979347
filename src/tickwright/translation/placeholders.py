"""Filling {name} and {time:.1f} in a text. A translator writes these, so they can reach only their value."""

from __future__ import annotations

import re
from collections.abc import Mapping

from tickwright.text.markup import join_with_values

_BRACES = re.compile(r"\{\{|\}\}|\{[^{}]*\}")
_PLACEHOLDER = re.compile(r"\{\{|\}\}|\{([^\W\d]\w*)(?::([^{}\d]{0,4}(?:\d{1,3}[^{}\d]{0,2}){0,2}))?\}")


def placeholders(text: str) -> set[str]:
    """Return the names that a text asks for. Whatever else stands in braces counts as one, a typo too."""
    found = (_PLACEHOLDER.fullmatch(braces) or (braces, braces[1:-1]) for braces in _BRACES.findall(text))
    return {match[1] for match in found if match[1] is not None}


def has_words(text: str) -> bool:
    """Tell whether a text has anything to translate, unlike "{score} / 10"."""
    return any(map(str.isalpha, _BRACES.sub("", text)))


def fill(text: str, values: Mapping[str, object]) -> str:
    """Put values in. A name with no value stays as written. Raise ValueError for a format that is wrong."""
    parts, done = [""], 0
    for match in _PLACEHOLDER.finditer(text):
        parts[-1] += text[done : match.start()]
        done = match.end()
        if match[1] in values:
            try:
                parts += [format(values[match[1]], match[2] or ""), ""]
            except (ValueError, OverflowError) as error:
                raise ValueError(f"{match[0]} cannot show {values[match[1]]!r:.40}: {error}") from None
        else:
            parts[-1] += match[0] if match[1] else match[0][0]
    parts[-1] += text[done:]
    return join_with_values(parts)
