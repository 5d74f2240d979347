"""Reading JSON files as people and their editors save them."""

import json
import os
import re
from collections.abc import Callable
from typing import Any

import pyjson5

from tickwright.core.errors import ConfigError
from tickwright.files.mistakes import Mistake
from tickwright.files.paths import BACKSLASH_CURE
from tickwright.files.spelling import is_comment_key
from tickwright.files.textfile import MAX_BYTES, read_text

MAX_DEPTH = 64

_REFUSE: Any = object()
# An unclosed string or comment matches too, so that no text is searched twice.
_STRING = r""""(?:[^"\\\n]++|\\.)*+"?|'(?:[^'\\\n]++|\\.)*+'?"""
_ATOM = rf"""{_STRING}|[^\s,:\[\]{{}}"']++"""
# A map's cells, and all that lies between comments, are passed over in long strides.
# Between those, other threads get their turn.
_NUMBERS = r",[\d\s,.-]{64,50000}+"
_STRIDE = rf"""(?:[^"'/#]{{1,256}}+|{_STRING}){{1,256}}+"""
_COMMENT = re.compile(rf"({_STRIDE})|(?://|#)([^\n]*+)|/\*(.*?)(?:\*/|\Z)", re.DOTALL)
_GAP = r"""\s*+(?:,\s*+(?=["'{]))?"""  # taking it with the token is quicker than searching through it
TOKEN = re.compile(
    rf"(?:(?P<first>{_ATOM})(?:\s*+:\s*+(?P<value>{_ATOM}|[\[{{]))?|(?P<open>[\[{{])|(?P<close>[\]}}])){_GAP}"
    rf"|{_NUMBERS}",
    re.DOTALL,
)
"""In text without comments: a key with the beginning of its value, a value in a list, or a bracket."""
_DIGITS = re.compile(r"[\d,\s]{0,65536}")
_STAND_IN = "\0numbers "
_ESCAPE = re.compile(r"\\(u[0-9a-fA-F]{4}|.)", re.DOTALL)
_CURLY_QUOTES = "\u201c\u201d\u201e\u2018\u2019\u00ab\u00bb"


class _BadSyntax(Exception):
    """A cause, and the place in the text that shows it."""

    def __init__(self, position: int, cause: str) -> None:
        self.position = position
        self.cause = cause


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
        text = without_comments(text, strict=True)
        if not text or text.isspace():
            if empty is _REFUSE:
                raise error(f"{source}: the file is empty")
            return empty
        try:
            data = pyjson5.decode(text, maxdepth=max_depth)
        except pyjson5.Json5DecoderException as problem:
            raise _explain(problem, text, max_depth) from None
        _check_tokens(text)
    except _BadSyntax as bad:
        column = bad.position - text.rfind("\n", 0, bad.position)
        line = _line_of(text, bad.position)
        cause = bad.cause if quotes else "this is not JSON. A file outside the game folder is not quoted"
        raise Mistake(source, "", f": {cause}", (), line, column).error(error) from None
    return data


def parse_large_json(text: str, key: str, keep: Callable[[dict[str, Any], int, int], object]) -> Any:
    """Parse strict JSON without holding the GIL for long, or raise `ValueError`; `parse_json` says why.

    A list of whole numbers under `key` is not decoded. `keep` is given the object that has it and where its
    numbers begin and end in the text, and returns what stands for it. Other threads run after each object.
    """
    spans: list[tuple[int, int]] = []
    pieces, kept = [], 0
    for match in re.finditer(rf'"{key}"\s*:\s*\[(?=\s*\d)', text):
        end = start = match.end()
        while (digits := _DIGITS.match(text, end)) and digits.end() > end:
            end = digits.end()
        if text.startswith("]", end):
            pieces += [text[kept : start - 1], json.dumps(f"{_STAND_IN}{len(spans)}")]
            spans.append((start, end))
            kept = end + 1

    def make_object(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        values = dict(pairs)
        if len(values) < len(pairs):
            raise ValueError("a key is repeated")
        if isinstance(held := values.get(key), str) and held.startswith(_STAND_IN):
            values[key] = keep(values, *spans[int(held.removeprefix(_STAND_IN))])
        return values

    try:
        return json.loads("".join([*pieces, text[kept:]]), object_pairs_hook=make_object)
    except (IndexError, RecursionError):
        raise ValueError("this is not plain JSON") from None


def without_comments(text: str, *, strict: bool = False) -> str:
    """Turn each comment into as much space, so that positions stay true."""

    def blank(match: re.Match[str]) -> str:
        if strict and match[3] is not None and not match[0].endswith("*/", 2):
            raise _BadSyntax(match.start(), "this comment is never closed with */")
        return match[1] or "\n".join(" " * len(line) for line in match[0].split("\n"))

    return _COMMENT.sub(blank, text) if "/" in text or "#" in text else text


def keep_comments(data: Any, text: str) -> None:
    """Add what a file's comments say to its list "_comments", so that writing the data loses no words."""
    found = _COMMENT.findall(text) if "/" in text or "#" in text else []
    comments = [said for _, line, block in found if (said := (line or block).strip(" \t\n"))]
    if comments and isinstance(data, dict):
        earlier = data.get("_comments", [])
        data["_comments"] = [*(earlier if isinstance(earlier, list) else [earlier]), *comments]


def _line_of(text: str, position: int) -> int:
    return text.count("\n", 0, position) + 1


def _check_escapes(string: str, position: int) -> None:
    for escape in _ESCAPE.finditer(string):
        if len(escape[1]) == 1 and escape[1] not in "\"'\\/bfnrt\n":
            cause = f"\\{escape[1]} is not an escape, but a lone backslash. {BACKSLASH_CURE}"
            raise _BadSyntax(position + escape.start(), cause)


def _check_tokens(text: str) -> None:
    """Refuse what a JSON5 parser loses silently: repeated keys and stray backslashes."""
    containers: list[dict[str, re.Match[str]]] = []
    has_escapes = "\\" in text
    for token in TOKEN.finditer(text):
        first, value, opener, closer = token.groups()
        if has_escapes and first:
            _check_escapes(token[0], token.start())
        if value:
            key = first[1:-1] if first[0] in "\"'" else first
            earlier = containers[-1].setdefault(key, token)
            if (
                earlier is not token
                and (earlier["value"] != value or value in "[{")
                and not is_comment_key(key)
            ):
                line = _line_of(text, earlier.start("value"))
                raise _BadSyntax(
                    token.start(), f"{key[:60]!r} is already given on line {line}. Keep only one"
                )
        if opener or value in ("{", "["):
            containers.append({})
        elif closer:
            containers.pop()


def _explain(problem: pyjson5.Json5DecoderException, text: str, max_depth: int) -> _BadSyntax:
    message = str(problem.message)
    near = re.search(r"near (\d+)", message)
    position = min(max(int(near[1]) - 1, 0), len(text) - 1) if near else 0
    for match in re.compile(_STRING, re.DOTALL).finditer(text, text.rfind("\n", 0, position) + 1):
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
    return _BadSyntax(position, cause)
