"""Reading JSON files as people and their editors save them."""

import os
import re
from typing import Any

import pyjson5

from tickwright.core.errors import ConfigError
from tickwright.files.paths import BACKSLASH_CURE
from tickwright.files.textfile import MAX_BYTES, read_text

MAX_DEPTH = 64

_REFUSE: Any = object()
# An unclosed string or comment matches too, so that no text is searched twice.
_STRING = r""""(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?"""
_COMMENT = r"//[^\n]*+|/\*.*?(?:\*/|\Z)"
# A map's cells are passed over in long strides, between which other threads get their turn.
_NUMBERS = r",[\d\s,]{16,50000}+"
_STRING_OR_COMMENT = re.compile(rf"({_NUMBERS}|{_STRING})|{_COMMENT}|#[^\n]*+", re.DOTALL)
_TOKEN = re.compile(rf"{_NUMBERS}|({_STRING}|[A-Za-z_$][\w$]*+)(\s*+:\s*+)?|[{{}}]", re.DOTALL)
_SCALAR = re.compile(rf"{_STRING}|[\w.+-]++", re.DOTALL)
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)", re.DOTALL)
_CURLY_QUOTES = "\u201c\u201d\u201e\u2018\u2019\u00ab\u00bb"


class _Mistake(Exception):
    """A cause, and the place in the text that shows it."""

    def __init__(self, position: int, cause: str) -> None:
        self.position = position
        self.cause = cause


def is_comment_key(key: str) -> bool:
    """Tell whether a key is a note for people or editors, such as "$schema", "_comment" or "//"."""
    return key.startswith(("$", "//", "#")) or key.strip("_").lower() in ("comment", "comments", "")


def read_json(
    path: str | os.PathLike[str],
    *,
    empty: Any = _REFUSE,
    max_bytes: int = MAX_BYTES,
    max_depth: int = MAX_DEPTH,
    error: type[Exception] = ConfigError,
) -> Any:
    """Return the data in a JSON file that may have comments, trailing commas and the rest of JSON5.

    A file with nothing but comments and space gives `empty`, and is refused when that is not given.
    Raises `error` with the file, line, column and cause. A key given twice with different values is
    refused, since either could be meant, and so is a lone backslash, which would vanish from a path.
    """
    text = read_text(path, max_bytes=max_bytes, error=error)
    return parse_json(text, os.fspath(path), empty=empty, max_depth=max_depth, error=error)


def parse_json(
    text: str,
    source: str,
    *,
    empty: Any = _REFUSE,
    max_depth: int = MAX_DEPTH,
    error: type[Exception] = ConfigError,
    quotes: bool = True,
) -> Any:
    """Parse text as `read_json` does. `source` names it in errors.

    Without `quotes` an error shows none of the text, as befits a file outside the game folder.
    """
    try:
        if "/" in text or "#" in text:
            text = _STRING_OR_COMMENT.sub(_blank_comment, text)
        if not text or text.isspace():
            if empty is _REFUSE:
                raise error(f"{source}: the file is empty")
            return empty
        try:
            data = pyjson5.decode(text, maxdepth=max_depth)
        except pyjson5.Json5DecoderException as problem:
            raise _explain(problem, text, max_depth) from None
        _check_tokens(text)
    except _Mistake as mistake:
        column = mistake.position - text.rfind("\n", 0, mistake.position)
        line = _line_of(text, mistake.position)
        cause = mistake.cause if quotes else "this is not JSON. A file outside the game folder is not quoted"
        raise error(f"{source}, line {line}, column {column}: {cause}") from None
    return data


def _line_of(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def _blank_comment(match: re.Match[str]) -> str:
    """Turn a comment into as much space, so that positions stay true."""
    if match[1]:
        return match[1]
    if match[0].startswith("/*") and not match[0].endswith("*/", 2):
        raise _Mistake(match.start(), "this comment is never closed with */")
    return "\n".join(" " * len(line) for line in match[0].split("\n"))


def _check_escapes(string: str, position: int) -> None:
    for escape in _ESCAPE.finditer(string):
        if len(escape[1]) == 1 and escape[1] not in "\"'\\/bfnrt\n":
            cause = f"\\{escape[1]} is not an escape, but a lone backslash. {BACKSLASH_CURE}"
            raise _Mistake(position + escape.start(), cause)


def _check_tokens(text: str) -> None:
    """Refuse what a JSON5 parser loses silently: repeated keys and stray backslashes."""
    objects: list[dict[str, int]] = []
    for match in _TOKEN.finditer(text):
        word = match[1]
        if word is None:
            if match[0] == "{":
                objects.append({})
            elif match[0] == "}":
                objects.pop()
            continue
        if "\\" in word:
            _check_escapes(word, match.start())
        if match[2]:
            key = word[1:-1] if word[0] in "\"'" else word
            first = objects[-1].setdefault(key, match.end())
            if first != match.end() and not is_comment_key(key):
                old, new = _SCALAR.match(text, first), _SCALAR.match(text, match.end())
                if not (old and new and old[0] == new[0]):
                    cause = f"{key[:60]!r} is already given on line {_line_of(text, first)}. Keep only one"
                    raise _Mistake(match.start(), cause)


def _explain(problem: pyjson5.Json5DecoderException, text: str, max_depth: int) -> _Mistake:
    message = str(problem.message)
    near = re.search(r"near (\d+)", message)
    position = min(max(int(near[1]) - 1, 0), len(text) - 1) if near else 0
    for match in _STRING_OR_COMMENT.finditer(text, text.rfind("\n", 0, position) + 1):
        if match.start() > position:
            break
        _check_escapes(match[0], match.start())
    found = text[position:].split("\n", 1)[0].strip()[:20]
    if isinstance(problem, pyjson5.Json5NestingTooDeep):
        cause = f"lists and objects are nested deeper than the limit of {max_depth}"
    elif isinstance(problem, pyjson5.Json5ExtraData):
        position = len(text) - len(text[position + 1 :].lstrip())
        cause = "there is more text after the end of the data. Look for a missing { or one } too many"
    elif "NumericLiteral" in message:
        key = re.search(r"(\w+)[\"']?\s*:\s*$", text[max(position - 100, 0) : position])
        cause = f"{key[1] + ': ' if key else ''}{found.rstrip(',]} ')!r} is not a number, or is too large"
    elif unclosed := re.match(r"Unclosed b'(\w+)'", message):
        closer = {"array": "]", "object": "}"}.get(unclosed[1], "a quote on the same line")
        cause = f"this {unclosed[1].replace('array', 'list')} is never closed with {closer}"
    elif text[position] in _CURLY_QUOTES:
        cause = f'{text[position]} is a typographic quote. Use the straight one, "'
    elif found.lower().startswith(("true", "false", "none", "null")) and "JSON5Value" in message:
        cause = f"found {found!r}. Write true, false or null, in lower case"
    elif message.startswith("Stray"):
        cause = "there is one comma too many"
    elif message.startswith("Expected b'comma'"):
        cause = f"expected a comma or a closing bracket before {found!r}"
    elif message.startswith("Expected b'colon'"):
        cause = f"expected a colon after the key, before {found!r}"
    else:
        cause = f"this is not JSON: did not expect {found!r}. Text needs quotes around it"
    return _Mistake(position, cause)
