"""The game, its frame and its scenes."""
