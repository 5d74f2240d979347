"""Scene files and prefabs: read, checked, spawned and written."""
