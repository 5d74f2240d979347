"""JSON Schemas of a game's files, made from the tables that the readers use.

They describe the proper spelling, for completion in text editors. The readers accept more.
"""

import json
from collections.abc import Callable, Mapping

from tickwright.fields.kinds import Flag, Schema
from tickwright.fields.objects import object_schema, schema_ref
from tickwright.files.spelling import COMMENT_KEYS
from tickwright.input import binding, profile
from tickwright.input.keys import (
    MODIFIER_SIDES,
    GamepadAxis,
    GamepadButton,
    Key,
    MouseButton,
    Place,
    spellings_of,
)
from tickwright.scene_files.schema import scene_schema
from tickwright.settings import Settings, schema_of

FOLDER = ".schemas"

_MEANINGS = {
    "modifiers": "Keys that must be down too.",
    "pad": "The one gamepad that counts. Left out, any does.",
    "deadZone": "How far the control can move and still give 0.",
    "invert": "Swap the directions; for a stick, up and down.",
    "negative": "The key or button that gives -1.",
    "positive": "The key or button that gives 1.",
}


def game_schema() -> Schema:
    """Return the schema of `config/game.json`."""
    schema = schema_of(Settings())
    del schema["properties"]["title"]["default"]
    return {"title": "Tickwright settings", **schema}


def input_schema() -> Schema:
    """Return the schema of `config/input.json`."""
    modifiers = [key.value for both, sides in MODIFIER_SIDES.items() for key in (both, *sides)]
    values: dict[str, Schema] = {
        "key": schema_ref("key"),
        "modifiers": {"type": "array", "items": {"enum": modifiers}},
        "axis": _names(GamepadAxis),
        "stick": binding.STICK.schema,
        "pad": binding.PAD.schema,
        "deadZone": binding.ZONE.schema | {"default": binding.DEAD_ZONE},
        "invert": Flag().schema,
    }
    cases = []
    for kind, (needed, optional) in binding.KEYS.items():
        own = values | {"button": _names(MouseButton if kind == "mouse" else GamepadButton)}
        keys = {
            key: own.get(key, schema_ref("button"))
            | ({"description": _MEANINGS[key]} if key in _MEANINGS else {})
            for key in (*needed, *optional)
        }
        names = [kind, *(alias for alias, meant in binding.TYPE.aliases.items() if meant == kind)]
        cases.append(
            {
                "if": {"properties": {"type": {"enum": names}}, "required": ["type"]},
                "then": object_schema({"type": {}, **keys}, *needed),
            }
        )
    buttons = [binding.name_of(button) for kind in (MouseButton, GamepadButton) for button in kind]
    buttons += [pad.value for pad in GamepadButton if pad.value.endswith(("Shoulder", "Trigger", "Stick"))]
    buttons += [pad.value for pad in GamepadButton if pad.value.startswith("Dpad")]
    chord = {"type": "string", "pattern": f"^(({'|'.join(modifiers)})\\+)+.+$"}
    kind_of_action = profile.KIND.schema | {"description": "Left out, it follows from the bindings."}
    action = object_schema({"kind": kind_of_action, "bindings": schema_ref("bindings")})
    actions = {
        "type": "object",
        "description": "The game's actions, by name.",
        "maxProperties": profile.MAX_ACTIONS,
        "propertyNames": {"minLength": 1, "maxLength": profile.MAX_NAME_LENGTH},
        "patternProperties": {COMMENT_KEYS: {}},
        "additionalProperties": {"if": {"type": "object"}, "then": action, "else": schema_ref("bindings")},
    }
    long_form = {"properties": {"type": binding.TYPE.schema}, "required": ["type"], "allOf": cases}
    return {
        "title": "Tickwright input",
        **object_schema({"actions": actions}),
        "$defs": {
            "key": {"anyOf": [_names(Key), _names(Place)]},
            "button": {"anyOf": [schema_ref("key"), {"enum": buttons}]},
            "binding": {
                "if": {"type": "object"},
                "then": long_form,
                "else": {"anyOf": [schema_ref("button"), chord]},
            },
            "bindings": {"type": "array", "items": schema_ref("binding"), "maxItems": profile.MAX_BINDINGS},
        },
    }


SCHEMAS: dict[str, Callable[[], Schema]] = {"game": game_schema, "input": input_schema, "scene": scene_schema}


def schema_path(kind: str) -> str:
    """Return where a game folder keeps the schema of one kind of file."""
    return f"{FOLDER}/{kind}.schema.json"


def schema_files(plugged: Mapping[str, type] | None = None) -> dict[str, bytes]:
    """Return the text of each schema, by its path in a game folder. `plugged` has its plug-ins' classes."""
    head = {
        "$schema": "https://json-schema.org/draft/2020-12/schema",
        "$comment": "Written by 'tickwright schemas'.",
        "allowComments": True,
        "allowTrailingCommas": True,
    }
    makers = SCHEMAS | {"scene": lambda: scene_schema(plugged)}
    texts = {kind: json.dumps(head | make(), indent=1) + "\n" for kind, make in makers.items()}
    return {schema_path(kind): text.encode() for kind, text in texts.items()}


def _names(kind: type[Key | Place | MouseButton | GamepadButton | GamepadAxis]) -> Schema:
    """The proper names are offered. Aliases and other letter cases pass, as they are written so often."""
    words = ("".join(map(_either_case, name)) for name in sorted(spellings_of(kind)))
    others = {"type": "string", "pattern": f"^({'|'.join(words)})$"}
    return {"anyOf": [{"enum": [member.value for member in kind]}, others]}


def _either_case(character: str) -> str:
    if character.isalpha():
        return f"[{character.upper()}{character}]"
    return f"\\{character}" if character in r"\^$.|?*+()[]{}/" else character
