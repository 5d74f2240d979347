"""The picture of the scene, and the tools that work in it."""
