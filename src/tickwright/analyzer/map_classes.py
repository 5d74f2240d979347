"""Checking the classes of a map's objects against the game's scripts and plug-ins."""

from __future__ import annotations

import ast
from difflib import SequenceMatcher
from string import digits

from tickwright.analyzer.inference import Inference
from tickwright.analyzer.library import COMPONENT, SCRIPT
from tickwright.analyzer.references import References
from tickwright.analyzer.report import Report
from tickwright.maps.tiled.properties import plain_name


def check_map_classes(inference: Inference, references: References, report: Report) -> None:
    """Report classes that all but name a script. Others, and those that the code spells, are just labels."""
    own = inference.classes
    scripts = [cls.name for cls in own.all() if {SCRIPT, COMPONENT} & set(own.library_bases(cls))]
    nodes = (node for module in inference.project.modules for node in module.parents)
    spelled = (node.value for node in nodes if isinstance(node, ast.Constant) and isinstance(node.value, str))
    taken = {plain_name(name) for name in (*spelled, *(cls.name for cls in own.all()))}
    by_initial: dict[str, list[str]] = {}
    for script in scripts:
        by_initial.setdefault(plain_name(script)[:1], []).append(script)
    plugins = references.plugins
    for name, places in report.map_classes.items():
        plain = plain_name(name)
        if plugins.listed.allows(name):
            for place in places:
                plugins.named(name, "component", place, "TW510")
            continue
        if plain in taken:
            continue
        if inference.project.has(name.partition(":")[0]) and ":" in name:
            for place in places:
                references.subclass(name, place, "TW510", SCRIPT, COMPONENT)
        elif advice := plugins.listed.advice(name):
            for place in places:
                report.add(place, "TW510", f"The class {name!r} names no script.{advice}", name)
        elif meant := next((s for s in by_initial.get(plain[:1], ()) if _is_slip(plain, plain_name(s))), ""):
            message = f"The class {name!r} names no script, so its objects get none. Did you mean {meant!r}?"
            for place in places:
                report.add(place, "TW510", message, name)


def _is_slip(written: str, meant: str) -> bool:
    """Tell whether a letter was dropped, added, mistyped or moved."""
    if abs(len(written) - len(meant)) > 1 or written.rstrip(digits) == meant.rstrip(digits):
        return False
    return sorted(written) == sorted(meant) or SequenceMatcher(None, written, meant).ratio() >= 0.8
