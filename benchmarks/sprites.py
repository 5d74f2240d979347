"""Moving, colliding and spawning sprites, beside pygame-ce. Our time is the whole frame."""

import itertools
from collections.abc import Iterator

import numpy as np

import tickwright as tw
from benchmarks import workloads as work
from benchmarks.harness import Local, Row, race, remote, require_same

COUNT = 20_000
PYGAME = "benchmarks.peers.with_pygame"


class Velocity(tw.Component):
    value: tw.Vec2 = tw.Vec2()


class Target(tw.Component):
    pass


class Movement(tw.System):
    def update(self) -> None:
        movers = self.scene.query(Velocity)
        movers.positions += movers.column(Velocity, "value") * self.time.delta_time


class Mover(tw.Script):
    vx: float
    vy: float

    def update(self) -> None:
        dt = self.time.delta_time
        self.entity.move(self.vx * dt, self.vy * dt)


class FixedMover(tw.Script):
    vx: float
    vy: float

    def fixed_update(self) -> None:
        dt = self.time.delta_time
        self.entity.move(self.vx * dt, self.vy * dt)


def square(side: int = work.SPRITE) -> tw.Sprite:
    return tw.Sprite(size=(side, side))


def ticking(game: tw.Game) -> Local:
    """Return a game as a side whose result is where its sprites are."""

    def result() -> object:
        assert not game._runtime.faults.count, "game code failed"
        return game.scene.query(tw.Sprite).positions.tolist()

    return Local(lambda: game.tick(work.DELTA), result)


def by_system(count: int) -> Local:
    game = tw.Game()
    positions, velocities = work.movers(count)
    game.scene.spawn_many(positions, square(), Velocity()).column(Velocity, "value")[:] = velocities
    game.scene.add_system(Movement())
    return ticking(game)


def _movers(count: int) -> Iterator[tuple[list[float], list[float]]]:
    return zip(*(array.tolist() for array in work.movers(count)), strict=True)


def by_scripts(count: int) -> Local:
    game = tw.Game()
    for position, (vx, vy) in _movers(count):
        game.scene.spawn(square(), Mover(vx=vx, vy=vy), position=position)
    return ticking(game)


def by_fixed_scripts(count: int, skipped: int) -> Local:
    """Spawned over seven steps. A skipping script runs ahead, so the result takes that lead back out."""
    game, movers, leads = tw.Game(), _movers(count), []
    for wave in range(7):
        for position, (vx, vy) in itertools.islice(movers, -(-count // 7)):
            game.scene.spawn(square(), FixedMover(vx=vx, vy=vy, skipped_ticks=skipped), position=position)
            leads.append(wave)
        game.tick(work.DELTA)
    side = ticking(game)

    def result() -> object:
        ahead = (np.array(leads) - game.time.step_count) % (skipped + 1)
        return side.result() - work.movers(count)[1] * work.DELTA * ahead[:, None]

    return Local(side.frame, result)


class Barrage(tw.System):
    phase = tw.Phase.FIXED_UPDATE

    def __init__(self) -> None:
        self.volleys = itertools.cycle(work.volleys())
        self.hits: list[int] = []

    def fire(self) -> None:
        positions, velocities = next(self.volleys)
        fired = self.scene.spawn_many(positions, square(work.BULLET), Velocity())
        fired.column(Velocity, "value")[:] = velocities

    def update(self) -> None:
        bullets, targets = self.scene.query(Velocity), self.scene.query(Target)
        bullets.destroy(np.arange(work.REPLACED))
        self.fire()
        bullets.positions += bullets.column(Velocity, "value") * self.time.delta_time
        reach = (work.BULLET + work.TARGET) / 2
        near = tw.overlaps(bullets, targets, reach * 2**0.5)
        gaps = np.abs(bullets.positions[near[:, 0]] - targets.positions[near[:, 1]])
        self.hits.append(int((gaps < reach - 1e-6).all(axis=1).sum()))  # boxes, as pygame tests them


def bullets() -> Local:
    game = tw.Game()
    game.scene.spawn_many(work.movers(work.TARGETS)[0], square(work.TARGET), Target())
    barrage = game.scene.add_system(Barrage())
    for _ in range(work.BULLETS // work.REPLACED):
        barrage.fire()
    return Local(ticking(game).frame, lambda: barrage.hits)


class Churn(tw.System):
    def __init__(self, count: int) -> None:
        self.positions = work.movers(count)[0].tolist()
        self.sprites: list[tw.Entity] = []

    def update(self) -> None:
        for sprite in self.sprites:
            sprite.destroy()
        scene, size = self.scene, (work.SPRITE, work.SPRITE)
        self.sprites = [scene.spawn(tw.Sprite(size=size), position=position) for position in self.positions]


def churning(count: int) -> Local:
    game = tw.Game()
    game.scene.add_system(Churn(count))
    return ticking(game)


def run(quick: bool) -> list[Row]:
    rounds, update = 2 if quick else 15, "pygame-ce Group.update"
    system, scripts = by_system(COUNT), by_scripts(COUNT)
    with remote(f"{PYGAME}:moving", COUNT) as peer, remote(f"{PYGAME}:moving", COUNT, True) as vectors:
        system_ms, scripts_ms, peer_ms, vectors_ms = race(
            system, scripts, peer, vectors, rounds=rounds, frames=30
        )
        require_same("vectors", scripts, vectors)
        require_same("system", system, peer)
        require_same("scripts", scripts, peer)
    rows = [
        Row("20,000 sprites moved by a system", system_ms, "ms", peer_ms, update, at_most=1 / 20),
        Row("20,000 sprites, each moved by a script", scripts_ms, "ms", peer_ms, update, at_most=0.8),
        Row(
            "20,000 sprites, each moved by a script", scripts_ms, "ms", vectors_ms, f"{update}, with Vector2"
        ),
    ]
    skipping, plain = by_fixed_scripts(COUNT, 6), by_fixed_scripts(COUNT, 0)
    ours, theirs = race(skipping, plain, rounds=rounds, frames=28)
    require_same("skipping", skipping, plain)
    rows.append(Row("The same with skipped_ticks = 6", ours, "ms", theirs, "no skipping", at_most=0.25))
    for name, side, reference, args, frames, peer_name, target in (
        (
            "10,000 bullets against 100 targets",
            bullets(),
            "bullets",
            (),
            60,
            "pygame-ce groupcollide",
            1 / 20,
        ),
        ("1,000 sprites spawned and destroyed", churning(1000), "churning", (1000,), 30, "pygame-ce", 2),
    ):
        with remote(f"{PYGAME}:{reference}", *args) as peer:
            ours, theirs = race(side, peer, rounds=rounds, frames=frames)
            require_same(name, side, peer)
        rows.append(Row(name, ours, "ms", theirs, peer_name, at_most=target))
    return rows
