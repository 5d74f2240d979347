"""Waits and tweens that follow one another keep time at any frame rate."""

from types import SimpleNamespace

import pytest
from support.frames import run

import tickwright as tw


async def tween(game, box, to, seconds):
    await game.tween(box, "x", to=to, duration=seconds)


LEGS = {
    "tween": tween,
    "unscaled tween": lambda game, box, to, s: game.tween(box, "x", to=to, duration=s, unscaled=True),
    "wait": lambda game, box, to, s: tw.wait(s),
    "realtime wait": lambda game, box, to, s: tw.wait_realtime(s),
    "wait and tween": lambda game, box, to, s: tw.wait(s) if to else tween(game, box, to, s),
    "routine": lambda game, *leg: game.start_routine(tween(game, *leg)),
    "all_of": lambda game, *leg: tw.all_of(tween(game, *leg), tw.wait(leg[-1] - 0.004)),
    "all_of, the shorter first": lambda game, *leg: tw.all_of(tw.wait(leg[-1] - 0.004), tween(game, *leg)),
    "first_of": lambda game, *leg: tw.first_of(tween(game, *leg), tw.wait(9)),
}


@pytest.mark.parametrize("fps", [24, 30, 60, 144])
@pytest.mark.parametrize(("out", "back"), [(0.11, 0.11), (0.05, 0.17), (0.21, 0.01)])
@pytest.mark.parametrize("leg", LEGS.values(), ids=LEGS)
def test_the_remainder_carries_on(game, leg, out, back, fps):
    box, ends = SimpleNamespace(x=0.0), []

    async def shuttle():
        while True:
            await leg(game, box, 1, out)
            await leg(game, box, 0, back)
            ends.append(game.time.total_time)

    game.start_routine(shuttle())
    run(game, 5 * fps, fps)
    assert len(ends) == 22
    assert all(-1e-6 < end - 0.22 * n < 2 / fps for n, end in enumerate(ends, 1))


@pytest.mark.parametrize("fps", [30, 60, 144])
def test_a_chain_of_tweens_moves_evenly_through_its_joints(game, fps):
    box = game.scene.spawn()

    async def walk():
        for leg in range(1, 20):
            await game.tween(box, "x", to=11 * leg, duration=0.11)
            assert box.x == 11 * leg

    task = game.start_routine(walk())
    for frame in range(1, 2 * fps):
        game.tick(1 / fps)
        assert box.x == pytest.approx(100 * frame / fps)
    assert not task.done()


@pytest.mark.parametrize(("short", "made_up"), [(0, 0), (0.001, 2)])
def test_waits_shorter_than_a_frame_do_not_eat_a_later_one(game, short, made_up):
    async def type_then_rest():
        for _ in range(200):
            await tw.wait(short)
        await tw.wait(1)
        return game.time.frame_count

    task = game.start_routine(type_then_rest())
    run(game, 300)
    assert task.result() == 260 - made_up


@pytest.mark.parametrize("between", [tw.next_frame, lambda: tw.wait_steps(1), lambda: tw.wait_realtime(0.1)])
def test_another_kind_of_wait_ends_the_chain(game, between):
    async def work():
        await tw.wait(0.01)
        await between()
        began = game.time.frame_count
        await tw.wait(0.12)
        return game.time.frame_count - began

    task = game.start_routine(work())
    run(game, 10, 10)
    assert task.result() == 2


def test_a_suspension_is_not_made_up_for(game):
    async def work():
        await tw.wait(0.1)
        await tw.wait(0.1)
        return game.time.frame_count

    task = game.scene.start_routine(work())
    run(game, 3)
    game.scene.suspend()
    run(game, 60)
    game.scene.resume()
    run(game, 20)
    assert task.result() == 72
