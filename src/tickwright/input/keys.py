"""Keys, mouse buttons and gamepad controls, and the names by which people know them."""

from enum import Enum
from typing import Self, TypeAlias

from tickwright.core.errors import ConfigError, suggest
from tickwright.fields.kinds import show
from tickwright.files.spelling import fold


class _Control(Enum):
    # Enum's own hash is written in Python, and every input query hashes a control.
    __hash__ = object.__hash__

    @classmethod
    def parse(cls, name: object) -> Self:
        """Return the member with this name or alias, in any letter case, or raise `ConfigError`."""
        if isinstance(name, cls):
            return name
        noun, names = _NAMES[cls]
        text = str(name) if isinstance(name, str) or (type(name) is int and 0 <= name <= 9) else ""
        found = names.get(text) or names.get(text.strip()) or names.get(fold(text))
        if found is None:
            hint = suggest(text[:40], [member.value for member in cls])
            raise ConfigError(f"{show(name)} is not a {noun}.{hint}")
        return cls(found)

    def __repr__(self) -> str:
        return f"{type(self).__name__}.{self.name}"


class Key(_Control):
    """A key of the keyboard, by what is printed on it. Its `value` is its name in `input.json`.

    `D0` to `D9` are the digits above the letters, and `PLUS` is the key that also carries "=". `SHIFT`,
    `CTRL`, `ALT` and `META` are down while the key on either side is.
    """

    A = "A"
    B = "B"
    C = "C"
    D = "D"
    E = "E"
    F = "F"
    G = "G"
    H = "H"
    I = "I"  # noqa: E741
    J = "J"
    K = "K"
    L = "L"
    M = "M"
    N = "N"
    O = "O"  # noqa: E741
    P = "P"
    Q = "Q"
    R = "R"
    S = "S"
    T = "T"
    U = "U"
    V = "V"
    W = "W"
    X = "X"
    Y = "Y"
    Z = "Z"
    D0 = "D0"
    D1 = "D1"
    D2 = "D2"
    D3 = "D3"
    D4 = "D4"
    D5 = "D5"
    D6 = "D6"
    D7 = "D7"
    D8 = "D8"
    D9 = "D9"
    F1 = "F1"
    F2 = "F2"
    F3 = "F3"
    F4 = "F4"
    F5 = "F5"
    F6 = "F6"
    F7 = "F7"
    F8 = "F8"
    F9 = "F9"
    F10 = "F10"
    F11 = "F11"
    F12 = "F12"
    F13 = "F13"
    F14 = "F14"
    F15 = "F15"
    F16 = "F16"
    F17 = "F17"
    F18 = "F18"
    F19 = "F19"
    F20 = "F20"
    F21 = "F21"
    F22 = "F22"
    F23 = "F23"
    F24 = "F24"
    SPACE = "Space"
    ENTER = "Enter"
    ESCAPE = "Escape"
    TAB = "Tab"
    BACKSPACE = "Backspace"
    INSERT = "Insert"
    DELETE = "Delete"
    HOME = "Home"
    END = "End"
    PAGE_UP = "PageUp"
    PAGE_DOWN = "PageDown"
    LEFT = "Left"
    RIGHT = "Right"
    UP = "Up"
    DOWN = "Down"
    SHIFT = "Shift"
    LEFT_SHIFT = "LeftShift"
    RIGHT_SHIFT = "RightShift"
    CTRL = "Ctrl"
    LEFT_CTRL = "LeftCtrl"
    RIGHT_CTRL = "RightCtrl"
    ALT = "Alt"
    LEFT_ALT = "LeftAlt"
    RIGHT_ALT = "RightAlt"
    META = "Meta"
    LEFT_META = "LeftMeta"
    RIGHT_META = "RightMeta"
    CAPS_LOCK = "CapsLock"
    NUM_LOCK = "NumLock"
    SCROLL_LOCK = "ScrollLock"
    PRINT_SCREEN = "PrintScreen"
    PAUSE = "Pause"
    MENU = "Menu"
    MINUS = "Minus"
    PLUS = "Plus"
    COMMA = "Comma"
    PERIOD = "Period"
    SLASH = "Slash"
    BACKSLASH = "Backslash"
    SEMICOLON = "Semicolon"
    APOSTROPHE = "Apostrophe"
    BACKQUOTE = "Backquote"
    LEFT_BRACKET = "LeftBracket"
    RIGHT_BRACKET = "RightBracket"
    NUMPAD_0 = "Numpad0"
    NUMPAD_1 = "Numpad1"
    NUMPAD_2 = "Numpad2"
    NUMPAD_3 = "Numpad3"
    NUMPAD_4 = "Numpad4"
    NUMPAD_5 = "Numpad5"
    NUMPAD_6 = "Numpad6"
    NUMPAD_7 = "Numpad7"
    NUMPAD_8 = "Numpad8"
    NUMPAD_9 = "Numpad9"
    NUMPAD_ADD = "NumpadAdd"
    NUMPAD_SUBTRACT = "NumpadSubtract"
    NUMPAD_MULTIPLY = "NumpadMultiply"
    NUMPAD_DIVIDE = "NumpadDivide"
    NUMPAD_DECIMAL = "NumpadDecimal"
    NUMPAD_ENTER = "NumpadEnter"


class Place(_Control):
    """A key by where it lies, named after the key that a US keyboard has there.

    `Place.W` is the key marked Z on a French keyboard and "," on a Dvorak one. Only letters, digits and
    punctuation move between layouts, so only they have places. `input.label` gives the printed name.
    """

    A = "PlaceA"
    B = "PlaceB"
    C = "PlaceC"
    D = "PlaceD"
    E = "PlaceE"
    F = "PlaceF"
    G = "PlaceG"
    H = "PlaceH"
    I = "PlaceI"  # noqa: E741
    J = "PlaceJ"
    K = "PlaceK"
    L = "PlaceL"
    M = "PlaceM"
    N = "PlaceN"
    O = "PlaceO"  # noqa: E741
    P = "PlaceP"
    Q = "PlaceQ"
    R = "PlaceR"
    S = "PlaceS"
    T = "PlaceT"
    U = "PlaceU"
    V = "PlaceV"
    W = "PlaceW"
    X = "PlaceX"
    Y = "PlaceY"
    Z = "PlaceZ"
    D0 = "PlaceD0"
    D1 = "PlaceD1"
    D2 = "PlaceD2"
    D3 = "PlaceD3"
    D4 = "PlaceD4"
    D5 = "PlaceD5"
    D6 = "PlaceD6"
    D7 = "PlaceD7"
    D8 = "PlaceD8"
    D9 = "PlaceD9"
    MINUS = "PlaceMinus"
    PLUS = "PlacePlus"
    COMMA = "PlaceComma"
    PERIOD = "PlacePeriod"
    SLASH = "PlaceSlash"
    BACKSLASH = "PlaceBackslash"
    SEMICOLON = "PlaceSemicolon"
    APOSTROPHE = "PlaceApostrophe"
    BACKQUOTE = "PlaceBackquote"
    LEFT_BRACKET = "PlaceLeftBracket"
    RIGHT_BRACKET = "PlaceRightBracket"


class MouseButton(_Control):
    """A button of the mouse."""

    LEFT = "Left"
    RIGHT = "Right"
    MIDDLE = "Middle"
    BACK = "Back"
    FORWARD = "Forward"


class GamepadButton(_Control):
    """A button of a gamepad, named as on an Xbox pad: `A` is the lowest of the four face buttons.

    A trigger counts as a button once it is pulled half way.
    """

    A = "A"
    B = "B"
    X = "X"
    Y = "Y"
    BACK = "Back"
    GUIDE = "Guide"
    START = "Start"
    LEFT_STICK = "LeftStick"
    RIGHT_STICK = "RightStick"
    LEFT_SHOULDER = "LeftShoulder"
    RIGHT_SHOULDER = "RightShoulder"
    DPAD_UP = "DpadUp"
    DPAD_DOWN = "DpadDown"
    DPAD_LEFT = "DpadLeft"
    DPAD_RIGHT = "DpadRight"
    LEFT_TRIGGER = "LeftTrigger"
    RIGHT_TRIGGER = "RightTrigger"


class GamepadAxis(_Control):
    """An analogue control of a gamepad. Sticks go from -1 to 1, with y down; triggers from 0 to 1."""

    LEFT_X = "LeftX"
    LEFT_Y = "LeftY"
    RIGHT_X = "RightX"
    RIGHT_Y = "RightY"
    LEFT_TRIGGER = "LeftTrigger"
    RIGHT_TRIGGER = "RightTrigger"


Button: TypeAlias = Key | Place | MouseButton | GamepadButton

MODIFIER_SIDES = {
    Key.SHIFT: (Key.LEFT_SHIFT, Key.RIGHT_SHIFT),
    Key.CTRL: (Key.LEFT_CTRL, Key.RIGHT_CTRL),
    Key.ALT: (Key.LEFT_ALT, Key.RIGHT_ALT),
    Key.META: (Key.LEFT_META, Key.RIGHT_META),
}
EITHER_SIDE = {side: both for both, sides in MODIFIER_SIDES.items() for side in sides}


def _key_aliases() -> dict[str, str]:
    aliases = {
        "Space": "spacebar",
        "Enter": "return",
        "Escape": "esc",
        "Backspace": "back",
        "Insert": "ins",
        "Delete": "del",
        "PageUp": "pgup prior",
        "PageDown": "pgdn pgdown next",
        "CapsLock": "caps capital",
        "ScrollLock": "scroll",
        "PrintScreen": "print prtsc snapshot",
        "Pause": "break",
        "Menu": "apps contextmenu",
        "Minus": "- dash hyphen oemminus",
        "Plus": "+ = equal equals oemplus",
        "Comma": ", oemcomma",
        "Period": ". dot fullstop oemperiod",
        "Slash": "/ oemquestion",
        "Backslash": "\\ oempipe oembackslash",
        "Semicolon": "; oemsemicolon",
        "Apostrophe": "' quote oemquotes",
        "Backquote": "` ~ grave backtick tilde oemtilde",
        "LeftBracket": "[ bracketleft openbracket oemopenbrackets",
        "RightBracket": "] bracketright closebracket oemclosebrackets",
        "NumpadAdd": "add numpadplus numpad+ kpplus kpadd",
        "NumpadSubtract": "subtract numpadminus kpminus kpsubtract",
        "NumpadMultiply": "multiply * numpad* kpmultiply",
        "NumpadDivide": "divide numpad/ kpdivide",
        "NumpadDecimal": "decimal numpad. numpadperiod kpperiod kpdecimal",
        "NumpadEnter": "kpenter",
    }
    for digit in range(10):
        aliases[f"D{digit}"] = f"{digit} digit{digit} alpha{digit} key{digit}"
        aliases[f"Numpad{digit}"] = f"num{digit} kp{digit} keypad{digit}"
    for letter in "abcdefghijklmnopqrstuvwxyz":
        aliases[letter.upper()] = f"key{letter}"
    for arrow in ("left", "right", "up", "down"):
        aliases[arrow.title()] = f"arrow{arrow} {arrow}arrow"
    modifiers = {
        "Shift": "shift",
        "Ctrl": "ctrl control ctl",
        "Alt": "alt option",
        "Meta": "meta cmd command super win windows gui",
    }
    for name, words in modifiers.items():
        aliases[name] = words
        for side in ("left", "right"):
            forms = (f"{side}{word} {side[0]}{word} {word}{side} {word}{side[0]}" for word in words.split())
            aliases[side.title() + name] = " ".join(forms)
    aliases["RightAlt"] += " altgr"
    return aliases


def _names(kind: type[_Control], aliases: dict[str, str]) -> dict[str, str]:
    names = {alias: value for value, words in aliases.items() for alias in words.split()}
    return names | {fold(member.value): member.value for member in kind}


_MOUSE_ALIASES = {
    "Left": "primary lmb mouseleft leftbutton leftmouse",
    "Right": "secondary rmb mouseright rightbutton rightmouse",
    "Middle": "wheel mmb mousemiddle middlebutton middlemouse",
    "Back": "x1 xbutton1",
    "Forward": "x2 xbutton2",
}
_TRIGGER_ALIASES = {"LeftTrigger": "lt l2 triggerleft", "RightTrigger": "rt r2 triggerright"}
_GAMEPAD_ALIASES = _TRIGGER_ALIASES | {
    "A": "south cross",
    "B": "east circle",
    "X": "west square",
    "Y": "north triangle",
    "Back": "select view share",
    "Guide": "home",
    "Start": "menu options",
    "LeftStick": "ls l3 leftthumb",
    "RightStick": "rs r3 rightthumb",
    "LeftShoulder": "lb l1 leftbumper",
    "RightShoulder": "rb r1 rightbumper",
    "DpadUp": "up",
    "DpadDown": "down",
    "DpadLeft": "left",
    "DpadRight": "right",
}
_AXIS_ALIASES = _TRIGGER_ALIASES | {
    "LeftX": "leftstickx",
    "LeftY": "leftsticky",
    "RightX": "rightstickx",
    "RightY": "rightsticky",
}
_KEY_NAMES = _names(Key, _key_aliases()) | {" ": "Space"}
_PLACE_NAMES = {
    prefix + name: f"Place{key}"
    for name, key in _KEY_NAMES.items()
    if Key(key).name in Place.__members__
    for prefix in ("", "place")
}
_NAMES: dict[type[_Control], tuple[str, dict[str, str]]] = {
    Key: ("key", _KEY_NAMES),
    Place: ("place of a letter, a digit or a punctuation mark", _PLACE_NAMES),
    MouseButton: ("mouse button", _names(MouseButton, _MOUSE_ALIASES)),
    GamepadButton: ("gamepad button", _names(GamepadButton, _GAMEPAD_ALIASES)),
    GamepadAxis: ("gamepad axis", _names(GamepadAxis, _AXIS_ALIASES)),
}


def spellings_of(kind: type[_Control]) -> list[str]:
    """Return every name and alias of a kind of control, in lower case."""
    return list(_NAMES[kind][1])
