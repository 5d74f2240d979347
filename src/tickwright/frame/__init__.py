"""One frame as plain data, and its way from the game to a renderer."""
