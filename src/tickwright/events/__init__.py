"""Typed events."""
