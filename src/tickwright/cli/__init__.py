"""The `tickwright` command."""

from tickwright.cli.app import main

__all__ = ["main"]
