from tickwright.physics import obstacle
from tickwright.physics.convex import DOT, Convex


def test_an_obstacle_has_the_same_bits_whatever_was_made_before():
    seen = set()
    for zero in 0.0, -0.0:
        obstacle._shape.cache_clear()
        obstacle.Obstacle(DOT, Convex.box(zero, zero, 7.0, 3.0))
        made = obstacle.Obstacle(DOT, Convex.box(0.0, 0.0, 7.0, 3.0))
        seen.add(repr((made.core, made.bounds, made.planes)))
    assert len(seen) == 1
