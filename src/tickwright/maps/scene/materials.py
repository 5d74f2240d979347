"""Materials in a map's custom properties."""

from __future__ import annotations

import re
from collections.abc import Mapping
from typing import Any

from tickwright.graphics.material import Material
from tickwright.maps.tiled.model import Properties
from tickwright.maps.tiled.properties import plain_name

_NUMBERS = re.compile(r"\s*[-+.\d]+\s*(,\s*[-+.\d]+\s*){0,3}")


def material_in(properties: Properties, name: str = "material") -> Material | None:
    """Return the material that a property names, or None. A bad uniform raises `ValueError`.

    The property is a WGSL file, whose uniforms are properties such as "material.width". Or it is a class
    with the member "shader". Any other value is the game's own, such as a material that is "wood".
    """
    shader, uniforms = None, {}
    for key, value in properties.items():
        owner, dot, uniform = key.partition(".")
        if plain_name(owner) != plain_name(name):
            continue
        if dot:
            uniforms[uniform.strip()] = value
        elif isinstance(value, Mapping):
            members = {
                "shader" if plain_name(member) == "shader" else member: value[member] for member in value
            }
            shader, uniforms = members.pop("shader", None), members | uniforms
        else:
            shader = value
    if not (isinstance(shader, str) and shader.strip().lower().endswith(".wgsl")):
        return None
    try:
        given = {key: _uniform(value) for key, value in uniforms.items() if value not in (None, "")}
        return Material(shader.strip(), **given)
    except (AttributeError, TypeError, ValueError) as error:
        raise ValueError(f"property {name!r}: {error}") from None


def _uniform(value: Any) -> Any:
    """Read numbers that are written as text, such as "1, 0"."""
    if isinstance(value, str) and _NUMBERS.fullmatch(value):
        numbers = [float(part) for part in value.split(",")]
        return numbers if len(numbers) > 1 else numbers[0]
    return value
