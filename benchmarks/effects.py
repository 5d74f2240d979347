"""What a material and a flash column add to the frame of a game with 20,000 moving sprites."""

import numpy as np

import tickwright as tw
from benchmarks import workloads as work
from benchmarks.harness import ROOT, Local, Row, race, require_same
from benchmarks.sprites import COUNT, Movement, Velocity, ticking


class Flashing(tw.System):
    """Writes the whole column in every frame."""

    def __init__(self) -> None:
        self.flashes = np.random.default_rng(1).random((2, COUNT), np.float32)

    def update(self) -> None:
        self.scene.query(Velocity).column(tw.Sprite, "flash")[:] = self.flashes[self.time.frame_count % 2]


def swarm(*, shaded: bool, rewritten: bool = False) -> Local:
    game = tw.Game()
    positions, velocities = work.movers(COUNT)
    material = tw.Material(ROOT / "examples" / "shaders" / "dissolve.wgsl", amount=0.3) if shaded else None
    sprite = tw.Sprite(tw.Image.from_array(work.ball()), material=material)
    batch = game.scene.spawn_many(positions, sprite, Velocity())
    batch.column(Velocity, "value")[:] = velocities
    game.scene.add_system(Movement())
    if shaded:
        batch.column(tw.Sprite, "flash")[:] = np.linspace(0, 1, COUNT)
    if rewritten:
        game.scene.add_system(Flashing())
    return ticking(game)


def run(quick: bool) -> list[Row]:
    sides = swarm(shaded=False), swarm(shaded=True), swarm(shaded=True, rewritten=True)
    plain, shaded, rewritten = race(*sides, rounds=2 if quick else 40, frames=50)
    require_same("effects", *sides[:2])
    name, peer = "20,000 moving sprites with a material and a flash column", "without them"
    return [
        Row(name, shaded, "ms", plain, peer, at_most=1.1),
        Row("The same, while a system rewrites every flash", rewritten, "ms", plain, peer),
    ]
