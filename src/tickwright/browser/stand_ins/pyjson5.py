"""What the engine uses of pyjson5, which has no WebAssembly wheel. Comments are gone before it is called."""

import json
import re
from typing import Any

_TOKEN = re.compile(
    r"""(?P<text>"(?:[^"\\\n]|\\.)*"|'(?:[^'\\\n]|\\.)*')|(?P<word>[^\s,:\[\]{}"']+)(?P<colon>\s*:)?"""
    r"""|(?<![\[{,]),(?=\s*[\]}])|(?P<space>[^\S\n]+)""",
    re.DOTALL,
)
_IN_TEXT = re.compile(r'\\.|"', re.DOTALL)
_ESCAPES = {"\\'": "'", '"': '\\"', "\\\n": ""}
_NUMBER = re.compile(r"[+-]?(0[xX][\da-fA-F]+|(\d+\.?\d*|\.\d+)([eE][+-]?\d+)?|Infinity|NaN)")


class Json5DecoderException(ValueError):
    def __init__(self, message: str) -> None:
        super().__init__(message)
        self.message = message


class Json5NestingTooDeep(Json5DecoderException):
    pass


class Json5ExtraData(Json5DecoderException):
    pass


def decode(text: str, maxdepth: int = -1) -> Any:
    try:
        try:
            data = json.loads(text, strict=False)
        except ValueError:
            data = json.loads(_TOKEN.sub(_as_json, text), strict=False)
    except json.JSONDecodeError as error:
        raise Json5DecoderException(f"{error.msg} near {error.pos + 1}") from None
    except RecursionError:
        raise Json5NestingTooDeep("near 1") from None
    if 0 <= maxdepth < text.count("[") + text.count("{") and _depth(data) > maxdepth:
        raise Json5NestingTooDeep("near 1")
    return data


def _as_json(token: re.Match[str]) -> str:
    if token["text"]:
        return '"' + _IN_TEXT.sub(lambda found: _ESCAPES.get(found[0], found[0]), token["text"][1:-1]) + '"'
    word = token["word"]
    if token["colon"]:
        return f'"{word}":'
    if word and _NUMBER.fullmatch(word):
        is_whole = "x" in word.lower() or word.lstrip("+-").isdigit()
        return json.dumps(int(word, 16 if "x" in word.lower() else 10) if is_whole else float(word))
    return word or " " * len(token[0])


def _depth(data: Any) -> int:
    depth, level = 0, [data]
    while level := [each for each in level if isinstance(each, list | dict)]:
        depth += 1
        level = [item for each in level for item in (each.values() if isinstance(each, dict) else each)]
    return depth
