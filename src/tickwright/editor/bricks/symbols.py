"""The icon of each of the engine's bricks, and the heading that the menus list it under."""

from __future__ import annotations

_KEY = "M3 7h18v10H3zM7 10.5v.1M12 10.5v.1M17 10.5v.1M8 14h8"
_TAG = "M4 4h8l8 8-8 8-8-8zM8.5 8.5v.1"
_LETTER = "M3 6h18v12H3zM3 7l9 7 9-7"
_WIDGET = "M4 6h16v12H4zM8 12h8"
_POINTER = "M6 3l13 9-6 1.5L10 20z"
_ARROW = "M4 12h16M14 6l6 6-6 6"
_SHAKE = "M2 12h3l3-6 4 12 4-12 3 6h3"

_GROUPS = {
    "sensors": {
        "Input": {"Action": "game", "Keyboard": _KEY, "Mouse": _POINTER, "Widget": _WIDGET},
        "Touch and place": {
            "Collision": "collider",
            "Grounded": "M3 20h18M8 8h8v8H8z",
            "Movement": "character",
            "Near": "search",
            "Ray": _ARROW,
            "Outside": "M13 4H4v16h9M10 12h11M17 8l4 4-4 4",
        },
        "Time and chance": {"Always": "refresh", "Delay": "clock", "Random": "M4 4h16v16H4zM9 9v.1M15 15v.1"},
        "Properties and messages": {"Property": _TAG, "Message": _LETTER},
    },
    "actuators": {
        "Walkers": {
            "Walk": "character",
            "Jump": "M4 20h16M12 16V4M7 9l5-5 5 5",
            "Bounce": "M3 8q5 2 7 12q3-12 11-15M17 3l4 2-2 4",
            "Drop": "M3 9h5M16 9h5M12 4v16M7 15l5 5 5-5",
            "Turn": "undo",
        },
        "Moving": {
            "Motion": "move",
            "Velocity": "body",
            "Drive": "game",
            "Seek": _ARROW,
            "Teleport": "frame",
        },
        "Properties and messages": {
            **dict.fromkeys(("AddToProperty", "SetProperty", "ToggleProperty", "ComputeProperty"), _TAG),
            "ResetProperties": "rewind",
            "State": "flag",
            "Message": _LETTER,
        },
        "Entities and scenes": {
            "Spawn": "prefab",
            "Destroy": "delete",
            "Scene": "scene",
            "Save": "save",
            "Load": "folder",
            "Quit": "stop",
        },
        "Picture": {
            "Animation": "sheet",
            "Visibility": "sensor",
            "Text": "text",
            "Widget": _WIDGET,
            "WidgetValue": "sliders",
            "Shake": "camera",
            "Cursor": _POINTER,
        },
        "Sound and touch": {
            "Sound": "sound",
            "Music": "M9 17V5l10-2v12M9 17H5v3h4zM19 15h-4v3h4z",
            "Rumble": _SHAKE,
        },
    },
}


def groups_of(family: str) -> dict[str, dict[str, str]]:
    """Return the icons of a family's bricks, by heading and name, in the order of the menu."""
    return _GROUPS.get(family, {})


def symbol_of_brick(family: str, name: str) -> str:
    """Return a brick's icon, or for one of the game's own, that of its family."""
    return next(
        (icons[name] for icons in groups_of(family).values() if name in icons), family.removesuffix("s")
    )
