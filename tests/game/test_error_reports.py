"""Each error of game code is logged once, and leads back to a line of the game's own."""

import asyncio
import inspect
import operator
from functools import partial

import pytest
from support.frames import errors, run, script

import tickwright as tw
from tickwright.testing import Driver

HAND_OVERS = {
    "post": lambda game, action: game.post(action),
    "timer": lambda game, action: game.every(0.04, action),
    "step timer": lambda game, action: game.every_steps(2, action),
    "handler": lambda game, action: (game.events.subscribe(int, action), game.events.enqueue(1)),
    "ui": lambda game, action: game.ui.post(action),
    "easing": lambda game, action: game.tween(game.scene.spawn(), "x", to=1, duration=1, easing=action),
    "build": lambda game, action: game.scenes.replace(game.scene, action),
}


@pytest.mark.parametrize("kind", HAND_OVERS)
def test_a_failing_builtin_is_traced_to_the_line_that_handed_it_over(game, caplog, kind):
    HAND_OVERS[kind](game, partial(operator.truediv, 1, 0))
    run(game, 3)
    (message,) = errors(caplog)
    assert f"{__file__}:{HAND_OVERS[kind].__code__.co_firstlineno}:" in message


def test_a_function_with_the_wrong_arguments_is_traced_to_its_definition(game, caplog):
    def handler():
        pass

    game.events.subscribe(int, handler)
    game.events.publish(1)
    game.scene.spawn(script(on_start=handler))
    run(game, 1)
    line = f"{__file__}:{handler.__code__.co_firstlineno}:"
    assert [line in message for message in errors(caplog)] == [True, True]


def test_a_script_s_method_that_is_posted_names_the_entity(game, caplog):
    probe = script(fail=lambda self: 1 / 0)
    game.scene.spawn(probe, name="hero")
    game.post(probe.fail)
    run(game, 1)
    assert "entity 'hero'" in errors(caplog)[0]


def test_stop_iteration_in_a_routine_names_its_line(game, caplog):
    async def search():
        next(iter(()))

    game.start_routine(search())
    assert f"{__file__}:{search.__code__.co_firstlineno + 1}:" in errors(caplog)[0]


def test_one_exception_object_is_logged_each_time_that_it_is_raised(game, caplog):
    error = ValueError("again")

    def here():
        raise error

    def there():
        raise error

    for function in (here, there, here):
        game.post(function)
        run(game, 1)
    lines = [f":{function.__code__.co_firstlineno + 1}:" for function in (here, there, here)]
    assert [line in message for line, message in zip(lines, errors(caplog), strict=True)] == [True] * 3


def test_a_logged_error_that_is_awaited_later_is_not_logged_again(game, caplog):
    async def fail():
        raise ValueError

    async def watch():
        await failed

    failed = game.start_routine(fail())
    game.start_routine(watch())
    game.start_routine(watch())
    assert len(errors(caplog)) == 1


@pytest.mark.parametrize("is_told", [False, True])
def test_an_error_is_logged_if_its_awaiter_is_cancelled_before_it_is_told(game, caplog, is_told):
    async def fail():
        await tw.wait_steps(1)
        raise ValueError("lost")

    async def watch():
        with pytest.raises(ValueError):
            await game.start_routine(fail())
        await tw.wait(9)

    watcher = game.start_routine(watch())
    run(game, 2 if is_told else 1)
    watcher.cancel()
    assert len(errors(caplog)) == (0 if is_told else 1)


def test_a_coroutine_that_nothing_would_run_is_an_error(game, caplog):
    async def blink():
        pass

    coroutine = blink()
    game.post(lambda: coroutine)
    run(game, 1)
    assert "start_routine" in errors(caplog)[0]
    assert inspect.getcoroutinestate(coroutine) == inspect.CORO_CLOSED


@pytest.mark.parametrize("wait", [lambda: asyncio.Event().wait(), lambda: asyncio.Queue().get()])
def test_asyncio_s_events_and_queues_point_to_in_asyncio(game, caplog, wait):
    async def routine():
        await wait()

    game.start_routine(routine())
    assert "in_asyncio" in errors(caplog)[0]


def test_background_work_that_lacks_an_event_loop_keeps_its_own_error(game, caplog):
    async def routine():
        await tw.in_thread(asyncio.get_running_loop)

    game.start_routine(routine())
    Driver(game).settle()
    run(game, 1)
    assert errors(caplog)[0].endswith("no running event loop")
