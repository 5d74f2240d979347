"""What the tests of characters share."""

import pytest

import tickwright as tw

SHAPES = {
    "box": lambda: tw.BoxCollider(12, 16),
    "capsule": lambda: tw.CapsuleCollider(12, 16),
    "circle": lambda: tw.CircleCollider(8),
}
any_shape = pytest.mark.parametrize("shape", SHAPES)


def seeds(count):
    """Run a test with some seeds, and in a soak with ten times as many."""
    more = [pytest.param(seed, marks=pytest.mark.soak) for seed in range(count, 10 * count)]
    return pytest.mark.parametrize("seed", [*range(count), *more])


def hero(scene, x, feet, *components, shape="box", **options):
    character = tw.CharacterController(**options)
    entity = scene.spawn(character, SHAPES[shape](), *components, name="hero", position=(x, feet - 8))
    return entity, character


def any_collider(chance, width, height, **options):
    """Return a box, a capsule or a diamond of this size."""
    x, y = width / 2, height / 2
    return chance.choice(
        [
            tw.BoxCollider(width, height, **options),
            tw.CapsuleCollider(width, height, **options),
            tw.PolygonCollider([(-x, 0), (0, -y), (x, 0), (0, y)], **options),
        ]
    )


class Later(tw.Script):
    """Its entity can be tweened, or be given a function to call in every `update`."""

    def __init__(self, action=None):
        self.action = action

    def update(self):
        if self.action:
            self.action(self.entity, self.time.delta_time)
