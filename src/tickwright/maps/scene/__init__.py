"""A map in one scene: drawing it, colliding with it and spawning its objects."""
