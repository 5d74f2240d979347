"""The generators of the demo's art, maps, sound and music."""
