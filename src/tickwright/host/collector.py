"""Keeps garbage collection short, however many objects a game holds."""

from __future__ import annotations

import contextlib
import gc
import sys
from collections.abc import Callable
from time import perf_counter

from tickwright.host.tuning import small_collections

SLOW_COLLECTION = 0.002
AFFORDABLE_SWEEP = 0.004
MAX_UNSWEPT_SCENES = 8
MAX_UNSWEPT_BLOCKS = 3_000_000


class Collector:
    """Freezes long-lived objects, so that Python's collector walks only recent ones.

    Everything is frozen after loading, after each frame in which more is loading, and whenever a full
    collection has become slow. Frozen objects are still freed by reference counting, but cycles among them
    need a *sweep*, which walks the whole heap. One follows the removal of a scene if the frame has room for
    it. A longer one is put off until the game is paused, eight scenes have gone, or the heap has since grown
    by half.
    """

    def __init__(self, clock: Callable[[], float] = perf_counter) -> None:
        self._clock = clock
        self._undo = contextlib.ExitStack()
        self._began = 0.0
        self._slow = False
        self._removed = 0
        self._cost_per_block = 0.0
        self._swept_blocks = 0
        self._blocks_at_removal = 0
        self._blocks = 0

    def start(self) -> None:
        """Take charge, once loading is over."""
        self._undo.enter_context(small_collections())
        gc.callbacks.append(self._on_collection)
        self._undo.callback(gc.callbacks.remove, self._on_collection)
        self._sweep()

    def stop(self) -> None:
        """Put the collector back as it was."""
        self._undo.close()

    def after_frame(self, removed_scenes: int, paused: bool, loading: bool = False) -> bool:
        """Do what is due between two frames, and tell whether that was a sweep."""
        if not gc.isenabled():
            return False
        if self._slow or removed_scenes or loading:
            self._blocks = sys.getallocatedblocks()
        if removed_scenes and not self._removed:
            self._blocks_at_removal = self._blocks
        self._removed += removed_scenes
        if self._sweep_is_due(paused):
            self._sweep()
            return True
        if loading:  # what a level is made of would pile up, and make some later collection slow
            gc.collect()
        if self._slow or loading:
            self._freeze()
        return False

    def _sweep_is_due(self, paused: bool) -> bool:
        if not self._removed:
            return self._blocks > 2 * self._swept_blocks + MAX_UNSWEPT_BLOCKS
        return (
            paused
            or self._blocks * self._cost_per_block <= AFFORDABLE_SWEEP
            or self._removed >= MAX_UNSWEPT_SCENES
            or self._blocks > 1.5 * self._blocks_at_removal
        )

    def _sweep(self) -> None:
        start = self._clock()
        gc.unfreeze()
        gc.collect()
        seconds = self._clock() - start
        self._freeze()
        self._removed = 0
        self._blocks = self._swept_blocks = sys.getallocatedblocks()
        self._cost_per_block = seconds / max(self._blocks, 1)

    def _freeze(self) -> None:
        gc.freeze()
        # Python spaces full collections by how many objects the last one saw. Let that be none.
        gc.collect()
        self._slow = False

    def _on_collection(self, phase: str, info: dict[str, int]) -> None:
        if phase == "start":
            self._began = self._clock()
        elif info["generation"] and self._clock() - self._began > SLOW_COLLECTION:
            self._slow = True
            gc.freeze()  # now, or a frame that makes many objects would walk them again and again
