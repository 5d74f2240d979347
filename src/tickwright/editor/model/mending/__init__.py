"""Renaming, moving and deleting, with all that names the thing mended in the same step."""
