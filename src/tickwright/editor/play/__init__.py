"""Play mode: the game runs in a process of its own, and the editor is its window."""
