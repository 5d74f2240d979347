import asyncio

import pytest
from support.frames import errors, run, script

import tickwright as tw


async def note_after(game, awaitable, log, tag=None):
    await awaitable
    log.append(game.time.frame_count if tag is None else tag)


def test_it_runs_at_once_and_its_handle_gives_the_result(game):
    log = []

    async def work():
        log.append("began")
        await tw.next_frame()
        return 7

    handle = game.start_routine(work())
    assert log == ["began"] and not handle.done()
    with pytest.raises(RuntimeError, match="not finished"):
        handle.result()
    run(game, 1)
    assert handle.result() == 7


@pytest.mark.parametrize("begin_in", ["post", "fixed_update", "update"])
@pytest.mark.parametrize(
    ("make", "frames"),
    [
        (lambda: tw.wait(0.1), 6),
        (lambda: tw.wait(0), 1),
        (tw.next_frame, 1),
        (lambda: tw.wait_until(lambda: True), 1),
    ],
)
def test_waits_count_from_the_frame_in_which_they_began(game, begin_in, make, frames):
    log = []

    def begin(*_):
        if game.time.frame_count == 1:
            game.start_routine(note_after(game, make(), log))

    game.post(begin) if begin_in == "post" else game.scene.spawn(script(**{begin_in: begin}))
    run(game, 10)
    assert log == [1 + frames]


def test_waits_due_together_resume_in_the_order_they_began(game):
    log = []
    other = game.scenes.add("other")
    waits = [
        tw.wait(0.2),
        tw.wait_until(lambda: game.time.frame_count > 1),
        tw.wait_realtime(0.15),
        tw.wait(0.11),
    ]
    for tag, awaitable in enumerate(waits):
        (other if tag % 2 else game).start_routine(note_after(game, awaitable, log, tag))
    game.tick(0.1)
    game.start_routine(note_after(game, tw.next_frame(), log, 4))
    game.tick(0.1)
    assert log == [0, 1, 2, 3, 4]


def test_only_realtime_waits_end_in_a_pause(game):
    log, box = [], game.scene.spawn()
    game.start_routine(note_after(game, tw.wait(2), log))
    game.start_routine(note_after(game, game.tween(box, "x", to=1, duration=2), log))
    game.start_routine(note_after(game, tw.wait_realtime(2), log))
    run(game, 60)
    game.is_paused = True
    run(game, 600)
    game.is_paused = False
    run(game, 100)
    assert log == [120, 720, 720]


@pytest.mark.parametrize("fps", [20, 60, 144])
def test_step_waits_do_not_depend_on_the_frame_rate(game, fps):
    log = []

    class Stepper(tw.Script):
        def on_start(self):
            self.start_routine(self.count())
            self.every_steps(4, lambda: log.append(("every", self.time.step_count)))

        async def count(self):
            await tw.wait_steps(4)
            log.append(("wait", self.time.step_count, self.time.delta_time))

        def fixed_update(self):
            if self.time.step_count == 5:
                log.append("script")

    game.scene.spawn(Stepper())
    run(game, fps // 5, fps)
    assert log == [("wait", 5, 1 / 60), ("every", 5), "script", ("every", 9)]


def test_nothing_else_resumes_inside_a_step(game):
    log = []
    game.start_routine(note_after(game, game.start_routine(tw.wait_steps(1)), log))
    run(game, 3)
    assert log == [2]


def test_every_keeps_its_phase_and_catches_up(game):
    calls = []
    timer = game.every(0.125, lambda: calls.append(game.time.frame_count))
    run(game, 600)
    assert (len(calls), calls[:2]) == (80, [8, 15])
    game.tick(0.25)
    timer.cancel()
    run(game, 60)
    assert len(calls) == 82
    with pytest.raises(ValueError, match="millisecond"):
        game.every(0.0009, print)


def test_orphans(game, caplog):
    log = []

    async def guard():
        try:
            await tw.wait(100)
        finally:
            log.append("finally")

    async def cutscene(handle):
        try:
            await handle
        except tw.Cancelled:
            log.append("cancelled")

    entity = game.scene.spawn(owner := tw.Script())
    game.start_routine(cutscene(owner.start_routine(guard())))
    owner.every(0.1, lambda: log.append("timer"))
    owner.subscribe(str, log.append)
    run(game, 1)
    entity.destroy()
    game.events.publish("event")
    run(game, 20)
    assert log == ["finally", "cancelled"] and not caplog.records
    assert not issubclass(tw.Cancelled, Exception)
    with pytest.raises(tw.DestroyedError, match=r"game\.start_routine"):
        owner.start_routine(guard())


def test_a_routine_that_destroys_its_entity_ends_at_its_next_await(game, caplog):
    log = []

    async def die(owner):
        await tw.next_frame()
        owner.entity.destroy()
        log.append("still here")
        await tw.next_frame()
        log.append("never")

    game.scene.spawn(owner := tw.Script())
    handle = owner.start_routine(die(owner))
    run(game, 3)
    assert log == ["still here"] and handle.cancelled() and not caplog.records


def test_a_cancelled_routine_cannot_carry_on(game):
    async def stubborn():
        while True:
            try:  # noqa: SIM105
                await tw.next_frame()
            except tw.Cancelled:
                pass

    handle = game.start_routine(stubborn())
    handle.cancel()
    run(game, 2)
    assert handle.cancelled()


def test_an_error_goes_to_the_awaiter_and_is_logged_once(game, caplog):
    async def inner():
        await tw.next_frame()
        raise KeyError("lost")

    async def outer():
        await game.start_routine(inner())

    handle = game.start_routine(outer())
    run(game, 2)
    assert len(errors(caplog)) == 1 and f"{__file__}:" in errors(caplog)[0]
    with pytest.raises(KeyError):
        handle.result()


@pytest.mark.parametrize("seconds", [0, 1])
def test_bare_asyncio_names_the_way_out(game, caplog, seconds):
    async def wrong():
        await asyncio.sleep(seconds)

    game.start_routine(wrong())
    assert "in_asyncio" in errors(caplog)[0]


def test_an_uncalled_function_is_explained(game):
    async def blink(): ...

    with pytest.raises(TypeError, match="parentheses"):
        game.start_routine(blink)


async def value_after(seconds, value, log):
    try:
        await tw.wait(seconds)
        return 1 / value
    finally:
        log.append(value)


def test_all_of_gives_results_in_order(game):
    log = []
    handle = game.start_routine(tw.all_of(value_after(0.2, 1, log), value_after(0.1, 2, log), tw.all_of()))
    run(game, 11)
    assert not handle.done()
    run(game, 1)
    assert handle.result() == [1, 0.5, []]


def test_first_of_cancels_the_others(game):
    log, box = [], game.scene.spawn()
    tween = game.tween(box, "x", to=60, duration=1)
    handle = game.start_routine(tw.first_of(value_after(5, 1, log), value_after(0.1, 2, log), tween))
    run(game, 6)
    assert (handle.result(), log, tween.cancelled()) == (0.5, [2, 1], True)


def test_a_failure_in_all_of_ends_the_rest(game, caplog):
    log = []
    game.start_routine(tw.all_of(value_after(5, 1, log), value_after(0.1, 0, log)))
    run(game, 6)
    assert log == [0, 1] and len(errors(caplog)) == 1


def test_cancelled_sleepers_do_not_pile_up(game):
    for _ in range(1000):
        game.start_routine(tw.wait(1e9)).cancel()
    assert len(game._runtime.scheduler.sleepers[0].heap) < 100
