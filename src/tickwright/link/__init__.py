"""The line between a game and its window, in one process or two."""
