"""The player, its window, and the process that the window runs in."""
