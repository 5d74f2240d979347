"""Picking a part of an image with the pointer."""
