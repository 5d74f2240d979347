"""Runs a game in real time, on a thread of its own."""
