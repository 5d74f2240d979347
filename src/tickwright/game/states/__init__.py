"""Capturing and restoring a whole game, and its states as data."""
