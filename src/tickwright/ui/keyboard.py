"""Which `Key` a Qt key event means.

A letter is what the layout prints on the key, or its place on a US keyboard where the layout is not Latin.
Digits, the keypad and modifiers go by place, so Shift and Num Lock never change what a key is.
"""

import sys
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from tickwright.input.keys import Key


def _qt(name: str) -> int:
    return int(Qt.Key[f"Key_{name}"])


_SPECIAL = {
    _qt(name): Key.parse(name)
    for name in (
        *("Space", "Return", "Escape", "Tab", "Backspace", "Insert", "Delete", "Home", "End", "PageUp"),
        *("PageDown", "Left", "Right", "Up", "Down", "CapsLock", "NumLock", "ScrollLock", "Print", "Pause"),
        "Menu",
        *(f"F{number}" for number in range(1, 25)),
    )
} | {_qt("Backtab"): Key.TAB, _qt("SysReq"): Key.PRINT_SCREEN, _qt("Enter"): Key.NUMPAD_ENTER}

_LETTERS = {ord(letter): Key[letter] for letter in "ABCDEFGHIJKLMNOPQRSTUVWXYZ"}
_DIGITS = {ord(str(digit)): Key[f"D{digit}"] for digit in range(10)}
_PUNCTUATION = {ord(mark): Key.parse(mark) for mark in "-+=,./\\;'`[]"}
_US_SHIFTED = {
    ord(shifted): Key.parse(plain)
    for shifted, plain in zip('!@#$%^&*()_<>?|:"~{}', "1234567890-,./\\;'`[]", strict=True)
}

_KEYPAD = (
    {ord(str(digit)): Key[f"NUMPAD_{digit}"] for digit in range(10)}
    | {ord("+"): Key.NUMPAD_ADD, ord("-"): Key.NUMPAD_SUBTRACT, ord("*"): Key.NUMPAD_MULTIPLY}
    | {ord("/"): Key.NUMPAD_DIVIDE, ord("."): Key.NUMPAD_DECIMAL, ord(","): Key.NUMPAD_DECIMAL}
)
_KEYPAD_WITHOUT_NUM_LOCK = {
    _qt(name): Key[f"NUMPAD_{digit}"]
    for digit, name in enumerate(
        ("Insert", "End", "Down", "PageDown", "Left", "Clear", "Right", "Home", "Up", "PageUp")
    )
} | {_qt("Delete"): Key.NUMPAD_DECIMAL}

_MODIFIERS = {
    _qt("Shift"): Key.LEFT_SHIFT,
    _qt("Control"): Key.LEFT_CTRL,
    _qt("Alt"): Key.LEFT_ALT,
    _qt("AltGr"): Key.RIGHT_ALT,
    _qt("Meta"): Key.LEFT_META,
    _qt("Super_L"): Key.LEFT_META,
    _qt("Super_R"): Key.RIGHT_META,
}


def _rows(rows: dict[int, str]) -> dict[int, Key]:
    return {
        first + offset: Key.parse(name)
        for first, names in rows.items()
        for offset, name in enumerate(names.split())
    }


# Linux's key codes and Windows' scan codes agree on these.
_PC = _rows(
    {
        2: "1 2 3 4 5 6 7 8 9 0 - =",
        16: "Q W E R T Y U I O P [ ]",
        29: "LeftCtrl A S D F G H J K L ; ' ` LeftShift \\ Z X C V B N M , . / RightShift",
        56: "LeftAlt",
    }
)
_LINUX = _PC | _rows({97: "RightCtrl", 100: "RightAlt", 125: "LeftMeta RightMeta"})
_WINDOWS = _PC | _rows({0xE01D: "RightCtrl", 0xE038: "RightAlt", 0xE05B: "LeftMeta RightMeta"})
_MAC = _rows(
    {
        0: "A S D F H G Z X C V",
        11: "B Q W E R Y T 1 2 3 4 6 5 = 9 7 - 8 0 ] O U [ I P",
        37: "L J ' K ; \\ , / N M .",
        50: "`",
        54: "RightMeta LeftMeta LeftShift",
        58: "LeftAlt LeftCtrl RightShift RightAlt RightCtrl",
    }
)
_X11_OFFSET = 8


class Stroke(NamedTuple):
    """What matters of a key event. `code` names the physical key, and is None for a made-up event."""

    symbol: int
    code: int | None = None
    shifted: bool = False
    keypad: bool = False

    @classmethod
    def of(cls, event: QKeyEvent) -> "Stroke":
        code = event.nativeScanCode() or None
        if sys.platform == "darwin" and (event.nativeVirtualKey() or event.nativeModifiers()):
            code = event.nativeVirtualKey()
        modifiers = event.modifiers()
        return cls(
            event.key(),
            code,
            bool(modifiers & (Qt.KeyboardModifier.ShiftModifier | Qt.KeyboardModifier.GroupSwitchModifier)),
            bool(modifiers & Qt.KeyboardModifier.KeypadModifier),
        )


def _place(code: int | None, platform: str) -> Key | None:
    if code is None:
        return None
    if platform == "darwin":
        return _MAC.get(code)
    return _WINDOWS.get(code) if platform == "win32" else _LINUX.get(code - _X11_OFFSET)


class Keyboard:
    """Names keys, and remembers which are held: a key goes up under the name with which it went down."""

    def __init__(self, platform: str = sys.platform) -> None:
        self._platform = platform
        self._held: dict[int | Key | None, Key] = {}
        self._unshifted: dict[int | None, Key] = {}

    def press(self, stroke: Stroke) -> Key | None:
        """Return the key that went down, or None if it is unknown or already down."""
        key = self.name(stroke)
        identity = key if stroke.code is None else stroke.code
        if key is None or identity in self._held:
            return None
        self._held[identity] = key
        return key

    def release(self, stroke: Stroke) -> Key | None:
        """Return the key that went up, or None if it was not down."""
        return self._held.pop(self.name(stroke) if stroke.code is None else stroke.code, None)

    def release_all(self) -> list[Key]:
        """Forget the held keys and return them, in the order in which they went down."""
        held, self._held = self._held, {}
        return list(held.values())

    def name(self, stroke: Stroke) -> Key | None:
        """Return the key of a stroke, or None if games have no name for it."""
        symbol = stroke.symbol
        place = _place(stroke.code, self._platform)
        if stroke.keypad:
            if symbol in _KEYPAD:
                return _KEYPAD[symbol]
            # macOS has no Num Lock, and calls the arrow keys part of the keypad.
            if symbol in _KEYPAD_WITHOUT_NUM_LOCK and self._platform != "darwin":
                return _KEYPAD_WITHOUT_NUM_LOCK[symbol]
        if symbol in _MODIFIERS:
            return place or _MODIFIERS[symbol]
        if known := _SPECIAL.get(symbol) or _LETTERS.get(symbol):
            return known
        if place is None:
            return _DIGITS.get(symbol) or _PUNCTUATION.get(symbol) or _US_SHIFTED.get(symbol)
        if place in _DIGITS.values():
            return place
        if stroke.shifted:
            return self._unshifted.get(stroke.code, place)
        key = self._unshifted[stroke.code] = _PUNCTUATION.get(symbol, place)
        return key
