"""Scripts and systems, and the order in which they run."""
