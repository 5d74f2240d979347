"""Arcade's emitter, as its particle examples use it."""

import math

import pyglet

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
