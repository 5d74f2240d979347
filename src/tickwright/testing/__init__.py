"""Playing a game from a test."""

from tickwright.testing.driver import Driver
from tickwright.testing.pictures import assert_same_picture

__all__ = ["Driver", "assert_same_picture"]
