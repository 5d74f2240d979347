"""Generators of the art, maps and sound of the shooter, puzzle and village examples."""
