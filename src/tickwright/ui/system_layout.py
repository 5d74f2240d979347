"""Asks the system what is printed on the keys, which Qt tells only of a key that is pressed."""

import ctypes
import sys
import unicodedata
from collections.abc import Iterable
from ctypes import byref, c_ubyte, c_uint16, c_uint32, c_ulong, c_void_p

from PySide6.QtGui import QGuiApplication

from tickwright.input.keys import Place
from tickwright.input.layout import label_at
from tickwright.ui.keyboard import place_codes

# XKB's dead keys, from dead_grave on, as the accents that are printed on them.
_DEAD_KEYS = dict(enumerate("`´^~¯˘˙¨˚˝ˇ¸˛", 0xFE50))  # noqa: RUF001
_X11_CORE_KEYBOARD = 0x100
_WINDOWS_CODE_TO_KEY, _WINDOWS_KEY_TO_CHARACTER = 1, 2
_MAC_FOR_DISPLAY, _MAC_NO_DEAD_KEYS = 3, 1


def _ask_x11(codes: Iterable[int]) -> dict[int, str]:
    """Under Wayland this asks Xwayland, which has the compositor's layout."""
    xlib, xkb = ctypes.CDLL("libX11.so.6"), ctypes.CDLL("libxkbcommon.so.0")
    xlib.XOpenDisplay.restype = c_void_p
    # Xlib keeps the first layout that a connection has seen, so each question needs a new one.
    display = c_void_p(xlib.XOpenDisplay(None))
    if not display:
        return {}
    try:
        state = (c_ubyte * 32)()  # an XkbStateRec, which begins with the group: the layout in use
        xlib.XkbGetState(display, _X11_CORE_KEYBOARD, state)
        symbols = {code: xlib.XkbKeycodeToKeysym(display, code, state[0], 0) for code in codes}
    finally:
        xlib.XCloseDisplay(display)
    return {code: _DEAD_KEYS.get(s) or chr(xkb.xkb_keysym_to_utf32(s)) for code, s in symbols.items()}


def _ask_windows(codes: Iterable[int]) -> dict[int, str]:
    convert = ctypes.CDLL("user32").MapVirtualKeyW
    keys = {code: convert(code, _WINDOWS_CODE_TO_KEY) for code in codes}
    # The high bits mark a dead key.
    return {code: chr(convert(key, _WINDOWS_KEY_TO_CHARACTER) & 0xFFFF) for code, key in keys.items()}


def _ask_macos(codes: Iterable[int]) -> dict[int, str]:
    carbon = ctypes.CDLL("/System/Library/Frameworks/Carbon.framework/Carbon")
    core = ctypes.CDLL("/System/Library/Frameworks/CoreFoundation.framework/CoreFoundation")
    carbon.TISCopyCurrentKeyboardLayoutInputSource.restype = c_void_p
    carbon.TISGetInputSourceProperty.restype = core.CFDataGetBytePtr.restype = c_void_p
    carbon.LMGetKbdType.restype = c_ubyte
    source = c_void_p(carbon.TISCopyCurrentKeyboardLayoutInputSource())
    if not source:
        return {}
    marks = {}
    name = c_void_p.in_dll(carbon, "kTISPropertyUnicodeKeyLayoutData")
    if data := c_void_p(carbon.TISGetInputSourceProperty(source, name)):
        table, model = c_void_p(core.CFDataGetBytePtr(data)), carbon.LMGetKbdType()
        for code in codes:
            text = (c_uint16 * 4)()
            results = byref(c_uint32()), c_ulong(len(text)), byref(c_ulong()), text
            carbon.UCKeyTranslate(table, code, _MAC_FOR_DISPLAY, 0, model, _MAC_NO_DEAD_KEYS, *results)
            marks[code] = chr(text[0])
    core.CFRelease(source)
    return marks


_ASK = {"xcb": _ask_x11, "wayland": _ask_x11, "windows": _ask_windows, "cocoa": _ask_macos}


def _label(place: Place, mark: str) -> str:
    """Digits, and keys of another alphabet, go by their US names, which such keyboards print as well."""
    us, kind = label_at(place, {}), unicodedata.category(mark)
    is_latin_letter = kind[0] == "L" and unicodedata.name(mark, "").startswith("LATIN")
    if us.isdigit() or not (is_latin_letter or kind[0] in "NPS"):
        return us
    return mark.upper() if len(mark.upper()) == 1 else mark


def system_layout() -> dict[Place, str]:
    """Return what is printed at each place that differs from a US keyboard."""
    ask = _ASK.get(QGuiApplication.platformName())
    if ask is None:
        return {}
    places = place_codes(sys.platform)
    labels = {places[code]: _label(places[code], mark) for code, mark in ask(places).items()}
    return {place: label for place, label in labels.items() if label != label_at(place, {})}
