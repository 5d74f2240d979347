"""The custom properties that the engine itself acts on."""

from __future__ import annotations

from typing import Any, NamedTuple

from tickwright.core.color import Color
from tickwright.fields.foreign import brief
from tickwright.fields.kinds import as_number
from tickwright.maps.tiled.model import LayerData, Properties
from tickwright.maps.tiled.properties import plain_name

MAX_DRAW_LAYER = 1_000_000
_FLAGS = ("solid", "oneway", "trigger", "shadows", "ysort", "unlit", "scenery", "markup", "translate")
_NUMBERS = {"friction": 0, "bounce": 0, "outline": 0, "drawlayer": -MAX_DRAW_LAYER}
_WORDS = {"true": True, "false": False, "1": True, "0": False}

Options = dict[str, Any]


class Surface(NamedTuple):
    """What a shape of the map does to the things that meet it."""

    collides: bool
    shadows: bool
    one_way: bool
    trigger: bool
    layer: str
    friction: float | None
    bounce: float | None

    def keywords(self) -> dict[str, Any]:
        """Return the options of a collider or a piece of terrain."""
        return {
            name: value
            for name, value in self._asdict().items()
            if value is not None and name not in self._fields[:2]
        }


def read_options(properties: Properties) -> Options:
    """Pick out the engine's properties, under their plain names.

    A game may use the same names for its own ends, so a value of another kind is passed over.
    """
    options: Options = {}
    for name, value in properties.items():
        key = plain_name(name).replace("collides", "solid")
        if key in _FLAGS and brief(value).strip("'").lower() in _WORDS:
            options[key] = _WORDS[brief(value).strip("'").lower()]
        elif key in _NUMBERS and _NUMBERS[key] <= as_number(value) <= MAX_DRAW_LAYER:
            options[key] = float(value)
        elif key == "collisionlayer" and isinstance(value, str) and value:
            options[key] = value
        elif key == "font" and (fonts := _fonts(value)):
            options[key] = fonts
        elif key == "outlinecolor" and isinstance(value, Color):
            options[key] = value
    return options


def layer_options(layer: LayerData) -> Options:
    """Return a layer's options, with what its name and its parallax imply."""
    options: Options = {}
    if layer.parallax != (1, 1):
        options.update(solid=False, scenery=True)
    elif plain_name(layer.name) in ("collision", "collisions"):
        options["solid"] = True
    return options | read_options(layer.properties)


def surface_of(layer: Options, own: Options, has_shapes: bool, shadows: bool) -> Surface | None:
    """Decide what a tile or an object is to physics and light, or None if it is nothing to either.

    `shadows` is whether it casts one by default when it is solid.
    """
    options = layer | own
    one_way, trigger = options.get("oneway", False), options.get("trigger", False)
    switched_off = layer.get("solid") is False or own.get("solid") is False
    collides = trigger or (not switched_off and (options.get("solid", has_shapes) or one_way))
    casts = options.get("shadows", shadows and collides and not one_way and not trigger)
    if not collides and not casts:
        return None
    layer_name = options.get("collisionlayer", "default")
    if options.get("bounce", 0) > 1:
        options["bounce"] = 1.0
    return Surface(
        collides, bool(casts), one_way, trigger, layer_name, options.get("friction"), options.get("bounce")
    )


def _fonts(value: Any) -> tuple[str, ...]:
    """Read a file, a list of files, or text with commas."""
    paths = value if isinstance(value, tuple) else str(value).split(",")
    return tuple(path for each in paths if (path := str(each).strip()).lower().endswith((".ttf", ".otf")))
