"""Which `Key` and `Place` a Qt key event means.

A letter is what the layout prints on the key, or its place on a US keyboard where the layout is not Latin.
Digits, the keypad and modifiers go by place, so Shift and Num Lock never change what a key is.
"""

import sys
from collections.abc import Callable
from typing import NamedTuple

from PySide6.QtCore import Qt
from PySide6.QtGui import QKeyEvent

from tickwright.input.events import KeyChanged, key_changed
from tickwright.input.keys import Key, Place
from tickwright.input.layout import US_PLACES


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
        86: "\\",  # the extra key beside a European keyboard's left Shift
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
        10: "`",  # the extra key of a European keyboard
        54: "RightMeta LeftMeta LeftShift",
        58: "LeftAlt LeftCtrl RightShift RightAlt RightCtrl",
    }
)
_XKB = {code + 8: key for code, key in _LINUX.items()}  # X11 and Wayland
_CODES = {"win32": _WINDOWS, "darwin": _MAC}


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


def _us_key(code: int | None, platform: str) -> Key | None:
    """Return the key that has this code on a US keyboard."""
    return None if code is None else _CODES.get(platform, _XKB).get(code)


def place_codes(platform: str) -> dict[int, Place]:
    """Return the native code of each place."""
    codes = {key: code for code, key in reversed(_CODES.get(platform, _XKB).items())}
    return {codes[key]: place for key, place in US_PLACES.items()}


class _Held(NamedTuple):
    key: Key
    place: Place | None
    symbol: int


class Keyboard:
    """Names keys and reports them: a key goes up under the name with which it went down.

    It makes up for the releases that Windows and macOS leave out.
    """

    def __init__(
        self, platform: str = sys.platform, send: Callable[[KeyChanged], None] = lambda event: None
    ) -> None:
        self._platform = platform
        self._send = send
        self._held: dict[int | Key | None, _Held] = {}
        self._unshifted: dict[int | None, Key] = {}

    def press(self, stroke: Stroke) -> Key | None:
        """Report a press, and return its key, or None if that is unknown or already down."""
        key = self.name(stroke)
        if key is None:
            return None
        identity = key if stroke.code is None else stroke.code
        if identity in self._held:
            if self._platform != "darwin":
                return None
            self._let_go([identity])  # it was let go under Command, unreported
        place = US_PLACES.get(_us_key(stroke.code, self._platform) or key)
        self._held[identity] = _Held(key, place, stroke.symbol)
        self._send(key_changed(key, place, True))
        if self.is_toggle(stroke):
            self._let_go([identity])
        return key

    def release(self, stroke: Stroke) -> Key | None:
        """Report a release, and return its key, or None if that was not down."""
        identity = self.name(stroke) if stroke.code is None else stroke.code
        own = self._held.get(identity)
        self._let_go([i for i, held in self._held.items() if i == identity or self._implies(stroke, held)])
        return own and own.key

    def release_all(self) -> None:
        """Report every held key as let go, in the order in which they went down."""
        self._let_go(list(self._held))

    def is_toggle(self, stroke: Stroke) -> bool:
        """Tell Caps Lock on macOS, which Qt calls pressed when its light goes on, and released when off."""
        return self._platform == "darwin" and stroke.symbol == Qt.Key.Key_CapsLock

    def _implies(self, released: Stroke, held: _Held) -> bool:
        """Tell whether a release is also the only word of another key's."""
        if self._platform == "win32":  # of two Shifts, only the last to go up is reported
            return released.symbol == held.symbol == Qt.Key.Key_Shift
        if self._platform != "darwin":
            return False
        if held.symbol in _MODIFIERS:  # there that holds for every pair
            return released.symbol == held.symbol
        # What is let go under Command, which Qt calls Control, may never be reported.
        return released.symbol == Qt.Key.Key_Control

    def _let_go(self, identities: list[int | Key | None]) -> None:
        for key, place, _ in map(self._held.pop, identities):
            self._send(key_changed(key, place, False))

    def name(self, stroke: Stroke) -> Key | None:
        """Return the key of a stroke, or None if games have no name for it."""
        symbol = stroke.symbol
        place = _us_key(stroke.code, self._platform)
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
