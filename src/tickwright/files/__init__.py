"""Finding, reading and writing files, each by one rule."""
