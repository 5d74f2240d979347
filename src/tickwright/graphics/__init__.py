"""What a game shows: sprites, text, animation, particles, light, cameras, and drawing by hand."""

from tickwright.graphics.camera import Camera
from tickwright.graphics.frame import Frame
from tickwright.graphics.lights import Light, ShadowCaster
from tickwright.graphics.sprite import Sprite
from tickwright.graphics.text import Text

__all__ = ["Camera", "Frame", "Light", "ShadowCaster", "Sprite", "Text"]
