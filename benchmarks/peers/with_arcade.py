"""Arcade's emitter, as its particle examples use it."""

import math

import pyglet

from benchmarks import mazes
from benchmarks import workloads as work
from benchmarks.harness import Local

pyglet.options["shadow_window"] = False  # updating needs no display


def fountain() -> Local:
    import arcade
    from arcade import particles

    texture = arcade.make_soft_square_texture(4, arcade.color.WHITE)
    emitter = particles.Emitter(
        center_xy=(0, 0),
        emit_controller=particles.EmitInterval(work.PARTICLE_LIFE / work.PARTICLES),
        particle_factory=lambda _emitter: particles.FadeParticle(
            texture, arcade.math.rand_on_circle((0, 0), work.PARTICLE_SPEED / 60), work.PARTICLE_LIFE
        ),
    )

    def result() -> list[float]:
        return work.cloud([math.hypot(*particle.position) for particle in emitter._particles])

    return Local(lambda: emitter.update(work.DELTA), result)


def paths(ground: str) -> Local:
    """Its list of barriers is made beforehand, as our grid is."""
    import arcade

    blocked, trips = mazes.trips(ground)
    walls, far = arcade.SpriteList(use_spatial_hash=True, lazy=True), (len(blocked) - 1) * mazes.CELL
    for y, x in zip(*blocked.nonzero(), strict=True):
        walls.append(arcade.SpriteSolidColor(mazes.CELL, mazes.CELL, x * mazes.CELL, y * mazes.CELL))
    barriers, found = (
        arcade.AStarBarrierList(arcade.SpriteSolidColor(8, 8), walls, mazes.CELL, 0, far, 0, far),
        [],
    )

    def frame() -> None:
        found[:] = [arcade.astar_calculate_path(*trip, barriers) for trip in trips]

    return Local(frame, lambda: [[*path[0], *path[-1]] for path in found])
