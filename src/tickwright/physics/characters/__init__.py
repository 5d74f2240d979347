"""Characters, which the game moves and the world stops."""
