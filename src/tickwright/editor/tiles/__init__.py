"""Painting the scene's map, and saving it in Tiled's formats."""
