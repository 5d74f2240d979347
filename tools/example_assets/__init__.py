"""Generators of the art, maps and sound of the shooter, puzzle, village and delve examples."""
