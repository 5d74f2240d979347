import numpy as np

from tickwright.core.vec2 import Vec2
from tickwright.navigation.terrain import Terrain


def test_a_digest_does_not_depend_on_the_width_of_numpys_integers():
    """Whole numbers would become 32-bit integers in a browser, and 64-bit ones on a desktop."""
    blocked = np.eye(3, dtype=bool)
    whole, fractions = (
        Terrain(blocked, None, Vec2(kind(0), kind(8)), Vec2(kind(16), kind(16))) for kind in (int, float)
    )
    assert whole.digest == fractions.digest != Terrain(blocked, None, Vec2(0, 0), Vec2(16, 16)).digest
