"""A map as an asset: its geometry, meshes and shapes, made on any thread and shared by every scene."""
