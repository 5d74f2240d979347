"""Which `Key` and `Place` a browser's key event means, by the same rules as in a window.

A letter is what the layout prints on the key, or its place on a US keyboard where the layout is not Latin.
Digits, the keypad and modifiers go by place, so Shift and Num Lock never change what a key is.
"""

from collections.abc import Callable, Mapping
from contextlib import suppress

from tickwright.core.errors import ConfigError
from tickwright.input.events import InputEvent, LayoutChanged, key_changed
from tickwright.input.keys import EITHER_SIDE, Key, Place
from tickwright.input.layout import US_PLACES, key_at, label_at

_OTHER_CODES = {"IntlBackslash": Key.BACKSLASH, "NumpadComma": Key.NUMPAD_DECIMAL}


def _us_key(code: str) -> Key | None:
    """Return the key that has this `KeyboardEvent.code` on a US keyboard. The codes are among its aliases."""
    with suppress(ConfigError):
        return _OTHER_CODES.get(code) or Key.parse(code)
    return None


class Keyboard:
    """Reports keys and the layout. A key goes up under the name with which it went down."""

    def __init__(self, send: Callable[[InputEvent], None]) -> None:
        self._send = send
        self._layout: dict[Place, str] = {}
        self._held: dict[str, tuple[Key, Place | None]] = {}

    def learn(self, printed: Mapping[str, str]) -> None:
        """Take note of what keys type without Shift, by their codes. Most browsers tell only as they do."""
        layout = dict(self._layout)
        for code, mark in printed.items():
            key = None if code in _OTHER_CODES else _us_key(code)
            if key in US_PLACES and len(mark) == 1 and not code.startswith("Digit"):
                place, label = US_PLACES[key], mark.upper() if len(mark.upper()) == 1 else mark
                layout[place] = label
                if label == label_at(place, {}):
                    del layout[place]
        if layout != self._layout:
            self._layout = layout
            self._send(LayoutChanged(layout))

    def press(self, code: str, typed: str, is_plain: bool) -> None:
        """`typed` is `KeyboardEvent.key`. `is_plain` says that Shift is up."""
        key = _us_key(code or typed)  # a keyboard on the screen gives no codes
        if key is None or (code or typed) in self._held:
            return
        place = US_PLACES.get(key)
        if place is not None:
            if is_plain or typed.isalpha():
                self.learn({code: typed})
            key = key_at(place, self._layout)
        self._held[code or typed] = key, place
        self._send(key_changed(key, place, True))

    def release(self, code: str, typed: str) -> None:
        gone = [code or typed]
        if typed == "Meta":  # macOS reports no key that is let go under Command
            gone += [other for other, (key, _) in self._held.items() if key not in EITHER_SIDE]
        elif typed == "Shift":  # of two Shifts, Windows reports only the last to go up
            gone += ["ShiftLeft", "ShiftRight"]
        for each in gone:
            if each in self._held:
                self._send(key_changed(*self._held.pop(each), False))

    def release_all(self) -> None:
        for code in list(self._held):
            self.release(code, "")
