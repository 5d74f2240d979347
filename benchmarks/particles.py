"""A steady fountain of fading particles, beside Arcade's emitter."""

import numpy as np

import tickwright as tw
from benchmarks import workloads as work
from benchmarks.harness import Local, Row, race, remote, require_same
from benchmarks.sprites import ticking


def fountain() -> Local:
    game = tw.Game()
    rate = work.PARTICLES / work.PARTICLE_LIFE
    game.scene.spawn(
        tw.ParticleEmitter(rate=rate, lifetime=work.PARTICLE_LIFE, speed=work.PARTICLE_SPEED, opacity=(1, 0))
    )

    def result() -> list[float]:
        (published,) = game._runtime.presenter.packet.scenes[0].items
        return work.cloud(np.hypot(*published.positions.T).tolist())

    return Local(ticking(game).frame, result)


def run(quick: bool) -> list[Row]:
    ours = fountain()
    with remote("benchmarks.peers.with_arcade:fountain") as peer:
        ours_ms, peer_ms = race(ours, peer, rounds=1 if quick else 9, frames=30, warm_up=130)
        require_same("particles", ours, peer, tolerance=0.02)
    return [Row("10,000 particles", ours_ms, "ms", peer_ms, "Arcade Emitter.update", at_most=1 / 50)]
