"""Writes docs/reference.md from the source: `python tools/reference.py`.

With `--pin` it also adds new public names to tests/public_api.txt. It never takes a line out of that file.
"""

import importlib
import re
import sys
from collections.abc import Iterator
from functools import cache
from pathlib import Path
from typing import Any

import griffe

ROOT = Path(__file__).resolve().parent.parent
REFERENCE = ROOT / "docs" / "reference.md"
PINNED = ROOT / "tests" / "public_api.txt"
MODULES = (
    "tickwright",
    "tickwright.easing",
    "tickwright.effects",
    "tickwright.math",
    "tickwright.gui",
    "tickwright.ui",
    "tickwright.logic",
    "tickwright.logic.sensors",
    "tickwright.logic.controllers",
    "tickwright.logic.actuators",
    "tickwright.extend",
    "tickwright.testing",
)
_OPERATORS = {f"__{name}__" for name in ("await", "contains", "enter", "getitem", "iter", "len", "setitem")}
_WITH_HOOKS = ("Subsystem", "Sensor", "Controller", "Actuator")
"""Their members are for subclasses to override, and are not listed again for the engine's own subclasses."""
_ONLY = {
    "tickwright.logic.wiring.Probe": ("memory", "other", "events"),
    "tickwright.state.declaration.State": (),
    "tickwright.state.declaration.Attributes": (),
    "tickwright.logic.wiring.Wiring": ("entity", "other", "scene", "random", "targets"),
}
"""The public members of classes whose others are shared only within the engine."""
_QT_OVERRIDE = re.compile(r"[a-z]+[A-Z]")
_HEAD = """# Reference

Every public name, generated from the source by `tools/reference.py`. What is listed here keeps working in
later releases. Other modules, and names that begin with an underscore, are private.
`tw` is `tickwright`.
"""


@cache
def _package() -> Any:
    return griffe.load("tickwright", search_paths=[ROOT / "src"], resolve_aliases=False)


@cache
def exports(module_name: str) -> list[tuple[str, Any]]:
    """Return what a public module exports, but for other modules."""
    found = _package() if module_name == "tickwright" else _package()[module_name.partition(".")[2]]
    names = importlib.import_module(found.canonical_path).__all__
    # Names that are bound by unpacking have no entry.
    named = [(name, found.members.get(name) or griffe.Attribute(name)) for name in names]
    return [
        (name, each.final_target if each.is_alias else each) for name, each in named if not each.is_module
    ]


def members(cls: Any) -> dict[str, Any]:
    """Return a class's public members, with those that it inherits from private classes."""
    public = {found.path for module in MODULES for _, found in exports(module) if found.is_class}
    shown: dict[str, Any] = {}
    shown_elsewhere = {up.path for base in cls.mro() if base.path in public for up in (base, *base.mro())}
    for owner in (owner for owner in (cls, *cls.mro()) if owner.path not in shown_elsewhere):
        for name, member in owner.members.items():
            if name in _OPERATORS or not (name.startswith("_") or _QT_OVERRIDE.match(name)):
                shown.setdefault(name, member)
    hooks = {name for base in cls.mro() if base.name in _WITH_HOOKS for name in members(base)} - {"scene"}
    for base in cls.mro():
        if base.name == "Subsystem":
            shown.setdefault("scene", base.members["scene"])
    hooks.add("declared_state")  # any class may have one; `State` describes it
    return {name: shown[name] for name in _ONLY.get(cls.path, shown) if name not in hooks}


def signature(function: Any, *, typed: bool) -> str:
    parts, kinds, is_keyword_only = [], griffe.ParameterKind, False
    for parameter in function.parameters:
        if parameter.name in ("self", "cls"):
            continue
        stars = {kinds.var_positional: "*", kinds.var_keyword: "**"}.get(parameter.kind, "")
        if parameter.kind is kinds.keyword_only and not is_keyword_only:
            parts.append("*")
        is_keyword_only = is_keyword_only or stars == "*" or parameter.kind is kinds.keyword_only
        text = (
            stars + parameter.name + (f": {parameter.annotation}" if typed and parameter.annotation else "")
        )
        default = (
            "" if stars or parameter.default is None else re.sub(r"^_\w+$", "...", str(parameter.default))
        )
        parts.append(text + ((" = " if typed else "=") + default if default else ""))
    returns = f" -> {function.returns}" if typed and function.returns and function.name != "__init__" else ""
    return f"({', '.join(parts)}){returns}"


def call_of(found: Any, *, typed: bool) -> str:
    """Return the arguments of a function, or of a class that games make themselves."""
    if found.is_function:
        return signature(found, typed=typed)
    if found.is_class and not _is_made_by_engine(found):
        initialiser = found.all_members.get("__init__")
        if initialiser is not None and not initialiser.canonical_path.endswith(".Component.__init__"):
            return signature(initialiser, typed=typed)
    return ""


def _is_made_by_engine(cls: Any) -> bool:
    made = """Animation Assets Audio Autotiler Batch Bus Camera Contact Cursor Entity Events Font Frame
        FramePacing FrameProfile GameLifetime GameTime Gamepad Hit Image Input MapLayer MapLevel MapLink
        MapObject Physics Profiler Scene Scenes Sound SpriteSheet Storage Subscription Task Tile TileMap Ui
        Voice GameState Slot Slots"""
    return cls.name in ("Probe", "Wiring") or (
        cls.name in made.split() and not cls.path.startswith("tickwright.logic")
    )


def promises() -> list[str]:
    """Return a line for each public name, member and command-line flag."""
    lines = []
    for module in MODULES:
        for name, found in exports(module):
            lines.append(f"{module}.{name}{call_of(found, typed=False)}")
            for member_name, member in (members(found) if found.is_class else {}).items():
                lines.append(f"{module}.{name}.{member_name}{call_of(member, typed=False)}")
    return sorted([*lines, *_flags()])


def _flags() -> Iterator[str]:
    import typer.main

    from tickwright.cli.app import COMMANDS, new_app

    for name in COMMANDS:
        app = new_app()
        app.command()(getattr(importlib.import_module(f"tickwright.cli.{name}"), name))
        yield f"$ tickwright {name}"
        for parameter in typer.main.get_command(app).params:
            yield from (f"$ tickwright {name} {flag}" for flag in parameter.opts if flag.startswith("-"))


def _summary(found: Any) -> str:
    return " ".join(found.docstring.value.split()) if found.docstring else ""


def _class_section(title: str, cls: Any) -> Iterator[str]:
    yield f"\n### {title}\n"
    if call := call_of(cls, typed=True):
        yield f"`{cls.name}{call}`\n"
    names = {name for module in MODULES for name, _ in exports(module)}
    bases = [str(base) for base in cls.bases if str(base) in names]
    yield _summary(cls) + (f" It is a `{bases[0]}`." if bases else "")
    bare, described = [], []
    for name, member in members(cls).items():
        text = name + call_of(member, typed=True)
        if member.is_attribute and member.annotation:
            text += f": {member.annotation}"
        if _summary(member) or member.is_function:
            described.append(f"- `{text}` {_summary(member)}".rstrip())
        else:
            bare.append(f"`{text}`")
    if bare:
        yield "\nAttributes: " + ", ".join(bare) + "."
    if described:
        yield "\n" + "\n".join(described)


def reference() -> str:
    lines = [_HEAD.rstrip()]
    for module in MODULES:
        prefix = "tw" if module == "tickwright" else module.rpartition(".")[2]
        lines.append(f"\n## {module}\n")
        found = list(exports(module))
        plain = [(name, item) for name, item in found if not item.is_class]
        lines += [f"- `{name}{call_of(item, typed=True)}` {_summary(item)}".rstrip() for name, item in plain]
        for name, item in found:
            if item.is_class:
                lines += _class_section(f"{prefix}.{name}", item)
    return re.sub(r"\n{3,}", "\n\n", "\n".join(lines)) + "\n"


if __name__ == "__main__":
    REFERENCE.write_text(reference(), encoding="utf-8")
    if "--pin" in sys.argv:
        pinned = PINNED.read_text(encoding="utf-8").splitlines() if PINNED.exists() else []
        PINNED.write_text("\n".join(sorted({*pinned, *promises()})) + "\n", encoding="utf-8")
