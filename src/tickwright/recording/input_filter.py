"""Keeping what the game never read out of a recording, such as a password typed into the wrong window."""

from __future__ import annotations

from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field

from tickwright.input.events import FocusChanged, InputEvent, KeyboardUsed, KeyChanged, TextTyped
from tickwright.input.reads import Reads
from tickwright.recording.model import LateInput

_REMEMBERED_STROKES = 16384


@dataclass(slots=True, eq=False)
class _Stroke:
    """A key from its press to its release, or a piece of text. It is recorded whole or not at all."""

    first: InputEvent
    first_frame: int
    last_frame: int = 0
    last_step: int = 0
    """The last fixed step before its end. Frames and steps are those of `Reads`."""
    reaches_steps: bool = False
    is_read: bool = False
    withheld: list[LateInput] = field(default_factory=list)


class InputFilter:
    """Passes on the keys and the text that the game has asked about, and all other kinds of input.

    A question can come frames after its event: from a fixed step, or about a key that is already held. So
    the rest waits in memory, and goes into the frame in which it is read, with a note of where it belongs.
    """

    def __init__(self, reads: Reads) -> None:
        self._reads = reads
        self._number = 0
        self._count = reads.count
        self._step = reads.presses.step
        """The last fixed step before this frame."""
        self._held: dict[tuple[object, ...], _Stroke] = {}
        self._ended: deque[_Stroke] = deque(maxlen=_REMEMBERED_STROKES)

    def skip(self, events: Iterable[InputEvent]) -> None:
        """Pass over a frame that is recorded already."""
        for stroke in filter(None, map(self._follow, events)):
            stroke.is_read = True
        self._number += 1

    def sift(self, events: list[InputEvent]) -> tuple[list[InputEvent], list[LateInput]]:
        """After each frame, return what to record of its events, and of those of earlier frames."""
        reads = self._reads
        kept: list[InputEvent] = []
        late: list[LateInput] = []
        if not reads.presses.stopped:
            for held in self._held.values():
                held.reaches_steps = True
        strokes = [self._follow(event) for event in events]
        count = reads.count
        was_asked = count != self._count and (self._held or self._ended)
        for stroke in filter(None, (*strokes, *self._readable()) if was_asked else strokes):
            if not stroke.is_read and reads.covers(stroke.first, stroke.first_frame):
                stroke.is_read = True
                late += stroke.withheld
        for order, (event, owner) in enumerate(zip(events, strokes, strict=True)):
            if owner is None or owner.is_read:
                kept.append(event)
                continue
            if event in reads.taking_over:
                kept.append(KeyboardUsed())
            if event is owner.first or not (isinstance(event, KeyChanged) and event.down):  # no repeats
                owner.withheld.append(LateInput(self._number, len(kept), order, event))
        self._number, self._count, self._step = self._number + 1, count, reads.presses.step
        return kept, late

    def _follow(self, event: InputEvent) -> _Stroke | None:
        """Return the stroke that an event is part of, or None for an event that spells nothing."""
        if isinstance(event, KeyChanged):
            stroke = self._held[event.names] = self._held.get(event.names) or self._begin(event)
            return stroke if event.down else self._end(self._held.pop(event.names))
        if isinstance(event, TextTyped):
            return self._end(self._begin(event))
        if isinstance(event, FocusChanged) and not event.focused:
            while self._held:
                self._end(self._held.popitem()[1])
        return None

    def _begin(self, event: InputEvent) -> _Stroke:
        # Steps see nothing of a pause, but one Shift can keep up what the other began before it.
        names = set(event.names if isinstance(event, KeyChanged) else ())
        goes_on = any(held.reaches_steps and names.intersection(other) for other, held in self._held.items())
        return _Stroke(
            event, self._reads.presses.frame, reaches_steps=goes_on or not self._reads.presses.stopped
        )

    def _end(self, stroke: _Stroke) -> _Stroke:
        stroke.last_frame, stroke.last_step = self._reads.presses.frame, self._step
        if not stroke.is_read:
            self._ended.append(stroke)
        return stroke

    def _readable(self) -> Iterator[_Stroke]:
        """Yield the strokes that a question in this frame can have been about."""
        yield from self._held.values()
        reads = self._reads
        for stroke in reversed(self._ended):
            # Before the Input step, a question is still about the frame before.
            if stroke.last_frame >= reads.presses.frame - 1:
                yield stroke
            elif stroke.last_step + reads.span <= self._step:
                return
            elif stroke.reaches_steps:
                yield stroke
