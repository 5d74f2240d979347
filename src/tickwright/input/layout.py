"""Keyboard layouts: which key lies at which place, and what is printed on it."""

from collections.abc import Mapping
from typing import TypeAlias

from tickwright.input.keys import Key, Place

Layout: TypeAlias = Mapping[Place, str]
"""What is printed at each place that differs from a US keyboard, in capitals."""

US_KEYS = {place: Key[place.name] for place in Place}
US_PLACES = {key: place for place, key in US_KEYS.items()}

_US_LABELS = {Place.parse(mark): mark for mark in "1234567890-=QWERTYUIOP[]ASDFGHJKL;'`\\ZXCVBNM,./"}
_KEYS_BY_LABEL = {mark: US_KEYS[place] for place, mark in _US_LABELS.items()} | {"+": Key.PLUS}


def _relabelled(us: str, printed: str) -> Layout:
    return {Place.parse(old): new for old, new in zip(us, printed, strict=True)}


KNOWN_LAYOUTS: dict[str, Layout] = {
    "qwerty": {},
    "azerty": _relabelled("`-QW[]A;'\\ZM,./", "²)AZ^$QMÙ*W,;:!"),
    "dvorak": _relabelled("-=QWERTYUIOP[]SDFGHJKL;'ZXCVBN,./", "[]',.PYFGCRL/=OEUIDHTNS-;QJKXBWVZ"),
}


def label_at(place: Place, layout: Layout) -> str:
    """Return what is printed on the key at a place."""
    return layout.get(place) or _US_LABELS[place]


def key_at(place: Place, layout: Layout) -> Key:
    """Return the key at a place: the one printed there or, if that is no `Key`, a US keyboard's."""
    return _KEYS_BY_LABEL.get(label_at(place, layout), US_KEYS[place])


def place_of(key: Key, layout: Layout) -> Place | None:
    """Return where a key lies, or None for one such as Space, which no layout moves."""
    moved = (place for place, mark in layout.items() if _KEYS_BY_LABEL.get(mark) is key)
    return next(moved, US_PLACES.get(key))


def label_of(control: Key | Place, layout: Layout) -> str:
    """Return what is printed on a key, or its name if the layout has no such key."""
    if isinstance(control, Place):
        return label_at(control, layout)
    place = place_of(control, layout)
    return label_at(place, layout) if place and key_at(place, layout) is control else str(control.value)
