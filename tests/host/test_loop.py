"""The loop on a fake clock, and the session on its real thread."""

import gc
import logging
import os
import sys
import threading

import pytest

import tickwright as tw
from tickwright.host import session as sessions
from tickwright.host.frame_runner import FrameRunner
from tickwright.host.session import Session
from tickwright.host.tuning import SWITCH_INTERVAL, raise_thread_priority, short_switch_interval
from tickwright.host.watchdog import Watchdog
from tickwright.pacing import wall_clock as clocks
from tickwright.pacing.pacer import Pacer
from tickwright.pacing.wall_clock import WallClock

TIMEOUT = 20


class FakeClock:
    def __init__(self, late=0.0):
        self.time, self.late, self.waits = 0.0, late, []

    def now(self):
        return self.time

    def wait(self, until, exact):
        self.waits.append(exact)
        self.time = until + self.late

    def wake(self):
        pass


def paced(game, clock, frames=None):
    return FrameRunner(game, Pacer(game.settings, game.pacing), clock, max_frames=frames)


class Each(tw.Script):
    def __init__(self, action):
        self.action = action
        self.destroyed_on = []

    def update(self):
        self.action()

    def on_destroy(self):
        self.destroyed_on.append(threading.current_thread().name)


def test_an_idle_game_sleeps_once_a_frame_and_never_spins(game):
    clock = FakeClock()
    paced(game, clock, 121).run()
    assert clock.waits == [False] * 120
    assert clock.time == pytest.approx(120.5 / 60)


def test_a_limit_of_60_runs_600_frames_in_ten_seconds(game):
    game.pacing.vsync, game.pacing.max_frames_per_second = False, 60
    clock = FakeClock(late=0.0015)
    paced(game, clock, 601).run()
    assert clock.time == pytest.approx(10.0015)
    assert game.time.step_count == 601


def test_quit_ends_the_loop_after_that_frame(game):
    lifetime = game.get_service(tw.GameLifetime)
    game.scene.spawn(Each(lambda: game.time.frame_count == 3 and lifetime.quit()))
    paced(game, FakeClock()).run()
    assert game.time.frame_count == game._runtime.presenter.frames.published == 3


def test_ticks_behind_time_skip_renders_but_the_last_frame_is_drawn():
    with tw.Game(tw.Settings(loop_mode="ticks")) as game:
        clock = FakeClock()
        game.scene.spawn(Each(lambda: setattr(clock, "time", clock.time + 0.1)))
        paced(game, clock, 9).run()
        drawn = [profile.frame for profile in game.profiler.frames if profile.rendered]
        assert drawn == [1, 7, 9]
        assert game.time.step_count == 9


def test_another_host_can_pause_step_and_seek(game):
    loop, counts = paced(game, FakeClock()), []
    requests = iter([(), (1,), (), (100,)])

    def seek(frames):
        for _ in range(frames):
            loop.tick(1 / 60)

    def on_due(_beat):
        counts.append(game.time.frame_count)
        request = next(requests, None)
        if request is None:
            loop.stop()
        elif request:
            loop.call_soon(seek, *request)

    loop.on_due = on_due
    loop.run()
    assert counts == [0, 0, 1, 1, 101]


def test_the_real_clock_is_never_early_and_can_be_woken():
    clock = WallClock()
    for _ in range(5):
        until = clock.now() + 0.002
        clock.wait(until, True)
        assert clock.now() >= until
        assert clock._spin <= clocks.MAX_SPIN
    far = clock.now() + 1000
    threading.Thread(target=clock.wake).start()
    clock.wait(far, True)
    assert clock.now() < far


def test_a_session_runs_and_closes_the_game_on_its_own_thread_and_leaves_nothing(game):
    threads, interval, thresholds = set(threading.enumerate()), sys.getswitchinterval(), gc.get_threshold()
    gc.unfreeze()
    seen = []
    script = Each(
        lambda: seen.append((game.is_game_thread, sys.getswitchinterval(), gc.get_freeze_count() > 0))
    )
    game.scene.spawn(script)
    session = Session(game, max_frames=3)
    session.start()
    assert session.join(TIMEOUT)
    assert seen == [(True, pytest.approx(SWITCH_INTERVAL, abs=2e-6), True)] * 3
    assert script.destroyed_on == ["tickwright-game"]
    assert game.time.total_time == pytest.approx(3 / 60)
    assert set(threading.enumerate()) <= threads
    assert (gc.get_threshold(), gc.get_freeze_count()) == (thresholds, 0)
    assert sys.getswitchinterval() == pytest.approx(interval, abs=2e-6)


def test_two_games_may_end_in_the_order_in_which_they_began():
    before, first, second = sys.getswitchinterval(), short_switch_interval(), short_switch_interval()
    first.__enter__()
    with second:
        first.__exit__(None, None, None)
        assert sys.getswitchinterval() == pytest.approx(SWITCH_INTERVAL, abs=2e-6)
    assert sys.getswitchinterval() == pytest.approx(before, abs=2e-6)


def test_the_first_frame_waits_for_the_window(game):
    session, port = Session.in_process(game, max_frames=1)
    loaded = threading.Event()
    port.start(loaded.set)
    session.start()
    assert loaded.wait(TIMEOUT)
    waiting = threading.Event()
    session.loop.call_soon(waiting.set)
    assert waiting.wait(TIMEOUT)
    assert game.time.frame_count == 0
    port.ready()
    assert session.join(TIMEOUT)
    assert game.time.frame_count == 1


def test_quitting_twice_ends_routines_and_pending_invokes(game):
    ended, pending = [], []

    async def forever():
        try:
            await tw.wait(1000)
        finally:
            ended.append(game.is_game_thread)

    def quit_twice():
        other = threading.Thread(target=lambda: pending.append(game.invoke_async(int)))
        other.start()
        other.join()
        game.quit()
        game.quit()

    game.start_routine(forever())
    game.scene.spawn(Each(quit_twice))
    session = Session(game)
    session.start()
    assert session.join(TIMEOUT)
    assert (ended, session.error) == ([True], None)
    assert isinstance(pending[0].exception(0), tw.GameClosedError)


def test_a_failed_load_is_kept_and_the_window_is_told(game):
    session, port = Session.in_process(game)
    session.on_load.append(lambda: 1 / 0)
    port.start(lambda: None)
    session.start()
    assert session.join(TIMEOUT)
    port.pump()
    assert isinstance(session.error, ZeroDivisionError)
    assert port.ended


def test_an_endless_frame_is_interrupted_and_the_game_still_closes(game, caplog):
    inside = threading.Event()

    def spin():
        inside.set()
        while True:
            pass

    game.scene.spawn(script := Each(spin))
    session = Session(game)
    session.start()
    assert inside.wait(TIMEOUT)
    session.stop(patience=0)
    assert session.join(TIMEOUT)
    assert isinstance(session.error, KeyboardInterrupt)
    assert script.destroyed_on == ["tickwright-game"]
    assert f"interrupted at {__file__}:" in caplog.text


def test_a_frame_that_cannot_be_interrupted_is_handed_to_on_stuck(game, monkeypatch):
    monkeypatch.setattr(sessions, "INTERRUPT_PATIENCE", 0)
    inside, lock = threading.Event(), threading.Lock()
    lock.acquire()
    game.scene.spawn(Each(lambda: (inside.set(), lock.acquire(timeout=TIMEOUT))))
    session, calls = Session(game), []
    session.on_stuck = lambda: (calls.append("stuck"), lock.release())
    session.start()
    assert inside.wait(TIMEOUT)
    session.stop(patience=0)
    assert session.join(TIMEOUT)
    assert calls == ["stuck"]


def test_the_watchdog_names_the_line_once(caplog):
    watchdog, me = Watchdog(), threading.get_ident()
    for frame in range(1, 20):
        watchdog.look(me, frame, 0.5)
        watchdog.look(me, frame, 0.5)
        watchdog.look(me, None, 5)
    assert caplog.records == []
    line = sys._getframe().f_lineno + 2
    for frame in [20] * 9 + [21] * 9:
        watchdog.look(me, frame, 0.5)
    (record,) = caplog.records
    assert record.levelno == logging.WARNING
    assert f"Frame 20 has been stuck for over a second, at {__file__}:{line}." in record.getMessage()


@pytest.mark.skipif(sys.platform != "linux", reason="reads a thread's niceness")
def test_only_the_game_thread_is_raised_and_a_refusal_is_no_error():
    def niceness():
        return os.getpriority(os.PRIO_PROCESS, threading.get_native_id())

    def on_thread(function):
        result = []
        thread = threading.Thread(target=lambda: result.append(function()))
        thread.start()
        thread.join()
        return result[0]

    before = niceness()
    allowed, own, worker = on_thread(lambda: (raise_thread_priority(), niceness(), on_thread(niceness)))
    assert own == (max(before - 5, -20) if allowed else before)
    assert worker >= min(before, 0)
    assert niceness() == before
