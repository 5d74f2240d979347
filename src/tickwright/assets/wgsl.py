"""What can be learned from a material's WGSL without compiling it: its uniforms, and plain mistakes."""

from __future__ import annotations

import re
from collections.abc import Collection, Iterator
from typing import NamedTuple, TypeAlias

from tickwright.assets.wgsl_operators import find_mixed_operators
from tickwright.core.color import Color
from tickwright.core.errors import suggest

SIGNATURE = "fn effect(color: vec4f, uv: vec2f) -> vec4f"
GIVEN = ("time", "picture", "picture_size", "sample", "sample_nearest", "Color", "Image")
"""The names that the engine defines for a shader, unless it defines them itself."""
WIDTHS = {"f32": 1, "i32": 1, "u32": 1, "bool": 1, "vec2f": 2, "vec3f": 3, "vec4f": 4, "Color": 4, "Image": 0}
"""The types that a uniform may have, with how many numbers each holds."""

Default: TypeAlias = float | bool | Color | tuple[float, ...] | None

_LONG_NAMES = {f"vec{n}<f32>": f"vec{n}f" for n in (2, 3, 4)} | {"texture_2d<f32>": "Image"}
_TOKEN = re.compile(r"[^\W\d]\w*|\.?\d[\w.]*|->|\S")
_COMMENT_MARK = re.compile(r"//|/\*|\*/|\n")
_DECLARATION = re.compile(
    r"(?:@\s*(?:group|binding)\s*\(\s*\w+\s*\)\s*){0,2}"
    r"\bvar\b\s*(?:<\s*uniform\s*>|(?=\w+\s*:\s*(?:texture_2d|Image)\b))"
    r"\s*(?P<name>\w+)\s*(?::(?P<type>[^=;\n]*))?(?:=(?P<value>[^;]*))?(?P<end>;?)"
)
_EFFECT = re.compile(r"\bfn\s+effect\s*\(([^)]*)")
_DEFINING = frozenset({"fn", "const", "var", "let", "alias", "struct", "override"})
_WORDS = _DEFINING | frozenset(
    "break case const_assert continue continuing default discard else false for if loop return switch true "
    "while function private uniform array ptr sampler bitcast f16 _".split()
)
_TYPE = re.compile(r"(vec[234]|mat[234]x[234])[fiuh]?|[fiu]32|bool|texture_\w+")
_CLOSERS = {"(": ")", "[": "]", "{": "}"}


class ShaderMistake(Exception):
    """Why a shader cannot be used, and the line that is at fault."""

    def __init__(self, line: int, cause: str) -> None:
        super().__init__(line, cause)
        self.line, self.cause = line, cause


class Token(NamedTuple):
    text: str
    start: int
    before: str
    after: str


class Declared(NamedTuple):
    """A `var<uniform>`. An image has no default."""

    type: str
    default: Default


class Wgsl:
    """A shader's text, read. Raises `ShaderMistake`."""

    def __init__(self, source: str) -> None:
        self.source = source
        self.declared: dict[str, Declared] = {}
        # Text from a web page or an input method has spaces that WGSL does not know.
        self.code = _without_comments(re.sub(r"[^\S\n]", " ", re.sub(r"\r\n?", "\n", source)))
        """The text with its comments and its uniforms' declarations blanked out."""
        self.code = _DECLARATION.sub(self._declare, self.code)
        words = [("", 0), *((each[0], each.start()) for each in _TOKEN.finditer(self.code)), ("", 0)]
        self.tokens = [Token(*words[n], words[n - 1][0], words[n + 1][0]) for n in range(1, len(words) - 1)]
        self.defined = self._check_structure()
        """The names that it defines at the top level."""
        if mixed := find_mixed_operators(self.code):
            raise ShaderMistake(self.line_at(mixed[0]), mixed[1])
        if (effect := _EFFECT.search(self.code)) is None:
            raise ShaderMistake(1, f"it must define {SIGNATURE}")
        self.effect_line = self.line_at(effect.start())
        self._parameters = re.findall(r"(\w+)\s*:", effect[1])
        self.values = {token.text for token in self._values()}
        """The names that it uses as values."""

    def line_at(self, offset: int) -> int:
        return self.code.count("\n", 0, offset) + 1

    def uses(self, name: str) -> bool:
        """Tell whether a keyword of a material has an effect on this shader."""
        is_own = name in self._parameters or name in self.defined
        return not is_own and (name in self.declared or name in self.values)

    def why_unused(self, name: str) -> str:
        """Return why a keyword has no effect."""
        if name in self._parameters:
            return f"{name!r} is a parameter of its effect, so a uniform needs another name."
        if name in self.defined:
            return f"it defines {name!r} itself. Declare it as in 'var<uniform> {name}: f32 = 1.0;'."
        return f"it has no uniform {name!r}.{suggest(name, [*self.declared, *self.undefined()])}"

    def undefined(self, given: Collection[str] = ()) -> dict[str, int]:
        """Return the values that it uses and nothing defines, each with its first line."""
        known = {each.text for each in self.tokens if each.before in _DEFINING or each.after == ":"}
        known |= {name for name, each in self.declared.items() if each.default is not None}
        known |= {*_WORDS, *GIVEN, *self.defined, *given}
        found: dict[str, int] = {}
        for token in self._values():
            if token.text not in known and not _TYPE.fullmatch(token.text) and token.text not in found:
                found[token.text] = self.line_at(token.start)
        return found

    def _values(self) -> Iterator[Token]:
        is_directive = False
        for token in self.tokens:
            is_directive = token.text in ("enable", "requires", "diagnostic") or (
                is_directive and token.text not in (";", ")")
            )
            is_name = token.text.isidentifier() and token.before not in (".", "@") and token.after != "("
            if is_name and not is_directive:
                yield token

    def _declare(self, match: re.Match[str]) -> str:
        name, line = match["name"], self.line_at(match.start("name"))
        kind = "".join((match["type"] or "").split())
        kind = _LONG_NAMES.get(kind, kind)
        if kind not in WIDTHS:
            raise ShaderMistake(line, f"the uniform {name!r} needs one of the types {', '.join(WIDTHS)}")
        if not match["end"]:
            raise ShaderMistake(line, "a ';' is missing")
        if name in self.declared:
            raise ShaderMistake(line, f"the uniform {name!r} is declared twice")
        try:
            if name != "time" or match["value"]:
                self.declared[name] = Declared(kind, _default(kind, match["value"] or ""))
        except ValueError:
            cause = f"the default of {name!r} must be plain numbers, as in 0.5 or vec2f(1, 0), and end in ';'"
            raise ShaderMistake(line, cause) from None
        return _blank(match[0])

    def _check_structure(self) -> set[str]:
        """Check brackets and semicolons, and return the names at the top level."""
        opened: list[Token] = []
        defined: set[str] = set()
        keyword, previous = "", None
        for token in self.tokens:
            text = token.text
            follows_template = token.before == ">" and token.after in (":", "=")  # as in var<private> name
            if not opened and text in _DEFINING:
                keyword = text
            elif not opened and text.isidentifier() and (token.before in _DEFINING or follows_template):
                defined.add(text)
            is_in_block = keyword == "fn" and bool(opened) and opened[-1].text == "{"
            ends_statement = is_in_block and text in ("let", "var", "const", "return", "}")
            if previous and ends_statement and previous.text not in (";", "{", "}"):
                raise ShaderMistake(self.line_at(previous.start), "a ';' is missing")
            if text in _CLOSERS:
                opened.append(token)
            elif text in _CLOSERS.values():
                if not opened:
                    raise ShaderMistake(self.line_at(token.start), f"this {text!r} closes nothing")
                if _CLOSERS[opened[-1].text] != text:
                    if text == "}":
                        break
                    raise ShaderMistake(self.line_at(token.start), f"this {text!r} closes nothing")
                opened.pop()
            previous = token
        if opened:
            raise ShaderMistake(self.line_at(opened[-1].start), f"this {opened[-1].text!r} is never closed")
        return defined


def undefined(name: str) -> str:
    """Return what to say of a value that nothing defines."""
    return f"{name!r} is not defined. If it is a uniform, give the material a value for it"


def _default(kind: str, written: str) -> Default:
    """Read a declaration's value. Without one it is zero, as in WGSL."""
    written = "".join(written.split())
    if kind == "Image":
        if written:
            raise ValueError
        return None
    if kind == "bool":
        return bool(("false", "true").index(written or "false"))
    inside = re.fullmatch(r"[\w<>]+\((.*?),?\)", written)
    parts = ((inside[1] if inside else written) or "0").split(",")
    numbers = [float(part.rstrip("fiu")) for part in parts] * (WIDTHS[kind] if len(parts) == 1 else 1)
    if len(numbers) != WIDTHS[kind] or not all(abs(number) <= 1e9 for number in numbers):
        raise ValueError
    if kind == "Color":
        return Color(*(round(min(max(number, 0), 1) * 255) for number in numbers))
    return numbers[0] if len(numbers) == 1 else tuple(numbers)


def _blank(text: str) -> str:
    return re.sub(r"[^\n]", " ", text)


def _without_comments(source: str) -> str:
    """Blank out comments, so that lines stay where they are. Block comments nest."""
    parts: list[str] = []
    start = depth = 0
    is_in_line = False
    for mark in _COMMENT_MARK.finditer(source + "\n"):
        was_in_comment = is_in_line or depth > 0
        if is_in_line:
            is_in_line = mark[0] != "\n"
        elif mark[0] == "/*" or (depth and mark[0] == "*/"):
            depth += 1 if mark[0] == "/*" else -1
        elif not depth:
            is_in_line = mark[0] == "//"
        if was_in_comment != (is_in_line or depth > 0):
            end = mark.end() if was_in_comment else mark.start()
            parts.append(_blank(source[start:end]) if was_in_comment else source[start:end])
            start = end
    if depth:
        raise ShaderMistake(source.count("\n", 0, start) + 1, "this comment is never closed")
    return "".join(parts) + source[start:]
