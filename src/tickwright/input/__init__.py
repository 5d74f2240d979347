"""Keyboard, mouse and gamepads, and the actions bound to them."""

from tickwright.input.binding import Binding
from tickwright.input.controls import Gamepad
from tickwright.input.input import Input
from tickwright.input.keys import GamepadAxis, GamepadButton, Key, MouseButton, Place

__all__ = ["Binding", "Gamepad", "GamepadAxis", "GamepadButton", "Input", "Key", "MouseButton", "Place"]
