"""What a sprite weighs, and whether a large heap makes the collector miss frames."""

import tracemalloc
from collections import deque

import numpy as np

import tickwright as tw
from benchmarks import workloads as work
from benchmarks.harness import Row
from benchmarks.sprites import square
from tickwright.core.profiler import FrameProfile
from tickwright.host.session import Session

LIVE_OBJECTS = 500_000


def bytes_a_sprite(count: int) -> float:
    """Count all that is allocated for a batch and kept, the three frames on their way to the renderer too."""
    with tw.Game() as game:
        game.tick(work.DELTA)
        tracemalloc.start()
        game.scene.spawn_many(work.movers(count)[0], square())
        for _ in range(5):
            game.tick(work.DELTA)
        used = tracemalloc.get_traced_memory()[0]
        tracemalloc.stop()
    return used / count


class Hoarder(tw.Script):
    """Holds a large heap, and in each frame makes cycles that live for two seconds."""

    def __init__(self) -> None:
        self.hoard = [[index] for index in range(LIVE_OBJECTS)]
        self.recent: deque[list[object]] = deque(maxlen=120 * 300)

    def update(self) -> None:
        for _ in range(300):
            self.recent.append(cycle := [])
            cycle.append(cycle)


def longest_frame(frames: int) -> tuple[float, int]:
    """Return the longest frame in ms under the player's own host, and how many collections ran."""
    game, profiles = tw.Game(), []
    session = Session(game, max_frames=frames)
    session.on_load.append(lambda: game.scene.spawn(Hoarder()))

    def note(profile: FrameProfile) -> None:
        profiles.append((profile.duration, profile.collections))

    session.loop.after_frame.append(note)
    session.start()
    session.join()
    assert session.error is None and not game._runtime.faults.count and len(profiles) == frames
    durations, collections = np.array(profiles).T
    return durations.max() * 1000, int(collections.sum())


def run(quick: bool) -> list[Row]:
    frames = 600 if quick else 7200
    longest, collections = longest_frame(frames)
    note = f"{frames:,} frames, {collections:,} collections"
    return [
        Row("Memory of a sprite in a batch", bytes_a_sprite(100_000), "bytes", at_most=400),
        Row("Longest frame with 500,000 live objects", longest, "ms", at_most=1000 / 60, note=note),
    ]
