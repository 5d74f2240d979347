"""Routines beside asyncio, and the cost of what only sleeps."""

import asyncio

import tickwright as tw
from benchmarks import workloads as work
from benchmarks.harness import Local, Row, race, require_same
from benchmarks.sprites import ticking


def resuming(count: int) -> Local:
    game, counts = tw.Game(), [0] * count

    async def count_frames(index: int) -> None:
        while True:
            await tw.next_frame()
            counts[index] += 1

    for index in range(count):
        game.start_routine(count_frames(index))
    return Local(ticking(game).frame, lambda: counts)


def resuming_in_asyncio(loop: asyncio.AbstractEventLoop, count: int) -> Local:
    counts = [0] * count

    async def count_frames(index: int) -> None:
        while True:
            await asyncio.sleep(0)
            counts[index] += 1

    def frame() -> None:
        loop.stop()  # with this, run_forever makes exactly one pass
        loop.run_forever()

    tasks = [loop.create_task(count_frames(index)) for index in range(count)]
    frame()
    return Local(frame, lambda: counts[: len(tasks)])


class Walker(tw.Script):
    def fixed_update(self) -> None:
        self.entity.move(1, 0)


class Inert(tw.Script):
    def on_start(self) -> None:
        pass


def nearly_empty(sleepers: int = 0, inert: int = 0) -> Local:
    """One moving sprite, so that there is as little as possible to hide a cost behind."""
    game = tw.Game()
    game.scene.spawn(tw.Sprite(size=(work.SPRITE, work.SPRITE)), Walker())
    for index in range(sleepers):
        game.start_routine(tw.wait(1e6 + index))
    for _ in range(inert):
        game.scene.spawn(Inert())
    return ticking(game)


def run(quick: bool) -> list[Row]:
    rounds = 2 if quick else 15
    with asyncio.Runner() as runner:
        ours, peer = resuming(10_000), resuming_in_asyncio(runner.get_loop(), 10_000)
        ours_ms, peer_ms = race(ours, peer, rounds=rounds, frames=20)
        require_same("routines", ours, peer)
    sides = nearly_empty(), nearly_empty(sleepers=100_000), nearly_empty(inert=100_000)
    bare, sleeping, inert = race(*sides, rounds=rounds, frames=500)
    for side in sides[1:]:
        require_same("idle", sides[0], side)
    without = "the frame without them"
    return [
        Row("10,000 routines resumed each frame", ours_ms, "ms", peer_ms, "asyncio", at_most=1 / 4),
        Row("100,000 sleeping routines", sleeping, "ms", bare, without, at_most=1.2),
        Row("100,000 scripts with no update method", inert, "ms", bare, without, at_most=1.2),
    ]
