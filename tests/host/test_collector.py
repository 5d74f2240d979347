import gc
import weakref

import pytest

import tickwright as tw
from tickwright.host import collector as collectors
from tickwright.host.collector import Collector
from tickwright.host.frame_runner import FrameRunner
from tickwright.pacing.pacer import Unpaced
from tickwright.pacing.wall_clock import WallClock


class Knot:
    def __init__(self):
        self.itself = self


class Stopwatch:
    """A clock on which everything that is timed takes `step`."""

    def __init__(self, step):
        self.step, self.time = step, 0.0

    def __call__(self):
        self.time += self.step
        return self.time


@pytest.fixture
def start():
    made = []

    def start(step):
        made.append(Collector(Stopwatch(step)))
        made[-1].start()
        return made[-1]

    yield start
    for collector in made:
        collector.stop()


def test_what_was_loaded_or_made_collections_slow_is_no_longer_walked(start):
    loaded = [[] for _ in range(10_000)]
    collector = start(0.01)
    assert len(gc.get_objects()) < 1000
    loaded += [[] for _ in range(10_000)]
    gc.collect()
    assert len(gc.get_objects()) < 1000  # in the same frame already
    loaded += [[] for _ in range(2000)]
    assert not collector.after_frame(0, False)
    assert len(gc.get_objects()) < 1000


def test_what_a_load_makes_is_frozen_frame_by_frame_but_its_garbage_is_not(start):
    collector, loaded = start(1e-6), []
    for _ in range(5):
        loaded += [[] for _ in range(500)]
        garbage = weakref.ref(Knot())
        collector.after_frame(0, False, loading=True)
        assert len(gc.get_objects()) < 100
        assert garbage() is None


def test_a_removed_scene_does_not_leak_its_frozen_cycles(game, start):
    class Holder(tw.Script):
        def __init__(self):
            self.knot = Knot()

    level = game.scenes.add("level")
    knot = weakref.ref(level.spawn(Holder()).get(Holder).knot)
    loop = FrameRunner(game, Unpaced(game.settings), WallClock(), max_frames=2)
    loop.collector = start(0.0)
    game.post(game.scenes.remove, level)
    del level
    loop.run()
    assert knot() is None
    assert "GarbageCollection" in game.profiler.frames[0].markers


@pytest.mark.parametrize("occasion", ["pause", "more scenes", "growth"])
def test_a_sweep_that_would_miss_a_frame_is_put_off_but_not_for_ever(start, occasion, monkeypatch):
    blocks = [1_000_000]
    monkeypatch.setattr(collectors.sys, "getallocatedblocks", lambda: blocks[0])
    held = Knot()
    knot = weakref.ref(held)
    collector = start(0.1)
    del held
    blocks[0] = 2_000_000  # more was loaded since, which is no sign of a leak
    assert not collector.after_frame(1, False)
    assert not collector.after_frame(0, False)
    assert knot() is not None
    if occasion == "growth":
        blocks[0] = 3_100_000
    removed = {"pause": 0, "more scenes": 7, "growth": 1}[occasion]
    assert collector.after_frame(removed, occasion == "pause")
    assert knot() is None


def test_a_heap_that_keeps_growing_is_swept_with_no_scene_change(start, monkeypatch):
    blocks = [100_000]
    monkeypatch.setattr(collectors.sys, "getallocatedblocks", lambda: blocks[0])
    collector = start(0.1)
    for blocks[0], swept in ((2_000_000, False), (3_300_000, True)):
        gc.collect()
        assert collector.after_frame(0, False) == swept
