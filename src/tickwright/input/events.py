"""What devices and the window tell a game. Events are plain data: they cross processes and are recorded."""

from typing import Literal, TypeAlias

import msgspec

from tickwright.input.keys import EITHER_SIDE, GamepadAxis, GamepadButton, Key, MouseButton, Place
from tickwright.input.layout import US_PLACES

Family: TypeAlias = Literal["xbox", "playstation", "nintendo"]
"""Whose names a gamepad's buttons carry."""


class _Event(msgspec.Struct, frozen=True, array_like=True, omit_defaults=True):
    """Tags and the order of fields are part of the recording format."""


class KeyChanged(_Event, frozen=True, tag="key"):
    """A key went down or up. A second "down" for a held key is key repeat, and is ignored."""

    key: Key
    down: bool

    @property
    def names(self) -> tuple[Key | Place, ...]:
        """The key, and then its place or the modifier of which it is one side. They tell keys apart."""
        other = US_PLACES.get(self.key) or EITHER_SIDE.get(self.key)
        return (self.key,) if other is None else (self.key, other)


class MovedKeyChanged(KeyChanged, frozen=True, tag="moved_key"):
    """The same, of a key that does not lie where a US keyboard has it."""

    place: Place

    @property
    def names(self) -> tuple[Key | Place, ...]:
        return self.key, self.place


def key_changed(key: Key, place: Place | None, down: bool) -> KeyChanged:
    """Return the event of a key at a place, which is None if it has none or it is not known."""
    if place is None or place is US_PLACES.get(key):
        return KeyChanged(key, down)
    return MovedKeyChanged(key, down, place)


class LayoutChanged(_Event, frozen=True, tag="layout"):
    """The keyboard's layout: what is printed at each place that differs from a US keyboard."""

    labels: dict[Place, str]


class TextTyped(_Event, frozen=True, tag="text"):
    """Characters were typed, repeats and input methods included."""

    text: str


class TextPasted(TextTyped, frozen=True, tag="paste"):
    """The player pasted the clipboard's text. Only a text field hears of it."""


class TextComposing(TextTyped, frozen=True, tag="compose"):
    """What an input method is still composing, or "" when it has ended. Only a text field hears of it."""


class KeyboardUsed(_Event, frozen=True, tag="keyboard"):
    """In a recording, it stands for a key that the game never read but that ended the use of a gamepad."""


class PointerMoved(_Event, frozen=True, tag="pointer"):
    """The pointer is at this place in the window, in logical pixels."""

    x: float
    y: float


class MouseButtonChanged(_Event, frozen=True, tag="mouse"):
    """A mouse button went down or up, where the last `PointerMoved` put the pointer."""

    button: MouseButton
    down: bool


class WheelTurned(_Event, frozen=True, tag="wheel"):
    """The wheel turned by this many notches: y is positive away from the player, x to the right."""

    x: float
    y: float


class GamepadConnected(_Event, frozen=True, tag="pad_on"):
    """A gamepad was plugged in. `pad` is the lowest number that was free, from 0."""

    pad: int
    name: str = ""
    family: Family = "xbox"


class GamepadDisconnected(_Event, frozen=True, tag="pad_off"):
    """A gamepad is gone, which releases all that it held."""

    pad: int


class GamepadButtonChanged(_Event, frozen=True, tag="pad_button"):
    """A gamepad's button went down or up."""

    pad: int
    button: GamepadButton
    down: bool


class GamepadAxisMoved(_Event, frozen=True, tag="pad_axis"):
    """A stick or trigger has this raw value, before any dead zone."""

    pad: int
    axis: GamepadAxis
    value: float


class FocusChanged(_Event, frozen=True, tag="focus"):
    """The window came to the front or went to the background, which releases all that was held."""

    focused: bool


class Resized(_Event, frozen=True, tag="resize"):
    """The window's size in logical pixels, and how many device pixels each of those is."""

    width: int
    height: int
    ratio: float = 1.0


InputEvent: TypeAlias = (
    KeyChanged
    | MovedKeyChanged
    | LayoutChanged
    | TextTyped
    | TextPasted
    | TextComposing
    | KeyboardUsed
    | PointerMoved
    | MouseButtonChanged
    | WheelTurned
    | GamepadConnected
    | GamepadDisconnected
    | GamepadButtonChanged
    | GamepadAxisMoved
    | FocusChanged
    | Resized
)
