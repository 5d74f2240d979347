import asyncio
import concurrent.futures
import threading

import pytest
from support.frames import errors, run

import tickwright as tw


def elsewhere(function, *args):
    with concurrent.futures.ThreadPoolExecutor(1) as pool:
        return pool.submit(function, *args).result()


def test_the_game_belongs_to_the_thread_that_made_it(game):
    assert game.is_game_thread and not elsewhere(lambda: game.is_game_thread)
    uses = [game.verify_access, game.scene.spawn, game.scene.spawn().destroy, lambda: game.tick(0)]
    for use in [*uses, lambda: setattr(game, "is_paused", True), lambda: setattr(game, "time_scale", 2)]:
        with pytest.raises(tw.WrongThreadError, match=r"game\.post"):
            elsewhere(use)


def test_no_post_from_many_threads_is_lost_or_reordered(game):
    seen = [[] for _ in range(8)]
    threads = [
        threading.Thread(target=lambda log=log: [game.post(log.append, n) for n in range(5000)])
        for log in seen
    ]
    for thread in threads:
        thread.start()
    while any(thread.is_alive() for thread in threads):
        game.tick(0)
    game.tick(0)
    assert seen == [list(range(5000))] * 8


def test_a_post_made_by_a_post_waits_a_frame_and_errors_are_logged(game, caplog):
    log = []
    game.post(lambda: 1 / 0)
    game.post(game.post, lambda: log.append(game.time.frame_count))
    run(game, 3)
    assert log == [2] and len(errors(caplog)) == 1


def test_invoke_runs_at_once_on_the_game_thread_and_later_from_elsewhere(game):
    assert game.invoke_async(int, "3").result(0) == 3
    good, bad = elsewhere(game.invoke_async, int, "4"), elsewhere(game.invoke_async, int, "x")
    assert isinstance(good, concurrent.futures.Future) and not good.done()
    waiting = game.start_routine(good)
    run(game, 2)
    assert waiting.result() == 4 and isinstance(bad.exception(0), ValueError)


def test_asyncio_can_await_an_invocation(game):
    async def ask():
        return await game.invoke_async(lambda: game.is_game_thread)

    with concurrent.futures.ThreadPoolExecutor(1) as pool:
        answer = pool.submit(asyncio.run, ask())
        while not answer.done():
            game.tick(0)
    assert answer.result() is True


def test_closing_fails_what_is_pending(game):
    pending = elsewhere(game.invoke_async, int)
    game.close()
    for future in (pending, game.invoke_async(int), elsewhere(game.invoke_async, int)):
        assert isinstance(future.exception(0), tw.GameClosedError)
