"""Playing a game from a test."""

from tickwright.testing.driver import Driver

__all__ = ["Driver"]
