"""Joining a game's shader to the engine's code around it, and reading the compiler's complaints about it."""

from __future__ import annotations

import re

from tickwright.assets.wgsl import GIVEN, SIGNATURE, WIDTHS, ShaderMistake, Wgsl, undefined
from tickwright.core.color import Color

PREFIX = "tw_"
"""Begins every name of the engine's, so that none can clash with the game's."""

_HEAD = "diagnostic(off, derivative_uniformity);\n"
_SWIZZLE = re.compile(r"[xyzw]{1,4}|[rgba]{1,4}")
_TYPES = {"Color": "vec4f"}
_SOURCE_LINE = re.compile(r"\s*(\d+) │")
_SCALAR = r"Scalar \{ kind: (Float|Sint|Uint|Bool), width: \d \}"
_SCALARS = {"Float": "f32", "Sint": "i32", "Uint": "u32", "Bool": "bool"}


def link(wgsl: Wgsl, uniforms: tuple[tuple[str, str], ...], around: str) -> str:
    """Return a whole module, in which the game's text keeps its lines but for one line in front.

    Each uniform becomes a private variable, which `tw_load` fills from the frame's values. It gets a prefix,
    so it may have a name that WGSL reserves, such as `target`. So does what the shader defines, or its own
    `mix` or `floor` would be the one that the engine's code calls.
    """
    own = {name: _variable(name) for name in (*wgsl.declared, *dict(uniforms))}
    others = {name: PREFIX + name for name in GIVEN}
    others |= {name: _variable(name) for name in wgsl.defined - {"effect", "effect_margin"}}
    parts, start, function = [_HEAD], 0, ""
    for token in wgsl.tokens:
        function = token.text if token.before == "fn" else function
        name = (token.after != "(" and own.get(token.text)) or others.get(token.text)
        if token.text == "discard" and function == "effect":
            name = "discard; return vec4f()"  # only browsers ask for a value after it
        if name and token.before != "@":
            parts += wgsl.code[start : token.start], name
            start = token.start + len(token.text)
    lines = ["".join(parts) + wgsl.code[start:], around]

    loads: list[str] = []
    images = 0
    for name, kind in uniforms:
        if kind == "Image":
            lines.append(f"@group(3) @binding({2 + images}) var {own[name]}: texture_2d<f32>;")
            images += 1
        else:
            if name in wgsl.declared and wgsl.declared[name].type != "Image":
                kind = wgsl.declared[name].type  # an earlier version of a shader may want another
            kind, lanes = _TYPES.get(kind, kind), "xyzw"[: WIDTHS[kind]]
            lines.append(f"var<private> {own[name]}: {kind};")
            loads.append(f"{own[name]} = {kind}(tw_values[tw_first + {len(loads) + 1}u].{lanes});")
    for name, (kind, default) in wgsl.declared.items():
        if default is not None and name not in dict(uniforms):
            numbers = default if isinstance(default, tuple) else (float(default),)
            listed = ", ".join(str(each / 255 if isinstance(default, Color) else each) for each in numbers)
            lines.append(f"var<private> {own[name]}: {_TYPES.get(kind, kind)};")
            loads.append(f"{own[name]} = {_TYPES.get(kind, kind)}({listed});")
    lines.append(f"fn tw_load(tw_first: u32) {{ tw_time = tw_values[tw_first].x; {' '.join(loads)} }}")
    margin = "effect_margin()" if "effect_margin" in wgsl.defined else "0.0"
    lines.append(f"fn tw_margin() -> f32 {{ return {margin}; }}")
    return "\n".join(lines)


def _variable(name: str) -> str:
    return name if _SWIZZLE.fullmatch(name) else f"{PREFIX}u_{name}"


def mistake_in(message: str, wgsl: Wgsl) -> ShaderMistake:
    """Return what wgpu's report about a linked module means for the game's own file."""
    line = shown = 0
    for text in message.splitlines():
        if numbered := _SOURCE_LINE.match(text):
            shown = int(numbered[1])
            line = line or shown
        elif re.match(r"\s*│[ │]*\^", text):  # the last of the marks is the one nearest to the cause
            line = shown
    if "`return` expression Some" in message:  # a bare name is marked where it is defined
        later = enumerate(f"{_HEAD}{wgsl.code}".split("\n")[max(line - 1, 0) :], line)
        line = next((number for number, text in later if re.search(r"\breturn\b", text)), line)
    notes = re.findall(r"^\s*= (?!note)(.+)", message, re.MULTILINE)
    parsing = re.search(r"parsing error: (.+)", message)
    cause = parsing[1] if parsing else notes[-1] if notes else message.strip().splitlines()[-1].strip()
    return located(line, _plainly(cause), wgsl)


def located(line: int, cause: str, wgsl: Wgsl) -> ShaderMistake:
    """Return the mistake at a line of a linked module."""
    cause = re.sub(rf"\b{PREFIX}(u_)?", "", cause).rstrip(".")
    line -= _HEAD.count("\n")
    if not 0 < line <= wgsl.code.count("\n") + 1:
        advice = f"It must define {SIGNATURE}, and can have no bindings of its own"
        return ShaderMistake(wgsl.effect_line, f"{cause}. {advice}")
    unknown = re.match(r"(?:no definition in scope for identifier:|unresolved value) [`'](\w+)", cause)
    return ShaderMistake(line, undefined(unknown[1]) if unknown and unknown[1] in wgsl.undefined() else cause)


def _plainly(cause: str) -> str:
    """Put the validator's inner names for things as a shader's author knows them."""
    if "does not match the declared return type" in cause:
        return "a function must return a value of the type that it declares"
    if "invalid left-hand side of assignment" in cause:
        return "only a 'var' can be assigned to, whole or one component at a time, as in 'c.r = 1.0'"
    sizes = {"Bi": 2, "Tri": 3, "Quad": 4}
    vector = rf"Vector \{{ size: (Bi|Tri|Quad), scalar: {_SCALAR} \}}"
    cause = re.sub(vector, lambda found: f"vec{sizes[found[1]]}<{_SCALARS[found[2]]}>", cause)
    cause = re.sub(rf"Scalar\({_SCALAR}\)", lambda found: _SCALARS[found[1]], cause)
    return re.sub(r"\[\d+\] \(of type ([\w<>]+)\)", r"\1", cause)
