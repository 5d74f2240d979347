import asyncio
import math
import signal
import threading

import pytest

import tickwright as tw
from tickwright.testing import Driver


async def later(function, *args):
    await asyncio.sleep(0)
    return function(*args)


WAYS = [tw.in_thread, tw.in_process, lambda function, *args: tw.in_asyncio(later(function, *args))]


@pytest.mark.parametrize("way", WAYS, ids=["thread", "process", "asyncio"])
def test_results_and_errors_come_back_in_continuations(game, way):
    log = []

    async def work():
        log.append(await way(math.sqrt, 9))
        try:
            await way(math.sqrt, -1)
        except ValueError:
            log.append((game.is_game_thread, list(game._runtime.profiler.current.spans)))

    game.start_routine(work())
    for _ in range(2):
        assert game._runtime.jobs.wait_idle(30)
        game.tick(1 / 60)
    assert log == [3, (True, [])]


def test_the_result_of_cancelled_work_is_dropped(game, caplog):
    release = threading.Event()
    handle = game.start_routine(tw.in_thread(lambda: release.wait() / 0))
    handle.cancel()
    release.set()
    Driver(game).settle()
    game.tick(0)
    assert handle.cancelled() and game._runtime.jobs.pending == 0 and not caplog.records


def test_closing_leaves_no_thread():
    before = set(threading.enumerate())
    with tw.Game() as game:
        assert set(threading.enumerate()) == before
        game.start_routine(tw.in_thread(int))
        game.start_routine(tw.in_asyncio(asyncio.sleep(1000)))
    assert set(threading.enumerate()) <= before


def test_a_called_or_async_function_is_explained():
    with pytest.raises(TypeError, match="then its arguments"):
        tw.in_thread(3)
    with pytest.raises(TypeError, match="in_asyncio"):
        tw.in_thread(later)


def test_asyncio_leaves_the_main_threads_signals_alone():
    async def fetch():
        return await tw.in_asyncio(asyncio.sleep(0))

    before = signal.set_wakeup_fd(-1)
    with tw.Game() as game:
        game.start_routine(fetch())
        assert signal.set_wakeup_fd(before) == -1
