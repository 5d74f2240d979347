"""Saved games, and the files that keep them."""
