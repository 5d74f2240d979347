"""Files that a game loads: found, decoded once, and kept while a scene needs them."""

from tickwright.assets import sheet_file as sheet_file
from tickwright.assets.assets import Assets
from tickwright.assets.font import Font
from tickwright.assets.image import Image
from tickwright.assets.sheet import Animation, SpriteSheet

__all__ = ["Animation", "Assets", "Font", "Image", "SpriteSheet"]
