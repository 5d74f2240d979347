"""The kinds of value that fields hold, and their checks."""
