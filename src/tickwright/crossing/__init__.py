"""Everything that passes between the game thread and other threads."""
