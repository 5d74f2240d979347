"""Rays, points and shapes, asked of a scene."""
