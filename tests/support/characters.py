"""What the tests of characters share."""

import pytest
from support.physics import Each, run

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


WAYS = ["kinematic", "fixed_update", "update", "tween", "batch", "parent", "child"]


def drive(entity, velocity, way, seconds=10):
    """Make an entity go at a velocity in one of the ways that a game can."""
    velocity, scene = tw.Vec2(*velocity), entity.scene
    if way == "kinematic":
        entity.add(tw.RigidBody("kinematic", velocity))
    elif way == "update":
        entity.add(Later(lambda e, delta: e.move(*velocity * delta)))
    elif way == "tween":
        entity.add(Later()).tween(
            entity, "position", to=entity.position + velocity * seconds, duration=seconds
        )
    elif way == "batch":
        entity.add(Driven())
        entity.add(Each(lambda _: scene.query(Driven).positions.__iadd__(velocity / 60)))
    else:
        if way != "fixed_update":
            entity.parent = scene.spawn(tw.RigidBody("kinematic")) if way == "child" else scene.spawn()
            run(scene.game, 1)  # a change of parent counts as a teleport
        (entity.parent if way == "parent" else entity).add(Each(lambda e: e.move(*velocity / 60)))


class Driven(tw.Component):
    pass
