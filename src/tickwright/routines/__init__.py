"""Routines, timers, tweens and background work."""
